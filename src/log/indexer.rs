//! The one pass over a log's bytes that finds its rows and, under a layout, their times and levels.

use super::finder::Finder;
use super::layout::Layout;
use super::numbering::hash;
use super::row::{BAD, HIDES_TEXT, INHERITS, LEVEL_SHIFT, LINE_MASK, LOCAL_TIME, WRAPPED};
use super::time::Time;
use super::wrapper::{Unwrapper, line_at, may_be_docker};
use crate::json::simd::find_line_end;
use crate::json::utf8::{self, BOM};
use crate::json::{Rules, is_blank, is_line_end, peek, skip_space};
use alloc::vec::Vec;

#[derive(Default)]
pub struct Index {
    /// As [`row`](super::row) describes them.
    pub rows: Vec<u32>,
    /// Under a layout, each row's time, or NaN.
    pub times: Vec<f64>,
    /// Under a layout, a hash of the name of the container that wrote each row, or 0. A stack trace belongs to the last
    /// record of its own container.
    pub writers: Vec<u32>,
    pub line_ends: u32,
    pub bad_count: u32,
}

/// What the index keeps of a row, besides its place.
#[derive(Clone, Copy, Default)]
pub struct Facts {
    pub flags: u32,
    time: Option<Time>,
    writer: u32,
}

impl Facts {
    pub const TEXT: Self = Self { flags: BAD | INHERITS, time: None, writer: 0 };

    /// Of the valid value at `at`, which the layout's finder has just walked.
    #[inline(never)]
    pub fn of_value(layout: &Layout, bytes: &[u8], at: usize, scratch: &mut Vec<u8>) -> Self {
        if peek(bytes, at) != b'{' {
            return Self { flags: INHERITS, ..Self::default() };
        }
        let mut flags = layout.level(bytes, scratch).map_or(0, |level| (level as u32) << LEVEL_SHIFT);
        if layout.has_byte_message(bytes) {
            flags |= HIDES_TEXT;
        }
        Self { flags, time: layout.time(bytes, scratch).map(|(time, _)| time), writer: 0 }
    }

    /// A record in another encoding is a bad row, but keeps its own time and level.
    pub fn checked_for_utf8(self, text: &[u8]) -> Self {
        if utf8::is_valid(text) { self } else { Self { flags: self.flags | BAD, ..self } }
    }
}

impl Index {
    pub fn clear(&mut self) {
        self.rows.clear();
        self.times.clear();
        self.writers.clear();
        (self.line_ends, self.bad_count) = (0, 0);
    }

    #[inline(always)]
    fn push_place(&mut self, start: usize, end: usize, flags: u32) {
        self.rows.extend_from_slice(&[start as u32, end as u32, self.line_ends.min(LINE_MASK) | flags]);
        self.bad_count += u32::from(flags & BAD != 0);
    }

    #[inline(never)]
    pub fn push(&mut self, start: usize, end: usize, facts: Facts) {
        let is_local = facts.time.is_some_and(|time| time.is_local);
        self.push_place(start, end, if is_local { facts.flags | LOCAL_TIME } else { facts.flags });
        self.times.push(facts.time.map_or(f64::NAN, |time| time.milliseconds as f64));
        self.writers.push(facts.writer);
    }
}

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

/// Indexes lines under a layout. They end with LF or CRLF, as grep counts them.
pub struct RecordIndexer<'a> {
    pub rules: Rules,
    pub layout: &'a mut Layout,
    pub unwrapper: &'a mut Unwrapper,
    pub index: &'a mut Index,
    pub scratch: Vec<u8>,
}

impl RecordIndexer<'_> {
    pub fn run(&mut self, bytes: &[u8]) {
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
    }

    /// Indexes the usual line, which is a record and nothing else, and returns where the next one starts.
    #[inline(always)]
    fn plain_record(&mut self, bytes: &[u8], start: usize, is_utf8: bool) -> Option<usize> {
        if peek(bytes, start) != b'{' || may_be_docker(&bytes[start..]) {
            return None;
        }
        let end = self.layout.finder.walk(bytes, start, &Rules { single_line: true, ..self.rules }).ok()?;
        let next = match (peek(bytes, end), peek(bytes, end + 1)) {
            (b'\n', _) => end + 1,
            (b'\r', b'\n') => end + 2,
            _ => return None,
        };
        if !is_utf8 && !utf8::is_valid(&bytes[start..end]) {
            return None;
        }
        self.index.push(start, end, Facts::of_value(self.layout, bytes, start, &mut self.scratch));
        Some(next)
    }

    #[inline(never)]
    fn other_line(&mut self, bytes: &[u8], start: usize, joined_until: &mut [usize; 3]) -> usize {
        let (line, next) = line_at(bytes, start);
        let may_be_joined = joined_until.iter().any(|&end| start < end);
        if may_be_joined && start < joined_until[self.unwrapper.piece(line).stream_number()] {
            return next;
        }
        let row = self.unwrapper.unwrap(&bytes[start..]);
        let piece = row.first;
        if piece.is_partial {
            joined_until[piece.stream_number()] = start + row.end;
        }
        if is_blank(row.text) {
            return next;
        }
        let mut facts = facts_of_text(self.layout, row.text, self.rules, &mut self.scratch);
        if piece.is_wrapped {
            facts.flags |= if piece.is_partial { WRAPPED | HIDES_TEXT } else { WRAPPED };
            facts.time = facts.time.or_else(|| Time::read(piece.time).filter(|time| time.milliseconds > 0));
            if !piece.container.is_empty() {
                facts.writer = hash(piece.container) ^ hash(piece.pod).rotate_left(1);
            }
        } else if facts.flags & BAD != 0
            && let Some(last_return) = line.iter().rposition(|&byte| byte == b'\r')
        {
            // A record that follows a progress bar on its line. The bar becomes a row of its own, with the same line.
            let (bar, rest) = (&line[..last_return], &line[last_return + 1..]);
            let record = facts_of_text(self.layout, rest, self.rules, &mut self.scratch);
            if record.flags & INHERITS == 0 {
                if !is_blank(bar) {
                    self.index.push(
                        start,
                        start + bar.len(),
                        facts_of_text(self.layout, bar, self.rules, &mut self.scratch),
                    );
                }
                self.index.push(start + last_return + 1, start + line.len(), record);
                return next;
            }
        }
        self.index.push(start, start + row.end, facts);
        next
    }
}

fn facts_of_text(layout: &mut Layout, text: &[u8], rules: Rules, scratch: &mut Vec<u8>) -> Facts {
    if let Some(start) = layout.finder.walk_line(text, rules) {
        return Facts::of_value(layout, text, start, scratch).checked_for_utf8(text);
    }
    // A record with a NaN in it is a bad row, but it would be wrong to give it the level of the one before.
    if peek(text, 0) == b'{' && layout.finder.walk_line(text, Rules { lenient: true, ..rules }).is_some() {
        let facts = Facts::of_value(layout, text, 0, scratch);
        return Facts { flags: facts.flags | BAD, ..facts };
    }
    Facts::TEXT
}
