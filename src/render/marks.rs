//! Which words of a hunk's lines to highlight.

use std::ops::Range;

use crate::diff::hunks::{Line, LineKind};
use crate::diff::text::align::Aligner;
use crate::diff::text::words;
use crate::limits;
use crate::pair::{Pair, Side};

/// For each line, the index of the line that it replaced or that replaced it.
pub fn partners(lines: &[Line]) -> Vec<Option<usize>> {
    let mut partners = vec![None; lines.len()];
    let mut aligner = Aligner::default();
    let mut start = 0;
    let same_change = |a: &Line, b: &Line| {
        matches!(
            (a.kind, b.kind),
            (LineKind::Removed, LineKind::Removed | LineKind::Added)
                | (LineKind::Added, LineKind::Added)
        )
    };
    for change in lines.chunk_by(same_change) {
        let removed = change.iter().take_while(|line| line.kind == LineKind::Removed).count();
        if removed > 0 {
            let texts: Vec<&[u8]> = change.iter().map(|line| line.text).collect();
            for pair in aligner.align(Pair::new(&texts[..removed], &texts[removed..])) {
                let (old, new) = (start + pair.old, start + removed + pair.new);
                (partners[old], partners[new]) = (Some(new), Some(old));
            }
        }
        start += change.len();
    }
    partners
}

/// For each line, the byte ranges that differ from its partner.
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
