//! JSON text sequences, by RFC 7464.
//!
//! A value goes out at the first LF after it is whole, without waiting for the next separator. Nearly always that
//! is the element's first LF. For an element of many lines, the pausable walker watches for the value's end, since
//! trying again at every LF would take quadratic time.

use super::cursor::Cursor;
use super::{Framer, RECORD_SEPARATOR, hold, release};
use crate::fault::{Fault, Position, Reason, Report};
use crate::json::pausable::Pausable;
use crate::json::simd::find_either;
use crate::json::{is_blank, skip_space};
use crate::record::Emitter;
use alloc::vec::Vec;
use core::ops::ControlFlow;

#[derive(Default)]
enum State {
    /// Before the first separator, or after an element's value. Only whitespace belongs here.
    #[default]
    Outside,
    /// Text has turned up there.
    Stray,
    FirstLine,
    /// The walker has read `read` bytes of the element.
    Watching {
        walker: Pausable,
        read: usize,
    },
    /// The element is bad. It is reported when it ends, since its size or its encoding may yet be the graver fault.
    Bad,
    /// It has been reported as too long.
    Discarding,
}

#[derive(Default)]
pub struct JsonSeq {
    cursor: Cursor,
    state: State,
    element: Vec<u8>,
    start: Position,
    has_seen_record: bool,
}

impl JsonSeq {
    pub fn new(cursor: Cursor) -> Self {
        Self { cursor, ..Self::default() }
    }

    /// Reads bytes that hold no separator, and no LF unless as the last.
    fn read(&mut self, mut part: &[u8], emitter: &mut Emitter) {
        if matches!(self.state, State::Outside) {
            let blank;
            (blank, part) = part.split_at(skip_space(part, 0, false));
            self.cursor.advance(blank);
            if part.is_empty() {
                return;
            }
            (self.state, self.start) = (State::Stray, self.cursor.position);
        }
        self.cursor.advance(part);
        self.has_seen_record = self.has_seen_record || !is_blank(part);
        if matches!(self.state, State::Discarding) {
            return;
        }
        // The LF that closes an element does not count towards its size.
        let limit = emitter.options.max_record_bytes;
        let ends_line = part.ends_with(b"\n");
        if !hold(&mut self.element, part, limit + usize::from(ends_line)) {
            emitter.report_too_long(self.start, &self.element);
            self.enter(State::Discarding);
        } else if ends_line {
            self.end_line(emitter);
        }
    }

    fn end_line(&mut self, emitter: &mut Emitter) {
        let line = &self.element[..self.element.len() - 1];
        if matches!(self.state, State::FirstLine) {
            if emitter.emit_whole(line, self.start, false).is_ok() {
                return self.enter(State::Outside);
            }
            self.state = State::Watching { walker: Pausable::default(), read: 0 };
        }
        if let State::Watching { walker, read } = &mut self.state {
            match walker.finish_value(&self.element, read, &emitter.options.rules()) {
                Ok(false) => {}
                Ok(true) if emitter.emit_whole(line, self.start, false).is_ok() => self.enter(State::Outside),
                _ => self.state = State::Bad,
            }
        }
    }

    /// Ends the element, at a separator or at the end of the input.
    #[inline(never)]
    fn end_element(&mut self, emitter: &mut Emitter) {
        let text = self.element.strip_suffix(b"\n").unwrap_or(&self.element);
        let read = if is_blank(text) {
            Ok(())
        } else if matches!(self.state, State::Stray) {
            Err(Fault::new(Reason::OutsideElement, 0))
        } else if is_unended_scalar(&self.element, emitter) {
            Err(Fault::new(Reason::Truncated, text.len()))
        } else {
            emitter.emit_whole(text, self.start, true)
        };
        if let Err(fault) = read {
            emitter.report(&Report::record(fault, self.start, text));
        }
    }

    #[inline(never)]
    fn enter(&mut self, state: State) {
        self.state = state;
        release(&mut self.element);
    }
}

impl Framer for JsonSeq {
    fn push(&mut self, mut bytes: &[u8], emitter: &mut Emitter) -> ControlFlow<()> {
        while !bytes.is_empty() {
            let length = match find_either(bytes, 0, RECORD_SEPARATOR, b'\n') {
                Some(at) if bytes[at] == b'\n' => at + 1,
                Some(at) => at,
                None => bytes.len(),
            };
            if length == 0 {
                self.end_element(emitter);
                self.cursor.advance_in_line(1);
                self.start = self.cursor.position;
                self.enter(State::FirstLine);
            } else {
                self.read(&bytes[..length], emitter);
            }
            bytes = &bytes[length.max(1)..];
        }
        ControlFlow::Continue(())
    }

    fn end(&mut self, emitter: &mut Emitter) {
        self.end_element(emitter);
        if !self.has_seen_record {
            emitter.end_without_document();
        }
    }
}

/// Whether `element` is a number or a word with nothing after it, which may have been cut (section 2.4).
fn is_unended_scalar(element: &[u8], emitter: &mut Emitter) -> bool {
    element.last().is_some_and(u8::is_ascii_alphanumeric)
        && emitter.work.validate(element, 0, &emitter.options.rules()) == Ok(element.len())
}
