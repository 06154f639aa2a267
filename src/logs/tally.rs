//! Counts one segment's rows by the value of a field, and sums up the numbers of another. The host adds segments up.

use super::amount::amount_in;
use super::numbering::Numbering;
use super::reader::{Field, Reader};
use super::row::{LEVEL_SHIFT, Row, Segment};
use super::text::write_on_one_line;
use super::value::Value;
use crate::json::float::Powers;
use crate::json::utf8;
use alloc::vec::Vec;

/// Numbers share a cell if their sign, exponent and this many leading bits are the same: if they are within 0.4%.
// @shared
pub const CELL_BITS: u32 = 8;
/// A cell is its group's number, then the count, least, greatest and sum of its numbers.
// @shared
pub const CELL_DOUBLES: usize = 5;

/// What rows are grouped by.
pub enum Grouping {
    Nothing,
    /// The number of the level in the index.
    Level,
    Field(Field),
}

pub struct Tally<'a> {
    pub reader: &'a mut Reader,
    pub powers: &'a Powers,
    pub grouping: Grouping,
    /// Rows that lack it are left out, and a value that is no number counts as NaN. Without it, each row counts as 0.
    pub measured: Option<Field>,
}

impl Tally<'_> {
    /// Appends to `groups` a line for each group: an array of its value, empty for rows that have none.
    pub fn run(&mut self, segment: Segment, rows: &[u32], groups: &mut Vec<u8>, cells: &mut Vec<f64>) {
        let (mut group_numbers, mut cell_numbers) = (Numbering::default(), Numbering::default());
        let mut scratch = Vec::new();
        for &number in rows {
            let row = segment.row(number);
            let Some(amount) = self.amount(row, &mut scratch) else { continue };
            let group = self.group(row, &mut group_numbers);
            let leading_bits = amount.to_bits() >> (f64::MANTISSA_DIGITS - 1 - CELL_BITS);
            let cell = match self.measured {
                Some(_) => cell_numbers.number_of(&((group as u64) << 32 | leading_bits).to_le_bytes()),
                None => group,
            };
            match cells.get_mut(cell * CELL_DOUBLES..(cell + 1) * CELL_DOUBLES) {
                Some([_, count, least, greatest, sum]) => {
                    *count += 1.0;
                    *least = if amount < *least { amount } else { *least };
                    *greatest = if amount > *greatest { amount } else { *greatest };
                    *sum += amount;
                }
                _ => cells.extend_from_slice(&[group as f64, 1.0, amount, amount, amount]),
            }
        }
        for group in group_numbers.keys() {
            groups.push(b'[');
            write_on_one_line(group, groups);
            groups.extend_from_slice(b"]\n");
        }
        utf8::repair(groups);
    }

    fn amount(&mut self, row: Row, scratch: &mut Vec<u8>) -> Option<f64> {
        let Some(field) = &mut self.measured else { return Some(0.0) };
        let value = self.reader.value(row, field)?;
        let amount = value.text(scratch).and_then(|text| amount_in(text, value.first_byte() == b'"', self.powers));
        Some(amount.filter(|amount| amount.is_finite()).unwrap_or(f64::NAN))
    }

    fn group(&mut self, row: Row, numbers: &mut Numbering) -> usize {
        match &mut self.grouping {
            Grouping::Nothing => numbers.number_of(b""),
            Grouping::Level => numbers.number_of(&[b'0' + (row.flags >> LEVEL_SHIFT & 7) as u8]),
            Grouping::Field(field) => numbers.number_of(self.reader.value(row, field).map_or(b"", Value::json)),
        }
    }
}
