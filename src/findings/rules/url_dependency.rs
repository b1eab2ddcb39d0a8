//! A requirement that names a URL.

use super::{Rule, Sighting, WheelFacts};
use crate::report::code;
use crate::rule::Severity;

pub const RULE: Rule =
    Rule { name: "url-dependency", severity: Severity::Medium, read: None, look };

fn look(facts: &WheelFacts) -> Vec<Sighting> {
    let direct = facts.declared.requirements().filter_map(|requirement| {
        let url = requirement.constraint.strip_prefix('@')?.trim();
        let message = format!(
            "{} is fetched from {}, past the index and its checks",
            code(&requirement.name),
            code(url)
        );
        Some(Sighting::new(&facts.in_dist_info("METADATA"), url, message).about(&requirement.name))
    });
    direct.collect()
}
