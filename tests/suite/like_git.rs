//! Generated wheels, against git and against the laws of a diff.

use proptest::prelude::*;
use proptest::sample::select;

use crate::support::builder::WheelBuilder;
use crate::support::git::{Oracle, files_of};
use crate::support::run::{Scene, whldiff};
use crate::support::seeded;

/// Few enough to repeat, which is what makes a diff ambiguous.
const LINES: &[&str] = &[
    "def f():\n",
    "class A:\n",
    "    return x\n",
    "    return  x \n",
    "\treturn x\n",
    "        x += 1\n",
    "    if x:\n",
    "\n",
    "\n",
    "  \n",
    "# note\n",
    "# other note\n",
    "x = 1\r\n",
    "x = 1\n",
    "x=1\n",
    ")\n",
    "a b c d\n",
    "a B c\n",
];

fn line() -> impl Strategy<Value = String> {
    prop_oneof![4 => select(LINES).prop_map(str::to_owned), 1 => (0..40).prop_map(|n| format!("value = {n}\n"))]
}

/// A text, and the same text after a few edits. Either may lack its final newline.
fn revision() -> impl Strategy<Value = [String; 2]> {
    let edit = (any::<prop::sample::Index>(), 0..4usize, prop::collection::vec(line(), 0..4));
    let parts =
        (prop::collection::vec(line(), 0..60), prop::collection::vec(edit, 0..6), [0..8, 0..8]);
    parts.prop_map(|(old, edits, endings)| {
        let mut new = old.clone();
        for (at, removed, added) in edits {
            let at = at.index(new.len() + 1);
            new.splice(at..(at + removed).min(new.len()), added);
        }
        [(old, endings[0]), (new, endings[1])]
            .map(|(lines, ending)| lines.concat() + if ending == 0 { "end" } else { "" })
    })
}

fn wheels(names: impl Fn(usize, usize) -> String, revisions: &[[String; 2]]) -> Scene {
    let [old, new] = [0, 1].map(|side| {
        let files = revisions.iter().enumerate();
        files.fold(WheelBuilder::demo(), |wheel, (index, texts)| {
            wheel.file(&names(side, index), &texts[side])
        })
    });
    Scene::new(&old, &new)
}

fn in_place(_side: usize, index: usize) -> String {
    format!("demo/{index:02}.py")
}

fn assert_same_patch(scene: &Scene, git: &Oracle, flags: &[&str]) {
    let ours = files_of(&scene.run(&[&["--format", "patch"], flags].concat()).stdout);
    let theirs = files_of(&git.diff(flags));
    assert_eq!(ours.keys().collect::<Vec<_>>(), theirs.keys().collect::<Vec<_>>(), "{flags:?}");
    for (file, patch) in ours {
        assert!(patch == theirs[&file], "{flags:?}\nours:\n{patch}\ngit's:\n{}", theirs[&file]);
    }
}

proptest! {
    #![proptest_config(proptest::test_runner::Config { max_shrink_iters: 0, ..seeded(12) })]

    #[test]
    fn hunks_are_gits(revisions in prop::collection::vec(revision(), 40)) {
        let scene = wheels(in_place, &revisions);
        let git = Oracle::new(&scene.wheels());
        let flag_sets: [&[&str]; 11] = [
            &[], &["-U0"], &["-U1"], &["-U9"], &["-w"], &["-b"], &["--ignore-cr-at-eol"], &["-I", "^#", "-I", "x"],
            &["-I", "note|value", "-U1"], &["--diff-algorithm=patience"], &["--diff-algorithm=minimal"],
        ];
        for flags in flag_sets {
            assert_same_patch(&scene, &git, flags);
        }
    }

    #[test]
    fn renames_are_gits(revisions in prop::collection::vec(revision(), 25)) {
        let revisions: Vec<_> = revisions.into_iter().filter(|texts| texts.iter().all(|text| !text.is_empty())).collect();
        let scene = wheels(|side, index| format!("a/{}/{}.py", ["from", "to/deep"][side], index + 10 * side), &revisions);
        let git = Oracle::new(&scene.wheels());
        for flags in [["-M"], ["-M80%"], ["-M3"], ["-M100%"], ["--no-renames"]] {
            assert_same_patch(&scene, &git, &flags);
        }
        for listing in ["--stat", "--numstat", "--name-only", "--name-status"] {
            prop_assert_eq!(scene.run(&[listing]).text().to_owned(), String::from_utf8(git.diff(&[listing])).unwrap());
        }
    }

    #[test]
    fn word_diffs_are_gits(revisions in prop::collection::vec(revision(), 20)) {
        let revisions: Vec<_> = revisions.into_iter().map(|texts| texts.map(|text| text.replace('\r', ""))).collect();
        let scene = wheels(in_place, &revisions);
        let git = Oracle::new(&scene.wheels());
        let headers = regex::Regex::new(r"(?m)^(diff --git|index |--- a|\+\+\+ b|demo .*whl$).*\n|\ndemo/.* CHANGED\n").unwrap();
        for flag in ["--word-diff", "--word-diff=porcelain"] {
            let [ours, theirs] = [scene.run(&[flag, "--sections=hunks"]).stdout, git.diff(&[flag])]
                .map(|output| headers.replace_all(std::str::from_utf8(&output).unwrap(), "").into_owned());
            prop_assert_eq!(ours, theirs);
        }
    }

    #[test]
    fn applying_the_hunks_gives_the_new_text(revisions in prop::collection::vec(revision(), 40)) {
        let scene = wheels(|side, index| format!("demo/{}.py", index + 5 * side), &revisions);
        let git = Oracle::new(&scene.wheels());
        for flag in ["-U3", "-U0", "--diff-algorithm=histogram", "--diff-algorithm=patience"] {
            prop_assert_eq!(git.left_after(&scene.run(&["--format=patch", flag]).stdout), "");
        }
    }

    #[test]
    fn a_wheel_against_itself_is_empty(contents in prop::collection::vec(any::<Vec<u8>>(), 0..20)) {
        let files = contents.iter().enumerate();
        let wheel = files.fold(WheelBuilder::demo().with_record(), |wheel, (index, content)| wheel.file(&index.to_string(), content));
        let repacked = wheel.with_method(zip::CompressionMethod::Stored);
        prop_assert_eq!(whldiff(&wheel, &wheel, &["--numstat", "--exit-code"]), "");
        prop_assert_eq!(whldiff(&wheel, &repacked, &["--numstat", "--exit-code"]), "");
    }
}

#[test]
fn modes_binaries_empty_files_and_odd_names_are_written_as_git_writes_them() {
    let old = WheelBuilder::demo()
        .file("mode", "x\n")
        .file("data.bin", b"\0old")
        .file("gone.bin", b"\0gone")
        .file("a b", "1\n")
        .file("moved.bin", b"\0same");
    let new = (old.clone().without("gone.bin").without("moved.bin"))
        .executable("mode", "x\n")
        .file("data.bin", b"\0newer")
        .file("a b", "2\n")
        .file("empty", "")
        .file("ré/\"q\".py", "1\n")
        .file("sub/moved.bin", b"\0same")
        .file(&"long/".repeat(30).replace("/", "/x"), "line\n".repeat(300));
    let scene = Scene::new(&old, &new);
    let git = Oracle::new(&scene.wheels());
    assert_same_patch(&scene, &git, &[]);
    for listing in ["--stat", "--numstat", "--name-status"] {
        assert_eq!(scene.run(&[listing]).text(), String::from_utf8(git.diff(&[listing])).unwrap());
    }
}

#[test]
fn a_patch_with_binary_files_is_gits_and_applies_without_them() {
    let old = WheelBuilder::demo().file("a.bin", "\0a").file("b.bin", "\0b").file("z.py", "1\n");
    let new = old.clone().file("a.bin", "\0c").without("b.bin").file("c.bin", "\0new");
    let scene = Scene::new(&old, &new.file("z.py", "2\n"));
    let (git, patch) = (Oracle::new(&scene.wheels()), scene.run(&["--format=patch"]));
    let binaries = String::from_utf8(git.diff(&["--", "*.bin"])).unwrap();
    assert!(patch.text().starts_with(&binaries), "{}", patch.text());
    assert_eq!(git.left_after_excluding(&patch.stdout, &["*.bin"]), "a.bin\nb.bin\nc.bin\n");
}

#[test]
fn gits_flags_for_lists_give_gits_bytes() {
    let lines = |count| (0..count).map(|number| format!("line {number}\n")).collect::<String>();
    let old = WheelBuilder::demo().file("a/changed.py", lines(3)).file("b/gone.py", "x\n");
    let new = old.clone().file("a/changed.py", lines(90)).without("b/gone.py");
    let scene = Scene::new(
        &old.file("c/from.py", "moved\n"),
        &new.file("c/to.py", "moved\n").file("d/a long näme in a folder.py", "y\n"),
    );
    let git = Oracle::new(&scene.wheels());
    for flags in [
        "--stat=50",
        "--stat=120,12",
        "--stat=60,0,2",
        "--shortstat",
        "--numstat -z",
        "--name-status -z",
        "--name-only -z -p",
        "--name-status --diff-filter=AD",
        "--name-status --diff-filter=mr",
        "--name-status --diff-filter=A --diff-filter=D",
        "--shortstat --diff-filter=CT",
        "--stat -p",
        "--numstat -u --patience",
        "--shortstat -p --patience --histogram",
    ] {
        let flags: Vec<&str> = flags.split(' ').collect();
        let theirs = String::from_utf8(git.diff(&flags)).unwrap();
        let theirs: String =
            theirs.split_inclusive('\n').filter(|line| !line.starts_with("index ")).collect();
        assert_eq!(scene.run(&flags).transcript(), theirs, "{flags:?}");
    }
    assert_eq!(scene.run(&["-p"]).text(), scene.run(&[]).text());
    assert_eq!(scene.run(&["--color-words"]).text(), scene.run(&["--word-diff=color"]).text());
    let options = scene.run(&["--format=json", "--histogram", "--patience"]).json();
    assert_eq!(options["options"]["algorithm"], "patience");
    assert_eq!(scene.run(&["--diff-filter=Z"]).code, 2);
}
