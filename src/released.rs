//! What release 0.1.0 made public and the crate itself no longer uses. Programs written against it still compile.

pub mod log;

use crate::arena::Arena;
use crate::json::number::Literal;
use crate::json::{peek, string};
use crate::query::outline::{Node, Outline};
use crate::query::path::{Label, Step};
use crate::tape::{Tag, Tape};

impl Tag {
    /// Another name for [`Tag::Literal`].
    #[allow(non_upper_case_globals)]
    pub const Word: Self = Self::Literal;
}

impl Tape {
    /// Another name for [`Tape::literal`].
    pub fn word(&mut self, literal: Literal) {
        self.literal(literal);
    }
}

/// Appends where each match inside `node` starts. It recurses once per step, not per level of the input.
pub fn find_matches(
    steps: &[Step],
    bytes: &[u8],
    outline: &Outline,
    node: Node,
    scratch: &mut Arena<u16>,
    matches: &mut Arena<u32>,
) {
    let Some((step, later)) = steps.split_first() else {
        return matches.extend(&[node.start as u32]);
    };
    for (index, child) in (0..).zip(outline.children(node)) {
        let label = match peek(bytes, node.start) {
            b'{' => Label::Key(string::decode_valid(bytes, child.key_start, scratch)),
            _ => Label::Index(index),
        };
        if step.selects(label) {
            find_matches(later, bytes, outline, child, scratch, matches);
        }
    }
}
