//! Reads indexed rows again: their records, their text, and their fields.

use super::batch::write_otlp_attributes;
use super::facts::guessed_time;
use super::finder::{Finder, Node};
use super::layout::Layout;
use super::line::Line;
use super::row::{BAD, HIDES_TEXT, IN_BATCH, INHERITS, Row, TEXT, WRAPPED};
use super::text::{decode_record, decode_string, remove_control_sequences, write_on_one_line, write_string};
use super::value::{Members, Value};
use super::wrapper::{Event, Piece, Unwrapper, may_be_docker};
use crate::json::{Rules, peek, skip_space, utf8};
use alloc::vec::Vec;

pub struct Reader {
    pub rules: Rules,
    pub layout: Option<Layout>,
    pub unwrapper: Unwrapper,
    buffers: Buffers,
}

/// Room for what is made of a row, where its own bytes do not hold that.
#[derive(Default)]
struct Buffers {
    uncoloured: Vec<u8>,
    json: Vec<u8>,
    text: Vec<u8>,
}

/// A dotted field to read from each row.
pub struct Field {
    finder: Finder,
    node: Node,
    /// The rest of a name that starts with `wrapper.`.
    in_wrapper: Option<Node>,
    /// Where a record of OTLP has its other fields.
    otlp_lists: [Node; 2],
    /// It stands for the row's message, whichever field holds that.
    is_message: bool,
    /// The message as a JSON string.
    pub(crate) made: Vec<u8>,
}

impl Field {
    /// Under a layout, `message` is the row's message unless `is_literal`.
    pub fn new(name: &[u8], is_literal: bool) -> Self {
        let mut finder = Finder::default();
        let node = finder.add(name);
        let in_wrapper = name.strip_prefix(b"wrapper.").map(|rest| finder.add(rest));
        let otlp_lists = [finder.add(b"attributes"), finder.add(b"body")];
        Self { finder, node, in_wrapper, otlp_lists, is_message: !is_literal && name == b"message", made: Vec::new() }
    }

    fn find<'a>(&mut self, bytes: &'a [u8], node: Node, rules: &Rules) -> Option<Value<'a>> {
        self.finder.walk(bytes, 0, rules).ok()?;
        Some(Value { bytes, at: self.finder.value_at(node)? })
    }
}

/// A row, opened.
struct Opened<'a> {
    row: Row<'a>,
    /// All that the application wrote.
    written: &'a [u8],
    /// The same, without the prefix that lenient rules may drop.
    text: &'a [u8],
    piece: Option<Piece<'a>>,
}

/// Whether the row's wrapper is an [`Event`], which unlike the others is not made of lines.
fn is_event(row: Row) -> bool {
    row.is(WRAPPED) && row.bytes().trim_ascii_start().starts_with(b"{") && !may_be_docker(row.bytes())
}

fn value_in(bytes: &[u8]) -> Value<'_> {
    Value { bytes, at: skip_space(bytes, 0, false) }
}

impl<'a> Opened<'a> {
    #[inline(never)]
    fn new(unwrapper: &'a mut Unwrapper, row: Row<'a>, rules: Rules) -> Self {
        let unwrapped = match is_event(row).then(|| Event::read(value_in(row.bytes()))).flatten() {
            Some(event) => Some(unwrapper.unwrap_event(&event)),
            None => row.is(WRAPPED).then(|| unwrapper.unwrap(row.bytes())),
        };
        let (written, piece) = unwrapped.map_or((row.bytes(), None), |row| (row.text, Some(row.first)));
        let may_have_prefix = rules.lenient && !row.is(BAD) && peek(written, 0) != b'{';
        let start = if may_have_prefix { Finder::default().walk_line(written, rules).unwrap_or(0) } else { 0 };
        Self { row, written, text: &written[start..], piece }
    }

    /// It is no JSON, and not nearly so. A record that has a `NaN`, or is in another encoding, still has fields.
    fn is_text(&self) -> bool {
        self.row.is(BAD) && self.row.is(INHERITS | TEXT)
    }

    /// Its record, and perhaps bytes after that.
    fn json(&self) -> &'a [u8] {
        if self.piece.is_some() { self.text } else { &self.row.rest[self.row.length - self.text.len()..] }
    }

    fn has_wrapper(&self) -> bool {
        self.piece.is_some() || self.row.batch.len() > "{}".len()
    }

    fn write_wrapper(&self, out: &mut Vec<u8>) {
        let mut members = Members::open(out);
        members.copy(value_in(self.row.batch), None);
        if let Some(piece) = self.piece {
            piece.write_members(&mut members);
        }
        members.close();
    }

    /// As a JSON object: the pairs of a line of text, or the attributes of a record of OTLP.
    fn attributes<'b>(&self, Buffers { uncoloured, json, .. }: &'b mut Buffers) -> Option<&'b [u8]> {
        json.clear();
        let has_any = if self.row.is(TEXT) {
            matches!(Line::read(self.text, uncoloured), Line::Entry(entry) if entry.write_attributes(json))
        } else {
            !self.row.is(BAD) && write_otlp_attributes(value_in(self.text), json)
        };
        has_any.then_some(json)
    }

    /// The text of its message.
    fn message(&self, layout: &mut Layout, rules: &Rules, buffers: &'a mut Buffers) -> Option<&'a [u8]> {
        let mut message_in = |json| layout.finder.walk(json, 0, rules).ok().and_then(|_| layout.record(json).message());
        let Buffers { uncoloured, json, text } = buffers;
        json.clear();
        let (value, _) = if self.row.is(TEXT) {
            let Line::Entry(entry) = Line::read(self.text, uncoloured) else { return None };
            let has_pairs = entry.is_logfmt() && entry.write_attributes(json);
            let Some(found) = has_pairs.then(|| message_in(json)).flatten() else { return Some(entry.rest) };
            found
        } else if self.is_text() {
            return Some(self.text);
        } else if let Some(found) = message_in(self.json()) {
            found
        } else {
            (self.row.is(IN_BATCH) && write_otlp_attributes(value_in(self.text), json)).then_some(())?;
            message_in(json)?
        };
        if value.first_byte() == b'"' {
            return value.text(text);
        }
        text.clear();
        write_journal_text(value, text);
        Some(text)
    }
}

/// Appends the text of one of journald's arrays. It holds bytes, or values that are each a string or an array of bytes.
fn write_journal_text(array: Value, out: &mut Vec<u8>) {
    let byte_of = |number: Value| {
        number.json().iter().fold(0_u8, |sum, digit| sum.wrapping_mul(10).wrapping_add(digit.wrapping_sub(b'0')))
    };
    for (place, item) in array.items().enumerate() {
        if place > 0 && matches!(item.first_byte(), b'"' | b'[') {
            out.push(b'\n');
        }
        match item.first_byte() {
            b'"' => decode_string(item.bytes, item.at + 1, out),
            b'[' => out.extend(item.items().map(byte_of)),
            b'0'..=b'9' => out.push(byte_of(item)),
            _ => {}
        }
    }
}

impl Reader {
    pub fn new(rules: Rules, layout: Option<Layout>) -> Self {
        let rules = Rules { single_line: false, ..rules };
        Self { rules, layout, unwrapper: Unwrapper::default(), buffers: Buffers::default() }
    }

    /// Lenient rules read alike all that strict ones accept, and also find the fields of a record with a NaN.
    fn rules_for_fields(&self) -> Rules {
        Rules { lenient: true, ..self.rules }
    }

    /// The text of the row's message, under a layout.
    pub fn message<'a>(&'a mut self, row: Row<'a>) -> Option<&'a [u8]> {
        let rules = &self.rules_for_fields();
        Opened::new(&mut self.unwrapper, row, self.rules).message(self.layout.as_mut()?, rules, &mut self.buffers)
    }

    /// Looks in the row's record, then among its attributes, and then among those of its resource.
    #[inline(never)]
    pub fn value<'a>(&'a mut self, row: Row<'a>, field: &'a mut Field) -> Option<Value<'a>> {
        if field.is_message && self.layout.is_some() {
            field.made.clear();
            write_string(self.message(row)?, &mut field.made);
            return Some(Value { bytes: &field.made, at: 0 });
        }
        let rules = &self.rules_for_fields();
        let opened = Opened::new(&mut self.unwrapper, row, self.rules);
        if let Some(node) = field.in_wrapper.filter(|_| opened.has_wrapper()) {
            self.buffers.json.clear();
            opened.write_wrapper(&mut self.buffers.json);
            return field.find(&self.buffers.json, node, rules);
        }
        if self.layout.is_none() {
            return if row.is(BAD) { None } else { field.find(opened.json(), field.node, rules) };
        }
        if !opened.is_text() {
            let own = field.find(opened.json(), field.node, rules);
            let may_be_otlp = || field.otlp_lists.iter().any(|&node| field.finder.value_at(node).is_some());
            if own.is_some() || !(row.is(IN_BATCH) || may_be_otlp()) {
                return own;
            }
        }
        let attributes = opened.attributes(&mut self.buffers)?;
        field.find(attributes, field.node, rules).or_else(|| field.find(row.batch, field.node, rules))
    }

    /// Appends what the application wrote, on one line.
    pub fn write_record(&mut self, row: Row, out: &mut Vec<u8>) {
        let Opened { text, .. } = Opened::new(&mut self.unwrapper, row, self.rules);
        if row.is(BAD) && !text.contains(&b'\n') { out.extend_from_slice(text) } else { write_on_one_line(text, out) }
    }

    /// As [`Self::write_record`], but an object gains its wrapper and its attributes as members, for `where` to test.
    pub fn write_record_with_wrapper(&mut self, row: Row, out: &mut Vec<u8>) {
        let opened = Opened::new(&mut self.unwrapper, row, self.rules);
        let record = value_in(opened.text);
        if !opened.has_wrapper() || record.first_byte() != b'{' {
            return write_on_one_line(opened.text, out);
        }
        // Of two members with one name, the later counts.
        let mut members = Members::open(out);
        opened.write_wrapper(members.key(b"wrapper"));
        if let Some(attributes) = opened.attributes(&mut self.buffers) {
            members.copy(value_in(row.batch), None);
            members.copy(value_in(attributes), None);
        }
        members.copy(record, None);
        members.close();
    }

    /// Appends the row's own lines, each with a line end. An indented record becomes one line.
    pub fn write_lines(&mut self, row: Row, out: &mut Vec<u8>) {
        if row.is(WRAPPED) && !is_event(row) {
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
        let opened = Opened::new(&mut self.unwrapper, row, self.rules);
        let Opened { written, text, piece, .. } = opened;
        if opened.has_wrapper() && (row.is(IN_BATCH) || is_event(row)) {
            self.buffers.json.clear();
            opened.write_wrapper(&mut self.buffers.json);
            decode_record(&self.buffers.json, out);
            out.push(b' ');
        } else if let Some(Piece { pod, container, time, stream, .. }) = piece {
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
            if let Some(layout) = self.layout.as_mut().filter(|_| row.is(HIDES_TEXT) && !row.is(IN_BATCH))
                && layout.finder.walk(text, 0, rules).is_ok()
                && let Some((array, _)) = layout.record(text).message().filter(|(value, _)| value.first_byte() == b'[')
            {
                write_journal_text(array, out);
                utf8::repair(out);
            }
        }
        if removes_colours {
            remove_control_sequences(out);
        }
    }

    /// Appends a JSON object with the row's `message`, `wrapper` and `attributes`, and the `fields` that its layout came
    /// from.
    pub fn describe(&mut self, row: Row, out: &mut Vec<u8>) {
        let rules = &self.rules_for_fields();
        let opened = Opened::new(&mut self.unwrapper, row, self.rules);
        let Some(layout) = &mut self.layout else { return out.extend_from_slice(b"{}") };
        let mut members = Members::open(out);
        if opened.has_wrapper() {
            opened.write_wrapper(members.key(b"wrapper"));
        }
        let attributes = opened.attributes(&mut self.buffers);
        if let Some(attributes) = attributes {
            members.key(b"attributes").extend_from_slice(attributes);
        }
        let record = if row.is(INHERITS | TEXT) { attributes } else { Some(opened.text) };
        if let Some(json) = record.filter(|json| layout.finder.walk(json, 0, rules).is_ok()) {
            write_fields(layout, json, members.key(b"fields"));
        }
        if let Some(message) = opened.message(layout, rules, &mut self.buffers) {
            write_string(message, members.key(b"message"));
        }
        members.close();
    }
}

/// Appends an object with the fields that gave the time, level and message of the record that was just walked.
fn write_fields(layout: &Layout, json: &[u8], out: &mut Vec<u8>) {
    let (record, scratch) = (layout.record(json), &mut Vec::new());
    let name_of = |node| layout.finder.name(node);
    let time = record.time(scratch).map(|(_, node)| name_of(node));
    let time = time.or_else(|| Some(guessed_time(record, &mut value_in(json).members(), scratch)?.1));
    let level = record.stated_level(scratch).filter(|_| !record.is_at_unwritten_info()).map(|(_, node)| name_of(node));
    let mut fields = Members::open(out);
    for (role, name) in [("time", time), ("level", level), ("message", record.message().map(|(_, node)| name_of(node)))]
    {
        if let Some(name) = name {
            write_string(name, fields.key(role.as_bytes()));
        }
    }
    fields.close();
}
