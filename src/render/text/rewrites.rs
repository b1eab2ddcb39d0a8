//! The list of what was folded.

use super::paint::Palette;
use crate::render::{labels, put};
use crate::report::{Example, Report, Rewrite, RewriteKind};
use crate::text::escape::visible;

pub fn draw(out: &mut Vec<u8>, report: &Report, rewrites: &[Rewrite], palette: &Palette) {
    let (rewrites, by_syntax) =
        rewrites.split_at(rewrites.partition_point(|it| !it.kind.is_of_syntax()));
    let count = rewrites.len() + usize::from(!by_syntax.is_empty());
    let heading = palette.heading.paint(format!("Rewrites ({count})"));
    put!(out, "\n{heading}  {}\n", labels::folded_total(report));
    for (number, rewrite) in (1..).zip(rewrites) {
        let counts = palette.note.paint(format!("({})", labels::rewrite_counts(rewrite)));
        put!(out, "{number:>4}. {}  {counts}\n", labels::rewrite(rewrite));
        if matches!(rewrite.kind, RewriteKind::Token | RewriteKind::Version) {
            example(out, &rewrite.example, palette);
        }
    }
    let kinds = by_syntax.iter().map(|it| {
        let lines = palette.note.paint(format!("({})", labels::count(it.count, "line")));
        format!(
            "{} {lines}",
            if it.kind == RewriteKind::Docs { "docs".to_owned() } else { labels::rewrite(it) }
        )
    });
    if !by_syntax.is_empty() {
        put!(out, "{count:>4}. {}\n", Vec::from_iter(kinds).join(", "));
    }
}

fn example(out: &mut Vec<u8>, example: &Example, palette: &Palette) {
    let place = format!("{}:{}", visible(&example.path), example.line);
    let [old, new] =
        [&example.old, &example.new].map(|line| visible(line.as_deref().unwrap_or_default()));
    put!(out, "      {}\n", palette.faint.paint(place));
    put!(out, "      {}\n", palette.removed.paint(format!("- {old}")));
    put!(out, "      {}\n", palette.added.paint(format!("+ {new}")));
}
