use super::finder::Node;
use super::level::Level;
use super::time::Time;
pub use crate::logs::layout::{Layout, Overrides};
use alloc::vec::Vec;

/// Each of these tells of the record that `finder` last walked.
impl Layout {
    pub fn time(&self, record: &[u8], scratch: &mut Vec<u8>) -> Option<(Time, Node)> {
        self.record(record).time(scratch)
    }

    pub fn stated_level(&self, record: &[u8], scratch: &mut Vec<u8>) -> Option<(Level, Node)> {
        self.record(record).stated_level(scratch)
    }

    /// The level that the record states, or else implies.
    pub fn level(&self, record: &[u8], scratch: &mut Vec<u8>) -> Option<Level> {
        let record = self.record(record);
        if record.is_at_unwritten_info() {
            return Some(Level::Info);
        }
        record.stated_level(scratch).map(|(level, _)| level).or_else(|| record.implied_level(scratch))
    }

    pub fn has_byte_message(&self, record: &[u8]) -> bool {
        self.record(record).has_array_message()
    }

    /// Where the message starts.
    pub fn message(&self, record: &[u8]) -> Option<(usize, Node)> {
        self.record(record).message().map(|(value, node)| (value.at, node))
    }
}
