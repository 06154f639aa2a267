//! How much of the caches and of the tape is used. A worker needs that to copy a tape out without reading it.

use super::STATE;
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
pub fn shape_count() -> usize {
    STATE.with(|state| state.work.shapes.count())
}

#[wasm_bindgen]
pub fn name_count() -> usize {
    STATE.with(|state| state.work.shapes.names.entries.used())
}

#[wasm_bindgen]
pub fn repeat_count() -> usize {
    STATE.with(|state| state.work.tape.repeats.texts.used())
}

#[wasm_bindgen]
pub fn double_count() -> usize {
    STATE.with(|state| state.work.tape.doubles.used())
}

#[wasm_bindgen]
pub fn quoted_count() -> usize {
    STATE.with(|state| state.work.tape.quoted.used())
}
