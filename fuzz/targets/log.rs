#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    json_sluice_fuzz::with_choices(data, |bytes, _| json_sluice_fuzz::checks::a_log_loses_no_text(bytes));
});
