//! Links from the summary to the lines of the diff.

use std::collections::HashMap;

use crate::pair::{Pair, Side};
use crate::render::outline::{Bullet, Topic};
use crate::render::summary::Rank;
use crate::report::{FileChange, Location, Rewrite, RewriteKind};

pub struct Link {
    /// The number of the file's section.
    pub file: usize,
    /// The rest of the fragment, such as `-R12`. It is empty for a whole file.
    pub line: String,
}

/// A stretch of a sentence.
pub struct Span<'a> {
    pub text: &'a str,
    pub is_code: bool,
    pub link: Option<Link>,
}

/// Each file that has a section, with its number, by its path on either side.
#[derive(Default)]
pub struct Links<'a>(HashMap<(Side, &'a str), (usize, &'a FileChange)>);

impl<'a> Links<'a> {
    pub fn to(files: &'a [FileChange]) -> Self {
        let mut sections = HashMap::new();
        for (number, file) in (1..).zip(files).filter(|(_, file)| !file.is_only_recompressed()) {
            for side in Side::BOTH {
                let Some(path) = file.paths()[side] else { continue };
                if !file.shadowed || !sections.contains_key(&(side, path)) {
                    sections.insert((side, path), (number, file));
                }
            }
        }
        Self(sections)
    }

    /// To the first lead that was edited, or else the first whose file has a section.
    fn best(&self, leads: &[Location]) -> Option<Link> {
        let shown =
            || leads.iter().filter_map(|lead| Some((lead, self.0.get(&(lead.side, &*lead.path))?)));
        let edited = shown().find(|(lead, (_, file))| is_edited(file, lead));
        let (lead, &(number, file)) = edited.or_else(|| shown().next())?;
        let line = if file.edits.is_empty() { 0 } else { lead.line };
        Some(Link::new(number, lead.side, line))
    }

    /// The link that follows a bullet. A definition's name is its link.
    pub fn after(&self, topic: &Topic, bullet: &Bullet) -> Option<Link> {
        self.best(&bullet.leads)
            .filter(|_| topic.rank != Rank::Definitions || bullet.names.is_empty())
    }

    /// Where a bullet lists several names, each has a link of its own, and so has any definition.
    pub fn spans<'b>(&self, topic: &Topic, bullet: &'b Bullet) -> Vec<Span<'b>> {
        let has_links = topic.rank == Rank::Definitions
            || bullet.names.values().filter(|leads| !leads.is_empty()).count() > 1;
        let mut spans = Vec::new();
        let mut at = 0;
        for (text, is_code) in bullet.sentence.split('`').zip([false, true].into_iter().cycle()) {
            // A name starts at its backtick.
            let leads = if is_code && has_links { bullet.names.get(&(at - 1)) } else { None };
            if !text.is_empty() {
                spans.push(Span { text, is_code, link: leads.and_then(|leads| self.best(leads)) });
            }
            at += text.len() + 1;
        }
        spans
    }

    pub fn example(&self, rewrite: &Rewrite) -> Option<Link> {
        if rewrite.kind == RewriteKind::Record {
            return None;
        }
        // An example has its file's newest path, whichever side its line is on.
        let example = &rewrite.example;
        let section = |side| self.0.get(&(side, &*example.path));
        let &(number, _) = section(Side::New).or(section(Side::Old))?;
        Some(Link::new(number, example.side, example.line))
    }
}

impl Link {
    fn new(file: usize, side: Side, line: u32) -> Self {
        let column = Pair::new('L', 'R')[side];
        Self { file, line: if line == 0 { String::new() } else { format!("-{column}{line}") } }
    }
}

fn is_edited(file: &FileChange, lead: &Location) -> bool {
    let Some(index) = lead.line.checked_sub(1) else { return false };
    let next = file.edits.partition_point(|edit| edit.on(lead.side).end <= index);
    file.edits.get(next).is_some_and(|edit| edit.on(lead.side).contains(&index))
}
