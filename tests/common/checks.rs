//! What must hold of any bytes at all. Each check panics if it does not.

use super::reference::{self, Expected};
use super::tape::Item;
use super::{WORK, read};
use json_sluice::fault::Fault;
use json_sluice::json::pausable::Pausable;
use json_sluice::json::{Rules, skip_space};
use json_sluice::log::indexer::{Index, RecordIndexer};
use json_sluice::log::layout::{Layout, Overrides};
use json_sluice::log::reader::Reader;
use json_sluice::log::row::{ROW_WORDS, Segment};
use json_sluice::query::Query;
use json_sluice::query::filter::{Filter, Test};
use json_sluice::query::path::Step;
use json_sluice::{BigInts, Format, Options, PartialParser};
use std::cell::RefCell;

/// Bytes that stand for a chunk size and a set of options, so that a fuzzer can vary them with the input.
#[derive(Clone, Copy, Debug)]
pub struct Choices(pub [u8; 4]);

impl Choices {
    fn chunk_size(self) -> usize {
        1 + usize::from(self.0[0] % 40)
    }

    fn options(self, format: Format) -> Options {
        let [_, flags, limits, query] = self.0;
        let flag = |bit: u8| flags >> bit & 1 == 1;
        let units = |name: &str| name.encode_utf16().collect::<Vec<_>>();
        let path = match query % 8 {
            1 => Some(vec![Step::Any]),
            2 => Some(vec![Step::Name(units("a"))]),
            3 => Some(vec![Step::Any, Step::Index(1)]),
            _ => None,
        };
        let filter = (query & 8 != 0).then(|| Filter::Test(units("a.b"), Test::Contains(units("x"))));
        let pick = (query & 16 != 0).then(|| vec![units("a.b"), units("b")]);
        Options {
            format: if flag(0) { Format::Auto } else { format },
            lenient: flag(1),
            big_ints: if flag(2) { BigInts::BigInt } else { BigInts::Number },
            positions: flag(3),
            quote_values: flag(3),
            event_fields: flag(3),
            text_payload: flag(4),
            require_end: flag(5),
            events: flag(6).then(|| vec![b"a".to_vec()]),
            max_depth: if flag(7) { 1 + usize::from(query >> 5) } else { 100 },
            max_record_bytes: if limits < 100 { 1 + usize::from(limits) } else { 1 << 20 },
            query: Query::new(path, filter, pick),
            ..Options::default()
        }
    }
}

fn assert_matches(items: Vec<Item>, expected: &[Expected]) {
    let outcome = |item| match item {
        Item::Value(value) => Some(Expected::Value(value)),
        Item::Error { .. } => Some(Expected::Error),
        _ => None,
    };
    let mut outcomes: Vec<_> = items.into_iter().filter_map(outcome).collect();
    for (outcome, expected) in outcomes.iter_mut().zip(expected) {
        if *expected == Expected::Valid && *outcome != Expected::Error {
            *outcome = Expected::Valid;
        }
    }
    assert_eq!(outcomes, expected);
}

fn unlimited(format: Format) -> Options {
    Options { format, max_depth: usize::MAX, ..Options::default() }
}

/// A framer finds the records that the reference finds.
pub fn framer_agrees_with_reference(format: Format, bytes: &[u8], choices: Choices) {
    // A sound start keeps the stream from being refused as some other format.
    let stream = match format {
        Format::Sse => [b":\n", bytes, b"\n\n\n"].concat(),
        _ => [b"0\n", bytes].concat(),
    };
    assert_matches(read(unlimited(format), stream.chunks(choices.chunk_size())), &reference::records(format, &stream));
}

/// Values, errors and positions are the same whole, in chunks, and cut in two.
pub fn chunks_change_nothing(format: Format, bytes: &[u8], choices: Choices) {
    let whole = read(choices.options(format), [bytes]);
    let (front, back) = bytes.split_at(usize::from(choices.0[0]) % (bytes.len() + 1));
    assert_eq!(read(choices.options(format), bytes.chunks(choices.chunk_size())), whole);
    assert_eq!(read(choices.options(format), [front, back]), whole);
}

fn only_space_from(bytes: &[u8], end: usize) -> Result<(), Fault> {
    let at = skip_space(bytes, end, false);
    if at == bytes.len() { Ok(()) } else { Err(Fault::syntax(at)) }
}

fn walk_whole(bytes: &[u8], rules: &Rules) -> Result<(), Fault> {
    only_space_from(bytes, WORK.with_borrow_mut(|work| work.validate(bytes, 0, rules))?)
}

fn walk_pausing(bytes: &[u8], rules: &Rules, chunk_size: usize) -> Result<(), Fault> {
    let mut walker = Pausable::default();
    for (start, chunk) in (0..).step_by(chunk_size).zip(bytes.chunks(chunk_size)) {
        let mut at = 0;
        if walker.finish_value(chunk, &mut at, rules).map_err(|fault| Fault::new(fault.reason, start + fault.at))? {
            return only_space_from(bytes, start + at);
        }
    }
    if walker.is_in_bare_number() { Ok(()) } else { Err(Fault::syntax(bytes.len())) }
}

/// The walker for whole records accepts what serde_json accepts, and builds the same value.
pub fn walker_agrees_with_serde(text: &str) {
    let (bytes, expected) = (text.as_bytes(), reference::text(text.as_bytes()));
    assert_eq!(walk_whole(bytes, &unlimited(Format::Json).rules()).is_ok(), expected != Expected::Error);
    // The second reading finds its keys in the shape cache.
    for _ in (0..2).filter(|_| expected != Expected::Error) {
        assert_matches(read(unlimited(Format::Json), [bytes]), std::slice::from_ref(&expected));
    }
}

/// The pausable walker accepts what serde_json accepts, and under any rules stops where the other walker does.
pub fn walkers_agree(bytes: &[u8], choices: Choices) {
    let strictly = walk_pausing(bytes, &unlimited(Format::Json).rules(), choices.chunk_size());
    assert_eq!(strictly.is_ok(), reference::text(bytes) != Expected::Error);
    let rules = choices.options(Format::Json).rules();
    let verdict = walk_pausing(bytes, &rules, choices.chunk_size());
    assert_eq!(verdict, walk_pausing(bytes, &rules, bytes.len() + 1));
    if str::from_utf8(bytes).is_ok() {
        assert_eq!(verdict, walk_whole(bytes, &rules));
    }
}

/// Partial values come from the pausable walker too, and no input may make them panic.
pub fn partial_values_do_not_panic(bytes: &[u8], choices: Choices) {
    let mut parser = PartialParser::new(choices.options(Format::Json));
    WORK.with_borrow_mut(|work| {
        work.reset();
        bytes.chunks(choices.chunk_size()).for_each(|chunk| parser.push(chunk, &mut work.tape));
        parser.end(&mut work.tape);
    });
}

/// Under a layout, each row lies within the bytes and is described in JSON, and a line of text is never passed over.
pub fn a_log_loses_no_text(bytes: &[u8]) {
    let mut index = Index::default();
    LOG_READER.with_borrow_mut(|reader| {
        let (rules, layout, unwrapper) = (reader.rules, reader.layout.as_mut().unwrap(), &mut reader.unwrapper);
        RecordIndexer { rules, layout, unwrapper, index: &mut index, scratch: Vec::new() }.run(bytes);
        let segment = Segment { index: &index.rows, bytes, base: 0 };
        for number in 0..index.times.len() {
            let mut json = Vec::new();
            reader.describe(segment.row(number as u32), &mut json);
            let described = serde_json::from_str::<serde::de::IgnoredAny>(&String::from_utf8_lossy(&json));
            assert!(described.is_ok(), "{} is described as {}", bytes.escape_ascii(), json.escape_ascii());
        }
    });
    // A wrapper with nothing in it is no row. Each has a bar, a bracket or a time's colon.
    let mut start = 0;
    for line in bytes.split(|&byte| byte == b'\n') {
        let is_text = line.iter().any(u8::is_ascii_alphanumeric) && !line.iter().any(|byte| b"|[{:".contains(byte));
        let (first, last) = (start as u32, (start + line.len()) as u32);
        let has_row = index.rows.chunks(ROW_WORDS).any(|row| row[0] < last && row[1] > first);
        assert!(has_row || !is_text, "{} has no row for {}", bytes.escape_ascii(), line.escape_ascii());
        start += line.len() + 1;
    }
}

thread_local! {
    /// Making a layout takes longer than reading an input.
    static LOG_READER: RefCell<Reader> = {
        let rules = Rules { lenient: false, single_line: false, max_depth: 64 };
        RefCell::new(Reader::new(rules, Some(Layout::new(Overrides::default()))))
    };
}
