//! Takes apart JSON that a walk has accepted, and writes objects.

use super::text::{scalar_text, write_on_one_line, write_string};
use crate::json::{Rules, peek, skip_space, string};
use alloc::vec::Vec;

/// A valid JSON value, which starts at `at`.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub bytes: &'a [u8],
    pub at: usize,
}

impl<'a> Value<'a> {
    #[inline(always)]
    pub(crate) fn first_byte(self) -> u8 {
        peek(self.bytes, self.at)
    }

    /// As [`scalar_text`].
    #[inline(always)]
    pub(crate) fn text<'s>(self, scratch: &'s mut Vec<u8>) -> Option<&'s [u8]>
    where
        'a: 's,
    {
        scalar_text(self.bytes, self.at, scratch)
    }

    /// The index after it.
    pub(crate) fn end(self) -> usize {
        let Self { bytes, mut at } = self;
        let mut depth = 0;
        while at < bytes.len() {
            let byte = bytes[at];
            if depth == 0 && (byte <= b' ' || matches!(byte, b',' | b'}' | b']')) {
                break;
            }
            at += 1;
            match byte {
                b'"' => at = string::skip(bytes, at, &Rules::ANY_STRING).map_or(bytes.len(), |(end, _)| end),
                b'{' | b'[' => depth += 1,
                b'}' | b']' => depth -= 1,
                _ => continue,
            }
            if depth == 0 {
                break;
            }
        }
        at
    }

    /// As it is written.
    pub(crate) fn json(self) -> &'a [u8] {
        &self.bytes[self.at..self.end()]
    }

    /// An array's items. Any other value has none.
    pub(crate) fn items(self) -> Parts<'a> {
        self.parts(b'[')
    }

    /// An object's values, each after its key as that is written between its quotes. Any other value has none.
    pub(crate) fn members(self) -> impl Iterator<Item = (&'a [u8], Self)> {
        let mut parts = self.parts(b'{');
        core::iter::from_fn(move || {
            let quoted = parts.next()?.json();
            Some((quoted.get(1..quoted.len() - 1)?, parts.next()?))
        })
    }

    pub(crate) fn member(self, name: &[u8]) -> Option<Self> {
        self.members().find(|&(key, _)| key == name).map(|(_, value)| value)
    }

    fn parts(self, bracket: u8) -> Parts<'a> {
        let at = if self.first_byte() == bracket { self.at } else { self.bytes.len() };
        Parts { last: Self { at, ..self }, has_started: false }
    }
}

/// The keys and values in a container. The end of one is not looked for until the next is wanted.
pub struct Parts<'a> {
    last: Value<'a>,
    has_started: bool,
}

impl<'a> Iterator for Parts<'a> {
    type Item = Value<'a>;

    #[inline(never)]
    fn next(&mut self) -> Option<Value<'a>> {
        let bytes = self.last.bytes;
        let mark = if self.has_started { skip_space(bytes, self.last.end(), false) } else { self.last.at };
        let at = skip_space(bytes, mark + 1, false);
        if [mark, at].iter().any(|&at| matches!(peek(bytes, at), 0 | b'}' | b']')) {
            return None;
        }
        (self.last.at, self.has_started) = (at, true);
        Some(self.last)
    }
}

/// Writes a JSON object on one line.
pub struct Members<'a> {
    out: &'a mut Vec<u8>,
    is_empty: bool,
}

impl<'a> Members<'a> {
    pub(crate) fn open(out: &'a mut Vec<u8>) -> Self {
        out.push(b'{');
        Self { out, is_empty: true }
    }

    /// Returns where the member's value is to be written.
    pub(crate) fn key(&mut self, name: &[u8]) -> &mut Vec<u8> {
        write_string(name, self.next());
        self.out.push(b':');
        self.out
    }

    /// As [`Self::key`], for a name as [`Value::members`] gives it.
    pub(crate) fn written_key(&mut self, name: &[u8]) -> &mut Vec<u8> {
        self.next().push(b'"');
        self.out.extend_from_slice(name);
        self.out.extend_from_slice(b"\":");
        self.out
    }

    /// Copies the members of `object`, but for those with the name `left_out`.
    pub(crate) fn copy(&mut self, object: Value, left_out: Option<&[u8]>) {
        for (name, value) in object.members().filter(|&(name, _)| Some(name) != left_out) {
            write_on_one_line(value.json(), self.written_key(name));
        }
    }

    pub(crate) fn close(self) {
        self.out.push(b'}');
    }

    fn next(&mut self) -> &mut Vec<u8> {
        if !core::mem::take(&mut self.is_empty) {
            self.out.push(b',');
        }
        self.out
    }
}
