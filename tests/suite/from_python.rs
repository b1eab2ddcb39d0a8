//! The Python module, installed outside the checkout from the wheel that tests/run builds.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::corpus;
use crate::support::run::{Outcome, Scene, examples};

fn in_checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn succeed(command: &mut Command) -> String {
    let outcome = Outcome::of(command);
    assert_eq!(outcome.code, 0, "{command:?}\n{}", outcome.transcript());
    outcome.text().trim().to_owned()
}

/// A folder with an empty environment in `venv`.
fn scene_with_venv(flags: &[&str]) -> Scene {
    let scene = Scene::empty();
    let mut python = Command::new(corpus::python());
    succeed(python.args(["-m", "venv", "--without-pip"]).args(flags).arg(scene.path("venv")));
    scene
}

/// A program in that folder, with no settings and no index.
fn run_in(scene: &Scene, program: PathBuf) -> Command {
    let mut command = Command::new(program);
    command.current_dir(scene.path("")).env_clear().env("PYTHONUSERBASE", scene.path("user"));
    command.envs([("PIP_CONFIG_FILE", "/dev/null"), ("PIP_NO_INDEX", "1")]);
    command
}

fn python(scene: &Scene) -> Command {
    run_in(scene, scene.path("venv/bin/python"))
}

fn install(scene: &Scene, flags: &[&str]) {
    let mut pip = run_in(scene, corpus::tool("pip"));
    pip.args(["--python", "venv/bin/python", "install", "--ignore-installed", "whldiff"]);
    succeed(pip.arg("--find-links").arg(in_checkout("target/wheel")).args(flags));
}

#[test]
#[ignore = "needs Python"]
fn the_types_are_those_of_the_schema() {
    let mut python = Command::new(corpus::python());
    python.arg(in_checkout("python/generate_types.py"));
    succeed(python.args(["--check", env!("CARGO_BIN_EXE_whldiff")]));
}

#[test]
#[ignore = "needs the wheel that tests/run builds, pandas and Chromium"]
fn the_installed_module_works() {
    let scene = scene_with_venv(&[]);
    install(&scene, &[]);
    let print_site = ["-c", "import sysconfig; print(sysconfig.get_path('platlib'))"];
    let site = PathBuf::from(succeed(python(&scene).args(print_site)));
    assert!(site.join("whldiff/py.typed").exists());
    // Borrowing pandas is quicker than installing it.
    let tools = succeed(Command::new(corpus::python()).args(print_site));
    std::fs::write(site.join("tools.pth"), tools).unwrap();

    for (name, wheel) in ["old.whl", "new.whl"].into_iter().zip(examples()) {
        std::fs::copy(wheel, scene.path(name)).unwrap();
    }
    scene.write("broken.whl", "not a zip");
    succeed(python(&scene).arg(in_checkout("tests/python/test_module.py")));
    crate::browser::drive("notebook", &scene.path(""));
}

#[test]
#[ignore = "needs the wheel that tests/run builds"]
fn each_kind_of_install_finds_its_own_command() {
    // Only such an environment allows --user.
    let scene = scene_with_venv(&["--system-site-packages"]);
    let print_command = ["-c", "import whldiff; print(whldiff.find_whldiff_bin())"];
    // Each install hides the module of those before it, whose commands remain.
    for (flags, home) in [("--user", "user"), ("--quiet", "venv"), ("--target=flat", "flat")] {
        install(&scene, &[flags]);
        let run = |arguments: &[&str]| {
            succeed(python(&scene).env("PYTHONPATH", scene.path("flat")).args(arguments))
        };
        assert_eq!(PathBuf::from(run(&print_command)), scene.path(home).join("bin/whldiff"));
        assert_eq!(
            run(&["-m", "whldiff", "--version"]),
            concat!("whldiff ", env!("CARGO_PKG_VERSION"))
        );
    }

    std::fs::remove_file(scene.path("flat/bin/whldiff")).unwrap();
    std::fs::remove_file(scene.path("venv/bin/whldiff")).unwrap();
    let lost = Outcome::of(python(&scene).env("PYTHONPATH", "flat").args(["-m", "whldiff"]));
    assert_eq!(lost.code, 2);
    assert!(lost.stderr.starts_with("error: cannot find the whldiff command"), "{}", lost.stderr);
}

#[test]
#[ignore = "needs maturin"]
fn the_sdist_holds_what_the_build_needs() {
    let scene = Scene::empty();
    let mut maturin = Command::new(corpus::tool("maturin"));
    succeed(maturin.current_dir(in_checkout("")).args(["sdist", "--out"]).arg(scene.path("")));
    let top = concat!("whldiff-", env!("CARGO_PKG_VERSION"));
    succeed(Command::new("tar").current_dir(scene.path("")).args(["xf", &format!("{top}.tar.gz")]));

    let needed = "Cargo.toml Cargo.lock pyproject.toml README.md LICENSE-MIT LICENSE-APACHE \
                  src templates python/whldiff";
    let mut git = Command::new("git");
    let files = succeed(git.current_dir(in_checkout("")).arg("ls-files").args(needed.split(' ')));
    assert!(files.contains("py.typed"));
    for file in files.lines() {
        assert!(scene.path(top).join(file).exists(), "the sdist lacks {file}");
    }
    // The packed manifest and lock must still agree.
    let mut cargo = Command::new(env!("CARGO"));
    succeed(cargo.current_dir(scene.path(top)).args(["tree", "--locked", "--offline"]));
}
