//! One column's cells, from the last flush on.

use super::ColumnNote;
use super::category::Category;
use super::cell::{Cell, ColumnKind, Misfit};
use super::text::{Padded, Span};
use crate::arena::Arena;
use crate::json::Rules;
use crate::json::float::Powers;
use crate::json::number::Literal;
use crate::json::string::Units;
use crate::query::Field;
use crate::tape::Tape;
use crate::tape::build::write_string;
use alloc::vec::Vec;

pub struct Column {
    pub field: Field,
    pub kind: ColumnKind,
    /// Where the record being read has the field's value.
    pub value_at: Option<usize>,
    /// Some record has had the field, if only as `null`.
    pub was_seen: bool,
    /// The record's cell, which waits until every column has accepted its own.
    next: Cell,
    /// The bytes of the typed array.
    cells: Arena<u8>,
    /// The rows that have no value.
    gaps: Vec<usize>,
    category: Category,
    /// The category's values that the host has yet to get.
    new_values: Vec<Vec<u16>>,
    unescaped: Padded,
}

impl Column {
    pub fn new(field: Field, kind: ColumnKind, seed: u64) -> Self {
        Self {
            field,
            kind,
            value_at: None,
            was_seen: false,
            next: Cell::Gap,
            cells: Arena::default(),
            gaps: Vec::new(),
            category: Category::new(seed),
            new_values: Vec::new(),
            unescaped: Padded::default(),
        }
    }

    /// Reads the record's value, and changes nothing that the host will see.
    #[inline(always)]
    pub fn check(&mut self, bytes: &[u8], powers: &Powers) -> Result<(), Misfit> {
        self.next = match self.value_at {
            Some(at) => self.kind.read(bytes, at, powers, &mut self.unescaped)?,
            None => Cell::Gap,
        };
        if let (ColumnKind::Category, Cell::Text(start)) = (self.kind, self.next) {
            let value = Span::of_string(bytes, start, &mut self.unescaped);
            match self.category.code_of(value) {
                Some(code) => self.next = Cell::Bits(code.into()),
                None if self.category.has_room_for(value) => {}
                None => return Err(Misfit::CategoryFull),
            }
        }
        Ok(())
    }

    /// Appends the cell that [`Self::check`] has accepted. A string goes straight to the tape.
    #[inline(always)]
    pub fn commit(&mut self, row: usize, bytes: &[u8], tape: &mut Tape) {
        let bits = match self.next {
            Cell::Bits(bits) => bits,
            Cell::Gap => {
                self.gaps.push(row);
                if self.kind == ColumnKind::String {
                    tape.literal(Literal::Null);
                }
                self.kind.filler()
            }
            Cell::Text(start) if self.kind == ColumnKind::Category => self.add_value(bytes, start).into(),
            Cell::Text(start) => {
                let written = write_string(tape, bytes, start, &Rules::ANY_STRING);
                debug_assert!(written.is_ok());
                return;
            }
        };
        *self.cells.room() = bits.to_le_bytes();
        self.cells.advance(self.kind.width());
    }

    #[inline(never)]
    fn add_value(&mut self, bytes: &[u8], start: usize) -> u32 {
        self.new_values.push(Units::new(bytes, start).collect());
        self.category.add(Span::of_string(bytes, start, &mut self.unescaped))
    }

    /// Writes the category's values that the host has yet to get.
    pub fn tell_values(&mut self, index: usize, tape: &mut Tape) {
        for value in core::mem::take(&mut self.new_values) {
            ColumnNote::Value.write(tape);
            tape.words.push(index as u32);
            tape.units(&value);
            tape.end_record();
        }
    }

    /// Writes this column's part of [`ColumnNote::Rows`], and empties the column.
    pub fn flush(&mut self, rows: usize, tape: &mut Tape) {
        let bitmap = if self.gaps.is_empty() { Vec::new() } else { self.bitmap(rows) };
        super::quote(self.cells.as_slice(), tape);
        super::quote(&bitmap, tape);
        self.cells.reset();
        self.gaps.clear();
    }

    /// Arrow's layout: a bit for each row, the lowest first, set where there is a value. Spare bits are 0.
    fn bitmap(&self, rows: usize) -> Vec<u8> {
        let mut bitmap = alloc::vec![u8::MAX; rows.div_ceil(8)];
        for row in self.gaps.iter().copied().chain(rows..8 * bitmap.len()) {
            bitmap[row / 8] &= !(1 << (row % 8));
        }
        bitmap
    }
}
