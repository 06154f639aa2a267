//! For Rust front ends: a `ReadableStream` of bytes in, a [`Stream`] of typed values out. For JavaScript
//! pages: a `TransformStream` whose records pass through Rust, from [`transform_stream`].
//!
//! Both put a `ReadableStream` in front of the [`decoder`](crate::decoder).

mod error;
mod source;
mod transform;

pub use crate::decoder::Options;
pub use error::Error;
pub use transform::transform_stream;

use crate::decoder::records::Records;
use core::marker::PhantomData;
use core::pin::Pin;
use core::task::{Context, Poll, ready};
use futures_core::{FusedStream, Stream};
use serde::de::DeserializeOwned;
use source::Source;
use web_sys::ReadableStream;

/// The values in a stream of bytes. It reads only while it is polled, and dropping it cancels the source.
///
/// A bad record is an `Err` in its place, and the values go on unless [`Error::is_fatal`].
#[must_use = "a stream does nothing unless it is polled"]
pub struct JsonStream<T> {
    /// `None` once the stream is over.
    source: Option<Source>,
    records: Records,
    value: PhantomData<fn() -> T>,
}

impl<T: DeserializeOwned> JsonStream<T> {
    /// Locks `stream`, and detects its format from its first bytes. Fails if it is locked already.
    pub fn new(stream: &ReadableStream) -> Result<Self, Error> {
        Self::with_options(stream, Options::default())
    }

    pub fn with_options(stream: &ReadableStream, options: Options) -> Result<Self, Error> {
        let source = Source::new(stream).map_err(Error::Source)?;
        Ok(Self { source: Some(source), records: Records::new(options), value: PhantomData })
    }
}

impl<T: DeserializeOwned> Stream for JsonStream<T> {
    type Item = Result<T, Error>;

    fn poll_next(self: Pin<&mut Self>, context: &mut Context) -> Poll<Option<Self::Item>> {
        let Self { source, records, .. } = self.get_mut();
        loop {
            if let Some(value) = records.take_value() {
                return Poll::Ready(Some(value.map_err(Error::from)));
            }
            let Some(open) = source else { return Poll::Ready(None) };
            let fed = ready!(open.poll_feed(context, records));
            if fed.is_err() || records.is_over() {
                *source = None;
            }
            fed.map_err(Error::Source)?;
        }
    }
}

impl<T: DeserializeOwned> FusedStream for JsonStream<T> {
    fn is_terminated(&self) -> bool {
        self.source.is_none() && self.records.is_empty()
    }
}

/// Compiles the examples of the manual.
#[cfg(doctest)]
#[doc = include_str!("../../docs/rust.md")]
struct Manual;
