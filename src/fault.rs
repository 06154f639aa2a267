//! What can be wrong with input, and where.

// The wording lives in `js/messages.ts`, which keeps `core::fmt` out of the wasm.

/// Why a record, or a whole body, cannot be read.
// The numbers are part of the tape format. Released programs match on every variant, so none can be added. A note on the
// tape can say more of a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
// @shared
pub enum Reason {
    Syntax = 0,
    Truncated = 1,
    InvalidUtf8 = 2,
    TooLong = 3,
    TooDeep = 4,
    /// An integer with more digits than a BigInt can be made from in linear time.
    TooManyDigits = 5,
    /// json-seq text that no record separator introduces.
    OutsideElement = 6,
    /// The input ended without what the options require: its end marker or, in the npm package, a path.
    MissingEndMarker = 7,
    Utf16 = 8,
    Gzip = 9,
    Html = 10,
    UnexpectedSse = 11,
    UnexpectedJsonSeq = 12,
    NotSse = 13,
    JsonInSse = 14,
}

/// A reason, and the index of the byte that shows it.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault {
    pub reason: Reason,
    pub at: usize,
}

impl Fault {
    pub const fn new(reason: Reason, at: usize) -> Self {
        Self { reason, at }
    }

    /// The grammar does not allow the byte at `at`. Past the last byte, that means "needs more input".
    pub const fn syntax(at: usize) -> Self {
        Self::new(Reason::Syntax, at)
    }

    /// Whether more input could have completed `bytes`.
    pub fn ran_out(self, bytes: &[u8]) -> bool {
        self.reason == Reason::Syntax && self.at >= bytes.len()
    }
}

/// A place in the stream: `line` counts from 1, `offset` is in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: u64,
    pub offset: u64,
}

impl Default for Position {
    fn default() -> Self {
        Self { line: 1, offset: 0 }
    }
}

impl Position {
    /// `bytes` further along the same line.
    #[doc(hidden)]
    pub fn plus(self, bytes: usize) -> Self {
        Self { line: self.line, offset: self.offset + bytes as u64 }
    }
}

/// The most bytes of a record that an error quotes: enough for 4,096 characters.
#[doc(hidden)]
pub const MAX_QUOTED_BYTES: usize = 16 * 1024;

/// A bad record or a bad stream, as the host is told of it.
#[doc(hidden)]
pub struct Report<'a> {
    pub reason: Reason,
    pub start: Position,
    /// The start of the record's text.
    pub raw: &'a [u8],
    /// The byte that the grammar refused.
    pub found: Option<u8>,
    /// Where that byte is in the stream, if `raw` does not show it.
    pub found_at: Option<Position>,
    /// Its index in the record.
    pub index: usize,
    /// Nothing follows.
    pub fatal: bool,
}

impl<'a> Report<'a> {
    /// A record to skip.
    pub fn record(fault: Fault, start: Position, raw: &'a [u8]) -> Self {
        Self {
            reason: fault.reason,
            start,
            raw,
            found: raw.get(fault.at).copied(),
            found_at: None,
            index: fault.at,
            fatal: false,
        }
    }

    /// The end of the stream.
    pub fn fatal(reason: Reason, start: Position, raw: &'a [u8]) -> Self {
        Self { fatal: true, ..Self::record(Fault::new(reason, raw.len()), start, raw) }
    }
}
