//! The sink that writes a value to the tape.

use super::shapes::{Place, Shapes};
use super::{Tag, Tape, word};
use crate::fault::Fault;
use crate::json::number::{Literal, Number};
use crate::json::simd::{Block, WIDTH};
use crate::json::walker::{self, Key, Sink, Stack};
use crate::json::{Container, Rules, peek, string};
use crate::options::BigInts;

/// The host recurses into containers down to this depth. Deeper ones are written in the form that it reads in a loop.
const MAX_RECURSION: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    /// Every key so far is in the shape, or this is an array.
    Counted,
    /// The shape has stopped growing, and keys are written out.
    Loose,
    /// Too deep for recursion.
    Open,
}

/// The container being written.
#[derive(Clone, Copy)]
pub struct Frame {
    /// The index of its first word, which is filled in when it closes.
    header: usize,
    place: Place,
    items: usize,
    form: Form,
}

struct Builder<'a> {
    tape: &'a mut Tape,
    shapes: &'a mut Shapes,
    big_ints: BigInts,
    frame: Frame,
}

/// Writes the value at `at` and returns the index after it. After a fault, the tape must be rewound.
#[inline(always)]
pub fn build(
    bytes: &[u8],
    at: usize,
    rules: &Rules,
    big_ints: BigInts,
    stack: &mut Stack<Frame>,
    tape: &mut Tape,
    shapes: &mut Shapes,
) -> Result<usize, Fault> {
    let frame = Frame { header: 0, place: Place::TOP, items: 0, form: Form::Counted };
    walker::walk(bytes, at, rules, stack, &mut Builder { tape, shapes, big_ints, frame })
}

/// The place after a key that was not guessed, or `None` if the key had to be written out.
#[inline(never)]
fn place_key(tape: &mut Tape, shapes: &mut Shapes, place: Option<Place>, bytes: &[u8], key: Key) -> Option<Place> {
    let Some(name) = shapes.names.intern(bytes, key.start, key.end) else {
        let written = write_wide_string(tape, bytes, key.start, &Rules::ANY_STRING);
        debug_assert!(written.is_ok());
        return None;
    };
    let shape = place.and_then(|place| shapes.follow(place, name, bytes, key));
    if shape.is_none() {
        tape.push(Tag::Name, name.into());
    }
    shape.map(Place::after)
}

#[inline(always)]
pub(crate) fn write_string(tape: &mut Tape, bytes: &[u8], at: usize, rules: &Rules) -> Result<usize, Fault> {
    let block = Block::load(bytes, at);
    let stops = block.ascii_string_stops();
    let length = stops.trailing_zeros() as usize;
    if length < WIDTH && peek(bytes, at + length) == b'"' {
        let word = match tape.repeats.id_of(block.first(length)) {
            Some(id) => word(Tag::Repeat, id),
            None => {
                block.store(tape.ascii.room());
                tape.ascii.advance(length);
                word(Tag::Ascii, length)
            }
        };
        tape.words.push(word);
        return Ok(at + length + 1);
    }
    let start = tape.ascii.used();
    let mut rest = at;
    if stops == 0 {
        block.store(tape.ascii.room());
        tape.ascii.advance(WIDTH);
        rest += WIDTH;
    }
    if let Some(end) = string::decode_ascii(bytes, rest, rules, &mut tape.ascii)? {
        tape.push(Tag::Ascii, tape.ascii.used() - start);
        return Ok(end);
    }
    tape.ascii.truncate(start);
    write_wide_string(tape, bytes, at, rules)
}

#[inline(never)]
fn write_wide_string(tape: &mut Tape, bytes: &[u8], at: usize, rules: &Rules) -> Result<usize, Fault> {
    let start = tape.wide.used();
    let end = string::decode_wide(bytes, at, rules, &mut tape.wide)?;
    tape.push(Tag::Wide, tape.wide.used() - start);
    Ok(end)
}

impl Sink for Builder<'_> {
    type Outer = Frame;

    #[inline(always)]
    fn open(&mut self, _container: Container, _at: usize, depth: usize) -> Frame {
        let outer = self.frame;
        self.frame = Frame {
            header: self.tape.words.used(),
            place: outer.place.inside(),
            items: 0,
            form: if depth > MAX_RECURSION { Form::Open } else { Form::Counted },
        };
        self.tape.words.push(0);
        outer
    }

    #[inline(always)]
    fn close(&mut self, container: Container, outer: Frame) {
        let Frame { header, place, items, form } = self.frame;
        let first_word = match (container, form) {
            (Container::Object, Form::Counted) => word(Tag::Object, place.shape()),
            (Container::Object, Form::Loose) => word(Tag::LooseObject, place.shape()),
            (Container::Object, Form::Open) => word(Tag::OpenObject, 0),
            (Container::Array, Form::Open) => word(Tag::OpenArray, 0),
            (Container::Array, _) if self.tape.has_only_doubles_after(header) => {
                self.tape.words.truncate(header + 1);
                word(Tag::Doubles, items)
            }
            (Container::Array, _) => word(Tag::Array, items),
        };
        self.tape.words.set(header, first_word);
        if form != Form::Counted {
            self.tape.push(Tag::Close, 0);
        }
        self.frame = outer;
    }

    #[inline(always)]
    fn expected_key(&mut self, bytes: &[u8], lead_in: usize, rules: &Rules) -> Option<usize> {
        if self.frame.form != Form::Counted {
            return None;
        }
        let (shape, value_at) = self.shapes.guess(self.frame.place, bytes, lead_in, rules.single_line)?;
        self.frame.place = Place::after(shape);
        Some(value_at)
    }

    #[inline(always)]
    fn key(&mut self, bytes: &[u8], key: Key) {
        let place = (self.frame.form == Form::Counted).then_some(self.frame.place);
        match place_key(self.tape, self.shapes, place, bytes, key) {
            Some(next) => self.frame.place = next,
            None if place.is_some() => self.frame.form = Form::Loose,
            None => {}
        }
    }

    #[inline(always)]
    fn item(&mut self, _at: usize) {
        self.frame.items += 1;
    }

    #[inline(always)]
    fn string(&mut self, bytes: &[u8], at: usize, rules: &Rules) -> Result<usize, Fault> {
        write_string(self.tape, bytes, at, rules)
    }

    #[inline(always)]
    fn number(&mut self, bytes: &[u8], number: &Number) -> Result<(), Fault> {
        self.tape.number(bytes, number, self.big_ints)
    }

    #[inline(always)]
    fn literal(&mut self, literal: Literal) {
        self.tape.literal(literal);
    }
}
