//! `where`: a test of a value's fields.

use super::operand_set::OperandSets;
use super::outline::{Interest, Node, Outline};
use super::{DOT, Field, Remainder, after_key, index_named};
use crate::arena::Arena;
use crate::json::float::Powers;
use crate::json::number::{self, Literal};
use crate::json::peek;
use crate::json::string::{self, Units};
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::cmp::Ordering;

/// Every other operator is made of these: `$or` is "not all not", and `$nin` is "not any equal".
pub enum Filter {
    All(Vec<Filter>),
    Not(Box<Filter>),
    Test(Field, Test),
}

pub enum Test {
    Exists,
    Contains(Vec<u16>),
    /// Passes if the field stands to any of the operands in one of the orders.
    Compare {
        orders: u8,
        operands: Vec<Operand>,
    },
}

// @shared
pub const LESS: u8 = 1;
// @shared
pub const EQUAL: u8 = 2;
// @shared
pub const GREATER: u8 = 4;

pub enum Operand {
    Null,
    Boolean(bool),
    String(Vec<u16>),
    Number {
        /// The nearest double.
        value: f64,
        /// How that double stands to the operand itself: unequal only for a BigInt.
        rounding: Ordering,
        /// The exact digits, if it is an integer outside the safe range.
        digits: Vec<u8>,
        /// The digits that JavaScript prints for such a number, which stand for it as well.
        printed: Vec<u8>,
    },
}

/// An outlined value to test.
pub struct Subject<'a> {
    pub bytes: &'a [u8],
    pub outline: &'a Outline,
    pub root: Node,
    pub powers: &'a Powers,
    pub scratch: &'a mut Arena<u16>,
}

impl Filter {
    pub(super) fn add_fields_to(&self, interest: &mut Interest) {
        match self {
            Self::All(filters) => filters.iter().for_each(|filter| filter.add_fields_to(interest)),
            Self::Not(filter) => filter.add_fields_to(interest),
            Self::Test(field, _) => interest.add_field(field),
        }
    }

    /// For one value. A [`Query`](super::Query) keeps the sets that this makes, and so is quicker for many.
    pub fn accepts(&self, subject: &mut Subject) -> bool {
        self.accepts_with(&OperandSets::of(self), subject)
    }

    pub(super) fn accepts_with(&self, sets: &OperandSets, subject: &mut Subject) -> bool {
        match self {
            Self::All(filters) => {
                filters.iter().zip(&sets.inner).all(|(filter, sets)| filter.accepts_with(sets, subject))
            }
            Self::Not(filter) => !filter.accepts_with(sets, subject),
            Self::Test(field, test) => subject.find(subject.root, field).is_some_and(|at| match &sets.own {
                Some(set) => set.has(subject.bytes, at, subject.powers, subject.scratch),
                None => subject.passes(at, test),
            }),
        }
    }
}

impl Subject<'_> {
    /// Where `field` of `object`, which may be any value, starts. The longest key that leads to it wins, and the last of duplicates.
    pub(crate) fn find(&mut self, object: Node, field: &[u16]) -> Option<usize> {
        match peek(self.bytes, object.start) {
            b'{' => self.find_in_object(object, field),
            b'[' => self.find_in_array(object, field),
            _ => None,
        }
    }

    fn find_in_array(&mut self, array: Node, field: &[u16]) -> Option<usize> {
        let mut parts = field.splitn(2, |&unit| unit == DOT);
        let item = self.outline.children(array).nth(index_named(parts.next()?)?)?;
        parts.next().map_or(Some(item.start), |inner| self.find(item, inner))
    }

    fn find_in_object(&mut self, object: Node, field: &[u16]) -> Option<usize> {
        let mut shorter_than = usize::MAX;
        loop {
            let mut best: Option<(usize, Node, Remainder)> = None;
            for member in self.outline.children(object) {
                if let Some((length, remainder)) = after_key(field, self.bytes, member.key_start)
                    && length < shorter_than
                    && best.as_ref().is_none_or(|(longest, ..)| length >= *longest)
                {
                    best = Some((length, member, remainder));
                }
            }
            let (length, member, remainder) = best?;
            let found = match remainder {
                Remainder::Whole => Some(member.start),
                Remainder::Inner(inner) => self.find(member, inner),
            };
            if found.is_some() {
                return found;
            }
            shorter_than = length;
        }
    }

    fn passes(&mut self, at: usize, test: &Test) -> bool {
        let is_string = peek(self.bytes, at) == b'"';
        match test {
            Test::Exists => true,
            Test::Contains(part) if is_string => contains(string::decode_valid(self.bytes, at + 1, self.scratch), part),
            Test::Contains(_) => false,
            Test::Compare { orders, operands } => operands.iter().any(|operand| {
                let order = match operand {
                    Operand::String(other) if is_string => {
                        Some(Units::new(self.bytes, at + 1).cmp(other.iter().copied()))
                    }
                    _ => compare_scalar(self.bytes, at, operand, self.powers),
                };
                order.is_some_and(|order| orders & (1 << (order as i8 + 1)) != 0)
            }),
        }
    }
}

/// The Knuth-Morris-Pratt search, which never steps back in `text`.
fn contains(text: &[u16], part: &[u16]) -> bool {
    if part.len() > text.len() {
        return false;
    }
    // For each length matched, the longest shorter start of `part` that those same units end with.
    let mut fallbacks = alloc::vec![0; part.len() + 1];
    let extend = |fallbacks: &[usize], mut matched: usize, unit: u16| {
        while matched > 0 && part[matched] != unit {
            matched = fallbacks[matched];
        }
        matched + usize::from(part[matched] == unit)
    };
    for length in 1..part.len() {
        fallbacks[length + 1] = extend(&fallbacks, fallbacks[length], part[length]);
    }
    let mut matched = 0;
    part.is_empty()
        || text.iter().any(|&unit| {
            matched = extend(&fallbacks, matched, unit);
            matched == part.len()
        })
}

/// How the value at `at` stands to `operand`, unless both are strings. Values of different types have no order.
fn compare_scalar(bytes: &[u8], at: usize, operand: &Operand, powers: &Powers) -> Option<Ordering> {
    let literal = || Literal::scan(bytes, at, true).ok().map(|(literal, _)| literal);
    match operand {
        Operand::Null => (literal()? == Literal::Null).then_some(Ordering::Equal),
        Operand::Boolean(other) => match literal()? {
            literal @ (Literal::False | Literal::True) => Some((literal == Literal::True).cmp(other)),
            _ => None,
        },
        Operand::String(_) => None,
        Operand::Number { value: other, rounding, digits, printed } => {
            let number = number::scan(bytes, at).ok();
            let value = match number {
                Some(number) => powers.to_double(&number, bytes),
                None if literal()? == Literal::Infinity => f64::INFINITY,
                None if literal()? == Literal::NegativeInfinity => f64::NEG_INFINITY,
                None => return None,
            };
            // Rounding keeps order, so digits matter only between numbers that round to the same double.
            Some(value.partial_cmp(other)?.then_with(|| match number {
                Some(number) if number.is_unsafe_integer() => compare_digits(&bytes[at..number.end], digits, printed),
                _ => *rounding,
            }))
        }
    }
}

/// Compares two integers of the same sign. An operand without digits is an infinity.
fn compare_digits(literal: &[u8], digits: &[u8], printed: &[u8]) -> Ordering {
    let magnitude = match digits {
        _ if literal == printed => Ordering::Equal,
        [] => Ordering::Less,
        _ => literal.len().cmp(&digits.len()).then(literal.cmp(digits)),
    };
    if peek(literal, 0) == b'-' { magnitude.reverse() } else { magnitude }
}
