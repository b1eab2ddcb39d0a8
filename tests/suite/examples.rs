//! The README, the docs and `--help`: their commands run, their output is real, and their links lead somewhere.

use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::support::builder::WheelBuilder;
use crate::support::run::{Outcome, Scene, command};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const SESSION: &str = "class Session:\n    def send(self): ...\n";

#[derive(Default)]
struct Page {
    path: PathBuf,
    anchors: Vec<String>,
    links: Vec<String>,
    spans: Vec<String>,
    /// Each code block's language and text.
    blocks: Vec<(String, String)>,
}

impl Page {
    fn read(path: PathBuf) -> Self {
        let source = std::fs::read_to_string(&path).unwrap();
        let mut page = Self { path, ..Self::default() };
        let (mut language, mut text) = (String::new(), String::new());
        for event in Parser::new_ext(&source, Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.to_string());
                }
                Event::Start(Tag::Heading { .. }) => text.clear(),
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(name))) => {
                    language = name.to_string();
                    text.clear();
                }
                Event::Text(part) => text += &part,
                Event::Code(span) => {
                    text += &span;
                    page.spans.push(span.to_string());
                }
                Event::End(TagEnd::Heading(_)) => page.anchors.push(anchor_of(&text)),
                Event::End(TagEnd::CodeBlock) => page.blocks.push((language.clone(), text.clone())),
                _ => {}
            }
        }
        page
    }
}

/// As GitHub names a heading.
fn anchor_of(heading: &str) -> String {
    let is_dropped = |c: char| !c.is_alphanumeric() && !"-_ ".contains(c);
    heading.to_lowercase().replace(is_dropped, "").replace(' ', "-")
}

fn pages() -> Vec<Page> {
    let mut pages = Vec::new();
    for folder in [".", "docs", "docs/reference"] {
        for entry in std::fs::read_dir(Path::new(ROOT).join(folder)).unwrap() {
            let path = entry.unwrap().path().canonicalize().unwrap();
            if path.extension().is_some_and(|extension| extension == "md") {
                pages.push(Page::read(path));
            }
        }
    }
    pages
}

fn blocks(language: &str) -> Vec<String> {
    let blocks = pages().into_iter().flat_map(|page| page.blocks);
    blocks.filter(|block| block.0 == language).map(|block| block.1).collect()
}

/// A checkout of `demo` with every file that the examples name, and a folder of stand-ins for the
/// published projects. No release breaks anything, so every gate passes.
fn project() -> Scene {
    let scene = Scene::empty();
    for (name, versions) in [
        ("demo", &["1.0"][..]),
        ("httpx", &["1.0", "2.0"]),
        ("itsdangerous", &["1.0", "2.0"]),
        ("numpy", &["1.26.4", "2.1.3"]),
        ("requests", &["2.31.0", "2.32.3"]),
        ("torch", &["2.5.0", "2.5.1"]),
        ("urllib3", &["1.26.20", "2.0.0", "2.2.3"]),
    ] {
        for version in versions {
            release(name, version).write_into(&scene.path(".index"));
        }
    }
    scene.write("old.whl", release("demo", "1.0").bytes());
    scene.write("new.whl", release("demo", "1.1").bytes());
    release("demo", "1.1").write_into(&scene.path("dist"));
    for (folder, name, version) in [
        (".", "demo", "1.1"),
        ("demo-main", "demo", "1.0"),
        ("demo-next", "demo", "1.1"),
        (".requests", "requests", "2.32.3"),
    ] {
        let settings = format!("[project]\nname = '{name}'\nversion = '{version}'\n");
        scene.write(&format!("{folder}/pyproject.toml"), settings);
        scene.write(&format!("{folder}/{name}/core/__init__.py"), source(version));
        scene.write(&format!("{folder}/{name}/__init__.py"), SESSION);
    }
    let installed = std::io::Cursor::new(release("requests", "2.31.0").bytes());
    let site = ".venv/lib/python3.12/site-packages";
    zip::ZipArchive::new(installed).unwrap().extract(scene.path(site)).unwrap();
    scene.write(&format!("{site}/requests-2.31.0.dist-info/INSTALLER"), "pip\n");
    scene.write(".venv/pyvenv.cfg", "");
    scene.write("app.py", "from urllib3.core import version\n");
    scene.write("pairs.txt", "old.whl new.whl\nurllib3 1.26.20 2.2.3\n");
    scene.write("old.lock", "urllib3==1.26.20\n");
    let setup = "tar czf demo-1.0.tar.gz demo-main; tar czf demo-1.1.tar.gz demo-next
        tar czf .index/requests-2.32.3.tar.gz .requests
        cp old.lock uv.lock; cp old.lock requirements.txt
        git init -qb main; git add uv.lock requirements.txt pyproject.toml demo
        git -c user.name=test -c user.email=test@example.invalid commit -qm first
        echo urllib3==2.2.3 > uv.lock";
    assert_eq!(Outcome::of(&mut scene.shell(setup)).transcript(), "");
    scene
}

fn source(version: &str) -> String {
    format!("def version():\n    return '{version}'\n")
}

fn release(name: &str, version: &str) -> WheelBuilder {
    let module = format!("{name}/core/__init__.py");
    let wheel = WheelBuilder::new(name, version).with_record().file(&module, source(version));
    wheel.file(&format!("{name}/__init__.py"), SESSION)
}

fn assert_all_run(scripts: &[String]) {
    let scene = project();
    for script in scripts {
        let mut bash = scene.shell(&format!("set -o pipefail\n{script}"));
        bash.env("PIP_NO_INDEX", "1").env("PIP_FIND_LINKS", scene.path(".index"));
        let outcome = Outcome::of(&mut bash);
        assert_eq!(outcome.code, 0, "{script}{}", outcome.stderr);
    }
}

/// The shell blocks that run the command: those that need another tool too, and the rest.
fn scripts() -> (Vec<String>, Vec<String>) {
    let scripts = blocks("sh").into_iter().filter(|script| script.contains("whldiff "));
    scripts.partition(|script| script.contains("jq ") || script.contains("parallel "))
}

#[test]
fn every_example_runs() {
    let (_, mut scripts) = scripts();
    assert!(!scripts.is_empty());
    let help = Outcome::of(command().arg("--help"));
    let examples = help.text().split_once("Examples:\n").unwrap().1.lines();
    for line in examples.take_while(|line| !line.is_empty()) {
        scripts.push(line.trim().split("   ").next().unwrap().to_owned());
    }
    assert_all_run(&scripts);
}

#[test]
#[ignore = "needs jq and GNU parallel"]
fn the_examples_with_other_tools_run() {
    let (scripts, _) = scripts();
    assert!(!scripts.is_empty());
    assert_all_run(&scripts);
}

#[test]
fn commands_in_prose_have_real_flags() {
    let spans = pages().into_iter().flat_map(|page| page.spans);
    for span in spans.filter(|span| span.starts_with("whldiff ")) {
        // The parser refuses an unknown flag or value before it comes to `-h`.
        let outcome = Outcome::of(command().args(span.split(' ').skip(1)).arg("-h"));
        assert_eq!(outcome.code, 0, "{span}: {}", outcome.stderr);
    }
}

#[test]
fn the_output_shown_is_the_real_one() {
    let transcripts = blocks("console");
    assert!(transcripts.len() >= 3);
    for transcript in transcripts {
        let (line, shown) = transcript.strip_prefix("$ ").unwrap().split_once('\n').unwrap();
        let scene = Scene::empty();
        let outcome = Outcome::of(scene.shell(&format!("exec 2>&1; {line}")).current_dir(ROOT));
        assert_eq!(outcome.text(), shown, "{line}");
    }
}

#[test]
fn every_link_leads_somewhere_and_the_readme_to_every_page() {
    let pages = pages();
    let mut faults = Vec::new();
    let mut indexed = Vec::new();
    for page in &pages {
        for link in page.links.iter().filter(|link| !link.starts_with("https://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target =
                if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
            let Ok(target) = target.canonicalize() else {
                faults.push(format!("{}: no file for {link}", page.path.display()));
                continue;
            };
            let has_anchor =
                |it: &Page| it.path == target && it.anchors.iter().any(|it| it == anchor);
            if !anchor.is_empty() && !pages.iter().any(has_anchor) {
                faults.push(format!("{}: no heading for {link}", page.path.display()));
            }
            if page.path.ends_with("README.md") {
                indexed.push(target);
            }
        }
    }
    for page in &pages {
        if !page.path.ends_with("README.md") && !indexed.contains(&page.path) {
            faults.push(format!("the README doesn't link {}", page.path.display()));
        }
    }
    assert_eq!(faults, [""; 0]);
}
