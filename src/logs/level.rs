//! A level, from however a logger spells it.

use alloc::vec::Vec;

/// The numbers are kept in the index, where 0 is a row without a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Trace = 1,
    Debug = 2,
    Info = 3,
    Warn = 4,
    Error = 5,
    Fatal = 6,
}

/// How a logger numbers its levels. 40 is a warning to pino and an error to Python, so a number alone says nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scale {
    #[default]
    Unknown,
    /// Syslog's up to 7, and pino's from 10. It is only for a field that the user has named, and gets a note.
    Guessed,
    Pino,
    Python,
    Syslog,
    OpenTelemetry,
    Nextcloud,
}

/// How far a level's name can be trusted among other words.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Trust {
    /// Only as the value of a level's field: "HTTP server started" is not at winston's level `http`.
    InField,
    /// Also in capitals or in brackets.
    IfMarked,
    Always,
}

impl Level {
    /// Reads a name, or a number on this scale.
    #[inline]
    pub(crate) fn read_on(text: &[u8], scale: Scale) -> Option<Self> {
        match text {
            // Most rows have this one.
            b"info" | b"INFO" => Some(Self::Info),
            [b'0'..=b'9', ..] => Self::from_number(whole_number(text)?, scale),
            // Go's slog writes the levels between its own as `INFO+2`.
            [name @ .., b'+' | b'-', b'0'..=b'9'] | name => Some(Self::from_name(name.trim_ascii())?.0),
        }
    }

    pub(crate) fn from_number(number: usize, scale: Scale) -> Option<Self> {
        use Level::{Debug, Error, Fatal, Info, Trace, Warn};
        let (levels, place): (&[Self], _) = match scale {
            Scale::Unknown => return None,
            Scale::Guessed => return Self::from_number(number, if number < 10 { Scale::Syslog } else { Scale::Pino }),
            Scale::Pino => (&[Trace, Debug, Info, Warn, Error, Fatal], number.checked_sub(10)? / 10),
            Scale::Python => (&[Trace, Debug, Info, Warn, Error, Fatal], number / 10),
            Scale::OpenTelemetry => (&[Trace, Debug, Info, Warn, Error, Fatal], number.checked_sub(1)? / 4),
            Scale::Syslog => (&[Fatal, Fatal, Fatal, Error, Warn, Info, Info, Debug], number),
            Scale::Nextcloud => (&[Debug, Info, Warn, Error, Fatal], number),
        };
        levels.get(place).copied()
    }

    pub fn from_status(text: &[u8]) -> Option<Self> {
        match without_zero_fraction(text) {
            [b'5', b'0'..=b'9', b'0'..=b'9'] => Some(Self::Error),
            [b'4', b'0'..=b'9', b'0'..=b'9'] => Some(Self::Warn),
            [b'0'..=b'9', b'0'..=b'9', b'0'..=b'9'] => Some(Self::Info),
            _ => None,
        }
    }

    /// In any letter case. The single letters are MongoDB's, and the clipped words those of Rust's slog and of Serilog.
    #[inline(never)]
    pub(crate) fn from_name(name: &[u8]) -> Option<(Self, Trust)> {
        use Level::{Debug, Error, Fatal, Info, Trace, Warn};
        use Trust::{Always, IfMarked, InField};
        let mut buffer = [0; "informational".len()];
        let lower = buffer.get_mut(..name.len())?;
        for (lower, byte) in lower.iter_mut().zip(name) {
            *lower = byte.to_ascii_lowercase();
        }
        Some(match &*lower {
            b"trace" => (Trace, Always),
            b"verbose" | b"silly" | b"finest" | b"finer" | b"trce" | b"vrb" | b"trc" => (Trace, IfMarked),
            b"debug" => (Debug, Always),
            b"fine" | b"debg" | b"dbg" | b"dbug" => (Debug, IfMarked),
            b"d" | [b'd', b'1'..=b'5'] | [b'd', b'e', b'b', b'u', b'g', b'1'..=b'5'] => (Debug, InField),
            b"info" => (Info, Always),
            b"information" | b"informational" | b"notice" | b"success" | b"inf" | b"log" => (Info, IfMarked),
            b"http" | b"i" => (Info, InField),
            b"warn" | b"warning" => (Warn, Always),
            b"wrn" => (Warn, IfMarked),
            b"w" => (Warn, InField),
            b"error" => (Error, Always),
            b"err" | b"severe" | b"exception" | b"erro" | b"fail" => (Error, IfMarked),
            b"e" => (Error, InField),
            b"fatal" => (Fatal, Always),
            b"critical" | b"crit" | b"panic" | b"dpanic" | b"alert" | b"emerg" | b"emergency" | b"ftl" | b"fata" => {
                (Fatal, IfMarked)
            }
            b"f" => (Fatal, InField),
            _ => return None,
        })
    }
}

/// The user's own levels, each with the value that stands for it.
#[derive(Clone, Default)]
pub struct GivenLevels(pub Vec<(Vec<u8>, Level)>);

impl GivenLevels {
    /// The level that is given for `text`, or else as [`Level::read_on`].
    #[inline(always)]
    pub fn read(&self, text: &[u8], scale: Scale) -> Option<Level> {
        match self.0.iter().find(|(value, _)| value == text || value == without_zero_fraction(text)) {
            Some(&(_, level)) => Some(level),
            None => Level::read_on(text, scale),
        }
    }
}

/// A log that has been through a data frame has `50.0` for `50`.
fn without_zero_fraction(text: &[u8]) -> &[u8] {
    text.strip_suffix(b".0").unwrap_or(text)
}

fn whole_number(text: &[u8]) -> Option<usize> {
    match *without_zero_fraction(text) {
        [ones @ b'0'..=b'9'] => Some(usize::from(ones - b'0')),
        [tens @ b'1'..=b'9', ones @ b'0'..=b'9'] => Some(usize::from(tens - b'0') * 10 + usize::from(ones - b'0')),
        _ => None,
    }
}
