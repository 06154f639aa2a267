use crate::decoder::{self, error::describe_input, error::describe_misfit};
use crate::fault::{Position, Reason};
use core::fmt;
use wasm_bindgen::{JsCast, JsValue};

/// What can go wrong with a [`JsonStream`](super::JsonStream). `position` is where the record starts, and `raw` is
/// its first 16 KiB.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// A record is bad, or the body is something else.
    Input { reason: Reason, position: Position, raw: String, is_fatal: bool },
    /// A record is JSON, but does not fit the type.
    Deserialize { position: Position, raw: String, cause: serde_json::Error },
    /// The stream was locked, failed, or gave a chunk that is not a `Uint8Array`.
    Source(JsValue),
}

impl Error {
    /// Whether the stream ends here. After any other error, the next record can still be read.
    pub fn is_fatal(&self) -> bool {
        matches!(self, Self::Input { is_fatal: true, .. } | Self::Source(_))
    }
}

impl From<decoder::Error> for Error {
    fn from(error: decoder::Error) -> Self {
        match error {
            decoder::Error::Input { reason, position, raw, is_fatal } => {
                Self::Input { reason, position, raw, is_fatal }
            }
            decoder::Error::Deserialize { position, raw, cause } => Self::Deserialize { position, raw, cause },
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Input { reason, position, .. } => describe_input(out, *reason, *position),
            Self::Deserialize { position, cause, .. } => describe_misfit(out, cause, *position),
            Self::Source(cause) => match cause.dyn_ref::<js_sys::Error>() {
                Some(error) => write!(out, "the stream could not be read: {}", String::from(error.message())),
                None => write!(out, "the stream could not be read: {cause:?}"),
            },
        }
    }
}

impl std::error::Error for Error {}
