//! Records to columns: the bytes of typed arrays, with no object in between.
//!
//! A record becomes a row in two steps. Every column first checks its value, and only then does any of them keep it.
//! So a record that is refused leaves nothing behind: no column is longer than another, and no category has its value.
//!
//! Strings go to the tape row by row. Other cells gather here, and are *flushed* to the tape at the end of each call and
//! before each error, so that the host meets rows and errors in the order of the input. `js/engine/columns-reader.ts`
//! reads them.

mod category;
mod cell;
mod column;
mod fields;
mod keys;
mod text;

use crate::fault::Fault;
use crate::json::{peek, skip_space};
use crate::options::Options;
use crate::query::filter::Subject;
use crate::query::outline::{Interest, Outline};
use crate::query::{Field, Query};
use crate::record::{Ending, Record, Workspace, check_ending};
use crate::tape::{Tag, Tape, quotable};
use alloc::vec::Vec;
pub use cell::ColumnKind;
use cell::Misfit;
use column::Column;
use fields::Fields;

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
    /// A string that lists the keys of the first record.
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
    fields: Fields,
    /// The members that the columns and the filter may look at.
    interest: Interest,
    has_strings: bool,
    has_told_keys: bool,
    /// How many columns have a field that no record has had.
    unseen: usize,
    /// The rows since the last flush.
    rows: usize,
}

impl Columns {
    /// `seed` is random, and decides nothing but where a category keeps its values.
    pub fn new(wanted: Vec<(Field, ColumnKind)>, query: &Query, seed: u64) -> Self {
        let (mut fields, mut interest) = (Fields::default(), query.interest().copied().unwrap_or_default());
        for (index, (field, _)) in wanted.iter().enumerate() {
            fields.add(field, index);
            interest.add_field(field);
        }
        Self {
            fields,
            interest,
            has_strings: wanted.iter().any(|&(_, kind)| kind == ColumnKind::String),
            has_told_keys: false,
            unseen: wanted.len(),
            rows: 0,
            columns: wanted.into_iter().map(|(field, kind)| Column::new(field, kind, seed)).collect(),
        }
    }

    /// Makes a row of a record that passes the filter, and returns the index after the record.
    #[inline(never)]
    pub fn read(&mut self, record: &Record, options: &Options, work: &mut Workspace) -> Result<usize, Fault> {
        let Record { bytes, rules, .. } = *record;
        let value_end = work.outline.draw(bytes, record.start, rules, &self.interest)?;
        let end = check_ending(record, value_end, options)?;
        let start = skip_space(bytes, record.start, false);
        // This comes before the filter, which would drop `{"errors": …}` and so pass it for an empty table.
        if !core::mem::replace(&mut self.has_told_keys, true) {
            ColumnNote::Keys.write(&mut work.tape);
            work.tape.units(&keys::list(record, start, &self.columns));
        }
        if !self.find_values(bytes, start, &options.query, work) {
            return Ok(end);
        }
        let has_fields = peek(bytes, start) == b'{' || (peek(bytes, start) == b'[' && self.fields.has_index());
        let added = if has_fields { self.add_row(bytes, &mut work.tape) } else { Err((Misfit::NoFields, 0)) };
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
        let subject = &mut Subject { bytes, outline, root, powers: &tape.powers, scratch };
        let is_kept = query.accepts(subject);
        // A record that the filter drops can still show that a field's name is no typo.
        if !is_kept && self.unseen == 0 {
            return false;
        }
        self.columns.iter_mut().for_each(|column| column.value_at = None);
        if !self.fields.find(bytes, outline, root, &mut self.columns) {
            self.columns.iter_mut().for_each(|column| column.value_at = subject.find(root, &column.field));
        }
        if self.unseen > 0 {
            self.tell_seen(tape);
        }
        is_kept
    }

    fn tell_seen(&mut self, tape: &mut Tape) {
        for (index, column) in self.columns.iter_mut().enumerate() {
            if column.value_at.is_some() && !core::mem::replace(&mut column.was_seen, true) {
                self.unseen -= 1;
                ColumnNote::Seen.write(tape);
                tape.words.push(index as u32);
            }
        }
    }

    /// Fails with the index of the first column that refuses its value.
    #[inline(always)]
    fn add_row(&mut self, bytes: &[u8], tape: &mut Tape) -> Result<(), (Misfit, usize)> {
        for (index, column) in self.columns.iter_mut().enumerate() {
            column.check(bytes, &tape.powers).map_err(|misfit| (misfit, index))?;
        }
        if self.has_strings {
            ColumnNote::Strings.write(tape);
        }
        for column in &mut self.columns {
            column.commit(self.rows, bytes, tape);
        }
        if self.has_strings {
            tape.end_record();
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
