//! A bounded set of keys, each with an id, so that a key's text crosses to the host once.

use crate::arena::Arena;
use crate::json::simd::{Block, WIDTH};
use crate::json::string::Units;
use alloc::vec::Vec;

// @shared
pub const MAX_NAMES: usize = 4096;
const MAX_NAME_BYTES: usize = 128;
/// Keys made to collide cost a bounded search, and are then written out in full.
pub const MAX_PROBES: usize = 8;
/// The most that [`Block::first`] keeps.
const HASHED_AT_ONCE: usize = WIDTH - 1;
const SLOTS: usize = 4 * MAX_NAMES;

/// The host reads the first two fields.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Name {
    pub units_start: u32,
    pub units_end: u32,
    text_start: u32,
    text_end: u32,
}

// @shared
pub const NAME_WORDS: usize = 4;
const _: () = assert!(size_of::<Name>() == 4 * NAME_WORDS);

pub struct Names {
    pub entries: Arena<Name>,
    /// Each key's value.
    pub units: Arena<u16>,
    /// Each key as it was written.
    text: Arena<u8>,
    /// An open-addressed table of ids, plus one.
    slots: Vec<u16>,
}

impl Default for Names {
    fn default() -> Self {
        Self {
            entries: Arena::default(),
            units: Arena::default(),
            text: Arena::default(),
            slots: alloc::vec![0; SLOTS],
        }
    }
}

/// Spreads the bits of `value`, best into the high ones.
#[inline(always)]
pub fn scramble(value: u64) -> u64 {
    value.wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// Wasm's `memcmp` goes a byte at a time.
#[inline(always)]
pub(crate) fn same_bytes(a: &[u8], a_start: usize, b: &[u8], b_start: usize, length: usize) -> bool {
    let mut done = 0;
    loop {
        let same = Block::load(a, a_start + done).same_as(Block::load(b, b_start + done)).trailing_ones() as usize;
        done += same;
        if done >= length || same < WIDTH {
            return done >= length;
        }
    }
}

impl Names {
    pub fn is_full(&self) -> bool {
        self.entries.used() == MAX_NAMES
    }

    pub fn clear(&mut self) {
        self.entries.reset();
        self.units.reset();
        self.text.reset();
        self.slots.fill(0);
    }

    /// The id of the valid key between `start` and its closing quote at `end`, if it has or can get one.
    pub fn intern(&mut self, bytes: &[u8], start: usize, end: usize) -> Option<u16> {
        let text = bytes.get(start..end).filter(|text| text.len() <= MAX_NAME_BYTES)?;
        let mut hash = 0_u64;
        for at in (start..end).step_by(HASHED_AT_ONCE) {
            let [low, high] = Block::load(bytes, at).first(HASHED_AT_ONCE.min(end - at));
            hash = scramble(hash.rotate_left(23) ^ low ^ high.rotate_left(29));
        }
        let home = (scramble(hash ^ hash >> 32) >> 40) as usize;
        for probe in home..home + MAX_PROBES {
            let Some(id) = self.slots[probe % SLOTS].checked_sub(1) else {
                return self.insert(probe % SLOTS, text);
            };
            let name = self.entries.as_slice()[usize::from(id)];
            if (name.text_end - name.text_start) as usize == text.len()
                && same_bytes(self.text.as_slice(), name.text_start as usize, bytes, start, text.len())
            {
                return Some(id);
            }
        }
        None
    }

    fn insert(&mut self, slot: usize, text: &[u8]) -> Option<u16> {
        if self.is_full() {
            return None;
        }
        let id = self.entries.used() as u16;
        let (units_start, text_start) = (self.units.used() as u32, self.text.used() as u32);
        Units::new(text, 0).for_each(|unit| self.units.extend(&[unit]));
        self.text.extend(text);
        self.entries.push(Name {
            units_start,
            units_end: self.units.used() as u32,
            text_start,
            text_end: self.text.used() as u32,
        });
        self.slots[slot] = id + 1;
        Some(id)
    }
}
