//! Reads a `ReadableStream` of bytes.

use crate::decoder::records::Records;
use core::pin::Pin;
use core::task::{Context, Poll, ready};
use js_sys::{TypeError, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{ReadableStream, ReadableStreamDefaultReader, ReadableStreamReadResult};

/// A chunk goes into wasm memory a slice at a time, since that memory never shrinks.
const SLICE_BYTES: u32 = 64 * 1024;

/// Dropping it cancels the stream.
pub struct Source {
    reader: ReadableStreamDefaultReader,
    /// A read under way. It stays here between polls, so that abandoning a `next()` loses no chunk.
    read: Option<JsFuture>,
    /// What is left of the last chunk.
    unread: Option<Uint8Array>,
}

impl Source {
    /// Locks `stream`. Fails if it is locked already.
    pub fn new(stream: &ReadableStream) -> Result<Self, JsValue> {
        Ok(Self { reader: ReadableStreamDefaultReader::new(stream)?, read: None, unread: None })
    }

    pub fn cancel(&self, reason: &JsValue) {
        // Cancelling a failed stream rejects. Wrapping the promise handles that, even though nothing awaits it.
        drop(JsFuture::from(self.reader.cancel_with_reason(reason)));
    }

    /// Gives `records` the next bytes, or the end.
    pub fn poll_feed(&mut self, context: &mut Context, records: &mut Records) -> Poll<Result<(), JsValue>> {
        match ready!(self.poll_slice(context))? {
            Some(bytes) => records.push(&bytes),
            None => records.end(),
        }
        Poll::Ready(Ok(()))
    }

    /// The next bytes, or `None` at the end.
    fn poll_slice(&mut self, context: &mut Context) -> Poll<Result<Option<Vec<u8>>, JsValue>> {
        let chunk = match self.unread.take() {
            Some(rest) => rest,
            None => {
                let read = self.read.get_or_insert_with(|| self.reader.read().into());
                let result = ready!(Pin::new(read).poll(context));
                self.read = None;
                let result: ReadableStreamReadResult = result?.unchecked_into();
                if result.get_done() == Some(true) {
                    return Poll::Ready(Ok(None));
                }
                result.get_value().dyn_into().map_err(|_| {
                    TypeError::new("A chunk must be a Uint8Array. Pipe text through a TextEncoderStream first.")
                })?
            }
        };
        self.unread = (chunk.length() > SLICE_BYTES).then(|| chunk.subarray(SLICE_BYTES, chunk.length()));
        Poll::Ready(Ok(Some(chunk.subarray(0, SLICE_BYTES).to_vec())))
    }
}

impl Drop for Source {
    fn drop(&mut self) {
        self.cancel(&JsValue::UNDEFINED);
        self.reader.release_lock();
    }
}
