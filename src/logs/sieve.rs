//! Passes quickly over the bytes where the wanted text cannot start, in any spelling.
//!
//! A search spends nearly all its time here. `Block` gives a mask for each comparison, which takes far longer than
//! joining the comparisons first, so this has vector code of its own. Elsewhere, it passes over nothing.

pub use implementation::Sieve;

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod implementation {
    use crate::json::simd::WIDTH;
    use crate::logs::text::ESCAPE;
    use core::arch::wasm32::{u8x16_eq, u8x16_splat, v128, v128_and, v128_any_true, v128_load, v128_or};

    /// Setting it makes an ASCII letter lower case. It joins other bytes too, which only lets a few more places through.
    const CASE_BIT: u8 = 0x20;

    pub struct Sieve {
        /// A needle's first, second and last byte, and then the bytes that other spellings start with, each in every lane.
        lanes: [v128; 9],
        second_at: usize,
        last_at: usize,
    }

    impl Sieve {
        /// `needle` is not empty.
        pub fn new(needle: &[u8]) -> Self {
            let last_at = needle.len() - 1;
            let second_at = last_at.min(1);
            let [first, second, last] = [0, second_at, last_at].map(|at| needle[at] | CASE_BIT);
            // With one byte, any backslash stops the sieve.
            let after_backslash = if second_at == 1 { b'u' } else { b'\\' };
            let bytes = [first, second, last, CASE_BIT, b'\\', after_backslash, ESCAPE, 0xc5, 0xe2];
            // V8 builds a constant vector anew at every use, so the compiler must not see that most of these are.
            Self { lanes: core::hint::black_box(bytes).map(|byte| u8x16_splat(byte)), second_at, last_at }
        }

        /// The first block from `at` that is worth a closer look.
        #[allow(unsafe_code)]
        #[inline(never)]
        pub fn skip(&self, bytes: &[u8], mut at: usize) -> usize {
            let [first, second, last, case_bit, backslash, after_backslash, escape, long_s, kelvin] = self.lanes;
            let end = bytes.len().saturating_sub(self.last_at + WIDTH);
            while at < end {
                // SAFETY: no offset is more than `last_at`, so by `end` there are `WIDTH` bytes after it.
                let load = |offset: usize| unsafe { v128_load(bytes.as_ptr().add(at + offset).cast()) };
                let (heads, seconds, tails) = (load(0), load(self.second_at), load(self.last_at));
                let is_like = |bytes, wanted| u8x16_eq(v128_or(bytes, case_bit), wanted);
                let needle = v128_and(v128_and(is_like(heads, first), is_like(seconds, second)), is_like(tails, last));
                let unicode_escape = v128_and(u8x16_eq(heads, backslash), u8x16_eq(seconds, after_backslash));
                let letter = v128_or(u8x16_eq(heads, long_s), u8x16_eq(heads, kelvin));
                if v128_any_true(v128_or(v128_or(needle, unicode_escape), v128_or(letter, u8x16_eq(heads, escape)))) {
                    break;
                }
                at += WIDTH;
            }
            at
        }
    }
}

#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
mod implementation {
    pub struct Sieve;

    impl Sieve {
        pub fn new(_needle: &[u8]) -> Self {
            Self
        }

        pub fn skip(&self, _bytes: &[u8], at: usize) -> usize {
            at
        }
    }
}
