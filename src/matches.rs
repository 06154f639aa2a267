//! The matches of paths in a record that is all at hand.

use crate::fault::{Fault, Position, Report};
use crate::json::{Rules, peek, skip_space, string};
use crate::query::route::{Route, Turn};
use crate::record::{Emitter, Ending, Record};

impl Emitter<'_> {
    /// Writes the matches of a valid record whose value starts at `at`, or nothing if one of them fails.
    #[inline(never)]
    pub(crate) fn emit_matches(&mut self, record: &Record, at: usize) -> Result<(), Fault> {
        let checkpoint = self.work.tape.checkpoint();
        let route = &mut Route::default();
        let followed = self.follow(route, record, None, at);
        if followed.is_err() || route.lacks_a_path() {
            self.work.tape.restore(&checkpoint);
        }
        route.end_document(followed?, &mut self.work.tape)
    }

    /// Writes one match, and tells the host where it was unless its filter has dropped it.
    pub(crate) fn emit_match(&mut self, route: &mut Route, path: usize, record: &Record) -> Result<usize, Fault> {
        let words_before = self.work.tape.words.used();
        let end = self.emit_value(&self.options.queries()[path], record)?;
        if self.options.has_named_paths() && self.work.tape.words.used() > words_before {
            route.tell(path, &mut self.work.tape);
        }
        Ok(end)
    }

    /// For a stream that has ended with no record in it, good or bad: it lacks every required path.
    #[inline(never)]
    pub(crate) fn end_without_document(&mut self) {
        let mut route = Route::default();
        route.start_document(self.options.queries());
        if let Err(fault) = route.end_document(0, &mut self.work.tape) {
            self.report(&Report::fatal(fault.reason, Position::default(), &[]));
        }
    }

    /// Deals with the value at `at`, and returns the index after it. It recurses once for each step of a path, and not
    /// for each level of the input.
    fn follow(&mut self, route: &mut Route, record: &Record, key: Option<usize>, at: usize) -> Result<usize, Fault> {
        let Record { bytes, rules, .. } = *record;
        let key = key.map(|start| string::decode_valid(bytes, start, &mut self.work.scratch));
        match route.turn(self.options, key, peek(bytes, at)) {
            Turn::Skip => self.work.validate(bytes, at, rules),
            Turn::Match(path) => self.emit_match(route, path, &Record { start: at, ending: Ending::Known, ..*record }),
            Turn::Enter => {
                let is_object = peek(bytes, at) == b'{';
                let mut at = after_punctuation(bytes, at);
                while !matches!(peek(bytes, at), b'}' | b']') {
                    let key = is_object.then_some(at + 1);
                    if let Some(start) = key {
                        at = after_punctuation(bytes, string::skip(bytes, start, &Rules::ANY_STRING)?.0);
                    }
                    at = skip_space(bytes, self.follow(route, record, key, at)?, false);
                    if peek(bytes, at) == b',' {
                        at = after_punctuation(bytes, at);
                    }
                }
                route.leave_to(route.depth() - 1);
                Ok(at + 1)
            }
        }
    }
}

/// The index after the next bracket, colon or comma, and the whitespace around it.
fn after_punctuation(bytes: &[u8], at: usize) -> usize {
    skip_space(bytes, skip_space(bytes, at, false) + 1, false)
}
