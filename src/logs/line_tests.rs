//! The time, level and message of one line under a layout, before it takes anything from the lines before it.

use super::array::ArrayIndexer;
use super::index::Index;
use super::indexer::RecordIndexer;
use super::layout::{Layout, Overrides};
use super::pattern::number_patterns;
use super::reader::{Field, Reader};
use super::row::{INHERITS, LEVEL_SHIFT, Segment};
use crate::json::Rules;
use serde_json::{Value, json};

#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;
#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

/// 2026-03-09 08:00:01 UTC
const TIME: f64 = 1_773_043_201_000.0;
const LEVELS: [&str; 7] = ["-", "trace", "debug", "info", "warn", "error", "fatal"];

fn new_reader(lenient: bool) -> Reader {
    Reader::new(Rules { lenient, single_line: false, max_depth: 64 }, Some(Layout::new(Overrides::default())))
}

/// Each row's description, with its `pattern` and a `brief` of the rest. That has `T` for [`TIME`], or `^` if it inherits.
fn rows_of(reader: &mut Reader, bytes: &[u8], is_indented: bool) -> Vec<Value> {
    let mut index = Index::default();
    let records = RecordIndexer::new(reader, &mut index).unwrap();
    if is_indented {
        ArrayIndexer { records, is_last: true }.run(bytes, bytes.len(), false);
    } else {
        records.index_lines(bytes);
    }
    let segment = Segment { index: &index.rows, bytes, base: 0, batches: &index.batches };
    let describe = |(number, &time): (usize, &f64)| {
        let (row, mut json, mut pattern) = (segment.row(number as u32), Vec::new(), Vec::new());
        reader.value(row, &mut Field::new(b"status", false));
        reader.searchable_text(row, true, &mut Vec::new());
        reader.describe(row, &mut json);
        number_patterns(reader, segment, &mut [number as u32], &mut pattern);
        let described = serde_json::from_str::<Value>(&String::from_utf8_lossy(&json));
        // What lenient rules let through is copied into the description.
        assert!(described.is_ok() || reader.rules.lenient, "{}", bytes.escape_ascii());
        let mut described = described.unwrap_or_default();
        let time = match time {
            _ if row.is(INHERITS) => "^",
            TIME => "T",
            _ if time.is_nan() => "-",
            _ => "?",
        };
        let level = LEVELS[(row.flags >> LEVEL_SHIFT & 7) as usize];
        described["brief"] = json!(format!("{time} {level} {}", described["message"].as_str().unwrap_or("-")));
        described["pattern"] = serde_json::from_slice(&pattern).unwrap_or_default();
        described
    };
    index.times.iter().enumerate().map(describe).collect()
}

fn check(member: &str, cases: &[(&str, &str)]) {
    let reader = &mut new_reader(false);
    let mut wrong = Vec::new();
    for &(line, expected) in cases {
        let found = &rows_of(reader, line.as_bytes(), false)[0][member];
        if found.as_str().map_or(found.to_string(), String::from) != expected.replace("{line}", line) {
            wrong.push(format!("{line}\n  gives {found}\n  not   {expected}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

const ENTRIES: &[(&str, &str)] = &[
    ("2026-03-09T08:00:01Z server started", "T - server started"),
    ("2026-03-09T08:00:01.000Z info: ready", "T info ready"),
    ("2026-03-09T09:00:01.000+0100\twarn\tapp/main.go:12\tslow", "T warn app/main.go:12\tslow"),
    ("2026-03-09T08:00:01.000000Z  INFO kiln: lit", "T info kiln: lit"),
    ("[2026-03-09T08:00:01Z ERROR kiln] cold", "T error cold"),
    ("2026-03-09 08:00:01.000 | SUCCESS  | app:run:8 - done", "T info app:run:8 - done"),
    ("2026-03-09 08:00:01 [http-nio-8080-exec-1] WARN  c.a.Pool - low", "T warn c.a.Pool - low"),
    ("2026-03-09 09:00:01.000 +01:00 [WRN] low", "T warn low"),
    ("[2026-03-09 08:00:01,000: ERROR/MainProcess] lost", "T error lost"),
    ("[2026-03-09 08:00:01 +0000] [17] [CRITICAL] WORKER TIMEOUT", "T fatal WORKER TIMEOUT"),
    ("[2026-03-09T08:00:01+00:00] app.ERROR: lost", "T error lost"),
    ("[Mon Mar 09 08:00:01.000123 2026] [core:error] [pid 7] lost", "T error [pid 7] lost"),
    ("[09-Mar-2026 08:00:01 UTC] PHP Fatal error:  lost", "T error PHP Fatal error:  lost"),
    ("09-Mar-2026 08:00:01.000 SEVERE [main] lost", "T error [main] lost"),
    ("7:M 09 Mar 2026 08:00:01.000 * Ready", "T - * Ready"),
    ("E, [2026-03-09T08:00:01.000000 #7] ERROR -- : lost", "T error lost"),
    ("WARN  [main] 2026-03-09 08:00:01,000 low", "T warn low"),
    ("Mar 09, 2026 8:00:01 AM App main", "T - App main"),
    ("2026-03-09 08:00:01: TypeError: x is null", "T error TypeError: x is null"),
    ("\x1b[2m2026-03-09 08:00:01\x1b[0m [\x1b[33mwarning  \x1b[0m] low", "T warn low"),
    ("2026-03-09 08:00:01 -12 degrees", "T - -12 degrees"),
    ("2026-03-09 08:00:01 POST /cart", "T - POST /cart"),
    ("2026-03-09  8:00:01 0 [Warning] Aborted connection", "T warn Aborted connection"),
    ("2026-03-09 08:00:01 AM ERROR lost", "T error lost"),
    ("2026-03-09 08:00:01 PM ERROR lost", "? error lost"),
    ("2026-03-09 08:00:01 AMQP is up", "T - AMQP is up"),
    ("[2026-03-09, 08:00:01 UTC] {task.py:19} ERROR - lost", "T error lost"),
    ("[GIN] 2026/03/09 - 08:00:01 | 200 |", "T - 200 |"),
    ("2026-03-09_08:00:01.00012 started", "T - started"),
    ("2026-3-9 8:00:01 ERROR lost", "T error lost"),
    ("20260309-08:00:01 ERROR lost", "T error lost"),
    ("9 Mar 2026 08:00:01 ERROR lost", "T error lost"),
    ("Monday, March 9, 2026, 8:00:01\u{202f}AM ERROR lost", "T error lost"),
    ("Mon Mar 09 2026 09:00:01 GMT+0100 (Central European Standard Time) ERROR lost", "T error lost"),
    ("1773043201.000      4 10.0.0.1 TCP_MISS/200", "T - 4 10.0.0.1 TCP_MISS/200"),
    ("[1773043201000] ERROR lost", "T error lost"),
    ("https 2026-03-09T08:00:01.000000Z app/shop", "T - app/shop"),
    ("0|api  | 2026-03-09T08:00:01: ERROR lost", "T error lost"),
    ("2026-03-09 08:00:01,000 - my new app - ERROR - lost", "T error lost"),
    ("[W 2026-03-09 08:00:01.000 ServerApp] 404 GET /", "T warn 404 GET /"),
    ("2026-03-09T08:00:01.000+0000 E NETWORK  [conn1] lost", "T error NETWORK  [conn1] lost"),
    ("2026-03-09T08:00:01Z E! [agent] lost", "T error [agent] lost"),
    ("<28>1 2026-03-09T08:00:01Z kiln app - - low", "T warn kiln app - - low"),
    ("[09-Mar-2026 08:00:01 UTC] PHP Warning:  low", "T warn low"),
    (
        "2026-03-09 08:00:01 kiln kernel: [12.000001] Out of memory: Killed",
        "T error kiln kernel: [12.000001] Out of memory: Killed",
    ),
    // A year or a date is never guessed.
    ("[Nest] 4242  - 03/09/2026, 8:00:01 AM   ERROR [Handler] lost", "- error [Handler] lost"),
    ("9 Mar 08:00:01 - [error] lost", "- error lost"),
    ("8:00:01 AM [vite] page reload", "- - [vite] page reload"),
    ("260309 080001 148 WARN dfs.Node: low", "- warn dfs.Node: low"),
    ("03-09 08:00:01.000  1702  2395 E Camera: lost", "- error Camera: lost"),
    ("08:00:01 web.1  | TypeError: x", "- error web.1  | TypeError: x"),
    ("[   12.000001] usb 1-1: new device", "- - usb 1-1: new device"),
    ("1773043201 called", "- - called"),
    ("<3>lost", "- error lost"),
    ("Mar  9 08:00:01 kiln sshd[7]: error: refused", "- error refused"),
    ("08:00:01.000 [main] INFO ready", "- info ready"),
    ("E0309 08:00:01.000123       1 pool.go:12] lost", "- error 1 pool.go:12] lost"),
    ("WARNING:root:low", "- warn root:low"),
    ("[info] ready", "- info ready"),
    ("fail: Kiln.Worker[0]", "- error Kiln.Worker[0]"),
    ("2026-03-09 08:00:01 crit: Kiln.Worker[0]", "T fatal Kiln.Worker[0]"),
    ("npm WARN deprecated left-pad", "- warn deprecated left-pad"),
    // Words in a message are not its level.
    ("2026-03-09 08:00:01 retrying after ERROR 42", "T - retrying after ERROR 42"),
    ("2026-03-09 08:00:01 connection error: refused", "T - connection error: refused"),
    ("2026-03-09 08:00:01 I am ready: yes", "T - I am ready: yes"),
    ("2026-03-09 08:00:01 D:\\data is full", "T - D:\\data is full"),
    ("2026-03-09 08:00:01 job is done - ERROR count 0", "T - job is done - ERROR count 0"),
    ("2026-03-09 08:00:01 HTTP server started", "T - HTTP server started"),
    ("2026-03-09 08:00:01 error.log rotated", "T - error.log rotated"),
    ("2026-03-09 08:00:01 INFO TypeError: handled", "T info TypeError: handled"),
    ("ERROR: job due 2026-03-09 08:00:01 is late", "- error job due 2026-03-09 08:00:01 is late"),
    ("ts=2026-03-09T08:00:01Z lvl=warn msg=\"a \\\"b\\\"\"", "T warn a \"b\""),
    ("time=\"2026-03-09T09:00:01+01:00\" level=warning msg=low level=info", "T warn low"),
    ("level=warn caller=a.go:1 ts=2026-03-09T08:00:01Z msg=low", "T warn low"),
    ("order=7 paid event=lost level=error timestamp=2026-03-09T08:00:01Z", "T error lost"),
    ("paid event=lost level=error", "- error lost"),
    ("2026-03-09T08:00:01Z method=GET status=503", "T error method=GET status=503"),
    ("started_at=2026-03-09T08:00:01Z n=1", "T - {line}"),
    ("[09/Mar/2026 08:00:01] \"GET / HTTP/1.1\" 404 5", "T warn GET / HTTP/1.1"),
];

#[test]
fn an_entry_has_only_its_own_time_and_level() {
    check("brief", ENTRIES);
}

#[test]
fn a_crash_is_an_error() {
    let lines = [
        "Error [ERR_MODULE_NOT_FOUND]: Cannot find package",
        "Uncaught RangeError: too deep",
        "C:\\srv\\app.js:12",
        "java.lang.NullPointerException",
        "psycopg2.OperationalError: closed",
        "panic: runtime error: index out of range",
        "thread 'main' panicked at src/main.rs:1:5:",
        "Unhandled exception. System.Exception: x",
        "app.rb:1:in `/': divided by 0 (ZeroDivisionError)",
        "\x1b[31mTypeError\x1b[0m: x",
        "Killed",
        "Aborted (core dumped)",
        "Bus error",
        "./run.sh: line 3:  4242 Killed                  node app.js",
        "app.rb:1:in 'main': no answer (Net::ReadTimeout)",
        "NoMethodError (undefined method 'id' for nil):",
        "** (RuntimeError) lost",
        "SIGSEGV: segmentation violation",
        "fatal runtime error: stack overflow",
        "memory allocation of 1024 bytes failed",
        "# A fatal error has been detected by the Java Runtime Environment:",
        "a.out: a.c:3: main: Assertion `0' failed.",
        "==42==ERROR: AddressSanitizer: heap-use-after-free",
        // Under a process manager, or after a tool's own sign.
        "0|api  | TypeError: x",
        "[rank0]: Traceback (most recent call last):",
        "(node:42) UnhandledPromiseRejectionWarning: Error: x",
        " \u{2a2f} TypeError: x",
    ];
    check("brief", &lines.map(|line| (line, "^ error {line}")));
}

#[test]
fn prose_and_stack_frames_go_on_with_the_line_before() {
    let lines = [
        "no error this time",
        "Error handling is enabled",
        "There was an ERROR",
        "Handled TypeError: gracefully",
        "Uncaught exceptions are logged",
        "lastError: none",
        "Errors: 0",
        "panic button armed",
        "Killed 3 idle workers",
        "Aborted by the user",
        "./run.sh: line 3: nod: command not found",
        "SIGTERM: shutting down",
        "[api] handled a TypeError: x",
        "0|api  |     at run (app.js:1:2)",
        "Caused by: java.io.IOException: x",
        "I ERROR",
        "(1, 'a', '2026-03-09 08:00:01'),",
        "12:34 is a line and a column",
        "fail fast is on",
        "http: TLS handshake failed",
        "Expires: Mon, 09 Mar 2026 08:00:01 GMT",
        "PATH=/usr/bin",
        "    error: 'x',",
        "    a=1 b=2",
        "{\"level\": \"INFO\", \"time\": \"2026-03-09 08:00:01\", \"msg\": \"cu",
    ];
    check("brief", &lines.map(|line| (line, "^ - {line}")));
}

const RECORDS: &[(&str, &str)] = &[
    (r#"{"level":"info","message":"a","msg":"b","time":1900000000,"timestamp":1773043201}"#, "T info a"),
    (
        r#"{"level":40,"time":1773043201000,"pid":1,"hostname":"h","time":0,"level":"debug","msg":"b","msg":"a"}"#,
        "T warn a",
    ),
    (r#"{"time":1773043201,"level":"WARN","msg":"a","level":"debug","msg":"b"}"#, "T warn a"),
    (r#"{"@t":"2026-03-09T08:00:01Z","@mt":"a","level":50,"msg":"b"}"#, "T info a"),
    (r#"{"asctime":"2026-03-09 08:00:01","levelname":"AUDIT","level":"error","message":"a","msg":"b"}"#, "T - a"),
    (r#"{"record":{"level":{"name":"AUDIT","no":40},"message":"a"}}"#, "- error a"),
    (r#"{"reqId":"r","level":1,"remoteAddr":"","app":"x","message":"a","version":"30"}"#, "- info a"),
    (r#"{"short_message":"a","timestamp":1773043201,"level":3}"#, "T error a"),
    (r#"{"level":50,"timestamp":1773043201,"pid":1,"hostname":"h","message":"a"}"#, "T error a"),
    (r#"{"levelname":"INFO","created":1773043201.0,"message":"a"}"#, "T info a"),
    (r#"{"level":"info","message":"a","timestamp":"Monday","startTime":1773043201}"#, "- info a"),
    (r#"{"time":1773043201,"log_level":"error","status":200,"msg":"a"}"#, "T error a"),
    (r#"{"@timestamp":1773043201,"@level":"warn","@message":"a"}"#, "T warn a"),
    (r#"{"level":1,"s":30}"#, "- - -"),
    (r#"{"__REALTIME_TIMESTAMP":"1773043201000000","PRIORITY":["3","6"],"MESSAGE":["a",[98]]}"#, "T error a\nb"),
    (r#"{"expires_time":"2030-01-01T00:00:00Z","bornAt":"2001-01-01T00:00:00Z","eventTs":1773043201}"#, "T - -"),
    (r#"{"response_time":1773043201,"format":"2026-03-09T08:00:01Z","due_date":"2026-03-09"}"#, "- - -"),
    (r#"{"timestamp":1773043201000,"message":"WARN low\n","ingestionTime":1}"#, "T warn WARN low\n"),
    (r#"{"log":"a","stream":"stdout","time":"2026-03-09T08:00:01Z","level":"warn"}"#, "T warn a"),
    (r#"{"msg":"a","events":[{"timestamp":1773043201,"message":"b"}]}"#, "- - a"),
    (r#"{"Records":[{"name":"a"}]}"#, "- - -"),
    (r#"2026-03-09T08:00:01.000000001Z stdout F:x {"level":"warn","msg":"a"}"#, "T warn a"),
];

#[test]
fn a_record_is_read_as_its_logger_wrote_it() {
    check("brief", RECORDS);
}

const WITH_ATTRIBUTES: &[(&str, &str)] = &[
    (
        "v=1.10 n=-7 zip=01234 q=\"7\" e= stray a.b=x=y",
        r#"{"v":"1.10","n":-7,"zip":"01234","q":"7","e":"","a.b":"x=y"}"#,
    ),
    (
        r#"shop:80 ::1 - ada [09/Mar/2026:08:00:01 +0000] "GET /a b HTTP/2" 304 - "-" "say \"hi\"" 0.2"#,
        r#"{"client":"::1","user":"ada","method":"GET","path":"/a b","protocol":"HTTP/2","status":304,"bytes":0,"agent":"say \\\"hi\\\""}"#,
    ),
    (r#"a - - [09/Mar/2026:08:00:01 +0000] "\x16 \x03" 400 157"#, r#"{"client":"a","status":400,"bytes":157}"#),
    (
        r#"{"timeUnixNano":"1","attributes":[{"key":"n","value":{"intValue":"7"}},{"key":"none","value":{}}]}"#,
        r#"{"n":7,"none":null}"#,
    ),
];

#[test]
fn attributes_lose_nothing() {
    check("attributes", WITH_ATTRIBUTES);
}

#[test]
fn a_pattern_masks_each_word_with_a_digit() {
    let cases = [
        ("pool timeout for order ord_8f3a.", "pool timeout for order *."),
        ("GET /orders/17?page=2 took 1,024.5ms (from 10.0.0.1:5432)", "GET /orders/*?page=* took * (from *)"),
        ("sent to ada@example.test \t as deadbeef, a facade ", "sent to * as *, a facade"),
        ("a \x1b[31mred\x1b[0m ** one", "a red * one"),
        ("订单123超时", "订单*超时"),
        ("0|api  |     at run (app.js:1)", "null"),
        ("\x1b[90m    at run (app.js:1)", "null"),
    ];
    check("pattern", &cases);
    check("pattern", &[(&"é".repeat(5000), &format!("{}…", "é".repeat(256)))]);
}

#[test]
fn a_line_with_any_damage_is_described_in_json() {
    let batches = [
        r#"{"resourceLogs":[{"resource":{"attributes":[{"key":"a","value":{"arrayValue":{"values":[{}]}}}]},"scopeLogs":[{"scope":{},"logRecords":[{"timeUnixNano":"1"}]}]}]}"#,
        "{\n \"logEvents\": [{\"id\":\"1\",\"timestamp\":1,\"message\":\"{}\"}]\n}\n[1]",
    ];
    let lines = [ENTRIES, RECORDS, WITH_ATTRIBUTES].concat().into_iter().map(|(line, _)| line).chain(batches);
    let mut readers = [new_reader(false), new_reader(true)];
    for line in lines.map(str::as_bytes) {
        for at in 0..line.len() {
            let with = |byte| [&line[..at], &[byte], &line[at + 1..]].concat();
            let damaged = [line[..at].to_vec(), line[at..].to_vec()].into_iter().chain(b"\"\\ :[]1\n\0\xff".map(with));
            for (count, bytes) in damaged.enumerate() {
                rows_of(&mut readers[(at + count) % 2], &bytes, at % 3 == 0);
            }
        }
    }
}
