//! A line of text, read by rules that know no one program.
//!
//! It is one of three things. An *entry* has a time, a level or attributes of its own, and takes nothing from the lines
//! before it. The start of a [`crash`] takes their time, and is at least an error. Any other line goes on with them.

mod access;
pub mod crash;
mod head;
pub mod logfmt;
mod stamp;

use super::level::Level;
use super::text::{ESCAPE, remove_control_sequences};
use super::time::Time;
use super::value::Members;
use crate::json::peek;
use crate::json::simd::{Block, WIDTH};
use access::Access;
use alloc::vec::Vec;
use stamp::Stamp;

pub enum Line<'a> {
    Entry(Entry<'a>),
    Crash,
    Continuation,
}

pub struct Entry<'a> {
    pub time: Option<Time>,
    pub level: Option<Level>,
    /// What follows the time and the level. It may be logfmt, with a message among its pairs.
    pub rest: &'a [u8],
    form: Form<'a>,
}

enum Form<'a> {
    /// It has a [`head`].
    Headed,
    Logfmt,
    Access(Access<'a>),
}

impl<'a> Line<'a> {
    /// A line with colour codes near its start is read without them, from `uncoloured`.
    pub fn read(mut text: &'a [u8], uncoloured: &'a mut Vec<u8>) -> Self {
        let has_escape = |block: usize| Block::load(text, block * WIDTH).either(ESCAPE, ESCAPE) != 0;
        if (0..3).any(has_escape) {
            uncoloured.clear();
            uncoloured.extend_from_slice(text);
            remove_control_sequences(uncoloured);
            text = uncoloured;
        }
        let first_stamp = if peek(text, 0).is_ascii_lowercase() { None } else { Stamp::read(text, 0) };
        if first_stamp.is_none() {
            if logfmt::starts(text) {
                return Self::of_logfmt(text);
            }
            if crash::starts(text) {
                return Self::Crash;
            }
            // Stack frames and printed objects are indented. One space may only pad a level's name.
            if matches!(text, [b'\t', ..] | [b' ', b' ' | b'\t', ..]) {
                return Self::Continuation;
            }
            if let Some(access) = Access::read(text) {
                let (time, level) = (access.time, Level::from_status(access.status));
                return Self::Entry(Entry { time, level, rest: access.request, form: Form::Access(access) });
            }
        }
        match head::read(text, first_stamp) {
            Self::Continuation if logfmt::has_level(text) => Self::of_logfmt(text),
            line => line,
        }
    }

    fn of_logfmt(text: &'a [u8]) -> Self {
        Self::Entry(Entry { time: None, level: None, rest: text, form: Form::Logfmt })
    }
}

impl Entry<'_> {
    pub fn is_logfmt(&self) -> bool {
        match self.form {
            Form::Headed => logfmt::starts(self.rest),
            Form::Logfmt => true,
            Form::Access(_) => false,
        }
    }

    /// Appends them as a JSON object, and returns whether it has any.
    pub fn write_attributes(&self, out: &mut Vec<u8>) -> bool {
        match &self.form {
            Form::Access(access) => access.write(Members::open(out)),
            _ if self.is_logfmt() => logfmt::write(self.rest, Members::open(out)),
            _ => return false,
        }
        true
    }
}
