//! The changed definitions that a user's code reaches.

use serde_json::Value;

use crate::support::builder::WheelBuilder;
use crate::support::run::Scene;

/// `files` are those of the package `demo`, each after a line `--- NAME`. `@@` stands for the version.
fn package(version: &str, files: &str) -> WheelBuilder {
    files.split("--- ").skip(1).fold(WheelBuilder::new("demo", version), |wheel, file| {
        let (name, text) = file.split_once('\n').unwrap();
        wheel.file(&format!("demo/{name}"), text.replace("@@", version))
    })
}

fn scene(old: &str, new: &str, user: &str) -> Scene {
    let scene = Scene::new(&package("1", old), &package("2", new));
    scene.write("app/main.py", format!("import demo\n{user}\n"));
    scene
}

/// The names that are used, with `~` before those that are used indirectly. The count that the
/// library gives must agree with them, whether or not it lists definitions.
#[track_caller]
fn used_between(old: &str, new: &str, user: &str) -> String {
    let scene = scene(old, new, user);
    let report = scene.run(&["--used-by=app", "--review", "--format=json"]).json();
    let all = report["definitions"].as_array().unwrap();
    let used = Vec::from_iter(all.iter().filter(|it| !it["used"].is_null()));

    let functions = used.iter().filter(|it| it["kind"] == "function").count();
    for (lists, exclude) in [(false, None), (true, None), (true, Some("*.py".to_owned()))] {
        let mut options = whldiff::Options::default();
        options.used_by.push(scene.path("app"));
        options.sections.extend(lists.then_some(whldiff::Section::Definitions));
        options.exclude.extend(exclude);
        let [old, new] = scene.wheels();
        let comparison = whldiff::compare(old, new, &options).unwrap();
        assert_eq!(comparison.report().changed_functions_reached(), functions, "{options:?}");
    }

    let name = |it: &&Value| {
        let mark = if it["used"] == "directly" { "" } else { "~" };
        format!("{mark}{}", it["object"].as_str().unwrap().trim_start_matches("demo."))
    };
    let mut names = Vec::from_iter(used.iter().map(name));
    names.sort();
    names.join(" ")
}

#[track_caller]
fn used(files: &str, user: &str) -> String {
    used_between(files, files, user)
}

#[test]
fn calls_are_followed_as_far_as_the_limit() {
    let files = "--- __init__.py
def a(): return b(@@)
def b(x): return c()
def c(): return d(@@)
def d(x): return e(@@)
def e(x): return a(@@)
def other(): return @@
";
    assert_eq!(used(files, "demo.a()"), "a ~c ~d");
    assert_eq!(used(files, ""), "");
}

#[test]
fn only_code_and_signatures_count() {
    let files = "--- __init__.py
def told():
    'Since @@.'
def signed(x=@@): pass
";
    assert_eq!(used(files, "demo.told()\ndemo.signed()"), "signed");
}

#[test]
fn a_method_is_told_from_its_namesakes() {
    let files = "--- __init__.py
def run(): return @@
class A:
    def __init__(self): self.x = @@
    def __enter__(self): return @@
    def run(self): return @@
    def idle(self): return @@
    class Inner:
        def run(self): return @@
class B:
    def run(self): return @@
";
    assert_eq!(used(files, "demo.A().run()"), "A.__init__ A.run ~A.__enter__");
    assert_eq!(used(files, "demo.A.Inner().run()"), "A.Inner.run");
}

#[test]
fn inheritance_is_followed_both_ways() {
    let files = "--- __init__.py
from .base import Base
class Used(Base):
    def go(self): return super().go()
    def step(self): return self.shared(@@)
class Unused(Base):
    def step(self): return @@
--- base.py
class Base:
    def go(self): return self.step(@@)
    def step(self): pass
    def shared(self, x): return @@
";
    assert_eq!(used(files, "demo.Used().go()"), "~Used.step ~base.Base.go ~base.Base.shared");
}

#[test]
fn local_imports_are_followed_and_local_variables_are_not() {
    let files = "--- __init__.py
def hidden(): return @@
def run(hidden):
    from .far import one as first
    import demo.far
    return first(), demo.far.two(), hidden()
--- far.py
def one(): return @@
def two(): return @@
def three(): return @@
";
    assert_eq!(used(files, "demo.run(print)"), "~far.one ~far.two");
}

#[test]
fn an_unknown_receiver_is_a_class_that_was_instantiated() {
    let files = "--- __init__.py
class Adapter:
    def __init__(self): self.x = @@
    def send(self): return @@
    def get(self): return @@
class Idle:
    def __init__(self): self.x = @@
    def send(self): return @@
class Client:
    def __init__(self): self.adapter = Adapter()
    def fetch(self, options): return self.adapter.send(), options.get('a'), isinstance(self, Idle)
";
    assert_eq!(used(files, "demo.Client().fetch({})"), "~Adapter.__init__ ~Adapter.send");
}

#[test]
fn a_stub_leads_to_its_source() {
    let files = "--- __init__.pyi
def run(x: int = @@) -> None: ...
def starred() -> None: ...
class A:
    def go(self) -> None: ...
--- __init__.py
from ._a import run, A
from ._b import *
--- _a.pyi
def run(x: int = ...) -> None: ...
class A: ...
--- _a.py
from ._c import run
class Base:
    def go(self): return @@
class A(Base): pass
--- _b.py
def starred(): return @@
--- _c.py
def run(x=0): return @@
";
    let user = "demo.run()\ndemo.starred()\ndemo.A().go()";
    assert_eq!(used(files, user), "_a.Base.go _b.starred _c.run");
}

#[test]
fn a_module_is_used_through_a_changed_variable() {
    let files = "--- __init__.py
from . import read, unread
def run(): return read.LIMIT, unread.SAME
--- read.py
LIMIT = @@
--- unread.py
SAME = 0
OTHER = @@
";
    assert_eq!(used(files, "demo.run()"), "~read");
}

#[test]
fn moved_code_counts_only_if_it_changed() {
    let moved = "def same(x):\n    return x + 7\ndef edited(x):\n    x += 5\n    x *= 3\n    return x - @@\n";
    let files = |name: &str| {
        format!(
            "--- __init__.py\nfrom .{name} import same, edited\ndef run(): return same(1), edited(1)\n--- {name}.py\n{moved}"
        )
    };
    assert_eq!(used_between(&files("before"), &files("after"), "demo.run()"), "~after.edited");
}

#[test]
fn circles_end() {
    let files = "--- __init__.py
from .other import B, lost
class A(B):
    def run(self): return self.missing(@@), super().run(), lost()
--- other.py
from . import A, lost
class B(A, B.Inner): pass
";
    assert_eq!(used(files, "demo.A().run()"), "A.run");
}

#[test]
fn text_and_the_page_lead_with_what_is_used() {
    let files = "--- __init__.py
--- a.py
def idle(): return 'a@@'
--- b.py
def helper(): return @@
--- c.py
from .b import helper
def run(): return helper() + @@.5
";
    let scene = scene(files, files, "from demo.c import run\nrun()");
    let run = |flags: &[&str]| scene.run(&[&["--used-by=app"], flags].concat()).text().to_owned();
    let assert_order = |text: &str, parts: [&str; 3]| {
        let places = parts.map(|it| text.find(it).unwrap_or_else(|| panic!("no {it} in {text}")));
        assert!(places.is_sorted(), "{parts:?} in {text}");
    };
    let text = run(&["--review"]);
    let lines =
        ["your code uses it (demo/c.py:2)", "your code reaches it (demo/b.py:1)", "demo.a.idle"];
    assert_order(&text, lines);
    assert_order(&text, ["\ndemo/c.py ", "\ndemo/b.py ", "\ndemo/a.py "]);
    let sections = ["data-path=\"demo/c.py", "data-path=\"demo/b.py", "data-path=\"demo/a.py"];
    assert_order(&run(&["--review", "--format=html"]), sections);

    let json = scene.run(&["--used-by=app", "--review", "--format=json"]).json();
    assert_eq!(json["files"][0]["path"], "demo/a.py");
    let rows = run(&["--format=csv", "--rows=definitions"]);
    let last = Vec::from_iter(rows.lines().map(|it| it.rsplit(',').next().unwrap()));
    assert_eq!(last, ["used", "", "indirectly", "directly"]);
}
