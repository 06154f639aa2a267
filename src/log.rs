//! A log's rows. The host reads the file and keeps the index, and hands over a segment of it at a time.
//!
//! [`indexer`] and [`array`](mod@array) find the rows, of which a `batch` has many. On the way they take off each one's
//! [`wrapper`], and note its `facts` in the [`index`](mod@index): its [`time`] and [`level`], from the fields that
//! [`loggers`] use or by the rules for a `line` of text. Later, [`reader`] opens rows again for [`search`], [`compare`],
//! [`tally`] and [`pattern`].

mod amount;
pub mod array;
mod batch;
pub mod checksum;
pub mod compare;
mod facts;
pub mod finder;
mod guess;
pub mod index;
pub mod indexer;
pub mod layout;
pub mod level;
mod line;
pub mod loggers;
mod numbering;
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

pub use row::BAD;
pub use search::find_candidate;

use crate::arena::Arena;
use crate::json::Rules;
use crate::record::Workspace;

/// Appends three words for each non-blank line of `bytes`: its start, its end and its number from 0. A last word counts
/// the line ends. The lines are those of the NDJSON format.
pub fn index(bytes: &[u8], max_depth: usize, _work: &mut Workspace, rows: &mut Arena<u32>) {
    let mut index = index::Index::default();
    indexer::index_lines(bytes, Rules { lenient: false, single_line: true, max_depth }, &mut index);
    rows.extend(&index.rows);
    rows.push(index.line_ends);
}
