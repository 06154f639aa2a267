//! The number that a value's text spells.

use crate::json::float::Powers;
use crate::json::number;

/// Each unit of time, and how many nanoseconds it has. One that starts like another comes before it.
const UNITS: [(&str, f64); 9] = [
    ("ns", 1.0),
    ("us", 1e3),
    ("\u{b5}s", 1e3),
    ("\u{3bc}s", 1e3),
    ("ms", 1e6),
    ("s", 1e9),
    ("min", 6e10),
    ("m", 6e10),
    ("h", 3.6e12),
];

/// `text` is that of a JSON number, unless it `may_be_word`.
pub fn number_in(text: &[u8], may_be_word: bool, powers: &Powers) -> Option<f64> {
    let number = number::scan(text, 0).ok().filter(|number| number.end == text.len())?;
    (number.integer || !may_be_word || !is_hash(text)).then(|| powers.to_double(&number, text))
}

/// Hexadecimal digits can spell a number by chance: `0e123456`, `48213e7`. People who mean one write `5e3` or `1.2e7`.
fn is_hash(number: &[u8]) -> bool {
    const SHORTEST_HASH: usize = 6;
    number.iter().all(u8::is_ascii_hexdigit) && (number.len() >= SHORTEST_HASH || number[0] == b'0')
}

/// As [`number_in`], but a duration such as `900ms`, `1.2 s` or `1m30s` is its milliseconds.
pub fn amount_in(text: &[u8], may_be_word: bool, powers: &Powers) -> Option<f64> {
    number_in(text, may_be_word, powers).or_else(|| duration_in(text, powers))
}

fn duration_in(text: &[u8], powers: &Powers) -> Option<f64> {
    let (mut rest, sign) = text.strip_prefix(b"-").map_or((text, 1.0), |rest| (rest, -1.0));
    let (mut nanoseconds, mut last_unit) = (0.0, f64::INFINITY);
    loop {
        let (digits, after) = rest.split_at(rest.iter().position(|&byte| !byte.is_ascii_digit() && byte != b'.')?);
        let after = after.strip_prefix(b" ").unwrap_or(after);
        let &(name, unit) =
            UNITS.iter().find(|(name, unit)| after.starts_with(name.as_bytes()) && *unit < last_unit)?;
        nanoseconds += number_in(digits, false, powers)? * unit;
        (rest, last_unit) = (&after[name.len()..], unit);
        if rest.is_empty() {
            return Some(sign * nanoseconds / 1e6);
        }
    }
}

/// Whether `text` is an integer as JSON writes one, so that it loses nothing as a number.
pub fn is_integer(text: &[u8], most_digits: usize) -> bool {
    let digits = text.strip_prefix(b"-").unwrap_or(text);
    text == b"0"
        || (matches!(digits, [b'1'..=b'9', ..]) && digits.len() <= most_digits && digits.iter().all(u8::is_ascii_digit))
}
