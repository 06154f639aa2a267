use crate::logs::index::Batches;
use crate::logs::row;
pub use crate::logs::row::{BAD, HIDES_TEXT, INHERITS, LEVEL_SHIFT, LINE_MASK, LOCAL_TIME, ROW_WORDS, WRAPPED};

#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub rest: &'a [u8],
    pub length: usize,
    pub flags: u32,
}

impl<'a> Row<'a> {
    pub fn bytes(&self) -> &'a [u8] {
        self.inner().bytes()
    }

    pub fn is(&self, flag: u32) -> bool {
        self.inner().is(flag)
    }

    pub(super) fn inner(self) -> row::Row<'a> {
        row::Row { rest: self.rest, length: self.length, flags: self.flags, batch: &[] }
    }
}

#[derive(Clone, Copy)]
pub struct Segment<'a> {
    pub index: &'a [u32],
    pub bytes: &'a [u8],
    pub base: usize,
}

impl<'a> Segment<'a> {
    pub fn row(&self, number: u32) -> Row<'a> {
        let words = &self.index[number as usize * ROW_WORDS..][..ROW_WORDS];
        let (start, end) = (words[0] as usize, words[1] as usize);
        Row { rest: &self.bytes[start - self.base..], length: end - start, flags: words[2] }
    }

    /// Gives `work` the crate's own kind of segment.
    pub(super) fn lend(self, work: impl FnOnce(row::Segment)) {
        work(row::Segment { index: self.index, bytes: self.bytes, base: self.base, batches: &Batches::default() });
    }
}
