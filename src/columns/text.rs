//! Text as bytes that can be compared and hashed a block at a time.

use crate::json::Rules;
use crate::json::simd::WIDTH;
use crate::json::string::{self, Units};
use crate::tape::names::same_bytes;
use alloc::vec::Vec;

/// Part of some bytes. Those that follow it let a whole block be loaded at its end, which is far quicker than a part.
#[derive(Clone, Copy)]
pub struct Span<'a> {
    pub bytes: &'a [u8],
    pub start: usize,
    pub length: usize,
}

impl<'a> Span<'a> {
    /// The text of the valid string that starts at `start`, if that is the same as its value.
    #[inline(always)]
    pub fn plain(bytes: &'a [u8], start: usize) -> Option<Self> {
        let (after, is_plain) = string::skip(bytes, start, &Rules::ANY_STRING).ok()?;
        is_plain.then_some(Self { bytes, start, length: after - 1 - start })
    }

    /// The value of the valid string that starts at `start`. If it has escapes, the value is put in `unescaped`.
    #[inline(always)]
    pub fn of_string(bytes: &'a [u8], start: usize, unescaped: &'a mut Padded) -> Self {
        Self::plain(bytes, start).unwrap_or_else(|| {
            unescaped.set(&mut Units::new(bytes, start));
            unescaped.span()
        })
    }

    #[inline(always)]
    pub fn as_slice(self) -> &'a [u8] {
        &self.bytes[self.start..][..self.length]
    }

    #[inline(always)]
    pub fn equals(self, other: Span) -> bool {
        self.length == other.length && same_bytes(self.bytes, self.start, other.bytes, other.start, self.length)
    }
}

/// Growing bytes, always followed by a block of NULs.
pub struct Padded(Vec<u8>);

impl Default for Padded {
    fn default() -> Self {
        Self(alloc::vec![0; WIDTH])
    }
}

impl Padded {
    /// Takes the UTF-8 of some UTF-16. A lone surrogate gets three bytes that no valid UTF-8 has.
    #[inline(never)]
    pub fn set(&mut self, units: &mut dyn Iterator<Item = u16>) {
        let bytes = &mut self.0;
        bytes.clear();
        for character in char::decode_utf16(units) {
            match character {
                Ok(character) if character.is_ascii() => bytes.push(character as u8),
                Ok(character) => bytes.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
                Err(lone) => {
                    let [high, low] = lone.unpaired_surrogate().to_be_bytes();
                    bytes.extend_from_slice(&[0xff, high, low]);
                }
            }
        }
        bytes.extend_from_slice(&[0; WIDTH]);
    }

    #[inline(always)]
    pub fn span(&self) -> Span<'_> {
        Span { bytes: &self.0, start: 0, length: self.0.len() - WIDTH }
    }

    pub fn append(&mut self, bytes: &[u8]) {
        self.0.truncate(self.0.len() - WIDTH);
        self.0.extend_from_slice(bytes);
        self.0.extend_from_slice(&[0; WIDTH]);
    }
}
