//! Reads a text file that a person or another tool saved.

use std::io::{self, Read};
use std::path::Path;

use crate::error::{Error, ErrorKind, Result};

/// The text with Unix line ends. PowerShell's UTF-16 is known by its BOM, and `-` is standard input.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = read_bytes(path).map_err(|error| unreadable(path, &error))?;
    let text = encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n").replace('\r', "\n");
    if text.contains('\0') {
        return Err(Error::input(
            format!("{} is not text, or is UTF-16 without a BOM", path.display()),
            "save it as UTF-8",
        ));
    }
    Ok(text)
}

/// Whether it is a file in a folder, and not a pipe or an open descriptor.
pub fn is_named_file(path: &Path) -> bool {
    let descriptors = ["-", "/dev/stdin", "/dev/fd", "/proc/self/fd"];
    path.is_file() && !descriptors.iter().any(|start| path.starts_with(start))
}

fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    if path != Path::new("-") {
        return std::fs::read(path);
    }
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn unreadable(path: &Path, error: &io::Error) -> Error {
    let kind = if error.kind() == io::ErrorKind::NotFound {
        ErrorKind::NotFound
    } else {
        ErrorKind::Input
    };
    Error::new(
        kind,
        format!("{} cannot be read: {error}", path.display()),
        "check the path and its permissions",
    )
}
