//! Which parameters get a call's arguments.

use crate::limits;
use crate::python::flow::{Call, Function, Node, Slot};

/// The nodes of the parameters that an argument in this slot can fill.
pub fn filled(function: &Function, call: &Call, slot: &Slot) -> Vec<Node> {
    let all = || function.parameters.iter().take(limits::FLOW_PARAMETERS);
    let named = |wanted: &str| all().find(|it| it.0 == wanted);
    let positional = || all().take_while(|it| !it.0.starts_with('*'));
    match slot {
        Slot::Position(at) => Vec::from_iter(positional().nth(*at).or(named("*")).map(|it| it.1)),
        Slot::Keyword(name) => by_keyword(function, name),
        Slot::Forwarded => by_keyword(function, "**"),
        Slot::AnyKeyword => {
            let is_taken = |at: usize, name: &str| {
                call.arguments.iter().take(limits::FLOW_PARAMETERS).any(|it| match &it.0 {
                    Slot::Position(last) => at <= *last && !name.starts_with('*'),
                    Slot::Keyword(keyword) => keyword == name,
                    _ => false,
                })
            };
            let free = all().enumerate().filter(|(at, it)| it.0 != "*" && !is_taken(*at, &it.0));
            free.map(|(_, it)| it.1).collect()
        }
    }
}

/// A keyword that the signature doesn't name goes to `**kwargs`, and to where the body picks it.
pub fn by_keyword(function: &Function, keyword: &str) -> Vec<Node> {
    let mut nodes = Vec::new();
    for (name, node) in function.parameters.iter().take(limits::FLOW_PARAMETERS) {
        if name == keyword || name == "**" {
            nodes.push(*node);
        }
        if name == keyword {
            break;
        }
    }
    nodes
}

pub fn is_kwargs(function: &Function, node: Node) -> bool {
    function.parameters.iter().rev().any(|it| it.1 == node && it.0 == "**")
}
