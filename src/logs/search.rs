//! Finds text: first a SIMD search of the bytes as they are, then an exact one of the rows that are left.

use super::reader::Reader;
use super::row::{HIDES_TEXT, Row, Segment, WRAPPED};
use super::sieve::Sieve;
use super::text::ESCAPE;
use crate::json::peek;
use crate::json::simd::{Block, WIDTH, window};
use alloc::vec::Vec;

const LONG_S: &[u8] = "\u{17f}".as_bytes();
const KELVIN_SIGN: &[u8] = "\u{212a}".as_bytes();

/// The first place from `at` where decoded text may hold `needle` in either letter case, or the length of `bytes`.
///
/// That is where `needle` stands, or what may be a part of it in another spelling: a `\u` escape, a colour code, or one of the two
/// letters whose other case is ASCII. `needle` must be in lower case, and must have no character with a short escape or
/// with another case outside ASCII.
#[inline(never)]
pub fn find_candidate(bytes: &[u8], mut at: usize, needle: &[u8]) -> usize {
    let (Some(&first), Some(&last)) = (needle.first(), needle.last()) else { return at };
    let (first_upper, last_upper) = (first.to_ascii_uppercase(), last.to_ascii_uppercase());
    let sieve = Sieve::new(needle);
    while at < bytes.len() {
        at = sieve.skip(bytes, at);
        let (heads, tails) = (Block::load(bytes, at), Block::load(bytes, at + needle.len() - 1));
        let mut stops = heads.either(first, first_upper) & tails.either(last, last_upper)
            | heads.either(b'\\', ESCAPE)
            | heads.either(LONG_S[0], KELVIN_SIGN[0]);
        while stops != 0 {
            let stop = at + stops.trailing_zeros() as usize;
            if matches!(
                window(bytes, stop),
                [b'\\', b'u', _] | [ESCAPE, b'[', _] | [0xc5, 0xbf, _] | [0xe2, 0x84, 0xaa]
            ) || stands_at(bytes, stop, needle)
            {
                return stop;
            }
            stops &= stops - 1;
        }
        at += WIDTH;
    }
    bytes.len()
}

#[inline(always)]
fn stands_at(bytes: &[u8], at: usize, needle: &[u8]) -> bool {
    needle.iter().zip(at..).all(|(&byte, at)| peek(bytes, at).to_ascii_lowercase() == byte)
}

/// Keeps the `rows` that may hold `needle`, which is as [`find_candidate`] asks.
pub fn keep_candidates(segment: Segment, rows: &mut Vec<u32>, needle: &[u8]) {
    let mut found = None;
    rows.retain(|&number| {
        let row = segment.row(number);
        let start = segment.bytes.len() - row.rest.len();
        let place =
            found.filter(|&place| place >= start).unwrap_or_else(|| find_candidate(segment.bytes, start, needle));
        found = Some(place);
        place < start + row.length || row.is(HIDES_TEXT)
    });
}

/// Keeps the `rows` that hold `wanted`, which is ASCII in lower case, in either letter case.
pub fn keep_holding(reader: &mut Reader, segment: Segment, rows: &mut Vec<u32>, wanted: &[u8], removes_colours: bool) {
    let mut text = Vec::new();
    let pattern = Pattern::new(wanted);
    rows.retain(|&number| {
        let row = segment.row(number);
        if plainly_holds(row, wanted) {
            return true;
        }
        reader.searchable_text(row, removes_colours, &mut text);
        fold_case(&mut text);
        pattern.end_in(&text).is_some()
    });
}

/// Whether the row holds `wanted` as it stands, where decoding would not change it.
fn plainly_holds(row: Row, wanted: &[u8]) -> bool {
    /// The search for a longer one could take its length times the row's.
    const LONGEST: usize = 64;
    if wanted.len() > LONGEST || wanted.contains(&b'\\') || row.is(WRAPPED) {
        return false;
    }
    // No `\u` escape or colour code comes before the first candidate, so only a short escape could reach into it.
    let (before, rest) = row.bytes().split_at(find_candidate(row.bytes(), 0, wanted));
    !before.ends_with(b"\\") && rest.get(..wanted.len()).is_some_and(|found| found.eq_ignore_ascii_case(wanted))
}

/// Turns every letter whose lower case is ASCII into that.
fn fold_case(text: &mut Vec<u8>) {
    text.make_ascii_lowercase();
    if text.is_ascii() {
        return;
    }
    let (mut at, mut kept) = (0, 0);
    while at < text.len() {
        let (byte, length) = match text[at] {
            0xc5 if text[at..].starts_with(LONG_S) => (b's', LONG_S.len()),
            0xe2 if text[at..].starts_with(KELVIN_SIGN) => (b'k', KELVIN_SIGN.len()),
            byte => (byte, 1),
        };
        text[kept] = byte;
        (at, kept) = (at + length, kept + 1);
    }
    text.truncate(kept);
}

/// Bytes to find, in time linear in the text whatever they are (Knuth, Morris and Pratt).
struct Pattern {
    bytes: Vec<u8>,
    /// For each length matched, how much still matches after a byte that does not.
    fallbacks: Vec<usize>,
}

impl Pattern {
    fn new(bytes: &[u8]) -> Self {
        let mut pattern = Self { bytes: bytes.to_vec(), fallbacks: alloc::vec![0; bytes.len() + 1] };
        for length in 2..=bytes.len() {
            pattern.fallbacks[length] = pattern.advance(pattern.fallbacks[length - 1], bytes[length - 1]);
        }
        pattern
    }

    #[inline(always)]
    fn advance(&self, mut matched: usize, byte: u8) -> usize {
        while matched > 0 && self.bytes[matched] != byte {
            matched = self.fallbacks[matched];
        }
        if self.bytes[matched] == byte { matched + 1 } else { 0 }
    }

    /// The index after its first place in `text`.
    fn end_in(&self, text: &[u8]) -> Option<usize> {
        let (mut at, mut matched) = (0, 0);
        while matched < self.bytes.len() {
            matched = self.advance(matched, *text.get(at)?);
            at += 1;
        }
        Some(at)
    }
}

/// Text with wildcards, given as the parts between them. There are at least two, of which any may be empty.
pub struct Glob(Vec<Pattern>);

impl Glob {
    pub fn new(parts: &[&[u8]], is_in_lower_case: bool) -> Self {
        let mut patterns = Vec::new();
        for part in parts {
            patterns.push(if is_in_lower_case { Pattern::new(&part.to_ascii_lowercase()) } else { Pattern::new(part) });
        }
        Self(patterns)
    }

    pub fn matches(&self, text: &[u8]) -> bool {
        let [first, middle @ .., last] = self.0.as_slice() else { return false };
        text.strip_prefix(first.bytes.as_slice())
            .and_then(|rest| rest.strip_suffix(last.bytes.as_slice()))
            .and_then(|between| middle.iter().try_fold(between, |rest, part| Some(&rest[part.end_in(rest)?..])))
            .is_some()
    }
}
