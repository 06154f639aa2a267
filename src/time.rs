//! Dates, clocks and offsets as ISO 8601 writes them. What is finer than a millisecond is cut off, never rounded up.

use crate::json::peek;
use crate::json::simd::whole;

pub(crate) const DAY: i64 = 86_400_000;

/// Milliseconds since 1970 of a month, a date, or a date and a clock. Without a zone it is read as UTC.
#[cfg_attr(not(feature = "column-bindings"), allow(dead_code))]
pub(crate) fn read_iso(bytes: &[u8]) -> Option<i64> {
    let mut text = Text { bytes, at: 0 };
    if bytes.len() == "2026-03".len() {
        let year = text.number(4)?;
        text.expect(b'-')?;
        return Some(days_since_1970(year, text.number(2)?, 1)? * DAY);
    }
    let mut time = text.date(b'-')? * DAY;
    if text.take(b'T') || text.take(b' ') {
        time += text.clock()?;
        if !text.is_over() {
            time -= text.offset()?;
        }
    }
    text.is_over().then_some(time)
}

/// `None` for a day that the calendar does not have. The year is from 0.
#[inline(always)]
pub(crate) fn days_since_1970(year: u32, month: u32, day: u32) -> Option<i64> {
    if !(1..=12).contains(&month) || day == 0 || (day > 28 && day > days_in_month(year, month)) {
        return None;
    }
    // In years that start in March, the leap day is the last, and months have 30.6 days on average. The calendar repeats
    // every 400 years, and adding those keeps the start of year 0 positive.
    let (year, month) = if month > 2 { (year + 400, month - 3) } else { (year + 399, month + 9) };
    let days = year * 365 + year / 4 - year / 100 + year / 400 + (month * 306 + 5) / 10 + day - 1;
    const DAYS_BEFORE_1970: i64 = 719_468 + 146_097;
    Some(i64::from(days) - DAYS_BEFORE_1970)
}

fn days_in_month(year: u32, month: u32) -> u32 {
    match month {
        2 if year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400)) => 29,
        2 => 28,
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

#[inline(always)]
fn two_digits(tens: u8, ones: u8) -> Option<u32> {
    (tens.is_ascii_digit() && ones.is_ascii_digit()).then(|| u32::from(tens - b'0') * 10 + u32::from(ones - b'0'))
}

/// Bytes that are being read. A method that fails may leave `at` anywhere.
#[derive(Clone, Copy)]
pub(crate) struct Text<'a> {
    pub bytes: &'a [u8],
    pub at: usize,
}

impl Text<'_> {
    #[inline(always)]
    pub fn is_over(&self) -> bool {
        self.at >= self.bytes.len()
    }

    #[inline(always)]
    pub fn take(&mut self, byte: u8) -> bool {
        let is_there = peek(self.bytes, self.at) == byte;
        if is_there {
            self.at += 1;
        }
        is_there
    }

    #[inline(always)]
    pub fn expect(&mut self, byte: u8) -> Option<()> {
        self.take(byte).then_some(())
    }

    #[inline(always)]
    pub fn digit(&mut self) -> Option<u32> {
        let digit = peek(self.bytes, self.at).wrapping_sub(b'0');
        (digit < 10).then(|| {
            self.at += 1;
            digit.into()
        })
    }

    #[inline(always)]
    pub fn number(&mut self, digits: usize) -> Option<u32> {
        let mut number = 0;
        for _ in 0..digits {
            number = number * 10 + self.digit()?;
        }
        Some(number)
    }

    /// Days since 1970, from a year, a month and a day.
    #[inline(always)]
    pub fn date(&mut self, separator: u8) -> Option<i64> {
        let date: &[u8; 10] = whole(self.bytes, self.at)?;
        if date[4] != separator || date[7] != separator {
            return None;
        }
        self.at += date.len();
        let year = two_digits(date[0], date[1])? * 100 + two_digits(date[2], date[3])?;
        days_since_1970(year, two_digits(date[5], date[6])?, two_digits(date[8], date[9])?)
    }

    /// Milliseconds since midnight. A leap second is allowed, and so is 24:00.
    #[inline(always)]
    pub fn clock(&mut self) -> Option<i64> {
        let [tens, ones] = *whole(self.bytes, self.at)?;
        self.at += 2;
        self.clock_after(two_digits(tens, ones)?)
    }

    /// As [`Self::clock`], once the hour has been read.
    #[inline(always)]
    pub fn clock_after(&mut self, hour: u32) -> Option<i64> {
        let minute = self.after_colon()?;
        let (mut second, mut fraction) = (0, 0);
        if peek(self.bytes, self.at) == b':' {
            second = self.after_colon()?;
            if matches!(whole(self.bytes, self.at), Some([b'.' | b',', b'0'..=b'9'])) {
                self.at += 1;
                fraction = self.digit()? * 100 + self.digit().unwrap_or(0) * 10 + self.digit().unwrap_or(0);
                while self.digit().is_some() {}
            }
        }
        let clock = i64::from(((hour * 60 + minute) * 60 + second) * 1000 + fraction);
        (minute < 60 && second <= 60 && (hour < 24 || clock == DAY)).then_some(clock)
    }

    #[inline(always)]
    fn after_colon(&mut self) -> Option<u32> {
        let [b':', tens, ones] = *whole(self.bytes, self.at)? else { return None };
        self.at += 3;
        two_digits(tens, ones)
    }

    /// Milliseconds ahead of UTC, from `Z`, `+01`, `+0100` or `+01:00`.
    #[inline(always)]
    pub fn offset(&mut self) -> Option<i64> {
        let sign = match peek(self.bytes, self.at) {
            b'Z' | b'z' => 0,
            b'+' => 1,
            b'-' => -1,
            _ => return None,
        };
        self.at += 1;
        if sign == 0 {
            return Some(0);
        }
        let hours = self.number(2)?;
        let has_minutes = self.take(b':') || peek(self.bytes, self.at).is_ascii_digit();
        let minutes = if has_minutes { self.number(2)? } else { 0 };
        (hours < 24 && minutes < 60).then(|| sign * i64::from(hours * 60 + minutes) * 60_000)
    }
}

#[cfg(test)]
mod tests {
    use super::read_iso;

    #[test]
    fn only_a_whole_and_possible_iso_time_is_read() {
        let cases = [
            ("1970-02", 2_678_400_000),
            ("0000-01-01", -62_167_219_200_000),
            ("2000-02-29 24:00", 951_868_800_000),
            ("2000-03-01T01:00:00.0019+01", 951_868_800_001),
            ("2000-02-29T18:29:60-05:30", 951_868_800_000),
        ];
        for (text, time) in cases {
            assert_eq!(read_iso(text.as_bytes()), Some(time), "{text}");
        }
        for date in ["", "2026", "2026-13", "2026-02-30", "1900-02-29", "2026-04-31", "2026/04/01", "2026-04-01Z"] {
            assert_eq!(read_iso(date.as_bytes()), None, "{date}");
        }
        for clock in ["", "24:59", "10:60", "10:00+99:99", "10:00+01:3", "10:00:00.", "10:00.5", "10:00Z ", "10:00 Z"] {
            assert_eq!(read_iso(format!("2026-04-01T{clock}").as_bytes()), None, "{clock}");
        }
    }
}
