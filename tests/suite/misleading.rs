//! Wheels built to hide a difference, or to show other bytes than an installer writes.

use insta::assert_snapshot;

use crate::support::builder::WheelBuilder;
use crate::support::git::Oracle;
use crate::support::raw_zip::{RawMember, wheel};
use crate::support::run::{Outcome, Scene, json, on_bytes, whldiff};

#[test]
fn equal_crc_and_size_can_still_be_a_change() {
    // Any message that ends in its own CRC has the same CRC.
    let sealed =
        |text: &str| [text.as_bytes(), &crc32fast::hash(text.as_bytes()).to_le_bytes()].concat();
    let (old, new) = (sealed("safe()\n#"), sealed("evil()\n#"));
    assert_eq!(crc32fast::hash(&old), crc32fast::hash(&new));
    let with = |name, content: &[u8]| WheelBuilder::demo().file(name, content);
    assert_eq!(whldiff(&with("a.py", &old), &with("a.py", &new), &["--name-status"]), "M\ta.py\n");
    assert_eq!(
        whldiff(&with("a.py", &old), &with("b.py", &new), &["--name-status"]),
        "D\ta.py\nA\tb.py\n"
    );
}

#[test]
fn archives_that_read_two_ways_are_refused_or_reported() {
    let member = || RawMember::stored("a.py", "x = 1\n");
    let unicode_path = |name: &str| {
        let field = [&[1][..], &crc32fast::hash(b"a.py").to_le_bytes(), name.as_bytes()].concat();
        member().both(move |header| {
            header.extra = [&[0x75, 0x70, field.len() as u8, 0][..], &field].concat()
        })
    };
    let undercounted = {
        let mut bytes = wheel(&[member()]);
        let end = bytes.len() - 22;
        (bytes[end + 8], bytes[end + 10]) = (2, 2);
        bytes
    };
    let wheels = [
        wheel(&[member().local(|header| header.name = b"b.py".into())]),
        wheel(&[member().local(|header| header.size = 3)]),
        wheel(&[member().local(|header| header.crc = 3)]),
        wheel(&[member().local(|header| header.method = 8)]),
        wheel(&[member().both(|header| header.compressed_size += 10)]),
        wheel(&[unicode_path("README")]),
        wheel(&[RawMember::stored("a.py\0.txt", "")]),
        undercounted,
        [wheel(&[]), wheel(&[member()])].concat(),
        wheel(&[RawMember { is_listed: false, ..member() }]),
        wheel(&[RawMember::stored("folder/", "payload\n")]),
        wheel(&[unicode_path("a.py")]),
    ];
    assert_snapshot!(wheels.map(|new| on_bytes(wheel(&[]), new, &["--name-status"])).join("\n"), @"
    error: new.whl could unpack differently in different installers: the two headers of a.py disagree on its name, which one gives as b.py
      hint: don't install it; ask its publisher for a clean build
    exit 2
    error: new.whl could unpack differently in different installers: the two headers of a.py disagree on its size
      hint: don't install it; ask its publisher for a clean build
    exit 2
    error: new.whl could unpack differently in different installers: the two headers of a.py disagree on its checksum
      hint: don't install it; ask its publisher for a clean build
    exit 2
    error: new.whl could unpack differently in different installers: the two headers of a.py disagree on its compression
      hint: don't install it; ask its publisher for a clean build
    exit 2
    error: new.whl could unpack differently in different installers: a.py overlaps demo-1.0.dist-info/METADATA
      hint: don't install it; ask its publisher for a clean build
    exit 2
    error: new.whl could unpack differently in different installers: extra field 0x7075 renames a.py to README
      hint: don't install it; ask its publisher for a clean build
    exit 2
    error: new.whl could unpack differently in different installers: the name a.py^@.txt holds a NUL, where Python cuts it
      hint: don't install it; ask its publisher for a clean build
    exit 2
    error: new.whl could unpack differently in different installers: its directory holds more than its end record counts
      hint: don't install it; ask its publisher for a clean build
    exit 2
    error: new.whl could unpack differently in different installers: a second end record follows its directory
      hint: don't install it; ask its publisher for a clean build
    exit 2
    warning: new.whl holds 40 bytes that belong to no member

    A	folder/

    A	a.py
    ");
}

#[test]
fn unsafe_names_are_shown_escaped_with_a_warning() {
    let names = ["../up.py", "/etc/cron", "C:\\boot", "two\nlines"];
    let new = || wheel(&names.map(|name| RawMember::stored(name, "")));
    assert_snapshot!(on_bytes(wheel(&[]), new(), &["--sections=files"]), @r"
    demo 1.0__py3-none-any.whl → 1.0__py3-none-any.whl

    Files changed (4)  +0 -0
       1. ../up.py +0 -0 (added)
       2. /etc/cron +0 -0 (added)
       3. C:\boot +0 -0 (added)
       4. two^Jlines +0 -0 (added)
    warning: new.whl has a member whose name can lead out of the install folder: ../up.py
    warning: new.whl has a member whose name can lead out of the install folder: /etc/cron
    warning: new.whl has a member whose name can lead out of the install folder: C:\boot
    warning: new.whl has a member whose name holds a control character: two^Jlines
    ");
    assert!(
        on_bytes(wheel(&[]), new(), &["--format=patch"])
            .contains(r#"diff --git "a/two\nlines" "b/two\nlines""#)
    );
}

#[test]
fn controls_are_visible_in_text_and_true_in_patch_and_json() {
    let hostile = "\x1b[2J\u{9b}\u{202e}\x07";
    let body = |last: &str| format!("def {hostile}\n1\n2\n3\n4\n{last}\n");
    let name = format!("{hostile}.py");
    let old = WheelBuilder::demo().file(&name, body("old"));
    let new = old
        .clone()
        .file(&name, body(hostile))
        .file("{info}/METADATA", format!("Name: {hostile}\nVersion: {hostile}\n"));
    for flag in
        ["-U3", "-n", "--word-diff", "--stat", "--name-status", "--format=html", "--color=always"]
    {
        let output = whldiff(&old, &new, &[flag]);
        assert!(
            !output.contains("\x1b[2J") && !output.contains(['\u{9b}', '\u{202e}', '\x07']),
            "{flag}"
        );
    }
    assert!(whldiff(&old, &new, &[]).contains("+^[[2J<U+009B><U+202E>^G\n"));
    assert!(whldiff(&old, &new, &["--format=patch"]).contains(&format!("+{hostile}\n")));
    assert_eq!(json(&old, &new, &[])["files"][0]["hunks"][0]["lines"][4], format!("+{hostile}"));

    let encrypted = wheel(&[RawMember::stored("\x1b[2J", "").both(|header| header.flags = 1)]);
    assert!(on_bytes(wheel(&[]), encrypted, &[]).contains("member, ^[[2J"));
}

#[test]
fn names_that_install_as_one_file_get_a_warning() {
    for other in ["p/./a.py", "p//a.py", "p\\a.py", "P/A.py", "demo-1.0.data/purelib/p/a.py"] {
        let members = [RawMember::stored("p/a.py", "safe"), RawMember::stored(other, "other")];
        let output =
            on_bytes(wheel(&members), wheel(&[members[1].clone(), members[0].clone()]), &[]);
        assert!(output.contains(&format!("new.whl holds {other} and then p/a.py")), "{output}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_terminal_hides_nothing_behind_blanks_and_obeys_no_patch() {
    let new = WheelBuilder::demo()
        .file("a.py", format!("import os{};hidden()\x1b[2J\n", " ".repeat(3000)));
    let scene = crate::support::run::Scene::new(&WheelBuilder::demo(), &new);
    for format in ["text", "patch"] {
        assert!(
            crate::command::on_terminal(&scene, &format!("$WHLDIFF --no-pager --format {format}"))
                .contains(";hidden()^[[2J")
        );
    }
}

/// The commands that the runner of GitHub Actions would obey, apart from a pause that is ended.
fn obeyed(log: &str) -> Vec<String> {
    let command = regex::Regex::new(r"^\s*::([\w-]+)(?: .*?)?::(.*)|##\[([\w-]+)[ \]]").unwrap();
    let (mut obeyed, mut pause) = (Vec::new(), None);
    for found in log.split(['\r', '\n']).filter_map(|line| command.captures(line)) {
        let name = found.get(1).or(found.get(3)).unwrap().as_str().to_owned();
        match (&pause, found.get(2)) {
            (Some(token), _) if *token == name => pause = None,
            (Some(_), _) => {}
            (None, Some(token)) if name == "stop-commands" => {
                pause = Some(token.as_str().to_owned())
            }
            (None, _) => obeyed.push(name),
        }
    }
    obeyed.into_iter().chain(pause).collect()
}

fn with_commands() -> Scene {
    let text = |last| format!("::error::a\n\u{a0}\t::add-mask::b\nc\r::warning::d\n{last}\n");
    let old = WheelBuilder::demo().file("a.txt", text("old"));
    let new = WheelBuilder::demo().file("a.txt", text("##[group]")).file("::debug::e", "");
    Scene::new(&old, &new.file("##[stop-commands]x.pth", "import os\n"))
}

fn in_actions(scene: &Scene, flags: &[&str]) -> Outcome {
    Outcome::of(scene.command().env("GITHUB_ACTIONS", "true").args(scene.wheels()).args(flags))
}

#[test]
fn no_text_of_a_wheel_is_a_command_in_an_actions_log() {
    let scene = with_commands();
    let [old, new] = scene.wheels();
    scene.write("pairs", format!("{}\t{}", old.display(), new.display()));
    for format in ["text", "json", "html", "patch", "markdown", "ndjson", "csv"] {
        let flags = ["--format", format, "--fail-on=findings"];
        let outcome = in_actions(&scene, &flags);
        assert_eq!((outcome.code, obeyed(&outcome.transcript())), (1, vec![]), "{format}");
        let mut batch = scene.command();
        batch.env("GITHUB_ACTIONS", "true").args(["--batch=pairs", "--verdict"]).args(flags);
        assert!(obeyed(&Outcome::of(&mut batch).transcript()).is_empty(), "{format}");
    }
    for flags in [&["--name-only"][..], &["--stat", "-p"], &["--word-diff"], &["-o/dev/stderr"]] {
        assert!(obeyed(&in_actions(&scene, flags).transcript()).is_empty(), "{flags:?}");
    }
    let annotated = in_actions(&scene, &["--format=github", "--fail-on=findings"]).transcript();
    assert_eq!(obeyed(&annotated), ["error", "error"]);
}

#[test]
fn in_actions_json_patches_and_files_keep_their_content() {
    let scene = with_commands();
    let plain = scene.run(&[]);
    assert!(plain.text().contains("\n ::error::a\n") && plain.text().contains("+##[group]"));
    assert_eq!(in_actions(&scene, &["--format=json"]).json(), scene.run(&["--format=json"]).json());
    let patch = in_actions(&scene, &["--format=patch"]).stdout;
    assert_eq!(Oracle::new(&scene.wheels()).left_after(&patch), "");
    in_actions(&scene, &["-o", "named"]);
    assert_eq!(scene.read("named"), plain.text());
    if cfg!(unix) {
        Outcome::of(&mut scene.shell("GITHUB_ACTIONS=true whldiff old/* new/* > redirected"));
        assert_eq!(scene.read("redirected"), plain.text());
    }
}
