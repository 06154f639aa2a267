//! A trie of key sequences. A node is a *shape*: its parent's keys and one more.
//!
//! Records repeat their keys, so each place in the trie remembers the key that came next last time. The usual cost
//! of a key is then one comparison of that key's text, from the comma to the colon, with the input.
//!
//! Keys can be data, so the trie is bounded. What does not fit is written out key by key, and a full trie is
//! emptied between calls, so that one stream's keys cannot slow the others for good.

use super::names::{MAX_PROBES, Names, scramble};
use crate::arena::table;
use crate::json::simd::{Block, WIDTH};
use crate::json::walker::Key;
use alloc::boxed::Box;
use alloc::vec::Vec;

// @shared
pub const MAX_SHAPES: usize = 8192;
/// Past about this many properties, JavaScript engines store an object as a dictionary anyway.
const MAX_KEYS: u8 = 120;
const SLOTS: usize = 4 * MAX_SHAPES;
const PATTERN_BYTES: usize = 2 * WIDTH;

/// The shape of `{}`.
pub const EMPTY: usize = 0;

/// The host reads the first two fields.
#[derive(Clone, Copy, Default)]
#[repr(C, align(8))]
pub struct Node {
    pub parent: u16,
    pub name: u16,
    keys: u8,
    /// The length of `pattern`, or [`NEVER`]: for any rules, and for `single_line` ones.
    lengths: [u8; 2],
    /// What last led up to this key's value, such as `, "key": `.
    pattern: [[u8; WIDTH]; 2],
}

/// Longer than any match. Every parser shares the trie, so a pattern must hold only what the rules in force accept.
const NEVER: u8 = u8::MAX;

/// The size of a node in 16-bit units, by which the host steps through them.
// @shared
pub const NODE_UNITS: usize = 20;
const _: () = assert!(size_of::<Node>() == 2 * NODE_UNITS);

/// A point in a record at which a key is awaited. Each remembers the key that came there last time.
///
/// A shape has two places. In `{"id": 1, "user": {"name": "a"}, "ok": true}`, the shape `id, user` leads to:
///
/// - the place *after* it, where `"ok"` is awaited. Its number is twice the shape's id;
/// - the place *inside* its last value, where `"name"` is awaited. Its number is one more.
///
/// So the objects under `"user"` get a guess of their own for their first key, though all objects start as the empty
/// shape. The number is an index into the table of guesses.
#[derive(Clone, Copy)]
pub struct Place(usize);

impl Place {
    /// Before the first key of an object that no key leads to.
    pub const TOP: Self = Self(2 * EMPTY + 1);

    #[inline(always)]
    pub fn after(shape: usize) -> Self {
        Self(2 * shape)
    }

    /// Before the first key of an object inside the value that is being read here.
    #[inline(always)]
    pub fn inside(self) -> Self {
        Self(self.0 | 1)
    }

    /// The shape of the keys read so far.
    #[inline(always)]
    pub fn shape(self) -> usize {
        if self.0 & 1 == 0 { self.0 / 2 } else { EMPTY }
    }
}

pub struct Shapes {
    pub nodes: Box<[Node; MAX_SHAPES]>,
    count: usize,
    /// For each [`Place`], the shape that its last key made.
    guesses: Box<[u16; 2 * MAX_SHAPES]>,
    /// An open-addressed table of shapes, by parent and name.
    slots: Vec<u16>,
    pub names: Names,
    /// Counts the times that ids have lost their meaning.
    pub generation: u32,
}

impl Default for Shapes {
    fn default() -> Self {
        let mut nodes: Box<[Node; MAX_SHAPES]> = table();
        nodes[EMPTY].lengths = [NEVER; 2];
        Self { nodes, count: 1, guesses: table(), slots: alloc::vec![0; SLOTS], names: Names::default(), generation: 0 }
    }
}

impl Shapes {
    #[cfg(all(feature = "column-bindings", target_arch = "wasm32"))]
    pub(crate) fn count(&self) -> usize {
        self.count
    }

    /// Call only when the host has read every tape written so far.
    pub fn clear_if_full(&mut self) {
        if self.count == MAX_SHAPES || self.names.is_full() {
            self.guesses.fill(0);
            self.count = 1;
            self.slots.fill(0);
            self.names.clear();
            self.generation = self.generation.wrapping_add(1);
        }
    }

    /// If what starts at `at` is the key that came last time: the shape that it makes, and where its value is.
    #[inline(always)]
    pub fn guess(&self, place: Place, bytes: &[u8], at: usize, single_line: bool) -> Option<(usize, usize)> {
        let shape = usize::from(self.guesses[place.0 % (2 * MAX_SHAPES)]);
        let node = &self.nodes[shape % MAX_SHAPES];
        let length = usize::from(node.lengths[usize::from(single_line)]);
        let mut same = Block::load(bytes, at).same_as(Block::new(&node.pattern[0]));
        if length > WIDTH && same == 0xffff {
            same |= Block::load(bytes, at + WIDTH).same_as(Block::new(&node.pattern[1])) << WIDTH;
        }
        (same.trailing_ones() as usize >= length).then(|| (shape, at + length))
    }

    /// The shape that a key makes at `place`, which becomes the guess there.
    ///
    /// A shape is not used by the object that adds it. So an object adds one node at most, however strange its
    /// keys, and a shape that recurs is learned a key at a time.
    pub fn follow(&mut self, place: Place, name: u16, bytes: &[u8], key: Key) -> Option<usize> {
        let parent = place.shape();
        let home = (scramble((parent as u64) << 16 | u64::from(name)) >> 40) as usize;
        for probe in home..home + MAX_PROBES {
            let shape = usize::from(self.slots[probe % SLOTS]);
            if shape == EMPTY {
                self.slots[probe % SLOTS] = self.insert(parent, name)? as u16;
                break;
            }
            let node = &mut self.nodes[shape % MAX_SHAPES];
            if usize::from(node.parent) == parent && node.name == name {
                node.learn(bytes, key);
                self.guesses[place.0 % (2 * MAX_SHAPES)] = shape as u16;
                return Some(shape);
            }
        }
        None
    }

    fn insert(&mut self, parent: usize, name: u16) -> Option<usize> {
        let keys = self.nodes[parent % MAX_SHAPES].keys + 1;
        let node = self.nodes.get_mut(self.count).filter(|_| keys <= MAX_KEYS)?;
        (node.parent, node.name, node.keys) = (parent as u16, name, keys);
        self.count += 1;
        Some(self.count - 1)
    }
}

impl Node {
    fn learn(&mut self, bytes: &[u8], key: Key) {
        let length = key.value_at - key.lead_in;
        self.lengths = [NEVER; 2];
        if key.plain && length <= PATTERN_BYTES {
            let mut line_ends = 0;
            for (half, start) in self.pattern.iter_mut().zip([0, WIDTH]) {
                let block = Block::load(bytes, key.lead_in + start);
                block.store(half);
                line_ends |= block.either(b'\n', b'\r') << start;
            }
            let is_one_line = line_ends.trailing_zeros() as usize >= length;
            self.lengths = [length as u8, if is_one_line { length as u8 } else { NEVER }];
        }
    }
}
