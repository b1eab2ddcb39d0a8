//! Modules that are long, deep or full of data.

use crate::support::builder::WheelBuilder;
use crate::support::run::{Outcome, Scene};

/// Reviews a release in which a module with this code loses a function.
fn review(code: &str) -> Outcome {
    let wheel = |source: String| WheelBuilder::demo().file("demo/__init__.py", source);
    let (old, new) = (wheel(format!("{code}\ndef gone(): pass\n")), wheel(format!("{code}\n")));
    Scene::new(&old, &new).run(&["--sections=api,findings,regressions", "--format=json"])
}

#[track_caller]
fn assert_says(code: &str, words: &str) {
    let outcome = review(code);
    let start = &code[..60];
    assert!(outcome.text().contains(words), "{start}: {} {}", outcome.code, outcome.stderr);
}

#[test]
fn long_expressions_that_python_compiles_are_read() {
    let chain = |term, operator, count| vec![term; count].join(operator);
    let horner = format!("{} + x * (", chain("a", " + ", 100)).repeat(150) + "a" + &")".repeat(150);
    for expression in [
        chain("-2*a**8*b*c**2*d*e", " + ", 600),
        chain("a.b(c) * type", " - ", 9_900),
        chain("a << 1 & b ^ c", " | ", 5_000),
        chain("a if b", " else ", 5_900) + " else c",
        chain("a", " is not ", 20_000),
        chain("not a < -1", " or ", 20_000),
        chain("f'{a}'", " ", 20_000),
        chain("a", " = ", 20_000),
        format!("{{{}}}", chain("1: lambda a, b: a", ", ", 13_000)),
        horner,
    ] {
        assert_says(&format!("x = {expression}"), "object-removed:demo.gone");
    }
}

#[test]
fn deeper_nesting_is_refused_by_name() {
    let steps = ["-", "a + ", "a.", "a ** ", "not ", "a * not a + ", "lambda a, b: ", "yield a, "];
    let chains = steps.map(|step| step.repeat(100_000) + "a");
    // The parser reads on past a keyword that stands for an operand, so these chains add up.
    let resumed = ["pass", "yield"].map(|keyword| {
        "(".repeat(300) + "a" + &format!(" | {keyword}{})", " | a".repeat(2_500)).repeat(300)
    });
    for expression in chains.iter().chain(&resumed) {
        assert_says(&format!("x = {expression}"), "nests deeper than the limit of 12000 levels");
    }
}

#[test]
fn a_table_is_read_up_to_the_limit_on_tokens() {
    let table = |rows| format!("x = [\n{}]", ("1,".repeat(100) + "\n").repeat(rows));
    assert_says(&table(10_000), "object-removed:demo.gone");
    assert_says(&table(20_000), "has more than the limit of 4000000 tokens");
}
