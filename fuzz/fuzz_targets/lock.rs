//! Reads and pairs arbitrary bytes as two locks. docs/architecture.md says how to run it.

#![no_main]

use whldiff_fuzz::file_of;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    // No lock holds a NUL, so one can part the two.
    let mut texts = data.split(|&byte| byte == 0);
    let old = texts.next().unwrap_or_default();
    let [old, new] = [old, texts.next().unwrap_or_default()].map(file_of);
    whldiff::fuzz_locks(old.path(), new.path());
});
