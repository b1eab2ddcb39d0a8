//! The user's subclasses, across its modules and under its guards.

use crate::support::builder::WheelBuilder;
use crate::support::run::Scene;

/// Each affected place and its effect, once `Base.run` requires another argument.
fn affected(user: &str) -> Vec<String> {
    let [old, new] = [("1.0", ""), ("2.0", ", context")].map(|(version, added)| {
        let source =
            format!("__version__ = '{version}'\nclass Base:\n    def run(self{added}): ...\n");
        WheelBuilder::new("lib", version).file("lib/__init__.py", source)
    });
    let scene = Scene::new(&old, &new);
    scene.write("app/bases.py", "import lib\nclass Own(lib.Base): ...\n");
    scene.write("app/main.py", user);
    let report = scene.run(&["--used-by", "app", "--format", "json"]).json();
    let uses = report["uses"].as_array().unwrap().iter();
    uses.map(|it| format!("{} {}", it["line"], it["effect"].as_str().unwrap())).collect()
}

#[test]
fn an_override_is_found_through_a_base_in_another_module() {
    assert_eq!(
        affected("from bases import Own\nclass C(Own):\n  def run(self): ...\n"),
        ["3 breaks"]
    );
}

#[test]
fn a_guard_around_the_class_counts() {
    let cases: [(&str, &[&str]); 3] = [
        ("hasattr(lib, 'Base')", &["4 breaks"]),
        ("lib.__version__ < '2'", &[]),
        ("is_old()", &["4 may-break"]),
    ];
    for (test, expected) in cases {
        let user =
            format!("import lib\nif {test}:\n  class C(lib.Base):\n    def run(self): ...\n");
        assert_eq!(affected(&user), expected, "{test}");
    }
}
