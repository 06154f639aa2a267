//! Gives each distinct key a number, from 0.

use crate::json::simd::window;
use alloc::vec::Vec;

pub fn hash(bytes: &[u8]) -> u32 {
    let mut state = bytes.len() as u64;
    let mut mix = |word| state = (state.rotate_left(29) ^ u64::from_le_bytes(word)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bytes.as_chunks().0.iter().for_each(|&word| mix(word));
    // The last word may overlap the one before, which spares padding it.
    mix(window(bytes, bytes.len().saturating_sub(8)));
    (state >> 32) as u32
}

pub struct Numbering {
    /// A key's number plus one, or 0 where there is none. It is never more than half full.
    table: Vec<u32>,
    keys: Vec<u8>,
    /// Where each key starts, and where the last one ends.
    edges: Vec<usize>,
}

impl Default for Numbering {
    fn default() -> Self {
        Self { table: alloc::vec![0; 64], keys: Vec::new(), edges: alloc::vec![0] }
    }
}

impl Numbering {
    #[inline(always)]
    pub fn key(&self, number: usize) -> &[u8] {
        &self.keys[self.edges[number]..self.edges[number + 1]]
    }

    pub fn keys(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.count()).map(|number| self.key(number))
    }

    fn count(&self) -> usize {
        self.edges.len() - 1
    }

    pub fn has(&self, key: &[u8]) -> bool {
        self.table[self.place_of(key)] != 0
    }

    pub fn number_of(&mut self, key: &[u8]) -> usize {
        let place = self.place_of(key);
        if self.table[place] != 0 {
            return self.table[place] as usize - 1;
        }
        self.keys.extend_from_slice(key);
        self.edges.push(self.keys.len());
        self.table[place] = self.count() as u32;
        if 2 * self.count() > self.table.len() {
            self.table = alloc::vec![0; 4 * self.table.len()];
            for number in 0..self.count() {
                let place = self.place_of(self.key(number));
                self.table[place] = number as u32 + 1;
            }
        }
        self.count() - 1
    }

    /// Where the table has `key`, or else has room for it.
    fn place_of(&self, key: &[u8]) -> usize {
        let mask = self.table.len() - 1;
        let mut place = (hash(key) >> (u32::BITS - self.table.len().ilog2())) as usize;
        while self.table[place] != 0 && self.key(self.table[place] as usize - 1) != key {
            place = (place + 1) & mask;
        }
        place
    }
}
