//! Between JSON strings and plain text. Half of a surrogate pair becomes U+FFFD.

use crate::json::simd::{find_either, find_line_end};
use crate::json::{Rules, is_line_end, is_space, peek, string, utf8};
use alloc::vec::Vec;

pub const ESCAPE: u8 = 0x1b;

/// Appends the character whose escape is at `at`, and returns the index after it. An unknown escape keeps its backslash.
fn decode_escape(bytes: &[u8], at: usize, out: &mut Vec<u8>) -> usize {
    let (unit, mut end) = string::escape(bytes, at).unwrap_or((b'\\'.into(), at + 1));
    let mut code_point = u32::from(unit);
    if (0xd800..0xdc00).contains(&unit)
        && peek(bytes, end) == b'\\'
        && let Ok((low @ 0xdc00..0xe000, after)) = string::escape(bytes, end)
    {
        code_point = 0x1_0000 + ((code_point - 0xd800) << 10 | u32::from(low - 0xdc00));
        end = after;
    }
    let character = char::from_u32(code_point).unwrap_or(char::REPLACEMENT_CHARACTER);
    out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
    end
}

/// Appends `bytes` from `at` up to the first `last` that is not escaped, with their escapes decoded.
fn decode_until(bytes: &[u8], mut at: usize, last: u8, out: &mut Vec<u8>) {
    loop {
        let stop = find_either(bytes, at, b'\\', last).unwrap_or(bytes.len());
        out.extend_from_slice(&bytes[at..stop]);
        if peek(bytes, stop) != b'\\' {
            return;
        }
        at = decode_escape(bytes, stop, out);
    }
}

/// Appends the value of the string whose text starts at `at`.
pub fn decode_string(bytes: &[u8], at: usize, out: &mut Vec<u8>) {
    decode_until(bytes, at, b'"', out);
}

/// Appends a whole record, quotes and keys included, with its escapes decoded.
pub fn decode_record(record: &[u8], out: &mut Vec<u8>) {
    decode_until(record, 0, b'\\', out);
}

/// A string's value, or a number or literal as it is written. An object or an array has none.
pub fn scalar_text<'a>(bytes: &'a [u8], at: usize, scratch: &'a mut Vec<u8>) -> Option<&'a [u8]> {
    match peek(bytes, at) {
        b'{' | b'[' => None,
        b'"' => match string::skip(bytes, at + 1, &Rules::ANY_STRING).ok()? {
            (end, true) => bytes.get(at + 1..end - 1),
            _ => {
                scratch.clear();
                decode_string(bytes, at + 1, scratch);
                Some(scratch)
            }
        },
        _ => bytes.get(at..)?.split(|&byte| byte <= b' ' || matches!(byte, b',' | b'}' | b']')).next(),
    }
}

/// Appends `bytes`, which may not be UTF-8, as a JSON string.
pub fn write_string(bytes: &[u8], out: &mut Vec<u8>) {
    let start = out.len();
    out.push(b'"');
    let mut rest = bytes;
    while let Some(at) = rest.iter().position(|&byte| byte < b' ' || byte == b'"' || byte == b'\\') {
        out.extend_from_slice(&rest[..at]);
        write_escape(rest[at], out);
        rest = &rest[at + 1..];
    }
    out.extend_from_slice(rest);
    out.push(b'"');
    if !bytes.is_ascii() && !utf8::is_valid(bytes) {
        let mut string = out.split_off(start);
        utf8::repair(&mut string);
        out.append(&mut string);
    }
}

fn write_escape(byte: u8, out: &mut Vec<u8>) {
    let digit = |value: u8| b"0123456789abcdef"[usize::from(value)];
    out.extend_from_slice(&[b'\\', b'u', b'0', b'0', digit(byte >> 4), digit(byte & 0xf)]);
}

/// Appends a JSON value without its line ends and the indentation after them.
pub fn write_on_one_line(json: &[u8], out: &mut Vec<u8>) {
    if find_line_end(json, 0).is_none() {
        return out.extend_from_slice(json);
    }
    let (mut is_in_string, mut is_escaped, mut is_indentation) = (false, false, false);
    for &byte in json {
        is_indentation = !is_in_string && (is_line_end(byte) || (is_indentation && is_space(byte)));
        if is_in_string && is_line_end(byte) {
            // Only lenient rules allow this.
            write_escape(byte, out);
        } else if !is_indentation {
            out.push(byte);
        }
        is_in_string ^= byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
    }
}

/// The index after the terminal control sequence at `at`, such as `ESC [ 1 ; 31 m`, if one is there.
pub fn after_control_sequence(bytes: &[u8], at: usize) -> Option<usize> {
    let rest = bytes.get(at..)?.strip_prefix(&[ESCAPE, b'['])?;
    let parameters = rest.iter().position(|byte| !(0x20..0x40).contains(byte))?;
    (0x40..0x7f).contains(&rest[parameters]).then_some(at + 2 + parameters + 1)
}

pub fn remove_control_sequences(text: &mut Vec<u8>) {
    let (mut at, mut kept) = (0, 0);
    while let Some(escape) = find_either(text, at, ESCAPE, ESCAPE) {
        let (run_end, next) =
            after_control_sequence(text, escape).map_or((escape + 1, escape + 1), |end| (escape, end));
        text.copy_within(at..run_end, kept);
        kept += run_end - at;
        at = next;
    }
    text.drain(kept..at);
}
