//! Controls that make source read in another order than it runs.

use super::{Rule, Sighting};
use crate::rule::Severity;
use crate::text::escape::is_bidi_control;

pub const RULE: Rule = Rule {
    name: NAME,
    severity: Severity::Medium,
    read: Some(read),
    look: |facts| facts.read_by(NAME),
};
const NAME: &str = "bidi-control";

fn read(name: &str, bytes: &[u8]) -> Vec<Sighting> {
    if !(name.ends_with(".py") || name.ends_with(".pyi")) || bytes.is_ascii() {
        return Vec::new();
    }
    let text = String::from_utf8_lossy(bytes);
    let lines = text.lines().zip(1..).filter(|(line, _)| line.contains(is_bidi_control));
    lines
        .map(|(line, number)| {
            Sighting::new(
                name,
                line.trim(),
                "A bidirectional control can make this line read otherwise than it runs",
            )
            .at(number)
        })
        .collect()
}
