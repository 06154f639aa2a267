//! What a container's runtime puts around each line that the application writes.
//!
//! ```text
//! [pod/api-7d9f/api] 2026-03-09T08:00:00.000000001Z {"msg":"…"}        kubectl logs --prefix --timestamps
//! api-1  | {"msg":"…"}                                                 docker compose logs
//! 2026-03-09T08:00:00.000000001Z stdout F {"msg":"…"}                  Kubernetes CRI
//! {"log":"{\"msg\":\"…\"}\n","stream":"stdout","time":"2026-03-09T…"}  Docker's json-file
//! ```
//!
//! The last two split a long record into pieces, one a line. Lines of the other stream may come between the pieces.
//!
//! An [`Event`] of CloudWatch is a wrapper too, if its message is JSON.

use super::finder::{Finder, Node};
use super::text::{ESCAPE, after_control_sequence, decode_string, write_string};
use super::time::Time;
use super::value::{Members, Value};
use crate::json::simd::{find_either, window};
use crate::json::{Rules, is_blank, peek, string};
use alloc::vec::Vec;

/// A longer line is never a piece, which bounds how far the host looks back for one. Runtimes split at 16 KiB, and
/// escapes can make that six times as long.
// @shared
pub const MAX_PIECE_BYTES: usize = 128 * 1024;
/// A record is given up as unfinished after this many lines of the other stream in a row. That too bounds the look back.
// @shared
const MAX_LINES_BETWEEN_PIECES: usize = 16;
const DOCKER_START: &[u8] = b"{\"log\":";

/// One line, taken apart. What the wrapper does not say is empty.
#[derive(Clone, Copy, Default)]
pub struct Piece<'a> {
    pub pod: &'a [u8],
    pub container: &'a [u8],
    pub time: &'a [u8],
    pub stream: &'a [u8],
    /// What the application wrote. In an `object`, it is the inside of a JSON string.
    text: &'a [u8],
    /// The wrapper, if it is a JSON object, and the name of the member that `text` is in.
    object: Option<(Value<'a>, &'static [u8])>,
    /// The record goes on in the next line of the same stream.
    pub is_partial: bool,
    pub is_wrapped: bool,
}

/// A row without its wrapper.
pub struct Unwrapped<'a> {
    pub first: Piece<'a>,
    pub text: &'a [u8],
    /// Where the line of its last piece ends.
    pub end: usize,
}

pub struct Unwrapper {
    docker: Finder,
    docker_fields: [Node; 4],
    joined: Vec<u8>,
}

impl Default for Unwrapper {
    fn default() -> Self {
        let mut docker = Finder::default();
        let docker_fields = [docker.add(b"log"), docker.add(b"stream"), docker.add(b"time"), docker.add(b"level")];
        Self { docker, docker_fields, joined: Vec::new() }
    }
}

/// Whether a line that is valid JSON may be a wrapper all the same.
#[inline(always)]
pub fn may_be_docker(line: &[u8]) -> bool {
    line.first_chunk::<7>().is_some_and(|start| start == DOCKER_START)
}

/// The line at `at` without its LF or CRLF, and where the next one starts.
pub fn line_at(bytes: &[u8], at: usize) -> (&[u8], usize) {
    let end = find_either(bytes, at, b'\n', b'\n').unwrap_or(bytes.len());
    let line = &bytes[at..end];
    (line.strip_suffix(b"\r").unwrap_or(line), end + 1)
}

impl Unwrapper {
    pub fn piece<'a>(&mut self, line: &'a [u8]) -> Piece<'a> {
        let docker = if may_be_docker(line) { self.docker_piece(line) } else { None };
        let mut piece = docker.unwrap_or_else(|| prefixed_piece(line));
        piece.is_partial &= line.len() <= MAX_PIECE_BYTES;
        piece
    }

    fn docker_piece<'a>(&mut self, line: &'a [u8]) -> Option<Piece<'a>> {
        let rules = &Rules { lenient: false, single_line: true, max_depth: 16 };
        self.docker.walk(line, 0, rules).ok().filter(|&end| is_blank(&line[end..]))?;
        let [text, stream, time, _] = self.docker_fields.map(|node| {
            let quote = self.docker.value_at(node).filter(|&at| peek(line, at) == b'"')?;
            Some(quote + 1..string::skip(line, quote + 1, rules).ok()?.0 - 1)
        });
        let (text, stream, time) = (text?, stream?, time?);
        // An application may have fields of these names. Its own record has a level, and no line end in its `log`.
        let is_ended = ends_with_line_feed(&line[text.clone()]);
        let has_level = self.docker.value_at(self.docker_fields[3]).is_some();
        if !matches!(&line[stream.clone()], b"stdout" | b"stderr") || (has_level && !is_ended) {
            return None;
        }
        // Shippers that add members after `time` have joined the pieces already, and may have dropped the line end.
        let is_partial = !is_ended && line[time.end..].trim_ascii_end() == b"\"}";
        Some(Piece {
            time: &line[time],
            stream: &line[stream],
            text: &line[text],
            object: Some((Value { bytes: line, at: 0 }, b"log")),
            is_partial,
            is_wrapped: true,
            ..Piece::default()
        })
    }

    /// Calls `visit` with each line of the row that starts `bytes`, and returns where the last one ends.
    pub fn each_piece<'a>(&mut self, bytes: &'a [u8], mut visit: impl FnMut(&'a [u8], &Piece<'a>)) -> usize {
        let (mut at, mut end, mut lines_between) = (0, 0, 0);
        let mut stream = None;
        while at < bytes.len() && lines_between <= MAX_LINES_BETWEEN_PIECES {
            let (line, next) = line_at(bytes, at);
            let piece = self.piece(line);
            if *stream.get_or_insert(piece.stream) == piece.stream {
                visit(line, &piece);
                (end, lines_between) = (at + line.len(), 0);
                if !piece.is_partial {
                    break;
                }
            } else {
                lines_between += 1;
            }
            at = next;
        }
        end
    }

    /// Unwraps the row that starts `bytes`.
    pub fn unwrap<'a>(&'a mut self, bytes: &'a [u8]) -> Unwrapped<'a> {
        let mut joined = core::mem::take(&mut self.joined);
        joined.clear();
        let mut first = None;
        let end = self.each_piece(bytes, |_, piece| {
            first.get_or_insert(*piece);
            match piece.object {
                Some(_) => decode_string(piece.text, 0, &mut joined),
                None => joined.extend_from_slice(piece.text),
            }
        });
        self.joined = joined;
        let text = self.joined.strip_suffix(b"\n").unwrap_or(&self.joined);
        Unwrapped { first: first.unwrap_or_default(), text: text.strip_suffix(b"\r").unwrap_or(text), end }
    }

    pub(crate) fn unwrap_event<'a>(&'a mut self, event: &Event<'a>) -> Unwrapped<'a> {
        self.joined.clear();
        decode_string(event.message.bytes, event.message.at + 1, &mut self.joined);
        let first = Piece { object: Some((event.object, b"message")), is_wrapped: true, ..Piece::default() };
        Unwrapped { first, text: self.joined.trim_ascii_end(), end: 0 }
    }
}

/// `{"timestamp":1773043201250,"message":"…","ingestionTime":…}`, with no member that CloudWatch does not write.
pub struct Event<'a> {
    object: Value<'a>,
    message: Value<'a>,
    /// It has more than a time and a message, which any logger might write.
    pub has_marks: bool,
}

impl<'a> Event<'a> {
    pub fn read(object: Value<'a>) -> Option<Self> {
        let (mut message, mut has_marks) = (None, false);
        for (name, value) in object.members() {
            match name {
                b"timestamp" if value.first_byte().is_ascii_digit() => {}
                b"message" if value.first_byte() == b'"' => message = Some(value),
                b"id" | b"eventId" | b"ingestionTime" | b"logStreamName" | b"logGroupName" | b"extractedFields" => {
                    has_marks = true;
                }
                _ => return None,
            }
        }
        Some(Self { object, message: message?, has_marks })
    }
}

fn ends_with_line_feed(escaped: &[u8]) -> bool {
    let backslashes = |text: &[u8]| text.iter().rev().take_while(|&&byte| byte == b'\\').count();
    escaped.strip_suffix(b"n").is_some_and(|before| backslashes(before) % 2 == 1)
}

impl Piece<'_> {
    /// 1 for stdout, 2 for stderr, and 0 if the wrapper names no stream.
    pub fn stream_number(&self) -> usize {
        match self.stream {
            b"" => 0,
            b"stderr" => 2,
            _ => 1,
        }
    }

    /// Adds what the wrapper says.
    pub(crate) fn write_members(&self, members: &mut Members) {
        if let Some((object, text_name)) = self.object {
            return members.copy(object, Some(text_name));
        }
        let said = [("pod", self.pod), ("container", self.container), ("time", self.time), ("stream", self.stream)];
        for (name, value) in said.into_iter().filter(|(_, value)| !value.is_empty()) {
            write_string(value, members.key(name.as_bytes()));
        }
    }
}

fn prefixed_piece(line: &[u8]) -> Piece<'_> {
    let mut piece = Piece { text: line, ..Piece::default() };
    if let Some((pod, container, rest)) = kubectl_prefix(line) {
        (piece.pod, piece.container, piece.text) = (pod, container, rest);
    } else if let Some((container, rest)) = compose_prefix(line) {
        (piece.container, piece.text) = (container, rest);
    }
    if let Some((time, rest)) = time_prefix(piece.text) {
        (piece.time, piece.text) = (time, rest);
        if let Some((stream @ (b"stdout" | b"stderr"), rest)) = split_at_byte(rest, b' ')
            && let (tags, rest) = split_at_byte(rest, b' ').unwrap_or((rest, &[]))
            // More tags may follow the first, each after a colon.
            && let [tag @ (b'F' | b'P')] | [tag @ (b'F' | b'P'), b':', ..] = tags
        {
            (piece.stream, piece.is_partial, piece.text) = (stream, *tag == b'P', rest);
        }
    }
    piece.is_wrapped = piece.text.len() < line.len();
    piece
}

/// What comes before and after the first `byte`, if it is near enough to end a prefix.
fn split_at_byte(text: &[u8], byte: u8) -> Option<(&[u8], &[u8])> {
    const LONGEST_NAME: usize = 320;
    let at = text.iter().take(LONGEST_NAME).position(|&other| other == byte)?;
    Some((&text[..at], &text[at + 1..]))
}

fn kubectl_prefix(line: &[u8]) -> Option<(&[u8], &[u8], &[u8])> {
    let (names, rest) = split_at_byte(line.strip_prefix(b"[pod/")?, b']')?;
    let (pod, container) = split_at_byte(names, b'/')?;
    Some((pod, container, rest.strip_prefix(b" ")?))
}

#[inline(always)]
fn without_leading_colour(mut text: &[u8]) -> &[u8] {
    while peek(text, 0) == ESCAPE
        && let Some(end) = after_control_sequence(text, 0)
    {
        text = &text[end..];
    }
    text
}

fn compose_prefix(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let uncoloured = without_leading_colour(line);
    // This tells a container from the `12 | let x` of a quoted source line, and from the `INFO | ready` of a text logger.
    uncoloured.first().filter(|first| first.is_ascii_lowercase())?;
    let is_in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.');
    let (name, padded) = uncoloured.split_at(uncoloured.iter().take_while(is_in_name).count());
    let rest = padded.strip_prefix(b" ")?.trim_ascii_start().strip_prefix(b"|")?;
    // The colour ends before the space in the first version of Compose, and after it in the second.
    let rest = match rest.strip_prefix(b" ") {
        Some(rest) if uncoloured.len() < line.len() => without_leading_colour(rest),
        Some(rest) => rest,
        None => without_leading_colour(rest).strip_prefix(b" ")?,
    };
    Some((name, rest))
}

/// A time that a runtime wrote, and not the application at the start of its own line of text.
fn time_prefix(text: &[u8]) -> Option<(&[u8], &[u8])> {
    if peek(text, 10) != b'T' {
        return None;
    }
    const LONGEST_TIME: usize = 40;
    // Some versions of Compose leave out the space.
    let (time, rest) = text.split_at(find_either(text, 0, b' ', b'{').filter(|&at| at < LONGEST_TIME)?);
    let rest = rest.strip_prefix(b" ").unwrap_or(rest);
    // Runtimes write nanoseconds, of which the last zeros may be cut off.
    let has_nanoseconds = time.get(20..27).is_some_and(|fraction| fraction.iter().all(u8::is_ascii_digit));
    let is_runtimes = has_nanoseconds
        || matches!(rest, [] | [b'{' | b'\t', ..] | [b' ', b' ', ..])
        || matches!(&window(rest, 0), b"stdout " | b"stderr ");
    (is_runtimes && !Time::read(time)?.is_local).then_some((time, rest))
}
