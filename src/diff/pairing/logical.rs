//! A member's path without the parts that change in every build.

use crate::packaging::{normalize_name, split_versioned_name};
use crate::sides::snapshot::Snapshot;

/// No name holds a NUL, so a marker that starts with one can't collide with a real folder.
const OWN_DIST_INFO: &str = "\0dist-info";
const OWN_DATA: &str = "\0data";

/// A RECORD has none: it changes wholly when hashes do, so it pairs only by content.
pub fn path(snapshot: &Snapshot, name: &str) -> Option<String> {
    let mut folders: Vec<&str> = name.split(['/', '\\']).collect();
    let file = folders.pop()?;
    if file == "RECORD" && folders.last().is_some_and(|folder| folder.ends_with(".dist-info")) {
        return None;
    }
    let is_data =
        |folder: &str| folder.strip_suffix(".data").is_some_and(|stem| stem.contains('-'));
    let (root, rest): (&[&str], _) = match &folders[..] {
        // PEP 639 moved licence files into a folder of their own.
        [root, "licenses" | "license_files", rest @ ..] if *root == snapshot.dist_info => {
            (&[OWN_DIST_INFO], rest)
        }
        [root, rest @ ..] if *root == snapshot.dist_info => (&[OWN_DIST_INFO], rest),
        // These two install beside the wheel's other files.
        [root, "purelib" | "platlib", rest @ ..] if is_data(root) => (&[], rest),
        [root, rest @ ..] if is_data(root) => (&[OWN_DATA], rest),
        all => (&[], all),
    };
    let folders = root
        .iter()
        .map(|marker| (*marker).to_owned())
        .chain(rest.iter().map(|folder| folder_without_version(folder)));
    Some(folders.chain([file_without_build(file)]).collect::<Vec<_>>().join("/"))
}

/// For vendored projects: `idna-3.7.dist-info`, `jquery-3.7.1`.
fn folder_without_version(folder: &str) -> String {
    if let Some(stem) = folder.strip_suffix(".dist-info") {
        return normalize_name(split_versioned_name(stem).0) + "\0.dist-info";
    }
    match folder.rsplit_once('-') {
        Some((name, version)) if version.contains('.') && is_dotted_number(version) => {
            format!("{name}\0")
        }
        _ => folder.to_owned(),
    }
}

fn file_without_build(file: &str) -> String {
    if let Some(stem) = file.strip_suffix("-nspkg.pth") {
        return normalize_name(split_versioned_name(stem).0) + "-nspkg.pth";
    }
    let Some((stem, extension)) = split_library_name(file) else { return file.to_owned() };
    // An extension module: `name.cpython-312-x86_64-linux-gnu.so`.
    let is_abi_tag = |tag: &str| {
        ["cpython-", "cp3", "cp2", "abi3", "pypy", "graalpy"]
            .iter()
            .any(|start| tag.starts_with(start))
    };
    let stem =
        stem.rsplit_once('.').filter(|(_, tag)| is_abi_tag(tag)).map_or(stem, |(module, _)| module);
    // auditwheel and delvewheel add a hash: `libssl-3e69114b.so.1.1`, `libopenblas-0cf96a72.3.23.so`.
    let is_hash = |part: &str| {
        let hash = part.split('.').next().unwrap_or(part);
        hash.len() >= 8 && hash.bytes().all(|b| b.is_ascii_hexdigit())
    };
    let library: Vec<&str> = stem
        .split('-')
        .enumerate()
        .take_while(|&(at, part)| at == 0 || !is_hash(part))
        .map(|(_, part)| part)
        .collect();
    format!("{}.{extension}", library.join("-"))
}

/// The stem and extension of a shared library, without a version that follows `.so`.
fn split_library_name(file: &str) -> Option<(&str, &str)> {
    match file.split_once(".so.") {
        Some((stem, version)) if is_dotted_number(version) => Some((stem, "so")),
        _ => file
            .rsplit_once('.')
            .filter(|(_, extension)| matches!(*extension, "so" | "pyd" | "dll" | "dylib")),
    }
}

fn is_dotted_number(text: &str) -> bool {
    text.split('.').all(|part| !part.is_empty() && part.bytes().all(|b| b.is_ascii_digit()))
}
