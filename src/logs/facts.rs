//! What the index keeps of a row besides its place: its time, its level and its flags.

use super::guess::guess_time;
use super::index::Findings;
use super::layout::{Layout, Record};
use super::level::Level;
use super::line::{Entry, Line, logfmt};
use super::row::{BAD, HIDES_TEXT, INHERITS, LEVEL_SHIFT, TEXT};
use super::time::Time;
use super::value::Value;
use crate::json::{Rules, is_blank, peek, utf8};
use alloc::vec::Vec;

#[derive(Clone, Copy, Default)]
pub struct Facts {
    pub flags: u32,
    pub(crate) time: Option<Time>,
    pub(crate) writer: u32,
}

impl Facts {
    /// Of text that goes on with the rows before it.
    pub(crate) const CONTINUATION: Self = Self::flagged(BAD | INHERITS);

    const fn flagged(flags: u32) -> Self {
        Self { flags, time: None, writer: 0 }
    }

    #[inline(always)]
    pub(crate) fn level_bits(&self) -> u32 {
        self.flags & 7 << LEVEL_SHIFT
    }

    #[inline(always)]
    pub(crate) fn has_level(&self) -> bool {
        self.level_bits() != 0
    }

    /// With this time and this level, where it has none.
    #[inline(always)]
    pub(crate) fn or(self, time: Option<Time>, level: Option<Level>) -> Self {
        let level = level.filter(|_| !self.has_level()).map_or(0, |level| (level as u32) << LEVEL_SHIFT);
        Self { flags: self.flags | level, time: self.time.or(time), ..self }
    }

    /// A record in another encoding is a bad row, but keeps its own time and level.
    pub fn checked_for_utf8(self, text: &[u8]) -> Self {
        if utf8::is_valid(text) { self } else { Self { flags: self.flags | BAD, ..self } }
    }
}

/// Reads the facts of one row after another.
pub struct FactFinder<'a> {
    pub rules: Rules,
    pub layout: &'a mut Layout,
    pub findings: Findings,
    scratch: Vec<u8>,
}

impl<'a> FactFinder<'a> {
    pub fn new(rules: Rules, layout: &'a mut Layout) -> Self {
        Self { rules, layout, findings: Findings::default(), scratch: Vec::new() }
    }

    /// Of a valid value, which the layout's finder has just walked.
    #[inline(never)]
    pub fn of_value(&mut self, value: Value) -> Facts {
        if value.first_byte() != b'{' {
            return Facts::flagged(INHERITS);
        }
        self.with_fields(Facts::default(), value.bytes, &mut value.members())
    }

    /// Fills in what `facts` lack from the fields that the layout's finder has just found in `bytes`.
    fn with_fields<'t>(
        &mut self,
        facts: Facts,
        bytes: &'t [u8],
        members: &mut dyn Iterator<Item = (&'t [u8], Value<'t>)>,
    ) -> Facts {
        let Self { layout, findings, scratch, .. } = self;
        let record = layout.record(bytes);
        let mut time = facts.time.or_else(|| record.time(scratch).map(|(time, _)| time));
        if time.is_none()
            && let Some((guess, field)) = guessed_time(record, members, scratch)
        {
            findings.guessed_times.add(field);
            time = Some(guess);
        }
        let stated = record.stated_level(scratch);
        let level = match stated {
            _ if facts.has_level() => None,
            _ if record.is_at_unwritten_info() => Some(Level::Info),
            Some((level, node)) if !record.has_guessed_scale(node) => Some(level),
            _ => {
                // A number matters if it gave the level, or if nothing did.
                if let Some(node) = record.numbered_level(scratch)
                    && stated.is_none_or(|(_, stated_node)| stated_node == node)
                {
                    findings.unknown_scales.add(layout.finder.name(node));
                }
                stated.map(|(level, _)| level).or_else(|| record.implied_level(scratch))
            }
        };
        let flags = if record.has_array_message() { HIDES_TEXT } else { 0 };
        Facts { flags: facts.flags | flags, ..facts }.or(time, level)
    }

    /// Of all that the application wrote for a row.
    pub fn of_written(&mut self, text: &[u8]) -> Facts {
        match self.layout.finder.walk_line(text, self.rules) {
            Some(at) => self.of_line_with_value(Value { bytes: text, at }),
            None => self.of_bad_line(text),
        }
    }

    /// As [`Self::of_value`], where `value.bytes` are one line. Lenient rules allow text before the value.
    pub fn of_line_with_value(&mut self, value: Value) -> Facts {
        let facts = self.of_value(value).checked_for_utf8(value.bytes);
        let prefix = &value.bytes[..value.at];
        if !is_blank(prefix)
            && let Line::Entry(Entry { time, level, .. }) = Line::read(prefix, &mut self.scratch)
        {
            return facts.or(time, level);
        }
        facts
    }

    /// Of a line that is not one JSON value.
    pub fn of_bad_line(&mut self, text: &[u8]) -> Facts {
        // A record with a NaN in it is a bad row, but it would be wrong to give it the level of the one before.
        if peek(text, 0) == b'{' && self.layout.finder.walk_line(text, Rules { lenient: true, ..self.rules }).is_some()
        {
            let facts = self.of_value(Value { bytes: text, at: 0 });
            return Facts { flags: facts.flags | BAD, ..facts };
        }
        match Line::read(text, &mut Vec::new()) {
            Line::Entry(entry) => self.of_entry(&entry),
            Line::Crash => Facts::CONTINUATION.or(None, Some(Level::Error)),
            Line::Continuation => Facts::CONTINUATION,
        }
    }

    #[inline(always)]
    fn of_entry(&mut self, entry: &Entry) -> Facts {
        let facts = Facts::flagged(BAD | TEXT).or(entry.time, entry.level);
        if (entry.time.is_some() && entry.level.is_some()) || !entry.is_logfmt() {
            return facts;
        }
        let bytes = entry.rest;
        if let Some((time, level)) = logfmt::leading_time_and_level(bytes).filter(|_| self.layout.is_automatic()) {
            return facts.or(Some(time), Some(level));
        }
        // A time or a level is read from a pair's value as it would be from JSON, so the pairs need not be rewritten.
        let pairs = || logfmt::pairs(bytes).map(|(key, place)| (key, Value { bytes, at: place.start }));
        self.layout.finder.meet(pairs().map(|(key, value)| (key, value.at)));
        self.with_fields(facts, bytes, &mut pairs())
    }
}

/// For a record without a time in any field that the layout knows. Gives the field's name too.
pub fn guessed_time<'t>(
    record: Record,
    members: &mut dyn Iterator<Item = (&'t [u8], Value<'t>)>,
    scratch: &mut Vec<u8>,
) -> Option<(Time, &'t [u8])> {
    if record.has_loggers_time() { None } else { guess_time(members, scratch) }
}
