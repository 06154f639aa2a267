//! Errors as JavaScript sees them: shaped like the npm package's `StreamError`, with advice in its options' names.

use super::output::OutputError;
use crate::decoder::error::{self, Error};
use crate::decoder::records::Record;
use crate::fault::{Position, Reason};
use core::fmt::Display;
use js_sys::Reflect;
use wasm_bindgen::JsValue;

const FIX_OR_SKIP: &str = "Fix whatever wrote it, or skip bad records with onError";
const FIX: &str = "Fix whatever wrote it";

/// What is wrong with a record, before it is known whether the stream goes on.
pub struct Failure {
    code: &'static str,
    problem: String,
    /// `None` where the options cannot help, except to skip the record.
    cure: Option<&'static str>,
    position: Position,
    raw: String,
    /// Whether the stream must end even with `onError`.
    pub is_fatal: bool,
}

/// Whether `onError` skips the record, so that the advice does not name an option that is already on.
#[derive(PartialEq)]
pub enum Skipping {
    On,
    Off,
}

impl Failure {
    pub fn refused(record: &Record, refusal: impl Display) -> Self {
        Self::of_record(record, "schema", format!("was refused: {refusal}"), None)
    }

    pub fn unfit_output(record: &Record, cause: OutputError) -> Self {
        match cause {
            OutputError::UnsafeInteger(digits) => {
                let cure = r#"Use bigInts: "bigint" or "string""#;
                Self::of_record(record, "limit", format!("gives {digits}, which a number would round"), Some(cure))
            }
            OutputError::Serialize(cause) => {
                Self::of_record(record, "schema", format!("gives a value that cannot be serialized: {cause}"), None)
            }
        }
    }

    fn of_record(record: &Record, code: &'static str, problem: String, cure: Option<&'static str>) -> Self {
        Self { code, problem, cure, position: record.position, raw: error::quote(&record.text), is_fatal: false }
    }

    pub fn into_js(self, skipping: Skipping) -> JsValue {
        let Self { code, problem, cure, position: Position { line, offset }, raw, is_fatal } = self;
        let cure = cure.unwrap_or(if skipping == Skipping::Off && !is_fatal { FIX_OR_SKIP } else { FIX });
        let error = js_sys::Error::new(&format!("The input at line {line} (byte {offset}) {problem}. {cure}."));
        error.set_name("StreamError");
        let members: [(&str, JsValue); 4] = [
            ("code", code.into()),
            ("line", (line as f64).into()),
            ("offset", (offset as f64).into()),
            ("raw", raw.into()),
        ];
        for (name, value) in members {
            Reflect::set(&error, &name.into(), &value).expect("a new error takes members");
        }
        error.into()
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Input { reason, position, raw, is_fatal } => {
                let (code, cure) = code_and_cure(reason);
                Self { code, problem: error::problem(reason).into(), cure, position, raw, is_fatal }
            }
            Error::Deserialize { position, raw, cause } => {
                let problem = format!("does not fit the type: {cause}");
                Self { code: "schema", problem, cure: None, position, raw, is_fatal: false }
            }
        }
    }
}

fn code_and_cure(reason: Reason) -> (&'static str, Option<&'static str>) {
    match reason {
        Reason::Syntax | Reason::OutsideElement => ("syntax", None),
        Reason::Truncated => ("truncated", Some("Check the connection, or whatever wrote it")),
        Reason::MissingEndMarker => ("truncated", Some("Check the connection, and endMarker")),
        Reason::InvalidUtf8 | Reason::Utf16 => ("encoding", Some("Save it as UTF-8")),
        Reason::TooLong => ("limit", Some("Raise maxRecordBytes, or stream smaller items with path")),
        Reason::TooDeep | Reason::TooManyDigits => ("limit", None),
        Reason::Gzip => ("format", Some(r#"Pipe it through new DecompressionStream("gzip") first"#)),
        Reason::Html => ("format", Some("Check the URL, and whether it needs a login")),
        Reason::UnexpectedSse => ("format", Some(r#"Use format: "sse""#)),
        Reason::UnexpectedJsonSeq => ("format", Some(r#"Use format: "json-seq""#)),
        Reason::NotSse => ("format", Some("Check the URL, and format")),
        Reason::JsonInSse => ("format", Some(r#"It is an error from the server, or a case for format: "ndjson""#)),
    }
}
