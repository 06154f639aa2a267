//! The values of a category, numbered in the order in which they first came.

use super::text::{Padded, Span};
use crate::json::simd::{Block, WIDTH};
use crate::tape::names::scramble;
use alloc::vec::Vec;

/// A code must keep its meaning, so no value is ever forgotten. These two bound the memory of one category.
// @shared
pub const MAX_CATEGORY_VALUES: usize = 1 << 20;
// @shared
pub const MAX_CATEGORY_BYTES: usize = 64 << 20;

const FIRST_SLOTS: usize = 64;
/// The most that [`Block::first`] keeps.
const HASHED_AT_ONCE: usize = WIDTH - 1;

/// Values are UTF-8 without escapes, so that `"é"` and `"\u00e9"` are one.
pub struct Category {
    text: Padded,
    /// Where each value starts in `text`, and where the last one ends.
    edges: Vec<usize>,
    /// An open-addressed table of codes, plus one. It is at most half full.
    slots: Vec<u32>,
    /// It comes of a random seed, so that no input can be made whose values all collide.
    multiplier: u64,
}

impl Category {
    pub fn new(seed: u64) -> Self {
        let multiplier = scramble(seed) | 1;
        Self { text: Padded::default(), edges: alloc::vec![0], slots: alloc::vec![0; FIRST_SLOTS], multiplier }
    }

    fn count(&self) -> usize {
        self.edges.len() - 1
    }

    #[inline(always)]
    fn value(&self, code: usize) -> Span<'_> {
        let start = self.edges[code];
        Span { start, length: self.edges[code + 1] - start, ..self.text.span() }
    }

    #[inline(always)]
    pub fn code_of(&self, value: Span) -> Option<u32> {
        self.slots[self.slot_for(value)].checked_sub(1)
    }

    pub fn has_room_for(&self, value: Span) -> bool {
        self.count() < MAX_CATEGORY_VALUES && self.text.span().length + value.length <= MAX_CATEGORY_BYTES
    }

    /// Adds a value that has no code yet, and returns its code.
    pub fn add(&mut self, value: Span) -> u32 {
        let code = self.count();
        self.text.append(value.as_slice());
        self.edges.push(self.text.span().length);
        if 2 * self.count() > self.slots.len() {
            self.slots = alloc::vec![0; 2 * self.slots.len()];
            (0..code).for_each(|earlier| self.enter(earlier));
        }
        self.enter(code);
        code as u32
    }

    fn enter(&mut self, code: usize) {
        let slot = self.slot_for(self.value(code));
        self.slots[slot] = code as u32 + 1;
    }

    #[inline(always)]
    fn mix(&self, word: u64) -> u64 {
        let product = word.wrapping_mul(self.multiplier);
        product ^ product >> 32
    }

    /// The slot that holds `value`, or the empty one where it would go.
    fn slot_for(&self, value: Span) -> usize {
        let (mut hash, mut done) = (value.length as u64, 0);
        while done < value.length {
            let [low, high] =
                Block::load(value.bytes, value.start + done).first(HASHED_AT_ONCE.min(value.length - done));
            hash = self.mix(self.mix(self.mix(hash ^ low)) ^ high);
            done += HASHED_AT_ONCE;
        }
        let mut slot = hash as usize;
        loop {
            slot &= self.slots.len() - 1;
            if self.slots[slot] == 0 || self.value(self.slots[slot] as usize - 1).equals(value) {
                return slot;
            }
            slot += 1;
        }
    }
}
