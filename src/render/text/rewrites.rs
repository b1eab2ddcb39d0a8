//! The list of what was folded.

use super::paint::Palette;
use crate::render::{labels, put};
use crate::report::{Example, Report, Rewrite, RewriteKind};
use crate::text::escape::visible;

pub fn draw(out: &mut Vec<u8>, report: &Report, rewrites: &[Rewrite], palette: &Palette) {
    let heading = palette.heading.paint(format!("Rewrites ({})", rewrites.len()));
    put!(out, "\n{heading}  {}\n", labels::folded_total(report));
    for (number, rewrite) in (1..).zip(rewrites) {
        let counts = palette.note.paint(format!("({})", labels::rewrite_counts(rewrite)));
        put!(out, "{number:>4}. {}  {counts}\n", labels::rewrite(rewrite));
        if matches!(rewrite.kind, RewriteKind::Token | RewriteKind::Version) {
            example(out, &rewrite.example, palette);
        }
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
