//! One test for each limit of docs/limits.md.

use insta::assert_snapshot;

use crate::support::builder::WheelBuilder;
use crate::support::git::Oracle;
use crate::support::raw_zip::{RawMember, wheel};
use crate::support::run::{Scene, json, on_bytes, whldiff};

fn declaring(name: &str, size: u32) -> RawMember {
    RawMember::stored(name, "").both(|header| header.size = size)
}

#[test]
fn members() {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let stored =
        zip::write::SimpleFileOptions::DEFAULT.compression_method(zip::CompressionMethod::Stored);
    (0..=500_000).for_each(|n| zip.start_file(n.to_string(), stored).unwrap());
    assert_snapshot!(on_bytes(wheel(&[]), zip.finish().unwrap().into_inner(), &[]), @"
    error: new.whl has 500001 members, over the limit of 500000
      hint: no real package comes near that; list it with `python -m zipfile -l` or `tar -tf`
    exit 2
    ");
}

#[test]
fn unpacked_size() {
    let members: Vec<_> = (0..9).map(|n| declaring(&n.to_string(), 4_000_000_000)).collect();
    assert_snapshot!(on_bytes(wheel(&[]), wheel(&members), &[]), @"
    error: new.whl unpacks to more than the limit of 32 GiB
      hint: no real package comes near that; list it with `python -m zipfile -l` or `tar -tf`
    exit 2
    ");
}

#[test]
fn text_size() {
    let new = WheelBuilder::demo().file("big.txt", "x\n".repeat(1000)).file("big.bin", [0; 2000]);
    assert_snapshot!(whldiff(&WheelBuilder::demo(), &new, &["--max-file-size=1K", "--sections=files"]), @"
    demo 1.0__py3-none-any.whl → 1.0__py3-none-any.whl

    Files changed (2)  +0 -0
       1. big.bin binary, 2000 bytes (added)
       2. big.txt (added; not diffed)
    error: big.txt in demo-1.0-py3-none-any.whl was not diffed: it has 2000 bytes, over the limit of 1024; raise --max-file-size, or leave it out with --exclude
    exit 2
    ");
    assert_eq!(
        whldiff(&WheelBuilder::demo(), &new, &["--max-file-size=2K", "--numstat"]),
        "-\t-\tbig.bin\n1000\t0\tbig.txt\n"
    );
}

#[test]
fn text_lines() {
    let new = WheelBuilder::demo().file("tall.txt", "\n".repeat(2_000_001));
    assert_snapshot!(whldiff(&WheelBuilder::demo(), &new, &["--numstat"]), @"
    -	-	tall.txt
    error: tall.txt in demo-1.0-py3-none-any.whl was not diffed: it has 2000001 lines, over the limit of 2000000; raise --max-file-size, or leave it out with --exclude
    exit 2
    ");
    assert_eq!(
        whldiff(&WheelBuilder::demo(), &new, &["--numstat", "--max-file-size=128M"]),
        "2000001\t0\ttall.txt\n"
    );
}

#[test]
fn exact_diff_lines() {
    let numbered: String = (0..200_000).map(|n| format!("{n}\n")).collect();
    let repeating = |unit: &str| unit.repeat(3000);
    let old =
        WheelBuilder::demo().file("a.txt", format!("first\n{numbered}{}", repeating("a\nb\n")));
    let new =
        WheelBuilder::demo().file("a.txt", format!("FIRST\n{numbered}{}", repeating("b\na\n")));
    let scene = Scene::new(&old, &new);
    assert_snapshot!(scene.run(&["--numstat"]).transcript(), @"
    6001	6001	a.txt
    warning: the diff of a.txt is true but may be coarser than git's: its changes span more than the limit of 200000 lines
    ");
    assert_eq!(Oracle::new(&scene.wheels()).left_after(&scene.run(&["--format=patch"]).stdout), "");
}

#[test]
fn rename_pairs() {
    let side = |name: &str| {
        wheel(
            &(0..1001)
                .map(|n| RawMember::stored(format!("{name}{n}"), format!("{name}{n}")))
                .collect::<Vec<_>>(),
        )
    };
    assert_snapshot!(on_bytes(side("old"), side("new"), &["--quiet"]), @"
    warning: renames with edits were not searched for among 1001 removed and 1001 added files, which is over the limit of 1000000 pairs; narrow the comparison with paths or --exclude
    exit 1
    ");
}

#[test]
fn rename_bytes() {
    let side = |name: &str| {
        wheel(&[declaring(name, 300 << 20).both(|header| header.crc = name.as_bytes()[0].into())])
    };
    assert!(on_bytes(side("old"), side("new"), &["--quiet"]).contains("over the limit of 512 MiB"));
}

#[test]
fn checked_binary_size() {
    let with_bad_crc = |size: usize| {
        wheel(&[RawMember::stored("lib.so", vec![0; size]).both(|header| header.crc = 1)])
    };
    assert!(on_bytes(wheel(&[]), with_bad_crc(16 << 20), &["--numstat"]).ends_with("exit 2"));
    assert_eq!(on_bytes(wheel(&[]), with_bad_crc(17 << 20), &["--numstat"]), "-\t-\tlib.so\n");
    assert!(on_bytes(wheel(&[]), with_bad_crc(17 << 20), &["--format=json"]).ends_with("exit 2"));
}

#[test]
fn word_diff_line() {
    let marks = |words: usize| {
        let with = |word| {
            WheelBuilder::demo().file("a", format!("{word} x {word}{}\n", " x".repeat(words)))
        };
        whldiff(&with("old"), &with("new"), &["--color"]).matches("\x1b[7m").count()
    };
    assert_eq!((marks(4990), marks(5000)), (4, 2));
}

#[test]
fn metadata_size() {
    let new = WheelBuilder::demo().with_headers(&"X".repeat(16 << 20));
    let report = json(&WheelBuilder::demo(), &new, &["--sections=files"]);
    assert_eq!(
        (&report["new"]["name"], &report["warnings"][0]["code"]),
        (&"demo".into(), &"missing-metadata".into())
    );
}

#[test]
fn minimal_diff_lines() {
    let with = |edge: &str| {
        WheelBuilder::demo().file("a", format!("{edge}\n{}{edge}\n", "x\n".repeat(30_000)))
    };
    assert!(
        whldiff(&with("a"), &with("b"), &["-q", "--diff-algorithm=minimal"])
            .contains("limit of 30000 lines")
    );
}

#[test]
fn word_diff_tokens() {
    let marks = |words: usize| {
        let with = |edge| {
            WheelBuilder::demo()
                .file("a", format!("{edge} {}{edge} {}\n", "x ".repeat(words), "y ".repeat(999)))
        };
        whldiff(&with("old"), &with("new"), &["--color"]).matches("\x1b[7m").count()
    };
    assert_eq!((marks(200), marks(300)), (4, 2));
}
