//! The common and combined log formats of web servers.
//!
//! ```text
//! 127.0.0.1 - ada [09/Mar/2026:09:00:01 +0100] "GET /cart HTTP/1.1" 200 599 "https://example.test/" "curl/8"
//! ```

use super::stamp::Stamp;
use crate::json::peek;
use crate::json::simd::{find_either, window};
use crate::logs::amount::is_integer;
use crate::logs::text::write_string;
use crate::logs::time::Time;
use crate::logs::value::Members;

pub struct Access<'a> {
    pub time: Option<Time>,
    pub request: &'a [u8],
    pub status: &'a [u8],
    /// What comes before the time, and after the status.
    before: &'a [u8],
    after: &'a [u8],
}

/// What is between the quotes that `text` starts with, and what follows them.
fn quoted(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let mut at = 1;
    while peek(text, 0) == b'"' {
        at = find_either(text, at, b'"', b'\\')?;
        if text[at] == b'"' {
            return Some((&text[1..at], &text[at + 1..]));
        }
        at += 2;
    }
    None
}

fn split_at_space(text: &[u8]) -> (&[u8], &[u8]) {
    text.iter().position(|&byte| byte == b' ').map_or((text, &[]), |at| (&text[..at], &text[at + 1..]))
}

impl<'a> Access<'a> {
    pub fn read(text: &'a [u8]) -> Option<Self> {
        // A quote before the time shows that it is inside something else, such as logfmt.
        let bracket = find_either(text, 0, b'[', b'"').filter(|&at| text[at] == b'[')?;
        let Stamp { time, end } = Stamp::read(text, bracket + 1)?;
        let (request, rest) = quoted(text[end..].strip_prefix(b"] ")?)?;
        let [b' ', b'1'..=b'9', b'0'..=b'9', b'0'..=b'9', b' ' | 0] = window(rest, 0) else { return None };
        Some(Self { time, request, status: &rest[1..4], before: &text[..bracket], after: rest[4..].trim_ascii_start() })
    }

    /// A field that is `-` is left out, but for the size, where that means 0.
    pub fn write(&self, mut members: Members) {
        // A virtual host may come first.
        let mut leading = self.before.trim_ascii_end().rsplit(|&byte| byte == b' ');
        let (user, client) = (leading.next().unwrap_or_default(), leading.nth(1).unwrap_or_default());
        let (method, target) = split_at_space(self.request);
        let (path, protocol) = match target.iter().rposition(|&byte| byte == b' ') {
            Some(space) if target[space..].starts_with(b" HTTP/") => (&target[..space], &target[space + 1..]),
            _ => (target, &[][..]),
        };
        // A client that speaks another protocol leaves only garbage.
        let is_request = !path.is_empty() && method.iter().all(u8::is_ascii_uppercase);
        let [method, path, protocol] = if is_request { [method, path, protocol] } else { [&[][..]; 3] };
        let (size, rest) = split_at_space(self.after);
        let (referer, rest) = quoted(rest).unwrap_or_default();
        let (agent, _) = quoted(rest.trim_ascii_start()).unwrap_or_default();

        write_texts(
            &[("client", client), ("user", user), ("method", method), ("path", path), ("protocol", protocol)],
            &mut members,
        );
        members.key(b"status").extend_from_slice(self.status);
        if size == b"-" || is_integer(size, 19) {
            members.key(b"bytes").extend_from_slice(if size == b"-" { b"0" } else { size });
        }
        write_texts(&[("referer", referer), ("agent", agent)], &mut members);
        members.close();
    }
}

fn write_texts(fields: &[(&str, &[u8])], members: &mut Members) {
    for &(name, text) in fields.iter().filter(|(_, text)| !matches!(text, [] | [b'-'])) {
        write_string(text, members.written_key(name.as_bytes()));
    }
}
