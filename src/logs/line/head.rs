//! The time and the level near the start of a line.
//!
//! ```text
//! 2026-03-09 08:00:01,000 - worker - ERROR - job failed
//! [Mon Mar 09 08:00:01 2026] [core:error] job failed
//! ERROR [main] 2026-03-09 08:00:01 job failed
//! ```
//!
//! The head is read a part at a time. Parts such as `[main]` or `app.py:12` may come before either, but ordinary words
//! show that the message has begun, and a time or a level's name in a message is not the line's own. A crash may follow
//! such parts too, as under a process manager: `0|api  | TypeError: …`.

use super::stamp::Stamp;
use super::{Entry, Form, Line, crash};
use crate::json::peek;
use crate::json::simd::window;
use crate::logs::level::{Level, Scale, Trust};
use crate::time::Text;

const MAX_PARTS: usize = 8;
/// How many parts may come before the first of the time and the level.
const MAX_LEADING_PARTS: usize = 5;
/// The same, if one has a quote. Further in, a time is likely a value in a piece of JSON or SQL.
const MAX_QUOTED_LEADING_PARTS: usize = 2;
const MAX_PART_BYTES: usize = 100;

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
    starts_crash: bool,
}

/// What stands between two parts.
#[derive(Default)]
struct Gap {
    has_colon: bool,
    /// It has a bar or a closing bracket.
    ends_field: bool,
}

/// `first_stamp` is the time that `text` starts with, if any.
#[inline(always)]
pub fn read(text: &[u8], first_stamp: Option<Stamp>) -> Line<'_> {
    if let Some(Stamp { time, end }) = first_stamp
        && let Some((level, rest)) = usual_level(&text[end..])
    {
        let rest = after_punctuation(rest, false);
        return Line::Entry(Entry { time, level: Some(level), rest, form: Form::Headed });
    }
    read_parts(text, first_stamp)
}

/// Most lines go on from their time with one of these, which spares reading them a part at a time.
#[inline(always)]
fn usual_level(text: &[u8]) -> Option<(Level, &[u8])> {
    match text {
        [b' ', b'I', b'N', b'F', b'O', b' ', rest @ ..] => Some((Level::Info, rest)),
        [b' ', b'W', b'A', b'R', b'N', b' ', rest @ ..] => Some((Level::Warn, rest)),
        [b' ', b'E', b'R', b'R', b'O', b'R', b' ', rest @ ..] => Some((Level::Error, rest)),
        [b' ', b'D', b'E', b'B', b'U', b'G', b' ', rest @ ..] => Some((Level::Debug, rest)),
        _ => None,
    }
}

#[inline(never)]
fn read_parts(text: &[u8], first_stamp: Option<Stamp>) -> Line<'_> {
    let (priority, start) = syslog_priority(text).unzip();
    let at = first_stamp.as_ref().map_or(start.unwrap_or(0), |stamp| stamp.end);
    let mut reader = Reader {
        text,
        at,
        stamp: first_stamp,
        level: None,
        end: (at, false),
        is_in_brackets: false,
        words: 0,
        starts_crash: false,
    };
    for count in 0..MAX_PARTS {
        let has_either = reader.stamp.is_some() || reader.level.is_some();
        let has_quote = || text[..reader.at].iter().any(|byte| matches!(byte, b'"' | b'\''));
        let is_too_far = || count > MAX_LEADING_PARTS || (count > MAX_QUOTED_LEADING_PARTS && has_quote());
        if (!has_either && is_too_far()) || !reader.read_part(count == 0) {
            break;
        }
    }
    let Reader { stamp, level, end: (end, is_in_brackets), starts_crash, .. } = reader;
    if stamp.is_none() && level.is_none() && priority.is_none() {
        return if starts_crash { Line::Crash } else { Line::Continuation };
    }
    Line::Entry(Entry {
        time: stamp.and_then(|stamp| stamp.time),
        level: level.or(starts_crash.then_some(Level::Error)).or(priority),
        rest: after_punctuation(&text[end..], is_in_brackets),
        form: Form::Headed,
    })
}

/// The level in a leading `<34>`, which is eight times the facility plus the severity, and where that ends.
#[inline(always)]
fn syslog_priority(text: &[u8]) -> Option<(Level, usize)> {
    const HIGHEST: u32 = 191;
    let bytes = text.strip_prefix(b"<")?;
    let digits = bytes.iter().take("191>".len()).position(|&byte| byte == b'>').filter(|&digits| digits > 0)?;
    let priority = Text { bytes, at: 0 }.number(digits).filter(|&priority| priority <= HIGHEST)?;
    Some((Level::from_number(priority as usize % 8, Scale::Syslog)?, digits + "<>".len()))
}

impl Reader<'_> {
    /// Returns whether more may be found.
    #[inline(always)]
    fn read_part(&mut self, is_first: bool) -> bool {
        let follows_stamp = self.stamp.as_ref().is_some_and(|stamp| stamp.end == self.at);
        let gap = self.skip_punctuation();
        let (text, start) = (self.text, self.at);
        if self.stamp.is_none() {
            // One word may come before the time, but in `Expires: …` it says what else the time is of.
            if self.words > 0 && gap.has_colon {
                return false;
            }
            self.stamp = Stamp::read(text, start).or_else(|| is_first.then(|| Stamp::read_count(text, start))?);
            if let Some(Stamp { end, .. }) = self.stamp {
                self.found_until(end);
                return self.level.is_none();
            }
            if self.words > 0 {
                return false;
            }
        }
        if self.level.is_some() {
            // Between a level and its time there may be a thread's name, in brackets.
            return self.is_in_brackets && self.skip_part();
        }

        let mut letters = 0;
        while peek(text, start + letters).is_ascii_alphabetic() {
            letters += 1;
        }
        let is_first_word = self.words == 0 || gap.has_colon;
        if let Some(level) = self.level_of(start, start + letters, follows_stamp, is_first_word) {
            self.level = Some(level);
            self.found_until(start + letters);
            return self.stamp.is_none();
        }
        if (is_first_word || follows_stamp || gap.ends_field) && crash::starts(&text[start..]) {
            self.starts_crash = true;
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
        let is_word = letters > 0 && self.at - start <= letters + 1 && !peek(text, start + letters).is_ascii_digit();
        self.words += usize::from(is_word && !self.is_name(start));
        if self.words > 1 {
            self.read_fenced_level();
        }
        self.words <= 1
    }

    /// Whether the word from `start` that was just passed names who speaks, and is no part of the message.
    fn is_name(&self, start: usize) -> bool {
        let rest = &self.text[self.at..];
        self.is_in_brackets
            || rest.trim_ascii_start().starts_with(b"|")
            // After the time, `sshd:` or `sshd[7]`.
            || (self.stamp.is_some() && matches!(rest, [b':' | b'[', ..]))
            // Ruby starts with a level's letter and a comma.
            || matches!(&self.text[start..self.at], [_, b','] | b"npm" | b"PHP")
    }

    /// A logger's name may be several words, if the level after it is fenced off: `my app - ERROR - job failed`.
    #[inline(never)]
    fn read_fenced_level(&mut self) {
        let rest = &self.text[self.at..self.text.len().min(self.at + MAX_PART_BYTES)];
        let is_fence = |bytes: &[u8]| matches!(bytes, [b' ', b'-' | b'|', b' ', ..]);
        let Some(start) = rest.windows(" - ".len()).position(is_fence).map(|at| at + " - ".len()) else { return };
        let end = start + rest[start..].iter().take_while(|byte| byte.is_ascii_uppercase()).count();
        if rest[end..].trim_ascii_start().first() == Some(&rest[start - 2]) && end > start + 1 {
            self.level = self.level_of(self.at + start, self.at + end, false, false);
        }
        if self.level.is_some() {
            self.found_until(self.at + end);
        }
    }

    fn found_until(&mut self, end: usize) {
        (self.at, self.end) = (end, (end, self.is_in_brackets));
    }

    #[inline(always)]
    fn skip_punctuation(&mut self) -> Gap {
        let mut gap = Gap::default();
        loop {
            match peek(self.text, self.at) {
                b' ' | b'\t' | b'-' | b',' => {}
                b':' => gap.has_colon = true,
                b'|' => gap.ends_field = true,
                b'[' | b'<' => self.is_in_brackets = true,
                b']' | b'>' => (self.is_in_brackets, gap.ends_field) = (false, true),
                _ => return gap,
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
        if end == start + 1 {
            return self.level_of_letter(start);
        }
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

    /// A capital alone is a level just before the time, as in `[W 2026-…`, or after it if no sentence goes on from there,
    /// as in Android's `E/Camera` and `E Camera:`.
    #[inline(never)]
    fn level_of_letter(&self, at: usize) -> Option<Level> {
        let [letter @ b'A'..=b'Z', next] = window(self.text, at) else { return None };
        let is_level = match (&self.stamp, next) {
            (None, b' ' | b'>' | b']') => (at + 2..at + 4).any(|start| Stamp::read(self.text, start).is_some()),
            (Some(_), b' ' | b'/') => self.words == 0 && is_tag(&self.text[at + 2..]),
            (Some(_), b'!' | b']' | b'>') => self.words == 0,
            _ => false,
        };
        Level::from_name(&[letter]).filter(|_| is_level).map(|(level, _)| level)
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

/// Whether `text` starts with the name of a component: a word that a colon or a bracket follows.
fn is_tag(text: &[u8]) -> bool {
    let length = text.iter().take_while(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_')).count();
    length > 1 && matches!(text[length..].trim_ascii_start(), [b':' | b'(' | b'[', ..])
}

/// Drops what only parts the head from the message.
#[inline(always)]
fn after_punctuation(mut rest: &[u8], is_in_brackets: bool) -> &[u8] {
    if is_in_brackets
        && let Some(close) = rest.iter().take(MAX_PART_BYTES).position(|&byte| byte == b']' || byte == b'>')
    {
        rest = &rest[close + 1..];
    }
    while let [b' ' | b'\t' | b':' | b'|', after @ ..]
    | [b'-' | b'!', b' ', after @ ..]
    | [b'-', b'-', b' ', after @ ..] = rest
    {
        rest = after;
    }
    rest
}
