//! Regressions of packaging and of native libraries. The ELF files hold headers and no code.

use crate::support::builder::WheelBuilder;
use crate::support::run::{json, regressions};

const EXTENSION: &str = "demo/_fast.abi3.so";

fn plain() -> WheelBuilder {
    WheelBuilder::demo().file("demo/__init__.py", "")
}

#[track_caller]
fn check(old: &WheelBuilder, new: &WheelBuilder, expected: &str) {
    assert_eq!(regressions(old, new), expected);
}

/// An x86-64 library with `gap` bytes before its dynamic segment.
fn elf(needed: &[&str], glibc: &str, gap: usize) -> Vec<u8> {
    let words = |words: &[u64]| Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
    let mut strings = format!("\0libc.so.6\0GLIBC_{glibc}\0");
    let mut dynamic = vec![1, 1];
    for name in needed {
        dynamic.extend([1, strings.len() as u64]);
        strings += &format!("{name}\0");
    }
    // The header and two segments take 176 bytes. The version's records and the strings follow.
    dynamic.extend([0x6FFF_FFFE, 176, 5, 208, 10, strings.len() as u64, 0, 0]);
    let at = (208 + strings.len() + gap).next_multiple_of(8) as u64;
    let size = 8 * dynamic.len() as u64;
    let mut file = b"\x7FELF\x02\x01\x01\0\0\0\0\0\0\0\0\0\x03\0\x3E\0\x01\0\0\0".to_vec();
    file.extend(words(&[0, 64, 0, 0x0038_0040_0000_0000, 2]));
    file.extend(words(&[1, 0, 0, 0, at + size, at + size, 8, 2, at, at, at, size, size, 8]));
    file.extend(words(&[0x1_0001_0001, 16, 0, 11]));
    file.extend(strings.bytes());
    file.resize(at as usize, 0);
    file.extend(words(&dynamic));
    file
}

fn native(needed: &[&str], glibc: &str) -> WheelBuilder {
    plain().with_tag("cp39-abi3-manylinux2014_x86_64").file(EXTENSION, elf(needed, glibc, 0))
}

#[test]
fn glibc_is_held_to_the_oldest_tag() {
    let (old, new, high) = (native(&[], "2.2.5"), native(&[], "2.28"), "high glibc-too-new:glibc");
    check(&old, &native(&[], "2.17"), "");
    check(&old, &new, high);
    check(&native(&["libm.so.6"], "2.28"), &new, "");
    let honest = new.with_tag("cp39-abi3-manylinux_2_28_x86_64");
    check(&old, &honest, "low fewer-platforms:platform");
    check(&honest, &new.with_tag("cp39-abi3-manylinux_2_28_x86_64.manylinux1_x86_64"), high);
    let large = |glibc| old.clone().file(EXTENSION, elf(&[], glibc, 9 << 20));
    check(&large("2.17"), &large("2.34"), high);
}

#[test]
fn a_library_is_bundled_allowed_or_missing() {
    let old = native(&[], "2.17");
    let needing = |name| native(&[name], "2.17");
    check(&old, &needing("libz.so.1"), "");
    check(&old, &needing("libssl.so.3"), "high library-missing:libssl");
    check(&needing("libssl.so.1.1"), &needing("libssl.so.3"), "");
    check(&old, &needing("libcuda.so.1"), "low library-missing:libcuda");
    let with_engine = |name| needing(name).with_headers("Requires-Dist: engine\n");
    check(&old, &with_engine("libengine_cpu.so"), "low library-missing:libengine_cpu");
    check(&old, &with_engine("libssl.so.3"), "medium library-missing:libssl");
    let bare = with_engine("libssl-0a1b2c3d.so.3");
    let bundled = bare.clone().file("demo.libs/libssl-0a1b2c3d.so.3", elf(&[], "2.17", 0));
    check(&old, &bundled, "");
    check(&bundled, &bare, "high library-missing:libssl");
}

#[test]
fn a_damaged_library_is_said_to_be_unchecked() {
    let old = native(&[], "2.17");
    let new = old.clone().file(EXTENSION, &elf(&[], "2.28", 0)[..200]);
    let warnings = json(&old, &new, &["--sections=regressions"])["warnings"].to_string();
    assert!(warnings.contains("has damaged ELF headers, so it was not checked"), "{warnings}");
}

#[test]
fn commands_entry_points_and_extras() {
    let points = |text| plain().file("{info}/entry_points.txt", text);
    let command = points("[console_scripts]\ngo = demo:main");
    check(&command, &plain(), "medium command-removed:go");
    check(&command, &plain().file("demo-1.0.data/scripts/go", ""), "");
    check(
        &points("[gui_scripts]\ngo3.8 = demo:main"),
        &points("[gui_scripts]\ngo3.9 = demo:main"),
        "",
    );
    check(&points("[host]\na = demo"), &plain(), "medium entry-point-removed:host:a");
    check(
        &points("[host]\na = demo"),
        &points("[host]\nb = demo"),
        "low entry-point-removed:host:a",
    );
    let extra = |name| plain().with_headers(&format!("Requires-Dist: x; extra == '{name}'\n"));
    check(&extra("fast"), &plain(), "medium extra-removed:fast");
    check(&extra("dev"), &plain(), "low extra-removed:dev");
    check(&extra("A_b"), &extra("a-b"), "");
    check(&extra("fast"), &plain().with_headers("Requires-Dist: x\n"), "");
}

#[test]
fn files_that_are_gone_or_stray() {
    let with = |name| plain().file(name, name);
    check(&with("{info}/LICENSE"), &plain(), "medium licence-removed:licence");
    check(&with("{info}/LICENSE"), &with("{info}/licenses/LICENSE.txt"), "");
    check(&with("demo/de/a.mo"), &with("demo/de/a.po"), "medium data-removed:.mo");
    check(&with("demo/a.json"), &with("demo/b.json"), "");
    check(&with("demo/a.json"), &with("demo/a.json.gz"), "");
    check(&with("demo/ui-2.2/a.gif"), &with("demo/ui-4.1/b.svg"), "");
    check(&with("demo/tests/a.json"), &plain(), "");
    check(&with("demo/old/a.json").file("demo/old/__init__.py", ""), &plain(), "");
    check(&plain(), &with("tests/a.txt"), "medium stray-top-level:tests");
    check(&plain(), &with("README.md"), "low stray-top-level:README.md");
    check(&plain(), &with("demo/tests/a.txt"), "");
    check(&plain(), &plain().file("demo/a.bin", vec![0; 2 << 20]), "low size-jumped:size");
}

#[test]
fn headers_after_the_end() {
    let late = "medium late-header:requires-dist";
    for (text, expected) in [
        ("\nText.\nRequires-Dist: x>=1\n", late),
        ("\nRequires-Dist: x\n\nText.\n", late),
        ("Summary: one\ntwo\nRequires-Dist: x\n\nText.\n", late),
        ("\nText.\n\n```\nRequires-Dist: x\n```\n", ""),
        ("\nIt writes:\n\nRequires-Dist: x\n", ""),
        ("\nRequires-Dist: is a field\n\nLicense: MIT\n", ""),
    ] {
        check(&plain(), &plain().with_headers(text), expected);
    }
}

#[test]
fn fewer_pythons() {
    let needs = |range| plain().with_headers(&format!("Requires-Python: {range}\n"));
    check(&needs(">=3.8"), &needs(">=3.9"), "low fewer-pythons:python");
    check(&needs(">=3.8"), &needs(">=3.8,<3.13"), "low fewer-pythons:python");
    check(&needs(">=3.8"), &needs(">=3.7,<4"), "");
    check(&plain().with_tag("py2.py3-none-any"), &plain(), "low fewer-pythons:python");
    check(&needs(">=3.8").with_tag("py2.py3-none-any"), &needs(">=3.8"), "");
}

#[test]
fn an_import_is_sure_to_fail_only_if_nothing_is_required() {
    let wheel = |required: &str, modules: &str| {
        let headers = required.split_whitespace().map(|name| format!("Requires-Dist: {name}\n"));
        let wheel = plain().with_headers(&headers.collect::<String>());
        wheel.file("demo/__init__.py", format!("import {modules}"))
    };
    for (old, new, module, severity) in [
        (("moon-kit", "os"), ("moon-kit", "mkit"), "", ""),
        (("moon-kit", "mkit"), ("", "mkit"), "mkit", "high"),
        (("moon", "moon, tides"), ("", "moon, tides"), "moon", "high"),
        (("moon", "moon"), ("moon", "moon, packaging"), "packaging", "medium"),
        (("moon", "luna"), ("", "luna"), "luna", "medium"),
        (("moon sun", "luna, sun"), ("sun", "luna, sun"), "luna", "low"),
        (("moon sun", "luna, sun"), ("moon", "luna"), "", ""),
    ] {
        let expected = format!("{severity} undeclared-import:{module}");
        let expected = if module.is_empty() { "" } else { &expected };
        check(&wheel(old.0, old.1), &wheel(new.0, new.1), expected);
    }
}
