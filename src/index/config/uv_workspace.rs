//! The project around the current folder, and the uv workspace that it belongs to.

use std::path::{Path, PathBuf};

use globset::{Glob, GlobMatcher};

use super::uv_file::{Members, Pyproject, Table, read};
use crate::error::Result;
use crate::packaging::normalize_name;

/// A folder with a pyproject.toml.
pub struct Project {
    pub folder: PathBuf,
    /// Normalised.
    pub name: Option<String>,
    pub table: Table,
}

/// A project that is in no workspace is the root of its own.
pub struct Workspace {
    pub root: Project,
    pub members: Vec<Project>,
    /// The folder of the nearest project.
    current: PathBuf,
}

impl Project {
    fn at(folder: &Path) -> Result<Option<Self>> {
        let file = folder.join("pyproject.toml");
        if !file.is_file() {
            return Ok(None);
        }
        let Pyproject { project, tool } = read(&file)?;
        let name = project.get("name").and_then(|name| name.as_str()).map(normalize_name);
        Ok(Some(Self { folder: folder.to_owned(), name, table: tool.uv.unwrap_or_default() }))
    }
}

impl Workspace {
    pub fn around(folder: &Path) -> Result<Option<Self>> {
        let mut projects = folder.ancestors().filter_map(|folder| Project::at(folder).transpose());
        let Some(nearest) = projects.next().transpose()? else { return Ok(None) };
        let current = nearest.folder.clone();
        // As in uv, only the next project up can be its root.
        if nearest.table.workspace.is_none()
            && let Some(outer) = projects.next().transpose()?
            && member_folders(&outer).contains(&current)
        {
            return Self::with_root(outer, current).map(Some);
        }
        Self::with_root(nearest, current).map(Some)
    }

    fn with_root(root: Project, current: PathBuf) -> Result<Self> {
        let folders = member_folders(&root);
        let members = folders.iter().filter_map(|folder| Project::at(folder).transpose());
        Ok(Self { members: members.collect::<Result<_>>()?, root, current })
    }

    /// The nearest project, and then the root if that is another.
    pub fn current_and_root(&self) -> impl Iterator<Item = &Project> + Clone {
        self.members.iter().filter(|member| member.folder == self.current).chain([&self.root])
    }
}

fn member_folders(root: &Project) -> Vec<PathBuf> {
    let Some(Members { members, exclude }) = &root.table.workspace else { return Vec::new() };
    let excluded: Vec<_> = exclude.iter().filter_map(|glob| matcher(glob)).collect();
    let is_excluded = |folder: &Path| {
        let relative = folder.strip_prefix(&root.folder).unwrap_or(folder);
        excluded.iter().any(|glob| glob.is_match(relative))
    };
    let mut folders: Vec<_> = members.iter().flat_map(|glob| expand(&root.folder, glob)).collect();
    folders.retain(|folder| *folder != root.folder && !is_excluded(folder));
    folders
}

fn matcher(glob: &str) -> Option<GlobMatcher> {
    Some(Glob::new(glob.trim_start_matches("./").trim_end_matches('/')).ok()?.compile_matcher())
}

/// It goes one level at a time, so that only the folders that can match are listed.
fn expand(folder: &Path, glob: &str) -> Vec<PathBuf> {
    let (first, rest) = glob.split_once('/').unwrap_or((glob, ""));
    let children = || folder.read_dir().into_iter().flatten().flatten();
    match first {
        _ if glob.is_empty() => vec![folder.to_owned()],
        "" | "." => expand(folder, rest),
        ".." => folder.parent().map_or(Vec::new(), |parent| expand(parent, rest)),
        "**" => {
            // A link is not followed, since it can lead back up.
            let below =
                children().filter(|child| child.file_type().is_ok_and(|kind| kind.is_dir()));
            below
                .flat_map(|child| expand(&child.path(), glob))
                .chain(expand(folder, rest))
                .collect()
        }
        _ => {
            let Some(first) = matcher(first) else { return Vec::new() };
            let matching = children().filter(|child| first.is_match(child.file_name()));
            matching.flat_map(|child| expand(&child.path(), rest)).collect()
        }
    }
}
