//! Folds the changed lines of Python that its syntax trees show to be no change in code.

use std::collections::BTreeMap;

use crate::pair::{Pair, Side};
use crate::report::{Example, FileChange, LineClass, Rewrite};

/// Folds the lines up to the class `most` that no rewrite took, and counts them by class.
pub fn fold(files: &mut [FileChange], most: LineClass) -> Vec<Rewrite> {
    let mut totals: BTreeMap<LineClass, Rewrite> = BTreeMap::new();
    for file in files {
        let Some(structure) = file.structure.clone() else { continue };
        let mut counts = [0; LineClass::Code as usize];
        for side in [Side::New, Side::Old] {
            let lines = &mut file.folds.lines[side];
            let rewritten = lines.len();
            for line in file.edits.iter().flat_map(|edit| edit.on(side).clone()) {
                let class = structure.class(side, line);
                let Some(kind) = class.kind().filter(|_| class <= most) else { continue };
                if lines[..rewritten].binary_search(&line).is_ok() {
                    continue;
                }
                lines.push(line);
                counts[class as usize] += 1;
                if counts[class as usize] == 1 {
                    let example = Example {
                        path: file.path.clone(),
                        line: line + 1,
                        old: None,
                        new: None,
                        side,
                    };
                    let first = Rewrite { kind, old: None, new: None, count: 0, files: 0, example };
                    totals.entry(class).or_insert(first).files += 1;
                }
            }
            file.folded_lines += (lines.len() - rewritten) as u64;
            lines.sort_unstable();
        }
        totals.iter_mut().for_each(|(&class, total)| total.count += counts[class as usize]);
        file.folds.most = Some(most);
        add_anchors(file, &structure.anchors);
    }
    totals.into_values().collect()
}

/// Keeps the pairs of folded lines that are in one edit and cross no other pair.
fn add_anchors(file: &mut FileChange, anchors: &[Pair<u32>]) {
    let FileChange { edits, folds, .. } = file;
    let edit_of = |side: Side, line: u32| edits.partition_point(|it| it.on(side).end <= line);
    let is_folded = |side: Side, line: u32| folds.lines[side].binary_search(&line).is_ok();
    folds.pairs.extend(anchors.iter().filter(|it| {
        is_folded(Side::Old, it.old)
            && is_folded(Side::New, it.new)
            && edit_of(Side::Old, it.old) == edit_of(Side::New, it.new)
    }));
    folds.pairs.sort_unstable();
    folds.pairs.dedup_by(|later, kept| later.old == kept.old || later.new <= kept.new);
}
