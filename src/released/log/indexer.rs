use super::layout::Layout;
use super::row::{HIDES_TEXT, INHERITS};
use super::wrapper::Unwrapper;
use crate::json::{Rules, peek};
pub use crate::logs::facts::Facts;
use crate::logs::{index, indexer};
use alloc::vec::Vec;
use core::mem::take;

#[derive(Default)]
pub struct Index {
    pub rows: Vec<u32>,
    pub times: Vec<f64>,
    pub writers: Vec<u32>,
    pub line_ends: u32,
    pub bad_count: u32,
}

impl Index {
    pub fn clear(&mut self) {
        self.lend(index::Index::clear);
    }

    pub fn push(&mut self, start: usize, end: usize, facts: Facts) {
        self.lend(|index| index.push(start, end, facts));
    }

    /// Moves the rows into the crate's own kind of index for `work`, and back.
    pub(super) fn lend<T>(&mut self, work: impl FnOnce(&mut index::Index) -> T) -> T {
        let Self { rows, times, writers, line_ends, bad_count } = take(self);
        let mut lent = index::Index { rows, times, writers, line_ends, bad_count, ..Default::default() };
        let result = work(&mut lent);
        let index::Index { rows, times, writers, line_ends, bad_count, .. } = lent;
        *self = Self { rows, times, writers, line_ends, bad_count };
        result
    }
}

impl Facts {
    pub const TEXT: Self = Self::CONTINUATION;

    pub fn of_value(layout: &Layout, bytes: &[u8], at: usize, scratch: &mut Vec<u8>) -> Self {
        if peek(bytes, at) != b'{' {
            return Self { flags: INHERITS, ..Self::default() };
        }
        let flags = if layout.has_byte_message(bytes) { HIDES_TEXT } else { 0 };
        let time = layout.time(bytes, scratch).map(|(time, _)| time);
        Self { flags, ..Self::default() }.or(time, layout.level(bytes, scratch))
    }
}

pub fn index_lines(bytes: &[u8], rules: Rules, index: &mut Index) {
    index.lend(|index| indexer::index_lines(bytes, rules, index));
}

pub struct RecordIndexer<'a> {
    pub rules: Rules,
    pub layout: &'a mut Layout,
    pub unwrapper: &'a mut Unwrapper,
    pub index: &'a mut Index,
    pub scratch: Vec<u8>,
}

impl RecordIndexer<'_> {
    pub fn run(&mut self, bytes: &[u8]) {
        self.index.lend(|index| {
            indexer::RecordIndexer::of_parts(self.rules, self.layout, self.unwrapper, index).index_lines(bytes);
        });
    }
}
