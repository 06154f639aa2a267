//! A message without its variable parts: `pool timeout for order 4711` is `pool timeout for order *`.
//!
//! A word is variable if it has a digit or is an address. The host joins patterns that differ in one other word, and
//! writes `**` for that.

use super::line::crash::surrounds_error;
use super::numbering::Numbering;
use super::reader::Reader;
use super::row::{INHERITS, Row, Segment};
use super::text::{ESCAPE, remove_control_sequences, write_string};
use crate::json::utf8;
use alloc::vec::Vec;

/// What follows is left out, which bounds the memory that a pattern takes.
const MAX_PATTERN_BYTES: usize = 512;

/// What a byte is, as bits. The bits of a word are those of all its bytes.
const IN_WORD: u8 = 1;
const VARIABLE: u8 = 2;
const NOT_HEXADECIMAL: u8 = 4;
const SPACE: u8 = 8;
/// It may start a colour code, or be part of a character outside ASCII.
const UNUSUAL: u8 = 16;

const CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < classes.len() {
        classes[byte] = match byte as u8 {
            // A message's own asterisks are masked too, so that a pattern never has two in a row.
            b'0'..=b'9' | b'@' | b'*' => IN_WORD | VARIABLE,
            b'a'..=b'f' | b'A'..=b'F' => IN_WORD,
            b'g'..=b'z' | b'G'..=b'Z' | b'_' | b'-' | b'.' | b'+' | b'#' | b'%' => IN_WORD | NOT_HEXADECIMAL,
            ESCAPE | 0x80.. => UNUSUAL,
            0..=b' ' => SPACE,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

/// Stands for the number of a pattern in a row that has none.
const NO_PATTERN: u32 = u32::MAX;

/// Replaces each of `rows` with the number of its pattern, and appends the patterns as lines of JSON.
pub fn number_patterns(reader: &mut Reader, segment: Segment, rows: &mut [u32], out: &mut Vec<u8>) {
    let (mut patterns, mut buffer) = (Numbering::default(), Vec::new());
    for row in rows {
        let pattern = pattern_of(reader, segment.row(*row), &mut buffer);
        *row = pattern.map_or(NO_PATTERN, |pattern| patterns.number_of(pattern) as u32);
    }
    for pattern in patterns.keys() {
        write_string(pattern, out);
        out.push(b'\n');
    }
}

/// Keeps the `rows` that have the pattern `wanted`, in which one word may be `**`.
pub fn keep_with_pattern(reader: &mut Reader, segment: Segment, rows: &mut Vec<u32>, wanted: &[u8]) {
    let any_word = wanted.windows(2).position(|pair| pair == b"**");
    let is_wanted = |pattern: &[u8]| {
        let Some(at) = any_word else { return pattern == wanted };
        let word = pattern.strip_prefix(&wanted[..at]).and_then(|rest| rest.strip_suffix(&wanted[at + 2..]));
        word.is_some_and(|word| !word.is_empty() && !word.contains(&b' '))
    };
    let mut buffer = Vec::new();
    rows.retain(|&number| pattern_of(reader, segment.row(number), &mut buffer).is_some_and(is_wanted));
}

/// A stack frame and the like have none, or one error would seem to be of many kinds.
fn pattern_of<'a>(reader: &mut Reader, row: Row, buffer: &'a mut Vec<u8>) -> Option<&'a [u8]> {
    let message = reader.message(row)?;
    if row.is(INHERITS) {
        buffer.clear();
        buffer.extend_from_slice(message);
        remove_control_sequences(buffer);
        if surrounds_error(buffer) {
            return None;
        }
    }
    write_pattern(message, buffer);
    (!buffer.is_empty()).then_some(buffer)
}

/// Replaces `out` with the pattern of `message`, in which each run of white space is one space.
fn write_pattern(message: &[u8], out: &mut Vec<u8>) {
    if mask(message, out) & UNUSUAL != 0 && (message.contains(&ESCAPE) || !utf8::is_valid(message)) {
        let mut plain = message.to_vec();
        remove_control_sequences(&mut plain);
        utf8::repair(&mut plain);
        mask(&plain, out);
    }
    if out.len() > MAX_PATTERN_BYTES {
        out.truncate(utf8::without_cut_character(&out[..MAX_PATTERN_BYTES]).len());
        out.extend_from_slice("\u{2026}".as_bytes());
    }
}

/// Returns the bits of all the bytes outside words.
fn mask(text: &[u8], out: &mut Vec<u8>) -> u8 {
    /// An id of this many hexadecimal digits may by chance have only letters, which no word does.
    const SHORTEST_ID: usize = 8;
    out.clear();
    // Text is copied as late as it can be, in long runs. What is before `copied` has been dealt with.
    let (mut at, mut copied, mut all_bits) = (0, 0, 0);
    while at < text.len() && out.len() + at - copied <= 2 * MAX_PATTERN_BYTES {
        let (start, mut bits) = (at, CLASSES[usize::from(text[at])]);
        at += 1;
        if bits & IN_WORD != 0 {
            while let Some(class) =
                text.get(at).map(|&byte| CLASSES[usize::from(byte)]).filter(|class| class & IN_WORD != 0)
            {
                (bits, at) = (bits | class, at + 1);
            }
            if bits & VARIABLE != 0 || (bits & NOT_HEXADECIMAL == 0 && at - start >= SHORTEST_ID) {
                out.extend_from_slice(&text[copied..start]);
                // `10.0.0.1:5432`, `08:00:01` and `1,024` are each one part.
                if matches!(out[..], [.., b'*', b':' | b',' | b'/']) {
                    out.pop();
                } else {
                    out.push(b'*');
                }
                // A full stop ends the sentence.
                copied = at - usize::from(text[at - 1] == b'.');
            }
        } else if bits & SPACE != 0 {
            while text.get(at).is_some_and(|&byte| CLASSES[usize::from(byte)] == SPACE) {
                at += 1;
            }
            let is_at_edge = start == 0 || at == text.len();
            if is_at_edge || at > start + 1 || text[start] != b' ' {
                out.extend_from_slice(&text[copied..start]);
                out.extend_from_slice(if is_at_edge { b"" } else { b" " });
                copied = at;
            }
        } else {
            all_bits |= bits;
        }
    }
    out.extend_from_slice(&text[copied..at]);
    all_bits
}
