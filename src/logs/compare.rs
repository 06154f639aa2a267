//! The query language's tests of a field.
//!
//! Unlike `where`, they go by how a value reads and not by its type: `"500"` is a number, and an array passes if one of
//! its items does.

use super::amount::{amount_in, number_in};
use super::level::{GivenLevels, Scale};
use super::numbering::Numbering;
use super::search::Glob;
use super::text::{ESCAPE, remove_control_sequences};
use super::time::Time;
use super::value::Value;
use crate::json::float::Powers;
use crate::json::number::MAX_SAFE_INTEGER;
use crate::json::utf8;
use alloc::vec::Vec;
use core::cmp::Ordering;
use core::ops::Range;

pub enum Test<'a> {
    Exists,
    /// It equals one of these. If they were in quotes, a string does so only by its text: `"1.10"` is not `"1.1"`.
    Equals {
        operands: &'a Operands,
        are_quoted: bool,
    },
    /// It is one of these, and not an array that holds one. It is a string if they were in quotes, and otherwise is none.
    Is {
        operands: &'a Operands,
        are_quoted: bool,
    },
    /// It stands to the operand in this order, or equals it if that is allowed.
    Order {
        operand: &'a [u8],
        order: Ordering,
        or_equal: bool,
    },
    Glob {
        exact: Glob,
        in_lower_case: Glob,
    },
    /// A bit for each level that passes, by its number.
    Levels {
        passing: u32,
        scale: Scale,
        given: GivenLevels,
    },
    /// For times that name a zone, and for those that name none.
    Times {
        absolute: Range<f64>,
        local: Range<f64>,
    },
}

/// Values to look up, however many.
#[derive(Default)]
pub struct Operands {
    texts: Numbering,
    in_lower_case: Numbering,
    /// The bits of their doubles.
    numbers: Numbering,
    /// One has U+FFFD, which is how the user sees bytes that are not UTF-8.
    has_replacement: bool,
}

impl Operands {
    pub fn new(texts: &[&[u8]], powers: &Powers) -> Self {
        let mut operands = Self::default();
        for text in texts {
            operands.texts.number_of(text);
            operands.has_replacement |= text.windows(3).any(|bytes| bytes == "\u{fffd}".as_bytes());
            operands.in_lower_case.number_of(&text.to_ascii_lowercase());
            if let Some(bits) = bits_of(text, true, powers) {
                operands.numbers.number_of(&bits);
            }
        }
        operands
    }

    fn has_text(&self, text: &[u8]) -> bool {
        if !self.has_replacement {
            return self.texts.has(text);
        }
        let mut repaired = text.to_vec();
        utf8::repair(&mut repaired);
        self.texts.has(&repaired)
    }

    fn has_number(&self, text: &[u8], is_string: bool, powers: &Powers) -> bool {
        bits_of(text, is_string, powers).is_some_and(|bits| self.numbers.has(&bits))
    }
}

/// What all spellings of a number share. Long ids round to the same double, so they have only their text.
fn bits_of(text: &[u8], may_be_word: bool, powers: &Powers) -> Option<[u8; 8]> {
    let number = number_in(text, may_be_word, powers).filter(|&number| !is_long_id(text, number))?;
    // Adding zero makes -0 into 0.
    Some((number + 0.0).to_le_bytes())
}

fn is_long_id(text: &[u8], number: f64) -> bool {
    number.abs() > MAX_SAFE_INTEGER as f64 && text[1..].iter().all(u8::is_ascii_digit)
}

/// How many of the rows that failed a test may have been meant to pass, and why.
#[derive(Clone, Copy, Default)]
pub struct Caveats {
    /// Their value is not of the kind that the test compares.
    pub unreadable: u32,
    /// Their value differs in letter case alone.
    pub other_case: u32,
}

pub struct Tester<'a> {
    test: Test<'a>,
    /// The number that the operand of an order spells.
    bound: Option<f64>,
    powers: &'a Powers,
    pub caveats: Caveats,
}

impl<'a> Tester<'a> {
    pub fn new(test: Test<'a>, powers: &'a Powers) -> Self {
        let bound = match test {
            Test::Order { operand, .. } => amount_in(operand, false, powers),
            _ => None,
        };
        Self { test, bound, powers, caveats: Caveats::default() }
    }

    pub fn passes(&mut self, value: Value, scratch: &mut Vec<u8>) -> bool {
        match self.test {
            Test::Exists => true,
            Test::Is { operands, are_quoted } => {
                let is_operand =
                    |text| operands.has_text(text) || (!are_quoted && operands.has_number(text, false, self.powers));
                (value.first_byte() == b'"') == are_quoted && value.text(scratch).is_some_and(is_operand)
            }
            _ if value.first_byte() == b'[' => value.items().any(|item| self.item_passes(item, scratch)),
            _ => self.item_passes(value, scratch),
        }
    }

    fn item_passes(&mut self, item: Value, scratch: &mut Vec<u8>) -> bool {
        let is_string = item.first_byte() == b'"';
        let verdict = item.text(scratch).and_then(|text| {
            if self.judge(text, is_string)? {
                return Some(true);
            }
            Some(
                text.contains(&ESCAPE) && {
                    let mut plain = text.to_vec();
                    remove_control_sequences(&mut plain);
                    self.judge(&plain, is_string)?
                },
            )
        });
        self.caveats.unreadable += u32::from(verdict.is_none() && item.first_byte() != b'n');
        verdict == Some(true)
    }

    /// `None` if the text cannot be read as the test needs.
    fn judge(&mut self, text: &[u8], is_string: bool) -> Option<bool> {
        Some(match &self.test {
            Test::Exists | Test::Is { .. } => unreachable!("these look at the whole value"),
            Test::Equals { operands, are_quoted } => {
                let is_equal = operands.has_text(text)
                    || (!(is_string && *are_quoted) && operands.has_number(text, is_string, self.powers));
                let has_letters = || text.iter().any(u8::is_ascii_alphabetic);
                self.caveats.other_case +=
                    u32::from(!is_equal && has_letters() && operands.in_lower_case.has(&text.to_ascii_lowercase()));
                is_equal
            }
            Test::Order { operand, order, or_equal } => {
                let found = match self.bound {
                    Some(bound) => compare_amounts((text, amount_in(text, is_string, self.powers)?), (operand, bound))?,
                    None if number_in(text, is_string, self.powers).is_some() => return None,
                    None => text.cmp(operand),
                };
                found == *order || (*or_equal && found == Ordering::Equal)
            }
            Test::Glob { exact, in_lower_case } => {
                let is_match = exact.matches(text);
                self.caveats.other_case += u32::from(!is_match && in_lower_case.matches(&text.to_ascii_lowercase()));
                is_match
            }
            Test::Levels { passing, scale, given } => passing >> given.read(text, *scale)? as u32 & 1 == 1,
            Test::Times { absolute, local } => {
                let time = Time::read(text)?;
                if time.is_local { local } else { absolute }.contains(&(time.milliseconds as f64))
            }
        })
    }
}

fn compare_amounts((text, amount): (&[u8], f64), (operand, bound): (&[u8], f64)) -> Option<Ordering> {
    if amount != bound || !is_long_id(text, amount) || !is_long_id(operand, bound) {
        return amount.partial_cmp(&bound);
    }
    let magnitude = text.len().cmp(&operand.len()).then(text.cmp(operand));
    Some(if bound < 0.0 { magnitude.reverse() } else { magnitude })
}
