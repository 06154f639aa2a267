//! Gzip's CRC-32, eight bytes at a time. The tables are computed, since as data they would add 8 kB to the download.

use alloc::vec::Vec;

const POLYNOMIAL: u32 = 0xedb8_8320;
const STEP: usize = 8;

/// For each distance from the end of a step, what each byte there adds.
pub struct Checksums(Vec<[u32; 256]>);

impl Default for Checksums {
    fn default() -> Self {
        let mut tables = alloc::vec![[0; 256]; STEP];
        for byte in 0..256 {
            let mut remainder = byte as u32;
            for table in &mut tables {
                for _ in 0..u8::BITS {
                    remainder = if remainder & 1 == 1 { remainder >> 1 ^ POLYNOMIAL } else { remainder >> 1 };
                }
                table[byte] = remainder;
            }
        }
        Self(tables)
    }
}

impl Checksums {
    /// The checksum of the bytes that gave `checksum`, followed by `bytes`. That of no bytes is 0.
    pub fn extend(&self, checksum: u32, bytes: &[u8]) -> u32 {
        let tables = &self.0[..STEP];
        let (steps, rest) = bytes.as_chunks::<STEP>();
        let mut state = !checksum;
        for &step in steps {
            let mixed = u64::from_le_bytes(step) ^ u64::from(state);
            let part = |at: usize| tables[STEP - 1 - at][usize::from((mixed >> (8 * at)) as u8)];
            state = part(0) ^ part(1) ^ part(2) ^ part(3) ^ part(4) ^ part(5) ^ part(6) ^ part(7);
        }
        !rest.iter().fold(state, |state, &byte| state >> 8 ^ tables[0][usize::from(state as u8 ^ byte)])
    }
}
