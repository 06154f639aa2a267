//! One column's cells, from the last flush on.

use super::ColumnNote;
use super::category::Category;
use super::cell::{Cell, ColumnKind, Misfit};
use crate::arena::Arena;
use crate::json::number::Literal;
use crate::json::{Rules, string};
use crate::query::Field;
use crate::record::Workspace;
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
    /// How many of the category's values the host has.
    told_values: usize,
    unescaped: Arena<u8>,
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
            told_values: 0,
            unescaped: Arena::default(),
        }
    }

    /// Reads the record's value, and changes nothing that the host will see.
    #[inline(always)]
    pub fn check(&mut self, bytes: &[u8], work: &mut Workspace) -> Result<(), Misfit> {
        self.next = match self.value_at {
            Some(at) => self.kind.read(bytes, at, &work.tape.powers, &mut self.unescaped)?,
            None => Cell::Gap,
        };
        if let (ColumnKind::Category, Cell::Text(start)) = (self.kind, self.next) {
            let value = string::decode_valid(bytes, start, &mut work.scratch);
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
    pub fn commit(&mut self, row: usize, bytes: &[u8], work: &mut Workspace) {
        let bits = match self.next {
            Cell::Bits(bits) => bits,
            Cell::Gap => {
                self.gaps.push(row);
                if self.kind == ColumnKind::String {
                    work.tape.literal(Literal::Null);
                }
                self.kind.filler()
            }
            Cell::Text(start) if self.kind == ColumnKind::Category => {
                self.category.add(string::decode_valid(bytes, start, &mut work.scratch)).into()
            }
            Cell::Text(start) => {
                let written = write_string(&mut work.tape, bytes, start, &Rules::ANY_STRING);
                debug_assert!(written.is_ok());
                return;
            }
        };
        *self.cells.room() = bits.to_le_bytes();
        self.cells.advance(self.kind.width());
    }

    /// Writes the category's values that the host has yet to get.
    pub fn tell_values(&mut self, index: usize, tape: &mut Tape) {
        for code in self.told_values..self.category.count() {
            ColumnNote::Value.write(tape);
            tape.words.push(index as u32);
            tape.units(self.category.value(code));
            tape.end_record();
        }
        self.told_values = self.category.count();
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
