//! Where records start and end. Each framer keeps only the record that a chunk leaves unfinished.

pub mod cursor;
mod detect;
mod documents;
mod json_seq;
mod ndjson;
mod sse;

use crate::arena::RETAINED_BYTES;
use crate::options::{ExtraOptions, Format, Options};
use crate::record::{Emitter, Workspace};
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ops::ControlFlow;
use cursor::Cursor;
use detect::Detector;

const RECORD_SEPARATOR: u8 = 0x1e;

trait Framer {
    /// Breaks when the stream is over, by its end marker or by an error that nothing can follow.
    fn push(&mut self, bytes: &[u8], emitter: &mut Emitter) -> ControlFlow<()>;
    fn end(&mut self, emitter: &mut Emitter);
}

enum Stage {
    Detecting(Detector),
    Framing(Box<dyn Framer + Send>),
    Over,
}

/// One stream. Each call appends to the tape of the workspace that it is given.
pub struct Parser {
    options: Options,
    extra: ExtraOptions,
    stage: Stage,
}

impl Parser {
    pub fn new(options: Options) -> Self {
        Self::with_extra(options, ExtraOptions::default())
    }

    pub fn with_extra(options: Options, extra: ExtraOptions) -> Self {
        Self { options, extra, stage: Stage::Detecting(Detector::new(extra.sniff)) }
    }

    /// `Auto` until the first bytes have decided.
    pub fn format(&self) -> Format {
        self.options.format
    }

    pub fn push(&mut self, bytes: &[u8], work: &mut Workspace) {
        self.run(bytes, false, work);
    }

    pub fn end(&mut self, work: &mut Workspace) {
        self.run(&[], true, work);
    }

    #[inline(never)]
    fn run(&mut self, bytes: &[u8], is_end: bool, work: &mut Workspace) {
        let head;
        let mut bytes = bytes;
        if let Stage::Detecting(detector) = &mut self.stage {
            match detector.push(bytes, is_end, &self.options, &mut work.tape) {
                ControlFlow::Continue(None) => return,
                ControlFlow::Continue(Some(format)) => {
                    let cursor;
                    (cursor, head) = detector.take_head();
                    bytes = &head;
                    self.options.format = format;
                    self.stage = Stage::Framing(framer(format, cursor, self.extra));
                }
                ControlFlow::Break(()) => self.stage = Stage::Over,
            }
        }
        let Stage::Framing(framer) = &mut self.stage else { return };
        let emitter = &mut Emitter { options: &self.options, work, steps: self.options.query.steps() };
        if framer.push(bytes, emitter).is_break() {
            self.stage = Stage::Over;
        } else if is_end {
            framer.end(emitter);
            self.stage = Stage::Over;
        }
    }
}

fn framer(format: Format, cursor: Cursor, extra: ExtraOptions) -> Box<dyn Framer + Send> {
    match format {
        Format::Auto | Format::Ndjson => Box::new(ndjson::Ndjson::new(cursor)),
        Format::Sse => Box::new(sse::Sse::new(cursor, extra.error_field)),
        Format::JsonSeq => Box::new(json_seq::JsonSeq::new(cursor)),
        Format::Json => Box::new(documents::Documents::new(cursor)),
    }
}

/// Appends as much of `bytes` as keeps `held` within `limit`, and tells whether that was all of them.
#[inline(never)]
pub(crate) fn hold(held: &mut Vec<u8>, bytes: &[u8], limit: usize) -> bool {
    let room = limit.saturating_sub(held.len());
    held.extend_from_slice(&bytes[..bytes.len().min(room)]);
    bytes.len() <= room
}

/// Empties a buffer, and frees it if a huge record made it grow.
#[inline(never)]
fn release(held: &mut Vec<u8>) {
    held.clear();
    if held.capacity() > RETAINED_BYTES {
        *held = Vec::new();
    }
}
