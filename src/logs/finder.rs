//! Validates a record and finds any number of dotted fields in it, in one walk.
//!
//! `log.level` may be one key or two, so the fields form a graph. A node is a field or the first parts of one, and each
//! run of parts is an edge between two nodes. As in `where`, the longest key wins, and the last of duplicates.

use super::text::decode_string;
use crate::fault::{Fault, Reason};
use crate::json::number::{Literal, Number};
use crate::json::simd::find_either;
use crate::json::walker::{self, Key, Sink, Stack};
use crate::json::{Container, Rules, is_space, skip_space, string};
use crate::tape::MAX_BIG_INT_DIGITS;
use alloc::vec::Vec;

pub type Node = usize;

const ROOT: Node = 0;
const BUCKETS: usize = 1024;

struct Edge {
    from: Node,
    to: Node,
    key: Vec<u8>,
}

/// A field that the last walk met.
#[derive(Clone, Copy)]
pub struct Found {
    pub node: Node,
    pub value_at: usize,
    /// Another place than `value_at` only if the record has the field twice.
    pub(crate) first_value_at: usize,
    /// A bit for each place where the name was split into keys, the first place highest. The lowest number wins.
    splits: u32,
}

pub struct Finder {
    names: Vec<Vec<u8>>,
    /// The edges, by a hash of their keys that is quick to take.
    buckets: Vec<Vec<Edge>>,
    found: Vec<Found>,
    stack: Stack<Option<Place>>,
    decoded_key: Vec<u8>,
}

impl Default for Finder {
    fn default() -> Self {
        Self {
            names: alloc::vec![Vec::new()],
            buckets: (0..BUCKETS).map(|_| Vec::new()).collect(),
            found: Vec::new(),
            stack: Stack::new(),
            decoded_key: Vec::new(),
        }
    }
}

#[inline(always)]
fn bucket_of(key: &[u8]) -> usize {
    let (Some(&first), Some(&last)) = (key.first(), key.last()) else { return 0 };
    (usize::from(first) * 37 + usize::from(last) * 11 + key.len() * 131) % BUCKETS
}

impl Finder {
    /// Looks for `field` from now on.
    pub fn add(&mut self, field: &[u8]) -> Node {
        // Each node on the way, and where the rest of the field starts after it.
        let mut earlier = alloc::vec![(ROOT, 0)];
        let mut node = ROOT;
        for end in (0..=field.len()).filter(|&end| field.get(end).is_none_or(|&byte| byte == b'.')) {
            let known = (1..self.names.len()).find(|&node| self.names[node] == field[..end]);
            node = known.unwrap_or(self.names.len());
            if known.is_none() {
                self.names.push(field[..end].to_vec());
                for &(from, start) in &earlier {
                    let key = field[start..end].to_vec();
                    self.buckets[bucket_of(&key)].push(Edge { from, to: node, key });
                }
            }
            earlier.push((node, end + 1));
        }
        node
    }

    pub fn name(&self, node: Node) -> &[u8] {
        &self.names[node]
    }

    /// Validates the value at `at`, and returns the index after it.
    #[inline(never)]
    pub fn walk(&mut self, bytes: &[u8], at: usize, rules: &Rules) -> Result<usize, Fault> {
        self.found.clear();
        let Self { names, buckets, found, stack, decoded_key } = self;
        let next = Some(Place { node: ROOT, splits: 0 });
        walker::walk(bytes, at, rules, stack, &mut Seeker { names, buckets, found, decoded_key, inside: None, next })
    }

    /// Walks the one value that `line` holds, and returns where it starts. Lenient rules drop text before a first `{`.
    pub fn walk_line(&mut self, line: &[u8], rules: Rules) -> Option<usize> {
        if !rules.lenient && !may_be_value(line) {
            return None;
        }
        let rules = &Rules { single_line: false, ..rules };
        let mut fault_from = |start| match self.walk(line, start, rules) {
            Ok(end) => Some(skip_space(line, end, false)).filter(|&after| after < line.len()),
            Err(fault) => Some(fault.at),
        };
        let first = skip_space(line, 0, false);
        let Some(fault_at) = fault_from(first) else { return Some(first) };
        let brace = rules.lenient.then(|| find_either(line, 0, b'{', b'{'))??;
        (fault_at <= brace && fault_from(brace).is_none()).then_some(brace)
    }

    /// In place of a walk, takes the keys of a record that is not JSON, each with where its value starts.
    pub(crate) fn meet<'a>(&mut self, pairs: impl Iterator<Item = (&'a [u8], usize)>) {
        self.found.clear();
        for (key, value_at) in pairs {
            if let Some(node) = step(&self.buckets, ROOT, key) {
                note(&mut self.found, node, value_at, 0);
            }
        }
    }

    pub fn found(&self) -> &[Found] {
        &self.found
    }

    /// Where the last walk met the value of a field.
    pub fn value_at(&self, node: Node) -> Option<usize> {
        self.found.iter().find(|found| found.node == node).map(|found| found.value_at)
    }
}

/// An object that a field leads through.
#[derive(Clone, Copy)]
struct Place {
    node: Node,
    splits: u32,
}

struct Seeker<'a> {
    names: &'a [Vec<u8>],
    buckets: &'a [Vec<Edge>],
    found: &'a mut Vec<Found>,
    decoded_key: &'a mut Vec<u8>,
    inside: Option<Place>,
    /// What the next value is, should it be an object.
    next: Option<Place>,
}

impl Seeker<'_> {
    #[inline(never)]
    fn follow(&mut self, place: Place, bytes: &[u8], key: Key) {
        let mut text = &bytes[key.start..key.end];
        if !key.plain {
            self.decoded_key.clear();
            decode_string(bytes, key.start, self.decoded_key);
            text = self.decoded_key;
        }
        let Some(node) = step(self.buckets, place.node, text) else { return };
        note(self.found, node, key.value_at, place.splits);
        let split = 1 << 31_usize.saturating_sub(self.names[node].len());
        self.next = Some(Place { node, splits: place.splits | split });
    }
}

/// Its first and last bytes rule out most lines of text, for less than a walk costs.
#[inline(always)]
fn may_be_value(line: &[u8]) -> bool {
    match line {
        [b'0'..=b'9' | b'-', .., last] => last.is_ascii_digit() || is_space(*last),
        [b't', second, ..] => *second == b'r',
        [first, ..] => !first.is_ascii_uppercase(),
        [] => false,
    }
}

/// The node that `key` leads to.
#[inline(always)]
fn step(buckets: &[Vec<Edge>], from: Node, key: &[u8]) -> Option<Node> {
    buckets[bucket_of(key)].iter().find(|edge| edge.from == from && is_same(&edge.key, key)).map(|edge| edge.to)
}

#[inline(always)]
fn note(found: &mut Vec<Found>, node: Node, value_at: usize, splits: u32) {
    let latest = Found { node, value_at, first_value_at: value_at, splits };
    match found.iter_mut().find(|earlier| earlier.node == node) {
        Some(earlier) if earlier.splits < splits => {}
        Some(earlier) if earlier.splits == splits => earlier.value_at = value_at,
        Some(earlier) => *earlier = latest,
        None => found.push(latest),
    }
}

/// For short keys, a loop in place costs less than the call that `==` makes.
#[inline(always)]
fn is_same(a: &[u8], b: &[u8]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a == b)
}

impl Sink for Seeker<'_> {
    type Outer = Option<Place>;

    #[inline(always)]
    fn open(&mut self, _container: Container, _at: usize, _depth: usize) -> Option<Place> {
        core::mem::replace(&mut self.inside, self.next.take())
    }

    #[inline(always)]
    fn close(&mut self, _container: Container, outer: Option<Place>) {
        self.inside = outer;
    }

    #[inline(always)]
    fn key(&mut self, bytes: &[u8], key: Key) {
        self.next = None;
        if let Some(place) = self.inside
            && (!key.plain || !self.buckets[bucket_of(&bytes[key.start..key.end])].is_empty())
        {
            self.follow(place, bytes, key);
        }
    }

    #[inline(always)]
    fn item(&mut self, _at: usize) {
        self.next = None;
    }

    #[inline(always)]
    fn string(&mut self, bytes: &[u8], at: usize, rules: &Rules) -> Result<usize, Fault> {
        Ok(string::skip(bytes, at, rules)?.0)
    }

    /// A log's big integers are BigInts, so a row with one too long for that is a bad row.
    #[inline(always)]
    fn number(&mut self, _bytes: &[u8], number: &Number) -> Result<(), Fault> {
        if number.digits > MAX_BIG_INT_DIGITS && number.integer {
            return Err(Fault::new(Reason::TooManyDigits, number.start));
        }
        Ok(())
    }

    #[inline(always)]
    fn literal(&mut self, _literal: Literal) {}
}
