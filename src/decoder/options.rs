use crate::options::{Format, MAX_RECORD_BYTES};
use crate::query::Query;
use crate::query::path::Step;

/// How to read a stream. The defaults are those of the npm package.
pub struct Options {
    pub format: Format,
    /// Emit the matches of these steps instead of whole records: `vec![Step::Any]` reads an array of any size.
    pub path: Option<Vec<Step>>,
    /// Anything above 256 MiB means 256 MiB.
    pub max_record_bytes: usize,
    /// SSE: the names of the events to keep.
    pub events: Option<Vec<String>>,
    /// SSE: the data that ends the stream.
    pub end_marker: Option<String>,
    /// SSE: a stream that stops before `end_marker` is an error.
    pub require_end: bool,
}

impl Default for Options {
    fn default() -> Self {
        let crate::Options { format, max_record_bytes, end_marker, require_end, .. } = crate::Options::default();
        let end_marker = end_marker.and_then(|bytes| String::from_utf8(bytes).ok());
        Self { format, path: None, max_record_bytes, events: None, end_marker, require_end }
    }
}

impl From<Options> for crate::Options {
    fn from(options: Options) -> Self {
        Self {
            format: options.format,
            query: Query::new(options.path, None, None),
            max_record_bytes: options.max_record_bytes.clamp(1, MAX_RECORD_BYTES),
            events: options.events.map(|names| names.into_iter().map(String::into_bytes).collect()),
            end_marker: options.end_marker.map(String::into_bytes),
            require_end: options.require_end,
            verbatim: true,
            ..Self::default()
        }
    }
}

impl Step {
    /// The members of an object that have this key.
    pub fn name(key: &str) -> Self {
        Self::Name(key.encode_utf16().collect())
    }
}
