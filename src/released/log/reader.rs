use super::layout::Layout;
use super::row::Row;
use super::wrapper::Unwrapper;
use crate::json::Rules;
use crate::logs::reader;
pub use crate::logs::reader::Field;
pub use crate::logs::value::Value;
use alloc::vec::Vec;

pub struct Reader {
    pub rules: Rules,
    pub layout: Option<Layout>,
    pub unwrapper: Unwrapper,
}

impl Reader {
    pub fn new(rules: Rules, layout: Option<Layout>) -> Self {
        let reader::Reader { rules, layout, unwrapper, .. } = reader::Reader::new(rules, layout);
        Self { rules, layout, unwrapper }
    }

    pub fn rules_for_fields(&self) -> Rules {
        Rules { lenient: true, ..self.rules }
    }

    pub fn value<'a>(&'a mut self, row: Row<'a>, field: &'a mut Field) -> Option<Value<'a>> {
        field.made = self.lend(|reader| reader.value(row.inner(), field).map(|value| value.json().to_vec()))?;
        Some(Value { bytes: &field.made, at: 0 })
    }

    pub fn write_record(&mut self, row: Row, out: &mut Vec<u8>) {
        self.lend(|reader| reader.write_record(row.inner(), out));
    }

    pub fn write_record_with_wrapper(&mut self, row: Row, out: &mut Vec<u8>) {
        self.lend(|reader| reader.write_record_with_wrapper(row.inner(), out));
    }

    pub fn write_lines(&mut self, row: Row, out: &mut Vec<u8>) {
        self.lend(|reader| reader.write_lines(row.inner(), out));
    }

    pub fn searchable_text(&mut self, row: Row, removes_colours: bool, out: &mut Vec<u8>) {
        self.lend(|reader| reader.searchable_text(row.inner(), removes_colours, out));
    }

    pub fn describe(&mut self, row: Row, out: &mut Vec<u8>) {
        self.lend(|reader| reader.describe(row.inner(), out));
    }

    /// Moves the layout into the crate's own kind of reader for `work`, and back.
    pub(super) fn lend<T>(&mut self, work: impl FnOnce(&mut reader::Reader) -> T) -> T {
        let mut lent = reader::Reader::new(self.rules, self.layout.take());
        let result = work(&mut lent);
        self.layout = lent.layout;
        result
    }
}
