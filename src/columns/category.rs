//! The values of a category, numbered in the order in which they first came.

use crate::arena::Arena;
use crate::tape::names::scramble;
use alloc::vec::Vec;

/// A code must keep its meaning, so no value is ever forgotten. These two bound the memory of one category.
// @shared
pub const MAX_CATEGORY_VALUES: usize = 1 << 20;
// @shared
pub const MAX_CATEGORY_UNITS: usize = 1 << 26;

const FIRST_SLOTS: usize = 64;

/// Values are kept as UTF-16, so that `"é"` and `"\u00e9"` are one.
pub struct Category {
    units: Arena<u16>,
    /// Where each value starts in `units`, and where the last one ends.
    edges: Vec<usize>,
    /// An open-addressed table of codes, plus one. It is at most half full.
    slots: Vec<u32>,
    /// It comes of a random seed, so that no input can be made whose values all collide.
    multiplier: u64,
}

impl Category {
    pub fn new(seed: u64) -> Self {
        let multiplier = scramble(seed) | 1;
        Self { units: Arena::default(), edges: alloc::vec![0], slots: alloc::vec![0; FIRST_SLOTS], multiplier }
    }

    pub fn count(&self) -> usize {
        self.edges.len() - 1
    }

    pub fn value(&self, code: usize) -> &[u16] {
        &self.units.as_slice()[self.edges[code]..self.edges[code + 1]]
    }

    pub fn code_of(&self, value: &[u16]) -> Option<u32> {
        self.slots[self.slot_for(value)].checked_sub(1)
    }

    pub fn has_room_for(&self, value: &[u16]) -> bool {
        self.count() < MAX_CATEGORY_VALUES && self.units.used() + value.len() <= MAX_CATEGORY_UNITS
    }

    /// Adds a value that has no code yet, and returns its code.
    pub fn add(&mut self, value: &[u16]) -> u32 {
        let code = self.count();
        self.units.extend(value);
        self.edges.push(self.units.used());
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

    /// The slot that holds `value`, or the empty one where it would go.
    fn slot_for(&self, value: &[u16]) -> usize {
        let mix = |hash: u64, word: u32| (hash ^ hash >> 32 ^ u64::from(word)).wrapping_mul(self.multiplier);
        let (pairs, last) = value.as_chunks();
        let hash =
            pairs.iter().fold(mix(0, value.len() as u32), |hash, &[a, b]| mix(hash, u32::from(a) << 16 | u32::from(b)));
        let mut slot = (mix(hash, last.first().map_or(0, |&unit| unit.into())) >> 40) as usize;
        loop {
            slot &= self.slots.len() - 1;
            if self.slots[slot].checked_sub(1).is_none_or(|code| self.value(code as usize) == value) {
                return slot;
            }
            slot += 1;
        }
    }
}
