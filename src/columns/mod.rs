//! Records to columns: the bytes of typed arrays, with no object in between.
//!
//! A record becomes a row in two steps. Every column first checks its value, and only then does any of them keep it.
//! So a record that is refused leaves nothing behind: no column is longer than another, and no category has its value.
//!
//! Strings go to the tape row by row. Other cells gather here, and are *flushed* to the tape at the end of each call and
//! before each error, so that the host meets rows and errors in the order of the input. `js/engine/columns-reader.ts` reads them.

mod category;
mod cell;
mod column;
mod keys;

use crate::fault::Fault;
use crate::json::{peek, skip_space};
use crate::options::Options;
use crate::query::filter::Subject;
use crate::query::outline::{Interest, Outline};
use crate::query::{Field, Query, index_named};
use crate::record::{Ending, Record, Workspace, check_ending};
use crate::tape::{Tag, Tape, quotable};
use alloc::vec::Vec;
pub use cell::ColumnKind;
use cell::Misfit;
use column::Column;

/// Numbered well past the other notes. A *quote* is a word with the length of the next quoted bytes.
#[derive(Clone, Copy)]
// @shared
pub enum ColumnNote {
    /// One row's strings: a string or `null` follows for each column of strings.
    Strings = 32,
    /// A word with a column's index, and the next value of its category.
    Value = 33,
    /// A word with the number of rows since the last such note. Then, for each column, a quote of its cells and a quote
    /// of its bitmap, which is empty if it has no gaps.
    Rows = 34,
    /// A record that is no row: words with the [`Misfit`] and the column's index, its line and offset as doubles, and
    /// quotes of the value and of the record.
    Refusal = 35,
    /// A string that lists the keys of the first record that the filter kept.
    Keys = 36,
    /// A word with the index of a column whose field a record has had, for the first time.
    Seen = 37,
}

impl ColumnNote {
    fn write(self, tape: &mut Tape) {
        tape.push_cold(Tag::Note, self as usize);
    }
}

fn quote(bytes: &[u8], tape: &mut Tape) {
    tape.words.push(bytes.len() as u32);
    tape.quoted.extend(bytes);
}

/// An error shows no more of a value than this.
const QUOTED_VALUE_BYTES: usize = 400;

/// The columns of one stream.
pub struct Columns {
    columns: Vec<Column>,
    /// The members that the columns and the filter may look at.
    interest: Interest,
    /// A field starts with an index, so a record may be an array.
    takes_arrays: bool,
    has_strings: bool,
    has_told_keys: bool,
    /// The rows since the last flush.
    rows: usize,
}

impl Columns {
    /// `seed` is random, and decides nothing but where a category keeps its values.
    pub fn new(fields: Vec<(Field, ColumnKind)>, query: &Query, seed: u64) -> Self {
        let mut interest = query.interest().copied().unwrap_or_default();
        fields.iter().for_each(|(field, _)| interest.add_field(field));
        Self {
            interest,
            takes_arrays: fields.iter().any(|(field, _)| starts_with_index(field)),
            has_strings: fields.iter().any(|&(_, kind)| kind == ColumnKind::String),
            has_told_keys: false,
            rows: 0,
            columns: fields.into_iter().map(|(field, kind)| Column::new(field, kind, seed)).collect(),
        }
    }

    /// Makes a row of a record that passes the filter, and returns the index after the record.
    #[inline(never)]
    pub fn read(&mut self, record: &Record, options: &Options, work: &mut Workspace) -> Result<usize, Fault> {
        let Record { bytes, rules, .. } = *record;
        let value_end = work.outline.draw(bytes, record.start, rules, &self.interest)?;
        let end = check_ending(record, value_end, options)?;
        let start = skip_space(bytes, record.start, false);
        if !self.find_values(bytes, start, &options.query, work) {
            return Ok(end);
        }
        if !core::mem::replace(&mut self.has_told_keys, true) {
            ColumnNote::Keys.write(&mut work.tape);
            work.tape.units(&keys::list(record, start, &self.columns));
        }
        let has_fields = peek(bytes, start) == b'{' || (self.takes_arrays && peek(bytes, start) == b'[');
        let added = if has_fields { self.add_row(bytes, work) } else { Err((Misfit::NoFields, 0)) };
        if let Err((misfit, index)) = added {
            // Only the quick try at a value in a document has this ending, and it has not counted the lines. Failing
            // it brings the record here again, with its position.
            if record.ending == Ending::Evident {
                return Err(Fault::syntax(start));
            }
            self.refuse(misfit, index, record, end, work)?;
        }
        Ok(end)
    }

    /// Tells whether the outlined record passes the filter. If so, each column has been told where its value is.
    #[inline(always)]
    fn find_values(&mut self, bytes: &[u8], start: usize, query: &Query, work: &mut Workspace) -> bool {
        let Workspace { outline, scratch, tape, .. } = work;
        let root = Outline::root(start);
        let is_kept = query.accepts(&mut Subject { bytes, outline, root, powers: &tape.powers, scratch });
        // A record that the filter drops still shows that a field's name is no typo.
        for (index, column) in self.columns.iter_mut().enumerate().filter(|(_, column)| is_kept || !column.was_seen) {
            column.value_at = Subject { bytes, outline, root, powers: &tape.powers, scratch }.find(root, &column.field);
            if column.value_at.is_some() && !core::mem::replace(&mut column.was_seen, true) {
                ColumnNote::Seen.write(tape);
                tape.words.push(index as u32);
            }
        }
        is_kept
    }

    /// Fails with the index of the first column that refuses its value.
    #[inline(always)]
    fn add_row(&mut self, bytes: &[u8], work: &mut Workspace) -> Result<(), (Misfit, usize)> {
        for (index, column) in self.columns.iter_mut().enumerate() {
            column.check(bytes, work).map_err(|misfit| (misfit, index))?;
        }
        if self.has_strings {
            ColumnNote::Strings.write(&mut work.tape);
        }
        for column in &mut self.columns {
            column.commit(self.rows, bytes, work);
        }
        if self.has_strings {
            work.tape.end_record();
        }
        self.rows += 1;
        Ok(())
    }

    #[cold]
    fn refuse(
        &mut self,
        misfit: Misfit,
        index: usize,
        record: &Record,
        end: usize,
        work: &mut Workspace,
    ) -> Result<(), Fault> {
        let Record { bytes, start, position, rules, .. } = *record;
        let value = match self.columns[index].value_at {
            Some(at) => &bytes[at..work.validate(bytes, at, rules)?.min(at + QUOTED_VALUE_BYTES)],
            None => &[],
        };
        let tape = &mut work.tape;
        self.flush(tape);
        ColumnNote::Refusal.write(tape);
        tape.words.extend(&[misfit as u32, index as u32]);
        tape.doubles.extend(&[position.line as f64, position.offset as f64]);
        quote(value, tape);
        quote(quotable(&bytes[start..end]), tape);
        Ok(())
    }

    /// Writes the rows that have gathered.
    #[inline(never)]
    pub fn flush(&mut self, tape: &mut Tape) {
        let rows = core::mem::take(&mut self.rows);
        if rows == 0 {
            return;
        }
        // A category's values are kept for good, so they get pages of their own, and pin no other strings.
        tape.finish();
        for (index, column) in self.columns.iter_mut().enumerate() {
            column.tell_values(index, tape);
        }
        tape.finish();
        ColumnNote::Rows.write(tape);
        tape.words.push(rows as u32);
        for column in &mut self.columns {
            column.flush(rows, tape);
        }
    }
}

fn starts_with_index(field: &[u16]) -> bool {
    field.split(|&unit| unit == b'.'.into()).next().and_then(index_named).is_some()
}
