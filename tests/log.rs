//! Indexing and searching a log's lines.

use json_sluice::Workspace;
use json_sluice::json::Rules;
use json_sluice::log::checksum::Checksums;
use json_sluice::log::layout::{Layout, Overrides};
use json_sluice::log::level::Level;
use json_sluice::log::loggers::LOGGERS;
use json_sluice::log::time::Time;
use json_sluice::log::{BAD, find_candidate, index};
use json_sluice::tape::arena::Arena;

#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;
#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

#[test]
fn each_non_blank_line_is_a_row() {
    let cases: [(&[u8], &[u32]); 8] = [
        (b"", &[0]),
        (b"1\n22\r\n[]\r{}", &[0, 1, 0, 2, 4, 1, 6, 8, 2, 9, 11, 3, 3]),
        (b"\n \t\r\n\xef\xbb\xbf\n 1 \n", &[9, 12, 3, 4]),
        (b"\xef\xbb\xbf1\n", &[3, 4, 0, 1]),
        (b"[1,\n2]\n", &[0, 3, BAD, 4, 6, 1 | BAD, 2]),
        (b"1 2\n\0", &[0, 3, BAD, 4, 5, 1 | BAD, 1]),
        (b"\"\xe9\"\n\"\xc3\xa9\"", &[0, 3, BAD, 4, 8, 1, 1]),
        (b"[[1]]\n[[[1]]]", &[0, 5, 0, 6, 13, 1 | BAD, 1]),
    ];
    for (bytes, expected) in cases {
        let mut rows = Arena::default();
        index(bytes, 2, &mut Workspace::default(), &mut rows);
        assert_eq!(rows.as_slice(), expected, "{}", bytes.escape_ascii());
    }
}

#[test]
fn text_in_any_spelling_is_found_at_every_place_in_a_block() {
    for text in ["socket", "SoCKeT", "\\u0073", "\u{17f}", "\u{212a}", "\x1b[m"] {
        for padding in 0..40 {
            let line = format!("{}{text}{}", "s".repeat(padding), " ".repeat(padding % 2 * 40));
            assert_eq!(find_candidate(line.as_bytes(), 0, b"socket"), padding, "{line}");
            assert_eq!(find_candidate(line.as_bytes(), padding + 1, b"socket"), line.len(), "{line}");
        }
    }
}

#[test]
fn near_misses_are_passed_over() {
    let line = "sacket sock\\n et \u{2014} \u{142} socke";
    assert_eq!(find_candidate(line.as_bytes(), 0, b"socket"), line.len());
}

#[test]
fn a_time_is_cut_to_the_millisecond() {
    let cases = [
        ("1970-01-01", Some((0, true))),
        ("2024-02-29T23:59:59.9999Z", Some((1_709_251_199_999, false))),
        ("2000/03/01 00:00", Some((951_868_800_000, true))),
        ("2000-03-01 01:00:00,5 +0100 CET", Some((951_868_800_500, false))),
        ("29/Feb/2000:18:30:00 -0530", Some((951_868_800_000, false))),
        ("1798274886.036", Some((1_798_274_886_036, false))),
        ("1.798274886036999e+18", Some((1_798_274_886_036, false))),
        ("2000-03-01 01:00:00.250 CET", Some((951_868_800_250, false))),
        ("2000-03-01 00:00:00 IST", Some((951_868_800_000, true))),
        ("2000-02-30", None),
        ("2000-03-01T25:00", None),
        ("2000-03-01 is a date", None),
        ("-1", None),
        ("1e999", None),
        ("", None),
    ];
    for (text, expected) in cases {
        assert_eq!(Time::read(text.as_bytes()).map(|time| (time.milliseconds, time.is_local)), expected, "{text}");
    }
}

#[test]
fn every_field_of_the_loggers_table_is_read() {
    let mut layout = Layout::new(Overrides::default());
    let rules = &Rules { lenient: false, single_line: true, max_depth: 8 };
    for logger in LOGGERS {
        let cells = [(logger.time, "1798274886"), (logger.level, "warn"), (logger.message, ""), (logger.status, "404")];
        for (column, (cell, value)) in cells.into_iter().enumerate() {
            for field in cell.split_whitespace() {
                let nested =
                    field.rsplit('.').fold(format!("\"{value}\""), |inner, key| format!("{{\"{key}\":{inner}}}"));
                let (record, scratch) = (nested.as_bytes(), &mut Vec::new());
                layout.finder.walk(record, 0, rules).unwrap();
                let is_read = match column {
                    0 => layout.time(record, scratch).is_some(),
                    1 => layout.stated_level(record, scratch).is_some_and(|(level, _)| level == Level::Warn),
                    2 => layout.message(record).is_some(),
                    _ => {
                        layout.stated_level(record, scratch).is_none()
                            && layout.level(record, scratch) == Some(Level::Warn)
                    }
                };
                assert!(is_read, "{nested}");
            }
        }
    }
}

#[test]
fn a_checksum_is_the_same_wherever_its_bytes_are_cut() {
    let checksums = Checksums::default();
    for cut in 0..=9 {
        let (first, second) = b"123456789".split_at(cut);
        assert_eq!(checksums.extend(checksums.extend(0, first), second), 0xcbf4_3926);
    }
}
