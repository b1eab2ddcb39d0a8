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
    let hostile =
        Scene::new(&package(&format!("__all__ = ['{MARKUP}']\ndef __getattr__(name): ...")), &new);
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
