//! What the npm package calls. Only numbers cross: the host writes bytes into memory, calls once, and reads the tape.
//!
//! One instance serves every stream, since browsers allow only about a hundred.

#[cfg(feature = "column-bindings")]
mod counts;
#[cfg(feature = "log-bindings")]
mod log;
#[cfg(feature = "log-bindings")]
mod row;
mod runtime;
mod setup;

use crate::{Parser, PartialParser, Workspace};
use alloc::boxed::Box;
use alloc::vec::Vec;
use runtime::Global;
use wasm_bindgen::prelude::wasm_bindgen;

/// The most bytes that one call takes. The tape is a few times as large, so this bounds memory.
// @shared
const INPUT_BYTES: usize = 64 * 1024;

/// Raise this in a release that changes the exports, the setup or the tape. An application that serves its own copy
/// of `core.wasm` then gets an error for a stale one, and not wrong values.
// @shared
const PROTOCOL: usize = 3;

enum Stream {
    Records(Box<Parser>),
    /// The columns are lent to the workspace for each call.
    #[cfg(feature = "column-bindings")]
    Columns(Box<Parser>, Option<Box<crate::columns::Columns>>),
    Partial(Box<PartialParser>),
    /// A free handle, and the next one.
    Free(usize),
}

/// The addresses and counts that the host reads after each call, as indexes into one array.
// @shared
pub enum Layout {
    Input,
    Pages,
    PageCount,
    Words,
    Doubles,
    Ascii,
    Wide,
    Quoted,
    ShapeNodes,
    Names,
    NameUnits,
    ShapeGeneration,
    Repeats,
    RepeatGeneration,
    Format,
    OpenStreams,
}

// @shared
const LAYOUT_FIELDS: usize = 16;
const _: () = assert!(Layout::OpenStreams as usize + 1 == LAYOUT_FIELDS);

struct State {
    input: Vec<u8>,
    setup: Vec<f64>,
    work: Workspace,
    streams: Vec<Stream>,
    /// The first free handle, which may be one past the last.
    free: usize,
    open_streams: usize,
    layout: [usize; LAYOUT_FIELDS],
}

static STATE: Global<State> = Global::new();

impl Default for State {
    fn default() -> Self {
        Self {
            input: alloc::vec![0; INPUT_BYTES],
            setup: Vec::new(),
            work: Workspace::default(),
            streams: Vec::new(),
            free: 0,
            open_streams: 0,
            layout: [0; LAYOUT_FIELDS],
        }
    }
}

fn address<T>(items: &[T]) -> usize {
    items.as_ptr() as usize
}

impl State {
    #[inline(never)]
    fn publish(&mut self, format: usize) {
        let Workspace { tape, shapes, .. } = &mut self.work;
        tape.finish();
        let mut set = |field: Layout, value: usize| self.layout[field as usize] = value;
        set(Layout::Input, address(&self.input));
        set(Layout::Pages, address(tape.pages.as_slice()));
        set(Layout::PageCount, tape.pages.used());
        set(Layout::Words, address(tape.words.as_slice()));
        set(Layout::Doubles, address(tape.doubles.as_slice()));
        set(Layout::Ascii, address(tape.ascii.as_slice()));
        set(Layout::Wide, address(tape.wide.as_slice()));
        set(Layout::Quoted, address(tape.quoted.as_slice()));
        set(Layout::ShapeNodes, address(&shapes.nodes[..]));
        set(Layout::Names, address(shapes.names.entries.as_slice()));
        set(Layout::NameUnits, address(shapes.names.units.as_slice()));
        set(Layout::ShapeGeneration, shapes.generation as usize);
        set(Layout::Repeats, address(tape.repeats.texts.as_slice()));
        set(Layout::RepeatGeneration, tape.repeats.generation as usize);
        set(Layout::Format, format);
        set(Layout::OpenStreams, self.open_streams);
    }
}

/// The `PROTOCOL` that this core was built with.
#[wasm_bindgen]
pub fn protocol() -> usize {
    PROTOCOL
}

/// The address of the array that [`Layout`] indexes.
#[wasm_bindgen]
pub fn layout() -> usize {
    STATE.with(|state| {
        state.publish(0);
        address(&state.layout)
    })
}

/// Makes room for the `length` doubles that describe the next stream, and returns their address.
#[wasm_bindgen]
pub fn prepare(length: usize) -> usize {
    STATE.with(|state| {
        state.setup = alloc::vec![0.0; length];
        address(&state.setup)
    })
}

/// Opens the stream that was prepared, and returns its handle.
#[wasm_bindgen]
pub fn open(is_partial: bool) -> usize {
    STATE.with(|state| {
        let setup = &core::mem::take(&mut state.setup);
        let stream = if is_partial {
            let (options, extra) = setup::read_grammar(setup);
            Stream::Partial(Box::new(PartialParser::with_extra(options, extra)))
        } else {
            setup::read_stream(setup)
        };
        let handle = state.free;
        if handle == state.streams.len() {
            state.streams.push(Stream::Free(handle + 1));
        }
        if let Stream::Free(next) = core::mem::replace(&mut state.streams[handle], stream) {
            state.free = next;
        }
        state.open_streams += 1;
        handle
    })
}

/// Returns the code of the format.
fn run_parser(parser: &mut Parser, bytes: &[u8], work: &mut Workspace) -> usize {
    if bytes.is_empty() {
        parser.end(work);
    } else {
        parser.push(bytes, work);
    }
    parser.format() as usize
}

/// Reads `length` bytes of input or, if there are none, ends the stream.
#[wasm_bindgen]
pub fn run(handle: usize, length: usize) {
    STATE.with(|state| {
        let (bytes, work) = (&state.input[..length], &mut state.work);
        let mut format = 0;
        work.reset();
        match &mut state.streams[handle] {
            Stream::Records(parser) => format = run_parser(parser, bytes, work),
            #[cfg(feature = "column-bindings")]
            Stream::Columns(parser, columns) => {
                work.columns = columns.take();
                format = run_parser(parser, bytes, work);
                *columns = work.columns.take();
                if let Some(columns) = columns {
                    columns.flush(&mut work.tape);
                }
            }
            Stream::Partial(parser) if length > 0 => parser.push(bytes, &mut work.tape),
            Stream::Partial(parser) => parser.end(&mut work.tape),
            Stream::Free(_) => {}
        }
        state.publish(format);
    });
}

/// Frees a stream. The host must do so once.
#[wasm_bindgen]
pub fn close(handle: usize) {
    STATE.with(|state| {
        state.streams[handle] = Stream::Free(state.free);
        state.free = handle;
        state.open_streams -= 1;
    });
}
