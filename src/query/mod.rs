//! What to keep of a record, decided on its bytes.

// `path` applies first, then `filter`, then `pick`. A `route` follows paths. The other two read an `outline` that the
// validating walk leaves behind. Names and operands are UTF-16, so that they compare as they do in JavaScript.

#[doc(hidden)]
pub mod filter;
mod operand_set;
#[doc(hidden)]
pub mod outline;
pub mod path;
#[doc(hidden)]
pub mod pick;
#[doc(hidden)]
pub mod route;
mod text_set;

use crate::json::string::{Units, plain_prefix};
use alloc::vec::Vec;
use filter::{Filter, Subject};
use operand_set::OperandSets;
use outline::Interest;
use path::{Label, Step};
use pick::Selection;

/// A dotted field name.
#[doc(hidden)]
pub type Field = Vec<u16>;

#[doc(hidden)]
#[derive(Default)]
pub struct Query {
    /// `None` and an empty path both select the whole record, but a path changes what `auto` detects.
    pub path: Option<Vec<Step>>,
    /// A document must have what comes before the path's first wildcard.
    pub is_required: bool,
    /// Queries whose paths do not overlap, in place of this one. The host is told where each match was.
    pub named_paths: Vec<Query>,
    /// The depths of the names that select an item of an array too, as `.0` does and `['0']` does not. This would be a
    /// kind of [`Step`] if released programs did not match on every kind.
    pub(crate) indexing_names: Vec<usize>,
    filter: Option<Filter>,
    operand_sets: OperandSets,
    pick: Option<Vec<Field>>,
    selection: Option<Selection>,
    /// The members that `filter` and `pick` may look at.
    interest: Interest,
}

impl Query {
    pub fn new(path: Option<Vec<Step>>, filter: Option<Filter>, pick: Option<Vec<Field>>) -> Self {
        let mut interest = Interest::default();
        if let Some(filter) = &filter {
            filter.add_fields_to(&mut interest);
        }
        for field in pick.iter().flatten() {
            interest.add_field(field);
        }
        let selection = pick.as_deref().map(Selection::new);
        let operand_sets = filter.as_ref().map(OperandSets::of).unwrap_or_default();
        Self { path, filter, operand_sets, pick, selection, interest, ..Self::default() }
    }

    pub fn steps(&self) -> &[Step] {
        self.path.as_deref().unwrap_or_default()
    }

    /// Whether the step at `depth` leads to the member with this label.
    fn selects(&self, depth: usize, label: Label) -> bool {
        match (&self.steps()[depth], label) {
            (Step::Name(name), Label::Index(index)) => {
                self.indexing_names.contains(&depth) && index_named(name).is_some_and(|named| named as u64 == index)
            }
            (step, _) => step.selects(label),
        }
    }

    pub fn filter(&self) -> Option<&Filter> {
        self.filter.as_ref()
    }

    /// Whether the subject passes the filter, if there is one.
    pub fn accepts(&self, subject: &mut Subject) -> bool {
        self.filter.as_ref().is_none_or(|filter| filter.accepts_with(&self.operand_sets, subject))
    }

    pub fn pick(&self) -> Option<&[Field]> {
        self.pick.as_deref()
    }

    pub fn selection(&self) -> Option<&Selection> {
        self.selection.as_ref()
    }

    /// What to outline of each value, or `None` if every value is kept whole.
    pub fn interest(&self) -> Option<&Interest> {
        (self.filter.is_some() || self.pick.is_some()).then_some(&self.interest)
    }
}

/// If the key whose text starts at `key_start` is `field` or its first parts: the key's length, and what is left.
#[inline(never)]
fn after_key<'a>(field: &'a [u16], bytes: &[u8], key_start: usize) -> Option<(usize, Remainder<'a>)> {
    let mut length = plain_prefix(bytes, key_start, field);
    for unit in Units::new(bytes, key_start + length) {
        field.get(length).filter(|&&wanted| wanted == unit)?;
        length += 1;
    }
    match field.get(length..)? {
        [] => Some((length, Remainder::Whole)),
        [DOT, inner @ ..] => Some((length, Remainder::Inner(inner))),
        _ => None,
    }
}

/// The item of an array that a name stands for. As in JavaScript, `01` stands for none.
pub(crate) fn index_named(name: &[u16]) -> Option<usize> {
    const ZERO: u16 = b'0' as u16;
    if matches!(name, [] | [ZERO, _, ..]) {
        return None;
    }
    name.iter().try_fold(0_usize, |index, &unit| {
        let digit = unit.checked_sub(ZERO).filter(|&digit| digit < 10)?;
        index.checked_mul(10)?.checked_add(digit.into())
    })
}

const DOT: u16 = b'.' as u16;

enum Remainder<'a> {
    Whole,
    Inner(&'a [u16]),
}
