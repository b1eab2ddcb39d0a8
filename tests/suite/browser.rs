//! Writes pages, and has tests/browser drive browsers over them.

use std::path::Path;
use std::process::Command;

use crate::api_rules::package;
use crate::support::corpus;
use crate::support::run::{Outcome, Scene, examples, on_paths};

/// Runs every `tests/browser/{subject}*.test.js`.
pub fn drive(subject: &str, pages: &Path) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut scripts: Vec<String> = std::fs::read_dir(root.join("tests/browser"))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .filter(|name| name.starts_with(subject) && name.ends_with(".test.js"))
        .map(|name| format!("tests/browser/{name}"))
        .collect();
    scripts.sort();
    assert!(!scripts.is_empty(), "no browser test is named {subject}");
    let outcome = Outcome::of(
        Command::new("node")
            .arg("--test")
            .args(scripts)
            .env("PAGES", pages)
            .env("NODE_PATH", root.join("target/node/node_modules")),
    );
    assert_eq!(outcome.code, 0, "{}", outcome.transcript());
}

#[test]
#[ignore = "needs Chromium and Firefox, and downloads wheels"]
fn the_review_page() {
    const MARKUP: &str = "</noscript></script><img src=x>";
    let new = package("")
        .file(&format!("{MARKUP}.txt"), MARKUP)
        .with_headers(&format!("License: {MARKUP}\n"));
    let hostile = Scene::new(
        &package(&format!("__all__ = ['{MARKUP}',\n'</a>']\ndef __getattr__(name): ...")),
        &new,
    );
    let real = ["requests", "django", "scaleway", "swagger", "pulumi-aws"]
        .map(|id| (id, corpus::pair(id)));
    for (name, wheels) in
        [("example", examples()), ("hostile", hostile.wheels())].into_iter().chain(real)
    {
        let page = on_paths(&wheels, &["--format=html"]).stdout;
        assert!(name != "scaleway" || page.len() <= 4_000_000);
        hostile.write(&format!("{name}.html"), page);
    }
    drive("review", &hostile.path(""));
}

#[test]
#[ignore = "needs Chromium and Firefox"]
fn copying_from_the_review_page() {
    let odd = |word: &str| {
        let long = word.repeat(2000);
        format!("{word} ^M \u{202E}\r\nsame\r\n\r\n{long} needle {long}\r\n")
    };
    let folds = |number: u8, quote: char| {
        let middle: String = (0..20).map(|n| format!("a{n} = {quote}{n}{quote}\n")).collect();
        format!("first = {number}\n{middle}last = [{number}]\n")
    };
    let middle: String = (1..=20).map(|n| format!("{n}\n")).collect();
    let wheel = |odd: &str, folds: &str, [first, last]: [char; 2]| {
        let gap = format!("{first}\n{middle}{last}\n");
        package("").file("odd.txt", odd).file("folds.py", folds).file("gap.txt", &gap)
    };
    let scene = Scene::new(
        &wheel(&odd("old"), &folds(1, '\''), ['a', 'b']),
        &wheel(&odd("new"), &folds(2, '"'), ['c', 'd']),
    );
    scene.write("sources.html", on_paths(&scene.wheels(), &["--format=html"]).stdout);
    scene.write("old.txt", odd("old"));
    scene.write("new.txt", odd("new"));
    scene.write("folds.py", folds(2, '"'));
    drive("copy", &scene.path(""));
}
