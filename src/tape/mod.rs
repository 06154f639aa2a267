//! The tape: what one call leaves for the host to turn into values.
//!
//! The host decodes text a *page* at a time and cuts strings from it. A cut string keeps its page alive, so a page
//! holds whole records, and more than [`PAGE_BYTES`] of text only if it holds just one.

pub mod build;
mod format;
pub mod names;
pub mod repeats;
pub mod shapes;

use crate::arena::Arena;
use crate::fault::{Fault, MAX_QUOTED_BYTES, Position, Reason, Report};
use crate::json::float::Powers;
use crate::json::number::{Literal, Number};
use crate::json::{peek, string};
use crate::options::BigInts;
// The path that the first release gave it.
pub use crate::arena;
pub use format::{Note, PathNote, Tag, word};
use repeats::Repeats;

/// With the headers of the strings that hold it, a page comes to 16 KiB.
pub const PAGE_BYTES: usize = 16 * 1024 - 256;

/// Making a BigInt takes more than linear time in its digits, and Firefox refuses very long ones.
// @shared
pub const MAX_BIG_INT_DIGITS: usize = 10_000;

/// How much of the words and of the two text arenas is used. The host reads pages as these three numbers.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Extent {
    pub words: u32,
    pub ascii: u32,
    pub wide: u32,
}

// @shared
pub const EXTENT_WORDS: usize = 3;
const _: () = assert!(size_of::<Extent>() == 4 * EXTENT_WORDS);

/// A point to go back to when a record turns out to be bad.
#[derive(Clone, Copy)]
pub struct Mark {
    extent: Extent,
    doubles: usize,
}

pub struct Checkpoint {
    mark: Mark,
    quoted: usize,
    pages: usize,
    page_start: Extent,
    last_record_end: Extent,
}

#[derive(Default)]
pub struct Tape {
    pub words: Arena<u32>,
    pub doubles: Arena<f64>,
    pub ascii: Arena<u8>,
    pub wide: Arena<u16>,
    pub quoted: Arena<u8>,
    /// Where each page ends.
    pub pages: Arena<Extent>,
    page_start: Extent,
    last_record_end: Extent,
    pub repeats: Repeats,
    pub powers: Powers,
}

impl Tape {
    pub fn reset(&mut self) {
        self.words.reset();
        self.doubles.reset();
        self.ascii.reset();
        self.wide.reset();
        self.quoted.reset();
        self.pages.reset();
        self.repeats.clear_if_full();
        self.page_start = Extent::default();
        self.last_record_end = Extent::default();
    }

    #[inline(always)]
    fn extent(&self) -> Extent {
        Extent { words: self.words.used() as u32, ascii: self.ascii.used() as u32, wide: self.wide.used() as u32 }
    }

    #[inline(always)]
    pub fn mark(&self) -> Mark {
        Mark { extent: self.extent(), doubles: self.doubles.used() }
    }

    pub fn rewind(&mut self, mark: Mark) {
        self.words.truncate(mark.extent.words as usize);
        self.ascii.truncate(mark.extent.ascii as usize);
        self.wide.truncate(mark.extent.wide as usize);
        self.doubles.truncate(mark.doubles);
    }

    /// A point to go back to past values that have been ended.
    pub fn checkpoint(&self) -> Checkpoint {
        let Self { page_start, last_record_end, .. } = *self;
        Checkpoint {
            mark: self.mark(),
            quoted: self.quoted.used(),
            pages: self.pages.used(),
            page_start,
            last_record_end,
        }
    }

    pub fn restore(&mut self, checkpoint: &Checkpoint) {
        self.rewind(checkpoint.mark);
        self.quoted.truncate(checkpoint.quoted);
        self.pages.truncate(checkpoint.pages);
        (self.page_start, self.last_record_end) = (checkpoint.page_start, checkpoint.last_record_end);
    }

    /// Ends a record. If it overfills the page, the page ends before it.
    #[inline(never)]
    pub fn end_record(&mut self) {
        let end = self.extent();
        let text_bytes = (end.ascii - self.page_start.ascii) + 2 * (end.wide - self.page_start.wide);
        if text_bytes as usize > PAGE_BYTES {
            self.end_page(self.last_record_end);
        }
        self.last_record_end = end;
    }

    #[inline(never)]
    fn end_page(&mut self, end: Extent) {
        if end.words > self.page_start.words {
            self.pages.push(end);
            self.page_start = end;
        }
    }

    /// Makes everything written readable.
    pub fn finish(&mut self) {
        self.end_page(self.extent());
    }

    #[inline(always)]
    pub fn push(&mut self, tag: Tag, payload: usize) {
        self.words.push(word(tag, payload));
    }

    /// [`Self::push`] for callers off the hot path, which keeps copies of it out of the wasm.
    #[inline(never)]
    pub fn push_cold(&mut self, tag: Tag, payload: usize) {
        self.push(tag, payload);
    }

    pub fn note(&mut self, note: Note) {
        self.push_cold(Tag::Note, note as usize);
    }

    #[inline(always)]
    pub fn literal(&mut self, literal: Literal) {
        self.push(Tag::Literal, literal as usize);
    }

    /// Whether the array whose first word is at `header` has items, and all of them are doubles.
    #[inline(always)]
    pub fn has_only_doubles_after(&self, header: usize) -> bool {
        let items = &self.words.as_slice()[header + 1..];
        !items.is_empty() && items.iter().all(|&item| item == word(Tag::Double, 0))
    }

    #[inline(always)]
    pub fn number(&mut self, bytes: &[u8], number: &Number, big_ints: BigInts) -> Result<(), Fault> {
        // Eight digits fit a payload. An integer cannot be negative zero.
        if number.integer && number.digits <= 8 && !(number.negative && number.mantissa == 0) {
            let magnitude = number.mantissa as usize;
            self.push(Tag::Integer, if number.negative { magnitude.wrapping_neg() } else { magnitude });
        } else if big_ints != BigInts::Number && number.is_unsafe_integer() {
            self.big_integer(bytes, number.start, number.end, big_ints)?;
        } else {
            self.doubles.push(self.powers.to_double(number, bytes));
            self.push(Tag::Double, 0);
        }
        Ok(())
    }

    #[inline(never)]
    fn big_integer(&mut self, bytes: &[u8], start: usize, end: usize, big_ints: BigInts) -> Result<(), Fault> {
        let tag = if big_ints == BigInts::BigInt { Tag::BigInt } else { Tag::Ascii };
        if tag == Tag::BigInt && end - start - usize::from(peek(bytes, start) == b'-') > MAX_BIG_INT_DIGITS {
            return Err(Fault::new(Reason::TooManyDigits, start));
        }
        self.ascii.extend(&bytes[start..end]);
        self.push(tag, end - start);
        Ok(())
    }

    #[inline(never)]
    pub fn units(&mut self, units: &[u16]) {
        self.wide.extend(units);
        self.push(Tag::Wide, units.len());
    }

    /// Writes valid UTF-8, as it stands, as a string.
    pub fn text(&mut self, text: &[u8]) {
        if text.iter().all(u8::is_ascii) {
            self.ascii.extend(text);
            return self.push(Tag::Ascii, text.len());
        }
        let start = self.wide.used();
        let mut at = string::widen_run(text, 0, &mut self.wide);
        while at < text.len() {
            self.wide.push(peek(text, at).into());
            at = string::widen_run(text, at + 1, &mut self.wide);
        }
        self.push(Tag::Wide, self.wide.used() - start);
    }

    #[inline(never)]
    fn push_position(&mut self, position: Position) {
        self.doubles.extend(&[position.line as f64, position.offset as f64]);
    }

    #[inline(never)]
    fn quote(&mut self, raw: &[u8]) {
        self.quoted.extend(raw);
        self.words.extend(&[raw.len() as u32]);
    }

    /// Says where the last value came from.
    pub fn position(&mut self, position: Position, raw: &[u8]) {
        self.note(Note::Position);
        self.push_position(position);
        self.quote(raw);
    }

    #[inline(never)]
    pub fn report(&mut self, report: &Report) {
        self.note(Note::Error);
        let found = report.found.map_or(u32::MAX, u32::from);
        self.words.extend(&[report.reason as u32, report.fatal.into(), found, report.index as u32]);
        self.push_position(report.start);
        // Line 0 stands for no position.
        self.push_position(report.found_at.unwrap_or(Position { line: 0, offset: 0 }));
        self.quote(quotable(report.raw));
    }
}

/// The start of `raw` that an error may quote.
pub fn quotable(raw: &[u8]) -> &[u8] {
    &raw[..raw.len().min(MAX_QUOTED_BYTES)]
}
