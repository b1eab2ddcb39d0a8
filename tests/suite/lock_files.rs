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
    3 updates, 3 not compared

    Package  Version  Changed  Notes
    ./local  ?                 added, not inspected, not compared: `./local is installed from ./local`
    down     1.1 → ?           `source: the default index → git+https://x.invalid/r`, not compared: `down is an editable install of git+https://x.invalid/r`
    up-pkg   1.0 → ?           not compared: `up-pkg is not pinned to one version: up-pkg>=2`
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
