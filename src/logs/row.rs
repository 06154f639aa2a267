//! A row of the index: three words, which the host's engine reads too.
//!
//! They are its start, its end, and its line from 0 together with its level and the flags below.

use super::index::Batches;

// @shared
pub const ROW_WORDS: usize = 3;

// @shared
pub const LINE_MASK: u32 = (1 << 22) - 1;
/// It is a record of a [batch](super::batch).
pub const IN_BATCH: u32 = 1 << 22;
/// It is a line of text with a time, a level or attributes of its own.
// @shared
pub const TEXT: u32 = 1 << 23;
/// A [`Level`](super::level::Level), or 0, takes three bits from here.
// @shared
pub const LEVEL_SHIFT: u32 = 24;
/// Its time named no zone.
// @shared
pub const LOCAL_TIME: u32 = 1 << 27;
/// It goes on with the row before it, and takes its level, and its time if it has none. A crash has a level already, and
/// keeps the graver of the two.
// @shared
pub const INHERITS: u32 = 1 << 28;
/// It has a wrapper to take off.
pub const WRAPPED: u32 = 1 << 29;
/// It holds text that a search of its bytes would miss: it is split into pieces, is in a batch, or has a message of bytes.
// @shared
pub const HIDES_TEXT: u32 = 1 << 30;
/// It is not one JSON value.
// @shared
pub const BAD: u32 = 2_147_483_648;

#[derive(Clone, Copy)]
pub struct Row<'a> {
    /// From the row's start to the end of all that was read, which spares a walk the slow look at its last bytes.
    pub rest: &'a [u8],
    pub length: usize,
    pub flags: u32,
    /// What its batch says of it, as a JSON object. It is empty outside a batch.
    pub batch: &'a [u8],
}

impl<'a> Row<'a> {
    pub fn bytes(&self) -> &'a [u8] {
        &self.rest[..self.length]
    }

    /// Whether it has any of these.
    pub fn is(&self, flags: u32) -> bool {
        self.flags & flags != 0
    }
}

/// A segment's index, and the stretch of its bytes that has been read.
#[derive(Clone, Copy)]
pub struct Segment<'a> {
    pub index: &'a [u32],
    pub bytes: &'a [u8],
    /// Where `bytes` start in the segment.
    pub base: usize,
    pub batches: &'a Batches,
}

impl<'a> Segment<'a> {
    #[inline(always)]
    pub fn row(&self, number: u32) -> Row<'a> {
        let words = &self.index[number as usize * ROW_WORDS..][..ROW_WORDS];
        let (start, end) = (words[0] as usize, words[1] as usize);
        let batch = if words[2] & IN_BATCH == 0 { &[] } else { self.batches.wrapper_at(start) };
        Row { rest: &self.bytes[start - self.base..], length: end - start, flags: words[2], batch }
    }
}
