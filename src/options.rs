//! What a parser is asked to do.

use crate::json::Rules;
use crate::query::Query;
use alloc::vec::Vec;

/// A length must fit the 28 bits that a tape word has for it.
// @shared
pub const MAX_RECORD_BYTES: usize = (1 << 28) - 1;
// @shared
pub const DEFAULT_MAX_RECORD_BYTES: usize = 64 << 20;
// @shared
pub const DEFAULT_MAX_DEPTH: usize = 1024;

/// How records are framed. `Auto` goes by the first bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
// @shared
pub enum Format {
    #[default]
    Auto = 0,
    Ndjson = 1,
    Sse = 2,
    JsonSeq = 3,
    Json = 4,
}

/// What an integer literal outside JavaScript's safe range becomes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
// @shared
pub enum BigInts {
    #[default]
    Number,
    BigInt,
    String,
}

pub struct Options {
    pub format: Format,
    pub big_ints: BigInts,
    pub lenient: bool,
    /// At most [`MAX_RECORD_BYTES`].
    pub max_record_bytes: usize,
    pub max_depth: usize,
    pub query: Query,
    /// Follow each value with its position.
    pub positions: bool,
    /// Follow each position with the value's text.
    pub quote_values: bool,
    /// Write each value only as a position that quotes its whole text, for another parser to read.
    #[cfg(feature = "std")]
    pub verbatim: bool,
    /// The body was labelled HTML, so a leading `<` means that it is a page.
    pub labelled_html: bool,
    /// SSE: write event names, ids and retry times to the tape.
    pub event_fields: bool,
    /// SSE: data is text, not JSON.
    pub text_payload: bool,
    /// SSE: the names of the events to keep.
    pub events: Option<Vec<Vec<u8>>>,
    /// SSE: the data that ends the stream.
    pub end_marker: Option<Vec<u8>>,
    pub require_end: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            format: Format::Auto,
            big_ints: BigInts::Number,
            lenient: false,
            max_record_bytes: DEFAULT_MAX_RECORD_BYTES,
            max_depth: DEFAULT_MAX_DEPTH,
            query: Query::default(),
            positions: false,
            quote_values: false,
            #[cfg(feature = "std")]
            verbatim: false,
            labelled_html: false,
            event_fields: false,
            text_payload: false,
            events: None,
            end_marker: Some(b"[DONE]".to_vec()),
            require_end: false,
        }
    }
}

impl Options {
    pub fn has_named_paths(&self) -> bool {
        !self.query.named_paths.is_empty()
    }

    /// The named paths, or else the one query.
    pub fn queries(&self) -> &[Query] {
        if self.has_named_paths() { &self.query.named_paths } else { core::slice::from_ref(&self.query) }
    }

    pub fn has_path(&self) -> bool {
        self.has_named_paths() || self.query.path.is_some()
    }

    pub fn rules(&self) -> Rules {
        Rules { lenient: self.lenient, single_line: false, max_depth: self.max_depth }
    }
}

/// The options that can grow. Released programs name every field of [`Options`], so it cannot gain one.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct ExtraOptions {
    /// Look at the first bytes, to detect the format and to name a body that is something else.
    pub sniff: bool,
    /// Partial values: when lenient, skip the text before and after the value.
    pub skip_prose: bool,
    /// SSE: a field named `error` is the data of an event named `error`, which is how llama.cpp reports a failure.
    pub error_field: bool,
}

impl Default for ExtraOptions {
    fn default() -> Self {
        Self { sniff: true, skip_prose: true, error_field: false }
    }
}
