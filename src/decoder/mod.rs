//! Bytes in, typed values out, with no I/O: for chunks from reqwest, gloo, a socket or a file, natively or in wasm.
//!
//! The framers find and validate each record, and serde_json builds it from its text, so 64-bit integers are exact.

pub(crate) mod error;
mod options;
pub(crate) mod records;

pub use error::Error;
pub use options::Options;

use core::iter;
use core::marker::PhantomData;
use records::Records;
use serde::de::DeserializeOwned;

/// Turns chunks of bytes into values, wherever the chunks split.
///
/// A bad record is an `Err` in its place, and the values go on unless [`Error::is_fatal`].
pub struct Decoder<T> {
    records: Records,
    value: PhantomData<fn() -> T>,
}

impl<T: DeserializeOwned> Decoder<T> {
    /// A decoder that detects the format from the first bytes.
    pub fn new() -> Self {
        Self::with_options(Options::default())
    }

    pub fn with_options(options: Options) -> Self {
        Self { records: Records::new(options), value: PhantomData }
    }

    /// Reads a chunk, and gives the values that it completes. Any that are not taken come first from the next call.
    pub fn push<'a>(&'a mut self, chunk: &[u8]) -> impl Iterator<Item = Result<T, Error>> + use<'a, T> {
        self.records.push(chunk);
        iter::from_fn(|| self.records.take_value())
    }

    /// Ends the input, and gives the last values. Only this can tell that the input was cut off.
    pub fn end(mut self) -> impl Iterator<Item = Result<T, Error>> {
        self.records.end();
        iter::from_fn(move || self.records.take_value())
    }

    /// Whether further chunks would be passed over, because the end marker or a fatal error has come.
    pub fn is_over(&self) -> bool {
        self.records.is_over()
    }
}

impl<T: DeserializeOwned> Default for Decoder<T> {
    fn default() -> Self {
        Self::new()
    }
}
