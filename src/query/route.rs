//! Follows one or several paths through a document.
//!
//! Whoever walks the document asks [`Route::turn`] at each value that is on the route: the document itself, and each
//! member of a container that it was told to enter. The route holds one `Level` for each such container, so its
//! memory does not depend on what is skipped.

use super::Query;
use super::path::{Label, Step};
use crate::fault::{Fault, Reason};
use crate::options::Options;
use crate::tape::{PathNote, Tag, Tape};
use alloc::vec::Vec;

/// A set of paths has a bit for each.
// @shared
pub const MAX_PATHS: usize = 64;
type PathSet = u64;

/// An error lists keys until it has this many units of text, and gives at most `LISTED_KEY_UNITS` of each.
const LISTED_UNITS: usize = 400;
const LISTED_KEY_UNITS: usize = 64;

/// What to do with a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Turn {
    Skip,
    /// It is a container with possible matches inside, and is now the innermost level.
    Enter,
    /// It is a match of the path with this index.
    Match(usize),
}

/// An open container on the route.
#[derive(Default)]
struct Level {
    /// The paths that lead into it.
    paths: PathSet,
    /// The members seen so far.
    count: u64,
    /// With named paths, and while a required one is lacking: the key of the member being read, if it is an object.
    key: Option<Vec<u16>>,
}

#[derive(Default)]
pub struct Route {
    levels: Vec<Level>,
    /// The host has been told the current member's key or index for this many levels.
    told: usize,
    /// The required paths that the document has yet to show.
    lacking: PathSet,
    /// For the error, should it never show them: its keys so far, as `a, a.b, c`.
    listed: Vec<u16>,
}

impl Route {
    pub fn depth(&self) -> usize {
        self.levels.len()
    }

    /// Leaves the containers that are deeper than `depth`.
    pub fn leave_to(&mut self, depth: usize) {
        self.levels.truncate(depth);
    }

    /// Decides on the next value, given its first byte and, inside an object, its key.
    pub fn turn(&mut self, options: &Options, key: Option<&[u16]>, first_byte: u8) -> Turn {
        let queries = options.queries();
        let depth = self.levels.len();
        let is_container = first_byte == b'{' || first_byte == b'[';
        let (candidates, label) = match self.levels.last_mut() {
            Some(level) => {
                level.count += 1;
                (level.paths, key.map_or(Label::Index(level.count - 1), Label::Key))
            }
            None => (PathSet::MAX, Label::Index(0)),
        };
        if depth == 0 {
            self.start_document(queries);
        } else if options.has_named_paths() || self.lacks_a_path() {
            self.remember_member(key, candidates);
        }

        let mut inner = 0;
        for (index, query) in queries.iter().enumerate() {
            let (steps, bit) = (query.steps(), 1 << index);
            if candidates & bit == 0 || (depth > 0 && !query.selects(depth - 1, label)) {
                continue;
            }
            match steps.get(depth) {
                // The host refuses paths that overlap, so no other can want this value.
                None => {
                    self.lacking &= !bit;
                    return Turn::Match(index);
                }
                // A `null` where the rows should be is no empty table.
                Some(_) if !is_container => continue,
                Some(Step::Any) => self.lacking &= !bit,
                Some(_) => {}
            }
            inner |= bit;
        }
        if inner == 0 {
            return Turn::Skip;
        }
        self.levels.push(Level { paths: inner, ..Level::default() });
        Turn::Enter
    }

    /// Call this too for an input with no document, which lacks every required path.
    pub fn start_document(&mut self, queries: &[Query]) {
        self.listed.clear();
        self.lacking = 0;
        for (index, query) in queries.iter().enumerate() {
            self.lacking |= PathSet::from(query.is_required) << index;
        }
    }

    fn remember_member(&mut self, key: Option<&[u16]>, candidates: PathSet) {
        let innermost = self.levels.len() - 1;
        self.levels[innermost].key = key.map(<[u16]>::to_vec);
        self.told = self.told.min(innermost);
        if key.is_none() || self.lacking & candidates == 0 || self.listed.len() >= LISTED_UNITS {
            return;
        }
        let mut separator: &[u16] = if self.listed.is_empty() { &[] } else { &[b',' as u16, b' ' as u16] };
        for key in self.levels.iter().filter_map(|level| level.key.as_deref()) {
            self.listed.extend_from_slice(separator);
            self.listed.extend_from_slice(&key[..key.len().min(LISTED_KEY_UNITS)]);
            separator = &[super::DOT];
        }
    }

    /// Whether the host may be told the next key, which must then be kept whole.
    pub fn may_tell_key(&self, options: &Options) -> bool {
        let Some(level) = self.levels.last().filter(|_| options.has_named_paths()) else { return false };
        let is_wildcard = |query: &Query| matches!(query.steps()[self.levels.len() - 1], Step::Any);
        options.queries().iter().enumerate().any(|(index, query)| level.paths >> index & 1 == 1 && is_wildcard(query))
    }

    /// How many units of any other key are enough: to show that it is no name of a path, and to list it.
    pub fn key_units_needed(options: &Options) -> usize {
        let steps = options.queries().iter().flat_map(Query::steps);
        steps.map(Step::name_length).fold(LISTED_KEY_UNITS, usize::max) + 1
    }

    /// Says which named path the last value matched, and where it was. Only the steps that have changed since the last
    /// match are written, or one long key above many matches would be copied for each.
    pub fn tell(&mut self, path: usize, tape: &mut Tape) {
        let kept = self.told.min(self.levels.len());
        tape.push_cold(Tag::Note, PathNote::Match as usize);
        tape.words.extend(&[path as u32, kept as u32, self.levels.len() as u32]);
        for level in &self.levels[kept..] {
            if let Some(key) = &level.key {
                tape.units(key);
            } else {
                tape.doubles.extend(&[(level.count - 1) as f64]);
                tape.push_cold(Tag::Double, 0);
            }
        }
        self.told = self.levels.len();
    }

    pub fn lacks_a_path(&self) -> bool {
        self.lacking != 0
    }

    /// At the end of a document, at `at`: fails if it lacked a required path, after saying which and what it had.
    pub fn end_document(&self, at: usize, tape: &mut Tape) -> Result<(), Fault> {
        if !self.lacks_a_path() {
            return Ok(());
        }
        tape.push_cold(Tag::Note, PathNote::Lack as usize);
        tape.words.extend(&[self.lacking.trailing_zeros()]);
        tape.units(&self.listed);
        Err(Fault::new(Reason::MissingEndMarker, at))
    }
}
