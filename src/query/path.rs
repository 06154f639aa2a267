//! The steps of a JSONPath.

use alloc::vec::Vec;

#[doc(hidden)]
pub use crate::released::find_matches;

/// One step from a container to the values in it.
pub enum Step {
    /// Every item of an array, and every member of an object.
    Any,
    /// The item of an array at this index.
    Index(u64),
    /// The members of an object that have this key, in UTF-16.
    Name(Vec<u16>),
}

/// How a value is reached from its container.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub enum Label<'a> {
    Index(u64),
    Key(&'a [u16]),
}

#[doc(hidden)]
impl Step {
    pub fn name_length(&self) -> usize {
        if let Self::Name(name) = self { name.len() } else { 0 }
    }

    pub fn selects(&self, label: Label) -> bool {
        match (self, label) {
            (Self::Any, _) => true,
            (Self::Index(wanted), Label::Index(index)) => *wanted == index,
            (Self::Name(wanted), Label::Key(key)) => wanted == key,
            _ => false,
        }
    }
}
