//! Lists a record's keys, for the error about a column that no record had.

use super::column::Column;
use crate::json::peek;
use crate::json::string::Units;
use crate::query::outline::{Interest, Node, Outline};
use crate::record::Record;
use alloc::vec::Vec;

/// The list stops once it has this many units of text, and gives at most `KEY_UNITS` of each key.
const LIST_UNITS: usize = 400;
const KEY_UNITS: usize = 64;

/// The keys of a valid record whose value is at `start`, such as `id, user, user.name`.
#[cold]
pub fn list(record: &Record, start: usize, columns: &[Column]) -> Vec<u16> {
    let mut outline = Outline::default();
    let drawn = outline.draw(record.bytes, start, record.rules, &Interest::everything(usize::MAX));
    debug_assert!(drawn.is_ok());
    let mut list = KeyList { bytes: record.bytes, outline: &outline, columns, text: Vec::new() };
    list.add(Outline::root(start), &[]);
    list.text
}

struct KeyList<'a> {
    bytes: &'a [u8],
    outline: &'a Outline,
    columns: &'a [Column],
    text: Vec<u16>,
}

impl KeyList<'_> {
    /// Adds the keys of `object`, each after `prefix`, and those of the objects that a column's field leads into.
    fn add(&mut self, object: Node, prefix: &[u16]) {
        if peek(self.bytes, object.start) != b'{' {
            return;
        }
        for member in self.outline.children(object) {
            if !self.text.is_empty() {
                self.text.extend(b", ".map(u16::from));
            }
            if self.text.len() >= LIST_UNITS {
                return self.text.push('…' as u16);
            }
            let mut name = prefix.to_vec();
            name.extend(Units::new(self.bytes, member.key_start).take(KEY_UNITS));
            self.text.extend_from_slice(&name);
            name.push(b'.'.into());
            if self.columns.iter().any(|column| column.field.starts_with(&name)) {
                self.add(member, &name);
            }
        }
    }
}
