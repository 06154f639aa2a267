//! From one record's bytes to the tape: the step that every framer shares.

use crate::arena::Arena;
use crate::fault::{Fault, Position, Reason, Report};
use crate::json::number::runs_on;
use crate::json::walker::Stack;
use crate::json::{Rules, is_line_end, peek, skip_space, utf8};
use crate::options::Options;
use crate::query::Query;
use crate::query::filter::Subject;
use crate::query::outline::{Interest, Outline};
use crate::query::path::Step;
use crate::query::pick::Picker;
use crate::tape::build::{Frame, build};
use crate::tape::shapes::Shapes;
use crate::tape::{Tape, quotable};

/// The tape and the working memory behind it. One serves any number of parsers, a call at a time.
#[derive(Default)]
pub struct Workspace {
    pub tape: Tape,
    pub shapes: Shapes,
    frames: Stack<Frame>,
    pub(crate) outline: Outline,
    measurer: Outline,
    picked: Arena<u8>,
    pub(crate) scratch: Arena<u16>,
    /// For the length of a call: the stream's columns, which take its records in place of the tape.
    #[cfg(feature = "column-bindings")]
    pub(crate) columns: Option<alloc::boxed::Box<crate::columns::Columns>>,
}

impl Workspace {
    /// Forgets the last call's tape.
    pub fn reset(&mut self) {
        self.tape.reset();
        self.shapes.clear_if_full();
    }

    /// Validates the value at `at`, and returns the index after it.
    pub fn validate(&mut self, bytes: &[u8], at: usize, rules: &Rules) -> Result<usize, Fault> {
        self.measurer.draw(bytes, at, rules, &Interest::default())
    }
}

/// What must follow a record's value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// Only whitespace, to the end of the bytes or, under `single_line` rules, of the line.
    Blank,
    /// Anything, as long as the bytes show that the value has ended.
    Evident,
    /// Anything: the value has been validated before.
    Known,
}

/// Where a record is, and how to read it.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    /// Valid UTF-8, which may run on past the record.
    pub bytes: &'a [u8],
    pub start: usize,
    pub position: Position,
    pub rules: &'a Rules,
    pub ending: Ending,
}

pub struct Emitter<'a> {
    pub options: &'a Options,
    pub work: &'a mut Workspace,
    /// The steps of the `path` in `options`, or none to take each record whole.
    pub steps: &'a [Step],
}

impl Emitter<'_> {
    /// Writes a record's values and returns the index after the record. A bad record writes nothing.
    #[inline(never)]
    pub fn emit(&mut self, record: &Record) -> Result<usize, Fault> {
        if self.steps.is_empty() && !self.options.has_named_paths() {
            return self.emit_value(&self.options.query, record);
        }
        let value_end = self.work.validate(record.bytes, record.start, record.rules)?;
        let end = check_ending(record, value_end, self.options)?;
        self.emit_matches(record, skip_space(record.bytes, record.start, false))?;
        Ok(end)
    }

    /// Emits `bytes`, which are valid UTF-8 and all one record.
    pub fn emit_valid(&mut self, bytes: &[u8], position: Position) -> Result<(), Fault> {
        let rules = &self.options.rules();
        self.emit(&Record { bytes, start: 0, position, rules, ending: Ending::Blank }).map(drop)
    }

    /// Emits `bytes`, all of which are one record and may not be UTF-8. If `may_be_cut`, they end where the input did.
    pub fn emit_whole(&mut self, bytes: &[u8], position: Position, may_be_cut: bool) -> Result<(), Fault> {
        let rules = &self.options.rules();
        let text = if may_be_cut { utf8::without_cut_character(bytes) } else { bytes };
        if !utf8::is_valid(text) {
            return Err(Fault::new(Reason::InvalidUtf8, bytes.len()));
        }
        let fault = if text.len() == bytes.len() {
            match self.emit_valid(bytes, position) {
                Ok(()) => return Ok(()),
                Err(fault) => fault,
            }
        } else {
            match self.work.validate(text, 0, rules) {
                Err(fault) if fault.ran_out(text) => fault,
                _ => Fault::new(Reason::InvalidUtf8, bytes.len()),
            }
        };
        Err(if may_be_cut && fault.ran_out(text) { Fault::new(Reason::Truncated, bytes.len()) } else { fault })
    }

    pub fn report(&mut self, report: &Report) {
        #[cfg(feature = "column-bindings")]
        if let Some(columns) = &mut self.work.columns {
            columns.flush(&mut self.work.tape);
        }
        self.work.tape.report(report);
    }

    /// Reports a record that has grown past the size limit.
    pub fn report_too_long(&mut self, position: Position, bytes: &[u8]) {
        let raw = &bytes[..bytes.len().min(self.options.max_record_bytes)];
        self.report(&Report::record(Fault::new(Reason::TooLong, raw.len()), position, raw));
    }

    /// Follows a value on the tape with whatever the options ask to know of it.
    #[inline]
    pub fn end_value(&mut self, position: Position, raw: &[u8]) {
        if self.options.positions {
            let raw = if self.options.quote_values { quotable(raw) } else { &[] };
            self.work.tape.position(position, raw);
        }
        self.work.tape.end_record();
    }

    /// Writes a record, or a match, as the query's filter and fields leave it.
    #[inline(never)]
    pub(crate) fn emit_value(&mut self, query: &Query, record: &Record) -> Result<usize, Fault> {
        #[cfg(feature = "column-bindings")]
        if let Some(mut columns) = self.work.columns.take() {
            let end = columns.read(record, self.options, self.work);
            self.work.columns = Some(columns);
            return end;
        }

        let Record { bytes, start, rules, .. } = *record;
        let mut source = *record;
        let mut end = None;
        let work = &mut *self.work;
        if let Some(interest) = query.interest() {
            let value_end = work.outline.draw(bytes, start, rules, interest)?;
            let record_end = check_ending(record, value_end, self.options)?;
            let root = Outline::root(skip_space(bytes, start, false));
            let (outline, scratch) = (&work.outline, &mut work.scratch);
            if !query.accepts(&mut Subject { bytes, outline, root, powers: &work.tape.powers, scratch }) {
                return Ok(record_end);
            }
            if let Some(selection) = query.selection() {
                work.picked.reset();
                let (measurer, out) = (&mut work.measurer, &mut work.picked);
                Picker { bytes, rules, outline, measurer, out }.write_selection(root, selection);
                source = Record { bytes: work.picked.as_slice(), start: 0, ..*record };
            }
            end = Some(record_end);
        }

        #[cfg(feature = "std")]
        if self.options.verbatim {
            let value_end = work.measurer.draw(source.bytes, source.start, rules, &Interest::default())?;
            let end = end.map_or_else(|| check_ending(record, value_end, self.options), Ok)?;
            work.tape.position(record.position, &source.bytes[source.start..value_end]);
            return Ok(end);
        }

        let (frames, tape, shapes) = (&mut work.frames, &mut work.tape, &mut work.shapes);
        let mark = tape.mark();
        let end = build(source.bytes, source.start, rules, self.options.big_ints, frames, tape, shapes)
            .and_then(|value_end| end.map_or_else(|| check_ending(record, value_end, self.options), Ok))
            .inspect_err(|_| tape.rewind(mark))?;
        self.end_value(record.position, &bytes[start..end]);
        Ok(end)
    }
}

/// The index after a record whose value ends at `value_end`.
#[inline(always)]
pub(crate) fn check_ending(record: &Record, value_end: usize, options: &Options) -> Result<usize, Fault> {
    let Record { bytes, start, rules, ending, .. } = *record;
    let mut end = value_end;
    let is_sound = match ending {
        Ending::Known => return Ok(end),
        Ending::Blank => {
            end = skip_space(bytes, end, rules.single_line);
            end == bytes.len() || is_line_end(peek(bytes, end))
        }
        Ending::Evident => is_evident_end(bytes, end),
    };
    if !is_sound {
        Err(Fault::syntax(end))
    } else if end - start > options.max_record_bytes {
        Err(Fault::new(Reason::TooLong, end))
    } else {
        Ok(end)
    }
}

/// Whether the value that a walk ended at `end` is over, whatever bytes come next. Only a number may not be.
pub fn is_evident_end(bytes: &[u8], end: usize) -> bool {
    !peek(bytes, end - 1).is_ascii_digit() || bytes.get(end).is_some_and(|&next| !runs_on(next))
}
