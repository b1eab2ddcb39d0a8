//! Where the change is: the bars of the first screen.

use std::collections::{BTreeMap, BTreeSet};

use crate::report::FileChange;

const BARS: usize = 7;

#[derive(Default)]
pub struct Folder {
    pub name: String,
    pub left: u64,
    pub folded: u64,
    /// Of the longest bar.
    pub left_percent: f32,
    pub total_percent: f32,
}

/// By the first two parts of each path, which in a flat package is each file. Most to read first.
pub fn largest(files: &[FileChange]) -> Vec<Folder> {
    let mut folders: BTreeMap<&str, Folder> = BTreeMap::new();
    for file in files.iter().filter(|file| file.additions + file.deletions > 0) {
        let end =
            file.path.match_indices('/').nth(1).map_or(file.path.len(), |(slash, _)| slash + 1);
        let name =
            if file.path[..end].contains(".dist-info/") { "dist-info/" } else { &file.path[..end] };
        let folder = folders
            .entry(name)
            .or_insert_with(|| Folder { name: name.to_owned(), ..Folder::default() });
        (folder.left, folder.folded) =
            (folder.left + file.lines_left(), folder.folded + file.folded_lines);
    }
    let mut folders: Vec<Folder> = folders.into_values().collect();
    folders.sort_by_key(|folder| std::cmp::Reverse((folder.left, folder.folded)));
    let rest = folders.split_off(if folders.len() > BARS + 1 { BARS } else { folders.len() });
    let longest = folders.iter().map(|folder| folder.left + folder.folded).max().unwrap_or(1);
    // Any lines at all get a sliver.
    let percent =
        |lines: u64| if lines == 0 { 0.0 } else { (lines * 1000 / longest).max(5) as f32 / 10.0 };
    for folder in &mut folders {
        (folder.left_percent, folder.total_percent) =
            (percent(folder.left), percent(folder.left + folder.folded));
    }
    // One package's name on every row would only crowd out what differs.
    let root = |folder: &Folder| {
        folder
            .name
            .split_once('/')
            .filter(|(_, inside)| !inside.is_empty())
            .map(|(root, _)| root.to_owned())
    };
    if let [root] = &Vec::from_iter(folders.iter().filter_map(root).collect::<BTreeSet<_>>())[..] {
        folders.iter_mut().for_each(|folder| {
            folder.name = folder.name.trim_start_matches(&format!("{root}/")).to_owned()
        });
    }
    // These get no bar, which would dwarf the others.
    let (left, folded) = (
        rest.iter().map(|folder| folder.left).sum(),
        rest.iter().map(|folder| folder.folded).sum(),
    );
    folders.extend((!rest.is_empty()).then(|| Folder {
        name: format!("{} others", rest.len()),
        left,
        folded,
        ..Folder::default()
    }));
    folders
}
