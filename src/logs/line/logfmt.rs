//! Pairs such as `level=error msg="no route" status=503`.

use super::stamp::Stamp;
use crate::json::simd::find_either;
use crate::json::{Rules, peek, string};
use crate::logs::amount::is_integer;
use crate::logs::layout::EARLIEST_TIME;
use crate::logs::level::{Level, Scale};
use crate::logs::text::{decode_string, write_string};
use crate::logs::time::Time;
use crate::logs::value::Members;
use alloc::vec::Vec;
use core::ops::Range;

/// The key that starts at `at`, if it has an `=` after it.
#[inline(always)]
fn key_at(text: &[u8], at: usize) -> Option<&[u8]> {
    // A key starts with a letter, `_` or `@`.
    let mut end = Some(at).filter(|&at| peek(text, at) >= b'@')?;
    while matches!(peek(text, end), b'a'..=b'z' | b'@'..=b'Z' | b'_' | b'-'..=b'9') {
        end += 1;
    }
    (peek(text, end) == b'=').then(|| &text[at..end])
}

/// A quote that is never closed takes the rest of the line.
#[inline(always)]
fn end_of_value(text: &[u8], at: usize) -> usize {
    match peek(text, at) {
        b'"' => string::skip(text, at + 1, &Rules::ANY_STRING).ok().map(|(end, _)| end),
        _ => find_either(text, at, b' ', b'\t'),
    }
    .unwrap_or(text.len())
}

/// Whether `text` starts with a pair, and has another. One alone is as likely to be a setting that a program has printed.
pub fn starts(text: &[u8]) -> bool {
    let Some(key) = key_at(text, 0) else { return false };
    let rest = &text[end_of_value(text, key.len() + 1)..];
    // The second is nearly always next, and then its value need not be read.
    (peek(rest, 0) == b' ' && key_at(rest, 1).is_some()) || pairs(rest).next().is_some()
}

/// A key may stand alone, for `true`. A line that starts with one is told from prose by its level.
pub fn has_level(text: &[u8]) -> bool {
    find_either(text, 0, b'=', b'=').is_some()
        && pairs(text).any(|(key, _)| key == b"level")
        && pairs(text).nth(1).is_some()
}

/// Most loggers start with `time=… level=…` or `ts=… level=…`, which spares a look at the other pairs.
#[inline(always)]
pub fn leading_time_and_level(text: &[u8]) -> Option<(Time, Level)> {
    let ([b't', b'i', b'm', b'e', b'=', value @ ..] | [b't', b's', b'=', value @ ..]) = text else { return None };
    let quotes = usize::from(peek(value, 0) == b'"');
    let Stamp { time, end } = Stamp::read(value, quotes)?;
    let [b' ', b'l', b'e', b'v', b'e', b'l', b'=', rest @ ..] = value.get(end + quotes..)? else { return None };
    let name = &rest[..rest.iter().position(|&byte| byte == b' ')?];
    time.filter(|time| time.milliseconds >= EARLIEST_TIME).zip(Level::read_on(name, Scale::Unknown))
}

/// Each key, and where its value is, with any quotes. Words that are no pairs are passed over.
pub fn pairs(text: &[u8]) -> impl Iterator<Item = (&[u8], Range<usize>)> {
    let mut at = 0;
    core::iter::from_fn(move || {
        while at < text.len() {
            let key = key_at(text, at);
            let start = key.map_or(at, |key| at + key.len() + 1);
            let end = end_of_value(text, start);
            at = end + 1;
            if let Some(key) = key {
                return Some((key, start..end));
            }
        }
        None
    })
}

/// logfmt has no types. A bare integer is written as a number, as a logger of JSON would have it, and all else as a
/// string, since `1.10` may be a version.
pub fn write(text: &[u8], mut members: Members) {
    let mut decoded = Vec::new();
    for (key, place) in pairs(text) {
        let (value, out) = (&text[place], members.written_key(key));
        if is_integer(value, 15) {
            out.extend_from_slice(value);
        } else if peek(value, 0) == b'"' {
            decoded.clear();
            decode_string(value, 1, &mut decoded);
            write_string(&decoded, out);
        } else {
            write_string(value, out);
        }
    }
    members.close();
}
