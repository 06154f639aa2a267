//! A log's rows. The host reads the file and keeps the index, and hands over a segment of it at a time.
//!
//! [`indexer`] and [`array`](mod@array) find the rows. On the way they take off each one's [`wrapper`], and note its
//! [`time`] and [`level`] from the fields that [`loggers`] use. Later, [`reader`] opens rows again for [`search`],
//! [`compare`] and [`tally`].

mod amount;
pub mod array;
pub mod checksum;
pub mod compare;
pub mod finder;
pub mod indexer;
pub mod layout;
pub mod level;
pub mod loggers;
mod numbering;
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
    let mut index = indexer::Index::default();
    indexer::index_lines(bytes, Rules { lenient: false, single_line: true, max_depth }, &mut index);
    rows.extend(&index.rows);
    rows.push(index.line_ends);
}
