//! The first line of what a dying program prints. Prose that mentions an error does not start as these do.

const TRACEBACK: &str = "Traceback (most recent call last):";
const OPENINGS: &[&str] = &[
    // Python
    TRACEBACK,
    "  + Exception Group Traceback",
    "Fatal Python error: ",
    // Java, and Python's threads
    "Exception in thread ",
    // .NET
    "Unhandled exception. ",
    "Unhandled Exception:",
    // Node.js, browsers and npm
    "FATAL ERROR: ",
    "Uncaught (in promise)",
    "npm ERR!",
    "npm error",
    // Go
    "panic: ",
    "fatal error: ",
    // PHP, C and C++
    "PHP Fatal error: ",
    "Fatal error: ",
    "terminate called ",
    "Segmentation fault",
];

pub fn starts(text: &[u8]) -> bool {
    let Some(&first) = text.first().filter(|first| !first.is_ascii_digit()) else { return false };
    OPENINGS.iter().map(|opening| opening.as_bytes()).any(|opening| opening[0] == first && text.starts_with(opening))
        || names_error(text.strip_prefix(b"Uncaught ").or(text.strip_prefix(b"[")).unwrap_or(text))
        || (text.starts_with(b"thread '")
            && (holds(text, b" panicked at ") || holds(text, b" has overflowed its stack")))
        || is_place_of_throw(text)
        || is_shells_report(text)
        || (text.ends_with(b"Error)") && holds(text, b":in "))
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
    matches!(text, [b' ' | b'\t', ..] | [.., b';' | b'{' | b'('] | [b'}' | b']' | b'^'])
        || ALWAYS.iter().any(|start| text.starts_with(start.as_bytes()))
        || is_place_of_throw(text)
}

/// What a shell prints when a signal has ended its program, as when memory ran out.
fn is_shells_report(text: &[u8]) -> bool {
    text == b"Killed" || text.ends_with(b" (core dumped)")
}

fn holds(text: &[u8], part: &[u8]) -> bool {
    text.windows(part.len()).any(|window| window == part)
}

/// `TypeError: …`, `Error [ERR_X]: …`, or `java.lang.NullPointerException` alone.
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
        && (matches!(rest, [] | [b':'] | [b':', b' ', ..]) || is_followed_by_code())
}

/// Node.js starts with a line of only the file and line, such as `/srv/app.js:12`, and then quotes the source.
fn is_place_of_throw(text: &[u8]) -> bool {
    let digits = text.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    let Some(file) = text[..text.len() - digits].strip_suffix(b":").filter(|_| digits > 0) else { return false };
    let is_path = matches!(file, [b'/', ..] | [_, b':', b'\\', ..]) || file.starts_with(b"file://");
    let is_script = [".js", ".mjs", ".cjs", ".ts", ".mts", ".cts"].iter().any(|end| file.ends_with(end.as_bytes()));
    (is_path && is_script) || (file.starts_with(b"node:") && !file.contains(&b' '))
}
