use std::io::Read;
use std::process::Stdio;

use insta::assert_snapshot;

use crate::support::builder::WheelBuilder;
use crate::support::run::{Outcome, Scene, command, examples, on_paths, whldiff};

fn one_change() -> Scene {
    let old = WheelBuilder::demo().file("a.py", "old\n");
    Scene::new(&old, &old.clone().file("a.py", "new\n"))
}

#[test]
fn exit_codes_gate_only_when_asked() {
    let scene = one_change();
    assert_eq!(scene.run(&[]).code, 0);
    assert_eq!(scene.run(&["--exit-code"]).code, 1);
    assert_eq!(scene.run(&["--quiet"]).transcript(), "exit 1");
    assert_eq!(scene.run(&["--quiet", "--exclude", "a.py"]).transcript(), "");
}

#[test]
fn paths_and_exclusions_narrow_the_rows() {
    let names = ["a/b/c.py", "a/b/d.txt", "a/bb.py", "a/[x].py", "tests/e.py", "a/tests/f.py"];
    let new = names.iter().fold(WheelBuilder::demo(), |wheel, name| wheel.file(name, name));
    let shown = |arguments: &[&str]| {
        whldiff(&WheelBuilder::demo(), &new, &[&["--name-only"], arguments].concat())
            .replace('\n', " ")
    };
    assert_eq!(shown(&["--", "a/b"]), "a/b/c.py a/b/d.txt ");
    assert_eq!(shown(&["--", "./a/b/", "tests"]), "a/b/c.py a/b/d.txt tests/e.py ");
    assert_eq!(shown(&["--", "*.txt", "a/[x].py"]), "a/[x].py a/b/d.txt ");
    assert_eq!(shown(&["--exclude", "tests", "--exclude", "a/b*"]), "a/[x].py ");
    assert_eq!(shown(&["--exclude", "*.py", "--", "a"]), "a/b/d.txt ");
    assert_eq!(shown(&["--", "typo"]), "warning: typo matches no file in either wheel ");
}

#[test]
fn one_run_writes_several_formats() {
    let scene = one_change();
    assert_eq!(
        scene.run(&["-o", "r.json", "-o", "r.html", "-o", "r.patch", "-o", "r.log"]).transcript(),
        ""
    );
    for (file, format) in
        [("r.json", "json"), ("r.html", "html"), ("r.patch", "patch"), ("r.log", "text")]
    {
        assert!(scene.read(file) == scene.run(&["--format", format]).text(), "{file}");
    }
}

#[test]
fn an_existing_output_survives_a_failure() {
    let scene = Scene::of_files([("a.whl", WheelBuilder::demo().bytes()), ("b.whl", Vec::new())]);
    scene.write("report.txt", "precious");
    assert_eq!(scene.run(&["-o", "report.txt"]).code, 2);
    assert_eq!(scene.read("report.txt"), "precious");
    assert_eq!(std::fs::read_dir(scene.path("")).unwrap().count(), 3, "a temporary file was left");
}

#[test]
fn bad_flags_are_explained() {
    let scene = one_change();
    let runs: [&[&str]; 6] = [
        &["-o", "new/../old/demo-1.0-py3-none-any.whl"],
        &["-o", "missing/r.txt"],
        &["-I", "("],
        &["--exclude", "a["],
        &["--stat", "--format", "json"],
        &["stray"],
    ];
    assert_snapshot!(runs.map(|arguments| scene.run(arguments).transcript()).join("\n"), @"
    error: -o new/../old/demo-1.0-py3-none-any.whl would overwrite an input
      hint: choose another name
    exit 2
    error: cannot write missing/r.txt: No such file or directory (os error 2)
      hint: create its folder first
    exit 2
    error: -I ( is no regular expression: unclosed group
      hint: put a backslash before a character that you mean literally
    exit 2
    error: a[ is no glob: unclosed character class; missing ']'
      hint: write a literal [ or { as [[] or [{]
    exit 2
    error: --stat applies only to text output
      hint: drop it, or use --format text
    exit 2
    error: cannot tell what to compare from: old/demo-1.0-py3-none-any.whl new/demo-1.0-py3-none-any.whl stray
      hint: paths to show go after `--`: run `whldiff old/demo-1.0-py3-none-any.whl new/demo-1.0-py3-none-any.whl -- stray`
    exit 2
    ");
}

#[test]
fn a_missing_empty_or_non_zip_input_is_one_error() {
    let scene = Scene::of_files([("empty.whl", Vec::new()), ("text.whl", b"hello".into())]);
    let errors = ["missing.whl", "empty.whl", "text.whl"]
        .map(|name| Outcome::of(scene.command().args([name, name])).transcript());
    assert_snapshot!(errors.join("\n"), @"
    error: missing.whl does not exist
      hint: check the path
    exit 2
    error: empty.whl is empty
      hint: download it again
    exit 2
    error: text.whl is not a zip or tar archive
      hint: give a wheel, a folder, or a source tree as .zip, .tar, .tar.gz, .tar.bz2 or .tar.xz
    exit 2
    ");
}

#[test]
fn a_forgotten_lock_or_history_flag_is_suggested() {
    let scene = Scene::of_files([("old.txt", b"a==1\n".into()), ("uv.lock", b"a==2\n".into())]);
    scene.write("text.whl", "hello");
    let lines =
        ["old.txt uv.lock", "./old.txt ./uv.lock", "text.whl ./old.txt", "a 1.0..2.0", "a ..2.0"];
    let run = |line: &str| Outcome::of(scene.command().arg("--no-index").args(line.split(' ')));
    assert_snapshot!(lines.map(|line| run(line).transcript()).join("\n"), @"
    error: old.txt is not a zip or tar archive
      hint: for two lock or requirements files, run `whldiff --lock old.txt uv.lock --no-index`
    exit 2
    error: ./old.txt is not a zip or tar archive
      hint: for two lock or requirements files, run `whldiff --lock ./old.txt ./uv.lock --no-index`
    exit 2
    error: text.whl is not a zip or tar archive
      hint: give a wheel, a folder, or a source tree as .zip, .tar, .tar.gz, .tar.bz2 or .tar.xz
    exit 2
    error: 1.0..2.0 is a range, not one version of a
      hint: for each release, run `whldiff --history a 1.0..2.0 --no-index`; for the two ends, `whldiff a 1.0 2.0 --no-index`
    exit 2
    error: ..2.0 is a range, not one version of a
      hint: for each release, run `whldiff --history a ..2.0 --no-index`
    exit 2
    ");
    let piped = Outcome::of(&mut scene.shell("whldiff --no-index <(echo a==1) uv.lock"));
    assert!(piped.stderr.contains("--lock OLD NEW"), "{}", piped.stderr);
}

#[test]
fn text_in_a_file_named_as_a_table_is_warned_of() {
    let scene = one_change();
    assert_eq!(
        scene.run(&["-o", "rows.parquet"]).stderr,
        "warning: rows.parquet will hold plain text; for rows, write a .csv or .ndjson file\n"
    );
    assert_eq!(scene.run(&["-o", "rows.tsv", "--format=csv"]).stderr, "");
    assert_eq!(scene.run(&["-o", "rows.txt"]).stderr, "");
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let scene = Scene::new(
        &WheelBuilder::demo(),
        &WheelBuilder::demo().file("big.txt", "line\n".repeat(500_000)),
    );
    let mut child = command()
        .args(scene.wheels())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}

/// Runs a shell line on a terminal, with `$WHLDIFF` set to the command and its two wheels.
#[cfg(target_os = "linux")]
pub fn on_terminal(scene: &Scene, line: &str) -> String {
    let [old, new] = scene.wheels();
    let mut script = std::process::Command::new("script");
    script.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("TERM", "xterm");
    script.env(
        "WHLDIFF",
        format!("{} {} {}", env!("CARGO_BIN_EXE_whldiff"), old.display(), new.display()),
    );
    Outcome::of(script.args(["--quiet", "--command", line, "/dev/null"]))
        .text()
        .replace("\r\n", "\n")
}

#[test]
#[cfg(target_os = "linux")]
fn a_terminal_gets_colour_and_a_pager() {
    let scene = one_change();
    assert_eq!(on_terminal(&scene, "PAGER='sed s/^/$LESS:/' $WHLDIFF --name-only"), "FRX:a.py\n");
    assert_eq!(on_terminal(&scene, "PAGER=false $WHLDIFF --name-only --no-pager"), "a.py\n");
    assert!(on_terminal(&scene, "PAGER=cat $WHLDIFF").contains("\x1b[32m"));
    assert!(!on_terminal(&scene, "PAGER=cat NO_COLOR=1 $WHLDIFF").contains('\x1b'));
    assert!(
        on_terminal(&scene, "PAGER=no-such-pager $WHLDIFF")
            .contains("cannot start the pager no-such-pager")
    );
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(
            Outcome::of(command().args(["--completions", shell])).text().contains("name-status")
        );
    }
}

#[test]
fn the_short_help_fits_one_screen_and_its_flags_are_real() {
    let [short, long] = ["-h", "--help"].map(|flag| Outcome::of(command().arg(flag)));
    assert_eq!((short.code, long.code), (0, 0));
    assert!(short.text().lines().count() < 24, "{}", short.text());
    assert!(short.text().lines().all(|line| line.len() < 80), "{}", short.text());
    let flag = regex::Regex::new(r"(?m)^  (-\w,|   ) --[a-z-]+").unwrap();
    let flags: Vec<&str> = flag.find_iter(short.text()).map(|found| found.as_str()).collect();
    assert_eq!(flags.len(), 10);
    for flag in flags {
        assert!(long.text().contains(flag), "{flag}");
    }
    let bare = Outcome::of(&mut command());
    assert_eq!((bare.code, bare.stderr.as_str()), (2, short.text()));
}

#[test]
fn the_long_help_has_each_flag_under_a_task_and_the_short_ones_examples() {
    let [short, long] = ["-h", "--help"].map(|flag| Outcome::of(command().arg(flag)));
    let part = |help: &Outcome, heading: &str| -> Vec<String> {
        let lines = help.text().split_once(heading).unwrap().1.lines();
        lines.take_while(|line| !line.is_empty()).map(str::to_owned).collect()
    };
    assert_eq!(part(&long, "\nOptions:\n").len(), 2, "only --help and --version have no task");
    let synonyms = Vec::from_iter(long.text().lines().filter(|line| line.contains("--histogram")));
    assert!(matches!(synonyms[..], [line] if line.contains("--no-color")), "{synonyms:?}");
    // Another test runs the examples of --help.
    let [few, all] = [&short, &long].map(|help| part(help, "Examples:\n"));
    assert!(few.len() == 4 && few.iter().all(|example| all.contains(example)), "{few:?}");
}

#[test]
fn the_manual_names_every_flag() {
    let help = on_paths(&examples(), &["--help"]);
    let pages =
        ["docs", "docs/reference"].into_iter().flat_map(|it| std::fs::read_dir(it).unwrap());
    let pages = pages.map(|page| std::fs::read_to_string(page.unwrap().path()));
    let manual: String = pages.flatten().collect();
    let flags = regex::Regex::new(r"(?m)^  (?:-\w,|   ) (--[a-z-]+)").unwrap();
    let flags: Vec<&str> =
        flags.captures_iter(help.text()).map(|flag| flag.extract::<1>().1[0]).collect();
    assert!(flags.len() > 20);
    assert_eq!(
        flags.into_iter().filter(|flag| !manual.contains(flag)).collect::<Vec<_>>(),
        [""; 0]
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_descriptor_is_written_to_and_not_replaced() {
    let scene = one_change();
    scene.write("log", "kept\n");
    let log = std::fs::File::options().append(true).open(scene.path("log")).unwrap();
    Outcome::of(
        command().args(scene.wheels()).args(["--name-only", "-o", "/dev/stdout"]).stdout(log),
    );
    assert_eq!(scene.read("log"), "kept\na.py\n");
}
