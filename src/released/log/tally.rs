use super::reader::{Field, Reader};
use super::row::Segment;
use crate::json::float::Powers;
pub use crate::logs::numbering::hash;
use crate::logs::tally;
pub use crate::logs::tally::{CELL_BITS, CELL_DOUBLES, Grouping};
use alloc::vec::Vec;
use core::mem::replace;

pub struct Tally<'a> {
    pub reader: &'a mut Reader,
    pub powers: &'a Powers,
    pub grouping: Grouping,
    /// Rows without a number here are left out.
    pub measured: Option<Field>,
}

impl Tally<'_> {
    pub fn run(&mut self, segment: Segment, rows: &[u32], groups: &mut Vec<u8>, cells: &mut Vec<f64>) {
        let mut all_cells = Vec::new();
        self.reader.lend(|reader| {
            let (grouping, measured) = (replace(&mut self.grouping, Grouping::Nothing), self.measured.take());
            let mut lent = tally::Tally { reader, powers: self.powers, grouping, measured };
            segment.lend(|segment| lent.run(segment, rows, groups, &mut all_cells));
            (self.grouping, self.measured) = (lent.grouping, lent.measured);
        });
        let has_numbers = |cell: &&[f64]| !cell.iter().any(|double| double.is_nan());
        cells.extend(all_cells.chunks(CELL_DOUBLES).filter(has_numbers).flatten());
    }
}
