//! Which words of a hunk's lines to highlight.

use std::ops::Range;

use crate::diff::hunks::{Line, LineKind};
use crate::diff::text::align::Aligner;
use crate::diff::text::{rewrapped, words};
use crate::limits;
use crate::pair::{Pair, Side};

/// For each line, the index of the line that it replaced or that replaced it.
pub fn partners(lines: &[Line]) -> Vec<Option<usize>> {
    let mut partners = vec![None; lines.len()];
    let mut aligner = Aligner::default();
    for (start, texts) in replacements(lines) {
        for pair in aligner.align(texts.as_ref().map(Vec::as_slice)) {
            let (old, new) = (start + pair.old, start + texts.old.len() + pair.new);
            (partners[old], partners[new]) = (Some(new), Some(old));
        }
    }
    partners
}

/// Each run of removed lines with the added ones after it, and where it starts.
fn replacements<'a>(lines: &[Line<'a>]) -> impl Iterator<Item = (usize, Pair<Vec<&'a [u8]>>)> {
    let same_change = |a: &Line, b: &Line| {
        matches!(
            (a.kind, b.kind),
            (LineKind::Removed, LineKind::Removed | LineKind::Added)
                | (LineKind::Added, LineKind::Added)
        )
    };
    let mut end = 0;
    lines.chunk_by(same_change).filter_map(move |change| {
        end += change.len();
        let (old, new) = change.split_at(change.partition_point(|it| it.kind == LineKind::Removed));
        let texts = || Pair::new(old, new).map(|lines| lines.iter().map(|it| it.text).collect());
        (!old.is_empty() && !new.is_empty()).then(|| (end - change.len(), texts()))
    })
}

/// For each line, the byte ranges that differ from its partner, or from the text that was rewrapped.
pub fn changed_words(lines: &[Line], partners: &[Option<usize>]) -> Vec<Vec<Range<usize>>> {
    let mut marks = vec![Vec::new(); lines.len()];
    for (index, &partner) in partners.iter().enumerate() {
        // Each pair is listed twice, and is taken at its removed line.
        let pair = match partner {
            Some(partner) if index < partner => Pair::new(index, partner),
            _ => continue,
        };
        let texts = pair.map(|index| lines[index].text);
        let is_minified = texts.old.len().max(texts.new.len()) > limits::WORD_DIFF_LINE;
        let changes =
            if is_minified { vec![words::changed_stretch(texts)] } else { words::changes(texts) };
        let changed: usize = changes.iter().map(|change| change.old.len() + change.new.len()).sum();
        // When nearly all of a line is new, marks would only add noise.
        if 4 * changed > 3 * (texts.old.len() + texts.new.len()) {
            continue;
        }
        for side in Side::BOTH {
            let ranges = changes.iter().map(|change| change[side].clone());
            marks[pair[side]] = ranges.filter(|range| !range.is_empty()).collect();
        }
    }
    for (start, texts) in replacements(lines).filter(|(_, it)| it.old.len() + it.new.len() > 2) {
        let changes = rewrapped::changes(texts.as_ref().map(Vec::as_slice));
        for (at, changes) in (start..).zip(changes.into_iter().flatten().flatten()) {
            marks[at] = changes;
        }
    }
    marks
}

/// Cuts a line into its stretches, each with whether it is marked.
pub fn split<'a>(
    text: &'a [u8],
    marks: &'a [Range<usize>],
) -> impl Iterator<Item = (&'a [u8], bool)> {
    let bounds = marks.iter().flat_map(|mark| [(mark.start, false), (mark.end, true)]);
    let mut start = 0;
    let pieces = bounds.chain([(text.len(), false)]).map(move |(end, is_marked)| {
        let piece = &text[start..end];
        start = end;
        (piece, is_marked)
    });
    pieces.filter(|(piece, _)| !piece.is_empty())
}
