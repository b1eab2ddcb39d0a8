//! Where the change is: the bars of the first screen.

use std::collections::{BTreeMap, BTreeSet};

use crate::report::FileChange;

const BARS: usize = 7;

#[derive(Default)]
pub struct Folder {
    pub name: String,
    pub left: u64,
    pub folded: u64,
    /// The lengths of its two bars, in percent of the longest bar.
    pub left_percent: f32,
    pub total_percent: f32,
}

/// The folders with the most to read, and then one row for all the others.
pub fn largest(files: &[FileChange]) -> Vec<Folder> {
    let mut folders = totals(files);
    folders.sort_by_key(|folder| std::cmp::Reverse((folder.left, folder.folded)));
    let others = if folders.len() > BARS + 1 { folders.split_off(BARS) } else { Vec::new() };
    scale_bars(&mut folders);
    drop_shared_root(&mut folders);
    if !others.is_empty() {
        // This row gets no bar, which would dwarf the rest.
        folders.push(Folder {
            name: format!("{} others", others.len()),
            left: others.iter().map(|folder| folder.left).sum(),
            folded: others.iter().map(|folder| folder.folded).sum(),
            ..Folder::default()
        });
    }
    folders
}

fn totals(files: &[FileChange]) -> Vec<Folder> {
    let mut folders: BTreeMap<&str, Folder> = BTreeMap::new();
    for file in files.iter().filter(|file| file.additions + file.deletions > 0) {
        let name = folder_of(&file.path);
        let folder = folders
            .entry(name)
            .or_insert_with(|| Folder { name: name.to_owned(), ..Folder::default() });
        folder.left += file.lines_left();
        folder.folded += file.folded_lines;
    }
    folders.into_values().collect()
}

/// The first two parts of a path, which in a flat package is the file itself.
fn folder_of(path: &str) -> &str {
    let folder = match path.match_indices('/').nth(1) {
        Some((slash, _)) => &path[..=slash],
        None => path,
    };
    if folder.contains(".dist-info/") { "dist-info/" } else { folder }
}

fn scale_bars(folders: &mut [Folder]) {
    let longest = folders.iter().map(|folder| folder.left + folder.folded).max().unwrap_or(1);
    // Any lines at all get a sliver.
    let percent =
        |lines: u64| if lines == 0 { 0.0 } else { (lines * 1000 / longest).max(5) as f32 / 10.0 };
    for folder in folders {
        folder.left_percent = percent(folder.left);
        folder.total_percent = percent(folder.left + folder.folded);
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
