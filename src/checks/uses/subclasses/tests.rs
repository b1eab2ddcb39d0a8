use super::*;
use crate::package::{ModuleFile, Role, Symbols};
use crate::python::ModuleName;

fn file(name: &str, source: &str) -> ModuleFile {
    let name = ModuleName { dotted: name.to_owned(), is_package: false };
    let symbols = Symbols::Parsed(Symbols::parse(source.as_bytes(), &name));
    ModuleFile { path: format!("{}.py", name.dotted), name, role: Role::Source, symbols }
}

/// The user's source starts on line 2.
fn found(old: &str, new: &str, user: &str) -> String {
    let packages = Pair::new(old, new).map(|source| {
        let lib = file("lib", &format!("from abc import *\nfrom typing import final\n{source}"));
        Package::new(vec![lib, file("app", &format!("import abc, lib\n{user}"))])
    });
    let site = Site {
        packages: packages.as_ref(),
        roots: &["lib".to_owned()].into(),
        project: "lib",
        limits_reached: Default::default(),
        versions: Pair::new("1", "2"),
        module: &ModuleName { dotted: "app".to_owned(), is_package: false },
    };
    let found = check(&site, &BTreeMap::new()).into_iter();
    let lines =
        found.map(|it| format!("{} {:?} {}", it.line, it.effect, it.message.trim_end_matches('.')));
    lines.collect::<Vec<_>>().join("\n")
}

#[test]
fn an_override_must_take_the_calls_of_the_new_base() {
    let class = |head: &str, method: &str| format!("class {head}:\n  {method}\n");
    for (old, new, own, expected) in [
        ("a", "a, b", "a", "Breaks `lib.B.f` now requires `b`"),
        ("a", "b, a", "x", "Breaks `lib.B.f` now requires `b`"),
        ("a", "a, *, b", "a", "Breaks `lib.B.f` now requires `b`"),
        ("a, b=1", "a, b", "a", "Breaks `lib.B.f` now requires `b`"),
        ("a", "a, b", "a, **rest", "MayBreak `lib.B.f` now requires `b`"),
        ("a, b", "b", "a, b", "Breaks `lib.B.f` no longer takes `a`"),
        ("a", "a, b=1", "a", "MayBreak `lib.B.f` now takes `b`"),
        ("a", "a, *, b=1", "a", "MayBreak `lib.B.f` now takes `b`"),
        ("a", "a, b=1", "a, **rest", ""),
        ("a", "a, b", "a, b=None", ""),
        ("a", "a, b", "*args, **kwargs", ""),
        ("a", "b", "a", ""),
        ("a, b", "a", "a, b=None", ""),
        ("a, b", "a, b, c", "a", ""),
        ("a, b=1", "a, b=1", "a", ""),
    ] {
        let [old, new, own] = [("B", old), ("B", new), ("C(lib.B)", own)]
            .map(|(head, parameters)| class(head, &format!("def f(self, {parameters}): pass")));
        let found = found(&old, &new, &own);
        let start = found.split(", which").next().unwrap().trim_start_matches("3 ");
        assert_eq!(start, expected, "{old}{new}{own}");
    }
}

#[test]
fn an_optional_parameter_breaks_where_the_wheel_passes_it() {
    let old = "class B:\n  def f(self): pass\n  def run(self): self.f()";
    let user = "class C(lib.B):\n  def f(self): pass";
    for (run, own_run, effect) in [
        ("return [self.f(b=2)]", "", "Breaks"),
        ("self.f(2)", "", "Breaks"),
        ("self.f(b=2) if takes(self.f) else self.f()", "", "MayBreak"),
        ("self.f(b=2)", "\n  def run(self): pass", "MayBreak"),
    ] {
        let new = format!("class B:\n  def f(self, b=1): pass\n  def run(self): {run}");
        assert_eq!(
            found(old, &new, &format!("{user}{own_run}")),
            format!(
                "3 {effect} `lib.B.f` is now called with `b`, which this override doesn't take"
            )
        );
    }
}

#[test]
fn overrides_are_found_through_bases_and_mixins_and_under_guards() {
    let [old, new] = ["", ", b"].map(|added| {
        format!("class B:\n  def __init__(self{added}): pass\n  def f(self{added}): pass")
    });
    for (user, expected) in [
        ("class M(lib.B): pass\nclass C(M):\n  def f(self): pass\nclass D(C): pass", "4 Breaks"),
        (
            "class M:\n  def f(self): pass\nclass C(M, lib.B): pass\nclass D(M, lib.B): pass",
            "3 Breaks",
        ),
        ("class M:\n  def f(self): pass\nclass C(lib.B, M): pass", ""),
        ("class O:\n  class C(lib.B):\n    def f(self): pass", "4 Breaks"),
        ("if OLD:\n  class C(lib.B):\n    def f(self): pass", "4 MayBreak"),
        ("class C(lib.B):\n  if OLD:\n    def f(self): pass", "4 MayBreak"),
        ("class C(lib.B):\n  @adapted\n  def f(self): pass", "4 MayBreak"),
        ("class C(lib.B):\n  def __init__(self): pass", ""),
    ] {
        let found = found(&old, &new, user);
        assert_eq!(found.split(" `").next().unwrap(), expected, "{user}");
        assert!(found.lines().count() <= 1, "{found}");
    }
}

#[test]
fn the_base_can_change_in_other_ways() {
    let plain = "class B(ABC):\n  def f(self): pass";
    let awaited = "class B(ABC):\n  async def f(self): pass";
    let demanding = "class B(ABC):\n  @abstractmethod\n  def f(self): pass";
    let (bare, overriding) = ("class C(lib.B): pass", "class C(lib.B):\n  def f(self): return 1");
    let missing = "`lib.B.f` is now abstract, and this class doesn't define it";
    for (old, new, user, expected) in [
        (plain, awaited, overriding, "3 Breaks `lib.B.f` is now async, and this override isn't"),
        (plain, awaited, "class C(lib.B):\n  def f(self): return super().f()", ""),
        (
            awaited,
            plain,
            "class C(lib.B):\n  async def f(self): pass",
            "3 Breaks `lib.B.f` is no longer async, and this override is",
        ),
        (plain, demanding, bare, &format!("2 Breaks {missing}")),
        (plain, demanding, overriding, ""),
        (demanding, demanding, bare, ""),
        (plain, demanding, "class C(lib.B, abc.ABC): pass", ""),
        (
            plain,
            demanding,
            "class C(lib.B): pass\nclass D(C):\n  def f(self): pass",
            &format!("2 MayBreak {missing}"),
        ),
        (plain, "def B(): pass", overriding, &format!("2 Breaks `lib.B` {NO_CLASS}")),
        (
            plain,
            &format!("@final\n{plain}"),
            bare,
            "2 MayBreak `lib.B` is now final, so type checkers reject this subclass",
        ),
        (
            plain,
            "class B: pass",
            overriding,
            "3 MayBreak `lib.B.f` was removed, so this override may no longer be called",
        ),
        (plain, "class B:\n  def run(self): self.f()", overriding, ""),
        (plain, "", overriding, ""),
    ] {
        assert_eq!(found(old, new, user), expected, "{new}\n{user}");
    }
}
