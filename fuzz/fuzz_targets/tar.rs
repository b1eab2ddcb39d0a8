//! Opens and reviews arbitrary bytes as a source archive. docs/architecture.md says how to run it.

#![no_main]

use whldiff::{Format, Options};
use whldiff_fuzz::{EXAMPLE, file_of};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    compare(data);
    compare(&with_checksums(data));
});

/// A mutated header seldom passes its checksum, so each is given the right one.
fn with_checksums(data: &[u8]) -> Vec<u8> {
    let mut tar = data.to_vec();
    for header in tar.chunks_exact_mut(512).filter(|block| &block[257..262] == b"ustar") {
        header[148..156].fill(b' ');
        let sum: u32 = header.iter().copied().map(u32::from).sum();
        header[148..155].copy_from_slice(format!("{sum:06o}\0").as_bytes());
    }
    tar
}

fn compare(archive: &[u8]) {
    let [source, wheel] = [archive, EXAMPLE].map(file_of);
    if let Ok(comparison) = whldiff::compare(&source, &wheel, &Options::review()) {
        for format in [Format::Text, Format::Json, Format::Patch] {
            comparison.render(format, std::io::sink()).unwrap();
        }
    }
}
