//! Reads indexed rows again: their records, their text, and their fields.

use super::finder::{Finder, Node};
use super::layout::Layout;
use super::row::{BAD, HIDES_TEXT, INHERITS, Row, WRAPPED};
use super::text::{decode_record, remove_control_sequences, write_on_one_line, write_string};
use super::value::{Members, Value};
use super::wrapper::{Piece, Unwrapper};
use crate::json::{Rules, peek, string, utf8};
use alloc::vec::Vec;

pub struct Reader {
    pub rules: Rules,
    pub layout: Option<Layout>,
    pub unwrapper: Unwrapper,
}

/// A dotted field to read from each row.
pub struct Field {
    finder: Finder,
    node: Node,
    /// The rest of a name that starts with `wrapper.`.
    in_wrapper: Option<Node>,
    /// It stands for the row's message, whichever field holds that.
    is_message: bool,
    /// JSON that is made for the row, where its own bytes do not hold the value.
    made: Vec<u8>,
}

impl Field {
    /// Under a layout, `message` is the row's message unless `is_literal`.
    pub fn new(name: &[u8], is_literal: bool) -> Self {
        let mut finder = Finder::default();
        let node = finder.add(name);
        let in_wrapper = name.strip_prefix(b"wrapper.").map(|rest| finder.add(rest));
        Self { finder, node, in_wrapper, is_message: !is_literal && name == b"message", made: Vec::new() }
    }
}

/// A row, opened.
struct Opened<'a> {
    /// All that the application wrote.
    written: &'a [u8],
    /// The same, without the prefix that lenient rules may drop.
    text: &'a [u8],
    wrapper: Option<Piece<'a>>,
}

#[inline(never)]
fn open<'a>(unwrapper: &'a mut Unwrapper, row: Row<'a>, rules: Rules) -> Opened<'a> {
    let (written, wrapper) = if row.is(WRAPPED) {
        let unwrapped = unwrapper.unwrap(row.bytes());
        (unwrapped.text, Some(unwrapped.first))
    } else {
        (row.bytes(), None)
    };
    let may_have_prefix = rules.lenient && !row.is(BAD) && peek(written, 0) != b'{';
    Opened { written, text: if may_have_prefix { without_prefix(written, rules) } else { written }, wrapper }
}

fn without_prefix(line: &[u8], rules: Rules) -> &[u8] {
    &line[Finder::default().walk_line(line, rules).unwrap_or(0)..]
}

/// The row's message as a JSON string, which may be written to `made`.
fn message<'a>(
    layout: &mut Layout,
    text: &'a [u8],
    row: Row,
    rules: &Rules,
    made: &'a mut Vec<u8>,
) -> Option<Value<'a>> {
    made.clear();
    if row.is(BAD) && row.is(INHERITS) {
        write_string(text, made);
        return Some(Value { bytes: made, at: 0 });
    }
    layout.finder.walk(text, 0, rules).ok()?;
    let (at, _) = layout.message(text)?;
    if peek(text, at) == b'"' {
        return Some(Value { bytes: text, at });
    }
    write_string(&byte_array(&text[at..]), made);
    Some(Value { bytes: made, at: 0 })
}

/// The bytes of the array of numbers that starts `json`.
fn byte_array(json: &[u8]) -> Vec<u8> {
    let items = json.split(|&byte| byte == b']').next().unwrap_or_default();
    let numbers = items.split(|byte| !byte.is_ascii_digit()).filter(|digits| !digits.is_empty());
    numbers
        .map(|digits| digits.iter().fold(0_u8, |sum, digit| sum.wrapping_mul(10).wrapping_add(digit - b'0')))
        .collect()
}

impl Reader {
    pub fn new(rules: Rules, layout: Option<Layout>) -> Self {
        Self { rules: Rules { single_line: false, ..rules }, layout, unwrapper: Unwrapper::default() }
    }

    /// Lenient rules read alike all that strict ones accept, and also find the fields of a record with a NaN.
    pub fn rules_for_fields(&self) -> Rules {
        Rules { lenient: true, ..self.rules }
    }

    #[inline(never)]
    pub fn value<'a>(&'a mut self, row: Row<'a>, field: &'a mut Field) -> Option<Value<'a>> {
        let rules = &self.rules_for_fields();
        let Opened { text, wrapper, .. } = open(&mut self.unwrapper, row, self.rules);
        if let Some(layout) = self.layout.as_mut().filter(|_| field.is_message) {
            return message(layout, text, row, rules, &mut field.made);
        }
        let (bytes, node) = match (wrapper, field.in_wrapper) {
            (Some(piece), Some(node)) => {
                field.made.clear();
                piece.write_wrapper(&mut field.made);
                (field.made.as_slice(), node)
            }
            // Under a layout, a record that is nearly JSON, or in another encoding, still has fields.
            _ if row.is(BAD) && (row.is(INHERITS) || self.layout.is_none()) => return None,
            (Some(_), None) => (text, field.node),
            (None, _) => (&row.rest[row.length - text.len()..], field.node),
        };
        field.finder.walk(bytes, 0, rules).ok()?;
        Some(Value { bytes, at: field.finder.value_at(node)? })
    }

    /// Appends what the application wrote, on one line.
    pub fn write_record(&mut self, row: Row, out: &mut Vec<u8>) {
        let Opened { text, .. } = open(&mut self.unwrapper, row, self.rules);
        if row.is(BAD) && !text.contains(&b'\n') { out.extend_from_slice(text) } else { write_on_one_line(text, out) }
    }

    /// As [`Self::write_record`], but an object gains its wrapper as a member, for `where` to test.
    pub fn write_record_with_wrapper(&mut self, row: Row, out: &mut Vec<u8>) {
        let Opened { text, wrapper, .. } = open(&mut self.unwrapper, row, self.rules);
        let Some((piece, members)) = wrapper.zip(text.trim_ascii_start().strip_prefix(b"{")) else {
            return write_on_one_line(text, out);
        };
        out.extend_from_slice(b"{\"wrapper\":");
        piece.write_wrapper(out);
        if !members.trim_ascii_start().starts_with(b"}") {
            out.push(b',');
        }
        write_on_one_line(members, out);
    }

    /// Appends the row's own lines, each with a line end. An indented item of an array becomes one line.
    pub fn write_lines(&mut self, row: Row, out: &mut Vec<u8>) {
        if row.is(WRAPPED) {
            self.unwrapper.each_piece(row.bytes(), |line, _| {
                out.extend_from_slice(line);
                out.push(b'\n');
            });
            return;
        }
        if row.is(BAD) {
            out.extend_from_slice(row.bytes())
        } else {
            write_on_one_line(row.bytes(), out)
        }
        out.push(b'\n');
    }

    /// Replaces `out` with the text that a search sees: what the wrapper says, and the record with its escapes decoded.
    pub fn searchable_text(&mut self, row: Row, removes_colours: bool, out: &mut Vec<u8>) {
        let rules = &self.rules_for_fields();
        out.clear();
        let Opened { written, text, wrapper } = open(&mut self.unwrapper, row, self.rules);
        if let Some(Piece { pod, container, time, stream, .. }) = wrapper {
            for said in [pod, container, time, stream].into_iter().filter(|said| !said.is_empty()) {
                out.extend_from_slice(said);
                out.push(b' ');
            }
        }
        if row.is(BAD) {
            // Its backslashes are not escapes.
            out.extend_from_slice(text);
            utf8::repair(out);
        } else {
            out.extend_from_slice(&written[..written.len() - text.len()]);
            decode_record(text, out);
            if let Some(layout) = self.layout.as_mut().filter(|_| row.is(HIDES_TEXT))
                && layout.finder.walk(text, 0, rules).is_ok()
                && let Some((at, _)) = layout.message(text).filter(|&(at, _)| peek(text, at) == b'[')
            {
                let mut message = byte_array(&text[at..]);
                utf8::repair(&mut message);
                out.extend_from_slice(&message);
            }
        }
        if removes_colours {
            remove_control_sequences(out);
        }
    }

    /// Appends a JSON object with the row's `message`, its `wrapper`, and the `fields` that its layout came from.
    pub fn describe(&mut self, row: Row, out: &mut Vec<u8>) {
        let rules = &self.rules_for_fields();
        let Opened { text, wrapper, .. } = open(&mut self.unwrapper, row, self.rules);
        let Some(layout) = &mut self.layout else { return out.extend_from_slice(b"{}") };
        let mut members = Members::open(out);
        if let Some(Value { bytes, at }) = message(layout, text, row, rules, &mut Vec::new())
            && let Ok((end, _)) = string::skip(bytes, at + 1, &Rules::ANY_STRING)
        {
            write_on_one_line(&bytes[at..end], members.key(b"message"));
        }
        if let Some(piece) = wrapper {
            piece.write_wrapper(members.key(b"wrapper"));
        }
        if !row.is(INHERITS) {
            let scratch = &mut Vec::new();
            let sources = [
                ("time", layout.time(text, scratch).map(|(_, node)| node)),
                ("level", layout.stated_level(text, scratch).map(|(_, node)| node)),
                ("message", layout.message(text).map(|(_, node)| node)),
            ];
            let mut fields = Members::open(members.key(b"fields"));
            for (role, node) in sources {
                if let Some(node) = node {
                    write_string(layout.finder.name(node), fields.key(role.as_bytes()));
                }
            }
            fields.close();
        }
        members.close();
    }
}
