//! The time and the level near the start of a line.
//!
//! ```text
//! 2026-03-09 08:00:01,000 - worker - ERROR - job failed
//! [Mon Mar 09 08:00:01 2026] [core:error] job failed
//! ERROR [main] 2026-03-09 08:00:01 job failed
//! ```
//!
//! The head is read a part at a time. Parts such as `[main]` or `app.py:12` may come before either, but ordinary words
//! show that the message has begun, and a time or a level's name in a message is not the line's own.

use super::crash;
use crate::json::peek;
use crate::logs::level::{Level, Trust};
use crate::logs::time::{Stamp, Time};

const MAX_PARTS: usize = 8;
/// How many parts may come before the first of the time and the level.
const MAX_LEADING_PARTS: usize = 2;
const MAX_PART_BYTES: usize = 100;

pub struct Head<'a> {
    pub time: Option<Time>,
    pub level: Option<Level>,
    pub rest: &'a [u8],
}

struct Reader<'a> {
    text: &'a [u8],
    at: usize,
    stamp: Option<Stamp>,
    level: Option<Level>,
    /// Where the later of the two ends, and whether that is inside brackets.
    end: (usize, bool),
    is_in_brackets: bool,
    /// How many ordinary words there have been. One may be a logger's or a host's name.
    words: usize,
}

impl<'a> Head<'a> {
    /// `first_stamp` is the time that `text` starts with, if any.
    #[inline(always)]
    pub fn read(text: &'a [u8], first_stamp: Option<Stamp>) -> Option<Self> {
        let at = first_stamp.as_ref().map_or(0, |stamp| stamp.end);
        let mut reader =
            Reader { text, at, stamp: first_stamp, level: None, end: (at, false), is_in_brackets: false, words: 0 };
        for count in 0..MAX_PARTS {
            let has_either = reader.stamp.is_some() || reader.level.is_some();
            if (!has_either && count > MAX_LEADING_PARTS) || !reader.read_part() {
                break;
            }
        }
        let Reader { stamp, level, end: (end, is_in_brackets), .. } = reader;
        (stamp.is_some() || level.is_some()).then(|| Self {
            time: stamp.and_then(|stamp| stamp.time),
            level,
            rest: after_punctuation(&text[end..], is_in_brackets),
        })
    }
}

impl Reader<'_> {
    /// Returns whether more may be found.
    #[inline(always)]
    fn read_part(&mut self) -> bool {
        let follows_stamp = self.stamp.as_ref().is_some_and(|stamp| stamp.end == self.at);
        let follows_colon = self.skip_punctuation();
        let (text, start) = (self.text, self.at);
        if self.stamp.is_none()
            && let Some(stamp) = Stamp::read(text, start)
        {
            self.found_until(stamp.end);
            self.stamp = Some(stamp);
            return self.level.is_none();
        }
        if self.level.is_some() {
            // Between a level and its time there may be a thread's name, in brackets.
            return self.is_in_brackets && self.skip_part();
        }

        let mut letters = 0;
        while peek(text, start + letters).is_ascii_alphabetic() {
            letters += 1;
        }
        let is_first_word = self.words == 0 || follows_colon;
        if let Some(level) = self.level_of(start, start + letters, follows_stamp, is_first_word) {
            self.level = Some(level);
            self.found_until(start + letters);
            return self.stamp.is_none();
        }
        if self.stamp.is_some() && (follows_stamp || follows_colon) && crash::starts(&text[start..]) {
            self.level = Some(Level::Error);
            return false;
        }
        if !self.skip_part() {
            return false;
        }
        if let Some(level) = self.level_ending_part(start) {
            self.level = Some(level);
            self.found_until(self.at);
            return self.stamp.is_none();
        }
        // After the time, `sshd:` or `sshd[7]` names the program, and Ruby starts with a level's letter and a comma.
        let is_name = self.is_in_brackets
            || (self.stamp.is_some() && matches!(peek(text, self.at), b':' | b'['))
            || matches!(&text[start..self.at], [_, b','] | b"npm");
        let is_word = letters > 0 && self.at - start <= letters + 1 && !peek(text, start + letters).is_ascii_digit();
        self.words += usize::from(is_word && !is_name);
        self.words <= usize::from(self.stamp.is_some())
    }

    fn found_until(&mut self, end: usize) {
        (self.at, self.end) = (end, (end, self.is_in_brackets));
    }

    /// Returns whether there was a colon.
    #[inline(always)]
    fn skip_punctuation(&mut self) -> bool {
        let mut has_colon = false;
        loop {
            match peek(self.text, self.at) {
                b' ' | b'\t' | b'-' | b'|' | b',' => {}
                b':' => has_colon = true,
                b'[' | b'<' => self.is_in_brackets = true,
                b']' | b'>' => self.is_in_brackets = false,
                _ => return has_colon,
            }
            self.at += 1;
        }
    }

    /// Stops before a colon that ends the part. Returns whether there was a part.
    fn skip_part(&mut self) -> bool {
        let rest = &self.text[self.at..];
        let is_end = |byte: &u8| matches!(byte, b' ' | b'\t' | b'|' | b'[' | b']');
        let length = rest.iter().take(MAX_PART_BYTES).take_while(|byte| !is_end(byte)).count();
        self.at += length - usize::from(rest[..length].ends_with(b":"));
        (1..MAX_PART_BYTES).contains(&length)
    }

    /// The level that these letters name, if they stand as a level does and not as a word in a sentence.
    #[inline(always)]
    fn level_of(&self, start: usize, end: usize, follows_stamp: bool, is_first_word: bool) -> Option<Level> {
        let next = peek(self.text, end);
        let is_whole = matches!(next, 0 | b' ' | b'\t' | b':' | b'|' | b'[' | b']' | b'>')
            || (next == b'/' && self.is_in_brackets);
        if !is_whole {
            return None;
        }
        let name = &self.text[start..end];
        let (level, trust) = Level::from_name(name)?;
        let is_marked = name.iter().all(u8::is_ascii_uppercase)
            || (self.is_in_brackets && matches!(self.text[end..].trim_ascii_start(), [b']' | b'>', ..]));
        let is_level = match trust {
            Trust::InField => false,
            // .NET's console starts a line with four small letters and a colon, as in `fail: App.Worker[0]`.
            Trust::IfMarked => is_marked || (is_first_word && name.len() == "fail".len() && next == b':'),
            Trust::Always => is_marked || follows_stamp || (is_first_word && matches!(next, b':' | b'\t' | b'|')),
        };
        is_level.then_some(level)
    }

    /// Of the part from `start` that was just passed: `[core:error]`, `app.ERROR:`, or glog's `E0309` before a clock.
    fn level_ending_part(&self, start: usize) -> Option<Level> {
        let part = &self.text[start..self.at];
        if let [letter @ (b'I' | b'W' | b'E' | b'F'), b'0' | b'1', _, _, b'0'..=b'9'] = part {
            return Stamp::read(self.text, self.at + 1).and(Level::from_name(&[*letter])).map(|(level, _)| level);
        }
        let (before, name) = part.split_at(part.iter().rposition(|byte| !byte.is_ascii_alphabetic())? + 1);
        let is_marked = match (before.last(), peek(self.text, self.at)) {
            (Some(b':'), b']') => true,
            (Some(b'.'), b':') => name.iter().all(u8::is_ascii_uppercase),
            _ => false,
        };
        let (level, trust) = is_marked.then(|| Level::from_name(name))??;
        (trust != Trust::InField).then_some(level)
    }
}

/// Drops what only parts the head from the message.
#[inline(always)]
fn after_punctuation(mut rest: &[u8], is_in_brackets: bool) -> &[u8] {
    if is_in_brackets
        && let Some(close) = rest.iter().take(MAX_PART_BYTES).position(|&byte| byte == b']' || byte == b'>')
    {
        rest = &rest[close + 1..];
    }
    while let [b' ' | b'\t' | b':' | b'|', after @ ..] | [b'-', b' ', after @ ..] | [b'-', b'-', b' ', after @ ..] =
        rest
    {
        rest = after;
    }
    rest
}
