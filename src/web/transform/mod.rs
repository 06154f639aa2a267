//! A `TransformStream` for JavaScript, whose records pass through the caller's Rust.
//!
//! When a native `TransformStream` fails, it drops the values that wait in its queue, and it never tells its
//! transformer that the queue is empty. So the native stream here only carries the bytes. Its `readable` is replaced
//! by a stream that parses them when it is pulled, and so can hold a failure back until every earlier value is read.

mod failure;
mod options;
mod output;

use super::source::Source;
use crate::BigInts;
use crate::decoder::records::{Record, Records};
use core::fmt::Display;
use core::future::poll_fn;
use core::task::{Context, Poll, ready};
use failure::{Failure, Skipping};
use js_sys::{Function, Object, Promise, Reflect, TypeError};
use options::TransformOptions;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{future_to_promise, spawn_local};
use web_sys::{QueuingStrategy, ReadableStream, ReadableStreamDefaultController, TransformStream, UnderlyingSource};

/// Makes a `TransformStream` from bytes to JavaScript values.
///
/// Each record is deserialized into `In` and given to `reshape`. `Ok(Some(value))` emits the value, `Ok(None)` leaves
/// the record out, and `Err` makes it a bad record. Every value before a failure is delivered before the failure.
///
/// `options` is a JavaScript object, or `undefined`. An unknown option or a bad value is a `TypeError`.
pub fn transform_stream<In, Out, Refusal>(
    options: &JsValue,
    mut reshape: impl FnMut(In) -> Result<Option<Out>, Refusal> + 'static,
) -> Result<TransformStream, JsValue>
where
    In: DeserializeOwned,
    Out: Serialize,
    Refusal: Display,
{
    let TransformOptions { reading, big_ints, on_error } = TransformOptions::from_js(options)?;
    let convert = move |record: &Record| convert(record, &mut reshape, big_ints);
    let stream = TransformStream::new()?;
    let pipe = Pipe {
        source: Source::new(&stream.readable())?,
        records: Records::new(reading),
        convert: Box::new(convert),
        on_error,
        failure: None,
    };
    let descriptor = Object::new();
    Reflect::set(&descriptor, &"value".into(), &pipe.into_readable()?.into())?;
    Reflect::define_property(stream.as_ref() as &Object, &"readable".into(), &descriptor)?;
    Ok(stream)
}

/// The value to emit for a record, if there is one.
type Converted = Result<Option<JsValue>, Failure>;

fn convert<In: DeserializeOwned, Out: Serialize, Refusal: Display>(
    record: &Record,
    reshape: impl FnOnce(In) -> Result<Option<Out>, Refusal>,
    big_ints: Option<BigInts>,
) -> Converted {
    let reshaped = reshape(record.deserialize()?).map_err(|refusal| Failure::refused(record, refusal))?;
    let emit = |value| output::to_js(&value, big_ints).map_err(|cause| Failure::unfit_output(record, cause));
    reshaped.map(emit).transpose()
}

struct Pipe {
    source: Source,
    records: Records,
    convert: Box<dyn FnMut(&Record) -> Converted>,
    on_error: Option<Function>,
    /// What ends the stream, once the values before it have been read.
    failure: Option<JsValue>,
}

/// What a pull did.
enum Pulled {
    Values,
    End,
}

impl Pipe {
    fn into_readable(self) -> Result<ReadableStream, JsValue> {
        // Emptied when the stream ends, so that the parser and the caller's closure do not wait for the collector.
        let shared = Rc::new(RefCell::new(Some(self)));
        let pull = {
            let shared = Rc::clone(&shared);
            Closure::<dyn Fn(_) -> Promise>::new(move |controller| future_to_promise(pull(shared.clone(), controller)))
        };
        let cancel = Closure::<dyn Fn(_)>::new(move |reason| spawn_local(cancel(shared.clone(), reason)));

        let source = UnderlyingSource::new();
        source.set_pull(pull.into_js_value().unchecked_ref());
        source.set_cancel(cancel.into_js_value().unchecked_ref());
        // With no high-water mark, a pull means that the queue is empty and a reader waits.
        let strategy = QueuingStrategy::new();
        strategy.set_high_water_mark(0.0);
        ReadableStream::new_with_underlying_source_and_strategy(&source, &strategy)
    }

    /// Reads until there is at least one value, or the stream ends.
    fn poll_pull(
        &mut self,
        context: &mut Context,
        controller: &ReadableStreamDefaultController,
    ) -> Poll<Result<Pulled, JsValue>> {
        loop {
            if let Some(failure) = self.failure.take() {
                return Poll::Ready(Err(failure));
            }
            if self.records.is_over() {
                return Poll::Ready(Ok(Pulled::End));
            }
            let fed = ready!(self.source.poll_feed(context, &mut self.records));
            let mut values = Vec::new();
            self.failure = fed.and_then(|()| self.convert_records(&mut values)).err();
            self.stop_source_if_done();
            if !values.is_empty() {
                // It fails only if `onError` has just cancelled the stream, and then `cancel` is about to run.
                let _ = values.iter().try_for_each(|value| controller.enqueue_with_chunk(value));
                return Poll::Ready(Ok(Pulled::Values));
            }
        }
    }

    /// Adds the values of the records at hand, as far as the first failure that ends the stream.
    fn convert_records(&mut self, values: &mut Vec<JsValue>) -> Result<(), JsValue> {
        while let Some(record) = self.records.take() {
            let converted = record.map_err(Failure::from).and_then(|record| (self.convert)(&record));
            match (converted, &self.on_error) {
                (Ok(value), _) => values.extend(value),
                (Err(failure), Some(on_error)) if !failure.is_fatal => {
                    on_error.call1(&JsValue::UNDEFINED, &failure.into_js(Skipping::On))?;
                }
                (Err(failure), _) => return Err(failure.into_js(Skipping::Off)),
            }
        }
        Ok(())
    }

    /// Tells the writer at once, and why, without waiting for a slow reader to catch up.
    fn stop_source_if_done(&self) {
        if let Some(failure) = &self.failure {
            self.source.cancel(failure);
        } else if self.records.is_over() {
            self.source.cancel(&TypeError::new("The stream has ended at its end marker. Write no more to it."));
        }
    }
}

type SharedPipe = Rc<RefCell<Option<Pipe>>>;

async fn pull(shared: SharedPipe, controller: ReadableStreamDefaultController) -> Result<JsValue, JsValue> {
    let pulled = poll_fn(|context| match shared.borrow_mut().as_mut() {
        Some(pipe) => pipe.poll_pull(context, &controller).map(Some),
        None => Poll::Ready(None),
    });
    match pulled.await {
        // `None` means that the stream was cancelled during the pull.
        None | Some(Ok(Pulled::Values)) => {}
        Some(Ok(Pulled::End)) => {
            shared.take();
            controller.close()?;
        }
        Some(Err(failure)) => {
            shared.take();
            return Err(failure);
        }
    }
    Ok(JsValue::UNDEFINED)
}

/// This is a task of its own because `onError` may cancel the stream, and it runs while a pull has the pipe borrowed.
async fn cancel(shared: SharedPipe, reason: JsValue) {
    if let Some(pipe) = shared.take() {
        pipe.source.cancel(&reason);
    }
}
