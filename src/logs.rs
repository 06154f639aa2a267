//! A log's rows. The host reads the file and keeps the index, and hands over a segment of it at a time.
//!
//! [`indexer`] and [`array`](mod@array) find the rows, of which a `batch` has many. On the way they take off each one's
//! [`wrapper`], and note its `facts` in the [`index`](mod@index): its [`time`] and [`level`], from the fields that
//! [`loggers`] use or by the rules for a `line` of text. Later, [`reader`] opens rows again for [`search`], [`compare`],
//! [`tally`] and [`pattern`].

pub mod amount;
pub mod array;
mod batch;
pub mod checksum;
pub mod compare;
pub mod facts;
pub mod finder;
mod guess;
pub mod index;
pub mod indexer;
pub mod layout;
pub mod level;
mod line;
pub mod loggers;
pub mod numbering;
pub mod pattern;
pub mod reader;
pub mod row;
pub mod search;
mod sieve;
pub mod tally;
pub mod text;
pub mod time;
pub mod value;
pub mod wrapper;

#[cfg(test)]
mod line_tests;
