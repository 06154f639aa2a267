//! What indexing gives the host for a segment.

use super::facts::Facts;
use super::numbering::Numbering;
use super::row::{BAD, LINE_MASK, LOCAL_TIME};
use super::text::write_string;
use super::value::Members;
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
    pub batches: Batches,
    pub findings: Findings,
}

impl Index {
    pub fn clear(&mut self) {
        self.rows.clear();
        self.times.clear();
        self.writers.clear();
        (self.line_ends, self.bad_count) = (0, 0);
        (self.batches, self.findings) = Default::default();
    }

    #[inline(always)]
    pub(super) fn push_place(&mut self, start: usize, end: usize, flags: u32) {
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

    /// Appends its batches and findings as a JSON object, or nothing if it has none.
    pub fn write_extras(&self, out: &mut Vec<u8>) {
        let Self { batches: Batches { runs, wrappers }, findings, .. } = self;
        if runs.is_empty() && findings.guessed_times.counts.is_empty() && findings.unknown_scales.counts.is_empty() {
            return;
        }
        let mut members = Members::open(out);
        write_list(runs.as_flattened(), members.key(b"runs"), |&number, out| write_integer(number, out));
        write_list(wrappers.keys(), members.key(b"wrappers"), write_string);
        for (name, tally) in [("guessedTimes", &findings.guessed_times), ("unknownScales", &findings.unknown_scales)] {
            write_list(tally.fields.keys().zip(&tally.counts), members.key(name.as_bytes()), |(field, &count), out| {
                out.push(b'[');
                write_string(field, out);
                out.push(b',');
                write_integer(count, out);
                out.push(b']');
            });
        }
        members.close();
    }
}

fn write_list<T>(items: impl IntoIterator<Item = T>, out: &mut Vec<u8>, write: impl Fn(T, &mut Vec<u8>)) {
    out.push(b'[');
    for (place, item) in items.into_iter().enumerate() {
        if place > 0 {
            out.push(b',');
        }
        write(item, out);
    }
    out.push(b']');
}

fn write_integer(number: u32, out: &mut Vec<u8>) {
    if number >= 10 {
        write_integer(number / 10, out);
    }
    out.push(b'0' + (number % 10) as u8);
}

/// What a segment's [batches](super::batch) say of their records.
#[derive(Default)]
pub struct Batches {
    /// For each run of records with one wrapper: where the first starts, and the wrapper's number.
    pub runs: Vec<[u32; 2]>,
    /// JSON objects.
    pub wrappers: Numbering,
}

impl Batches {
    pub(super) fn add(&mut self, start: usize, wrapper: &[u8]) {
        if self.runs.last().is_none_or(|&[_, number]| self.wrappers.key(number as usize) != wrapper) {
            self.runs.push([start as u32, self.wrappers.number_of(wrapper) as u32]);
        }
    }

    /// Of the record that starts at `start`.
    #[inline(never)]
    pub fn wrapper_at(&self, start: usize) -> &[u8] {
        let runs = &self.runs[..self.runs.partition_point(|&[first, _]| first as usize <= start)];
        runs.last().map_or(&[], |&[_, number]| self.wrappers.key(number as usize))
    }
}

/// What the user should be told of how the rows were read.
#[derive(Default)]
pub struct Findings {
    /// Rows whose time is from a field that no known logger uses.
    pub guessed_times: FieldCounts,
    /// Rows whose level is a number on no known scale.
    pub unknown_scales: FieldCounts,
}

/// Rows, counted by the name of a field.
#[derive(Default)]
pub struct FieldCounts {
    fields: Numbering,
    counts: Vec<u32>,
}

impl FieldCounts {
    pub(super) fn add(&mut self, field: &[u8]) {
        let number = self.fields.number_of(field);
        self.counts.resize(self.counts.len().max(number + 1), 0);
        self.counts[number] += 1;
    }
}
