//! `json_sluice::log` as it was released. The work is done by `crate::logs`, which is private and free to change.

pub mod array;
pub mod compare;
pub mod indexer;
pub mod layout;
pub mod level;
pub mod loggers;
pub mod reader;
pub mod row;
pub mod search;
pub mod tally;
pub mod wrapper;

pub mod checksum {
    pub use crate::logs::checksum::Checksums;
}

pub mod finder {
    pub use crate::logs::finder::{Finder, Found, Node};
}

pub mod text {
    pub use crate::logs::text::{
        ESCAPE, after_control_sequence, decode_record, decode_string, remove_control_sequences, scalar_text,
        write_on_one_line, write_string,
    };
}

pub mod time {
    pub use crate::logs::time::Time;
}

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
