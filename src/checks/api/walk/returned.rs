//! The classes that users get from a public function, whether or not their names are public.

use crate::package::{Object, Package};
use crate::pair::Pair;

/// Each class that both versions of a function return, with its dotted name in the old one.
pub fn returned_classes<'a>(
    packages: Pair<&'a Package>,
    functions: Pair<Object<'a>>,
) -> Vec<(String, Pair<Object<'a>>)> {
    let Pair { old, new } =
        Pair::from_fn(|side| packages[side].classes_returned_by(functions[side]));
    let mut pairs = Vec::new();
    for (name, class) in old {
        if let Some((_, other)) =
            new.iter().find(|(other, _)| other.last_name() == name.last_name())
        {
            pairs.push((name.dotted(), Pair::new(class, *other)));
        }
    }
    pairs
}
