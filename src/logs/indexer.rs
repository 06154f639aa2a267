//! The one pass over a log's bytes that finds its rows and, under a layout, their times and levels.

use super::batch::each_record;
use super::facts::{FactFinder, Facts};
use super::finder::Finder;
use super::index::Index;
use super::layout::Layout;
use super::numbering::hash;
use super::reader::Reader;
use super::row::{BAD, HIDES_TEXT, IN_BATCH, INHERITS, WRAPPED};
use super::time::Time;
use super::value::Value;
use super::wrapper::{Event, Piece, Unwrapper, line_at, may_be_docker};
use crate::json::simd::{find_either, find_line_end};
use crate::json::utf8::{self, BOM};
use crate::json::{Rules, is_blank, is_line_end, peek, skip_space};
use alloc::vec::Vec;
use core::ops::Range;

fn after_mark(bytes: &[u8], at: usize) -> usize {
    if peek(bytes, at) == BOM[0] && bytes[at..].starts_with(BOM) { at + BOM.len() } else { at }
}

/// Indexes the lines of the NDJSON format, which end with LF, CRLF or CR.
pub fn index_lines(bytes: &[u8], rules: Rules, index: &mut Index) {
    let rules = &Rules { single_line: true, ..rules };
    let is_utf8 = utf8::is_valid(bytes);
    let mut finder = Finder::default();
    let mut at = 0;
    while at < bytes.len() {
        let start = after_mark(bytes, at);
        // The walk finds the end of a good line, and a blank one ends where its value would start.
        let first = skip_space(bytes, start, true);
        let mut end = finder.walk(bytes, first, rules).map_or(first, |end| skip_space(bytes, end, true));
        let mut flags = 0;
        if bytes.get(end).is_some_and(|&byte| !is_line_end(byte)) {
            end = find_line_end(bytes, end).unwrap_or(bytes.len());
            if !rules.lenient || finder.walk_line(&bytes[start..end], *rules).is_none() {
                flags = BAD;
            }
        }
        if !is_utf8 && !utf8::is_valid(&bytes[start..end]) {
            flags = BAD;
        }
        if end > first {
            index.push_place(start, end, flags);
        }
        index.line_ends += u32::from(end < bytes.len());
        let is_crlf = peek(bytes, end) == b'\r' && peek(bytes, end + 1) == b'\n';
        at = if is_crlf { end + 2 } else { end + 1 };
    }
}

/// Indexes under a layout. Lines end with LF or CRLF, as grep counts them.
pub struct RecordIndexer<'a> {
    pub(super) facts: FactFinder<'a>,
    pub(super) index: &'a mut Index,
    unwrapper: &'a mut Unwrapper,
}

impl<'a> RecordIndexer<'a> {
    /// `None` if the reader has no layout.
    pub fn new(Reader { rules, layout, unwrapper, .. }: &'a mut Reader, index: &'a mut Index) -> Option<Self> {
        Some(Self::of_parts(*rules, layout.as_mut()?, unwrapper, index))
    }

    pub fn of_parts(rules: Rules, layout: &'a mut Layout, unwrapper: &'a mut Unwrapper, index: &'a mut Index) -> Self {
        Self { facts: FactFinder::new(rules, layout), index, unwrapper }
    }

    pub fn index_lines(mut self, bytes: &[u8]) {
        let is_utf8 = utf8::is_valid(bytes);
        // By a stream's number, where the last record that was split into pieces ends.
        let mut joined_until = [0; 3];
        let mut at = 0;
        while at < bytes.len() {
            let start = after_mark(bytes, at);
            at = match self.plain_record(bytes, start, is_utf8) {
                Some(next) => next,
                None if peek(bytes, start) == b'\n' => start + 1,
                None => self.other_line(bytes, start, &mut joined_until),
            };
            self.index.line_ends += u32::from(at <= bytes.len());
        }
        self.index.findings = self.facts.findings;
    }

    /// Indexes the usual line, which is a record and nothing else, and returns where the next one starts.
    #[inline(always)]
    fn plain_record(&mut self, bytes: &[u8], start: usize, is_utf8: bool) -> Option<usize> {
        if peek(bytes, start) != b'{' || may_be_docker(&bytes[start..]) {
            return None;
        }
        let end = self.facts.layout.finder.walk(bytes, start, &Rules { single_line: true, ..self.facts.rules }).ok()?;
        let next = match (peek(bytes, end), peek(bytes, end + 1)) {
            (b'\n', _) => end + 1,
            (b'\r', b'\n') => end + 2,
            _ => return None,
        };
        if !is_utf8 && !utf8::is_valid(&bytes[start..end]) {
            return None;
        }
        let value = Value { bytes, at: start };
        let facts = self.facts.of_value(value);
        self.push_value(value, 0, start..end, facts);
        Some(next)
    }

    /// Adds the row or rows of a value that the layout's finder has just walked. Its bytes start at `base`.
    #[inline(always)]
    pub(super) fn push_value(&mut self, value: Value, base: usize, place: Range<usize>, facts: Facts) {
        // Neither a batch nor an event has a level.
        if facts.has_level() {
            self.index.push(place.start, place.end, facts);
        } else if !self.push_batch(value, base) {
            let facts = self.as_event(value, facts, false);
            self.index.push(place.start, place.end, facts);
        }
    }

    /// Returns whether `value`, which the layout's finder has just walked, is a batch with some records.
    #[inline(never)]
    fn push_batch(&mut self, value: Value, base: usize) -> bool {
        let record = self.facts.layout.record(value.bytes);
        if !record.may_be_batch() || record.message().is_some() || record.time(&mut Vec::new()).is_some() {
            return false;
        }
        let (rules, first_line) = (Rules { single_line: false, ..self.facts.rules }, self.index.line_ends);
        let mut counted_until = value.at;
        each_record(value, &mut |record, wrapper| {
            let Ok(end) = self.facts.layout.finder.walk(record.bytes, record.at, &rules) else { return };
            let facts = self.facts.of_value(record).checked_for_utf8(&record.bytes[record.at..end]);
            let mut facts = if facts.has_level() { facts } else { self.as_event(record, facts, true) };
            // A search must see the wrapper, which is not among the row's bytes.
            facts.flags |= IN_BATCH | HIDES_TEXT;
            self.index.line_ends += count_feeds(&record.bytes[counted_until..record.at]);
            counted_until = record.at;
            self.index.batches.add(base + record.at, wrapper);
            self.index.push(base + record.at, base + end, facts);
        });
        self.index.line_ends = first_line;
        counted_until > value.at
    }

    /// If `value`, which has these `facts`, is an event of CloudWatch, then its message says more.
    #[inline(never)]
    fn as_event(&mut self, value: Value, facts: Facts, is_in_batch: bool) -> Facts {
        let may_be_event = self.facts.layout.record(value.bytes).may_be_event();
        let Some(event) = may_be_event.then(|| Event::read(value)).flatten() else { return facts };
        if !is_in_batch && !event.has_marks {
            return facts;
        }
        let text = self.unwrapper.unwrap_event(&event).text;
        let inner = self.facts.of_written(text);
        if inner.flags & (BAD | INHERITS) == 0 && text.trim_ascii_start().starts_with(b"{") {
            return Facts { flags: inner.flags | (facts.flags & BAD) | WRAPPED, ..inner }.or(facts.time, None);
        }
        Facts { flags: facts.flags | inner.level_bits(), ..facts }
    }

    #[inline(never)]
    fn other_line(&mut self, bytes: &[u8], start: usize, joined_until: &mut [usize; 3]) -> usize {
        let stop = find_line_end(bytes, start).unwrap_or(bytes.len());
        let has_return = peek(bytes, stop) == b'\r';
        let (line, next) = if has_return { line_at(bytes, start) } else { (&bytes[start..stop], stop + 1) };
        let piece = self.unwrapper.piece(line);
        if !piece.is_wrapped {
            let place = start..start + line.len();
            if stop == place.end || !self.after_progress_bar(line, start) {
                self.bare_line(bytes, place);
            }
        } else if start >= joined_until[piece.stream_number()] {
            let end = self.wrapped_row(bytes, start, &piece);
            if piece.is_partial {
                joined_until[piece.stream_number()] = end;
            }
        }
        next
    }

    /// Returns where its last piece ends.
    fn wrapped_row(&mut self, bytes: &[u8], start: usize, first: &Piece) -> usize {
        let row = self.unwrapper.unwrap(&bytes[start..]);
        if !is_blank(row.text) {
            let mut facts = self.facts.of_written(row.text);
            facts.flags |= if first.is_partial { WRAPPED | HIDES_TEXT } else { WRAPPED };
            facts.time = facts.time.or_else(|| Time::read(first.time).filter(|time| time.milliseconds > 0));
            if !first.container.is_empty() {
                facts.writer = hash(first.container) ^ hash(first.pod).rotate_left(1);
            }
            self.index.push(start, start + row.end, facts);
        }
        start + row.end
    }

    /// Indexes a line that has no wrapper. `place` is without its line end.
    pub(super) fn bare_line(&mut self, bytes: &[u8], mut place: Range<usize>) {
        // Firehose and `cat` put one batch after another with nothing between them.
        while peek(bytes, place.start) == b'{'
            && let Ok(end) = self.facts.layout.finder.walk(&bytes[..place.end], place.start, &self.facts.rules)
            && peek(bytes, end) == b'{'
            && self.push_batch(Value { bytes, at: place.start }, 0)
        {
            place.start = end;
        }
        let line = &bytes[place.clone()];
        if peek(line, 0) <= b' ' && is_blank(line) {
            return;
        }
        if let Some(at) = self.facts.layout.finder.walk_line(line, self.facts.rules) {
            let value = Value { bytes: line, at };
            let facts = self.facts.of_line_with_value(value);
            return self.push_value(value, place.start, place, facts);
        }
        self.index.push(place.start, place.end, self.facts.of_bad_line(line));
    }

    /// Indexes a record or an entry that follows a progress bar on its line, and returns whether there is one. The bar
    /// becomes a row of its own.
    fn after_progress_bar(&mut self, line: &[u8], start: usize) -> bool {
        let Some(last_return) = line.iter().rposition(|&byte| byte == b'\r') else { return false };
        if self.facts.layout.finder.walk_line(line, self.facts.rules).is_some() {
            return false;
        }
        let (bar, facts) = (&line[..last_return], self.facts.of_written(&line[last_return + 1..]));
        if facts.flags & INHERITS != 0 {
            return false;
        }
        if !is_blank(bar) {
            self.index.push(start, start + bar.len(), self.facts.of_written(bar));
        }
        self.index.push(start + last_return + 1, start + line.len(), facts);
        true
    }
}

pub(super) fn count_feeds(bytes: &[u8]) -> u32 {
    let next = |at| find_either(bytes, at, b'\n', b'\n');
    core::iter::successors(next(0), |&at| next(at + 1)).count() as u32
}
