//! Server-Sent Events, by section 9.2 of the WHATWG HTML standard.
//!
//! No line is kept whole: once its field is known, its bytes go straight to that field's buffer, or nowhere.

use super::cursor::Cursor;
use super::{Framer, hold, release};
use crate::fault::{Fault, MAX_QUOTED_BYTES, Position, Reason, Report};
use crate::json::pausable::Pausable;
use crate::json::simd::find_line_end;
use crate::json::{is_blank, is_line_end, is_space, utf8};
use crate::record::Emitter;
use crate::tape::Note;
use alloc::vec::Vec;
use core::ops::ControlFlow;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Field {
    Data,
    Event,
    Id,
    Retry,
    /// Not in the standard. See [`ExtraOptions::error_field`](crate::options::ExtraOptions::error_field).
    Error,
    Comment,
    Unknown,
}

const FIELDS: [(&[u8], Field); 5] = [
    (b"data", Field::Data),
    (b"event", Field::Event),
    (b"id", Field::Id),
    (b"retry", Field::Retry),
    (b"error", Field::Error),
];
/// The one name that starts with the same letter as an earlier one.
const ERROR_CANDIDATE: usize = 4;

/// Whether a field of the event has crossed the size limit.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Overflow {
    #[default]
    None,
    /// The event may yet turn out to be one that is skipped, so the report waits for its end.
    Unreported,
    Reported,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Line {
    /// This many bytes of the line are the start of the name of `FIELDS[candidate]`.
    Name {
        candidate: usize,
        length: usize,
    },
    /// Just after the colon, where one space is dropped.
    Colon(Field),
    Value(Field),
    /// A line that starts with `{`: an error body, collected up to its end.
    BareJson,
    #[default]
    Empty,
}

#[derive(Default)]
pub struct Sse {
    cursor: Cursor,
    knows_error_field: bool,
    line: Line,
    line_start: Position,
    /// Where the event's first field is.
    event_start: Option<Position>,
    data: Vec<u8>,
    has_data: bool,
    name: Vec<u8>,
    /// The event's id, which counts only once the event is finished.
    id: Option<Vec<u8>>,
    /// The value of an `id` or `retry` line.
    value: Vec<u8>,
    overflow: Overflow,
    /// A known field or a comment has shown that this is an event stream.
    is_sse: bool,
    /// A wanted event has had data.
    has_seen_record: bool,
    /// The start of what is not SSE, for the error that says so.
    foreign: Vec<u8>,
    bare_json: Pausable,
}

impl Sse {
    pub fn new(cursor: Cursor, knows_error_field: bool) -> Self {
        Self { cursor, knows_error_field, ..Self::default() }
    }

    /// Reads part of a line, without its line end.
    fn read(&mut self, mut text: &[u8], emitter: &mut Emitter) {
        loop {
            let Some((&byte, rest)) = text.split_first() else { return };
            self.line = match self.line {
                Line::Empty if byte == b':' => self.start_field(Field::Comment, emitter),
                Line::Empty => match FIELDS.iter().position(|(name, _)| name[0] == byte) {
                    Some(candidate) => Line::Name { candidate, length: 1 },
                    None => Line::Value(Field::Unknown),
                },
                Line::Name { candidate, length } => match FIELDS[candidate].0.get(length) {
                    Some(&letter) if letter == byte => Line::Name { candidate, length: length + 1 },
                    Some(b'v') if byte == b'r' && self.knows_error_field => {
                        Line::Name { candidate: ERROR_CANDIDATE, length: length + 1 }
                    }
                    None if byte == b':' => self.start_field(FIELDS[candidate].1, emitter),
                    _ => Line::Value(Field::Unknown),
                },
                Line::Colon(field) if byte == b' ' => Line::Value(field),
                Line::Colon(field) | Line::Value(field) => {
                    self.line = Line::Value(field);
                    return self.append(field, text, emitter);
                }
                Line::BareJson => return,
            };
            text = rest;
        }
    }

    fn start_field(&mut self, field: Field, emitter: &mut Emitter) -> Line {
        self.is_sse = true;
        if field == Field::Error {
            self.name = b"error".to_vec();
            return self.start_field(Field::Data, emitter);
        }
        match field {
            Field::Data if self.has_data => self.append(field, b"\n", emitter),
            Field::Data => self.has_data = true,
            Field::Event => self.name.clear(),
            _ => release(&mut self.value),
        }
        if matches!(field, Field::Data | Field::Event | Field::Id) {
            self.event_start.get_or_insert(self.line_start);
        }
        Line::Colon(field)
    }

    #[inline(never)]
    fn append(&mut self, field: Field, text: &[u8], emitter: &mut Emitter) {
        let options = emitter.options;
        // A limit meant for data must not cut a name, an id or the end marker.
        let field_limit = options.max_record_bytes.max(MAX_QUOTED_BYTES);
        let data_limit = options.max_record_bytes.max(options.end_marker.as_ref().map_or(0, Vec::len));
        let fits = match field {
            Field::Data | Field::Error => hold(&mut self.data, text, data_limit),
            Field::Event => hold(&mut self.name, text, field_limit),
            Field::Id | Field::Retry => hold(&mut self.value, text, field_limit),
            Field::Comment | Field::Unknown => true,
        };
        if !fits && self.overflow == Overflow::None {
            // A later `event` line can still make a skipped event a wanted one, so its report may have to wait.
            self.overflow = Overflow::Unreported;
            if field != Field::Event && self.is_wanted(emitter) {
                emitter.report_too_long(self.start(), &self.data);
                self.overflow = Overflow::Reported;
            }
        }
    }

    fn start(&self) -> Position {
        self.event_start.unwrap_or(self.line_start)
    }

    fn is_wanted(&self, emitter: &Emitter) -> bool {
        let name = if self.name.is_empty() { b"message" } else { self.name.as_slice() };
        emitter.options.events.as_ref().is_none_or(|events| events.iter().any(|wanted| wanted == name))
    }

    fn end_line(&mut self, emitter: &mut Emitter) -> ControlFlow<()> {
        if let Line::Name { candidate, length } = self.line
            && length == FIELDS[candidate].0.len()
        {
            self.line = self.start_field(FIELDS[candidate].1, emitter);
        }
        match core::mem::take(&mut self.line) {
            Line::Empty => return self.dispatch(false, emitter),
            Line::Colon(Field::Id) | Line::Value(Field::Id) if self.value.iter().all(|&byte| byte != 0) => {
                core::mem::swap(self.id.get_or_insert_default(), &mut self.value);
            }
            Line::Value(Field::Retry) if !self.value.is_empty() && self.value.iter().all(u8::is_ascii_digit) => {
                let delay = self.value.iter().fold(0.0, |sum, digit| sum * 10.0 + f64::from(digit - b'0'));
                if emitter.options.event_fields {
                    emitter.work.tape.note(Note::Retry);
                    emitter.work.tape.doubles.extend(&[delay]);
                }
            }
            _ => {}
        }
        ControlFlow::Continue(())
    }

    /// Finishes the event, at its blank line or, if `is_cut`, at the end of the input.
    #[inline(never)]
    fn dispatch(&mut self, is_cut: bool, emitter: &mut Emitter) -> ControlFlow<()> {
        if let Some(mut id) = self.id.take() {
            note_field(Note::EventId, &mut id, emitter);
        }
        let is_marker = emitter.options.end_marker.as_ref() == Some(&self.data);
        if self.has_data && is_marker && self.overflow == Overflow::None {
            if !self.has_seen_record {
                emitter.end_without_document();
            }
            emitter.work.tape.note(Note::EndMarker);
            return ControlFlow::Break(());
        }
        let is_wanted = self.is_wanted(emitter);
        self.has_seen_record = self.has_seen_record || (is_wanted && !is_blank(&self.data));
        let is_too_long = self.overflow != Overflow::None || self.data.len() > emitter.options.max_record_bytes;
        if is_too_long {
            if is_wanted && self.overflow != Overflow::Reported {
                emitter.report_too_long(self.start(), &self.data);
            }
        } else if is_cut && !self.has_whole_json(emitter) {
            let fault = Fault::new(Reason::Truncated, self.data.len());
            emitter.report(&Report::record(fault, self.start(), &self.data));
        } else if is_wanted && self.has_data {
            self.emit(emitter);
        }
        release(&mut self.data);
        release(&mut self.name);
        (self.has_data, self.event_start, self.overflow) = (false, None, Overflow::None);
        ControlFlow::Continue(())
    }

    /// Whether data that lacks its blank line is evidently all there.
    fn has_whole_json(&mut self, emitter: &mut Emitter) -> bool {
        let is_number = self.data.iter().rfind(|&&byte| !is_space(byte)).is_some_and(u8::is_ascii_digit);
        utf8::repair(&mut self.data);
        let end = emitter.work.validate(&self.data, 0, &emitter.options.rules());
        !emitter.options.text_payload && !is_number && end.is_ok_and(|end| is_blank(&self.data[end..]))
    }

    fn emit(&mut self, emitter: &mut Emitter) {
        let start = self.start();
        note_field(Note::EventName, &mut self.name, emitter);
        utf8::repair(&mut self.data);
        if self.data.len() > emitter.options.max_record_bytes {
            // Replacement characters are longer than the bytes that they replace.
            emitter.report_too_long(start, &self.data);
        } else if emitter.options.text_payload {
            emitter.work.tape.text(&self.data);
            emitter.end_value(start, &self.data);
        } else if !is_blank(&self.data)
            && let Err(fault) = emitter.emit_valid(&self.data, start)
        {
            emitter.report(&Report::record(fault, start, &self.data));
        }
    }

    /// Collects an error body until it is a whole value, or can no longer become one that an error can quote.
    fn read_bare_json(&mut self, bytes: &[u8], emitter: &mut Emitter) -> ControlFlow<()> {
        let mut at = self.foreign.len();
        let fits = hold(&mut self.foreign, bytes, MAX_QUOTED_BYTES);
        match self.bare_json.finish_value(&self.foreign, &mut at, &emitter.options.rules()) {
            Ok(false) if fits => return ControlFlow::Continue(()),
            Ok(true) => self.foreign.truncate(at),
            _ => {}
        }
        emitter.report(&Report::fatal(Reason::JsonInSse, self.line_start, &self.foreign));
        ControlFlow::Break(())
    }
}

fn note_field(note: Note, text: &mut Vec<u8>, emitter: &mut Emitter) {
    if emitter.options.event_fields {
        utf8::repair(text);
        emitter.work.tape.note(note);
        emitter.work.tape.text(text);
        emitter.work.tape.end_record();
    }
}

impl Framer for Sse {
    fn push(&mut self, mut bytes: &[u8], emitter: &mut Emitter) -> ControlFlow<()> {
        if !self.is_sse && self.line != Line::BareJson {
            hold(&mut self.foreign, bytes, MAX_QUOTED_BYTES);
        }
        while let Some(&byte) = bytes.first() {
            if self.line == Line::Empty {
                self.line_start = self.cursor.position;
                if byte == b'{' && !emitter.options.text_payload {
                    self.line = Line::BareJson;
                    self.foreign.clear();
                }
            }
            let mut length = 1;
            if self.line == Line::BareJson {
                return self.read_bare_json(bytes, emitter);
            } else if !is_line_end(byte) {
                length = find_line_end(bytes, 0).unwrap_or(bytes.len());
                self.read(&bytes[..length], emitter);
                self.cursor.advance_in_line(length);
            } else if self.cursor.end_line(byte) {
                self.end_line(emitter)?;
            }
            bytes = &bytes[length..];
        }
        ControlFlow::Continue(())
    }

    fn end(&mut self, emitter: &mut Emitter) {
        let is_in_name = matches!(self.line, Line::Name { .. });
        let is_only_a_name = is_in_name && self.foreign.len() <= b"retry".len();
        let may_be_sse = self.is_sse || is_only_a_name || is_blank(&self.foreign);
        let fatal = if self.line == Line::BareJson {
            Some((Reason::JsonInSse, self.line_start))
        } else if !may_be_sse {
            Some((Reason::NotSse, Position::default()))
        } else {
            None
        };
        if let Some((reason, position)) = fatal {
            return emitter.report(&Report::fatal(reason, position, &self.foreign));
        }
        if (self.event_start.is_some() || is_in_name) && self.dispatch(true, emitter).is_break() {
            return;
        }
        if emitter.options.require_end {
            emitter.report(&Report::fatal(Reason::MissingEndMarker, self.cursor.position, &[]));
        } else if !self.has_seen_record {
            emitter.end_without_document();
        }
    }
}
