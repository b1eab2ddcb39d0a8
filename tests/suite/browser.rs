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

/// Two folders in which `moved` leaves `a.py` and changes, `late` moves down, and each kind folds.
fn write_every_kind_of_change(scene: &Scene) {
    let function = |name: &str, last: u8| {
        let body: String = (0..12).map(|n| format!("    {name}_{n} = x + {n}\n")).collect();
        format!("def {name}(x):\n{body}    return {last}\n\n\n")
    };
    for (side, is_new) in [("old", false), ("new", true)] {
        let write = |name: &str, text: &str| scene.write(&format!("{side}/demo/{name}"), text);
        let pick = |old: &str, new: &str| if is_new { new } else { old }.to_owned();
        let number = u8::from(is_new);
        let line = |n| format!("v{n} = {}\n", if n % 60 == 0 { n + u32::from(number) } else { n });
        write("long.py", &(1..=170).map(line).collect::<String>());
        let stay = function("first", 0) + &function("second", 0);
        let (late, moved) = (function("late", 0), function("moved", number));
        write("a.py", &pick(&format!("{late}{stay}{moved}"), &format!("{stay}{late}")));
        write("b.py", &(function("other", 0) + &pick("", &moved)));
        write("docs.py", &pick("# Before.\nx = 1\n", "# After all.\nx = 1\n"));
        write("layout.py", &pick("x = 'a'\n", "x = \"a\"\n"));
        write("typed.py", &pick("def f(x):\n    pass\n", "def f(x: int):\n    pass\n"));
        write("words.txt", &pick("say colour now\n", "say color now\n").repeat(10));
        let many = (0..12).map(|n| format!("def f{n}():\n    return {}\n", n + 20 * number));
        write("many.py", &many.collect::<String>());
        write("blob.bin", &pick("\0a", "\0b"));
    }
}

fn page_of_folders(scene: &Scene, flags: &[&str]) -> String {
    let outcome = Outcome::of(scene.command().args(["old/", "new/", "--format=html"]).args(flags));
    String::from_utf8(outcome.stdout).unwrap()
}

#[test]
#[ignore = "needs Chromium and Firefox"]
fn the_diff_on_the_review_page() {
    let scene = Scene::empty();
    write_every_kind_of_change(&scene);
    let write = |name: &str, flags: &[&str]| scene.write(name, page_of_folders(&scene, flags));
    write("kinds.html", &["--review"]);
    write("code-only.html", &["--review", "--code-only"]);
    write("no-context.html", &["--review", "-U0"]);
    scene.write("new/demo/typed.py", "def f(x: set):\n    pass\n");
    scene.write("new/demo/blob.bin", "\0c");
    scene.write("new/demo/docs.py", "# After all, and longer.\nx = 1\n");
    write("edited.html", &["--review"]);
    drive("diff", &scene.path(""));
}

#[test]
fn a_page_has_room_for_the_other_lines_of_changed_code_first() {
    let scene = Scene::empty();
    let filler = format!("# {}\n", "-".repeat(1021)).repeat(2100);
    for (side, number) in [("old", 1), ("new", 2)] {
        for name in ["a.txt", "b.py"] {
            scene.write(&format!("{side}/{name}"), format!("x = {number}\n{filler}"));
        }
    }
    let page = page_of_folders(&scene, &[]);
    let sections = page.split("<section class=\"file\"").skip(1);
    let has = |section: &str| {
        let section = section.split("</section>").next().unwrap();
        ["class=\"other-lines\"", "other lines left out"].map(|text| section.contains(text))
    };
    assert_eq!(Vec::from_iter(sections.map(has)), [[false, true], [true, false]]);
}
