//! The line of `[tool.whldiff]` that accepts what tripped: the ids, or globs if they are many.

use std::collections::{BTreeMap, BTreeSet};

use super::Concern;
use crate::checks::gates::allow;
use crate::text::escape::visible;

/// With more entries than this, alike ids share a glob.
const MOST_ENTRIES: usize = 8;
/// In bytes. The line also fits an annotation, which GitHub cuts at 4,096 characters.
const LONGEST_LINE: usize = 3000;

pub struct AllowLine {
    pub text: String,
    pub has_globs: bool,
}

/// Returns `None` if even globs leave it too long.
pub fn of(concerns: &[Concern]) -> Option<AllowLine> {
    // A risk, a regression or a broken line is accepted only by its own id.
    let ids = |is_api: bool| -> BTreeSet<&str> {
        concerns.iter().filter(|it| it.likeness.is_some() == is_api).map(|it| &*it.id).collect()
    };
    line(&ids(true), &ids(false))
}

fn line(alike: &BTreeSet<&str>, exact: &BTreeSet<&str>) -> Option<AllowLine> {
    // From the narrowest globs to the widest. None spans two rules or two packages.
    let mut entries = merged(alike, |id| id);
    if entries.len() > MOST_ENTRIES {
        entries = merged(alike, |id| (rule_and_package(id), last_name(id)));
    }
    if entries.len() > 2 * MOST_ENTRIES {
        entries = merged(alike, |id| (rule_and_package(id), id.strip_suffix(last_name(id))));
    }
    if entries.len() > 2 * MOST_ENTRIES {
        entries = merged(alike, rule_and_package);
    }
    let has_globs = entries.len() < alike.len();
    entries.extend(exact.iter().map(|id| allow::entry_for(id)));
    let quoted: Vec<String> = entries.iter().map(|entry| toml_string(entry)).collect();
    let text = format!("allow = [{}]", quoted.join(", "));
    (text.len() <= LONGEST_LINE).then_some(AllowLine { text, has_globs })
}

fn rule_and_package(id: &str) -> &str {
    id.split('.').next().unwrap_or_default()
}

fn last_name(id: &str) -> &str {
    id.rsplit([':', '.']).next().unwrap_or_default()
}

/// One entry for the ids of each key.
fn merged<'a, K: Ord>(ids: &BTreeSet<&'a str>, key: impl Fn(&'a str) -> K) -> BTreeSet<String> {
    let mut groups: BTreeMap<K, Vec<&str>> = BTreeMap::new();
    for id in ids {
        groups.entry(key(id)).or_default().push(id);
    }
    groups.values().map(|group| glob(group)).collect()
}

/// Keeps the whole names that all the ids start and end with.
fn glob(ids: &[&str]) -> String {
    let first = ids[0];
    if ids.len() == 1 {
        return allow::entry_for(first);
    }
    let joints = || first.match_indices([':', '.', '/']).map(|(at, _)| at);
    let mut starts = joints().rev().map(|at| &first[..=at]);
    let start = starts.find(|start| ids.iter().all(|id| id.starts_with(start))).unwrap_or_default();
    let mut ends = joints().map(|at| &first[at..]);
    let end = ends.find(|end| ids.iter().all(|id| id[start.len()..].ends_with(end)));
    format!("{start}*{}", end.unwrap_or_default())
}

fn toml_string(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        let alone = c.to_string();
        if matches!(c, '"' | '\\') {
            quoted.extend(['\\', c]);
        } else if c == '`' || visible(&alone) != alone {
            quoted += &format!("\\U{:08X}", u32::from(c));
        } else {
            quoted.push(c);
        }
    }
    quoted + "\""
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_glob_keeps_what_its_ids_share() {
        assert_eq!(glob(&["r:a.get:x", "r:a.B.put:x"]), "r:a.*:x");
        assert_eq!(glob(&["r:a.B.one", "r:a.B.other"]), "r:a.B.*");
        assert_eq!(glob(&["r:a.x", "r:a.b.x"]), "r:a.*");
    }

    #[test]
    fn no_glob_spans_two_packages() {
        let ids: Vec<String> = (0..40).map(|n| format!("r:{}.f{n}", ["a", "b"][n % 2])).collect();
        let line = line(&ids.iter().map(String::as_str).collect(), &[].into()).unwrap();
        assert_eq!(line.text, r#"allow = ["r:a.*", "r:b.*"]"#);
    }

    #[test]
    fn any_id_is_read_back_from_one_visible_line() {
        let id = "r:a\"b\\c\n`\u{202E}\u{7f}é";
        let text = line(&[].into(), &[id].into()).unwrap().text;
        assert_eq!(visible(&text), text);
        assert_eq!(text.parse::<toml::Table>().unwrap()["allow"][0].as_str(), Some(id));
    }
}
