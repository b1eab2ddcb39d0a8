//! Where the change is: the bars of the first screen.

use std::collections::{BTreeMap, BTreeSet};

use crate::pair::Side;
use crate::report::{FileChange, FileKind, LineClass};
use crate::text::escape::visible;

const BARS: usize = 7;
/// Stands for the folder of either version.
const DIST_INFO: &str = "dist-info/";

#[derive(Default)]
pub struct Folder {
    pub name: String,
    /// The number of its first file's section. The row for all the others has none.
    pub first_file: Option<usize>,
    /// What the page's filter needs to show only its files, unless it is one file.
    pub glob: Option<String>,
    /// Lines left to read: Python's code, those of other files, and all.
    pub code: u64,
    not_python: u64,
    left: u64,
    pub folded: u64,
    /// The lengths of its two bars, in percent of the longest bar.
    pub code_percent: f32,
    pub left_percent: f32,
}

impl Folder {
    /// Lines left to read that are not Python's code.
    pub fn other(&self) -> u64 {
        self.left - self.code
    }
}

/// The folders with the most changed code, and then one row for all the others.
pub fn largest(files: &[FileChange]) -> Vec<Folder> {
    let mut folders = totals(files);
    folders.sort_by_key(|it| std::cmp::Reverse((it.code, it.not_python, it.left, it.folded)));
    // Python whose code is the same gets rows only where nothing else changed.
    let rows = match folders.partition_point(|it| it.code + it.not_python > 0) {
        0 => BARS,
        changed => changed.min(BARS),
    };
    let others = if folders.len() > rows + 1 { folders.split_off(rows) } else { Vec::new() };
    scale_bars(&mut folders);
    drop_shared_root(&mut folders);
    if !others.is_empty() {
        // This row gets no bar, which would dwarf the rest.
        folders.push(Folder {
            name: format!("{} others", others.len()),
            code: others.iter().map(|folder| folder.code).sum(),
            left: others.iter().map(|folder| folder.left).sum(),
            folded: others.iter().map(|folder| folder.folded).sum(),
            ..Folder::default()
        });
    }
    folders
}

fn totals(files: &[FileChange]) -> Vec<Folder> {
    let mut folders: BTreeMap<&str, Folder> = BTreeMap::new();
    for (number, file) in (1..).zip(files).filter(|(_, file)| file.additions + file.deletions > 0) {
        let name = folder_of(&file.path);
        let folder = folders.entry(name).or_insert_with(|| Folder {
            name: name.to_owned(),
            first_file: Some(number),
            glob: glob_for(name),
            ..Folder::default()
        });
        match code_left(file) {
            Some(lines) => folder.code += lines,
            None => folder.not_python += file.lines_left(),
        }
        folder.left += file.lines_left();
        folder.folded += file.folded_lines;
    }
    folders.into_values().collect()
}

/// The changed lines of code that no rewrite folds, or `None` if the file is not Python.
fn code_left(file: &FileChange) -> Option<u64> {
    let Some(structure) = &file.structure else {
        return (file.kind == FileKind::Python).then(|| file.lines_left());
    };
    let on = |side: Side| {
        let changed = file.edits.iter().flat_map(|edit| edit.on(side).clone());
        let code = changed.filter(|&line| structure.class(side, line) == LineClass::Code);
        code.filter(|line| file.folds.lines[side].binary_search(line).is_err()).count() as u64
    };
    Some(on(Side::Old) + on(Side::New))
}

/// In the language of templates/review/filter.js, where a space ends a word.
fn glob_for(name: &str) -> Option<String> {
    if name == DIST_INFO {
        return Some("*.dist-info/*".to_owned());
    }
    let literal = visible(name).replace(|c: char| c == '*' || c.is_whitespace(), "?");
    name.ends_with('/').then(|| format!("/{literal}*"))
}

/// The first two parts of a path, which in a flat package is the file itself.
fn folder_of(path: &str) -> &str {
    let folder = match path.match_indices('/').nth(1) {
        Some((slash, _)) => &path[..=slash],
        None => path,
    };
    if folder.contains(".dist-info/") { DIST_INFO } else { folder }
}

fn scale_bars(folders: &mut [Folder]) {
    let longest = folders.iter().map(|folder| folder.left).max().unwrap_or(1);
    // Any lines at all get a sliver.
    let percent =
        |lines: u64| if lines == 0 { 0.0 } else { (lines * 1000 / longest).max(5) as f32 / 10.0 };
    for folder in folders {
        folder.code_percent = percent(folder.code);
        folder.left_percent = percent(folder.left);
    }
}

/// One package's name on every row would only crowd out what differs.
fn drop_shared_root(folders: &mut [Folder]) {
    let mut roots = BTreeSet::new();
    for folder in folders.iter() {
        if let Some((root, inside)) = folder.name.split_once('/')
            && !inside.is_empty()
        {
            roots.insert(format!("{root}/"));
        }
    }
    if roots.len() == 1
        && let Some(root) = roots.first()
    {
        for folder in folders {
            folder.name = folder.name.trim_start_matches(root).to_owned();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(paths: &[&str]) -> Vec<String> {
        let folder = |path: &&str| Folder { name: folder_of(path).to_owned(), ..Folder::default() };
        let mut folders: Vec<Folder> = paths.iter().map(folder).collect();
        drop_shared_root(&mut folders);
        folders.into_iter().map(|folder| folder.name).collect()
    }

    #[test]
    fn a_package_is_named_only_beside_another() {
        assert_eq!(
            names(&["p/a/b/c.py", "p/m.py", "p-1.dist-info/RECORD"]),
            ["a/", "m.py", "dist-info/"]
        );
        assert_eq!(names(&["p/a/c.py", "q/m.py"]), ["p/a/", "q/m.py"]);
    }
}
