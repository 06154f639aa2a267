//! The core of `json-sluice`: bytes in, tape out.
//!
//! For Rust programs, the API is the features `decoder` and `web`. The rest is the inside of the npm package.

// The modules follow the bytes. `framing` finds where records start and end, `json` holds the grammar, `query` decides
// what to keep, and `tape` is what the host reads to build its values. They are public for the tests and the fuzzers.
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
#[doc(hidden)]
pub mod log;
mod matches;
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
pub use options::{BigInts, Format, Options};
#[doc(hidden)]
pub use partial::PartialParser;
#[doc(hidden)]
pub use record::Workspace;
