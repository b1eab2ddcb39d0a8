//! Git's lists of files, in git's own layout so that scripts written for it work.

use super::paint::Palette;
use super::{Style, stat};
use crate::render::labels::git_quoted;
use crate::render::put;
use crate::report::{FileChange, Report, Status};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Listing {
    Stat,
    Numstat,
    NameOnly,
    NameStatus,
}

pub fn draw(listing: Listing, report: &Report, style: &Style, palette: &Palette) -> Vec<u8> {
    let row = match listing {
        Listing::Stat => return stat::draw(report, style.terminal_width, palette),
        Listing::Numstat => numstat,
        Listing::NameOnly => |file: &FileChange| git_quoted(&file.path),
        Listing::NameStatus => name_status,
    };
    let mut out = Vec::new();
    for file in &report.files {
        put!(&mut out, "{}\n", row(file));
    }
    out
}

fn numstat(file: &FileChange) -> String {
    if file.binary || file.error.is_some() {
        format!("-\t-\t{}", stat::name(file))
    } else {
        format!("{}\t{}\t{}", file.additions, file.deletions, stat::name(file))
    }
}

fn name_status(file: &FileChange) -> String {
    let path = git_quoted(&file.path);
    match file.status {
        Status::Added => format!("A\t{path}"),
        Status::Removed => format!("D\t{path}"),
        Status::Modified => format!("M\t{path}"),
        Status::Renamed => {
            let old = git_quoted(file.old_path.as_deref().unwrap_or_default());
            format!("R{:03}\t{old}\t{path}", file.score.unwrap_or(0))
        }
    }
}
