//! Opens and reviews arbitrary bytes. docs/architecture.md says how to run it.

#![no_main]

use whldiff::{Algorithm, Format, Options, Whitespace};
use whldiff_fuzz::{EXAMPLE, file_of, wheel_of};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if data.starts_with(b"PK") {
        compare(EXAMPLE, data, 0);
    } else if let Some((&choices, texts)) = data.split_first() {
        // A mutated zip seldom passes its CRC, so other input becomes the content of sound ones.
        let (old, new) = texts.split_at(texts.len() / 2);
        compare(&wheel_of(old), &wheel_of(new), choices.into());
    }
});

fn compare(old: &[u8], new: &[u8], choices: usize) {
    let [old, new] = [old, new].map(file_of);
    let mut options = if choices / 6 % 4 == 3 { Options::default() } else { Options::review() };
    options.algorithm = [Algorithm::Myers, Algorithm::Patience, Algorithm::Histogram][choices % 3];
    options.whitespace = [Whitespace::Exact, Whitespace::IgnoreAll][choices / 3 % 2];
    if let Ok(comparison) = whldiff::compare(&old, &new, &options) {
        for format in [Format::Text, Format::Json, Format::Html, Format::Markdown, Format::Patch] {
            comparison.render(format, std::io::sink()).unwrap();
        }
    }
}
