//! Wheels that are unusual but installable.

use insta::assert_snapshot;
use zip::CompressionMethod;

use crate::support::builder::WheelBuilder;
use crate::support::raw_zip::{RawMember, wheel};
use crate::support::run::{Scene, json, on_bytes, whldiff};

/// `x = 2\n`, as Python's zipfile packs it with LZMA.
const LZMA: &[u8] = b"\x09\x04\x05\x00\x5d\x00\x00\x80\x00\x00\x3c\x08\x03\xa2\x11\x61\x03\x29\xb9\x1f\xff\xfe\xa1\x20\x00";

const TABLE: &[&str] = &["--sections=files"];

#[test]
fn a_dist_info_folder_can_change_case_and_spelling() {
    let (old, new) = (WheelBuilder::new("Zope.Demo", "1.0"), WheelBuilder::new("zope_demo", "1.1"));
    assert_snapshot!(whldiff(&old, &new, TABLE), @"
    zope-demo 1.0__py3-none-any.whl → 1.1__py3-none-any.whl

    Files changed (2)  +2 -2
       1. {Zope.Demo-1.0.dist-info → zope_demo-1.1.dist-info}/METADATA +2 -2
       2. {Zope.Demo-1.0.dist-info → zope_demo-1.1.dist-info}/WHEEL +0 -0
    ");
}

#[test]
fn identity_comes_from_the_content() {
    let title = |files: [(&str, &WheelBuilder); 2]| {
        let outcome = Scene::of_files(files.map(|(name, wheel)| (name, wheel.bytes()))).run(TABLE);
        format!("{}\n{}", outcome.text().lines().next().unwrap(), outcome.stderr)
    };
    let (demo, local) = (WheelBuilder::demo(), WheelBuilder::new("demo", "1.1+cpu"));
    let titles = [
        title([
            ("demo-1.0-py3-none-any (1).whl", &demo),
            ("new.zip", &demo.with_version("2").with_tag("cp39-abi3-win32")),
        ]),
        title([("demo-1.0-7-py2.py3-none-any.whl", &demo), ("demo-1.1-py3-none-any.whl", &local)]),
        title([("a.whl", &demo), ("b.whl", &WheelBuilder::new("other", "1.0"))]),
        title([("a.whl", &demo), ("trusted-9-py3-none-any.whl", &demo)]),
    ];
    assert_snapshot!(titles.concat(), @"
    demo 1.0__py3-none-any.whl → 2__cp39-abi3-win32.whl
    demo 1.0__7-py2.py3-none-any.whl → 1.1+cpu__py3-none-any.whl
    demo 1.0__py3-none-any.whl → other 1.0__py3-none-any.whl
    demo 1.0__py3-none-any.whl → 1.0__py3-none-any.whl
    warning: trusted-9-py3-none-any.whl is demo 1.0 by its METADATA
    ");
}

#[test]
fn parts_of_a_path_that_change_in_every_build_do_not_split_a_pair() {
    let moves = [
        ("demo-1.0.data/scripts/run", "demo-1.1.data/scripts/run"),
        ("demo-1.0.data/purelib/demo/a.py", "demo/a.py"),
        ("{info}/LICENSE", "{info}/licenses/LICENSE"),
        ("demo/_v/Idna-3.6.dist-info/METADATA", "demo/_v/idna-3.7.dist-info/METADATA"),
        ("demo/ui-3.52.0/ui.js", "demo/ui-4.15.5/ui.js"),
        ("demo/_c.cpython-311-x86_64-linux-gnu.so", "demo/_c.abi3.so"),
        ("demo/_w.cp311-win_amd64.pyd", "demo/_w.cp312-win_amd64.pyd"),
        ("demo.libs/libpq-e8a033dd.so.5.16", "demo.libs/libpq-0f1e2d3c.so.5.17"),
        ("demo.libs/libblas-r0-0cf96a72.3.23.so", "demo.libs/libblas-r0-ff651d7f.so"),
        ("demo-1.0-py3.11-nspkg.pth", "demo-1.1-py3.11-nspkg.pth"),
        ("demo\\win.py", "demo/win.py"),
    ];
    for (from, to) in moves {
        let (old, new) = (
            WheelBuilder::demo().file(from, "old\n"),
            WheelBuilder::new("demo", "1.1").file(to, "new\n"),
        );
        let report = json(&old, &new, &["--exclude", "WHEEL", "--exclude", "demo-*/METADATA"]);
        assert_eq!(
            (&report["summary"]["files_changed"], &report["files"][0]["rename_reason"]),
            (&1.into(), &"version".into()),
            "{from}"
        );
    }
}

#[test]
fn record_and_empty_files_are_not_followed() {
    let old = WheelBuilder::demo().with_record().file("a/__init__.py", "");
    let new = old.with_version("1.1").without("a/__init__.py").file("b/__init__.py", "");
    assert_snapshot!(whldiff(&old, &new, TABLE), @"
    demo 1.0__py3-none-any.whl → 1.1__py3-none-any.whl

    Files changed (6)  +5 -5
       1. a/__init__.py +0 -0 (removed)
       2. b/__init__.py +0 -0 (added)
       3. {demo-1.0.dist-info → demo-1.1.dist-info}/METADATA +1 -1
       4. demo-1.1.dist-info/RECORD +4 -0
       5. demo-1.0.dist-info/RECORD +0 -4
       6. {demo-1.0.dist-info → demo-1.1.dist-info}/WHEEL +0 -0
    ");
}

#[test]
fn of_two_root_dist_info_folders_the_named_one_is_the_wheels_own() {
    let new = WheelBuilder::demo()
        .file("aaa-9.dist-info/METADATA", "Name: aaa\nVersion: 9\n")
        .file("aaa-9.dist-info/WHEEL", "");
    assert_snapshot!(whldiff(&WheelBuilder::demo(), &new, TABLE), @"
    demo 1.0__py3-none-any.whl → 1.0__py3-none-any.whl

    Files changed (2)  +2 -0
       1. aaa-9.dist-info/METADATA +2 -0
       2. aaa-9.dist-info/WHEEL +0 -0 (added)
    warning: demo-1.0-py3-none-any.whl has 2 dist-info folders at its root; demo-1.0.dist-info is taken as its own
    ");
}

#[test]
fn directory_entries_are_no_files_and_names_are_decoded_as_python_does() {
    let utf8 = RawMember::stored("d/é.py", "1\n").both(|header| header.flags = 1 << 11);
    let new = wheel(&[RawMember::stored("d/", ""), utf8, RawMember::stored(b"d/\x81.py", "2\n")]);
    assert_snapshot!(on_bytes(wheel(&[]), new, TABLE), @"
    demo 1.0__py3-none-any.whl → 1.0__py3-none-any.whl

    Files changed (2)  +2 -0
       1. d/é.py +1 -0
       2. d/ü.py +1 -0
    ");
}

#[test]
fn equal_duplicates_give_one_warning_and_differing_ones_are_all_shown() {
    let [one, two, same] = [("a.py", "1\n"), ("a.py", "2\n"), ("b.py", "b\n")]
        .map(|(name, text)| RawMember::stored(name, text));
    let old = wheel(&[one.clone(), same.clone()]);
    let new = wheel(&[two, same.clone(), one, same.clone(), same]);
    assert_snapshot!(on_bytes(old, new, &[]), @"
    demo 1.0__py3-none-any.whl → 1.0__py3-none-any.whl

    Files changed (1)  +1 -0
       1. a.py +1 -0 (earlier duplicate, not installed by pip)

    a.py ADDED (earlier duplicate, not installed by pip)
    @@ -0,0 +1 @@
    +2
    warning: new.whl repeats 2 members with equal content; each counts once
    warning: new.whl holds differing copies of a.py; pip installs the last
    ");
}

#[test]
fn every_way_to_pack_a_zip_gives_the_same_report() {
    let old = WheelBuilder::demo().file("a.py", "x = 1\n");
    let new = old.clone().file("a.py", "x = 2\n");
    let packings = [
        new.with_method(CompressionMethod::Stored).bytes(),
        new.with_method(CompressionMethod::Bzip2).bytes(),
        wheel(&[RawMember::packed("a.py", b"x = 2\n", 14, LZMA).both(|header| header.flags = 2)]),
        new.streamed_bytes(),
        [new.bytes(), vec![0; 1000]].concat(),
    ];
    for (index, packed) in packings.into_iter().enumerate() {
        assert_eq!(on_bytes(old.bytes(), packed, &[]), whldiff(&old, &new, &[]), "packing {index}");
    }
}

#[test]
fn text_is_diffed_as_bytes() {
    let files: [(&str, &[u8], &[u8]); 5] = [
        ("bom.py", b"x\n", b"\xef\xbb\xbfx\n"),
        ("crlf.py", b"a\nb\n", b"a\r\nb\r\n"),
        ("latin1.py", b"caf\xe9\n", b"caf\xe8\n"),
        ("lone-cr.py", b"a\rb\n", b"a\rc\n"),
        ("utf16.txt", b"\xff\xfea\0", b"\xff\xfea\0b\0"),
    ];
    let (old, new) =
        files.iter().fold((WheelBuilder::demo(), WheelBuilder::demo()), |(old, new), file| {
            (old.file(file.0, file.1), new.file(file.0, file.2))
        });
    assert_snapshot!(whldiff(&old, &new, &["--sections=hunks"]), @r"
    demo 1.0__py3-none-any.whl → 1.0__py3-none-any.whl

    bom.py CHANGED
    @@ -1 +1 @@
    -x
    +<U+FEFF>x

    crlf.py CHANGED (line endings only)
    @@ -1,2 +1,2 @@
    -a
    -b
    +a^M
    +b^M

    latin1.py CHANGED
    @@ -1 +1 @@
    -caf\xe9
    +caf\xe8

    lone-cr.py CHANGED
    @@ -1 +1 @@
    -a^Mb
    +a^Mc

    utf16.txt CHANGED
    (binary, 4 → 6 bytes)
    ");
}

#[test]
#[cfg(target_os = "linux")]
fn a_long_line_is_clipped_on_a_terminal_only() {
    let line = |middle: &str| format!("{}{middle}{}\n", "é;".repeat(50_000), ";z".repeat(50_000));
    let scene = Scene::new(
        &WheelBuilder::demo().file("a.js", line("old")),
        &WheelBuilder::demo().file("a.js", line("new")),
    );
    assert!(scene.run(&[]).text().contains(&line("new")));
    assert_snapshot!(crate::command::on_terminal(&scene, "$WHLDIFF --no-pager --no-color --sections=hunks"), @"
    demo 1.0__py3-none-any.whl → 1.0__py3-none-any.whl

    a.js CHANGED
    @@ -1 +1 @@
    -[… 149940 unchanged bytes …]é;é;é;é;é;é;é;é;é;é;é;é;é;é;é;é;é;é;é;é;old;z;z;z;z;z;z;z;z;z;z;z;z;z;z;z;z;z;z;z;z;z;z;z;z;z;z;z;z;z;z[… 99940 unchanged bytes …]
    +[… 149940 unchanged bytes …]é;é;é;é;é;é;é;é;é;é;é;é;é;é;é;é;é;é;é;é;new;z;z;z;z;z;z;z;z;z;z;z;z;z;z;z;z;z;z;z;z;z;z;z;z;z;z;z;z;z;z[… 99940 unchanged bytes …]
    (long lines are clipped to their changed part; pipe the output or use -o to get them whole)
    ");
}

#[test]
fn a_corrupt_member_spoils_only_its_own_row() {
    let old = wheel(&[RawMember::stored("bad.py", "1\n"), RawMember::stored("good.py", "1\n")]);
    let damages: [fn(&mut crate::support::raw_zip::Header); 4] = [
        |header| header.crc += 1,
        |header| header.size -= 1,
        |header| header.size += 1,
        |header| header.method = 93,
    ];
    let transcripts = damages.map(|damage| {
        let new = wheel(&[
            RawMember::stored("bad.py", "22\n").both(damage),
            RawMember::stored("good.py", "2\n"),
        ]);
        let scene = Scene::of_files([("old.whl", old.clone()), ("new.whl", new)]);
        let report = scene.run(&["--format=json"]).json();
        assert_eq!(
            (&report["complete"], &report["files"][0]["error"]["code"]),
            (&false.into(), &"corrupt-member".into())
        );
        scene.run(&["--numstat", "--exit-code"]).transcript()
    });
    assert_snapshot!(transcripts.join("\n"), @"
    -	-	bad.py
    1	1	good.py
    error: bad.py in new.whl cannot be read: Invalid checksum; if a fresh download is the same, tell its publisher, and pass over it with --exclude
    exit 2
    -	-	bad.py
    1	1	good.py
    error: bad.py in new.whl cannot be read: File is larger than its declared uncompressed size; if a fresh download is the same, tell its publisher, and pass over it with --exclude
    exit 2
    -	-	bad.py
    1	1	good.py
    error: bad.py in new.whl cannot be read: it doesn't unpack to its declared 4 bytes; if a fresh download is the same, tell its publisher, and pass over it with --exclude
    exit 2
    -	-	bad.py
    1	1	good.py
    error: bad.py in new.whl cannot be read: compression method not supported: 93; if a fresh download is the same, tell its publisher, and pass over it with --exclude
    exit 2
    ");
}
