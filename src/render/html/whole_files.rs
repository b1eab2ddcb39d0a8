//! Which files a page can show whole, within [`limits::WHOLE_FILES_SIZE`].

use super::folds;
use crate::limits;
use crate::report::{FileChange, FileKind};

/// How much longer than the file its text may be, if that is unpacked or pretty-printed.
const TRANSFORM_GROWTH: u64 = 10;

/// For each file, how many bytes of its text the page has room for: all of them, or none.
pub fn allowances(files: &[FileChange]) -> Vec<u64> {
    let size = |file: &FileChange| {
        let growth = if file.transform.is_some() { TRANSFORM_GROWTH } else { 1 };
        file.new_size.unwrap_or(0).saturating_mul(growth)
    };
    let mut wanting = Vec::from_iter((0..files.len()).filter(|&at| can_expand(&files[at])));
    wanting.sort_by_cached_key(|&at| (rank(&files[at]), size(&files[at])));

    let mut allowances = vec![0; files.len()];
    let mut room = limits::WHOLE_FILES_SIZE;
    for at in wanting {
        if let Some(left) = room.checked_sub(size(&files[at])) {
            (allowances[at], room) = (room - left, left);
        }
    }
    allowances
}

/// The hunks of an added or removed file are all of it, and an excerpt is whole already.
pub fn can_expand(file: &FileChange) -> bool {
    file.paths().both().is_some() && !file.edits.is_empty() && file.excerpt.is_none()
}

/// The least is the likeliest to be read. Generated code changes mostly by rewrites.
fn rank(file: &FileChange) -> impl Ord + use<> {
    let counts = folds::counts(file);
    let [code, rewritten] = [0, folds::REWRITTEN].map(|it| counts.get(&it).copied().unwrap_or(0));
    (code == 0, rewritten > code, file.kind != FileKind::Python)
}
