//! The diff of a moved block against its old self, which git's diff of the files doesn't have.

use std::ops::Range;

use super::alignment::{Aligned, Version, class_of};
use super::file::At;
use super::listing::title;
use super::matching::Matching;
use crate::diff::text::diff_tokens;
use crate::pair::{Pair, Side};
use crate::python::blocks::{BLANK, Role};
use crate::report::{Definition, LineClass, MovedDiff, MovedRow};

/// A physical line, and what a change to it would be.
type Line = (u32, LineClass);

pub fn rows(versions: Pair<Version>, steps: &[Aligned], is_renamed: bool) -> Vec<MovedRow> {
    let mut rows = Vec::new();
    let mut next = Pair::new(0, 0);
    for step in steps {
        let (ranges, class) = match step {
            Aligned::Same(at, Some(_))
                if is_renamed && versions.new.block.lines[at.new].role == Role::Signature =>
            {
                (at.map(|at| at..at + 1), Some(LineClass::Code))
            }
            Aligned::Same(at, class) => {
                (at.map(|at| at..at + 1), (*class).max(Some(LineClass::Moved)))
            }
            Aligned::Differs(ranges) => (ranges.clone(), None),
        };
        let lines = Pair::from_fn(|side| {
            let Version { blocks, block } = versions[side];
            let mut lines: Vec<Line> = Vec::new();
            for at in ranges[side].clone() {
                let own = &block.lines[at];
                let class = class.unwrap_or_else(|| class_of(own));
                for line in blocks.with_blanks(block, at) {
                    // With `if a: b`, two logical lines share a physical one.
                    if line >= next[side] {
                        let is_gap = line >= own.physical.end && matches!(step, Aligned::Same(..));
                        lines.push((line, if is_gap { LineClass::Moved } else { class }));
                        next[side] = line + 1;
                    } else if let Some(shared) = lines.last_mut() {
                        shared.1 = shared.1.max(class);
                    } else {
                        raise(&mut rows, side, line, class);
                    }
                }
            }
            lines
        });
        diff(versions, lines, &mut rows);
    }
    rows
}

fn raise(rows: &mut [MovedRow], side: Side, line: u32, class: LineClass) {
    if let Some(row) = rows.iter_mut().rfind(|row| row.lines[side] == Some(line)) {
        row.class = row.class.max(class);
    }
}

fn diff(versions: Pair<Version>, lines: Pair<Vec<Line>>, rows: &mut Vec<MovedRow>) {
    let hashes = |side: Side| {
        lines[side].iter().map(move |line| versions[side].blocks.physical_lines[line.0 as usize])
    };
    let mut is_changed = lines.as_ref().map(|lines| vec![false; lines.len()]);
    if !hashes(Side::Old).eq(hashes(Side::New)) {
        for edit in diff_tokens(Pair::from_fn(hashes)) {
            for side in Side::BOTH {
                edit.on(side).clone().for_each(|at| is_changed[side][at as usize] = true);
            }
        }
    }
    // The same text can be other code, such as at another depth.
    let code = |side: Side| {
        let all = lines[side].iter().zip(hashes(side)).zip(&is_changed[side]);
        all.filter(|((line, hash), _)| line.1 == LineClass::Code && *hash != BLANK).map(|it| *it.1)
    };
    let all_code = || code(Side::Old).chain(code(Side::New));
    let is_whole = all_code().next().is_some() && !all_code().any(|is_changed| is_changed);

    for side in Side::BOTH.into_iter().filter(|_| is_whole) {
        for (is_changed, line) in is_changed[side].iter_mut().zip(&lines[side]) {
            *is_changed |= line.1 > LineClass::Moved;
        }
    }
    let mut at = Pair::new(0, 0);
    loop {
        for side in Side::BOTH {
            while is_changed[side].get(at[side]) == Some(&true) {
                let (line, class) = lines[side][at[side]];
                rows.push(MovedRow { lines: Pair::only(side, line), class, old_text: None });
                at[side] += 1;
            }
        }
        let Some(same) = Pair::from_fn(|side| lines[side].get(at[side])).both() else { return };
        rows.push(MovedRow {
            lines: same.map(|it| Some(it.0)),
            class: LineClass::Moved,
            old_text: None,
        });
        at = at.map(|it| it + 1);
    }
}

/// What the rows make of the lines in the two files' own diffs.
pub fn marks(rows: &[MovedRow]) -> Pair<Vec<(Range<u32>, LineClass)>> {
    Pair::from_fn(|side| {
        let lines = rows.iter().filter_map(|row| Some((row.lines[side]?, row.class)));
        lines.map(|(line, class)| (line..line + 1, class)).collect()
    })
}

/// Has the rows shown where the block is now, in place of its changed lines in both files.
pub fn add(matching: &mut Matching, at: Pair<At>, definition: &Definition, all: Vec<MovedRow>) {
    let Some(old_text) = &matching.0[at.old.file].old_text else { return };
    let mut rows = Vec::with_capacity(all.len());
    for row in all {
        let removed = |line, class| MovedRow {
            lines: Pair::only(Side::Old, line),
            class,
            old_text: Some(old_text.get(line).into()),
        };
        match (row.lines.old, row.lines.new) {
            (Some(old), None) => rows.push(removed(old, row.class)),
            (Some(old), new @ Some(_)) if row.class > LineClass::Moved => {
                rows.extend([
                    removed(old, row.class),
                    MovedRow { lines: Pair::new(None, new), ..row },
                ]);
            }
            _ => rows.push(row),
        }
    }
    let block = matching.block(Side::New, at.new);
    let origin = match &definition.old_object {
        Some(old) => format!("(was {old})"),
        None if at.old.file == at.new.file => "(moved)".to_owned(),
        None => format!("(was in {})", matching.half(Side::Old, at.old).path),
    };
    let title = format!("{} {origin}", title(block)).trim_start().into();
    let starts = Pair::from_fn(|side| rows.iter().find_map(|row| row.lines[side]).unwrap_or(0));
    for side in Side::BOTH {
        // A header that must be seen to have moved already has its class.
        let half = &mut matching.0[at[side].file].halves[side];
        for row in &rows {
            let is_shown_here =
                |&line: &u32| row.lines.both().is_none() || half.classes[line as usize].is_none();
            half.relocated.extend(row.lines[side].filter(is_shown_here));
        }
    }
    matching.0[at.new.file].moved_diffs.push(MovedDiff { title, starts, rows });
}
