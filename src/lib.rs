//! Chunks of NDJSON, Server-Sent Events, json-seq or one huge document in, typed values out.
//!
//! The feature `decoder` takes chunks from anywhere, and `web` takes a `ReadableStream`.

// The modules follow the bytes. `framing` finds where records start and end, `json` holds the grammar, `query` decides
// what to keep, and `tape` is what the host reads to build its values. They are the inside of the npm package: public for
// the tests, the fuzzers and released programs, and hidden unless docs/rust.md offers them.
//
// A constant or an enum marked `// @shared` is also the host's: `scripts/core/shared.mjs` writes it as TypeScript.

#![cfg_attr(not(feature = "std"), no_std)]
#![deny(unsafe_code)]

extern crate alloc;

#[doc(hidden)]
pub mod arena;
#[cfg(all(feature = "bindings", target_arch = "wasm32"))]
#[doc(hidden)]
pub mod bindings;
#[cfg(feature = "column-bindings")]
#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code))]
mod columns;
#[cfg(feature = "decoder")]
pub mod decoder;
pub mod fault;
#[doc(hidden)]
pub mod framing;
#[doc(hidden)]
pub mod json;
#[cfg_attr(not(all(feature = "log-bindings", target_arch = "wasm32")), allow(dead_code))]
mod logs;
mod matches;
#[doc(hidden)]
pub mod options;
#[doc(hidden)]
pub mod partial;
mod prose;
pub mod query;
#[doc(hidden)]
pub mod record;
mod released;
#[doc(hidden)]
pub mod tape;
mod time;
#[cfg(feature = "web")]
pub mod web;

#[doc(hidden)]
pub use framing::Parser;
#[doc(inline)]
pub use options::Format;
#[doc(hidden)]
pub use options::{BigInts, Options};
#[doc(hidden)]
pub use partial::PartialParser;
#[doc(hidden)]
pub use record::Workspace;
#[doc(hidden)]
pub use released::log;
