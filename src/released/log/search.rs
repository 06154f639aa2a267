use super::reader::Reader;
use super::row::Segment;
use crate::logs::search;
pub use crate::logs::search::{Glob, find_candidate};
use alloc::vec::Vec;

pub fn keep_candidates(segment: Segment, rows: &mut Vec<u32>, needle: &[u8]) {
    segment.lend(|segment| search::keep_candidates(segment, rows, needle));
}

pub fn keep_holding(reader: &mut Reader, segment: Segment, rows: &mut Vec<u32>, wanted: &[u8], removes_colours: bool) {
    reader.lend(|reader| segment.lend(|segment| search::keep_holding(reader, segment, rows, wanted, removes_colours)));
}
