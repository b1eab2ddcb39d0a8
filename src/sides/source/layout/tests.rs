use std::io;

use crate::report::WheelInfo;
use crate::sides::snapshot::{Borrower, Entry, Store};

#[derive(Debug)]
struct Texts(Vec<String>);

impl Store for Texts {
    fn open(&self, entry: &Entry, read: Borrower) -> io::Result<()> {
        read(&mut self.0[entry.slot].as_bytes())
    }
}

/// What installs of a tree of the project My-Pkg, which also has tests and docs.
fn installed(settings: (&str, &str), names: &str) -> String {
    let others = names.split(' ').chain(["tests/__init__.py", "docs/conf.py"]);
    let files =
        [settings, ("PKG-INFO", "Name: My-Pkg\n")].into_iter().chain(others.map(|name| (name, "")));
    let (entries, texts) = files
        .enumerate()
        .map(|(slot, (name, text))| {
            (Entry::new(name.to_owned(), text.len() as u64, slot), text.to_owned())
        })
        .unzip();
    let tree = crate::sides::source::tree(
        WheelInfo::default(),
        Box::new(Texts(texts)),
        entries,
        Vec::new(),
    );
    let paths = tree.entries.iter().filter(|entry| entry.installs()).map(Entry::install_path);
    paths.collect::<Vec<_>>().join(" ")
}

#[test]
fn without_settings_the_usual_places_are_searched() {
    for (names, expected) in [
        (
            "src/a/__init__.py src/a/data.txt src/b.py src/c.c src/a/__pycache__/x.pyc",
            "a/__init__.py a/data.txt b.py",
        ),
        ("a/__init__.py b/__init__.py release.py", "a/__init__.py b/__init__.py"),
        ("lib/a/__init__.py", "a/__init__.py"),
        ("my_pkg.py my_pkg.pyi release.py", "my_pkg.py my_pkg.pyi"),
        ("My_Pkg/a.py", "My_Pkg/a.py"),
        ("my/pkg/__init__.py", "my/pkg/__init__.py"),
        ("src/space/a/__init__.py", "space/a/__init__.py"),
        ("my_pkg/__init__.py src/generate.py", "my_pkg/__init__.py"),
        ("src/__init__.py src/a.py", "src/__init__.py src/a.py"),
        ("other.py test_other.py", "other.py"),
        ("src/examples/a.py", ""),
        ("README", ""),
    ] {
        assert_eq!(installed(("setup.py", ""), names), expected, "{names}");
    }
}

#[test]
fn each_backend_is_told_in_its_own_way() {
    let names = "code/a/__init__.py code/b/c/__init__.py d/__init__.py src/e/f/__init__.py";
    let both = "a/__init__.py b/c/__init__.py";
    for (text, expected) in [
        ("tool.flit.module.name = 'e.f'", "e/f/__init__.py"),
        ("tool.hatch.build.targets.wheel.packages = ['code/a']", "a/__init__.py"),
        ("tool.hatch.build = { only-include = ['code/b'], sources = ['code'] }", "b/c/__init__.py"),
        ("tool.hatch.build.include = ['/d/**/*.py']", "d/__init__.py"),
        ("tool.maturin = { python-source = 'code', module-name = 'a._native' }", "a/__init__.py"),
        ("tool.pdm.build.package-dir = 'code'", "a/__init__.py"),
        (
            "tool.poetry.packages = [{ include = 'a', from = 'code' }, { include = 'd', format = 'sdist' }]",
            "a/__init__.py",
        ),
        ("tool.scikit-build.wheel.packages = ['code/a']", "a/__init__.py"),
        (
            "tool.uv.build-backend = { module-root = 'code', module-name = 'b.c' }",
            "b/c/__init__.py",
        ),
        ("tool.setuptools.package-dir = { '' = './code/' }", both),
        ("tool.setuptools.package-dir = { 'x.y' = 'd' }", "x/y/__init__.py"),
        (
            "tool.setuptools.packages.find.where = ['code', 'src']",
            "a/__init__.py b/c/__init__.py e/f/__init__.py",
        ),
        ("tool.setuptools.packages = ['d']", "d/__init__.py"),
        ("tool = 'of the wrong type'", "e/f/__init__.py"),
    ] {
        assert_eq!(installed(("pyproject.toml", text), names), expected, "{text}");
    }
    for (settings, expected) in [
        (
            (
                "setup.cfg",
                "[options]\r\npackage_dir =\r\n    =code\r\npackages = find_namespace:\r\n[options.packages.find]\r\nwhere = code\r\n",
            ),
            both,
        ),
        (("setup.py", "# package_dir={'': 'd'}\nsetup(package_dir={\n  '': \"code\"\n})"), both),
        (("code/My_Pkg.egg-info/top_level.txt", "a\n"), "a/__init__.py"),
    ] {
        assert_eq!(installed(settings, names), expected, "{settings:?}");
    }
}
