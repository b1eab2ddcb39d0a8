//! Sdists and folders as arguments, releases that have no wheel, and `--source`.

use std::io::Write;

use insta::assert_snapshot;

use crate::support::builder::WheelBuilder;
use crate::support::corpus::sha256_hex;
use crate::support::run::{Outcome, Scene};
use crate::support::server::{Server, index_of_files};

fn code(version: &str) -> String {
    format!("LEVEL = {version}\n")
}

fn sdist(version: &str) -> (String, Vec<u8>) {
    let metadata = format!("Metadata-Version: 2.1\nName: demo\nVersion: {version}\n");
    let mut tar = tar::Builder::new(Vec::new());
    for (name, text) in [("PKG-INFO", metadata), ("demo/__init__.py", code(version))] {
        let mut header = tar::Header::new_ustar();
        header.set_size(text.len() as u64);
        header.set_mode(0o644);
        tar.append_data(&mut header, format!("demo-{version}/{name}"), text.as_bytes()).unwrap();
    }
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&tar.into_inner().unwrap()).unwrap();
    (format!("demo-{version}.tar.gz"), gzip.finish().unwrap())
}

fn wheel(version: &str) -> (String, Vec<u8>) {
    let wheel = WheelBuilder::new("demo", version).file("demo/__init__.py", code(version));
    (wheel.filename(), wheel.bytes())
}

/// Releases 1 and 2 have only an sdist, 3 and 4 have both kinds, and 5 has only a wheel.
struct Published {
    scene: Scene,
    server: Server,
}

impl Published {
    fn new() -> Self {
        let files = [&["1", "2", "3", "4"].map(sdist)[..], &["3", "4", "5"].map(wheel)].concat();
        let scene = Scene::empty();
        files.iter().for_each(|(name, bytes)| scene.write(&format!("dist/{name}"), bytes));
        Self { scene, server: Server::new(index_of_files(files)) }
    }

    fn run(&self, line: &str) -> Outcome {
        let mut command = self.scene.command();
        Outcome::of(command.env("PIP_INDEX_URL", self.server.index()).args(line.split(' ')))
    }

    /// The two sides of each run with its warnings, or else its error.
    fn sides(&self, lines: &[&str]) -> String {
        let describe = |line: &&str| {
            let outcome = self.run(&format!("{line} --format json"));
            let said = outcome.stderr.lines();
            let said = said.filter(|line| !line.starts_with("old: ") && !line.starts_with("new: "));
            let mut text = format!("$ {line}\n");
            if !outcome.stdout.is_empty() {
                let json = outcome.json();
                text += &format!("{} {}\n", json["old"]["filename"], json["new"]["filename"]);
            }
            said.fold(text, |text, line| text + line + "\n")
        };
        lines.iter().map(describe).collect::<String>().replace('"', "")
    }

    fn lock(&self, old: &str, new: &str, flags: &str) -> Outcome {
        self.scene.write("old", old);
        self.scene.write("new", new);
        self.run(&format!("--lock old new {flags}"))
    }

    fn uv_entry(&self, sdist: &(String, Vec<u8>), version: &str, wheels: &str) -> String {
        let url = self.server.index().replace("simple", "files");
        let (url, hash) = (url.trim_end_matches('/'), sha256_hex(&sdist.1));
        format!(
            "version = 1\n[[package]]\nname = 'demo'\nversion = '{version}'\n\
             sdist = {{ url = '{url}/{}', hash = 'sha256:{hash}' }}\n{wheels}",
            sdist.0
        )
    }
}

fn filenames(outcome: &Outcome) -> Vec<String> {
    assert_eq!(outcome.code, 0, "{}", outcome.stderr);
    let pair = |line| {
        let json: serde_json::Value = serde_json::from_str(line).unwrap();
        let report = json.get("report").unwrap_or(&json);
        format!("{} {}", report["old"]["filename"], report["new"]["filename"]).replace('"', "")
    };
    outcome.text().lines().map(pair).collect()
}

#[test]
fn a_release_without_a_wheel_makes_both_sides_sdists() {
    let lines =
        ["demo 1 2", "demo 2 3", "demo 3 4", "demo 2 5", "demo==2 dist/demo-3-py3-none-any.whl"];
    assert_snapshot!(Published::new().sides(&lines), @"
    $ demo 1 2
    demo-1.tar.gz demo-2.tar.gz
    warning: demo 1 and demo 2 have no wheel, so their sdists are read
    $ demo 2 3
    demo-2.tar.gz demo-3.tar.gz
    warning: demo 2 has no wheel, so both sdists are read, and no wheel of demo 3
    $ demo 3 4
    demo-3-py3-none-any.whl demo-4-py3-none-any.whl
    $ demo 2 5
    demo-2.tar.gz demo-5-py3-none-any.whl
    warning: demo 2 has no wheel, so its sdist is read
    $ demo==2 dist/demo-3-py3-none-any.whl
    demo-2.tar.gz demo-3-py3-none-any.whl
    warning: demo 2 has no wheel, so its sdist is read
    ");
}

#[test]
fn an_sdist_or_a_folder_is_an_argument_and_a_name_stays_a_name() {
    let published = Published::new();
    for (folder, version) in [("demo", "version = '4'"), ("next", "version = '4.1'"), ("3", "")] {
        let pyproject = format!("[project]\nname = 'demo'\n{version}");
        published.scene.write(&format!("{folder}/pyproject.toml"), pyproject);
    }
    published.scene.write("nameless/a.py", "");
    let lines = [
        "dist/demo-4.tar.gz",
        "demo==5 dist/demo-4.tar.gz",
        "demo",
        "demo 3",
        "demo next",
        "./demo",
        "./next",
        "./3",
        "./nameless",
        "demo dist/demo-4.tar.gz",
    ];
    assert_snapshot!(published.sides(&lines), @"
    $ dist/demo-4.tar.gz
    demo-3.tar.gz demo-4.tar.gz
    $ demo==5 dist/demo-4.tar.gz
    demo-5-py3-none-any.whl demo-4.tar.gz
    $ demo
    demo-4-py3-none-any.whl demo-5-py3-none-any.whl
    $ demo 3
    demo-3-py3-none-any.whl demo-5-py3-none-any.whl
    $ demo next
    demo next
    $ ./demo
    demo-4-py3-none-any.whl demo
    $ ./next
    demo-4-py3-none-any.whl next
    $ ./3
    demo-5-py3-none-any.whl 3
    $ ./nameless
    error: nameless states no name to look up
      hint: give the old side too, as a path or as NAME==VERSION
    $ demo dist/demo-4.tar.gz
    error: cannot tell what to compare from: demo dist/demo-4.tar.gz
      hint: write ./demo for the path, or NAME==VERSION for a release
    ");
}

#[test]
fn source_is_a_releases_sdist_against_its_wheel() {
    let published = Published::new();
    let lines = [
        "--source demo 3",
        "--source dist/demo-4-py3-none-any.whl",
        "--source demo",
        "--source demo==2",
        "--source demo 3 4",
    ];
    assert_snapshot!(published.sides(&lines), @"
    $ --source demo 3
    demo-3.tar.gz demo-3-py3-none-any.whl
    warning: demo-3.tar.gz leaves its entry points to the build, so the report doesn't cover that
    $ --source dist/demo-4-py3-none-any.whl
    demo-4.tar.gz demo-4-py3-none-any.whl
    warning: demo-4.tar.gz leaves its entry points to the build, so the report doesn't cover that
    $ --source demo
    error: demo 5 has no sdist, which --source needs
      hint: give a checkout of its source and the wheel as OLD and NEW
    $ --source demo==2
    error: demo 2 has no wheel, which --source needs
      hint: leave out --source to compare two sdists
    $ --source demo 3 4
    error: --source takes a project's name and perhaps a version, or one wheel
      hint: for source that you have, run `whldiff SOURCE WHEEL --sections findings`
    ");
    assert!(published.run("--source demo 3 --format json").json()["findings"].is_array());
}

#[test]
fn a_history_has_every_release() {
    assert_eq!(
        filenames(&Published::new().run("--history demo ..4 --format ndjson")),
        [
            "demo-1.tar.gz demo-2.tar.gz",
            "demo-2.tar.gz demo-3.tar.gz",
            "demo-3-py3-none-any.whl demo-4-py3-none-any.whl"
        ]
    );
}

#[test]
fn every_kind_of_lock_leads_to_its_sdists() {
    let published = Published::new();
    let hash = |file: (String, Vec<u8>)| format!("sha256:{}", sha256_hex(&file.1));
    let pip = |version| format!("demo=={version} --hash={}", hash(sdist(version)));
    let poetry = |version| {
        let file = format!("{{file = 'demo-{version}.tar.gz', hash = '{}'}}", hash(sdist(version)));
        format!("[[package]]\nname = 'demo'\nversion = '{version}'\nfiles = [{file}]")
    };
    let uv = |version, wheels| published.uv_entry(&sdist(version), version, wheels);
    let (name, locked) = (wheel("4").0, hash(wheel("4")));
    let wheels = format!("wheels = [{{ url = 'dist/{name}', hash = '{locked}' }}]");
    for (old, new, first) in [
        ("demo==2".to_owned(), "demo==4".to_owned(), 2),
        (uv("2", ""), uv("4", &wheels), 2),
        // These lock no wheel, though the index has some.
        (pip("3"), pip("4"), 3),
        (poetry("3"), poetry("4"), 3),
        (uv("3", ""), uv("4", ""), 3),
    ] {
        let outcome = published.lock(&old, &new, "--format ndjson");
        assert_eq!(filenames(&outcome), [format!("demo-{first}.tar.gz demo-4.tar.gz")], "{new}");
        assert!(outcome.stderr.contains("no wheel"), "{}", outcome.stderr);
    }
    let added = published.lock("# none", &uv("2", ""), "--fail-on findings");
    assert!(added.stderr.contains("demo 2 has no wheel, so its sdist is read"), "{added:?}");
}

#[test]
fn an_sdist_must_have_the_locked_hash() {
    let published = Published::new();
    let other = (sdist("2").0, b"other bytes".to_vec());
    let (wrong, own) = (sha256_hex(&other.1), sha256_hex(&sdist("3").1));
    for (new, cause) in [
        (format!("demo==2 --hash=sha256:{wrong}"), "no sdist of demo 2 has a hash"),
        (published.uv_entry(&other, "2", ""), "was expected"),
        // A wheel that was replaced must not hide behind its sdist.
        (format!("demo==3 --hash=sha256:{wrong} --hash=sha256:{own}"), "no wheel of demo 3 has"),
    ] {
        let outcome = published.lock("demo==1", &new, "--no-pager");
        assert!(outcome.code == 2 && outcome.stderr.contains(cause), "{}", outcome.stderr);
    }
}

#[test]
fn an_sdist_among_built_wheels_is_marked() {
    let scene = Published::new().scene;
    let outcome = Outcome::of(&mut scene.shell("whldiff --no-index -f dist --built dist/demo-4*"));
    let marks = ["`py3-none-any`", "`sdist`"];
    let rows = marks.map(|mark| outcome.transcript().matches(mark).count());
    assert_eq!(rows, [1, 1], "{}", outcome.transcript());
}
