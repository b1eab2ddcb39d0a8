//! Compares one definition apart from the rest of its file.

use std::ops::Range;

use foldhash::HashMap;

use super::file::{At, File};
use super::matching::Matching;
use super::sites::Site;
use super::{Definitions, finish, moves};
use crate::checks::api::Private;
use crate::package::Package;
use crate::pair::{Pair, Side};
use crate::python::blocks::{Block, Blocks};
use crate::report::{Definition, DefinitionKind};

/// What the whole release's definitions are, by their names and their old names.
pub type Known<'a> = HashMap<(&'a str, Option<&'a str>), &'a Definition>;

/// Only the statements that define something, with the lines from the first of them to the last.
pub fn cut_out(site: &Site, blocks: &Blocks) -> Option<(Blocks, Range<u32>)> {
    if site.name.is_empty() {
        return Some((blocks.clone(), blocks.all[0].span.clone()));
    }
    let line = site.line.and_then(|line| line.checked_sub(1));
    let is_named = |it: &Block| {
        it.name
            .strip_suffix(&site.name)
            .is_some_and(|outer| outer.is_empty() || outer.ends_with('.'))
    };
    let named = (0..blocks.all.len()).filter(|&at| is_named(&blocks.all[at]));
    let root = named.min_by_key(|&at| {
        let block = &blocks.all[at];
        (!line.is_some_and(|line| block.span.contains(&line)), block.name.len())
    });
    let root = root.filter(|&at| !site.is_variable || *blocks.all[at].name == site.name);

    // The other statements that bind its name, such as `f = wrap(f)`.
    let mut module = Block::new("".into(), blocks.all[0].kind, 0);
    let mut binding = blocks.global(&site.name).map(|it| it.lines.clone()).unwrap_or_default();
    binding.extend(line.filter(|_| root.is_none() && binding.is_empty()));
    let owners = blocks.all.iter().take(if site.name.contains('.') { usize::MAX } else { 1 });
    let lines = owners
        .flat_map(|block| &block.lines)
        .filter(|it| binding.iter().any(|line| it.physical.contains(line)));
    module.lines.extend(lines.cloned());

    let mut kept = root.map(|root| blocks.subtree(root)).unwrap_or_default();
    kept.sort_unstable();
    let place = |old: usize| kept.binary_search(&old).map_or(0, |at| at + 1);
    let mut all = vec![module];
    for &at in &kept {
        let mut block = blocks.all[at].clone();
        block.parent = place(block.parent);
        block.members.iter_mut().for_each(|member| *member = place(*member));
        all.push(block);
    }
    let spans = all[0].lines.iter().map(|it| &it.physical).chain(all.get(1).map(|it| &it.span));
    let span = spans.cloned().reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))?;
    let (physical_lines, free_names) = (blocks.physical_lines.clone(), blocks.free_names.clone());
    Some((Blocks { all, physical_lines, free_names, ..Blocks::default() }, span))
}

/// Compares two things that were cut out, whatever their names. They are whole modules unless
/// `is_inner`.
pub fn compare(
    mut file: File,
    is_inner: bool,
    packages: Pair<&Package>,
    known: &Known,
) -> Definitions {
    let counts = file.halves.as_ref().map(|it| it.blocks.all.len());
    let mut matching = Matching(std::slice::from_mut(&mut file));
    for block in 0..counts.old.min(counts.new).min(1 + usize::from(is_inner)) {
        let at = At { file: 0, block };
        matching.pair(Pair::new(at, at));
    }
    moves::pair_all(&mut matching, packages);
    // Only the whole release shows where a name now leads.
    matching.compare_partners(&mut |files, at, names| {
        let Pair { old, new } = Pair::from_fn(|side: Side| {
            let half = &files[0].halves[side];
            half.dotted(&half.blocks.all[at[side].block])
        });
        known
            .get(&(&*new, Some(&*old)))
            .is_some_and(|it| it.redirected.iter().any(|it| **it == *names.new.spelling()))
    });
    matching.list_unpaired();
    finish(vec![file], packages, Private::default())
}

/// Gives the entries the names of what was asked for. `names` are where it is defined on each side.
pub fn relabel(list: &mut Vec<Definition>, names: Pair<Option<&str>>, asked: &str, known: &Known) {
    let Some(name) = names.new.or(names.old) else { return };
    let old_name = names.old.filter(|old| *old != name);
    let has_own_entry = list.iter().any(|it| it.object == name);
    // The statements that set it are its own here, and not the module's.
    if let Some(at) =
        list.iter().position(|it| it.kind == DefinitionKind::Module && it.object != name)
    {
        let statements = list.remove(at);
        if let Some(own) = list.iter_mut().find(|it| it.object == name) {
            own.aspects.extend(statements.aspects);
            own.aspects.sort_unstable();
            own.aspects.dedup();
            (own.additions, own.deletions) =
                (own.additions + statements.additions, own.deletions + statements.deletions);
        } else if statements.additions + statements.deletions > 0 || !statements.aspects.is_empty()
        {
            let (object, old_object) = (name.to_owned(), old_name.map(str::to_owned));
            list.insert(0, Definition { object, old_object, ..statements });
        }
    }
    if let Some(own) = list.iter_mut().find(|it| it.object == name).filter(|_| has_own_entry) {
        own.is_implied = false;
        // The name can lead elsewhere, or nowhere, while the definitions stay as they were.
        let is_known = known.get(&(name, old_name)).is_some_and(|it| it.change == own.change);
        own.asked_as =
            (!is_known && (old_name.is_some() || names.both().is_none())).then(|| asked.into());
    }
}
