//! Says what is wrong with one row of a log.

use super::runtime::Global;
use super::{STATE, address, setup};
use crate::fault::{Position, Report};
use crate::record::Emitter;
use alloc::vec::Vec;
use wasm_bindgen::prelude::wasm_bindgen;

static ROW: Global<Vec<u8>> = Global::new();

/// Makes room for a row of `length` bytes, and returns their address.
#[wasm_bindgen]
pub fn row_buffer(length: usize) -> usize {
    ROW.with(|row| {
        *row = alloc::vec![0; length];
        address(row)
    })
}

/// Reads the row with the options that were prepared, and writes its value or its fault to the tape.
/// If `may_be_cut`, the row has no line end.
#[wasm_bindgen]
pub fn row_check(may_be_cut: bool) {
    let row = ROW.with(core::mem::take);
    STATE.with(|state| {
        let (options, _) = &setup::read_grammar(&core::mem::take(&mut state.setup));
        state.work.reset();
        let emitter = &mut Emitter { options, work: &mut state.work, steps: &[] };
        if let Err(fault) = emitter.emit_whole(&row, Position::default(), may_be_cut) {
            emitter.report(&Report::record(fault, Position::default(), &row));
        }
        state.publish(0);
    });
}
