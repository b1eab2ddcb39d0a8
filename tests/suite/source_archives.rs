//! A tar or a zip of a source tree as a side.

use std::io::Write;
use std::process::Command;

use insta::assert_snapshot;
use proptest::prelude::*;
use tar::EntryType;

use crate::support::run::{Outcome, Scene};
use crate::support::seeded;

/// A member's type, its name, and its data or target.
type Member<'a> = (EntryType, &'a str, &'a str);

const PKG_INFO: Member = (EntryType::Regular, "demo-1/PKG-INFO", "Name: Demo\nVersion: 1\n");
const MODULE: Member = (EntryType::Regular, "demo-1/src/demo/__init__.py", "x = 1\n");

fn tar(members: &[Member]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for &(kind, name, text) in members {
        let mut header = tar::Header::new_ustar();
        // `set_path` refuses the names that some tests need.
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_entry_type(kind);
        header.set_mode(0o644);
        let is_link = kind.is_symlink() || kind.is_hard_link();
        if is_link {
            header.set_link_name_literal(text).unwrap();
        }
        let data = if is_link { "" } else { text };
        header.set_size(data.len() as u64);
        header.set_cksum();
        builder.append(&header, data.as_bytes()).unwrap();
    }
    builder.into_inner().unwrap()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn compressed(bytes: &[u8]) -> [Vec<u8>; 3] {
    let mut bzip2 = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    bzip2.write_all(bytes).unwrap();
    let mut xz =
        lzma_rust2::XzWriter::new(Vec::new(), lzma_rust2::XzOptions::with_preset(0)).unwrap();
    xz.write_all(bytes).unwrap();
    [gzip(bytes), bzip2.finish().unwrap(), xz.finish().unwrap()]
}

fn against_plain(new: Vec<u8>, arguments: &[&str]) -> Outcome {
    let scene = Scene::of_files([("old.tar", tar(&[PKG_INFO, MODULE])), ("new.tar", new)]);
    Outcome::of(scene.command().args(["old.tar", "new.tar"]).args(arguments))
}

#[test]
fn every_packing_of_a_tree_gives_the_same_rows() {
    let edited = (MODULE.0, MODULE.1, "x = 1\ny = 2\n");
    let plain = tar(&[(EntryType::Directory, "demo-1/", ""), PKG_INFO, edited]);
    let renamed = |top: &str| {
        let names = [PKG_INFO, edited].map(|member| member.1.replace("demo-1/", top));
        tar(&[(PKG_INFO.0, &names[0], PKG_INFO.2), (edited.0, &names[1], edited.2)])
    };
    let mut packings = vec![renamed(""), renamed("./"), renamed("./other/"), plain.clone()];
    let halves = compressed(&plain[..700]).into_iter().zip(compressed(&plain[700..]));
    packings.extend(halves.map(|(first, second)| [first, second].concat()));
    packings.extend(compressed(&plain));
    packings.extend(compressed(&plain).map(|packed| [packed, vec![0; 1024]].concat()));
    for (index, packing) in packings.into_iter().enumerate() {
        let outcome = against_plain(packing, &["--numstat"]);
        assert_eq!(
            (outcome.text(), &*outcome.stderr),
            ("1\t0\tsrc/demo/__init__.py\n", ""),
            "{index}"
        );
    }
}

#[test]
#[cfg(unix)]
fn what_git_archives_is_the_same_in_every_form() {
    let scene = Scene::empty();
    scene.write("pyproject.toml", "[project]\nname = 'My.Demo'\nversion = '2'\n");
    scene.write(&format!("demo/{}/é.py", "long".repeat(50)), "x = 1\n");
    std::os::unix::fs::symlink("../".repeat(50), scene.path("demo/link")).unwrap();
    let git = |arguments: &str| {
        let mut git = Command::new("git");
        git.current_dir(scene.path("")).env("GIT_CONFIG_GLOBAL", "/dev/null");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.invalid"]);
        assert!(git.args(arguments.split(' ')).output().unwrap().status.success(), "{arguments}");
    };
    ["init", "add .", "commit -m one", "archive -o a.tar HEAD"].into_iter().for_each(git);
    for (name, prefix) in [("b.zip", ""), ("c.zip", "demo-2/"), ("d.tar.gz", "demo/")] {
        git(&format!("archive -o {name} --prefix={prefix} HEAD"));
        let json = Outcome::of(scene.command().args(["a.tar", name, "--format=json"])).json();
        assert_eq!(json["files"], serde_json::json!([]), "{name}");
        assert_eq!(json["warnings"], serde_json::json!([]), "{name}");
        let identity = ["kind", "name", "version"].map(|key| json["new"][key].as_str().unwrap());
        assert_eq!(identity, ["source", "my-demo", "2"]);
    }
}

#[test]
fn a_link_holds_its_target_and_is_not_followed() {
    let soft = (EntryType::Symlink, "demo-1/soft", "PKG-INFO");
    let hard = (EntryType::Link, "demo-1/hard", "demo-1/src/demo/__init__.py");
    let outcome = against_plain(tar(&[PKG_INFO, MODULE, soft, hard]), &["--format=patch"]);
    let added: Vec<&str> = outcome.text().lines().filter(|line| line.starts_with('+')).collect();
    assert_eq!(added, ["+++ b/hard", "+src/demo/__init__.py", "+++ b/soft", "+PKG-INFO"]);
}

#[test]
fn oddities_get_the_warnings_of_a_zip() {
    let with = |member| tar(&[PKG_INFO, MODULE, member]);
    for (archive, code) in [
        (with((MODULE.0, MODULE.1, "x = 2\n")), "differing-duplicates"),
        (with((MODULE.0, "demo-1/../../a.py", "")), "unsafe-name"),
        (with((MODULE.0, "demo-1/pyproject.toml", "[")), "missing-metadata"),
        ([tar(&[PKG_INFO]), tar(&[MODULE])].concat(), "stray-bytes"),
    ] {
        let json = against_plain(archive, &["--format=json"]).json();
        assert_eq!(json["warnings"][0]["code"], code);
    }
}

#[test]
fn a_damaged_or_ambiguous_archive_is_refused() {
    let good = tar(&[PKG_INFO, MODULE]);
    let mut wrong_crc = gzip(&good);
    let crc = wrong_crc.len() - 8;
    wrong_crc[crc] ^= 1;
    let mut wrong_header = good.clone();
    wrong_header[1024] ^= 1;
    let archives = [
        good[..1024].to_vec(),
        good[..1540].to_vec(),
        gzip(&good)[..60].to_vec(),
        wrong_crc,
        wrong_header,
        gzip(b"some text"),
        gzip(&tar(&[])),
        tar(&[(EntryType::Fifo, "pipe", "")]),
        tar(&[(EntryType::Directory, "a/", "data")]),
        tar(&[(EntryType::XGlobalHeader, "g", "10 path=a\n"), MODULE]),
        tar(&[(EntryType::XHeader, "x", "10 path=a\n10 path=b\n"), MODULE]),
        tar(&[
            (EntryType::GNULongName, "l", "a"),
            (EntryType::XHeader, "x", "10 path=b\n"),
            MODULE,
        ]),
    ];
    let errors = archives.map(|archive| {
        let outcome = against_plain(archive, &[]);
        assert_eq!((outcome.code, outcome.text()), (2, ""));
        outcome.stderr.lines().next().unwrap().to_owned()
    });
    assert_snapshot!(errors.join("\n"), @"
    error: new.tar is cut short: the end of the archive is missing
    error: new.tar is cut short: the end of the archive is missing
    error: new.tar is cut short: the end of the archive is missing
    error: new.tar is damaged: corrupt gzip stream does not have a matching checksum
    error: new.tar is damaged: archive header checksum mismatch
    error: new.tar is compressed, but is not a tar archive
    error: new.tar holds no files
    error: new.tar holds pipe, which is no plain file, folder or link
    error: new.tar could unpack differently in different installers: a/ is a folder or a link, yet holds data
    error: new.tar could unpack differently in different installers: a global header sets every member's path
    error: new.tar could unpack differently in different installers: a has two values for its path
    error: new.tar could unpack differently in different installers: a has two values for its path
    ");
}

fn valid_archives() -> Vec<Vec<u8>> {
    let plain = tar(&[PKG_INFO, (EntryType::XHeader, "x", "10 size=6\n"), MODULE]);
    compressed(&plain).into_iter().chain([plain]).collect()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_mutation_causes_a_panic(
        valid in prop::sample::select(valid_archives()),
        at in any::<prop::sample::Index>(),
        byte in any::<u8>(),
    ) {
        let mut mutated = valid.clone();
        mutated[at.index(valid.len())] = byte;
        let scene = Scene::of_files([("old.tar", valid), ("new.tar", mutated)]);
        match whldiff::compare(scene.path("old.tar"), scene.path("new.tar"), &whldiff::Options::default()) {
            Ok(comparison) => comparison.render(whldiff::Format::Text, std::io::sink()).unwrap(),
            Err(error) => prop_assert_eq!(error.kind(), whldiff::ErrorKind::Input),
        }
    }
}
