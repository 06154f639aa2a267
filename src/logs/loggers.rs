//! Where each logger puts a record's time, level and message. To teach the log reader another, add a line.
//!
//! A cell lists dotted fields, with spaces between. No logger is ever chosen for a file, so loggers can be mixed. Each
//! record is taken to be from the first logger whose marks it all has, and that logger's fields outrank any that its user
//! added. Failing that, the first field in a column that holds something readable is used, so a line here also helps its
//! relatives.

use super::level::Scale::{self, Nextcloud, OpenTelemetry, Pino, Python, Syslog, Unknown};

pub struct Logger {
    /// Without any, no record is ever known to be from it.
    pub marks: &'static str,
    pub time: &'static str,
    pub level: &'static str,
    pub scale: Scale,
    pub message: &'static str,
}

const fn logger(
    marks: &'static str,
    time: &'static str,
    level: &'static str,
    scale: Scale,
    message: &'static str,
) -> Logger {
    Logger { marks, time, level, scale, message }
}

#[rustfmt::skip]
pub const LOGGERS: &[Logger] = &[
    // The usual names
    logger("", "time ts @timestamp timestamp", "level", Pino, "msg message"),
    // Serilog's compact form
    logger("@t", "@t", "@l", Unknown, "@m @mt"),
    // Serilog's JsonFormatter
    logger("Timestamp MessageTemplate", "Timestamp", "Level", Unknown, "RenderedMessage MessageTemplate"),
    // .NET's JSON console
    logger("LogLevel", "Timestamp", "LogLevel", Unknown, "Message"),
    // python-json-logger, which may be set to write either mark
    logger("asctime", "timestamp asctime", "levelname levelno", Python, "message"),
    logger("levelname", "timestamp asctime", "levelname levelno", Python, "message"),
    // loguru
    logger("record.level.no", "record.time.repr record.time.timestamp", "record.level.name record.level.no", Python, "record.message"),
    // Log4j 2's JsonLayout
    logger("loggerName level", "instant.epochSecond timeMillis", "level", Unknown, "message"),
    // ECS, Log4j 2's JsonTemplateLayout
    logger("@timestamp log.level", "@timestamp", "log.level", Unknown, "message"),
    // Logback's logstash encoder
    logger("@timestamp logger_name", "@timestamp", "level", Unknown, "message"),
    // journald
    logger("__REALTIME_TIMESTAMP", "__REALTIME_TIMESTAMP", "PRIORITY", Syslog, "MESSAGE"),
    // Google Cloud
    logger("insertId", "timestamp timestamp.seconds", "severity", Unknown, "textPayload jsonPayload.message jsonPayload.msg"),
    // OpenTelemetry
    logger("timeUnixNano", "timeUnixNano observedTimeUnixNano", "severityNumber severityText", OpenTelemetry, "body.stringValue"),
    // CloudTrail
    logger("eventTime eventName", "eventTime", "", Unknown, "eventName"),
    // MongoDB
    logger("t.$date s", "t.$date t.$date.$numberLong", "s", Unknown, "msg"),
    // PostgreSQL's jsonlog
    logger("error_severity", "timestamp", "error_severity", Unknown, "message"),
    // Monolog
    logger("datetime level_name", "datetime", "level_name", Unknown, "message"),
    // Nextcloud
    logger("reqId remoteAddr app version", "time", "level", Nextcloud, "message"),
    // GELF
    logger("short_message", "timestamp", "level", Syslog, "short_message"),
    // pino, bunyan
    logger("pid hostname msg", "time", "level", Pino, "msg"),
    // pino with other keys, or winston with a pid and a hostname
    logger("pid hostname timestamp message", "timestamp", "level", Pino, "message"),
    // winston
    logger("timestamp level message", "timestamp", "level", Unknown, "message"),
    // pino, with no message
    logger("pid hostname time", "time", "level", Pino, "msg"),
    // zap, Caddy
    logger("ts level msg caller", "ts", "level", Unknown, "msg"),
    logger("ts level msg logger", "ts", "level", Unknown, "msg"),
    // Go's slog, logrus, pino without its pid and hostname
    logger("time level msg", "time", "level", Pino, "msg"),
    // Rust's tracing
    logger("timestamp level fields.message", "timestamp", "level", Unknown, "fields.message"),
    // structlog
    logger("timestamp level event", "timestamp", "level", Python, "event"),
    // nginx
    logger("", "msec time_iso8601 time_local", "", Unknown, "request"),
    // Other usual names
    logger("", "t Time date created_at", "lvl log_level loglevel logLevel @level Severity severity_text level.levelStr", Unknown, "log Output body @message"),
];

/// Fields with an HTTP status, which stands in for a missing level.
pub const STATUSES: &str = "res.statusCode status http.response.status_code statusCode status_code httpRequest.status";

/// Fields that hold whole seconds, each with the field that holds their nanoseconds.
pub const NANOSECONDS: &[(&str, &str)] =
    &[("instant.epochSecond", "instant.nanoOfSecond"), ("timestamp.seconds", "timestamp.nanos")];

/// A record with this mark and no level is at `info`, which Serilog leaves out.
pub const MARK_IMPLYING_INFO: &str = "@t";

/// journald writes text with colour codes as an array of bytes, and a field that was given twice as an array of values.
pub const JOURNAL_LEVEL: &str = "PRIORITY";
pub const JOURNAL_MESSAGE: &str = "MESSAGE";

pub(crate) fn fields_in(cell: &str) -> impl Iterator<Item = &[u8]> {
    cell.as_bytes().split(|&byte| byte == b' ').filter(|field| !field.is_empty())
}

/// The scale of a field's numbers where the record's logger is not known: that of the first logger with such a field, or
/// with one that is named as its last part is.
pub fn scale_of(field: &[u8]) -> Scale {
    let last_part = field.rsplit(|&byte| byte == b'.').next().unwrap_or(field);
    let logger_with =
        |is_named: &dyn Fn(&[u8]) -> bool| LOGGERS.iter().find(|logger| fields_in(logger.level).any(is_named));
    let logger =
        logger_with(&|name| name == field).or_else(|| logger_with(&|name| name.eq_ignore_ascii_case(last_part)));
    logger.map_or(Unknown, |logger| logger.scale)
}
