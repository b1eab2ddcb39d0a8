//! Writes pages, and has tests/browser drive Chromium over them.

use std::path::Path;
use std::process::Command;

use crate::api_rules::package;
use crate::support::corpus;
use crate::support::run::{Outcome, Scene, examples, on_paths};

pub fn drive(script: &str, pages: &Path) {
    let modules = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/node/node_modules");
    let outcome = Outcome::of(
        Command::new("node")
            .args(["--test", &format!("tests/browser/{script}")])
            .env("PAGES", pages)
            .env("NODE_PATH", modules),
    );
    assert_eq!(outcome.code, 0, "{}", outcome.transcript());
}

#[test]
#[ignore = "needs Chromium, and downloads wheels"]
fn the_review_page() {
    const MARKUP: &str = "</noscript></script><img src=x>";
    let new = package("")
        .file(&format!("{MARKUP}.txt"), MARKUP)
        .with_headers(&format!("License: {MARKUP}\n"));
    let hostile =
        Scene::new(&package(&format!("__all__ = ['{MARKUP}']\ndef __getattr__(name): ...")), &new);
    let real = ["scaleway", "swagger", "pulumi-aws"].map(|id| (id, corpus::pair(id)));
    for (name, wheels) in
        [("example", examples()), ("hostile", hostile.wheels())].into_iter().chain(real)
    {
        let page = on_paths(&wheels, &["--format=html"]).stdout;
        assert!(name != "scaleway" || page.len() <= 4_000_000);
        hostile.write(&format!("{name}.html"), page);
    }
    drive("review.test.js", &hostile.path(""));
}
