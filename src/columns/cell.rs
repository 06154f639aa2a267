//! From one JSON value to what a column holds of it. A value that would be changed by that is refused.

use super::text::{Padded, Span};
use crate::json::float::Powers;
use crate::json::number::{self, Literal, Number};
use crate::json::peek;
use crate::time::read_iso;

#[derive(Clone, Copy, PartialEq, Eq)]
// @shared
pub enum ColumnKind {
    Float64,
    Float32,
    Int32,
    Int64,
    Time,
    Boolean,
    String,
    Category,
}

/// Why a record cannot be a row.
#[derive(Clone, Copy, PartialEq, Eq)]
// @shared
pub enum Misfit {
    /// The value is of another type, or is text of another form.
    Type,
    /// The number would overflow, or would become 0.
    Range,
    /// The number is not whole.
    Fraction,
    /// The value is new to a category that is at its limit.
    CategoryFull,
    /// The record has no fields: it is a scalar, or an array where no column names an item.
    NoFields,
}

#[derive(Clone, Copy)]
pub enum Cell {
    /// No value.
    Gap,
    /// The bits of an item of a typed array.
    Bits(u64),
    /// A string, whose text starts at this index.
    Text(usize),
}

/// A JavaScript `Date` reaches this many milliseconds either side of 1970.
const MAX_TIME: f64 = 8.64e15;

impl ColumnKind {
    /// The bytes of an item of its typed array. Strings have none.
    pub fn width(self) -> usize {
        match self {
            Self::Float64 | Self::Int64 | Self::Time => 8,
            Self::Float32 | Self::Int32 | Self::Category => 4,
            Self::Boolean => 1,
            Self::String => 0,
        }
    }

    /// The bits that stand in a gap.
    pub fn filler(self) -> u64 {
        match self {
            Self::Float64 | Self::Time => f64::NAN.to_bits(),
            Self::Float32 => f32::NAN.to_bits().into(),
            Self::Category => (-1_i32).cast_unsigned().into(),
            Self::Int32 | Self::Int64 | Self::Boolean | Self::String => 0,
        }
    }

    /// Reads the value at `at`, which a walk has accepted.
    #[inline(always)]
    pub fn read(self, bytes: &[u8], at: usize, powers: &Powers, unescaped: &mut Padded) -> Result<Cell, Misfit> {
        if peek(bytes, at) == b'"' {
            return match self {
                Self::String | Self::Category => Ok(Cell::Text(at + 1)),
                _ => self.read_quoted(Span::of_string(bytes, at + 1, unescaped), powers),
            };
        }
        match scan_number(bytes, at) {
            Some(number) => self.read_number(&number, bytes, powers).map(Cell::Bits),
            None => self.read_literal(bytes, at),
        }
    }

    /// Reads a string's value, for a column that holds no strings.
    #[inline(never)]
    fn read_quoted(self, text: Span, powers: &Powers) -> Result<Cell, Misfit> {
        if text.length == 0 {
            return Ok(Cell::Gap);
        }
        let bits = if self == Self::Time {
            (read_iso(text.as_slice()).ok_or(Misfit::Type)? as f64).to_bits()
        } else {
            self.read_number(&quoted_number(text).ok_or(Misfit::Type)?, text.bytes, powers)?
        };
        Ok(Cell::Bits(bits))
    }

    #[inline(always)]
    fn read_number(self, number: &Number, bytes: &[u8], powers: &Powers) -> Result<u64, Misfit> {
        let (bits, fits) = match self {
            Self::Float64 | Self::Float32 | Self::Time => {
                let double = powers.to_double(number, bytes);
                let (bits, held) = match self {
                    Self::Float32 => ((double as f32).to_bits().into(), f64::from(double as f32)),
                    _ => (double.to_bits(), double),
                };
                let most = if self == Self::Time { MAX_TIME } else { f64::MAX };
                (bits, held.abs() <= most && (held != 0.0 || is_zero(number, bytes)))
            }
            Self::Int32 | Self::Int64 => {
                let integer = whole_number(number, bytes)?;
                (integer.cast_unsigned(), self == Self::Int64 || i32::try_from(integer).is_ok())
            }
            Self::Boolean | Self::String | Self::Category => return Err(Misfit::Type),
        };
        if fits { Ok(bits) } else { Err(Misfit::Range) }
    }

    /// Reads a value that is neither a string nor a number. Only lenient rules let `NaN` and `Infinity` get here.
    fn read_literal(self, bytes: &[u8], at: usize) -> Result<Cell, Misfit> {
        let (literal, _) = Literal::starting_with(peek(bytes, at), true).ok_or(Misfit::Type)?;
        let double = match (literal, self) {
            (Literal::Null, _) => return Ok(Cell::Gap),
            (Literal::False | Literal::True, Self::Boolean) => {
                return Ok(Cell::Bits((literal == Literal::True).into()));
            }
            (Literal::NaN, _) => f64::NAN,
            (Literal::Infinity, _) => f64::INFINITY,
            (Literal::NegativeInfinity, _) => f64::NEG_INFINITY,
            (Literal::False | Literal::True, _) => return Err(Misfit::Type),
        };
        match self {
            Self::Float64 => Ok(Cell::Bits(double.to_bits())),
            Self::Float32 => Ok(Cell::Bits((double as f32).to_bits().into())),
            _ => Err(Misfit::Type),
        }
    }
}

#[inline(always)]
fn scan_number(bytes: &[u8], at: usize) -> Option<Number> {
    number::scan_usual(bytes, at).or_else(|| number::scan(bytes, at).ok())
}

/// A JSON number, which may also have a plus sign and leading zeros: fixed-width exports write `"+037.50"`.
#[inline(always)]
fn quoted_number(Span { bytes, start, length }: Span) -> Option<Number> {
    let negative = peek(bytes, start) == b'-';
    let mut at = start + usize::from(negative || peek(bytes, start) == b'+');
    while peek(bytes, at) == b'0' && peek(bytes, at + 1).is_ascii_digit() {
        at += 1;
    }
    let unsigned = scan_number(bytes, at).filter(|number| !number.negative && number.end == start + length)?;
    Some(Number { negative, ..unsigned })
}

/// The values of a number's digits, without those of its exponent.
fn digits_of(number: &Number, bytes: &[u8]) -> impl Iterator<Item = u8> {
    bytes[number.start..number.end]
        .iter()
        .filter(|byte| byte.is_ascii_digit())
        .take(number.digits)
        .map(|byte| byte - b'0')
}

/// Whether it is written as zero, and not just too small for its column.
#[inline(always)]
fn is_zero(number: &Number, bytes: &[u8]) -> bool {
    // A long mantissa may have wrapped round to 0.
    number.mantissa == 0
        && (number.digits <= number::MAX_EXACT_DIGITS || digits_of(number, bytes).all(|digit| digit == 0))
}

/// A whole number, however it is written: `1000`, `1000.0` or `1e3`.
#[inline(always)]
fn whole_number(number: &Number, bytes: &[u8]) -> Result<i64, Misfit> {
    let is_plain = number.exponent == 0 && number.digits <= number::MAX_EXACT_DIGITS;
    let magnitude = if is_plain { number.mantissa } else { scaled_magnitude(*number, bytes)? };
    if number.negative { 0_i64.checked_sub_unsigned(magnitude) } else { magnitude.try_into().ok() }.ok_or(Misfit::Range)
}

/// It works on the digits, since a double has too few of them to tell `9007199254740993.0` from its neighbours.
#[inline(never)]
fn scaled_magnitude(number: Number, bytes: &[u8]) -> Result<u64, Misfit> {
    let before_point = number.digits.saturating_add_signed(number.exponent as isize);
    if digits_of(&number, bytes).skip(before_point).any(|digit| digit != 0) {
        return Err(Misfit::Fraction);
    }
    if is_zero(&number, bytes) {
        return Ok(0);
    }
    // With a huge exponent this overflows, and so ends, within twenty of the zeros.
    let mut digits = digits_of(&number, bytes).chain(core::iter::repeat(0)).take(before_point);
    digits.try_fold(0_u64, |sum, digit| sum.checked_mul(10)?.checked_add(digit.into())).ok_or(Misfit::Range)
}
