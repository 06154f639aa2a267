use crate::fault::{Position, Reason};
use crate::tape::quotable;
use core::fmt;

/// What can go wrong with a [`Decoder`](super::Decoder). `position` is where the record starts, and `raw` is
/// its first 16 KiB.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// A record is bad, or the body is something else.
    Input { reason: Reason, position: Position, raw: String, is_fatal: bool },
    /// A record is JSON, but does not fit the type.
    Deserialize { position: Position, raw: String, cause: serde_json::Error },
}

impl Error {
    /// Whether the input ends here. After any other error, the next record can still be read.
    pub fn is_fatal(&self) -> bool {
        matches!(self, Self::Input { is_fatal: true, .. })
    }
}

/// Every reason, with what it says of the input, and what follows that in a message for a Rust caller.
const REASONS: &[(Reason, &str, &str)] = &[
    (Reason::Syntax, "is not JSON", ""),
    (Reason::Truncated, "is cut off", ""),
    (Reason::InvalidUtf8, "is not valid UTF-8", ""),
    (Reason::TooLong, "is too long", ": raise max_record_bytes, or stream its items with path"),
    (Reason::TooDeep, "is nested too deep", ""),
    (Reason::TooManyDigits, "has an integer with too many digits", ""),
    (Reason::OutsideElement, "is outside any json-seq element", ": each value needs an RS byte before it"),
    (Reason::MissingEndMarker, "ends before its end marker", ""),
    (Reason::Utf16, "is UTF-16", ": save it as UTF-8"),
    (Reason::Gzip, "is gzip", ": pipe it through a DecompressionStream first"),
    (Reason::Html, "is an HTML page", ""),
    (Reason::UnexpectedSse, "is Server-Sent Events", ": use Format::Sse"),
    (Reason::UnexpectedJsonSeq, "is a JSON text sequence", ": use Format::JsonSeq"),
    (Reason::NotSse, "is not Server-Sent Events", ""),
    (Reason::JsonInSse, "is bare JSON where Server-Sent Events were expected", ", which is how servers send errors"),
];

fn entry(number: u32) -> (Reason, &'static str, &'static str) {
    *REASONS.iter().find(|(reason, ..)| *reason as u32 == number).expect("every reason is listed")
}

pub(super) fn reason(number: u32) -> Reason {
    entry(number).0
}

#[cfg(feature = "web")]
pub(crate) fn problem(reason: Reason) -> &'static str {
    entry(reason as u32).1
}

pub(crate) fn quote(text: &[u8]) -> String {
    String::from_utf8_lossy(quotable(text)).into_owned()
}

fn subject(Position { line, offset }: Position) -> String {
    format!("the input at line {line} (byte {offset})")
}

pub(crate) fn describe_input(out: &mut fmt::Formatter, reason: Reason, position: Position) -> fmt::Result {
    let (_, problem, advice) = entry(reason as u32);
    write!(out, "{} {problem}{advice}", subject(position))
}

pub(crate) fn describe_misfit(out: &mut fmt::Formatter, cause: &serde_json::Error, position: Position) -> fmt::Result {
    write!(out, "{} does not fit the type: {cause}", subject(position))
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Input { reason, position, .. } => describe_input(out, *reason, *position),
            Self::Deserialize { position, cause, .. } => describe_misfit(out, cause, *position),
        }
    }
}

impl std::error::Error for Error {}
