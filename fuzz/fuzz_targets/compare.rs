//! Opens and reviews arbitrary bytes. docs/architecture.md says how to run it.

#![no_main]

use std::io::{Cursor, Write};

use whldiff::{Algorithm, Format, Options, Whitespace};

const EXAMPLE: &[u8] = include_bytes!("../../testdata/tidewatch-1.0.0-py3-none-any.whl");

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if data.starts_with(b"PK") {
        compare(EXAMPLE, data, 0);
    } else if let Some((&choices, texts)) = data.split_first() {
        // A mutated zip seldom passes its CRC, so other input becomes the content of sound ones.
        let (old, new) = texts.split_at(texts.len() / 2);
        compare(&wheel_of(old), &wheel_of(new), choices.into());
    }
});

fn wheel_of(content: &[u8]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let moved = format!("demo/m{}.py", content.first().unwrap_or(&0));
    for name in ["demo/__init__.py", &moved, "demo-1.dist-info/METADATA", "demo-1.dist-info/RECORD"] {
        zip.start_file(name, zip::write::SimpleFileOptions::DEFAULT).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn compare(old: &[u8], new: &[u8], choices: usize) {
    let [old, new] = [old, new].map(|bytes| {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(bytes).unwrap();
        file
    });
    let mut options = if choices / 6 % 4 == 3 { Options::default() } else { Options::review() };
    options.algorithm = [Algorithm::Myers, Algorithm::Patience, Algorithm::Histogram][choices % 3];
    options.whitespace = [Whitespace::Exact, Whitespace::IgnoreAll][choices / 3 % 2];
    if let Ok(comparison) = whldiff::compare(&old, &new, &options) {
        for format in [Format::Text, Format::Json, Format::Html, Format::Markdown, Format::Patch] {
            comparison.render(format, std::io::sink()).unwrap();
        }
    }
}
