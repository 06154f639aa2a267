//! `pick`: copies the wanted members of an object into a smaller JSON text, which is then built like any other.
//!
//! A member's *name* is the keys that lead to it, joined by dots. It is wanted whole if that is a field, and in part
//! if that is the start of one. An item's key is its index, and the picked items of an array make an object with those
//! keys: an array would have to invent values for the items before them.

use super::DOT;
use super::outline::{Interest, Node, Outline};
use super::text_set::TextSet;
use crate::arena::Arena;
use crate::json::{Rules, peek, string};
use alloc::vec::Vec;

/// The fields to pick, arranged so that a member is looked up once however many there are.
pub struct Selection {
    fields: TextSet,
    /// Each field, and each run of its first parts.
    starts: TextSet,
}

impl Selection {
    pub fn new(fields: &[impl AsRef<[u16]>]) -> Self {
        let parts = fields.iter().map(|field| 1 + field.as_ref().iter().filter(|&&unit| unit == DOT).count());
        let mut selection = Self { fields: TextSet::with_room(fields.len()), starts: TextSet::with_room(parts.sum()) };
        for field in fields.iter().map(AsRef::as_ref) {
            selection.fields.insert(field);
            for end in (0..=field.len()).filter(|&end| field.get(end).is_none_or(|&unit| unit == DOT)) {
                selection.starts.insert(&field[..end]);
            }
        }
        selection
    }
}

pub struct Picker<'a> {
    pub bytes: &'a [u8],
    pub rules: &'a Rules,
    pub outline: &'a Outline,
    /// Finds where values end, which `outline` does not note.
    pub measurer: &'a mut Outline,
    pub out: &'a mut Arena<u8>,
}

/// Where in a selection the picker is.
struct Search<'a> {
    selection: &'a Selection,
    /// The name of the member being looked at.
    name: Arena<u16>,
    /// For each of the selection's starts, where it was last put in a list of members. It may be stale.
    places: Vec<usize>,
}

struct Wanted {
    /// Its name's id among the selection's starts.
    id: usize,
    node: Node,
    /// Its index, if it is an item of an array.
    index: Option<usize>,
}

impl Picker<'_> {
    /// Writes an object with the `fields` of `node`, and tells whether it has any.
    pub fn write_object(&mut self, node: Node, fields: &[&[u16]]) -> bool {
        self.write_selection(node, &Selection::new(fields))
    }

    /// The same, for fields that serve many records.
    pub fn write_selection(&mut self, node: Node, selection: &Selection) -> bool {
        let places = alloc::vec![0; selection.starts.id_limit()];
        self.write_members(node, &mut Search { selection, name: Arena::default(), places })
    }

    fn write_members(&mut self, node: Node, search: &mut Search) -> bool {
        self.out.extend(b"{");
        let empty = self.out.used();
        let outer_length = search.name.used();
        for Wanted { node: member, index, .. } in self.wanted_members(node, search) {
            let before = self.out.used();
            if before > empty {
                self.out.extend(b",");
            }
            let name = self.name_of(member, index, outer_length, &mut search.name);
            if index.is_some() {
                self.out.extend(b"\"");
                name[outer_length..].iter().for_each(|&digit| self.out.extend(&[digit as u8]));
                self.out.extend(b"\":");
            } else {
                self.out.extend(&self.bytes[member.key_start - 1..member.start]);
            }
            if search.selection.fields.id_of(name).is_some() {
                self.copy_value(member.start);
                continue;
            }
            search.name.extend(&[DOT]);
            if !self.write_members(member, search) {
                self.out.truncate(before);
            }
        }
        let has_members = self.out.used() > empty;
        self.out.extend(b"}");
        has_members
    }

    /// Puts a member's key after the first `outer_length` units of `name`.
    #[inline(never)]
    fn name_of<'n>(
        &self,
        member: Node,
        index: Option<usize>,
        outer_length: usize,
        name: &'n mut Arena<u16>,
    ) -> &'n [u16] {
        name.truncate(outer_length);
        if let Some(index) = index {
            append_digits(index, name);
        } else {
            let decoded = string::decode_wide(self.bytes, member.key_start, &Rules::ANY_STRING, name);
            debug_assert!(decoded.is_ok());
        }
        name.as_slice()
    }

    /// As in `JSON.parse`, a duplicate key has the place of the first and the value of the last.
    fn wanted_members(&self, node: Node, search: &mut Search) -> Vec<Wanted> {
        let mut members: Vec<Wanted> = Vec::new();
        let is_array = match peek(self.bytes, node.start) {
            b'{' => false,
            b'[' => true,
            _ => return members,
        };
        let outer_length = search.name.used();
        for (place, node) in self.outline.children(node).enumerate() {
            let index = is_array.then_some(place);
            let Some(id) = search.selection.starts.id_of(self.name_of(node, index, outer_length, &mut search.name))
            else {
                continue;
            };
            match members.get_mut(search.places[id]).filter(|earlier| earlier.id == id) {
                Some(earlier) => earlier.node = node,
                None => {
                    search.places[id] = members.len();
                    members.push(Wanted { id, node, index });
                }
            }
        }
        members
    }

    fn copy_value(&mut self, start: usize) {
        if let Ok(end) = self.measurer.draw(self.bytes, start, self.rules, &Interest::default()) {
            self.out.extend(&self.bytes[start..end]);
        }
    }
}

fn append_digits(number: usize, name: &mut Arena<u16>) {
    if number >= 10 {
        append_digits(number / 10, name);
    }
    name.extend(&[u16::from(b'0') + (number % 10) as u16]);
}
