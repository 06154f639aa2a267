//! The time of a record from a logger that is not known: that of a field which is named like a time, and reads as one.

use super::layout::EARLIEST_TIME;
use super::time::Time;
use super::value::Value;
use alloc::vec::Vec;
use core::ops::Range;

/// Words in a field's name, the most telling first. A name may have them in the middle only if they are long.
const TIME_WORDS: [&[&str]; 2] = [&["time", "stamp", "ts"], &["date", "when", "created", "epoch", "at", "dt", "utc"]];
/// These name the time of something else.
const OTHER_TIMES: &[&str] = &["expir", "birth", "deadline", "until", "next", "last", "schedul", "timeout", "due"];
/// A count with one of these in its name is a duration, which in nanoseconds can be as large as a time in seconds.
const DURATIONS: &[&str] = &[
    "response", "request", "elapsed", "duration", "taken", "total", "exec", "process", "wait", "uptime", "run", "cpu",
];
/// From 2010 to 2100. A bare count outside these years is more likely to be something else.
const LIKELY_COUNTS: Range<i64> = 1_262_304_000_000..4_102_444_800_000;

/// Gives the time and its field's name. Among fields that are named equally well, the first wins.
pub fn guess_time<'a>(
    members: &mut dyn Iterator<Item = (&'a [u8], Value<'a>)>,
    scratch: &mut Vec<u8>,
) -> Option<(Time, &'a [u8])> {
    let mut second_best = None;
    for (name, value) in members {
        // The value is quicker to rule out than the name.
        let Some(text) = value.text(scratch).filter(|text| text.len() >= "1773043201".len()) else { continue };
        let Some(time) = Time::read(text).filter(|time| time.milliseconds >= EARLIEST_TIME) else { continue };
        let has = |words: &[&str]| words.iter().any(|word| has_word(name, word.as_bytes()));
        let is_count = text[..10].iter().all(|&byte| byte.is_ascii_digit() || byte == b'.');
        let is_likely =
            if is_count { LIKELY_COUNTS.contains(&time.milliseconds) && !has(DURATIONS) } else { text.contains(&b':') };
        if !is_likely || has(OTHER_TIMES) {
            continue;
        }
        if has(TIME_WORDS[0]) {
            return Some((time, name));
        }
        if has(TIME_WORDS[1]) {
            second_best.get_or_insert((time, name));
        }
    }
    second_best
}

/// `at` is in `logged_at` and `loggedAt`, but not in `format`.
fn has_word(name: &[u8], word: &[u8]) -> bool {
    const LONG: usize = 4;
    let is_edge = |at: usize| match (name.get(at.wrapping_sub(1)), name.get(at)) {
        (Some(before), Some(after)) if before.is_ascii_alphabetic() && after.is_ascii_alphabetic() => {
            before.is_ascii_lowercase() && after.is_ascii_uppercase()
        }
        _ => true,
    };
    name.windows(word.len()).enumerate().any(|(at, letters)| {
        letters.eq_ignore_ascii_case(word) && (word.len() >= LONG || (is_edge(at) && is_edge(at + word.len())))
    })
}
