//! The exports, called in Chromium as the package calls them.

#![cfg(all(target_arch = "wasm32", feature = "bindings", feature = "web"))]

use js_sys::{Array, Uint8Array};
use json_sluice::Format;
use json_sluice::bindings::{Layout, close, layout, open, prepare, run};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};
use web_sys::{Blob, ReadableStreamDefaultReader, ReadableStreamReadResult};

wasm_bindgen_test_configure!(run_in_browser);

const INPUT: usize = Layout::Input as usize;
const PAGES: usize = Layout::Pages as usize;
const PAGE_COUNT: usize = Layout::PageCount as usize;
const ASCII: usize = Layout::Ascii as usize;
const FORMAT: usize = Layout::Format as usize;
const OPEN_STREAMS: usize = Layout::OpenStreams as usize;

fn read<T: Copy>(address: usize, index: usize) -> T {
    // SAFETY: the tests read only within what the layout describes.
    unsafe { (address as *const T).add(index).read() }
}

fn write<T: Copy>(address: usize, items: &[T]) {
    // SAFETY: the tests write only as much as the core has made room for.
    unsafe { items.as_ptr().copy_to(address as *mut T, items.len()) }
}

/// Opens a stream that detects its format.
fn open_stream() -> usize {
    let (max_record_bytes, max_depth) = (1000.0, 10.0);
    let (big_ints, lenient, skip_prose, sniff) = (0.0, 0.0, 0.0, 1.0);
    let mut setup = vec![big_ints, lenient, max_record_bytes, max_depth, skip_prose, sniff];
    // The format is `Auto`, and every later option is off or empty.
    let (error_field, format, flags, sse_lists, query, named_paths) = (1, 1, 6, 2, 5, 1);
    setup.extend(vec![0.0; error_field + format + flags + sse_lists + query + named_paths]);
    write(prepare(setup.len()), &setup);
    open(false)
}

/// Runs a stream on `bytes`, or on its end if there are none. Returns the ASCII text of its values, and its format.
fn feed(handle: usize, bytes: &[u8]) -> (String, usize) {
    let layout = layout();
    write(read(layout, INPUT), bytes);
    run(handle, bytes.len());
    let last_page = read::<usize>(layout, PAGE_COUNT).checked_sub(1);
    let length = last_page.map_or(0, |page| read(read(layout, PAGES), 3 * page + 1));
    ((0..length).map(|at| char::from(read::<u8>(read(layout, ASCII), at))).collect(), read(layout, FORMAT))
}

#[wasm_bindgen_test]
fn streams_keep_their_own_state() {
    let (lines, events) = (open_stream(), open_stream());
    assert_eq!(feed(lines, b"\"one\"\n\"tw"), ("one".into(), Format::Ndjson as usize));
    assert_eq!(feed(events, b"da"), ("".into(), Format::Auto as usize));
    assert_eq!(feed(events, b"ta: \"tick\"\n\n"), ("tick".into(), Format::Sse as usize));
    assert_eq!(feed(lines, b"o\"").0, "");
    assert_eq!(feed(lines, b"").0, "two");
    [lines, events].into_iter().for_each(close);
}

#[wasm_bindgen_test]
fn a_closed_handle_is_used_again_with_nothing_left_of_its_stream() {
    let open_streams = || read::<usize>(layout(), OPEN_STREAMS);
    let before = open_streams();
    let handles = [(); 3].map(|()| open_stream());
    assert_eq!(open_streams(), before + 3);
    feed(handles[1], b"\"unfinished");
    close(handles[1]);
    assert_eq!(open_stream(), handles[1]);
    assert_eq!(feed(handles[1], b"\"fresh\"\n").0, "fresh");
    handles.into_iter().for_each(close);
    assert_eq!(open_streams(), before);
}

#[wasm_bindgen_test]
async fn a_readable_stream_goes_through_whole() {
    let words: Vec<_> = (0..50_000).map(|number| format!("too long to be cached {number}")).collect();
    let lines: String = words.iter().map(|word| format!("[\"{word}\"]\n")).collect();
    let blob = Blob::new_with_str_sequence(&Array::of1(&lines.into())).unwrap();
    let reader = ReadableStreamDefaultReader::new(&blob.stream()).unwrap();
    let (handle, mut text) = (open_stream(), String::new());
    loop {
        let result: ReadableStreamReadResult = JsFuture::from(reader.read()).await.unwrap().unchecked_into();
        let Ok(chunk) = result.get_value().dyn_into::<Uint8Array>() else { break };
        text.extend(chunk.to_vec().chunks(64 * 1024).map(|slice| feed(handle, slice).0));
    }
    close(handle);
    assert_eq!(text, words.concat());
}
