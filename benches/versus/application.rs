//! A lock's update held against a real application, beside ty on its two installed environments.
//!
//! An application's folder has the locks `old.txt` and `new.txt`, their wheels in `wheels/`, the
//! source in `src/`, and the environments `old/` and `new/`. `TY_BINARY` names ty, if it isn't on the path.

use std::path::Path;
use std::process::Command;

use crate::measure::{self, Sample, race};

pub fn against_ty(folders: &[String]) {
    assert!(!folders.is_empty(), "name an application's folder");
    println!(
        "| Application | ty, twice | whldiff | Times as fast | Memory |\n|---|--:|--:|--:|--:|"
    );
    for folder in folders.iter().map(Path::new) {
        let [peer, ours] = race(3, [&|| ty_twice(folder), &|| update(folder, &[])]);
        let (name, ratio) = (name(folder), peer.seconds / ours.seconds);
        println!(
            "| {name} | {:.2} s | {:.2} s | {ratio:.2} | {:.0} MB |",
            peer.seconds, ours.seconds, ours.megabytes
        );
    }
}

/// What `--dependents` adds to each format that people read.
pub fn with_dependents(folders: &[String]) {
    assert!(!folders.is_empty(), "name an application's folder");
    println!("| Application | Format | Alone | With dependents | Times | Size |");
    println!("|---|---|--:|--:|--:|--:|");
    let scratch = tempfile::tempdir().unwrap();
    for folder in folders.iter().map(Path::new) {
        for format in ["md", "html"] {
            let path = scratch.path().join(format!("report.{format}"));
            let output = format!("--output={}", path.display());
            let alone = || update(folder, &[&output]);
            let [alone, with] = race(1, [&alone, &|| update(folder, &[&output, "--dependents"])]);
            let (name, ratio) = (name(folder), with.seconds / alone.seconds);
            let size = path.metadata().unwrap().len() as f64 / 1e6;
            println!(
                "| {name} | {format} | {:.1} s | {:.1} s | {ratio:.2} | {size:.2} MB |",
                alone.seconds, with.seconds
            );
        }
    }
}

pub fn update(folder: &Path, flags: &[&str]) -> Sample {
    let mut command = Command::new(measure::binary());
    command.arg("--lock").args(["old.txt", "new.txt"].map(|lock| folder.join(lock)));
    command.args(["--no-config", "--no-index", "--find-links"]).arg(folder.join("wheels"));
    let sample = measure::run(command.arg("--used-by").arg(folder.join("src")).args(flags));
    assert_eq!(sample.exit_code, 0, "whldiff failed on {}", folder.display());
    sample
}

/// Installing the environments is not timed, and neither is comparing the two lists of errors.
fn ty_twice(folder: &Path) -> Sample {
    let [old, new] = ["old", "new"].map(|environment| {
        let mut command = Command::new(std::env::var_os("TY_BINARY").unwrap_or("ty".into()));
        command
            .args(["check", "--output-format=concise", "--python"])
            .arg(folder.join(environment));
        let source = folder.join("src");
        let sample = measure::run(command.arg("--project").args([&source, &source]));
        assert!(matches!(sample.exit_code, 0 | 1), "ty failed on {}", folder.display());
        sample
    });
    Sample { seconds: old.seconds + new.seconds, ..new }
}

fn name(folder: &Path) -> std::borrow::Cow<'_, str> {
    folder.file_name().unwrap_or(folder.as_os_str()).to_string_lossy()
}
