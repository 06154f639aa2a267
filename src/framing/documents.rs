//! JSON texts one after another, and the matches of a path inside them.
//!
//! The pausable walker follows the path. At each match, and at each value beside the path, the fast walker gets one
//! try with the bytes at hand. If it fails for any reason, the pausable walker reads that value too, so it alone
//! decides errors, and they do not depend on the chunks. Only a match is ever held.

use super::cursor::Cursor;
use super::{Framer, hold, release};
use crate::fault::{Fault, MAX_QUOTED_BYTES, Position, Reason, Report};
use crate::json::pausable::{Event, Pausable};
use crate::json::{Container, Rules, utf8};
use crate::query::route::{Route, Turn};
use crate::record::{Emitter, Ending, Record, is_evident_end};
use alloc::vec::Vec;
use core::ops::ControlFlow;

/// A value whose text is being kept across chunks.
#[derive(Default)]
struct Held {
    is_open: bool,
    start: Position,
    text: Vec<u8>,
    /// Where the rest of it starts in the current chunk.
    from: usize,
}

impl Held {
    fn open(&mut self, start: Position, from: usize) {
        release(&mut self.text);
        (self.is_open, self.start, self.from) = (true, start, from);
    }

    /// Keeps the chunk's bytes before `to`, and tells whether they are within `limit`.
    #[inline(never)]
    fn keep(&mut self, bytes: &[u8], to: usize, limit: usize) -> bool {
        let from = core::mem::replace(&mut self.from, to);
        !self.is_open || hold(&mut self.text, &bytes[from..to], limit)
    }
}

#[derive(Default)]
pub struct Documents {
    /// It lags behind the walk, and has been moved over `counted` bytes of the current chunk.
    cursor: Cursor,
    counted: usize,
    walker: Pausable,
    route: Route,
    has_seen_document: bool,
    current_match: Held,
    /// The index of the path that `current_match` is a match of.
    matched_path: usize,
    /// The start of the document, for an error outside any match.
    document: Held,
}

impl Documents {
    pub fn new(cursor: Cursor) -> Self {
        Self { cursor, ..Self::default() }
    }

    fn position(&mut self, bytes: &[u8], at: usize) -> Position {
        self.cursor.advance(&bytes[self.counted..at]);
        self.counted = at;
        self.cursor.position
    }

    fn walk(&mut self, bytes: &[u8], emitter: &mut Emitter) -> Result<(), Fault> {
        let rules = emitter.options.rules();
        // A chunk can start and end inside characters, but never inside one that is in a value for the fast walker.
        let whole = utf8::without_cut_character(bytes);
        let continued = whole.iter().take(3).take_while(|&&byte| byte & 0xc0 == 0x80).count();
        let fast_bytes = if utf8::is_valid(&whole[continued..]) { whole } else { &[] };
        let mut at = 0;
        loop {
            let is_on_path = self.walker.depth() == self.route.depth() && !self.current_match.is_open;
            self.walker.keep_text = is_on_path && !self.walker.is_in_scalar();
            let event = self.walker.next(bytes, &mut at, &rules)?;
            match event {
                Event::NeedMore => return Ok(()),
                Event::ValueStart if is_on_path => at = self.start_value(bytes, fast_bytes, at, emitter)?,
                Event::ValueStart | Event::Open(_) | Event::Key => {}
                Event::Close | Event::String | Event::Number | Event::Word(_) => {
                    self.route.leave_to(self.walker.depth());
                    if self.current_match.is_open && self.walker.depth() == self.route.depth() {
                        self.finish_match(bytes, at, emitter)?;
                    }
                }
            }
            if self.document.is_open && self.walker.is_between_values() {
                self.route.end_document(at, &mut emitter.work.tape)?;
                self.document.is_open = false;
            }
        }
    }

    /// Deals with a value at the top, or directly inside a container on the path. Returns where to go on.
    fn start_value(
        &mut self,
        bytes: &[u8],
        fast_bytes: &[u8],
        at: usize,
        emitter: &mut Emitter,
    ) -> Result<usize, Fault> {
        let options = emitter.options;
        let depth = self.route.depth();
        let key = (self.walker.container() == Some(Container::Object)).then(|| self.walker.text.as_slice());
        if key.is_some_and(|key| key.len() > options.max_record_bytes) && self.route.may_tell_key(options) {
            return Err(Fault::new(Reason::TooLong, at));
        }
        let turn = self.route.turn(options, key, bytes[at]);
        self.has_seen_document = true;
        if depth == 0 && !matches!(turn, Turn::Match(_)) {
            let start = self.position(bytes, at);
            self.document.open(start, at);
        }

        let rules = &Rules { max_depth: options.max_depth - depth, ..options.rules() };
        let read = match turn {
            Turn::Enter => None,
            Turn::Skip => {
                emitter.work.validate(fast_bytes, at, rules).ok().filter(|&end| is_evident_end(fast_bytes, end))
            }
            Turn::Match(path) => {
                let position = if options.positions { self.position(bytes, at) } else { Position::default() };
                let record = &Record { bytes: fast_bytes, start: at, position, rules, ending: Ending::Evident };
                emitter.emit_match(&mut self.route, path, record).ok()
            }
        };
        if let Some(end) = read {
            self.walker.skip_value();
            return Ok(end);
        }
        if let Turn::Match(path) = turn {
            let start = self.position(bytes, at);
            self.current_match.open(start, at);
            self.matched_path = path;
        }
        Ok(at)
    }

    fn finish_match(&mut self, bytes: &[u8], end: usize, emitter: &mut Emitter) -> Result<(), Fault> {
        let held = &mut self.current_match;
        if !held.keep(bytes, end, emitter.options.max_record_bytes) {
            return Err(Fault::new(Reason::TooLong, end));
        }
        let rules = &emitter.options.rules();
        let record = &Record { bytes: &held.text, start: 0, position: held.start, rules, ending: Ending::Blank };
        emitter
            .emit_match(&mut self.route, self.matched_path, record)
            .map_err(|fault| Fault::new(fault.reason, end))?;
        held.is_open = false;
        release(&mut held.text);
        Ok(())
    }

    /// Keeps what the chunk has of open values before `end`. Crossing the size limit comes before any later fault.
    fn keep(&mut self, bytes: &[u8], end: usize, emitter: &Emitter) -> Result<(), Fault> {
        self.document.keep(bytes, end, MAX_QUOTED_BYTES);
        if self.current_match.keep(bytes, end, emitter.options.max_record_bytes) {
            Ok(())
        } else {
            Err(Fault::new(Reason::TooLong, end))
        }
    }

    #[inline(never)]
    fn report(&mut self, fault: Fault, bytes: &[u8], emitter: &mut Emitter) {
        let found_at = self.position(bytes, fault.at);
        let held = if self.current_match.is_open { &self.current_match } else { &self.document };
        let mut report = Report::fatal(fault.reason, held.start, &held.text);
        if fault.reason != Reason::TooLong {
            report.found = bytes.get(fault.at).copied().filter(|_| fault.reason == Reason::Syntax);
            report.found_at = Some(found_at);
        }
        emitter.report(&report);
    }
}

impl Framer for Documents {
    fn push(&mut self, bytes: &[u8], emitter: &mut Emitter) -> ControlFlow<()> {
        (self.counted, self.current_match.from, self.document.from) = (0, 0, 0);
        let walked = self.walk(bytes, emitter);
        let end = walked.map_or_else(|fault| fault.at, |()| bytes.len());
        if let Err(fault) = self.keep(bytes, end, emitter).and(walked) {
            self.report(fault, bytes, emitter);
            return ControlFlow::Break(());
        }
        self.position(bytes, end);
        // A key may be of any length, and only so much of it is ever looked at.
        let options = emitter.options;
        let told_units = if self.route.may_tell_key(options) { options.max_record_bytes + 1 } else { 0 };
        self.walker.text.truncate(told_units.max(Route::key_units_needed(options)));
        ControlFlow::Continue(())
    }

    fn end(&mut self, emitter: &mut Emitter) {
        if self.walker.is_in_bare_number() {
            let _ = self.push(b" ", emitter);
        } else if !self.walker.is_between_values() {
            self.counted = 0;
            self.report(Fault::new(Reason::Truncated, 0), &[], emitter);
        } else if !self.has_seen_document {
            emitter.end_without_document();
        }
    }
}
