use std::process::Command;

use insta::assert_snapshot;

use crate::support::builder::WheelBuilder;
use crate::support::corpus::{sha256_hex, tool};
use crate::support::index_server::IndexServer;
use crate::support::run::{Outcome, Scene};

fn wheels() -> Vec<WheelBuilder> {
    let release = |(name, version): (&str, &str)| {
        WheelBuilder::new(name, version)
            .with_record()
            .file(&format!("{name}.py"), format!("def f{}(): ...\n", &version[..1]))
    };
    [
        ("up_pkg", "1.0"),
        ("up_pkg", "2.0"),
        ("down", "1.0"),
        ("down", "1.1"),
        ("same", "1.0"),
        ("gone", "1.0"),
        ("fresh", "1.0"),
    ]
    .map(release)
    .into()
}

fn shelf() -> Scene {
    let scene = Scene::empty();
    wheels().iter().for_each(|wheel| drop(wheel.write_into(&scene.path("wheels"))));
    scene
}

fn lock(old: impl AsRef<[u8]>, new: impl AsRef<[u8]>, flags: &[&str]) -> Outcome {
    let scene = shelf();
    scene.write("old", old);
    scene.write("new", new);
    scene.write("base.txt", "-r new\nSAME == 1");
    Outcome::of(
        scene.command().args(["--lock", "old", "new", "--no-index", "-f", "wheels"]).args(flags),
    )
}

const OLD: &str = "up-pkg==1.0\ndown==1.1\nsame==1.0\ngone==1.0\n";
const NEW: &str = "up-pkg==2.0\ndown==1.0\nsame==1.0\nfresh==1.0\n";

#[test]
fn an_upgrade_is_one_table_with_gates_across_it() {
    assert_snapshot!(lock(OLD, NEW, &["--fail-on=new-dependency,breaking", "--allow=object-removed:up_pkg.f1"]).transcript(), @r#"
    Failed the gate `new-dependency` on 1 item, with 1 accepted.
      - `fresh 1.0`: The lock adds this package
    To accept, add these entries to `allow` under `[tool.whldiff]`:
      allow = ["dependency-added:fresh"]

    4 updates, 1 with breaking changes

    Package  Version    Changed         Notes
    fresh    1.0                        fails `new-dependency`, added
    up-pkg   1.0 → 2.0  5 files, +6 -6  1 accepted, 1 breaking change
    down     1.1 → 1.0  4 files, +5 -5  downgraded
    gone     1.0                        removed
    failed new-dependency: dependency-added:fresh
    exit 1
    "#);
}

#[test]
fn a_file_as_people_save_it_gives_the_same_rows() {
    let hash = sha256_hex(&wheels()[1].bytes());
    let typed = format!(
        "# top\r\nUp_Pkg[x] == 2.0 ; os_name != 'x' \\\r\n  --hash=sha256:{hash}\r\n    # via a\r\n\r\n--pre\r\nDOWN===1.0  # why\r\n-r base.txt\r\nfresh (==1.0)"
    );
    let utf16: Vec<u8> =
        [0xFEFF].into_iter().chain(typed.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    assert_eq!(
        lock(format!("\u{feff}{OLD}"), utf16, &[]).transcript(),
        lock(OLD, NEW, &[]).transcript()
    );
}

#[test]
fn what_is_no_release_says_why() {
    let new = "up-pkg>=2\n-e git+https://user:secret@x.invalid/r#egg=down\n./local\n";
    assert_snapshot!(lock("up-pkg==1.0\ndown==1.1\n", new, &[]).text(), @"
    3 updates, 2 not compared

    Package  Version  Changed  Notes
    down     1.1 → ?           `source: the default index → git+https://x.invalid/r`, not compared: `down is an editable install of git+https://x.invalid/r`
    up-pkg   1.0 → ?           not compared: `up-pkg is not pinned to one version: up-pkg>=2`
    ./local  ?                 added, your own package
    ");
}

#[test]
fn structured_locks_can_repeat_a_package_or_omit_a_version() {
    let package = |name: &str, rest: &str| format!("[[package]]\nname = '{name}'\n{rest}\n");
    let root = package("app", "source = { editable = '.' }");
    let old = format!(
        "version = 1\n{root}{}{}",
        package("up-pkg", "version = '1.0'"),
        package("tool", "version = '1'\nsource = { git = 'https://x.invalid/t#aaa' }")
    );
    let versions = ["version = '1.0'", "version = '2.0'", "version = '2.0'\nextras = ['x']"]
        .map(|rest| package("up_pkg", rest))
        .concat();
    let new = format!(
        "[metadata]\n{root}{versions}{}",
        package("tool", "version = '1'\ngit = 'https://x.invalid/t'\nrevision = 'bbb'")
    );
    assert_snapshot!(lock(old, new, &[]).text(), @"
    2 updates, 1 with breaking changes, 1 not compared

    Package  Version    Changed         Notes
    up-pkg   1.0 → 2.0  5 files, +6 -6  `adds 2.0 beside 1.0`, 1 breaking change
    tool     1 → 1                      `source: https://x.invalid/t at aaa → https://x.invalid/t at bbb`, not compared: `tool is a git checkout of https://x.invalid/t at bbb`
    ");
}

#[test]
fn a_wrong_hash_or_a_broken_file_is_an_error() {
    let files = [
        format!("up-pkg==2.0 --hash=sha256:{}", "0".repeat(64)),
        "<<<<<<< HEAD".into(),
        "[[package]\n".into(),
        "[project]\n".into(),
        "-r nowhere".into(),
    ];
    assert_snapshot!(files.map(|new| lock("up-pkg==1.0", new, &["-q"]).transcript()).join("\n"), @"
    error: up_pkg-2.0-py3-none-any.whl has a hash that the lock doesn't list; check the index, or lock again
    exit 2
    error: line 1 of new is no requirement: <<<<<<< HEAD
      hint: write NAME==VERSION
    exit 2
    error: new is not valid TOML: unclosed array table, expected `]` at line 1
      hint: resolve any merge conflict, or lock again
    exit 2
    error: new is no lock file
      hint: give uv.lock, poetry.lock, pdm.lock, Pipfile.lock, pylock.toml or a requirements file
    exit 2
    error: nowhere cannot be read: No such file or directory (os error 2); line 1 of new includes it
      hint: an include is found from its file's folder, so check the old revision out with `git worktree add`
    exit 2
    ");
}

#[test]
#[ignore = "needs the real locking tools"]
fn every_tools_lock_gives_the_same_rows() {
    let scene = shelf();
    let server = IndexServer::simple_repository(
        &wheels().iter().map(|wheel| wheel.write_into(&scene.path("served"))).collect::<Vec<_>>(),
    );
    let url = &server.url;
    let tools = [
        (
            "uv",
            format!("lock --default-index {url} --python {}", tool("python").display()),
            "uv.lock",
        ),
        ("uv", "export --frozen --no-emit-project -o pylock.toml".into(), "pylock.toml"),
        ("poetry", "lock".into(), "poetry.lock"),
        ("pdm", "lock".into(), "pdm.lock"),
        ("pipenv", "lock".into(), "Pipfile.lock"),
        (
            "pip-compile",
            format!("--generate-hashes -i {url} -o compiled.txt requirements.in"),
            "compiled.txt",
        ),
    ];
    for (side, pins) in [("old", OLD), ("new", NEW)] {
        let sources = format!(
            "[[tool.poetry.source]]\nname = 'local'\nurl = '{url}'\n[[tool.pdm.source]]\nname = 'pypi'\nurl = '{url}'\nverify_ssl = false"
        );
        scene.write(&format!("{side}/pyproject.toml"), format!("[project]\nname = 'app'\nversion = '1'\nrequires-python = '>=3.9'\ndependencies = {:?}\n{sources}", pins.lines().collect::<Vec<_>>()));
        scene.write(
            &format!("{side}/Pipfile"),
            format!(
                "[[source]]\nname = 'pypi'\nurl = '{url}'\nverify_ssl = false\n[packages]\n{}",
                pins.replace("==", " = '==").replace('\n', "'\n")
            ),
        );
        scene.write(&format!("{side}/requirements.in"), pins);
        for (program, arguments, _) in &tools {
            let mut command = Command::new(tool(program));
            command
                .env_clear()
                .env("PATH", format!("{}:/usr/bin:/bin", tool("").display()))
                .env("HOME", scene.path("home"))
                .env("LANG", "C.UTF-8");
            command.envs([
                ("PIP_INDEX_URL", &**url),
                ("PIP_CONFIG_FILE", "/dev/null"),
                ("PDM_CHECK_UPDATE", "false"),
                ("VIRTUALENV_NO_PERIODIC_UPDATE", "1"),
                ("POETRY_KEYRING_ENABLED", "false"),
            ]);
            let outcome =
                Outcome::of(command.current_dir(scene.path(side)).args(arguments.split(' ')));
            assert_eq!(outcome.code, 0, "{program}: {}", outcome.transcript());
        }
    }
    let expected = lock(OLD, NEW, &["--format=csv"]);
    // Only some formats record one.
    let upload_time = regex::Regex::new(r"\d{4}-\d\d-\d\dT[^,]*").unwrap();
    let files = tools.each_ref().map(|(.., file)| *file);
    for (old, new) in files
        .into_iter()
        .zip(files)
        .chain([("poetry.lock", "pylock.toml"), ("compiled.txt", "Pipfile.lock")])
    {
        let rows = Outcome::of(scene.command().env("PIP_INDEX_URL", url).args([
            "--lock",
            &format!("old/{old}"),
            &format!("new/{new}"),
            "--format=csv",
        ]));
        assert_eq!(
            upload_time.replace_all(&rows.transcript(), ""),
            expected.transcript(),
            "{old} {new}"
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_pipe_is_read_unless_it_is_empty() {
    let scene = shelf();
    let run = |old: &str| {
        let line = format!(
            "{} --no-index -f wheels --lock <({old}) <(echo up-pkg==2.0)",
            env!("CARGO_BIN_EXE_whldiff")
        );
        Outcome::of(
            Command::new("bash")
                .args(["-c", &line])
                .env_clear()
                .env("PIP_CONFIG_FILE", "/dev/null")
                .env("HOME", scene.path(""))
                .current_dir(scene.path("")),
        )
    };
    assert!(run("echo up-pkg==1.0").text().contains("1.0 → 2.0"));
    assert!(run("false").stderr.contains("gave nothing"));
}

/// A shelf with these files, and the transcript of a shell line that ends in a run of the command.
#[cfg(unix)]
fn with_files(files: &[(&str, &str)], line: &str) -> String {
    let scene = shelf();
    files.iter().for_each(|(name, text)| scene.write(name, text));
    Outcome::of(&mut scene.shell(&format!("{line} --no-index -f wheels"))).transcript()
}

#[test]
#[cfg(unix)]
fn two_locks_may_not_share_an_included_file() {
    let files = [
        ("new.txt", "-r base.txt"),
        ("old.txt", "-r old/../base.txt"),
        ("constrained.txt", "-c middle.txt"),
        ("middle.txt", "-c base.txt"),
        ("base.txt", NEW),
        ("old/new.txt", "-r base.txt"),
        ("old/base.txt", OLD),
    ];
    let lines = [
        "whldiff --lock old.txt new.txt",
        "whldiff --lock constrained.txt new.txt",
        "cat old.txt | whldiff --lock - new.txt",
    ];
    assert_snapshot!(lines.map(|line| with_files(&files, line)).join("\n"), @"
    error: old.txt and new.txt both include base.txt, so no change in it would show
      hint: give each side its own copy: run `git worktree add --detach ../old REVISION`, and name the old file there
    exit 2
    error: constrained.txt and new.txt both include base.txt, so no change in it would show
      hint: give each side its own copy: run `git worktree add --detach ../old REVISION`, and name the old file there
    exit 2
    error: line 1 of - includes old/../base.txt, but a pipe has no folder
      hint: an include is found from its file's folder, so check the old revision out with `git worktree add`
    exit 2
    ");
    let apart = with_files(&files, "whldiff --lock old/new.txt new.txt");
    assert_eq!(apart, lock(OLD, NEW, &[]).transcript());
}

#[test]
#[cfg(unix)]
fn pins_in_a_constraints_file_count() {
    let requirements = "Up_Pkg>=1\nsame==1.0\n--cons pins.txt\n";
    let pins = format!("{NEW}only-a-range<3\n");
    let files = [
        ("a/in", requirements),
        ("a/pins.txt", OLD),
        ("b/in", requirements),
        ("b/pins.txt", &pins),
    ];
    assert_eq!(with_files(&files, "whldiff --lock a/in b/in"), lock(OLD, NEW, &[]).transcript());
    let remote = lock("", "-c http://127.0.0.1:1/pins.txt", &[]);
    assert!(remote.text().contains("a constraints file that is not fetched"), "{remote:?}");
}

#[test]
fn a_mistyped_option_is_an_error() {
    let lines = ["--requirements base.txt", "same==1.0 --hsah=sha256:ab", "--e x"];
    assert_snapshot!(lines.map(|new| lock("", new, &[]).transcript()).join("\n"), @"
    error: line 1 of new has the unknown option --requirements
      hint: correct it; pip refuses this line too
    exit 2
    error: line 1 of new has the unknown option --hsah
      hint: correct it; pip refuses this line too
    exit 2
    error: line 1 of new has --e, which could be --editable or --extra-index-url
      hint: correct it; pip refuses this line too
    exit 2
    ");
}
