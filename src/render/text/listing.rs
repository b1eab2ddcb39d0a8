//! Git's lists of files, in git's own layout so that scripts written for it work.

use super::Style;
use super::paint::Palette;
use super::stat::{self, StatSize};
use crate::render::labels::{git_quoted, renamed_paths};
use crate::render::put;
use crate::report::{FileChange, Report, Status};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Listing {
    Stat(StatSize),
    Shortstat,
    Numstat,
    NameOnly,
    NameStatus,
}

pub fn draw(listing: Listing, report: &Report, style: &Style, palette: &Palette) -> Vec<u8> {
    if report.files.is_empty() {
        return Vec::new();
    }
    let row = match listing {
        Listing::Stat(size) => {
            let size = StatSize { width: size.width.or(style.terminal_width), ..size };
            return [stat::bars(&report.files, size, palette), stat::totals(report)].concat();
        }
        Listing::Shortstat => return stat::totals(report),
        Listing::Numstat => numstat,
        Listing::NameOnly => |file: &FileChange, paths: Paths| paths.spell(&file.path),
        Listing::NameStatus => name_status,
    };
    let (paths, end) = match (style.nul_terminated, style.terminal_width) {
        (true, None) => (Paths::Raw, '\0'),
        // A terminal never gets a wheel's controls.
        (true, Some(_)) => (Paths::Quoted, '\0'),
        (false, _) => (Paths::Quoted, '\n'),
    };
    let mut out = Vec::new();
    for file in &report.files {
        put!(&mut out, "{}{end}", row(file, paths));
    }
    out
}

#[derive(Clone, Copy)]
enum Paths {
    Quoted,
    /// As they are, with a NUL before each of a rename's two.
    Raw,
}

impl Paths {
    fn spell(self, path: &str) -> String {
        match self {
            Self::Quoted => git_quoted(path),
            Self::Raw => path.to_owned(),
        }
    }
}

fn numstat(file: &FileChange, paths: Paths) -> String {
    let name = match (paths, renamed_paths(file)) {
        (Paths::Quoted, _) => stat::name(file),
        (Paths::Raw, Some(renamed)) => format!("\0{}\0{}", renamed.old, renamed.new),
        (Paths::Raw, None) => file.path.clone(),
    };
    if file.binary || file.error.is_some() {
        format!("-\t-\t{name}")
    } else {
        format!("{}\t{}\t{name}", file.additions, file.deletions)
    }
}

fn name_status(file: &FileChange, paths: Paths) -> String {
    let mut fields = vec![file.status.letter().to_string()];
    if file.status == Status::Renamed {
        fields[0] += &format!("{:03}", file.score.unwrap_or(0));
        fields.push(paths.spell(file.old_path.as_deref().unwrap_or_default()));
    }
    fields.push(paths.spell(&file.path));
    fields.join(match paths {
        Paths::Quoted => "\t",
        Paths::Raw => "\0",
    })
}
