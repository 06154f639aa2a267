//! A log whose records span lines: one JSON array with a row for each item, or indented records one after another.
//!
//! An item can be told only by reading from the log's start, so the host hands over one stretch after another. Arrays
//! that follow each other, as the pages of an export do, are read alike. A damaged item is a bad row.

use super::facts::Facts;
use super::finder::Finder;
use super::indexer::{RecordIndexer, count_feeds};
use super::value::Value;
use super::wrapper::line_at;
use crate::fault::Fault;
use crate::json::utf8::BOM;
use crate::json::{Rules, is_blank, is_space, peek, skip_space};

fn first_token(bytes: &[u8]) -> usize {
    skip_space(bytes, if bytes.starts_with(BOM) { BOM.len() } else { 0 }, false)
}

/// Whether a log that starts with `head` is an array or has indented records, and not lines such as `[INFO] ready` or
/// `[1,2]`. `None` if that depends on what follows.
pub fn is_array(head: &[u8], rules: Rules) -> Option<bool> {
    let start = first_token(head);
    let first = *head.get(start)?;
    let (first_line, _) = line_at(head, start);
    if first_line.trim_ascii_end() == b"{" {
        return head.get(skip_space(head, start + 1, false)).map(|&next| next == b'"');
    }
    if first != b'[' {
        return Some(false);
    }
    let is_one_line = |end: usize| end <= start + first_line.len();
    match Finder::default().walk(head, start, &Rules { single_line: false, ..rules }) {
        Ok(end) if is_blank(&head[end..]) => None,
        // Another page of an export may follow, but anything else makes this a value that was printed into a log.
        Ok(end) => Some(!is_one_line(end) && peek(head, skip_space(head, end, false)) == b'['),
        Err(fault) if fault.ran_out(head) => (!is_one_line(head.trim_ascii_end().len())).then_some(true),
        Err(_) => {
            let item = skip_space(head, start + 1, false);
            Some(peek(head, item) == b'{' && peek(head, skip_space(head, item + 1, false)) == b'"')
        }
    }
}

/// How far indexing has come.
#[derive(Clone, Copy)]
pub struct Progress {
    /// The bytes that have been used. The rest start an item, and must be handed over again with more.
    pub used: usize,
    /// An array is open.
    pub is_inside: bool,
}

pub struct ArrayIndexer<'a> {
    pub records: RecordIndexer<'a>,
    /// No bytes follow these.
    pub is_last: bool,
}

impl ArrayIndexer<'_> {
    /// Indexes the items that start before `limit`.
    pub fn run(mut self, bytes: &[u8], limit: usize, mut is_inside: bool) -> Progress {
        let mut at = 0;
        while at < limit.min(bytes.len()) {
            let end = match bytes[at] {
                _ if bytes[at..].starts_with(BOM) => Some(at + BOM.len()),
                b']' if is_inside => {
                    is_inside = false;
                    Some(at + 1)
                }
                b',' | b'\n' | b'\r' => Some(at + 1),
                byte if is_inside && is_space(byte) => Some(at + 1),
                _ if is_inside => self.item(bytes, at, true),
                _ => self.outside_arrays(bytes, at, &mut is_inside),
            };
            let Some(end) = end else { break };
            self.records.index.line_ends += count_feeds(&bytes[at..end]);
            at = end;
        }
        self.records.index.findings = self.records.facts.findings;
        Progress { used: at, is_inside }
    }

    fn walk(&mut self, bytes: &[u8], start: usize) -> Result<usize, Fault> {
        let rules = Rules { single_line: false, ..self.records.facts.rules };
        self.records.facts.layout.finder.walk(bytes, start, &rules)
    }

    /// Opens an array, or indexes a record or a line of text. Returns where that ends, unless it takes more bytes to tell.
    fn outside_arrays(&mut self, bytes: &[u8], at: usize, is_inside: &mut bool) -> Option<usize> {
        let start = skip_space(bytes, at, true);
        let (first, next) = (peek(bytes, start), peek(bytes, skip_space(bytes, start + 1, false)));
        let is_bracket = matches!(first, b'{' | b'[');
        if is_bracket && next == 0 && !self.is_last {
            return None;
        }
        if first == b'{' && matches!(next, b'"' | b'}') {
            return self.item(bytes, start, false);
        }
        // `[INFO] ready` and `[2026-03-09 08:00] ready` are text.
        let opens_array = first == b'['
            && (next == b'{'
                || match self.walk(bytes, start) {
                    Err(fault) if fault.ran_out(bytes) && !self.is_last && next_line(bytes, start).is_none() => {
                        return None;
                    }
                    Err(fault) => fault.ran_out(bytes) || bytes[start..fault.at].contains(&b'\n'),
                    Ok(_) => true,
                });
        if opens_array {
            *is_inside = true;
            return Some(start + 1);
        }
        let end = next_line(bytes, at).or(self.is_last.then_some(bytes.len()))?;
        self.records.bare_line(bytes, at..at + line_at(bytes, at).0.len());
        Some(end)
    }

    /// Indexes the item at `start`, and returns where it ends, unless that takes more bytes to tell.
    fn item(&mut self, bytes: &[u8], start: usize, is_inside: bool) -> Option<usize> {
        let end = match self.walk(bytes, start) {
            // A number could go on.
            Ok(end) if end == bytes.len() && is_inside && !self.is_last => return None,
            Ok(end) => {
                let value = Value { bytes, at: start };
                let facts = self.records.facts.of_value(value).checked_for_utf8(&bytes[start..end]);
                self.records.push_value(value, 0, start..end, facts);
                return Some(end);
            }
            Err(fault) if fault.ran_out(bytes) => None,
            Err(_) if !is_inside => end_of_damaged_record(bytes, start),
            Err(fault) if bytes[start] == b'{' => next_object(bytes, start, fault.at),
            Err(_) => next_line(bytes, start),
        };
        let end = end.or(self.is_last.then_some(bytes.len()))?;
        let text = bytes[start..end].trim_ascii_end();
        let facts = if is_inside { Facts::CONTINUATION } else { self.records.facts.of_bad_line(text) };
        self.records.index.push(start, start + text.len().max(1), facts);
        Some(end)
    }
}

/// The lines of an indented record end with the first that is not indented. That is its last if it closes it.
fn end_of_damaged_record(bytes: &[u8], start: usize) -> Option<usize> {
    let mut at = next_line(bytes, start)?;
    while is_space(*bytes.get(at)?) {
        at = next_line(bytes, at)?;
    }
    Some(at + usize::from(bytes[at] == b'}'))
}

fn next_line(bytes: &[u8], start: usize) -> Option<usize> {
    Some(line_at(bytes, start).1).filter(|&next| next <= bytes.len())
}

/// Where the damaged object at `start` most likely ends: before the comma of the next object that starts just as it
/// does, with the same indentation and the same first key.
fn next_object(bytes: &[u8], start: usize, fault_at: usize) -> Option<usize> {
    const LONGEST_OPENING: usize = 64;
    let opening = bytes[start..bytes.len().min(start + LONGEST_OPENING)].split(|&byte| byte == b':').next()?;
    // The fault may lie in the next object, if this one lacks its end.
    let from = (start + 1).max(fault_at.saturating_sub(opening.len()));
    let next = (from..bytes.len()).find(|&at| bytes[at] == b'{' && bytes[at..].starts_with(opening))?;
    let before = bytes[start..next].trim_ascii_end();
    Some(start + before.strip_suffix(b",").unwrap_or(before).len())
}
