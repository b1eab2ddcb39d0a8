//! What a source tree would install, held to the wheels that the real build backends make of it.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::support::builder::WheelBuilder;
use crate::support::corpus;
use crate::support::run::{Outcome, Scene};

const PROJECT: &str = "project = { name = 'demo', version = '1.0', description = 'A demo' }\n";
const CODE: &str = "def run():\n    return 1\n";

/// Settings, and the modules beside them. In the settings, `--- NAME` starts another file.
type Layout<'a> = (&'a str, &'a str);

fn write_tree(scene: &Scene, root: &str, backend: &str, (settings, modules): Layout) {
    let requires = if backend == "uv_build" { "'uv_build'" } else { "" };
    let system =
        format!("build-system = {{ requires = [{requires}], build-backend = '{backend}' }}");
    let project = if settings.contains("project =") { "" } else { PROJECT };
    let text = format!("pyproject.toml\n{system}\n{project}{settings}\n");
    for (name, text) in text.split("\n--- ").filter_map(|file| file.split_once('\n')) {
        scene.write(&format!("{root}/{name}"), text);
    }
    for name in modules.split_whitespace() {
        // Each says where it is from, so that it can be found in a wheel.
        scene.write(&format!("{root}/{name}"), format!("# {name}\n{CODE}"));
    }
}

fn report(scene: &Scene, old: &str, new: &str) -> Value {
    let arguments = [old, new, "--review", "--no-fold", "--format", "json"];
    Outcome::of(scene.command().args(arguments)).json()
}

fn column(list: &Value, field: &str) -> BTreeSet<String> {
    let items = list.as_array().unwrap().iter();
    items.map(|item| item[field].as_str().unwrap().to_owned()).collect()
}

/// The ids of the API's changes and of the regressions.
fn changes(scene: &Scene, old: &str, new: &str) -> Vec<String> {
    let report = report(scene, old, new);
    let lists = [&report["api"]["changes"], &report["regressions"]];
    lists.into_iter().flat_map(|list| column(list, "id")).collect()
}

/// Builds a copy of the tree, since a build writes into it. Gives the wheel's path in the scene.
fn build(scene: &Scene, backend: &str, layout: Layout) -> String {
    write_tree(scene, "built/tree", backend, layout);
    let mut python = Command::new(corpus::python());
    python.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/build_wheel.py"));
    python.env("SETUPTOOLS_SCM_PRETEND_VERSION", "1.0").env("PDM_BUILD_SCM_VERSION", "1.0");
    let built = Outcome::of(python.arg(scene.path("built/tree")));
    assert_eq!(built.code, 0, "{layout:?}: {}", built.stderr);
    // The next build would take setuptools' work folder for a namespace package.
    std::fs::remove_dir_all(scene.path("built/tree/build")).ok();
    let names = scene.path("built").read_dir().unwrap().map(|it| it.unwrap().file_name());
    let mut names = names.map(|name| format!("built/{}", name.display()));
    names.find(|name| name.ends_with(".whl")).unwrap()
}

/// The dotted name of each module in a wheel, with the file of the tree that it is a copy of.
fn shipped(wheel: &Path) -> Vec<(String, String)> {
    let mut zip = zip::ZipArchive::new(std::fs::File::open(wheel).unwrap()).unwrap();
    let mut modules = Vec::new();
    for index in 0..zip.len() {
        let member = zip.by_index(index).unwrap();
        let name = member.name().unwrap().to_string();
        let text = std::io::read_to_string(member).unwrap();
        let source = text.strip_suffix(CODE).and_then(|head| head.trim().strip_prefix("# "));
        if let (Some(path), Some(source)) = (name.strip_suffix(".py"), source) {
            modules.push((path.trim_end_matches("/__init__").replace('/', "."), source.to_owned()));
        }
    }
    modules
}

/// How whldiff's reading of one layout differs from the backend's.
fn faults(backend: &str, layout: Layout) -> Vec<String> {
    let scene = Scene::empty();
    let wheel = build(&scene, backend, layout);
    let shipped = shipped(&scene.path(&wheel));
    assert!(!shipped.is_empty(), "{layout:?}");
    write_tree(&scene, "tree", backend, layout);
    let mut faults = Vec::new();

    // An empty wheel gives no clue to where files install.
    scene.write("empty.whl", WheelBuilder::demo().bytes());
    let mut taken = column(&report(&scene, "empty.whl", "tree/")["files"], "path");
    taken.retain(|path| path.ends_with(".py"));
    let expected: BTreeSet<String> = shipped.iter().map(|(_, source)| source.clone()).collect();
    if taken != expected {
        faults.push(format!("takes {taken:?} for {expected:?}"));
    }
    for (old, new) in [(&*wheel, "tree/"), ("tree/", &wheel), ("built/tree/", "tree/")] {
        faults
            .extend(changes(&scene, old, new).iter().map(|id| format!("{old} {new}: false {id}")));
    }

    // Each deleted module is reported, by its own name or by that of its package.
    write_tree(&scene, "next", backend, layout);
    for (module, source) in shipped.iter().filter(|(_, it)| !it.ends_with("__init__.py")) {
        let path = scene.path(&format!("next/{source}"));
        std::fs::rename(&path, scene.path("aside")).unwrap();
        for old in [&*wheel, "tree/"] {
            let changes = changes(&scene, old, "next/");
            let mut removed = changes.iter().filter_map(|id| id.strip_prefix("object-removed:"));
            // A file that ships twice may be reported by either name.
            let names = shipped.iter().filter(|it| it.1 == *source).map(|it| format!("{}.", it.0));
            if !removed.any(|gone| names.clone().any(|it| it.starts_with(&format!("{gone}.")))) {
                faults.push(format!("{old}: misses {module} in {changes:?}"));
            }
        }
        std::fs::rename(scene.path("aside"), &path).unwrap();
    }
    faults
}

fn check(backend: &str, layouts: &[Layout]) {
    let mut all = String::new();
    for &layout in layouts {
        let faults = faults(backend, layout);
        if !faults.is_empty() {
            all += &format!("{}\n  {}\n", layout.0, faults.join("\n  "));
        }
    }
    assert!(all.is_empty(), "{all}");
}

const FLAT: &str = "demo/__init__.py demo/version.py demo/sub/__init__.py demo/sub/a.py \
    demo/loose/b.py space/inner/__init__.py space/inner/c.py solo.py docs/conf.py";
const SRC: &str = "src/demo/__init__.py src/demo/version.py src/demo/sub/__init__.py \
    src/demo/sub/a.py src/demo/loose/b.py src/space/inner/c.py src/solo.py extra/d.py";
const SMALL: &str = "src/demo/__init__.py src/demo/a.py";
const DYNAMIC: &str = "project = { name = 'demo', dynamic = ['version'] }\n";

#[test]
#[ignore = "needs the build backends that tests/run installs"]
fn hatch() {
    let wheel = |settings: &str| format!("[tool.hatch.build.targets.wheel]\n{settings}");
    let layouts = [
        ("", FLAT),
        ("", SRC),
        ("", "demo.py other.py"),
        ("", "space/demo/__init__.py space/demo/a.py space/b.py"),
        (&wheel("force-include = { 'extra/d.py' = 'demo/d.py' }"), SRC),
        (&wheel("force-include = { space = 'demo/space', 'solo.py' = 'one.py' }"), FLAT),
        (&wheel("force-include = { 'demo/sub/a.py' = 'moved.py', 'demo/loose' = 'twice' }"), FLAT),
        (&wheel("force-include = { extra = 'other' }"), "extra/d.py lib/e.py"),
        (&wheel("packages = ['src/space/inner']\nsources = ['src']"), SRC),
        (&wheel("packages = ['src/demo']\nsources = { 'src/demo' = 'renamed' }"), SRC),
        (&wheel("packages = ['demo', 'space/inner']\nsources = { '' = 'top' }"), FLAT),
        (&wheel("packages = ['src/demo']\nonly-include = ['src/demo/sub', 'src/solo.py']"), SRC),
        (&wheel("include = ['*.py', '!conf.py']\nexclude = ['/demo/sub', 'c.py']"), FLAT),
        (&wheel("include = ['sub']\nsources = ['src']"), SRC),
        (&wheel("only-packages = true\nexclude = ['sub']\nartifacts = ['a.py']"), FLAT),
        ("--- hatch.toml\n[build.targets.wheel]\npackages = ['src/space', 'extra']", SRC),
        (
            &wheel(
                "packages = ['extra']\n--- hatch.toml\n[build]\nsources = ['src']\nonly-include = ['src']",
            ),
            SRC,
        ),
        (&wheel("packages = ['space']\n--- hatch.toml\n[envs.default]\n"), FLAT),
        ("tool.poetry.packages = [{ include = 'space' }]", FLAT),
        ("tool.hatch.build.hooks.version.path = 'src/demo/stamp.py'", SMALL),
        (&wheel("hooks.vcs.version-file = 'src/demo/version.py'"), SMALL),
    ];
    check("hatchling.build", &layouts);
}

#[test]
#[ignore = "needs the build backends that tests/run installs"]
fn setuptools() {
    let table = |settings: &str| format!("[tool.setuptools]\n{settings}");
    let script = |arguments: &str| {
        format!("--- setup.py\nfrom setuptools import *\nNAMES = ['solo']\nsetup({arguments})")
    };
    let layouts = [
        ("", SRC),
        ("", "demo/a.py demo/sub/b.py utils/__init__.py solo.py"),
        ("", "solo.py noxfile.py"),
        (&table("package-dir = { 'x.y' = 'demo' }"), FLAT),
        (&table("py-modules = ['solo']\npackages.find.include = ['demo*']"), FLAT),
        (&table("packages.find.include = ['demo', 'space.*']"), FLAT),
        (&table("packages.find = { exclude = ['demo.sub'], namespaces = false }"), FLAT),
        (&table("packages.find = {}"), FLAT),
        (
            &table(
                "py-modules = ['solo']\npackages.find = { where = ['src'], exclude = ['*.loose'] }",
            ),
            SRC,
        ),
        (&table("packages.find.where = ['src', 'lib']"), "src/demo/a.py lib/other/b.py"),
        (&table("packages = ['demo']\npy-modules = ['space.inner.c']"), FLAT),
        (&table("packages = ['demo']\npackage-data = { demo = ['loose/*'] }"), FLAT),
        (&table("packages = ['demo']\n--- MANIFEST.in\ngraft demo\nprune demo/loose"), FLAT),
        ("--- setup.cfg\n[options]\npackages = find:\npy_modules = solo", FLAT),
        (
            "--- setup.cfg\n[options]\npackage_dir =\n  =src\npackages = find_namespace:\n\
             [options.packages.find]\nwhere = src\ninclude =\n  space.*\n  demo",
            SRC,
        ),
        (&script("packages=find_packages(exclude=('*.sub',)), py_modules=NAMES"), FLAT),
        (&script("packages=find_namespace_packages('src'), package_dir={'': 'src'}"), SRC),
        (
            &script("packages=[*find_packages()], py_modules=NAMES"),
            "demo/__init__.py demo/a.py solo.py",
        ),
        (&format!("{DYNAMIC}tool.setuptools_scm.version_file = 'src/demo/stamp.py'"), SMALL),
        (
            &format!("{DYNAMIC}{}", script("use_scm_version={'write_to': 'src/demo/stamp.py'}")),
            SMALL,
        ),
        (&script("").replace("setup(", "open('src/demo/version.py', 'w').close()\nsetup("), SMALL),
    ];
    check("setuptools.build_meta", &layouts);
}

#[test]
#[ignore = "needs the build backends that tests/run installs"]
fn pdm() {
    let layouts = [
        ("", FLAT),
        ("", SRC),
        ("", "solo.py other.py"),
        ("tool.pdm.build = { includes = ['src/space', 'extra/*.py'] }", SRC),
        ("tool.pdm.build = { package-dir = 'space', source-includes = ['demo'] }", FLAT),
        ("tool.pdm.build = { includes = ['demo', 'demo/sub/a.py'], excludes = ['**/sub'] }", FLAT),
        ("tool.pdm.build = { includes = ['demo/**/*.py'], excludes = ['demo/sub/a.py'] }", FLAT),
        (
            &format!(
                "{DYNAMIC}tool.pdm.version = {{ source = 'scm', write_to = 'demo/stamp.py' }}"
            ),
            SMALL,
        ),
    ];
    check("pdm.backend", &layouts);
}

#[test]
#[ignore = "needs the build backends that tests/run installs"]
fn poetry() {
    let layouts = [
        ("", FLAT),
        ("", SRC),
        ("tool.poetry.packages = [{ include = 'space', from = 'src', to = 'top' }]", SRC),
        ("tool.poetry.packages = [{ include = 'demo/*/*.py' }, { include = 's*.py' }]", FLAT),
        ("tool.poetry.packages = [{ include = 'space', format = 'sdist' }]", FLAT),
        ("tool.poetry.include = ['space', { path = 'solo.py', format = ['wheel'] }]", FLAT),
        ("tool.poetry.exclude = ['src/demo/sub', '**/b.py']", SRC),
    ];
    check("poetry.core.masonry.api", &layouts);
}

#[test]
#[ignore = "needs the build backends that tests/run installs"]
fn flit() {
    let named = |module| format!("tool.flit.module.name = '{module}'");
    let layouts = [("", FLAT), ("", SRC), (&named("space.inner"), FLAT), (&named("solo"), SRC)];
    check("flit_core.buildapi", &layouts);
}

#[test]
#[ignore = "needs the build backends that tests/run installs"]
fn uv() {
    let layouts = [
        ("", SRC),
        ("tool.uv.build-backend = { namespace = true, module-name = 'space' }", SRC),
        (
            "tool.uv.build-backend = { module-root = '', module-name = ['demo', 'space.inner'] }",
            FLAT,
        ),
        (
            "tool.uv.build-backend = { wheel-exclude = ['sub'], source-exclude = ['/src/*/loose', '/src/demo/v*'] }",
            SRC,
        ),
    ];
    check("uv_build", &layouts);
}

/// What changed from a wheel that also holds `members` to a tree that also holds `layout`.
fn against_wheel(members: &str, backend: &str, layout: Layout) -> Vec<String> {
    let scene = Scene::empty();
    let init = "from . import version\n";
    let init = if members.contains("version.py") { init } else { "" };
    let wheel =
        WheelBuilder::demo().with_tag("cp311-cp311-win_amd64").file("demo/__init__.py", init);
    scene.write("old.whl", members.split(' ').fold(wheel, |it, name| it.file(name, CODE)).bytes());
    write_tree(&scene, "tree", backend, layout);
    scene.write("tree/demo/__init__.py", init);
    changes(&scene, "old.whl", "tree/")
}

const SETUPTOOLS: &str = "setuptools.build_meta";
const NOTHING: [&str; 0] = [];

#[test]
fn a_compiled_twin_goes_with_its_source() {
    let members = "demo/a.py demo/a.cp311-win_amd64.pyd demo/a__mypyc.pyd demo/fast.pyd";
    let changes = |layout| against_wheel(members, SETUPTOOLS, layout);
    for left in ["", "--- demo/a.pxd\n", "--- demo/a.c\n/* Generated by Cython 3.0 */"] {
        let ids = changes((left, ""));
        assert!(ids.contains(&"object-removed:demo.a".to_owned()), "{left}: {ids:?}");
        assert!(!ids.concat().contains("demo.fast"), "{left}: {ids:?}");
    }
    for source in ["demo/a.py", "demo/a.pyx", "native/a.c"] {
        assert_eq!(changes(("", source)), NOTHING, "{source}");
    }
}

#[test]
fn a_version_file_is_missed_unless_the_build_writes_it() {
    let changes = |backend, settings| against_wheel("demo/version.py", backend, (settings, ""));
    for settings in [
        "",
        "tool.setuptools_scm.write_to = 'demo/_version.py'",
        "--- .gitignore\n_version.py",
        "--- demo/version.py.orig\n",
    ] {
        let expected = ["object-removed:demo.version", "broken-import:demo.version"];
        assert_eq!(changes(SETUPTOOLS, settings), expected, "{settings}");
    }
    for (backend, settings) in [
        (SETUPTOOLS, "tool.versioningit.write.file = 'demo/version.py'"),
        (SETUPTOOLS, "--- .gitignore\n/demo/version.py"),
        ("mesonpy", "--- demo/meson.build\ncustom_target(output: 'version.py')"),
        ("mesonpy", "--- cmake/version.py.in\n"),
        ("scikit_build_core.build", "tool.scikit-build.generate = [{ path = 'demo/version.py' }]"),
        ("hatchling.build", "tool.hatch.build.force-include = { '../v.py' = 'demo/version.py' }"),
        ("hatchling.build", "tool.hatch.build.artifacts = ['/demo/version.py']"),
        (
            "poetry_dynamic_versioning.backend",
            "[tool.poetry-dynamic-versioning.files.'demo/version.py']\ninitial-content = ''",
        ),
    ] {
        assert_eq!(changes(backend, settings), NOTHING, "{settings}");
    }
}

#[test]
fn a_module_that_the_settings_drop_is_removed_unless_build_code_may_ship_it() {
    let changes = |backend, settings| against_wheel("solo.py", backend, (settings, "solo.py"));
    let removed = "object-removed:solo".to_owned();
    assert!(changes(SETUPTOOLS, "tool.setuptools.packages = ['demo']").contains(&removed));
    assert!(changes("hatchling.build", "").contains(&removed));
    for (backend, settings) in [
        ("hatchling.build", "[tool.hatch.build.hooks.custom]"),
        (SETUPTOOLS, "--- setup.py\nsetup(packages=['demo'], cmdclass=commands)"),
        (SETUPTOOLS, "--- setup.py\nsetup(packages=['demo'], **more)"),
        (
            SETUPTOOLS,
            "--- setup.py\nm = []\nm.append('solo')\nsetup(packages=['demo'], py_modules=m)",
        ),
        (SETUPTOOLS, "--- setup.py\nfrom skbuild import setup\nsetup(packages=['demo'])"),
    ] {
        assert_eq!(changes(backend, settings), NOTHING, "{settings}");
    }
}

#[test]
fn an_sdist_whose_packages_were_moved_is_searched() {
    let settings =
        "tool.hatch.build.packages = ['src/demo']\n--- PKG-INFO\nName: demo\nVersion: 1.0";
    let scene = Scene::empty();
    write_tree(&scene, "old", "hatchling.build", (settings, "demo/__init__.py demo/a.py"));
    write_tree(&scene, "new", "hatchling.build", (settings, "demo/__init__.py"));
    assert_eq!(changes(&scene, "old/", "new/"), ["object-removed:demo.a"]);
}

#[test]
fn a_stale_copy_hides_no_deleted_module() {
    let stale = "build/lib/demo/__init__.py build/lib/demo/a.py";
    for backend in [SETUPTOOLS, "mesonpy"] {
        assert_eq!(against_wheel("demo/a.py", backend, ("", stale)), ["object-removed:demo.a"]);
    }
}
