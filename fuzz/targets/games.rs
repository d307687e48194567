#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| luny_fuzz::games(bytes));
