//! Finds a changelog's new entries by its headings, in Markdown or reStructuredText.

use std::ops::Range;
use std::str::FromStr;
use std::sync::LazyLock;

use pep440_rs::Version;
use regex::Regex;

use crate::limits;
use crate::packaging::file_name;
use crate::pair::Pair;
use crate::report::Changelog;

const FILE_STEMS: [&str; 6] =
    ["changelog", "changes", "history", "news", "release_notes", "release-notes"];
/// Headings under which a description may give the latest entry alone, without its version.
const SECTION_TITLES: [&str; 6] =
    ["changelog", "change log", "changes", "release information", "release notes", "what's new"];

/// A version at a heading's start, or after a date or up to four words such as "Changes in".
static VERSION: LazyLock<Regex> = LazyLock::new(|| {
    let before = r"^\W*(?:[0-9]{4}-[0-9]{2}-[0-9]{2}\W+)?(?:[A-Za-z][A-Za-z0-9_'-]*\W+){0,4}?";
    let version = r"[vV]?([0-9]+(?:\.[0-9]+)+(?:[-.]?(?:a|b|rc|alpha|beta|post|dev)\.?[0-9]+)*)";
    Regex::new(&format!("{before}{version}")).expect("the pattern is valid")
});

static UNRELEASED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)^\W*(unreleased|upcoming|next( release)?\W*$|in development)")
        .expect("the pattern is valid")
});
/// A version that starts with a number this high is a date.
const FIRST_YEAR: u64 = 1990;

pub fn is_changelog(path: &str) -> bool {
    let name = file_name(path).to_ascii_lowercase();
    let (stem, extension) = name.split_once('.').unwrap_or((&name, "txt"));
    FILE_STEMS.contains(&stem) && ["md", "rst", "txt", "markdown"].contains(&extension)
}

/// The entries for the versions after the old one, up to the new one.
///
/// A text that has no heading for either version is some other project's, or no changelog.
/// A checkout may not have its next version yet, so all that is after the old one counts there,
/// with what stands under "Unreleased".
pub fn entries_between(
    path: &str,
    text: &str,
    versions: Pair<&str>,
    is_checkout: bool,
) -> Option<Changelog> {
    let Pair { old, new } = versions.map(|version| Version::from_str(version).ok());
    let old = old?;
    let is_open = is_checkout && new.as_ref().is_none_or(|new| *new == old);
    let new = if is_open { old.clone() } else { new? };
    let lines: Vec<&str> = text.lines().collect();
    let headings = headings(&lines);
    // A pre-release's entries often stand under the version that it leads to.
    let is_new = |version: &Version| version.only_release() == new.only_release();
    let is_own = headings.iter().any(|heading| {
        heading.version.as_ref().is_some_and(|version| is_new(version) || *version == old)
    });
    if !is_own {
        return None;
    }
    let mut ranges: Vec<Range<usize>> = Vec::new();
    let is_between = |version: &Version| {
        *version > old && (is_open || *version <= new || (is_new(version) && new.any_prerelease()))
    };
    let is_pending = |heading: &Heading| is_checkout && UNRELEASED.is_match(heading.title);
    for (at, heading) in headings.iter().enumerate() {
        let is_wanted = heading.version.as_ref().is_some_and(is_between) || is_pending(heading);
        let is_quoted = ranges.last().is_some_and(|range| range.contains(&heading.line));
        if is_wanted && !is_quoted {
            // Some tools give a patch release a lower heading, which ends the entry all the same.
            let ends = |later: &&Heading| {
                later.level <= heading.level
                    || later.version.as_ref().is_some_and(|v| *v <= old && v.release().len() > 2)
            };
            let end = headings[at + 1..].iter().find(ends).map_or(lines.len(), |later| later.line);
            ranges.push(heading.line..end);
        }
    }
    let mut changelog = quote(path, &lines, &ranges)?;
    let versions = headings.iter().filter_map(|heading| heading.version.as_ref());
    let mut quoted = Vec::from_iter(versions.filter(|it| is_between(it)).cloned());
    if !is_open && !quoted.iter().any(is_new) && !headings.iter().any(is_pending) {
        changelog.missing_version = Some(new.to_string());
    }
    quoted.extend([old, new]);
    changelog.gaps = gaps(quoted);
    Some(changelog)
}

/// The neighbours among these versions whose numbers skip one, as 1.2 and 1.4 do.
fn gaps(mut versions: Vec<Version>) -> Vec<Pair<String>> {
    versions.sort();
    let skips = |pair: &&[Version]| {
        let number = |side: usize, at: usize| pair[side].release().get(at).copied().unwrap_or(0);
        let length = pair[1].release().len();
        let Some(step) = (0..length).find(|&at| number(0, at) != number(1, at)) else {
            return false;
        };
        // After a step the second number starts at 0 or, as in 24.1, at 1. Dates skip freely.
        let skips_later = (step + 1..length).any(|at| number(1, at) > u64::from(at == 1));
        number(1, 0) < FIRST_YEAR && (number(1, step).abs_diff(number(0, step)) > 1 || skips_later)
    };
    let pairs = versions.windows(2).filter(skips);
    pairs.map(|pair| Pair::new(pair[0].to_string(), pair[1].to_string())).collect()
}

/// The list under a heading such as "Release Information", unless the old description had it too.
pub fn latest_entry(
    path: &str,
    descriptions: Pair<&str>,
    versions: Pair<&str>,
) -> Option<Changelog> {
    let lines: Pair<Vec<&str>> = descriptions.map(|text| text.lines().collect());
    let section = unversioned_section(&lines.new)?;
    let entry = &lines.new[section.clone()];
    let is_old = unversioned_section(&lines.old).is_some_and(|old| lines.old[old] == *entry);
    let has_list = entry.iter().any(|line| line.starts_with("- ") || line.starts_with("* "));
    if is_old || !has_list {
        return None;
    }
    let gaps = gaps(versions.into_iter().filter_map(|it| it.parse().ok()).collect());
    Some(Changelog { gaps, ..quote(path, &lines.new, &[section])? })
}

fn unversioned_section(lines: &[&str]) -> Option<Range<usize>> {
    let headings = headings(lines);
    let is_titled = |heading: &Heading| SECTION_TITLES.contains(&&*heading.title.to_lowercase());
    let (first, later) = headings[headings.iter().position(is_titled)?..].split_first()?;
    let inside = later.iter().take_while(|heading| heading.level > first.level).count();
    if later[..inside].iter().any(|heading| heading.version.is_some()) {
        return None;
    }
    Some(first.line..later.get(inside).map_or(lines.len(), |next| next.line))
}

fn quote(path: &str, lines: &[&str], ranges: &[Range<usize>]) -> Option<Changelog> {
    let line = ranges.first()?.start as u32 + 1;
    let mut quoted: Vec<&str> =
        ranges.iter().flat_map(|range| &lines[range.clone()]).copied().collect();
    while quoted.last().is_some_and(|line| line.trim().is_empty()) {
        quoted.pop();
    }
    let (mut text, mut kept) = (String::new(), 0);
    for line in &quoted {
        if text.len() + line.len() >= limits::CHANGELOG_SIZE {
            break;
        }
        text += line.trim_end();
        text.push('\n');
        kept += 1;
    }
    let omitted_lines = (quoted.len() - kept) as u64;
    let words =
        quoted.iter().flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'));
    Some(Changelog {
        path: path.to_owned(),
        line,
        text,
        omitted_lines,
        words: words.map(str::to_owned).collect(),
        gaps: Vec::new(),
        missing_version: None,
    })
}

struct Heading<'a> {
    /// The index of its first line, which may be an overline.
    line: usize,
    /// Lower is outer.
    level: usize,
    title: &'a str,
    version: Option<Version>,
}

fn headings<'a>(lines: &[&'a str]) -> Vec<Heading<'a>> {
    let has_hashes = lines.iter().any(|line| line.starts_with("## "));
    // In reStructuredText, each style of underline takes its level from where it first appears.
    let mut styles = if has_hashes { vec![('=', false), ('-', false)] } else { Vec::new() };
    let mut headings = Vec::new();
    let mut is_fenced = false;
    for (at, text) in lines.iter().enumerate() {
        if text.starts_with("```") && (text.trim_end().len() == 3 || rule_of(text).is_none()) {
            is_fenced = !is_fenced;
            continue;
        }
        if is_fenced || text.trim().is_empty() || rule_of(text).is_some() {
            continue;
        }
        let after_hashes = text.trim_start_matches('#');
        let (line, level, title) = if text.starts_with('#') && after_hashes.starts_with(' ') {
            (at, text.len() - after_hashes.len(), after_hashes.trim())
        } else if let Some(mark) = lines.get(at + 1).and_then(|next| rule_of(next)) {
            let has_overline = at > 0 && rule_of(lines[at - 1]) == Some(mark);
            let style = (mark, has_overline);
            if !styles.contains(&style) {
                styles.push(style);
            }
            let level = styles.iter().take_while(|known| **known != style).count() + 1;
            (at - usize::from(has_overline), level, text.trim())
        } else if is_term(lines, at) {
            (at, usize::MAX, text.trim())
        } else {
            continue;
        };
        let version = VERSION.captures(title).and_then(|found| Version::from_str(&found[1]).ok());
        headings.push(Heading { line, level, title, version });
    }
    headings
}

/// Whether a line that starts with a number heads an indented block, as in a list of definitions.
fn is_term(lines: &[&str], at: usize) -> bool {
    let follows_gap =
        at == 0 || lines[at - 1].trim().is_empty() || rule_of(lines[at - 1]).is_some();
    follows_gap
        && lines[at].starts_with(|c: char| c.is_ascii_digit())
        && VERSION.is_match(lines[at])
        && lines.get(at + 1).is_some_and(|next| next.starts_with(' '))
}

/// The mark that a line repeats, if it can underline a heading. Three backticks are a fence.
fn rule_of(line: &str) -> Option<char> {
    let line = line.trim_end();
    let mark = line.chars().next().filter(char::is_ascii_punctuation)?;
    let is_rule = line.len() >= 3 && line != "```" && line.chars().all(|c| c == mark);
    is_rule.then_some(mark)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_entries_after_the_old_version_are_quoted() {
        for (text, expected) in [
            (
                "# Log\n## [2.0] - 2024-01-02\n### Fixed\n- a\n## 1.5\n- b\n\n## v1.0\n- c",
                "## [2.0] - 2024-01-02\n### Fixed\n- a\n## 1.5\n- b\n",
            ),
            (
                "Version 2.0.0\n-----\na\n\nFixes\n~~~~~\nb\n\nVersion 1.0\n-----\nc",
                "Version 2.0.0\n-----\na\n\nFixes\n~~~~~\nb\n",
            ),
            ("## 1.0\na\n## 2.0\nb\n## 3.0\nc", "## 2.0\nb\n"),
            ("## 2.0\n```\n# 1.0\n```\n## Licence\nMIT", "## 2.0\n```\n# 1.0\n```\n"),
            ("## 2.0\n### Drop Python 0.9\na\n### 1.0.0\nb", "## 2.0\n### Drop Python 0.9\na\n"),
            ("## 1.7\nanother project's\n## 1.6\n", ""),
            ("2.0 *today*\n  * a\n\n1.0 *earlier*\n  * b", "2.0 *today*\n  * a\n"),
            ("## 1.0\na", ""),
        ] {
            let found = entries_between("CHANGES", text, Pair::new("1.0", "2.0"), false);
            assert_eq!(found.map(|found| found.text).unwrap_or_default(), expected, "{text}");
        }
    }

    #[test]
    fn an_entry_without_a_version_is_quoted_if_it_is_new() {
        let [old, new] =
            ["a", "b"].map(|item| format!("# P\n## Release Information\n- {item}\n## End"));
        let found = latest_entry("METADATA", Pair::new(&old, &new), Pair::new("1", "2")).unwrap();
        assert_eq!((found.line, &*found.text), (2, "## Release Information\n- b\n"));
        assert!(latest_entry("METADATA", Pair::new(&new, &new), Pair::new("1", "2")).is_none());
    }

    #[test]
    fn a_long_entry_is_cut_at_a_line() {
        let text = format!("## 2.0\n{}", "- an item\n".repeat(2000));
        let found = entries_between("NEWS", &text, Pair::new("1", "2"), false).unwrap();
        assert_eq!((found.text.lines().count(), found.omitted_lines), (1200, 801));
    }
}
