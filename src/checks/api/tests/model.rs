//! The questions that a package answers.

use super::support::package;
use crate::package::{Call, Mismatch, Resolution, Signature};
use crate::python::interface::symbols::Definition;

#[test]
fn a_name_leads_to_a_function_that_binds_calls() {
    let package = package("from ._m import f\n#> _m.py\ndef f(a, /, b, *, c=1): ...");
    assert!(matches!(package.lookup("demo._m"), Resolution::Module("demo._m")));
    assert!(matches!(package.lookup("demo.g"), Resolution::Missing));
    let Resolution::Object(object) = package.lookup("demo.f") else { panic!("no object") };
    let Definition::Function(function) = &object.symbol.definition else { panic!("no function") };
    for (positional, keywords, expected) in [
        (2, vec![], vec![]),
        (1, vec!["b", "c"], vec![]),
        (3, vec![], vec![Mismatch::TooManyPositional]),
        (2, vec!["b"], vec![Mismatch::GivenTwice("b")]),
        (0, vec!["a", "b"], vec![Mismatch::UnknownKeyword("a"), Mismatch::Missing("a")]),
    ] {
        let mismatches = Signature(&function.parameters).bind(&Call { positional, keywords });
        assert_eq!(Vec::from_iter(mismatches), expected);
    }
}
