//! The line diff, which gives git's edits rather than the smallest ones.
//!
//! `gix-imara-diff` carries git's own shortcuts and its rule for where a hunk slides to.

use std::borrow::Cow;
use std::hash::Hash;
use std::ops::Range;

use gix_imara_diff::{
    Algorithm as Engine, Diff, IndentHeuristic, IndentLevel, NoSliderHeuristic, SliderHeuristic,
    Token,
};
use regex::bytes::{RegexSet, RegexSetBuilder};

use super::engine::{compute, intern};
use super::grouping;
use super::interning::intern_lines;
use super::lines::Lines;
use super::patience;
use crate::error::{Error, Result};
use crate::limits;
use crate::options::{Algorithm, Options, Whitespace};
use crate::pair::Pair;
use crate::report::Edit;
use crate::text::bytes::{common_ends, is_space, without_line_ending};

pub struct LineDiffer {
    algorithm: Algorithm,
    whitespace: Whitespace,
    context: u32,
    ignored_lines: Option<RegexSet>,
}

pub struct LineDiff {
    pub edits: Vec<Edit>,
    /// The limit on lines that was passed, if any: the edits may then be larger than git's.
    pub passed_limit: Option<usize>,
}

impl LineDiffer {
    pub fn new(options: &Options) -> Result<Self> {
        let patterns = &options.ignore_matching_lines;
        let ignored_lines = if patterns.is_empty() { None } else { Some(compile(patterns)?) };
        Ok(Self {
            algorithm: options.algorithm,
            whitespace: options.whitespace,
            context: options.context,
            ignored_lines,
        })
    }

    pub fn diff(&self, lines: Pair<&Lines>) -> LineDiff {
        let mut diff = self.match_lines(lines);
        let is_ignored = |edit: &Edit| {
            self.ignored_lines.as_ref().is_some_and(|patterns| {
                let removed = edit.old.clone().map(|index| lines.old.get(index));
                let added = edit.new.clone().map(|index| lines.new.get(index));
                let mut changed = removed.chain(added);
                changed.all(|line| patterns.is_match(line.strip_suffix(b"\n").unwrap_or(line)))
            })
        };
        diff.edits = grouping::into_hunks(&diff.edits, self.context, is_ignored);
        diff
    }

    fn match_lines(&self, lines: Pair<&Lines>) -> LineDiff {
        if (lines.old.count() == 0) != (lines.new.count() == 0) {
            let whole = Edit::new(0..lines.old.count(), 0..lines.new.count());
            return LineDiff { edits: vec![whole], passed_limit: None };
        }
        let (tokens, distinct) = match self.whitespace {
            Whitespace::Exact => intern_lines(lines),
            mode => intern(
                lines.map(|lines| lines.iter().map(move |line| significant_part(line, mode))),
            ),
        };
        let tokens = tokens.as_ref().map(Vec::as_slice);

        let (head, tail) = common_ends(tokens.old, tokens.new);
        let middle = tokens.map(|tokens| tokens.len() - head - tail);
        let limit = match self.algorithm {
            Algorithm::Minimal => limits::MINIMAL_DIFF_LINES,
            _ => limits::EXACT_DIFF_LINES,
        };
        let coarse = middle.old.max(middle.new) > limit && middle.old.min(middle.new) > 1;
        let mut diff = match self.algorithm {
            _ if coarse => patience::diff(tokens, limits::COARSE_STRETCH_LINES),
            Algorithm::Patience => patience::diff(tokens, usize::MAX),
            Algorithm::Myers => compute(Engine::Myers, tokens, distinct),
            Algorithm::Minimal => compute(Engine::MyersMinimal, tokens, distinct),
            Algorithm::Histogram => compute(Engine::Histogram, tokens, distinct),
        };
        slide_by_indent(&mut diff, tokens, lines);
        LineDiff { edits: edits(&diff), passed_limit: coarse.then_some(limit) }
    }
}

fn compile(patterns: &[String]) -> Result<RegexSet> {
    RegexSetBuilder::new(patterns).build().map_err(|error| {
        let cause = error.to_string();
        let cause = cause.lines().last().unwrap_or_default().trim_start_matches("error: ");
        Error::usage(
            format!("-I {} is no regular expression: {cause}", patterns.join(" or ")),
            "put a backslash before a character that you mean literally",
        )
    })
}

/// Git's diff of any tokens other than lines, where indentation means nothing.
pub fn diff_tokens<T: Hash + Eq>(items: Pair<impl ExactSizeIterator<Item = T>>) -> Vec<Edit> {
    let (tokens, distinct) = intern(items);
    let mut diff = compute(Engine::Myers, tokens.as_ref().map(Vec::as_slice), distinct);
    diff.postprocess_with(&tokens.old, &tokens.new, NoSliderHeuristic);
    edits(&diff)
}

fn edits(diff: &Diff) -> Vec<Edit> {
    diff.hunks().map(|hunk| Edit::new(hunk.before, hunk.after)).collect()
}

/// Lines that differ in ignored white space share a token, but git slides by each line's own
/// indent. So the heuristic is shown line positions in place of tokens.
fn slide_by_indent(diff: &mut Diff, tokens: Pair<&[Token]>, lines: Pair<&Lines>) {
    let mut positions = Vec::new();
    let best_end = |side: &[Token], hunk: Range<u32>, earliest_end: u32| {
        let lines = if std::ptr::eq(side, tokens.old) { lines.old } else { lines.new };
        positions.extend((positions.len() as u32..lines.count()).map(Token));
        let indent = |at: Token| IndentLevel::for_ascii_line(lines.get(at.0).iter().copied(), 8);
        IndentHeuristic::new(indent).best_slider_end(&positions[..side.len()], hunk, earliest_end)
    };
    diff.postprocess_with(tokens.old, tokens.new, best_end);
}

/// What is left of a line once the ignored white space is gone.
fn significant_part(line: &[u8], mode: Whitespace) -> Cow<'_, [u8]> {
    match mode {
        Whitespace::Exact => line.into(),
        Whitespace::IgnoreCrAtEol => without_line_ending(line).into(),
        Whitespace::IgnoreAll => line.iter().copied().filter(|&b| !is_space(b)).collect(),
        Whitespace::IgnoreChange => {
            let mut key: Vec<u8> =
                line.iter().map(|&b| if is_space(b) { b' ' } else { b }).collect();
            key.dedup_by(|a, b| *a == b' ' && *b == b' ');
            key.pop_if(|last| *last == b' ');
            key.into()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn diff(old: &str, new: &str, options: &Options) -> LineDiff {
        let lines = Pair::new(old, new).map(|text| Lines::new(text.into()));
        LineDiffer::new(options).unwrap().diff(lines.as_ref())
    }

    #[test]
    fn each_mode_ignores_its_own_white_space() {
        let modes = [
            Whitespace::Exact,
            Whitespace::IgnoreCrAtEol,
            Whitespace::IgnoreChange,
            Whitespace::IgnoreAll,
        ];
        for (new, expected) in
            [("a b\r\n", [1, 0, 0, 0]), ("a \tb \n", [1, 1, 0, 0]), ("ab\n", [1, 1, 1, 0])]
        {
            let edits = |whitespace| {
                diff("a b\n", new, &Options { whitespace, ..Options::default() }).edits.len()
            };
            assert_eq!(modes.map(edits), expected, "{new:?}");
        }
    }

    #[test]
    fn a_coarse_diff_replaces_only_a_long_stretch_whole() {
        // The unique lines make the file long enough for a coarse diff, and anchor all but its start.
        let unique: String = (0..limits::MINIMAL_DIFF_LINES).map(|n| format!("{n}\n")).collect();
        let options = Options { algorithm: Algorithm::Minimal, ..Options::default() };
        let removed_lines = |stretch: usize| {
            let repeated = "same\n".repeat(stretch - 2);
            let Pair { old, new } =
                Pair::new("old\n", "new\n").map(|odd| [odd, &repeated, odd, &unique, odd].concat());
            let diff = diff(&old, &new, &options);
            assert_eq!(diff.passed_limit, Some(limits::MINIMAL_DIFF_LINES));
            diff.edits.iter().map(|edit| edit.old.len()).sum::<usize>()
        };
        assert_eq!(removed_lines(limits::COARSE_STRETCH_LINES), 3);
        assert_eq!(removed_lines(limits::COARSE_STRETCH_LINES + 1), 5002);
    }
}
