//! How the answer about the user's code is set out, for one pair and for a lock.

use crate::support::builder::WheelBuilder;
use crate::support::corpus::sha256_hex;
use crate::support::locks::{self, ON_DISK};
use crate::support::run::{Outcome, Scene};

const OLD: &str = "def gone(): ...\ndef get(url, retries=0): ...\ndef send(body): ...\n\
                   def load(path):\n    return open(path).read().split()\n";
const NEW: &str = "def get(url, retries=3): ...\ndef send(content): ...\n\
                   def read(path):\n    return open(path).read().split()\n";

fn module(name: &str, version: &str, source: &str) -> WheelBuilder {
    WheelBuilder::new(name, version).file(&format!("{name}/__init__.py"), source)
}

/// `alpha` and `beta` change alike, `calm` not at all, and `cracked.extra` can't be imported.
/// `plugin` stays, and uses what `alpha` loses.
fn scene(user: &str) -> Scene {
    let mut wheels = Vec::new();
    for (version, source, extra) in [("1.0", OLD, ""), ("2.0", NEW, "import cracked.lost\n")] {
        wheels.extend(["alpha", "beta"].map(|name| module(name, version, source)));
        wheels.push(module("calm", version, "def f(): ...\n"));
        wheels.push(
            module("cracked", version, "")
                .file("cracked/extra.py", format!("{extra}def f(): ...\n"))
                .file("cracked/front.py", "from cracked.extra import f\nfrom os import sep\n"),
        );
    }
    let plugin = "import alpha\n".to_owned() + &"alpha.gone()\n".repeat(3000);
    wheels.push(module("plugin", "1.0", &plugin).with_headers("Requires-Dist: alpha\n"));
    let wheels = Vec::from_iter(wheels.iter().map(WheelBuilder::with_record));
    let lock = "alpha==@\nbeta==@\ncalm==@\ncracked==@\nplugin==1.0\n";
    let scene = locks::scene(&wheels, &lock.replace('@', "1.0"), &lock.replace('@', "2.0"));
    scene.write("app/main.py", user);
    scene
}

fn run(scene: &Scene, flags: &str) -> Outcome {
    Outcome::of(scene.command().args(flags.split(' ')).args(ON_DISK).args(["--used-by", "app"]))
}

fn lock(scene: &Scene, flags: &str) -> String {
    run(scene, format!("--lock old new {flags}").trim_end()).text().to_owned()
}

const MIXED: &str = "\
import alpha, beta, calm, plugin
alpha.get('a'), alpha.gone(), beta.gone()
beta.send(body='a rather long argument, which makes this line too wide for the room that it has')
alpha.get('b')
alpha.load('c')
HOOK = 'alpha.gone'
alpha.gone()
calm.f()
";

#[test]
fn a_lock_counts_each_line_once_and_lists_breaks_by_cause_in_80_columns() {
    let text = lock(&scene(MIXED), "");
    assert!(text.starts_with("4 lines of your code break, and 1 more may.\n"), "{text}");
    assert!(text.lines().all(|line| line.chars().count() <= 80), "{text}");
    insta::assert_snapshot!(text);
}

#[test]
fn markdown_and_annotations_open_with_the_same_count() {
    let scene = scene(MIXED);
    let formats = ["markdown", "github"].map(|it| lock(&scene, &format!("--format={it}")));
    for text in &formats {
        assert!(text.lines().next().unwrap().contains("4 lines of your code break"), "{text}");
    }
    assert_eq!(formats[1].matches("The default of").count(), 1);
}

#[test]
fn a_rename_gives_the_replacement_whatever_the_sections() {
    let scene = scene("import alpha\nalpha.send(body=1)\nalpha.load('c')\nalpha.gone()\n");
    for sections in ["uses", "uses,api"] {
        let report = run(&scene, &format!("alpha 1.0 2.0 --format=json --sections={sections}"));
        let report = report.json();
        let advice = [0, 1, 2].map(|at| report["uses"][at]["advice"].as_str());
        assert_eq!(
            advice,
            [Some("`content` now stands in its place."), Some("Use `alpha.read` instead."), None]
        );
        assert_eq!(report.get("api").is_some(), sections != "uses");
    }
}

#[test]
fn a_broken_wheel_leads_only_if_an_import_reaches_the_fault() {
    for (user, is_reached) in [
        ("import cracked", false),
        ("import os", false),
        ("import cracked.extra", true),
        ("from cracked import front", true),
        ("from cracked.extra import f", true),
        ("from cracked.front import f", true),
        ("from cracked.front import sep", true),
    ] {
        let scene = scene(user);
        let text = lock(&scene, "");
        assert_eq!(text.starts_with("`cracked` is broken for you."), is_reached, "{user}: {text}");
        assert!(text.contains("cracked.lost"), "{user}: {text}");
        let pair = run(&scene, "cracked 1.0 2.0 --fail-on=regressions");
        assert_eq!(pair.text().contains("\n\nThis wheel fails"), is_reached, "{user}");
        assert_eq!(pair.code, 1);
    }
}

#[test]
fn a_changed_default_is_one_line_and_earns_no_row() {
    let scene = scene("import alpha\nalpha.get('a')\nalpha.get('b')\n");
    let text = lock(&scene, "");
    assert_eq!(text.matches("app/main.py").count(), 1, "{text}");
    assert!(text.contains("Nothing to fix for 3 updates: alpha, beta, calm\n"), "{text}");
    let page = run(&scene, "alpha 1.0 2.0 --format=html");
    assert!(page.text().contains("No break in "));
    assert!(!page.text().contains("May break your code"));
}

#[test]
fn dependents_follow_the_users_own_lines_and_change_none_of_them() {
    let scene = scene(MIXED);
    let [without, with] = ["", "--dependents"].map(|flag| lock(&scene, flag));
    let (answer, rest) = without.split_once('\n').unwrap();
    let own = rest.split_once("\n4 updates").unwrap().0;
    let expected = format!("{answer} 3000 lines in dependents break.\n{own}\nBreaks dependents\n");
    assert!(with.starts_with(&expected), "{}", &with[..expected.len()]);
}

#[test]
fn a_cut_comment_keeps_all_of_the_users_breaks() {
    for lines in [1500, 5000] {
        let scene = scene(&("import beta, plugin\n".to_owned() + &"beta.gone()\n".repeat(lines)));
        let text = lock(&scene, "--dependents --format=markdown");
        let own = text.split("\n### ").find(|it| it.starts_with("Breaks your code")).unwrap();
        let numbers =
            own.split([':', ',', '`', '\n']).filter(|it| it.trim().parse::<u32>().is_ok());
        assert_eq!(numbers.count(), lines);
        assert!(text.len() <= 65_536 && !text.contains("under Breaks your code"));
    }
}

#[test]
fn an_unread_file_is_told_once_in_a_series() {
    let scene = scene("import calm\n");
    scene.write("app/bad.py", "import alpha, beta, calm\ndef (:\n");
    for format in ["text", "markdown", "github"] {
        let outcome = run(&scene, &format!("--lock old new --format={format} --fail-on=uses"));
        assert_eq!(outcome.text().matches("Not read: ").count(), 1, "{}", outcome.text());
        assert_eq!(outcome.stderr.matches("app/bad.py").count(), 2, "{}", outcome.stderr);
    }
    let text = lock(&scene, "--verdict");
    assert_eq!(text.matches("app/bad.py").count(), 1, "{text}");
}

#[test]
fn a_file_that_cannot_be_read_may_import_a_broken_wheel() {
    let scene = scene("import os\n");
    scene.write("app/other.py", b"\xff\xfei\0m\0p\0");
    let text = run(&scene, "--lock old new").transcript();
    assert!(text.contains("`cracked` is broken for you."), "{text}");
}

#[test]
fn a_locks_page_has_only_the_files_that_the_user_reaches() {
    // Hashes don't pack, so the page's size tells whether it holds them.
    let wheels = ["1.0", "2.0"].map(|version| {
        let line = |at| format!("    n = 0x{}\n", sha256_hex(format!("{version} {at}").as_bytes()));
        let source = "def f():\n".to_owned() + &String::from_iter((0..2000).map(line));
        module("alpha", version, "def g(): ...\n").file("alpha/big.py", source).with_record()
    });
    let scene = locks::scene(&wheels, "alpha==1.0\n", "alpha==2.0\n");
    let page = |user: &str, flag: &str| {
        scene.write("app/main.py", user);
        lock(&scene, &format!("--format=html {flag}"))
    };
    let small = page("import alpha\nalpha.g()\n", "");
    assert!(small.contains("--review has all"));
    assert!(page("import alpha\nalpha.g()\n", "--review").len() > small.len() + 100_000);
    assert!(page("import alpha.big\nalpha.big.f()\n", "").len() > small.len() + 100_000);
}
