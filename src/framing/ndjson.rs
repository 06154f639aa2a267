//! One value a line.
//!
//! A chunk's whole lines are checked for UTF-8 at once and walked in place, and the walk itself finds each line's
//! end. A line that fails there, or that spans chunks, is read on its own, which is where errors are decided.

use super::cursor::Cursor;
use super::{Framer, hold, release};
use crate::fault::{Fault, Position, Reason, Report};
use crate::json::simd::{find_either, find_line_end, whole_lines};
use crate::json::utf8::{self, BOM};
use crate::json::{Rules, is_blank, is_line_end, is_space};
use crate::record::{Emitter, Ending, Record};
use alloc::vec::Vec;
use core::ops::ControlFlow;

pub struct Ndjson {
    cursor: Cursor,
    /// The line that the last chunk left unfinished, and where it starts.
    held: Vec<u8>,
    held_at: Position,
    /// That line has been reported as too long, and the rest of it is not kept.
    discarding: bool,
    has_seen_record: bool,
}

impl Ndjson {
    pub fn new(cursor: Cursor) -> Self {
        Self { cursor, held: Vec::new(), held_at: cursor.position, discarding: false, has_seen_record: false }
    }

    /// Keeps part of a line.
    #[inline(never)]
    fn hold(&mut self, part: &[u8], emitter: &mut Emitter) {
        if self.held.is_empty() {
            self.held_at = self.cursor.position;
        }
        self.cursor.advance_in_line(part.len());
        if self.discarding {
            return;
        }
        let limit = emitter.options.max_record_bytes;
        hold(&mut self.held, part, limit + BOM.len() + 1);
        let (line, position) = without_bom(&self.held, self.held_at);
        if line.len() > limit && !BOM.starts_with(&self.held) {
            emitter.report_too_long(position, line);
            self.discarding = true;
            release(&mut self.held);
        }
    }

    /// Reads the held line, which has ended or been cut off.
    fn finish_held(&mut self, may_be_cut: bool, emitter: &mut Emitter) {
        read_line(&self.held, self.held_at, may_be_cut, emitter);
        release(&mut self.held);
        self.discarding = false;
    }

    /// Reads bytes that start at the start of a line and end with a line end.
    fn read_lines(&mut self, bytes: &[u8], emitter: &mut Emitter) {
        let rules = &Rules { single_line: true, ..emitter.options.rules() };
        let is_utf8 = utf8::is_valid(bytes);
        let mut at = 0;
        while let Some(&byte) = bytes.get(at) {
            if is_line_end(byte) {
                self.cursor.end_line(byte);
                at += 1;
                continue;
            }
            let position = self.cursor.position;
            let record = Record { bytes, start: at, position, rules, ending: Ending::Blank };
            let end = is_utf8.then(|| emitter.emit(&record).ok()).flatten().unwrap_or_else(|| {
                let end = find_line_end(bytes, at).unwrap_or(bytes.len());
                read_line(&bytes[at..end], position, false, emitter);
                end
            });
            self.cursor.advance_in_line(end - at);
            at = end;
        }
    }
}

impl Framer for Ndjson {
    fn push(&mut self, mut bytes: &[u8], emitter: &mut Emitter) -> ControlFlow<()> {
        // A line with only a byte order mark is blank too, and a chunk may end inside the mark.
        self.has_seen_record = self.has_seen_record || bytes.iter().any(|byte| !is_space(*byte) && !BOM.contains(byte));
        if (!self.held.is_empty() || self.discarding)
            && let Some(end) = find_line_end(bytes, 0)
        {
            self.hold(&bytes[..end], emitter);
            self.finish_held(false, emitter);
            bytes = &bytes[end..];
        }
        let (lines, rest) = bytes.split_at(whole_lines(bytes));
        self.read_lines(lines, emitter);
        self.hold(rest, emitter);
        ControlFlow::Continue(())
    }

    fn end(&mut self, emitter: &mut Emitter) {
        self.finish_held(true, emitter);
        if !self.has_seen_record {
            emitter.end_without_document();
        }
    }
}

fn without_bom(line: &[u8], position: Position) -> (&[u8], Position) {
    line.strip_prefix(BOM).map_or((line, position), |rest| (rest, position.plus(BOM.len())))
}

/// Emits or reports one line, given without its line end.
#[inline(never)]
fn read_line(line: &[u8], position: Position, may_be_cut: bool, emitter: &mut Emitter) {
    let (line, position) = without_bom(line, position);
    if line.len() > emitter.options.max_record_bytes {
        return emitter.report_too_long(position, line);
    }
    if is_blank(line) {
        return;
    }
    let Err(mut fault) = emitter.emit_whole(line, position, may_be_cut) else { return };
    // Log shippers put a prefix before the object.
    if emitter.options.lenient
        && let Some(brace @ 1..) = find_either(line, 0, b'{', b'{')
        && fails_by(line, brace, emitter)
    {
        match emitter.emit_whole(&line[brace..], position, may_be_cut) {
            Ok(()) => return,
            Err(inner) => fault = Fault::new(inner.reason, brace + inner.at),
        }
    }
    emitter.report(&Report::record(fault, position, line));
}

/// Whether `line` is valid UTF-8 up to the byte at `brace`, and has stopped being JSON by then.
fn fails_by(line: &[u8], brace: usize, emitter: &mut Emitter) -> bool {
    let prefix = &line[..=brace];
    utf8::is_valid(prefix)
        && match emitter.work.validate(prefix, 0, &emitter.options.rules()) {
            Ok(_) => true,
            Err(fault) => fault.reason == Reason::Syntax && fault.at <= brace,
        }
}
