//! Real wheels, downloaded with pip and pinned by hash in testdata/corpus.tsv.

use std::path::{Path, PathBuf};
use std::process::Command;

use sha2::{Digest, Sha256};

const TABLE: &str = include_str!("../../testdata/corpus.tsv");

fn rows() -> impl Iterator<Item = Vec<&'static str>> {
    TABLE.lines().skip(1).map(|line| line.split('\t').collect())
}

/// Every pair but `torch`, which is too large for tests.
pub fn ids() -> impl Iterator<Item = &'static str> {
    rows().map(|row| row[0]).filter(|&id| id != "torch")
}

pub fn pair(id: &str) -> [PathBuf; 2] {
    let row = rows().find(|row| row[0] == id).unwrap_or_else(|| panic!("no pair is named {id}"));
    [wheel(row[2], row[1], row[4]), wheel(row[3], row[1], row[5])]
}

/// Downloads once, into `$WHLDIFF_CORPUS` or else target/corpus.
pub fn wheel(pin: &str, target: &str, sha256: &str) -> PathBuf {
    let default = || Path::new(env!("CARGO_MANIFEST_DIR")).join("target/corpus");
    let shelf = std::env::var_os("WHLDIFF_CORPUS").map_or_else(default, PathBuf::from).join(target);
    let folder = shelf.join(pin);
    if !folder.exists() {
        std::fs::create_dir_all(&shelf).unwrap();
        let staging = tempfile::tempdir_in(&shelf).unwrap();
        pip_download(pin, target, staging.path());
        // Another test may have got there first.
        let _ = std::fs::rename(staging.path(), &folder);
    }
    let path = std::fs::read_dir(&folder).unwrap().next().unwrap().unwrap().path();
    assert_eq!(
        sha256_hex(&std::fs::read(&path).unwrap()),
        sha256,
        "{} is not the pinned file",
        path.display()
    );
    path
}

fn pip_download(pin: &str, target: &str, folder: &Path) {
    let mut pip = Command::new(python());
    // The older pip that tests/run keeps for this.
    pip.env("PYTHONPATH", Path::new(env!("CARGO_MANIFEST_DIR")).join("target/venv/lenient"));
    pip.args(["-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:", pin, "-d"])
        .arg(folder);
    if let Some((system, python)) = target.split_once('-') {
        let platforms: &[&str] = match system {
            "windows" => &["win_amd64"],
            "mac11" => &["macosx_11_0_arm64"],
            "mac14" => &["macosx_14_0_arm64"],
            _ => &["manylinux_2_28_x86_64", "manylinux2014_x86_64", "manylinux1_x86_64"],
        };
        pip.args(["--python-version", python])
            .args(platforms.iter().map(|platform| format!("--platform={platform}")));
    } else {
        pip.args(["--python-version", "3.11"]);
    }
    let output = pip.output().expect("no Python: run tests/run, which sets one up");
    assert!(
        output.status.success(),
        "cannot download {pin}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
}

/// A program that tests/run installed.
pub fn tool(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("target/venv/bin").join(name)
}

pub fn python() -> PathBuf {
    Some(tool("python")).filter(|python| python.exists()).unwrap_or_else(|| "python3".into())
}

pub fn sha256_hex(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
