//! Finds the values of all the columns in one pass over a record's outline.
//!
//! This is only a fast path. A key with an escape or a dot in it could stand for a field in ways that are not followed
//! here, and after one each column is looked up as `where` does it, which is the definition.

use super::column::Column;
use super::text::{Padded, Span};
use crate::json::peek;
use crate::query::index_named;
use crate::query::outline::{Node, Outline};
use alloc::vec::Vec;

/// The columns' fields, as a tree of their dotted parts.
#[derive(Default)]
pub struct Fields {
    parts: Vec<Part>,
    /// The place of the part that was found last.
    last: usize,
}

struct Part {
    key: Padded,
    /// The item of an array that it names as well.
    index: Option<usize>,
    /// The columns whose fields end here, and the fields that go on.
    columns: Vec<usize>,
    inner: Fields,
    /// Its value in the container being read. The last of duplicates wins.
    found: Option<Node>,
    /// The place of the part that was found after this one, last time.
    follower: usize,
}

impl Fields {
    pub fn add(&mut self, field: &[u16], column: usize) {
        let mut parts = field.splitn(2, |&unit| unit == u16::from(b'.'));
        let name = parts.next().unwrap_or_default();
        let mut key = Padded::default();
        key.set(&mut name.iter().copied());
        let place = self.parts.iter().position(|part| part.key.span().equals(key.span())).unwrap_or(self.parts.len());
        if place == self.parts.len() {
            self.parts.push(Part {
                key,
                index: index_named(name),
                columns: Vec::new(),
                inner: Self::default(),
                found: None,
                follower: 0,
            });
        }
        match parts.next() {
            Some(rest) => self.parts[place].inner.add(rest, column),
            None => self.parts[place].columns.push(column),
        }
    }

    /// Whether an array can have any of them.
    pub fn has_index(&self) -> bool {
        self.parts.iter().any(|part| part.index.is_some())
    }

    /// Sets `value_at` in each column whose field `value` has, and tells whether that can be trusted.
    pub fn find(&mut self, bytes: &[u8], outline: &Outline, value: Node, columns: &mut [Column]) -> bool {
        let is_object = peek(bytes, value.start) == b'{';
        let mut is_sure = true;
        for (index, member) in outline.children(value).enumerate() {
            if !is_object {
                self.mark(member, |part| part.index == Some(index));
            } else if let Some(key) = Span::plain(bytes, member.key_start) {
                let is_known = self.mark(member, |part| key.equals(part.key.span()));
                is_sure &= is_known || !key.as_slice().contains(&b'.');
            } else {
                is_sure = false;
            }
        }
        for part in &mut self.parts {
            let Some(member) = part.found.take() else { continue };
            for &column in &part.columns {
                columns[column].value_at = Some(member.start);
            }
            if !part.inner.parts.is_empty() {
                is_sure &= part.inner.find(bytes, outline, member, columns);
            }
        }
        is_sure
    }

    /// Gives `member` to the part that it `is_for`, if there is one. Records tend to repeat the order of their keys, so
    /// the search starts at the follower of the last part. A wide table would otherwise be slow.
    #[inline(always)]
    fn mark(&mut self, member: Node, is_for: impl Fn(&Part) -> bool) -> bool {
        let Self { parts, last } = self;
        let mut place = parts[*last].follower;
        for _ in 0..parts.len() {
            if is_for(&parts[place]) {
                parts[place].found = Some(member);
                parts[core::mem::replace(last, place)].follower = place;
                return true;
            }
            place = if place + 1 < parts.len() { place + 1 } else { 0 };
        }
        false
    }
}
