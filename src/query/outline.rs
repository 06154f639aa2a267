//! The sink that validates a value without building it, and notes where the members of interest are.

use super::{DOT, index_named};
use crate::arena::Arena;
use crate::fault::Fault;
use crate::json::number::{Literal, Number};
use crate::json::walker::{self, Key, Sink, Stack};
use crate::json::{Container, Rules, peek, string};

/// A cheap test that lets most members go unnoted. The default notes none.
#[derive(Clone, Copy, Default)]
pub struct Interest {
    depth: usize,
    /// A bit for each [`fingerprint`] that a key without escapes may have.
    keys: u64,
    items: bool,
}

impl Interest {
    /// Every member and item down to `depth`.
    pub fn everything(depth: usize) -> Self {
        Self { depth, keys: u64::MAX, items: true }
    }

    /// A key can be any run of a field's dotted parts, and a part of digits can be an item.
    pub fn add_field(&mut self, field: &[u16]) {
        // The lengths of the runs that end at the unit last read.
        let mut runs = 1_u64;
        let mut last = b'"'.into();
        let mut depth = 1;
        self.keys |= 1 << fingerprint(0, last);
        for &unit in field {
            if unit == DOT {
                self.keys |= runs.rotate_left(fingerprint(0, last));
                depth += 1;
            }
            let utf8_bytes = match unit {
                0..0x80 => 1,
                0x80..0x800 | 0xd800..0xe000 => 2,
                _ => 3,
            };
            runs = runs.rotate_left(utf8_bytes) | u64::from(unit == DOT);
            last = unit;
        }
        self.keys |= runs.rotate_left(fingerprint(0, last));
        self.depth = self.depth.max(depth);
        self.items |= field.split(|&unit| unit == DOT).any(|part| index_named(part).is_some());
    }
}

/// A number below 64, from a key's length in bytes and its last byte or unit. An empty key's is its opening quote.
#[inline(always)]
fn fingerprint(length: usize, last: u16) -> u32 {
    (length as u32 + u32::from(last.min(0x80))) % 64
}

/// A member of an object, or an item of an array.
#[derive(Clone, Copy, Default)]
struct Entry {
    /// The index of its container's opening bracket.
    container: usize,
    key_start: usize,
    value_at: usize,
}

/// A value in the outlined bytes.
#[derive(Clone, Copy)]
pub struct Node {
    pub start: usize,
    /// Where its key's text starts, if it is a member of an object.
    pub key_start: usize,
    /// The first entry that could lie inside it.
    first_entry: usize,
}

#[derive(Default)]
pub struct Outline {
    entries: Arena<Entry>,
    stack: Stack<usize>,
}

impl Outline {
    /// Validates the value at `at` and returns the index after it.
    #[inline(never)]
    pub fn draw(&mut self, bytes: &[u8], at: usize, rules: &Rules, interest: &Interest) -> Result<usize, Fault> {
        self.entries.reset();
        let mut sink = Outliner { entries: &mut self.entries, interest, container: 0, depth: 0 };
        walker::walk(bytes, at, rules, &mut self.stack, &mut sink)
    }

    /// The outlined value, given its first byte.
    pub fn root(start: usize) -> Node {
        Node { start, key_start: 0, first_entry: 0 }
    }

    /// The noted members of `parent`, in text order.
    pub fn children(&self, parent: Node) -> Children<'_> {
        Children { entries: self.entries.as_slice(), container: parent.start, next: parent.first_entry }
    }
}

pub struct Children<'a> {
    entries: &'a [Entry],
    container: usize,
    next: usize,
}

impl Iterator for Children<'_> {
    type Item = Node;

    #[inline(always)]
    fn next(&mut self) -> Option<Node> {
        loop {
            // An entry of a container that opened earlier means that this one has closed.
            let entry = self.entries.get(self.next).filter(|entry| entry.container >= self.container)?;
            self.next += 1;
            if entry.container == self.container {
                return Some(Node { start: entry.value_at, key_start: entry.key_start, first_entry: self.next });
            }
        }
    }
}

struct Outliner<'a> {
    entries: &'a mut Arena<Entry>,
    interest: &'a Interest,
    container: usize,
    depth: usize,
}

impl Outliner<'_> {
    #[inline(always)]
    fn note(&mut self, key_start: usize, value_at: usize) {
        if self.depth <= self.interest.depth {
            self.entries.push(Entry { container: self.container, key_start, value_at });
        }
    }
}

impl Sink for Outliner<'_> {
    type Outer = usize;

    #[inline(always)]
    fn open(&mut self, _container: Container, at: usize, depth: usize) -> usize {
        self.depth = depth;
        core::mem::replace(&mut self.container, at)
    }

    #[inline(always)]
    fn close(&mut self, _container: Container, outer: usize) {
        self.depth -= 1;
        self.container = outer;
    }

    #[inline(always)]
    fn key(&mut self, bytes: &[u8], key: Key) {
        if self.interest.keys >> fingerprint(key.end - key.start, peek(bytes, key.end - 1).into()) & 1 == 1
            || !key.plain
        {
            self.note(key.start, key.value_at);
        }
    }

    #[inline(always)]
    fn item(&mut self, at: usize) {
        if self.interest.items {
            self.note(0, at);
        }
    }

    #[inline(always)]
    fn string(&mut self, bytes: &[u8], at: usize, rules: &Rules) -> Result<usize, Fault> {
        Ok(string::skip(bytes, at, rules)?.0)
    }

    #[inline(always)]
    fn number(&mut self, _bytes: &[u8], _number: &Number) -> Result<(), Fault> {
        Ok(())
    }

    #[inline(always)]
    fn literal(&mut self, _literal: Literal) {}
}
