use crate::logs::loggers::{self, JOURNAL_LEVEL, STATUSES};
pub use crate::logs::loggers::{
    JOURNAL_MESSAGE as BYTE_MESSAGE, MARK_IMPLYING_INFO as TIME_IMPLYING_INFO, NANOSECONDS,
};

pub struct Logger {
    pub time: &'static str,
    pub level: &'static str,
    pub message: &'static str,
    pub status: &'static str,
}

/// The crate's own table, in which any logger may have any of the fields of a status.
pub const LOGGERS: &[Logger] = &{
    let mut table = [const { Logger { time: "", level: "", message: "", status: "" } }; loggers::LOGGERS.len()];
    let mut place = 0;
    while place < table.len() {
        let loggers::Logger { time, level, message, .. } = loggers::LOGGERS[place];
        table[place] = Logger { time, level, message, status: STATUSES };
        place += 1;
    }
    table
};

pub const SYSLOG_LEVELS: &[&str] = &[JOURNAL_LEVEL];

/// Names of each level, from `trace` to `fatal`.
pub const LEVEL_SPELLINGS: [&str; 6] = [
    "trace verbose silly finest finer trce vrb",
    "debug fine debg dbg d d1 d2 d3 d4 d5",
    "info information informational notice success http inf i",
    "warn warning wrn w",
    "error err severe exception erro e",
    "fatal critical crit panic dpanic alert emerg emergency ftl f",
];
