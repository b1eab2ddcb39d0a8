//! What isn't a wheel gets one error with the file, the cause and the way out.

use insta::assert_snapshot;
use proptest::prelude::*;
use whldiff::{Format, Options};

use crate::support::builder::WheelBuilder;
use crate::support::raw_zip::{RawMember, wheel, zip};
use crate::support::run::{Outcome, Scene};
use crate::support::seeded;

#[test]
fn each_kind_of_wrong_file_is_named() {
    let good = WheelBuilder::demo().bytes();
    let holding_a_zip = wheel(&[RawMember::stored("inner.zip", &good)]);
    let files: [(&str, Vec<u8>); 9] = [
        ("page.whl", b"\n<!DOCTYPE html><title>404</title>".into()),
        ("cut.whl", good[..good.len() - 30].into()),
        ("cut-after-inner-zip.whl", holding_a_zip[..good.len() + 60].into()),
        ("lfs.whl", b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n".into()),
        ("tar.whl", b"\x1f\x8b\x08\0\0\0\0\0".into()),
        ("sdist.whl", zip(&[RawMember::stored("demo-1.0/PKG-INFO", "")])),
        ("demo.egg", zip(&[RawMember::stored("EGG-INFO/PKG-INFO", "")])),
        ("photos.whl", zip(&[RawMember::stored("cat.jpg", "")])),
        ("locked.whl", wheel(&[RawMember::stored("a.py", "x").both(|header| header.flags = 1)])),
    ];
    let errors = files.map(|(name, bytes)| {
        let scene = Scene::of_files([("good.whl", good.clone()), (name, bytes)]);
        let outcome = Outcome::of(scene.command().args(["good.whl", name]));
        assert_eq!((outcome.code, outcome.text()), (2, ""));
        outcome.stderr
    });
    assert_snapshot!(errors.concat(), @"
    error: page.whl is a web page, not a wheel
      hint: the server probably sent an error or a login page; open it to see, then download the wheel again
    error: cut.whl is cut short: the end of the zip is missing
      hint: download it again
    error: cut-after-inner-zip.whl is cut short: the end of the zip is missing
      hint: download it again
    error: lfs.whl is a Git LFS pointer, not the wheel itself
      hint: run `git lfs pull`
    error: tar.whl is named as a wheel, but is a source archive
      hint: give it back its own ending, such as .tar.gz or .zip
    error: sdist.whl is named as a wheel, but is a source archive
      hint: give it back its own ending, such as .tar.gz or .zip
    error: demo.egg is an egg, not a wheel
      hint: convert it with `wheel convert demo.egg`
    error: photos.whl is a zip but not a wheel: it has no .dist-info folder at its root
      hint: give a .whl file, such as one from `pip download --no-deps NAME`
    error: locked.whl holds an encrypted member, a.py
      hint: installers can't read it either; get a wheel without a password
    ");
}

#[test]
#[cfg(target_os = "linux")]
fn unreadable_inputs_and_full_disks_are_named() {
    let scene = Scene::new(&WheelBuilder::demo(), &WheelBuilder::demo());
    // A link to itself is unreadable even for root.
    std::os::unix::fs::symlink("loop.whl", scene.path("loop.whl")).unwrap();
    let full = std::fs::File::create("/dev/full").unwrap();
    let outcomes = [
        Outcome::of(scene.command().args(["loop.whl", "loop.whl"])),
        Outcome::of(scene.command().args(["/dev/null", "/dev/null"])),
        scene.run(&["-o", "/dev/full"]),
        Outcome::of(scene.command().args(scene.wheels()).stdout(full)),
    ];
    assert_snapshot!(outcomes.map(|outcome| outcome.transcript()).join("\n"), @"
    error: loop.whl cannot be read: Too many levels of symbolic links (os error 40)
      hint: check the path and its permissions
    exit 2
    error: /dev/null is a pipe or device, and a zip is read from its end
      hint: save it to a file first
    exit 2
    error: cannot write /dev/full: No space left on device (os error 28)
      hint: free some space, or write to another disk
    exit 2
    error: cannot write to standard output: No space left on device (os error 28)
      hint: free some space, or write to another disk
    exit 2
    ");
}

fn valid_wheels() -> Vec<Vec<u8>> {
    let wheel = WheelBuilder::demo()
        .with_record()
        .file("demo/a.py", "def f(x):\n    return x\n".repeat(5))
        .file("demo/b.so", [0; 99]);
    let methods = [zip::CompressionMethod::Stored, zip::CompressionMethod::Bzip2];
    [wheel.bytes(), wheel.streamed_bytes()]
        .into_iter()
        .chain(methods.map(|method| wheel.with_method(method).bytes()))
        .collect()
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn no_mutation_or_cut_causes_a_panic(
        valid in prop::sample::select(valid_wheels()),
        changes in prop::collection::vec((any::<prop::sample::Index>(), prop_oneof![Just(0), Just(255), any::<u8>()]), 1..5),
        cut in prop::option::weighted(0.2, any::<prop::sample::Index>()),
    ) {
        let mut mutated = valid.clone();
        changes.into_iter().for_each(|(at, byte)| mutated[at.index(valid.len())] = byte);
        mutated.truncate(cut.map_or(valid.len(), |at| at.index(valid.len())));
        let scene = Scene::of_files([("old.whl", valid), ("new.whl", mutated)]);
        let [old, new] = scene.wheels();
        match whldiff::compare(old, new, &Options::default()) {
            Ok(comparison) => for format in [Format::Text, Format::Json, Format::Html, Format::Patch] {
                comparison.render(format, std::io::sink()).unwrap();
            },
            Err(error) => prop_assert!(error.to_string().contains("new.whl") && error.hint().is_some()),
        }
    }
}
