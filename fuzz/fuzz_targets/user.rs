//! Checks arbitrary bytes as a user's code. docs/architecture.md says how to run it.

#![no_main]

use whldiff::{Format, Options, Section};
use whldiff_fuzz::{EXAMPLE, file_of, wheel_of};

const UPGRADE: &[u8] = include_bytes!("../../testdata/tidewatch-1.1.0-py3-none-any.whl");

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    // After the user's code and a NUL each, the old and new source of `demo` may follow.
    let parts: Vec<&[u8]> = data.splitn(3, |&byte| byte == 0).collect();
    match parts[..] {
        [code, old, new] => check(code, &wheel_of(old), &wheel_of(new)),
        _ => check(data, EXAMPLE, UPGRADE),
    }
});

fn check(code: &[u8], old: &[u8], new: &[u8]) {
    let project = tempfile::tempdir().unwrap();
    let name = if code.starts_with(b"{") { "app.ipynb" } else { "app.py" };
    std::fs::write(project.path().join(name), code).unwrap();

    let mut options = Options::default();
    options.sections = [Section::Uses].into();
    options.used_by = vec![project.path().to_owned()];
    let [old, new] = [old, new].map(file_of);
    if let Ok(comparison) = whldiff::compare(&old, &new, &options) {
        for format in [Format::Text, Format::Json, Format::Markdown] {
            comparison.render(format, std::io::sink()).unwrap();
        }
    }
}
