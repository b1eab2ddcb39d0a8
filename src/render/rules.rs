//! `--list-rules`.

use crate::rule::Declaration;

/// One line for each rule: its id, section, level and reason, in columns.
pub fn list_rules(rules: &[Declaration]) -> String {
    let width = rules.iter().map(|rule| rule.id.len()).max().unwrap_or(0);
    let mut list = String::new();
    for Declaration { id, level, reason } in rules {
        let (section, level) = level.names();
        list += &format!("{id:width$}  {section:11}  {level:10}  {reason}\n");
    }
    list
}
