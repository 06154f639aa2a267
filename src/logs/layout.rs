//! A record's time, level and message, by the table of [`loggers`](super::loggers).

use super::batch::BATCH_KEYS;
use super::finder::{Finder, Node};
use super::level::{GivenLevels, Level, Scale};
use super::loggers::{
    JOURNAL_LEVEL, JOURNAL_MESSAGE, LOGGERS, MARK_IMPLYING_INFO, NANOSECONDS, STATUSES, fields_in, scale_of,
};
use super::time::Time;
use super::value::Value;
use crate::json::peek;
use alloc::vec::Vec;
use core::cell::Cell;

/// What the user says of a log. The dotted fields come before the table's, and an empty one is not given.
#[derive(Clone, Copy, Default)]
pub struct Overrides<'a> {
    pub time: &'a [u8],
    pub level: &'a [u8],
    pub message: &'a [u8],
}

/// In a field that the user has not named, anything before 1973 is a duration, or a clock that was never set.
pub(crate) const EARLIEST_TIME: i64 = 100_000_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Time,
    Level,
    Message,
    Status,
}

/// Whose word it is that a field has its role. The most trusted is first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Authority {
    User,
    /// The logger that the record is from.
    Logger,
    /// Any other in the table.
    Table,
}

/// A bit for each of some fields that tell what a record is.
type Marks = u64;
/// A bit for each of some loggers, by their places in the table.
type Loggers = u64;

/// What is known of a field.
#[derive(Clone, Copy, Default)]
struct Uses {
    /// For each role, its place in the order in which fields are tried, from 1. It is 0 if it has no such role.
    ranks: [u16; 4],
    /// For each role, the loggers that use it so.
    loggers: [Loggers; 4],
    mark: Marks,
    scale: Scale,
    nanoseconds: Option<Node>,
}

pub struct Layout {
    pub finder: Finder,
    pub(crate) levels: GivenLevels,
    uses: Vec<Uses>,
    last_rank: u16,
    /// The ranks up to this are of the user's own fields.
    last_user_rank: u16,
    mark_count: u32,
    /// Those of each logger in the table.
    logger_marks: Vec<Marks>,
    /// The last record's marks and logger. The next one nearly always has the same.
    last_told: Cell<(Marks, Loggers)>,
    batch_marks: Marks,
    event_marks: Marks,
    info_mark: Marks,
    pino_marks: Marks,
    journal_level: Node,
    journal_message: Node,
}

impl Layout {
    pub fn new(overrides: Overrides) -> Self {
        Self::with_levels(overrides, GivenLevels::default())
    }

    pub(crate) fn with_levels(Overrides { time, level, message }: Overrides, levels: GivenLevels) -> Self {
        let mut finder = Finder::default();
        let mut layout = Self {
            journal_level: finder.add(JOURNAL_LEVEL.as_bytes()),
            journal_message: finder.add(JOURNAL_MESSAGE.as_bytes()),
            finder,
            levels,
            uses: Vec::new(),
            last_rank: 0,
            last_user_rank: 0,
            mark_count: 0,
            logger_marks: Vec::new(),
            last_told: Cell::default(),
            batch_marks: 0,
            event_marks: 0,
            info_mark: 0,
            pino_marks: 0,
        };
        for (role, field) in [(Role::Time, time), (Role::Level, level), (Role::Message, message)] {
            if !field.is_empty() {
                layout.add(role, field, 0);
            }
        }
        if !time.is_empty() {
            layout.add(Role::Time, &[time, b".$date"].concat(), 0);
        }
        layout.last_user_rank = layout.last_rank;
        for (place, logger) in LOGGERS.iter().enumerate() {
            for (role, cell) in
                [(Role::Time, logger.time), (Role::Level, logger.level), (Role::Message, logger.message)]
            {
                fields_in(cell).for_each(|field| layout.add(role, field, 1 << place));
            }
            let marks = layout.add_marks(logger.marks);
            layout.logger_marks.push(marks);
        }
        fields_in(STATUSES).for_each(|field| layout.add(Role::Status, field, 0));
        for (seconds, nanoseconds) in NANOSECONDS {
            layout.uses_of(nanoseconds.as_bytes());
            layout.uses_of(seconds.as_bytes()).nanoseconds = Some(layout.finder.add(nanoseconds.as_bytes()));
        }
        if !level.is_empty() && layout.levels.0.is_empty() && scale_of(level) == Scale::Unknown {
            layout.uses_of(level).scale = Scale::Guessed;
        }
        layout.batch_marks = layout.add_marks(BATCH_KEYS);
        layout.event_marks = layout.add_marks("timestamp message");
        layout.info_mark = layout.add_marks(MARK_IMPLYING_INFO);
        layout.pino_marks = layout.add_marks("pid hostname");
        assert!(layout.mark_count <= Marks::BITS && LOGGERS.len() <= Loggers::BITS as usize);
        layout
    }

    fn uses_of(&mut self, field: &[u8]) -> &mut Uses {
        let node = self.finder.add(field);
        self.uses.resize(self.uses.len().max(node + 1), Uses::default());
        &mut self.uses[node]
    }

    fn add(&mut self, role: Role, field: &[u8], logger: Loggers) {
        self.last_rank += 1;
        let rank = self.last_rank;
        let uses = self.uses_of(field);
        if uses.ranks[role as usize] == 0 {
            uses.ranks[role as usize] = rank;
        }
        uses.loggers[role as usize] |= logger;
        if role == Role::Level {
            uses.scale = scale_of(field);
        }
    }

    fn add_marks(&mut self, fields: &str) -> Marks {
        fields_in(fields).fold(0, |marks, field| {
            if self.uses_of(field).mark == 0 {
                self.uses_of(field).mark = 1 << self.mark_count;
                self.mark_count += 1;
            }
            marks | self.uses_of(field).mark
        })
    }

    /// The scale of a field's numbers, where the record's logger is not known.
    pub(crate) fn scale_of(&self, field: &[u8]) -> Scale {
        let is_users = |(node, uses): (Node, &Uses)| uses.scale == Scale::Guessed && self.finder.name(node) == field;
        if self.uses.iter().enumerate().any(is_users) { Scale::Guessed } else { scale_of(field) }
    }

    /// The user has named no field and no level.
    pub(crate) fn is_automatic(&self) -> bool {
        self.last_user_rank == 0 && self.levels.0.is_empty()
    }

    /// The record that `finder` has just walked in `bytes`.
    #[inline(always)]
    pub(crate) fn record<'a>(&self, bytes: &'a [u8]) -> Record<'_, 'a> {
        let marks = self.finder.found().iter().fold(0, |marks, found| marks | self.uses[found.node].mark);
        if self.last_told.get().0 != marks {
            let place = self.logger_marks.iter().position(|&wanted| wanted != 0 && marks & wanted == wanted);
            self.last_told.set((marks, place.map_or(0, |place| 1 << place)));
        }
        Record { layout: self, bytes, marks, logger: self.last_told.get().1 }
    }
}

#[derive(Clone, Copy)]
pub struct Record<'l, 'a> {
    layout: &'l Layout,
    bytes: &'a [u8],
    marks: Marks,
    /// The one that it is from, if that is known.
    logger: Loggers,
}

impl<'a> Record<'_, 'a> {
    /// What `read` makes of the first field with this role that it can read. Where the logger has written a field of its
    /// own, readable or not, no other stands in for it.
    #[inline(always)]
    fn best<T>(&self, role: Role, mut read: impl FnMut(Value<'a>, Node, Authority) -> Option<T>) -> Option<(T, Node)> {
        let (mut best, mut best_order) = (None, (Authority::Table, u16::MAX));
        for found in self.layout.finder.found() {
            let uses = &self.layout.uses[found.node];
            let rank = uses.ranks[role as usize];
            if rank == 0 {
                continue;
            }
            let is_loggers = uses.loggers[role as usize] & self.logger != 0;
            let authority = match is_loggers {
                _ if rank <= self.layout.last_user_rank => Authority::User,
                true => Authority::Logger,
                false => Authority::Table,
            };
            if (authority, rank) >= best_order {
                continue;
            }
            // A logger that writes a key twice has its own value first, but pino has its message last.
            let is_first = is_loggers && (role != Role::Message || !self.has_all(self.layout.pino_marks));
            let at = if is_first { found.first_value_at } else { found.value_at };
            if let Some(value) = read(Value { bytes: self.bytes, at }, found.node, authority) {
                (best, best_order) = (Some((value, found.node)), (authority, rank));
            } else if is_loggers && best_order.0 == Authority::Table {
                (best, best_order) = (None, (Authority::Logger, u16::MAX));
            }
        }
        best
    }

    fn has_all(&self, marks: Marks) -> bool {
        self.marks & marks == marks
    }

    fn scale(&self) -> Scale {
        LOGGERS.get(self.logger.trailing_zeros() as usize).map_or(Scale::Unknown, |logger| logger.scale)
    }

    /// Its logger has written a time, though perhaps not one that can be read.
    pub fn has_loggers_time(&self) -> bool {
        self.layout
            .finder
            .found()
            .iter()
            .any(|found| self.layout.uses[found.node].loggers[Role::Time as usize] & self.logger != 0)
    }

    /// It has a member that a batch keeps its records in.
    pub fn may_be_batch(&self) -> bool {
        self.marks & self.layout.batch_marks != 0
    }

    /// It has the two members that every event of CloudWatch has.
    pub fn may_be_event(&self) -> bool {
        self.has_all(self.layout.event_marks)
    }

    pub fn time(&self, scratch: &mut Vec<u8>) -> Option<(Time, Node)> {
        self.best(Role::Time, |value, node, authority| {
            let mut time = Time::read(value.text(scratch)?)?;
            if let Some(at) = self.layout.uses[node].nanoseconds.and_then(|node| self.layout.finder.value_at(node)) {
                time.milliseconds += whole_milliseconds(Value { at, ..value }.text(scratch)?);
            }
            let earliest = if authority == Authority::User { 1 } else { EARLIEST_TIME };
            (time.milliseconds >= earliest).then_some(time)
        })
    }

    /// The level that the record states.
    pub fn stated_level(&self, scratch: &mut Vec<u8>) -> Option<(Level, Node)> {
        self.best(Role::Level, |mut value, node, _| {
            if node == self.layout.journal_level {
                value = value.items().next().unwrap_or(value);
            }
            // The usual name is on pino's scale only while nothing says that the record is from another logger.
            let scale = match self.layout.uses[node].scale {
                Scale::Pino if self.logger != 0 => self.scale(),
                scale => scale,
            };
            self.layout.levels.read(value.text(scratch)?, scale)
        })
    }

    /// Whether a number in this field is read on a scale that neither its logger nor the user has vouched for.
    pub fn has_guessed_scale(&self, node: Node) -> bool {
        match self.layout.uses[node].scale {
            Scale::Pino => self.logger == 0 && self.layout.levels.0.is_empty(),
            scale => scale == Scale::Guessed,
        }
    }

    /// The level of a record that states none.
    pub fn implied_level(&self, scratch: &mut Vec<u8>) -> Option<Level> {
        let by_status = self.best(Role::Status, |value, _, _| Level::from_status(value.text(scratch)?));
        by_status.map(|(level, _)| level)
    }

    /// Serilog leaves out `info`, so any other field of a level's name is its user's.
    pub fn is_at_unwritten_info(&self) -> bool {
        self.has_all(self.layout.info_mark)
            && self.best(Role::Level, |_, _, authority| (authority != Authority::Table).then_some(())).is_none()
    }

    /// The field that would give the level, if it holds a number.
    pub fn numbered_level(&self, scratch: &mut Vec<u8>) -> Option<Node> {
        let is_number = |text: &[u8]| text.last().is_some_and(u8::is_ascii_digit) && !text[0].is_ascii_alphabetic();
        self.best(Role::Level, |value, _, _| is_number(value.text(scratch)?).then_some(())).map(|(_, node)| node)
    }

    /// It is a string, or one of journald's arrays.
    pub fn message(&self) -> Option<(Value<'a>, Node)> {
        self.best(Role::Message, |value, node, _| {
            let is_array = node == self.layout.journal_message && value.first_byte() == b'[';
            (value.first_byte() == b'"' || is_array).then_some(value)
        })
    }

    #[inline(always)]
    pub fn has_array_message(&self) -> bool {
        let at = self.layout.finder.value_at(self.layout.journal_message);
        at.is_some_and(|at| peek(self.bytes, at) == b'[')
    }
}

fn whole_milliseconds(nanoseconds: &[u8]) -> i64 {
    let digits = nanoseconds[..nanoseconds.len().saturating_sub(6)].iter().take(3);
    digits.filter(|byte| byte.is_ascii_digit()).fold(0, |sum, byte| sum * 10 + i64::from(byte - b'0'))
}
