use super::indexer::Index;
use super::layout::Layout;
use super::wrapper::Unwrapper;
use crate::json::Rules;
use crate::logs::array;
pub use crate::logs::array::{Progress, is_array};
use crate::logs::indexer::RecordIndexer;

pub struct ArrayIndexer<'a> {
    pub rules: Rules,
    pub layout: &'a mut Layout,
    pub index: &'a mut Index,
    pub is_last: bool,
}

impl ArrayIndexer<'_> {
    pub fn run(&mut self, bytes: &[u8], limit: usize, is_inside: bool) -> Progress {
        self.index.lend(|index| {
            let unwrapper = &mut Unwrapper::default();
            let records = RecordIndexer::of_parts(self.rules, self.layout, unwrapper, index);
            array::ArrayIndexer { records, is_last: self.is_last }.run(bytes, limit, is_inside)
        })
    }
}
