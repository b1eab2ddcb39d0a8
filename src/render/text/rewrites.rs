//! The list of what was folded.

use super::paint::Palette;
use crate::render::{labels, put};
use crate::report::{Report, Rewrite, RewriteKind};
use crate::text::escape::visible;

pub fn draw(out: &mut Vec<u8>, report: &Report, rewrites: &[Rewrite], palette: &Palette) {
    let heading = palette.heading.paint(format!("Rewrites ({})", rewrites.len()));
    put!(out, "\n{heading}  {}\n", labels::folded_total(report));
    for (number, rewrite) in (1..).zip(rewrites) {
        put!(
            out,
            "{number:>4}. {}  {}\n",
            labels::rewrite(rewrite),
            palette.note.paint(format!("({})", labels::rewrite_counts(rewrite)))
        );
        if matches!(rewrite.kind, RewriteKind::Token | RewriteKind::Version) {
            let example = &rewrite.example;
            put!(
                out,
                "      {}\n",
                palette.faint.paint(format!("{}:{}", visible(&example.path), example.line))
            );
            for (sign, ink, line) in
                [('-', &palette.removed, &example.old), ('+', &palette.added, &example.new)]
            {
                put!(
                    out,
                    "      {}\n",
                    ink.paint(format!("{sign} {}", visible(line.as_deref().unwrap_or_default())))
                );
            }
        }
    }
}
