//! The first line of what a dying program prints. Prose that mentions an error does not start as these do.

use crate::json::simd::find_either;

const TRACEBACK: &str = "Traceback (most recent call last):";
const OPENINGS: &[&str] = &[
    // Python
    TRACEBACK,
    "  + Exception Group Traceback",
    "Fatal Python error: ",
    // Java, and Python's threads
    "Exception in thread ",
    "# A fatal error has been detected",
    // .NET
    "Unhandled exception. ",
    "Unhandled Exception:",
    // Node.js, browsers and npm
    "FATAL ERROR: ",
    "# Fatal error in ",
    "Uncaught (in promise)",
    "Unhandled rejection ",
    "UnhandledPromiseRejectionWarning: ",
    "npm ERR!",
    "npm error",
    // Go
    "panic: ",
    "fatal error: ",
    "http: panic serving ",
    // Rust
    "fatal runtime error: ",
    // Erlang and Elixir
    "=CRASH REPORT=",
    "=ERROR REPORT=",
    "** (",
    // PHP, C and C++
    "PHP Fatal error: ",
    "PHP Parse error: ",
    "Fatal error: ",
    "terminate called ",
    "Segmentation fault",
    "Assertion failed: ",
    "*** stack smashing detected",
    "*** buffer overflow detected",
    "double free or corruption",
    "free(): ",
    "malloc(): ",
    // Linux
    "Out of memory: Kill",
    "Memory cgroup out of memory: Kill",
];

/// How a shell names the signals that end a program. `Killed` is what is left when memory ran out.
const SIGNALS: &[&str] =
    &["Killed", "Aborted", "Segmentation fault", "Bus error", "Illegal instruction", "Floating point exception"];

pub fn starts(text: &[u8]) -> bool {
    let Some(&first) = text.first().filter(|first| !first.is_ascii_digit()) else { return false };
    OPENINGS.iter().map(|opening| opening.as_bytes()).any(|opening| opening[0] == first && text.starts_with(opening))
        || names_error(text.strip_prefix(b"Uncaught ").or(text.strip_prefix(b"[")).unwrap_or(text))
        || (text.starts_with(b"thread '")
            && (holds(text, b" panicked at ") || holds(text, b" has overflowed its stack")))
        || is_place_of_throw(text)
        || is_shells_report(text)
        || is_rubys_report(text)
        || is_signal(text)
        || (text.starts_with(b"memory allocation of ") && text.ends_with(b" failed"))
        || (text.ends_with(b"' failed.") && holds(text, b": Assertion `"))
        || (text.starts_with(b"==") && holds(text, b"==ERROR: "))
}

/// Whether a line is one of those around an error's message: a frame, quoted source, or what a runtime always prints.
pub fn surrounds_error(text: &[u8]) -> bool {
    const ALWAYS: &[&str] = &[
        TRACEBACK,
        "During handling of ",
        "The above exception ",
        "Node.js v",
        "(Use `node ",
        "note: run with `RUST_",
    ];
    let text = without_tag(text);
    matches!(text, [] | [b' ' | b'\t', ..] | [.., b';' | b'{' | b'('] | [b'}' | b']' | b'^'])
        || ALWAYS.iter().any(|start| text.starts_with(start.as_bytes()))
        || is_place_of_throw(text)
}

/// Drops the `[api] ` or `0|api  | ` that a process manager puts before each line.
fn without_tag(text: &[u8]) -> &[u8] {
    const LONGEST: usize = 40;
    let close = match text {
        [b'[', ..] => b']',
        [b'0'..=b'9', ..] => b'|',
        _ => return text,
    };
    let start = &text[..text.len().min(LONGEST)];
    start.windows(2).position(|pair| pair == [close, b' ']).map_or(text, |at| &text[at + 2..])
}

/// What a shell prints when a signal has ended its program: `Killed`, or in a script `run.sh: line 3: 4242 Killed  node`.
fn is_shells_report(text: &[u8]) -> bool {
    let signals = || SIGNALS.iter().map(|signal| signal.as_bytes());
    let in_script = after_colon(text).filter(|rest| rest.starts_with(b" line ")).and_then(after_colon);
    match in_script.map(<[u8]>::trim_ascii_start) {
        Some(rest) => {
            let id = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
            id > 0 && signals().any(|signal| rest[id..].trim_ascii_start().starts_with(signal))
        }
        None => signals().any(|signal| signal == text) || text.ends_with(b" (core dumped)"),
    }
}

fn after_colon(text: &[u8]) -> Option<&[u8]> {
    find_either(text, 0, b':', b':').map(|at| &text[at + 1..])
}

/// `app.rb:1:in 'main': no answer (Net::ReadTimeout)`
fn is_rubys_report(text: &[u8]) -> bool {
    let Some(before) = text.strip_suffix(b")") else { return false };
    let last_word = before.rsplit(|&byte| byte == b' ').next().unwrap_or_default();
    matches!(last_word, [b'(', b'A'..=b'Z', ..]) && holds(text, b":in ")
}

/// Go's `SIGSEGV: segmentation violation`. Other signals, such as SIGTERM, are asked for.
fn is_signal(text: &[u8]) -> bool {
    let names = ["SEGV: ", "ABRT: ", "BUS: ", "ILL: ", "FPE: "];
    text.strip_prefix(b"SIG").is_some_and(|rest| names.iter().any(|name| rest.starts_with(name.as_bytes())))
}

fn holds(text: &[u8], part: &[u8]) -> bool {
    text.windows(part.len()).any(|window| window == part)
}

/// `TypeError: …`, `Error [ERR_X]: …`, Rails' `NameError (…):`, or `java.lang.NullPointerException` alone.
fn names_error(text: &[u8]) -> bool {
    let length =
        text.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_' | b'$')).count();
    let (name, rest) = text.split_at(length);
    // The capital tells a class from a variable such as `lastError`.
    let is_class = || name.rsplit(|&byte| byte == b'.').next().is_some_and(|class| class[0].is_ascii_uppercase());
    let is_followed_by_code =
        || rest.starts_with(b" [") && rest.split(|&byte| byte == b' ').nth(1).is_some_and(|code| code.ends_with(b"]:"));
    (name.ends_with(b"Error") || name.ends_with(b"Exception"))
        && is_class()
        && (matches!(rest, [] | [b':'] | [b':', b' ', ..])
            || is_followed_by_code()
            || (rest.starts_with(b" (") && rest.ends_with(b"):")))
}

/// Node.js starts with a line of only the file and line, such as `/srv/app.js:12`, and then quotes the source.
fn is_place_of_throw(text: &[u8]) -> bool {
    let digits = text.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    let Some(file) = text[..text.len() - digits].strip_suffix(b":").filter(|_| digits > 0) else { return false };
    let is_path = matches!(file, [b'/', ..] | [_, b':', b'\\', ..]) || file.starts_with(b"file://");
    let is_script = [".js", ".mjs", ".cjs", ".ts", ".mts", ".cts"].iter().any(|end| file.ends_with(end.as_bytes()));
    (is_path && is_script) || (file.starts_with(b"node:") && !file.contains(&b' '))
}
