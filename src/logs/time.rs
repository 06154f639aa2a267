//! A time, from however a logger writes it.

use super::value::Value;
use crate::json::peek;
use crate::json::simd::window;
use crate::time::{DAY, Text, days_since_1970};
use alloc::vec::Vec;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Time {
    /// Since 1970.
    pub milliseconds: i64,
    /// The text named no zone and was read as UTC. The host, which knows the zones' rules, may shift it.
    pub is_local: bool,
}

#[rustfmt::skip]
pub(super) const MONTHS: &[&str] = &[
    "January", "February", "March", "April", "May", "June", "July", "August", "September", "October", "November", "December",
];
pub(super) const HOUR: i64 = 3_600_000;

/// The names of zones, with their hours ahead of UTC. One that several zones share counts as no zone.
#[rustfmt::skip]
const ZONES: &[(&str, Option<i8>)] = &[
    ("UTC", Some(0)), ("GMT", Some(0)), ("WET", Some(0)), ("WEST", Some(1)), ("CET", Some(1)), ("CEST", Some(2)),
    ("EET", Some(2)), ("EEST", Some(3)), ("MSK", Some(3)), ("HKT", Some(8)), ("JST", Some(9)), ("KST", Some(9)),
    ("AEST", Some(10)), ("AEDT", Some(11)), ("NZST", Some(12)), ("NZDT", Some(13)), ("EDT", Some(-4)), ("EST", Some(-5)),
    ("CDT", Some(-5)), ("MDT", Some(-6)), ("MST", Some(-7)), ("PDT", Some(-7)), ("PST", Some(-8)),
    ("BST", None), ("CST", None), ("IST", None),
];

impl Time {
    /// Reads ISO 8601, the common log format (`26/Dec/2026:08:44:46 +0000`), or a count since 1970.
    pub fn read(bytes: &[u8]) -> Option<Self> {
        let mut text = Text { bytes, at: 0 };
        let days = match (peek(bytes, 2), peek(bytes, 4)) {
            (b'/', _) => day_first_date(&mut text)?,
            (_, separator @ (b'-' | b'/')) => text.date(separator)?,
            _ => return read_count(bytes).map(|milliseconds| Self { milliseconds, is_local: false }),
        };
        let clock = if text.take(b'T') || text.take(b' ') || text.take(b':') { text.clock()? } else { 0 };
        let offset = zone(&mut text);
        // The zone's name may follow its offset: Go writes `+0100 CET`, and Java `+01:00[Europe/Berlin]`.
        let is_whole = text.is_over()
            || (offset.is_some() && matches!(bytes[text.at], b' ' | b'['))
            || bytes[text.at..].trim_ascii().is_empty();
        is_whole.then(|| Self::of(days, clock, offset))
    }

    /// Reads a field that the user has named as a time, which may be MongoDB's `{ "$date": … }`.
    pub(crate) fn of_value(mut value: Value, scratch: &mut Vec<u8>) -> Option<Self> {
        for name in ["$date", "$numberLong"] {
            value = value.member(name.as_bytes()).unwrap_or(value);
        }
        let text = value.text(scratch)?;
        // A string of fewer digits is a year, a date without its dashes, or no time.
        const FEWEST_DIGITS: usize = 9;
        let is_short_count = text.iter().take(FEWEST_DIGITS).take_while(|byte| byte.is_ascii_digit()).count()
            < FEWEST_DIGITS
            && read_count(text).is_some();
        Self::read(text).filter(|_| value.first_byte() != b'"' || !is_short_count)
    }

    #[inline(always)]
    pub(super) fn of(days: i64, clock: i64, offset: Option<i64>) -> Self {
        Self { milliseconds: days * DAY + clock - offset.unwrap_or(0), is_local: offset.is_none() }
    }
}

/// Seconds, milliseconds, microseconds or nanoseconds. The unit follows from the size, for any time from 1973 to 5138.
/// It works on the digits, since as a double `1798274886.036` lies just before that millisecond.
fn read_count(text: &[u8]) -> Option<i64> {
    let mark = text.iter().position(|&byte| byte == b'e' || byte == b'E');
    let (digits, rest) = text.split_at(mark.unwrap_or(text.len()));
    let exponent = match rest {
        [] => 0,
        [_, b'+', bytes @ ..] | [_, bytes @ ..] if matches!(bytes.len(), 1 | 2) => {
            Text { bytes, at: 0 }.number(bytes.len())?
        }
        _ => return None,
    };
    let before_point = digits.iter().position(|&byte| byte == b'.').unwrap_or(digits.len());
    let wanted = match before_point + exponent as usize {
        whole @ 1..=11 => whole + 3,
        whole @ 12..=14 => whole,
        whole @ 15..=17 => whole - 3,
        whole @ 18..=20 => whole - 6,
        _ => return None,
    };
    let (mut count, mut taken) = (0, 0);
    for (at, &byte) in digits.iter().enumerate() {
        if at != before_point && !byte.is_ascii_digit() {
            return None;
        }
        if at != before_point && taken < wanted {
            count = count * 10 + i64::from(byte - b'0');
            taken += 1;
        }
    }
    Some((taken..wanted).fold(count, |count, _| count * 10))
}

/// The place, from 1, of the name that is next, whole or as its first three letters.
#[inline(always)]
pub(super) fn name_among(names: &[&str], text: &mut Text) -> Option<u32> {
    let [a, b, c, next] = window(text.bytes, text.at);
    let place =
        names.iter().position(|name| matches!(*name.as_bytes(), [x, y, z, ..] if z == c && y == b && x == a))?;
    let name = names[place].as_bytes();
    let is_whole = next.is_ascii_lowercase() && text.bytes[text.at..].starts_with(name);
    text.at += if is_whole { name.len() } else { "Jan".len() };
    Some(place as u32 + 1)
}

#[inline(always)]
pub(super) fn one_or_two_digits(text: &mut Text) -> Option<u32> {
    let first = text.digit()?;
    Some(text.digit().map_or(first, |second| first * 10 + second))
}

/// `09/Mar/2026`, with any one separator.
pub(super) fn day_first_date(text: &mut Text) -> Option<i64> {
    let day = one_or_two_digits(text)?;
    let separator = peek(text.bytes, text.at);
    text.at += 1;
    let month = name_among(MONTHS, text)?;
    text.expect(separator)?;
    days_since_1970(text.number(4)?, month, day)
}

/// Passes over a zone, if one is next, and returns its milliseconds ahead of UTC.
#[inline(always)]
pub(super) fn zone(text: &mut Text) -> Option<i64> {
    if peek(text.bytes, text.at) == b'Z' && !peek(text.bytes, text.at + 1).is_ascii_alphanumeric() {
        text.at += 1;
        return Some(0);
    }
    other_zone(text)
}

#[inline(never)]
fn other_zone(text: &mut Text) -> Option<i64> {
    let mut ahead = *text;
    let is_apart = ahead.take(b' ');
    let start = ahead.at;
    let offset = match window(ahead.bytes, start) {
        [b'A'..=b'Z', b'A'..=b'Z', b'T' | b'C' | b'K', _] | [b'A'..=b'Z', _, b'S' | b'D', b'T'] => {
            zone_name(&mut ahead)?
        }
        _ => Some(ahead.offset()?),
    };
    let next = peek(ahead.bytes, ahead.at);
    // In `08:00:01 -12 degrees` it starts the message.
    let is_doubtful =
        is_apart && ahead.at == start + "-12".len() && peek(ahead.bytes, ahead.at + 1).is_ascii_lowercase();
    if next.is_ascii_alphanumeric() || (is_doubtful && !ahead.bytes[start].is_ascii_uppercase()) {
        return None;
    }
    *text = ahead;
    offset
}

#[inline(never)]
fn zone_name(text: &mut Text) -> Option<Option<i64>> {
    let &(name, hours) = ZONES.iter().find(|(name, _)| text.bytes[text.at..].starts_with(name.as_bytes()))?;
    text.at += name.len();
    // `GMT+0100`
    if matches!(window(text.bytes, text.at), [b'+' | b'-', b'0'..=b'9']) {
        return text.offset().map(Some);
    }
    Some(hours.map(|hours| i64::from(hours) * HOUR))
}
