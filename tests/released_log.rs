//! Programs of release 0.1.0 that read a log. They name every field of the structs that they build.

#![cfg(not(target_arch = "wasm32"))]

use json_sluice::json::Rules;
use json_sluice::json::float::Powers;
use json_sluice::log::array::ArrayIndexer;
use json_sluice::log::compare::{Doubts, Test, Tester, number_in};
use json_sluice::log::indexer::{Facts, Index, RecordIndexer};
use json_sluice::log::layout::{Layout, Overrides};
use json_sluice::log::level::Level;
use json_sluice::log::loggers::{BYTE_MESSAGE, LEVEL_SPELLINGS, SYSLOG_LEVELS, TIME_IMPLYING_INFO};
use json_sluice::log::reader::{Field, Reader};
use json_sluice::log::row::{BAD, INHERITS, LEVEL_SHIFT, LINE_MASK, Row, Segment};
use json_sluice::log::search::{keep_candidates, keep_holding};
use json_sluice::log::tally::{Grouping, Tally};
use json_sluice::log::wrapper::Unwrapper;
use serde_json::{Value, json};
use std::cmp::Ordering;

const RULES: Rules = Rules { lenient: false, single_line: false, max_depth: 16 };
const TIME: f64 = 1_773_043_201_000.0;
const LOG: &[u8] = br#"{"at":1773043201,"level":50,"msg":"Timed out","ms":7}
api-1 | {"at":1773043201,"level":"info","msg":"ok","ms":"n/a"}
    at main
"#;

fn layout() -> Layout {
    Layout::new(Overrides { time: b"at", level: b"", message: b"" })
}

fn indexed() -> (Reader, Index) {
    let mut index = Index { rows: vec![], times: vec![], writers: vec![], line_ends: 0, bad_count: 0 };
    let (mut layout, mut unwrapper) = (layout(), Unwrapper::default());
    RecordIndexer { rules: RULES, layout: &mut layout, unwrapper: &mut unwrapper, index: &mut index, scratch: vec![] }
        .run(LOG);
    (Reader { rules: RULES, layout: Some(layout), unwrapper }, index)
}

fn written(write: impl FnOnce(&mut Vec<u8>)) -> Value {
    let mut out = Vec::new();
    write(&mut out);
    serde_json::from_slice(&out).unwrap()
}

#[test]
fn lines_are_indexed_and_read_again() {
    let (mut reader, index) = indexed();
    assert_eq!((&index.times[..2], index.line_ends, index.bad_count), (&[TIME; 2][..], 3, 1));
    let segment = Segment { index: &index.rows, bytes: LOG, base: 0 };
    let Row { rest, length, flags } = segment.row(2);
    assert_eq!((&rest[..length], flags & LINE_MASK, segment.row(2).is(BAD)), (&b"    at main"[..], 2, true));

    let described = written(|out| reader.describe(segment.row(1), out));
    assert_eq!((&described["message"], &described["wrapper"]), (&json!("ok"), &json!({ "container": "api-1" })));
    assert_eq!(written(|out| reader.write_record(segment.row(1), out))["msg"], "ok");
    assert_eq!(written(|out| reader.unwrapper.piece(b"db | x").write_wrapper(out)), json!({ "container": "db" }));

    let mut rows = vec![0, 1, 2];
    keep_candidates(segment, &mut rows, b"timed");
    keep_holding(&mut reader, segment, &mut rows, b"timed out", true);
    assert_eq!(rows, [0]);
}

#[test]
fn fields_are_tested_and_tallied() {
    let ((mut reader, index), powers) = (indexed(), &Powers::default());
    let segment = Segment { index: &index.rows, bytes: LOG, base: 0 };
    let mut verdicts = |name: &[u8], test| {
        let (mut tester, field) = (Tester::new(test, powers), &mut Field::new(name, false));
        let passes =
            [0, 1].map(|row| tester.passes(reader.value(segment.row(row), field).unwrap(), &RULES, &mut vec![]));
        let Doubts { unreadable, other_case } = tester.doubts;
        (passes, unreadable, other_case)
    };
    assert_eq!(verdicts(b"message", Test::Equals(b"timed out")), ([false, false], 0, 1));
    assert_eq!(verdicts(b"ms", Test::Equals(b"7.0")), ([true, false], 0, 0));
    assert_eq!(verdicts(b"level", Test::Levels(1 << Level::Error as u32)), ([true, false], 0, 0));
    let over_five = Test::Order { operand: b"5", order: Ordering::Greater, or_equal: false };
    assert_eq!(verdicts(b"ms", over_five), ([true, false], 1, 0));
    assert_eq!(number_in(b"1e3", powers), Some(1000.0));

    let (measured, mut cells) = (Some(Field::new(b"ms", false)), vec![]);
    let mut tally = Tally { reader: &mut reader, powers, grouping: Grouping::Nothing, measured };
    tally.run(segment, &[0, 1, 2], &mut vec![], &mut cells);
    assert_eq!(cells, [0.0, 1.0, 7.0, 7.0, 7.0]);
}

#[test]
fn items_are_indexed_by_the_crate_or_by_hand() {
    let (bytes, layout, index) = (br#"[{"at":1773043201,"level":50}]"#, &mut layout(), &mut Index::default());
    let progress = ArrayIndexer { rules: RULES, layout, index, is_last: true }.run(bytes, bytes.len(), false);
    assert_eq!((progress.used, progress.is_inside), (bytes.len(), false));
    let end = layout.finder.walk(bytes, 1, &RULES).unwrap();
    index.push(1, end, Facts::of_value(layout, bytes, 1, &mut vec![]).checked_for_utf8(bytes));
    assert_eq!(index.rows, [1, end as u32, (Level::Error as u32) << LEVEL_SHIFT].repeat(2));
    assert_eq!(index.times, [TIME; 2]);
    assert_eq!(Facts::TEXT.flags, BAD | INHERITS);
    index.clear();
    assert!(index.rows.is_empty());
}

#[test]
fn levels_are_read_by_name_or_number() {
    for (number, names) in (1..).zip(LEVEL_SPELLINGS) {
        assert!(names.split(' ').all(|name| Level::read(name.as_bytes()).map(|level| level as u32) == Some(number)));
    }
    assert_eq!([b"40".as_slice(), b"4"].map(Level::read), [Some(Level::Warn), None]);
    assert_eq!([b"4".as_slice(), b"warn"].map(Level::from_syslog), [Some(Level::Warn), None]);
    assert_eq!((SYSLOG_LEVELS, TIME_IMPLYING_INFO, BYTE_MESSAGE), (&["PRIORITY"][..], "@t", "MESSAGE"));
}
