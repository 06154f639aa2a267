//! What `json-sluice/log` calls, through `js/engine/log.ts`.
//!
//! The host fills the inputs that an operation needs, and calls it. What it "gives" is in the [`Outputs`], whose
//! address it returns.

use super::address;
use super::runtime::Global;
use crate::arena::RETAINED_BYTES;
use crate::json::float::Powers;
use crate::json::{Rules, utf8};
use crate::logs::array::{self, ArrayIndexer};
use crate::logs::checksum::Checksums;
use crate::logs::compare::{Operands, Test, Tester};
use crate::logs::index::{Batches, Index};
use crate::logs::indexer::{RecordIndexer, index_lines};
use crate::logs::layout::{Layout, Overrides};
use crate::logs::level::{GivenLevels, Level, Scale};
use crate::logs::loggers::scale_of;
use crate::logs::pattern::{keep_with_pattern, number_patterns};
use crate::logs::reader::{Field, Reader};
use crate::logs::row::{Row, Segment};
use crate::logs::search::{Glob, keep_candidates, keep_holding};
use crate::logs::tally::{Grouping, Tally};
use crate::logs::text::write_on_one_line;
use crate::logs::time::Time;
use crate::logs::value::Value;
use alloc::vec::Vec;
use core::cmp::Ordering;
use wasm_bindgen::prelude::wasm_bindgen;

/// The address and length of each of: words, more words, doubles and bytes. Then four numbers.
type Outputs = [usize; 12];

/// Parts the texts among an operation's arguments. UTF-8 never has this byte.
// @shared
const SEPARATOR: u8 = 255;
/// The most bytes that a buffer holds on to once a smaller one would do. A usual segment fits.
const KEPT_BYTES: usize = 8 * RETAINED_BYTES;

struct State {
    reader: Reader,
    powers: Powers,
    bytes: Vec<u8>,
    length: usize,
    base: usize,
    arguments: Vec<u8>,
    /// Made by indexing, or given by the host with a segment's bytes.
    index: Index,
    /// The numbers of the rows to work on. A test leaves those that pass.
    rows: Vec<u32>,
    written: Vec<u8>,
    outputs: Outputs,
}

impl Default for State {
    fn default() -> Self {
        Self {
            reader: Reader::new(Rules::ANY_STRING, None),
            powers: Powers::default(),
            bytes: Vec::new(),
            length: 0,
            base: 0,
            arguments: Vec::new(),
            index: Index::default(),
            rows: Vec::new(),
            written: Vec::new(),
            outputs: Outputs::default(),
        }
    }
}

static STATE: Global<State> = Global::new();

/// What an operation works with.
struct Call<'a> {
    reader: &'a mut Reader,
    powers: &'a Powers,
    segment: Segment<'a>,
    arguments: Vec<&'a [u8]>,
    rows: &'a mut Vec<u32>,
    written: &'a mut Vec<u8>,
    doubles: &'a mut Vec<f64>,
}

impl State {
    fn publish(&mut self, is_index: bool, numbers: [usize; 4]) -> usize {
        let Index { rows, writers, times, .. } = &self.index;
        let (words, writers): (&[u32], &[u32]) = if is_index { (rows, writers) } else { (&self.rows, &[]) };
        let places = [
            [address(words), words.len()],
            [address(writers), writers.len()],
            [address(times), times.len()],
            [address(&self.written), self.written.len()],
        ];
        self.outputs[..8].copy_from_slice(places.as_flattened());
        self.outputs[8..].copy_from_slice(&numbers);
        address(&self.outputs)
    }
}

fn call(operation: &mut dyn FnMut(Call) -> [u32; 2]) -> usize {
    STATE.with(|state| {
        let State { reader, powers, bytes, length, base, arguments, index, rows, written, .. } = state;
        written.clear();
        written.shrink_to(KEPT_BYTES);
        index.times.clear();
        let segment = Segment { index: &index.rows, bytes: &bytes[..*length], base: *base, batches: &index.batches };
        let arguments = arguments.split(|&byte| byte == SEPARATOR).collect();
        let [first, second] =
            operation(Call { reader, powers, segment, arguments, rows, written, doubles: &mut index.times });
        state.publish(false, [first as usize, second as usize, 0, 0])
    })
}

fn room<T: Copy + Default>(items: &mut Vec<T>, length: usize) -> usize {
    items.resize(length, T::default());
    address(items)
}

/// Makes room for `length` bytes of a log, which start at `base` in their segment.
#[wasm_bindgen]
pub fn log_bytes(length: usize, base: usize) -> usize {
    STATE.with(|state| {
        if length > state.bytes.len() || state.bytes.len() > KEPT_BYTES {
            state.bytes = Vec::new();
            state.bytes = alloc::vec![0; length];
        }
        (state.length, state.base) = (length, base);
        address(&state.bytes)
    })
}

#[wasm_bindgen]
pub fn log_index_words(length: usize) -> usize {
    STATE.with(|state| room(&mut state.index.rows, length))
}

#[wasm_bindgen]
pub fn log_row_numbers(length: usize) -> usize {
    STATE.with(|state| room(&mut state.rows, length))
}

#[wasm_bindgen]
pub fn log_arguments(length: usize) -> usize {
    STATE.with(|state| room(&mut state.arguments, length))
}

/// Sets how rows are read from now on. The arguments are the layout's time, level and message fields, and then
/// each value of its `levels` followed by the level's name.
#[wasm_bindgen]
pub fn log_configure(lenient: bool, has_layout: bool, max_depth: usize) -> usize {
    call(&mut |Call { reader, arguments, .. }| {
        let pairs = arguments[3..].as_chunks().0.iter();
        let levels = pairs.filter_map(|[value, name]| Some((value.to_vec(), Level::read_on(name, Scale::Unknown)?)));
        let levels = GivenLevels(levels.collect());
        let overrides = Overrides { time: arguments[0], level: arguments[1], message: arguments[2] };
        let layout = has_layout.then(|| Layout::with_levels(overrides, levels));
        *reader = Reader::new(Rules { lenient, single_line: false, max_depth }, layout);
        [0; 2]
    })
}

/// Takes the [`Batches`] of the segment whose index was just given: its runs as row numbers, and its wrappers as arguments.
#[wasm_bindgen]
pub fn log_batches() {
    STATE.with(|State { index, rows, arguments, .. }| {
        index.batches = Batches { runs: rows.as_chunks().0.to_vec(), ..Batches::default() };
        for wrapper in arguments.split(|&byte| byte == SEPARATOR) {
            index.batches.wrappers.number_of(wrapper);
        }
    })
}

type Indexing<'a> = dyn Fn(&mut Reader, &[u8], &mut Index) -> [usize; 2] + 'a;

/// Gives the rows, their writers and their times, any batches and findings, and the counts of line ends and of bad rows.
/// Then it gives the two numbers that `indexing` returns.
fn index_with(indexing: &Indexing) -> usize {
    STATE.with(|state| {
        state.index.clear();
        let [third, fourth] = indexing(&mut state.reader, &state.bytes[..state.length], &mut state.index);
        state.written.clear();
        state.index.write_extras(&mut state.written);
        state.publish(true, [state.index.line_ends as usize, state.index.bad_count as usize, third, fourth])
    })
}

/// Gives the index of whole lines.
#[wasm_bindgen]
pub fn log_index_lines() -> usize {
    index_with(&|reader, bytes, index| {
        match RecordIndexer::new(reader, index) {
            Some(records) => records.index_lines(bytes),
            None => index_lines(bytes, reader.rules, index),
        }
        [0; 2]
    })
}

/// Gives the index of items, the bytes used, and whether an array is open after them.
#[wasm_bindgen]
pub fn log_index_items(limit: usize, is_inside: bool, is_last: bool) -> usize {
    index_with(&|reader, bytes, index| {
        let Some(records) = RecordIndexer::new(reader, index) else {
            unreachable!("only a log with a layout is read as an array")
        };
        let progress = ArrayIndexer { records, is_last }.run(bytes, limit, is_inside);
        [progress.used, progress.is_inside.into()]
    })
}

/// Gives whether the bytes show if they start an array, and whether they do.
#[wasm_bindgen]
pub fn log_is_array() -> usize {
    call(&mut |Call { reader, segment, .. }| {
        let verdict = array::is_array(segment.bytes, reader.rules);
        [verdict.is_some().into(), verdict.unwrap_or_default().into()]
    })
}

/// Gives whether the bytes are a line that a wrapper will go on with, and the number of its stream.
#[wasm_bindgen]
pub fn log_piece() -> usize {
    call(&mut |Call { reader, segment, .. }| {
        let piece = reader.unwrapper.piece(segment.bytes);
        [piece.is_partial.into(), piece.stream_number() as u32]
    })
}

/// Gives the number of the level that the argument names, or 0.
#[wasm_bindgen]
pub fn log_level() -> usize {
    call(&mut |Call { arguments, .. }| [Level::read_on(arguments[0], Scale::Pino).map_or(0, |level| level as u32), 0])
}

/// Returns the CRC-32 of the bytes that gave `checksum` followed by all those of the arguments.
#[wasm_bindgen]
pub fn log_checksum(checksum: u32) -> u32 {
    static CHECKSUMS: Global<Checksums> = Global::new();
    CHECKSUMS.with(|checksums| STATE.with(|state| checksums.extend(checksum, &state.arguments)))
}

/// Keeps the rows that may hold the argument.
#[wasm_bindgen]
pub fn log_keep_candidates() -> usize {
    call(&mut |Call { segment, arguments, rows, .. }| {
        keep_candidates(segment, rows, arguments[0]);
        [0; 2]
    })
}

/// Keeps the rows that hold the argument.
#[wasm_bindgen]
pub fn log_keep_holding(removes_colours: bool) -> usize {
    call(&mut |Call { reader, segment, arguments, rows, .. }| {
        keep_holding(reader, segment, rows, arguments[0], removes_colours);
        [0; 2]
    })
}

/// Keeps the rows whose field passes a test, and gives the two counts of caveats. The arguments are the field, the test's
/// operator, and its operands. The numbers are the mask of a test of levels, or the bounds of a test of times.
#[wasm_bindgen]
pub fn log_keep_passing(is_literal: bool, levels: u32, from: f64, to: f64, local_from: f64, local_to: f64) -> usize {
    call(&mut |Call { reader, powers, segment, arguments, rows, .. }| {
        let ordered = |operand, order, or_equal| Test::Order { operand, order, or_equal };
        let operands = &Operands::new(&arguments[2..], powers);
        let test = match arguments[1..] {
            [b"=", ..] => Test::Equals { operands, are_quoted: false },
            [b"quoted =", ..] => Test::Equals { operands, are_quoted: true },
            [b"===", ..] => Test::Is { operands, are_quoted: false },
            [b"quoted ===", ..] => Test::Is { operands, are_quoted: true },
            [b"<", operand] => ordered(operand, Ordering::Less, false),
            [b"<=", operand] => ordered(operand, Ordering::Less, true),
            [b">", operand] => ordered(operand, Ordering::Greater, false),
            [b">=", operand] => ordered(operand, Ordering::Greater, true),
            [b"glob", ref parts @ ..] => {
                Test::Glob { exact: Glob::new(parts, false), in_lower_case: Glob::new(parts, true) }
            }
            [b"levels"] => {
                let (scale, given) = match &reader.layout {
                    Some(layout) => (layout.scale_of(arguments[0]), layout.levels.clone()),
                    None => (scale_of(arguments[0]), GivenLevels::default()),
                };
                Test::Levels { passing: levels, scale, given }
            }
            [b"times"] => Test::Times { absolute: from..to, local: local_from..local_to },
            _ => Test::Exists,
        };
        let (mut field, mut tester) = (Field::new(arguments[0], is_literal), Tester::new(test, powers));
        let mut scratch = Vec::new();
        rows.retain(|&number| {
            reader.value(segment.row(number), &mut field).is_some_and(|value| tester.passes(value, &mut scratch))
        });
        [tester.caveats.unreadable, tester.caveats.other_case]
    })
}

fn milliseconds_of(value: Option<Value>, scratch: &mut Vec<u8>) -> f64 {
    value.and_then(|value| Time::of_value(value, scratch)).map_or(f64::NAN, |time| time.milliseconds as f64)
}

/// Gives the time that the argument holds, or NaN. The argument is valid JSON.
#[wasm_bindgen]
pub fn log_time() -> usize {
    call(&mut |Call { arguments, doubles, .. }| {
        doubles.push(milliseconds_of(Some(Value { bytes: arguments[0], at: 0 }), &mut Vec::new()));
        [0; 2]
    })
}

/// Gives each row's time, or NaN, from the field that the argument names.
#[wasm_bindgen]
pub fn log_field_times() -> usize {
    call(&mut |Call { reader, segment, arguments, rows, doubles, .. }| {
        let (mut field, mut scratch) = (Field::new(arguments[0], true), Vec::new());
        for &number in rows.iter() {
            doubles.push(milliseconds_of(reader.value(segment.row(number), &mut field), &mut scratch));
        }
        [0; 2]
    })
}

/// Gives a line for each row: an array of its value in the field that the argument names, empty if it has none.
#[wasm_bindgen]
pub fn log_field_values() -> usize {
    call(&mut |Call { reader, segment, arguments, rows, written, .. }| {
        let mut field = Field::new(arguments[0], false);
        for &number in rows.iter() {
            written.push(b'[');
            write_on_one_line(reader.value(segment.row(number), &mut field).map_or(b"", Value::json), written);
            written.extend_from_slice(b"]\n");
        }
        utf8::repair(written);
        [0; 2]
    })
}

/// Keeps the rows whose message has the argument as its pattern.
#[wasm_bindgen]
pub fn log_keep_with_pattern() -> usize {
    call(&mut |Call { reader, segment, arguments, rows, .. }| {
        keep_with_pattern(reader, segment, rows, arguments[0]);
        [0; 2]
    })
}

/// Gives the number of each row's pattern, and a line of JSON for each pattern.
#[wasm_bindgen]
pub fn log_patterns() -> usize {
    call(&mut |Call { reader, segment, rows, written, .. }| {
        number_patterns(reader, segment, rows, written);
        [0; 2]
    })
}

/// Gives the groups and the cells. The arguments are the field to group by and the field to measure.
#[wasm_bindgen]
pub fn log_tally(is_grouped: bool, is_by_level: bool, is_measured: bool) -> usize {
    call(&mut |Call { reader, powers, segment, arguments, rows, written, doubles }| {
        let grouping = match (is_grouped, is_by_level) {
            (false, _) => Grouping::Nothing,
            (true, true) => Grouping::Level,
            (true, false) => Grouping::Field(Field::new(arguments[0], false)),
        };
        let measured = is_measured.then(|| Field::new(arguments[1], true));
        Tally { reader, powers, grouping, measured }.run(segment, rows, written, doubles);
        [0; 2]
    })
}

/// Gives the bytes that `write` makes of the rows, and where each row's end.
fn write_rows(write: &mut dyn FnMut(&mut Reader, Row, &mut Vec<u8>)) -> usize {
    call(&mut |Call { reader, segment, rows, written, .. }| {
        for row in rows {
            write(reader, segment.row(*row), written);
            *row = written.len() as u32;
        }
        [0; 2]
    })
}

/// Gives a line for each row: what the application wrote.
#[wasm_bindgen]
pub fn log_records(adds_wrappers: bool) -> usize {
    write_rows(&mut |reader, row, out| {
        if adds_wrappers {
            reader.write_record_with_wrapper(row, out)
        } else {
            reader.write_record(row, out)
        }
        out.push(b'\n');
    })
}

/// Gives the rows' own lines, wrappers included.
#[wasm_bindgen]
pub fn log_lines() -> usize {
    write_rows(&mut Reader::write_lines)
}

/// Gives a line of JSON for each row, with what its layout and its wrapper say.
#[wasm_bindgen]
pub fn log_descriptions() -> usize {
    let mut description = Vec::new();
    write_rows(&mut |reader, row, out| {
        reader.describe(row, &mut description);
        utf8::repair(&mut description);
        out.append(&mut description);
        out.push(b'\n');
    })
}

/// Gives the text that a search sees of each row.
#[wasm_bindgen]
pub fn log_texts(removes_colours: bool) -> usize {
    let mut text = Vec::new();
    write_rows(&mut |reader, row, out| {
        reader.searchable_text(row, removes_colours, &mut text);
        out.append(&mut text);
    })
}
