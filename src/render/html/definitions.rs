//! Links between the diff and its definitions: those under a file in the tree, and those from
//! moved code to its other end.

use std::collections::HashMap;

use crate::pair::{Pair, Side};
use crate::report::{Definition, DefinitionKind, DefinitionStatus, FileChange, Report};
use crate::text::escape::visible;

pub struct DefinitionLinks<'a> {
    files: &'a [FileChange],
    /// The indices of the files with each path. With `--object`, a path can have several rows.
    by_path: HashMap<(Side, &'a str), Vec<usize>>,
    /// By the index of their file, in the order of their lines.
    listed: HashMap<usize, Vec<&'a Definition>>,
}

impl<'a> DefinitionLinks<'a> {
    pub fn new(report: &'a Report) -> Self {
        let files = &report.files;
        let mut links = Self { files, by_path: HashMap::new(), listed: HashMap::new() };
        for (index, file) in files.iter().enumerate().filter(|(_, file)| !file.shadowed) {
            for side in Side::BOTH {
                let Some(path) = file.paths()[side] else { continue };
                links.by_path.entry((side, path)).or_default().push(index);
            }
        }
        for definition in report.definitions.iter().flatten().filter(|it| is_listed(it)) {
            if let Some(index) = links.file_at(home(definition), &definition.path, definition.line)
            {
                links.listed.entry(index).or_default().push(definition);
            }
        }
        links.listed.values_mut().for_each(|listed| listed.sort_by_key(|it| it.line));
        links
    }

    /// A word for each definition, such as `changed:file-3-R12:Class.method`.
    pub fn in_file(&self, index: usize) -> String {
        let word = |it: &&Definition| {
            let change = match it.change {
                DefinitionStatus::Added => "added",
                DefinitionStatus::Removed => "removed",
                DefinitionStatus::Changed => "changed",
            };
            let edited = it.first_change.filter(|_| it.change == DefinitionStatus::Changed);
            let edit = edited.and_then(|(_, side, line)| {
                self.fragment(side, Pair::new(it.old_path.as_ref()?, &it.path)[side], line)
            });
            let fragment = edit.or_else(|| self.fragment(home(it), &it.path, it.line))?;
            Some(format!("{change}:{fragment}:{}", visible(it.local_name())))
        };
        Vec::from_iter(self.listed.get(&index).into_iter().flatten().filter_map(word)).join(" ")
    }

    /// For a line of moved code: the fragment of its other end if the page has that, a space, and
    /// the words to show. For any other line it is empty.
    pub fn move_note(&self, file: &FileChange, side: Side, index: u32) -> String {
        let heading = file.structure.as_ref().and_then(|it| it.heading(side, index));
        let Some((heading, end)) = heading.and_then(|it| Some((it, it.other_end.as_ref()?))) else {
            return String::new();
        };
        let fragment = self.fragment(end.side, &end.path, end.line).unwrap_or_default();
        let subject = if heading.title.is_empty() { "Top-level code" } else { &heading.title };
        let direction = Pair::new("to", "from")[side];
        let place = match file.paths()[end.side] == Some(&*end.path) {
            true => format!("line {}", end.line),
            false => format!("{}:{}", end.path, end.line),
        };
        visible(&format!("{fragment} {subject} moved {direction} {place}"))
    }

    fn fragment(&self, side: Side, path: &str, line: u32) -> Option<String> {
        let number = self.file_at(side, path, line)? + 1;
        Some(format!("file-{number}-{}{line}", Pair::new('L', 'R')[side]))
    }

    fn file_at(&self, side: Side, path: &str, line: u32) -> Option<usize> {
        self.by_path.get(&(side, path))?.iter().copied().find(|&index| {
            let excerpt = self.files[index].excerpt.as_ref();
            excerpt.is_none_or(|it| it.window[side].contains(&line.saturating_sub(1)))
        })
    }
}

/// A function or class with code to read. What came or went with its class or module is not named.
fn is_listed(definition: &Definition) -> bool {
    definition.kind != DefinitionKind::Module
        && match definition.change {
            DefinitionStatus::Changed => definition.changes_code() && !definition.is_rewritten,
            DefinitionStatus::Added | DefinitionStatus::Removed => !definition.is_implied,
        }
}

/// The side that its path and line are of.
fn home(definition: &Definition) -> Side {
    if definition.change == DefinitionStatus::Removed { Side::Old } else { Side::New }
}
