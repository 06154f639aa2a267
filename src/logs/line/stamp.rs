//! A time that stands in a line of text.
//!
//! Nothing is guessed. A date whose order is unknown, such as `03/09/2026`, is no part of a stamp, and leaves a clock
//! alone. That gives no time, but still shows that the line is an entry, which takes nothing from the lines before it.

use crate::json::peek;
use crate::json::simd::window;
use crate::logs::time::{HOUR, MONTHS, Time, day_first_date, name_among, one_or_two_digits, zone};
use crate::time::{Text, days_since_1970};

const WEEKDAYS: &[&str] = &["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

/// The first of the three bytes of U+202F, which Java and Node.js put before `AM` and `PM`.
const NARROW_SPACE_START: u8 = 0xe2;

pub struct Stamp {
    /// None if it lacks its year or its date.
    pub time: Option<Time>,
    pub end: usize,
}

impl Stamp {
    /// Reads a clock at `at`, and any date that comes before it.
    #[inline(never)]
    pub fn read(bytes: &[u8], at: usize) -> Option<Self> {
        let mut text = Text { bytes, at };
        let days = match window::<5>(bytes, at) {
            [b'0'..=b'9', b':', ..] | [b'0'..=b'9', _, b':', ..] => return Self::read_clock(text),
            [b'0'..=b'9', b'/' | b'-' | b' ', b'A'..=b'Z', ..]
            | [b'0'..=b'9', _, b'/' | b'-' | b' ', b'A'..=b'Z', _] => day_first_date(&mut text)?,
            [b'0'..=b'9', _, _, _, separator @ (b'-' | b'/' | b'.' | b':')] => match text.date(separator) {
                Some(days) => days,
                None => return Self::read_unpadded(Text { bytes, at }, separator),
            },
            [b'1' | b'2', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', b'0' | b'1'] => return Self::read_compact(text),
            [b'A'..=b'Z', b'a'..=b'z', b'a'..=b'z', ..] => return Self::read_spelled(text),
            _ => return None,
        };
        Self::after_date(days, text)
    }

    /// Reads a count that a line starts with: since 1970, or since the kernel started.
    ///
    /// A bare integer may as well be an id, so it gives a time only in brackets.
    pub fn read_count(bytes: &[u8], at: usize) -> Option<Self> {
        let digits_at = |at: usize| bytes.iter().skip(at).take_while(|byte| byte.is_ascii_digit()).count();
        let whole = digits_at(at);
        let fraction = if peek(bytes, at + whole) == b'.' { digits_at(at + whole + 1) } else { 0 };
        let end = at + whole + if fraction > 0 { 1 + fraction } else { 0 };
        let is_in_brackets = peek(bytes, end) == b']';
        if !is_in_brackets && !matches!(peek(bytes, end), b' ' | b'\t' | b':' | b'|') {
            return None;
        }
        // Seconds or milliseconds, from 2001 to 2033.
        if matches!(whole, 10 | 13) && bytes[at] == b'1' {
            return Some(Self { time: Time::read(&bytes[at..end]).filter(|_| is_in_brackets || fraction > 0), end });
        }
        (is_in_brackets && fraction == "000000".len()).then_some(Self { time: None, end })
    }

    /// Nearly every line has one separator and then a clock of 24 hours with two digits, so that is tried first.
    #[inline(always)]
    fn after_date(days: i64, text: Text) -> Option<Self> {
        let mut ahead = Text { at: text.at + 1, ..text };
        if matches!(peek(text.bytes, text.at), b'T' | b' ' | b':')
            && let Some(clock) = ahead.clock()
            && !matches!(window(ahead.bytes, ahead.at), [b' ', _, b'M'] | [NARROW_SPACE_START, _, _])
        {
            return Some(Self { time: Some(Time::of(days, clock, zone(&mut ahead))), end: ahead.at });
        }
        Self::after_date_loosely(days, text)
    }

    #[inline(never)]
    fn after_date_loosely(days: i64, mut text: Text) -> Option<Self> {
        let start = text.at;
        while text.at < start + " - ".len()
            && matches!(peek(text.bytes, text.at), b'T' | b' ' | b':' | b',' | b'-' | b'_')
        {
            text.at += 1;
        }
        (text.at > start).then_some(())?;
        let clock = clock(&mut text)?;
        Some(Self { time: Some(Time::of(days, clock, zone(&mut text))), end: text.at })
    }

    /// `2026-3-9 8:00:01`
    #[inline(never)]
    fn read_unpadded(mut text: Text, separator: u8) -> Option<Self> {
        let year = text.number(4)?;
        text.expect(separator)?;
        let month = one_or_two_digits(&mut text)?;
        text.expect(separator)?;
        let day = one_or_two_digits(&mut text)?;
        Self::after_date_loosely(days_since_1970(year, month, day)?, text)
    }

    /// `20260309 08:00:01`
    #[inline(never)]
    fn read_compact(mut text: Text) -> Option<Self> {
        let year = year(&mut text)?;
        Self::after_date_loosely(days_since_1970(year, text.number(2)?, text.number(2)?)?, text)
    }

    /// A clock alone must have its seconds, since `10:15` may be a line and a column.
    #[inline(never)]
    fn read_clock(mut text: Text) -> Option<Self> {
        let has_seconds = matches!(window(text.bytes, text.at + "8:00".len()), [b':', _] | [_, b':']);
        clock(&mut text)?;
        has_seconds.then_some(Self { time: None, end: text.at })
    }

    /// `Mar  9 08:00:01`, `March 9, 2026 8:00:01 AM`, `Mon Mar 09 08:00:01 UTC 2026` or `Mon, 09 Mar 2026 08:00:01 GMT`.
    #[inline(never)]
    fn read_spelled(mut text: Text) -> Option<Self> {
        if name_among(WEEKDAYS, &mut text).is_some() {
            text.take(b',');
            text.expect(b' ')?;
            if peek(text.bytes, text.at).is_ascii_digit() {
                return Self::read(text.bytes, text.at);
            }
        }
        let month = name_among(MONTHS, &mut text)?;
        text.expect(b' ')?;
        text.take(b' ');
        let day = one_or_two_digits(&mut text)?;
        text.take(b',');
        let early_year = year_after_space(&mut text);
        text.take(b',');
        text.expect(b' ')?;
        let clock = clock(&mut text)?;
        let offset = zone(&mut text);
        let days =
            early_year.or_else(|| year_after_space(&mut text)).and_then(|year| days_since_1970(year, month, day));
        Some(Self { time: days.map(|days| Time::of(days, clock, offset)), end: text.at + zone_in_words(text) })
    }
}

/// Milliseconds since midnight. The hour may have one digit, and `AM` or `PM` may follow.
#[inline(never)]
fn clock(text: &mut Text) -> Option<i64> {
    let hour = one_or_two_digits(text)?;
    let clock = text.clock_after(hour)?;
    let letters_at = match window(text.bytes, text.at) {
        [b' ', _, b'M'] => text.at + 1,
        [NARROW_SPACE_START, 0x80, 0xaf] => text.at + 3,
        _ => return Some(clock),
    };
    match window(text.bytes, letters_at) {
        [half @ (b'A' | b'P'), b'M', next] if (1..=12).contains(&hour) && !next.is_ascii_alphanumeric() => {
            text.at = letters_at + "AM".len();
            Some(clock % (12 * HOUR) + if half == b'P' { 12 * HOUR } else { 0 })
        }
        _ => Some(clock),
    }
}

fn year(text: &mut Text) -> Option<u32> {
    text.number(4).filter(|year| (1970..2100).contains(year))
}

#[inline(never)]
fn year_after_space(text: &mut Text) -> Option<u32> {
    let mut ahead = *text;
    ahead.expect(b' ')?;
    let year = year(&mut ahead).filter(|_| ahead.digit().is_none())?;
    *text = ahead;
    Some(year)
}

/// The length of the ` (Central European Standard Time)` that ends a JavaScript date, if that is next.
fn zone_in_words(text: Text) -> usize {
    const LONGEST: usize = 60;
    let rest = &text.bytes[text.at..];
    let close = rest.iter().take(LONGEST).position(|&byte| byte == b')');
    close.filter(|&at| rest.starts_with(b" (") && rest[..at].ends_with(b" Time")).map_or(0, |at| at + 1)
}
