//! What can fold each changed line, so that the page's switches can decide whether it does.

use std::collections::BTreeMap;

use crate::options::Options;
use crate::pair::Side;
use crate::report::{FileChange, LineClass};

/// The flag of a line that the rewrites explain.
pub const REWRITTEN: u8 = 1;
/// From this bit up, a line's flags hold its class: 0 for code, then as in templates/review/folds.js.
const CLASS_SHIFT: u8 = 3;

/// The flags of the changed line with this index.
pub fn flags(file: &FileChange, side: Side, index: u32) -> u8 {
    let class = match file.structure.as_ref().map(|it| it.class(side, index)) {
        None | Some(LineClass::Code) => 0,
        Some(LineClass::Layout) => 1,
        Some(LineClass::Moved) => 2,
        Some(LineClass::Docs) => 3,
        Some(LineClass::Annotations) => 4,
    };
    let is_rewritten = file.folds.rewritten[side].binary_search(&index).is_ok();
    class << CLASS_SHIFT | if is_rewritten { REWRITTEN } else { 0 }
}

/// How many of a file's changed lines have each value of the flags.
pub fn counts(file: &FileChange) -> BTreeMap<u8, u64> {
    let mut counts = BTreeMap::new();
    for side in Side::BOTH {
        for index in file.edits.iter().flat_map(|edit| edit.on(side).clone()) {
            *counts.entry(flags(file, side, index)).or_default() += 1;
        }
    }
    counts
}

/// The switches that are on until the reader changes them.
pub fn at_first(options: &Options) -> &'static str {
    match (options.fold, options.code_only) {
        (false, _) => "none",
        (true, false) => "rewrites,layout,moved",
        (true, true) => "rewrites,layout,moved,docs,annotations",
    }
}
