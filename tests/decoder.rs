//! The `decoder` feature, natively.

#![cfg(all(not(target_arch = "wasm32"), feature = "decoder"))]

use json_sluice::decoder::{Decoder, Error, Options};
use json_sluice::fault::Reason;
use json_sluice::query::path::Step;
use serde::Deserialize;

#[derive(Debug, Deserialize, PartialEq)]
struct Row {
    id: u64,
}

/// Each id, or each error's message, with the input cut into chunks of `size` bytes.
fn read(input: &str, size: usize, options: Options) -> Vec<Result<u64, String>> {
    let mut decoder = Decoder::<Row>::with_options(options);
    let mut results = Vec::new();
    for chunk in input.as_bytes().chunks(size) {
        results.extend(decoder.push(chunk));
    }
    results.extend(decoder.end());
    results.into_iter().map(|result| result.map(|row| row.id).map_err(|error| error.to_string())).collect()
}

#[test]
fn gives_the_same_values_at_every_chunk_size() {
    let at_rows = || vec![Step::name("rows"), Step::Any];
    let cases = [
        ("\u{feff}{\"id\":1,\"é\":0}\r\n{\"id\":18446744073709551615}", false),
        ("data: {\"id\":1}\n\ndata: {\"id\":18446744073709551615}\n\ndata: [DONE]\n\nmore", false),
        ("\x1e{\"id\":1}\n\x1e{\"id\":18446744073709551615}\n", false),
        (r#"{"rows":[{"id":1},{"id":18446744073709551615}]}"#, true),
    ];
    for (input, has_path) in cases {
        for size in 1..=input.len() {
            let options = Options { path: has_path.then(at_rows), ..Options::default() };
            assert_eq!(read(input, size, options), [Ok(1), Ok(u64::MAX)], "{input:?} in chunks of {size}");
        }
    }
}

#[test]
fn puts_each_error_in_its_place_and_goes_on() {
    let results = read("{\"id\":1}\noops\n{\"id\":-1}\n{\"id\":2}\n{\"id\":", 5, Options::default());
    let [Ok(1), Err(syntax), Err(misfit), Ok(2), Err(cut)] = &results[..] else { panic!("{results:?}") };
    assert_eq!(syntax, "the input at line 2 (byte 9) is not JSON");
    assert!(misfit.starts_with("the input at line 3 (byte 14) does not fit the type: invalid value"), "{misfit}");
    assert_eq!(cut, "the input at line 5 (byte 33) is cut off");
}

#[test]
fn is_over_after_a_fatal_error() {
    let mut decoder = Decoder::<Row>::new();
    let results: Vec<_> = decoder.push(b"\x1f\x8b\x08\0\0\0\0\0").collect();
    assert!(matches!(results[..], [Err(Error::Input { reason: Reason::Gzip, is_fatal: true, .. })]), "{results:?}");
    assert!(decoder.is_over());
    assert_eq!(decoder.push(b"{\"id\":1}\n").count(), 0);
    assert_eq!(decoder.end().count(), 0);
}

#[test]
fn keeps_the_values_that_were_not_taken() {
    let mut decoder = Decoder::<Row>::new();
    assert_eq!(decoder.push(b"{\"id\":1}\n{\"id\":2}\n").next().unwrap().unwrap(), Row { id: 1 });
    assert_eq!(decoder.push(b"").next().unwrap().unwrap(), Row { id: 2 });
}

#[test]
fn takes_a_chunk_of_any_size() {
    let input: String = (0..50_000).map(|id| format!("{{\"id\":{id}}}\n")).collect();
    assert_eq!(read(&input, input.len(), Options::default()), (0..50_000).map(Ok).collect::<Vec<_>>());
}

#[test]
fn moves_between_threads_as_an_async_task_does() {
    let mut decoder = Decoder::<Row>::new();
    assert_eq!(decoder.push(b"{\"id\":").count(), 0);
    let rest = std::thread::spawn(move || decoder.push(b"7}\n").collect::<Result<Vec<_>, _>>());
    assert_eq!(rest.join().unwrap().unwrap(), [Row { id: 7 }]);
}
