//! What the targets share.

use std::io::{Cursor, Write};

use tempfile::NamedTempFile;

pub const EXAMPLE: &[u8] = include_bytes!("../../testdata/tidewatch-1.0.0-py3-none-any.whl");

pub fn file_of(bytes: &[u8]) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    file
}

/// A sound wheel of the package `demo`, each of whose files holds `content`.
pub fn wheel_of(content: &[u8]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let moved = format!("demo/m{}.py", content.first().unwrap_or(&0));
    for name in ["demo/__init__.py", &moved, "demo-1.dist-info/METADATA", "demo-1.dist-info/RECORD"]
    {
        zip.start_file(name, zip::write::SimpleFileOptions::DEFAULT).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}
