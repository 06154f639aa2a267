//! Runs a verbatim parser, whose tape holds only notes, and queues what they say.

use super::Options;
use super::error::{self, Error};
use crate::fault::Position;
use crate::tape::{Note, Tag, Tape, word};
use crate::{Parser, Workspace};
use serde::de::DeserializeOwned;
use std::cell::RefCell;
use std::collections::VecDeque;

/// The most bytes that one run of the parser takes. It bounds the shared workspace, which never shrinks.
const SLICE_BYTES: usize = 64 * 1024;

thread_local! {
    /// A workspace is large, so streams share one. Each tape is copied out before any caller's code runs.
    static WORK: RefCell<Workspace> = RefCell::default();
}

/// The text of one valid value.
pub struct Record {
    pub position: Position,
    pub text: Vec<u8>,
}

impl Record {
    pub fn deserialize<T: DeserializeOwned>(&self) -> Result<T, Error> {
        let misfit = |cause| Error::Deserialize { position: self.position, raw: error::quote(&self.text), cause };
        serde_json::from_slice(&self.text).map_err(misfit)
    }
}

pub struct Records {
    /// `None` once nothing more can be queued.
    parser: Option<Parser>,
    queue: VecDeque<Result<Record, Error>>,
}

impl Records {
    pub fn new(options: Options) -> Self {
        Self { parser: Some(Parser::new(options.into())), queue: VecDeque::new() }
    }

    pub fn is_over(&self) -> bool {
        self.parser.is_none()
    }

    #[cfg(feature = "web")]
    pub fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    pub fn take(&mut self) -> Option<Result<Record, Error>> {
        self.queue.pop_front()
    }

    pub fn take_value<T: DeserializeOwned>(&mut self) -> Option<Result<T, Error>> {
        Some(self.take()?.and_then(|record| record.deserialize()))
    }

    pub fn push(&mut self, chunk: &[u8]) {
        for slice in chunk.chunks(SLICE_BYTES) {
            self.run(|parser, work| parser.push(slice, work));
        }
    }

    pub fn end(&mut self) {
        self.run(Parser::end);
        self.parser = None;
    }

    fn fail(&mut self, error: Error) {
        if error.is_fatal() {
            self.parser = None;
        }
        self.queue.push_back(Err(error));
    }

    fn run(&mut self, step: impl FnOnce(&mut Parser, &mut Workspace)) {
        WORK.with_borrow_mut(|work| {
            work.reset();
            if let Some(parser) = &mut self.parser {
                step(parser, work);
            }
            self.read(&work.tape);
        });
    }

    fn read(&mut self, tape: &Tape) {
        let is = |first: u32, note: Note| first == word(Tag::Note, note as usize);
        let mut notes =
            Notes { words: tape.words.as_slice(), doubles: tape.doubles.as_slice(), quoted: tape.quoted.as_slice() };
        while let Some(&first) = notes.words.split_off_first() {
            if is(first, Note::Position) {
                self.queue.push_back(Ok(Record { position: notes.position(), text: notes.quote().to_vec() }));
            } else if is(first, Note::Error) {
                self.fail(notes.error());
            } else {
                debug_assert!(is(first, Note::EndMarker));
                self.parser = None;
            }
        }
    }
}

/// What is left of a tape.
struct Notes<'a> {
    words: &'a [u32],
    doubles: &'a [f64],
    quoted: &'a [u8],
}

fn take<'a, T>(arena: &mut &'a [T], count: usize) -> &'a [T] {
    arena.split_off(..count).expect("a note is written whole")
}

impl<'a> Notes<'a> {
    fn position(&mut self) -> Position {
        let doubles = take(&mut self.doubles, 2);
        Position { line: doubles[0] as u64, offset: doubles[1] as u64 }
    }

    fn quote(&mut self) -> &'a [u8] {
        take(&mut self.quoted, take(&mut self.words, 1)[0] as usize)
    }

    /// Reads what [`Tape::report`] writes.
    fn error(&mut self) -> Error {
        let words = take(&mut self.words, 4);
        let (position, _found_at) = (self.position(), self.position());
        Error::Input {
            reason: error::reason(words[0]),
            position,
            raw: error::quote(self.quote()),
            is_fatal: words[1] != 0,
        }
    }
}
