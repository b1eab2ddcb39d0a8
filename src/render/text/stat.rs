//! `--stat`: a bar for each file, in columns as wide as git makes them.

use super::paint::Palette;
use crate::render::labels::{self, count, git_quoted};
use crate::render::put;
use crate::report::{FileChange, Report};

const DEFAULT_WIDTH: usize = 80;
/// The spaces and the `|` in each row.
const PADDING: usize = 6;
const NARROWEST_BAR: usize = 6;

struct Columns {
    name: usize,
    number: usize,
    bar: usize,
    largest_change: usize,
}

/// What `--stat=WIDTH,NAME_WIDTH,COUNT` asks for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct StatSize {
    pub width: Option<usize>,
    pub name_width: Option<usize>,
    /// How many files get a row.
    pub count: Option<usize>,
}

pub fn bars(all: &[FileChange], size: StatSize, palette: &Palette) -> Vec<u8> {
    let mut out = Vec::new();
    let files = &all[..all.len().min(size.count.unwrap_or(usize::MAX))];
    // Quoting leaves only ASCII, so bytes are columns.
    let names: Vec<String> = files.iter().map(name).collect();
    let columns = Columns::fit(files, &names, size);
    for (file, name) in files.iter().zip(&names) {
        let (name_width, number_width) = (columns.name, columns.number);
        put!(&mut out, " {:name_width$} | ", shorten(name, name_width));
        if file.error.is_some() {
            put!(&mut out, "not diffed\n");
        } else if file.binary {
            put!(&mut out, "{:>number_width$}{}\n", "Bin", binary_sizes(file));
        } else {
            let (plus, minus) = columns.bars(file);
            let (total, gap) = (changed_lines(file), if plus + minus > 0 { " " } else { "" });
            let bars =
                palette.added.paint("+".repeat(plus)) + &palette.removed.paint("-".repeat(minus));
            put!(&mut out, "{total:>number_width$}{gap}{bars}\n");
        }
    }
    if files.len() < all.len() {
        put!(&mut out, " ...\n");
    }
    out
}

pub fn totals(report: &Report) -> Vec<u8> {
    let mut out = Vec::new();
    let (additions, deletions) = (report.summary.additions, report.summary.deletions);
    put!(&mut out, " {} changed", count(report.summary.files_changed, "file"));
    if additions > 0 || deletions == 0 {
        put!(&mut out, ", {}(+)", count(additions, "insertion"));
    }
    if deletions > 0 || additions == 0 {
        put!(&mut out, ", {}(-)", count(deletions, "deletion"));
    }
    out.push(b'\n');
    out
}

/// A path, or both paths of a rename, as `--stat` and `--numstat` print them.
pub fn name(file: &FileChange) -> String {
    let Some(paths) = labels::renamed_paths(file) else { return git_quoted(&file.path) };
    let quoted = paths.map(git_quoted);
    if quoted.old == paths.old && quoted.new == paths.new {
        labels::rename(paths, "=>")
    } else {
        format!("{} => {}", quoted.old, quoted.new)
    }
}

fn changed_lines(file: &FileChange) -> usize {
    (file.additions + file.deletions) as usize
}

fn binary_sizes(file: &FileChange) -> String {
    let sizes = file.sizes().map(Option::unwrap_or_default);
    if file.same_content { String::new() } else { format!(" {} -> {} bytes", sizes.old, sizes.new) }
}

/// Keeps the end of a name, from a slash if one is in reach.
fn shorten(name: &str, width: usize) -> String {
    if name.len() <= width {
        return name.to_owned();
    }
    let tail = &name[name.len() - width.saturating_sub(3)..];
    format!("...{}", &tail[tail.find('/').unwrap_or(0)..])
}

impl Columns {
    fn fit(files: &[FileChange], names: &[String], size: StatSize) -> Self {
        let largest_change = files.iter().map(changed_lines).max().unwrap_or(0);
        let widest_sizes = files
            .iter()
            .filter(|file| file.binary)
            .map(|file| binary_sizes(file).len().max(" 0 -> 0 bytes".len()))
            .max();
        let number = largest_change.to_string().len().max(widest_sizes.map_or(0, |_| "Bin".len()));
        let width = size.width.unwrap_or(DEFAULT_WIDTH).max(16 + PADDING + number);
        let room = width - number - PADDING;

        let longest = names.iter().map(String::len).max().unwrap_or(0);
        let mut name = longest.min(size.name_width.unwrap_or(usize::MAX));
        let mut bar = largest_change.max(widest_sizes.map_or(0, |sizes| sizes - 1));
        if name + bar > room {
            // The bar gets three eighths of the line, and whatever the names don't need.
            let share = (width * 3 / 8).saturating_sub(number + PADDING);
            if bar > share {
                bar = share.max(NARROWEST_BAR);
            }
            name = name.min(room - bar);
            bar = room - name;
        }
        Self { name, number, bar, largest_change }
    }

    /// How many `+` and `-` to draw. Any change at all gets at least one.
    fn bars(&self, file: &FileChange) -> (usize, usize) {
        let (added, removed) = (file.additions as usize, file.deletions as usize);
        if self.bar > self.largest_change {
            return (added, removed);
        }
        let scale = |lines: usize| {
            if lines == 0 { 0 } else { 1 + lines * (self.bar - 1) / self.largest_change }
        };
        let total = scale(added + removed).max(usize::from(added > 0) + usize::from(removed > 0));
        if added < removed {
            (scale(added), total - scale(added))
        } else {
            (total - scale(removed), scale(removed))
        }
    }
}
