//! What git ignores in a folder: each file that a pattern matches, unless git tracks it.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::environment::is_prefix;
use super::git_index::{GitFolders, Tracked, read};

/// The rules for the children of one folder.
#[derive(Clone, Default)]
pub struct Ignores {
    /// Outermost first.
    patterns: Vec<Rc<Gitignore>>,
    checkout: Option<Rc<Checkout>>,
    /// In a folder that a pattern matches, only what is tracked counts.
    is_all_matched: bool,
    /// Whether `.git/info/exclude` counts, which differs from clone to clone.
    is_personal: bool,
}

struct Checkout {
    top: PathBuf,
    git: GitFolders,
    /// Read when a pattern first matches.
    tracked: OnceCell<Option<Tracked>>,
}

impl Ignores {
    /// For a compared folder, which must read the same on every machine.
    pub fn of_side(named: &Path) -> Self {
        Self::default().down_to(named, None)
    }

    /// For the user's code. Outside a checkout, no rule comes from above the current folder.
    pub fn of_user(named: &Path) -> Self {
        let current = std::env::current_dir().and_then(std::fs::canonicalize).ok();
        Self { is_personal: true, ..Self::default() }.down_to(named, current.as_deref())
    }

    fn emptied(&self) -> Self {
        Self { is_personal: self.is_personal, ..Self::default() }
    }

    fn down_to(self, named: &Path, highest: Option<&Path>) -> Self {
        let top = named.ancestors().position(is_checkout);
        let top = top.or_else(|| named.ancestors().position(|folder| Some(folder) == highest));
        let way = Vec::from_iter(named.ancestors().take(top.unwrap_or(0) + 1));
        let ignores = way.iter().rev().fold(self, |outer, folder| outer.inside(folder));
        // Naming an ignored folder asks for what is in it.
        if ignores.is_all_matched {
            return Self { checkout: ignores.checkout.clone(), ..ignores.emptied() }.inside(named);
        }
        ignores
    }

    /// The rules in one of the children.
    pub fn inside(&self, folder: &Path) -> Self {
        let mut inner = Self { is_all_matched: self.matches(folder, true), ..self.clone() };
        if is_checkout(folder) {
            let git = GitFolders::of(folder);
            inner = self.emptied();
            if self.is_personal {
                inner.add(folder, &git.common.join("info/exclude"));
            }
            let (top, tracked) = (folder.to_owned(), OnceCell::new());
            inner.checkout = Some(Rc::new(Checkout { top, git, tracked }));
        }
        // Git doesn't follow this link either.
        let is_link = folder.join(".gitignore").is_symlink();
        // What `python -m venv` writes there hides everything.
        if !is_link && !is_prefix(folder) {
            inner.add(folder, &folder.join(".gitignore"));
        }
        inner
    }

    /// If the index can't be read, any file may be tracked, and so none is ignored.
    pub fn has(&self, path: &Path, is_folder: bool) -> bool {
        let may_be_tracked = |checkout: &Checkout| {
            let tracked = checkout.tracked.get_or_init(|| checkout.git.tracked());
            let inside = path.strip_prefix(&checkout.top).unwrap_or(path);
            tracked.as_ref().is_none_or(|tracked| tracked.has(inside))
        };
        self.matches(path, is_folder) && !self.checkout.as_deref().is_some_and(may_be_tracked)
    }

    fn add(&mut self, folder: &Path, file: &Path) {
        let Some(bytes) = read(file) else { return };
        let mut patterns = GitignoreBuilder::new(folder);
        // A bad pattern matches nothing, as in git.
        encoding_rs::UTF_8
            .decode(&bytes)
            .0
            .lines()
            .for_each(|it| drop(patterns.add_line(None, it)));
        self.patterns.extend(patterns.build().map(Rc::new));
    }

    fn matches(&self, path: &Path, is_folder: bool) -> bool {
        let verdicts = self.patterns.iter().map(|patterns| patterns.matched(path, is_folder));
        self.is_all_matched
            || verdicts.rev().find(|it| !it.is_none()).is_some_and(|it| it.is_ignore())
    }
}

fn is_checkout(folder: &Path) -> bool {
    folder.join(".git").exists()
}
