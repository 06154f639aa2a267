//! The checks of the fuzz targets, on quick and seeded input.

#![cfg(not(target_arch = "wasm32"))]

mod common;

use common::checks;
use common::strategies::{choices, damaged, json_text, seeded, stream};
use json_sluice::Format;
use proptest::prelude::*;

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn the_walker_agrees_with_serde_json(bytes in damaged(json_text())) {
        checks::walker_agrees_with_serde(&String::from_utf8_lossy(&bytes));
    }

    #[test]
    fn both_walkers_give_the_same_verdict_at_the_same_byte(bytes in damaged(json_text()), choices in choices()) {
        checks::walkers_agree(&bytes, choices);
        checks::partial_values_do_not_panic(&bytes, choices);
    }

    #[test]
    fn a_log_loses_no_text(bytes in damaged(stream(Format::Ndjson))) {
        checks::a_log_loses_no_text(&bytes);
    }
}

macro_rules! framer_properties {
    ($($name:ident: $format:expr),*) => {$(
        mod $name {
            use super::*;

            proptest! {
                #![proptest_config(seeded(600))]

                #[test]
                fn agrees_with_the_reference(bytes in damaged(stream($format)), choices in choices()) {
                    checks::framer_agrees_with_reference($format, &bytes, choices);
                }

                #[test]
                fn chunks_change_nothing(bytes in damaged(stream($format)), choices in choices()) {
                    checks::chunks_change_nothing($format, &bytes, choices);
                }
            }
        }
    )*};
}

framer_properties!(ndjson: Format::Ndjson, sse: Format::Sse, json_seq: Format::JsonSeq, documents: Format::Json);
