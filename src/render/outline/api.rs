//! The changes to the API, with alike ones in one sentence.

use std::collections::{BTreeMap, BTreeSet};

use super::{Bullet, UNCUT};
use crate::pair::Side;
use crate::render::labels;
use crate::report::{ApiChange, Wording, code};
use crate::text::cut;

pub const WAS_DEPRECATED: &str = ", deprecated since the old release";
const REMOVAL_RULES: [&str; 2] = ["object-removed", "parameter-removed"];
/// Bytes of a package's advice that a bullet shows.
const LONGEST_QUOTE: usize = 300;
/// Up to this many objects are each named in full. More share the name of their owner.
const MOST_DOTTED_NAMES: usize = 3;
/// The owners that one bullet names before it counts the rest.
const MOST_OWNERS: usize = 6;

pub fn bullets(changes: &[&ApiChange], most: usize) -> Vec<Bullet> {
    groups(changes).iter().map(|group| bullet(group, most)).collect()
}

/// The changes that share a sentence, with those that users are likeliest to meet first.
///
/// A rank can hold only part of a group of the report, and its changes can differ in their advice.
/// So the items are sorted by their owners again, and each sentence holds for all that it names.
fn groups<'a>(changes: &[&'a ApiChange]) -> Vec<Vec<&'a ApiChange>> {
    let mut by_item: BTreeMap<_, Vec<&ApiChange>> = BTreeMap::new();
    for &change in changes {
        let likeness =
            (&change.group, change.wording.is_dotted, change.was_deprecated, &change.advice);
        by_item.entry((likeness, &change.wording.item)).or_default().push(change);
    }
    let mut by_owners: BTreeMap<_, Vec<&ApiChange>> = BTreeMap::new();
    for ((likeness, _), changes) in by_item {
        let owners: BTreeSet<&str> = changes.iter().map(|change| &*change.wording.owner).collect();
        by_owners.entry((likeness, owners)).or_default().extend(changes);
    }
    let mut groups: Vec<_> = by_owners.into_values().collect();
    for group in &mut groups {
        group.sort_by_key(|change| (&change.wording.owner, &change.wording.item));
    }
    // A package warns of what it knows to be in use, and the shorter a name, the more it is used.
    groups.sort_by_cached_key(|group| {
        let depth =
            |change: &&ApiChange| change.object.trim_end_matches(".__init__").matches('.').count();
        let first = group[0];
        (!first.was_deprecated, !REMOVAL_RULES.contains(&first.rule), group.iter().map(depth).min())
    });
    groups
}

fn bullet(group: &[&ApiChange], most: usize) -> Bullet {
    let first = group[0];
    let mut bullet = match first.wording.around_dotted_name() {
        Some((start, end)) if group.len() <= MOST_DOTTED_NAMES => {
            let mut names: Vec<_> =
                group.iter().map(|it| (it.wording.dotted_name(), it.leads.clone())).collect();
            names.dedup_by(|a, b| a.0 == b.0);
            Bullet::default().text(start).list(names, most).text(&end)
        }
        _ => items_and_owners(group, most),
    };
    if first.was_deprecated {
        bullet = bullet.text(WAS_DEPRECATED);
    }
    bullet.ids = group.iter().map(|change| change.id.clone()).collect();
    bullet.place = Some(place(first));
    bullet.advice = first.advice.as_ref().map(|advice| code(&cut::middle(advice, LONGEST_QUOTE)));
    bullet
}

/// An item leads to its change in the first owner, and one of several owners to its first item's.
fn items_and_owners(group: &[&ApiChange], most: usize) -> Bullet {
    let (mut items, mut owners) = (BTreeMap::new(), BTreeMap::new());
    for change in group {
        items.entry(&*change.wording.item).or_insert(&change.leads);
        owners.entry(&*change.wording.owner).or_insert(&change.leads);
    }
    let has_several_owners = owners.len() > 1;
    let items = items.into_iter().map(|(item, leads)| (code(item), leads.clone()));
    let owners = owners.into_iter().map(|(owner, leads)| {
        (Wording::owner_label(owner), if has_several_owners { leads.clone() } else { Vec::new() })
    });
    let (start, middle, end) = group[0].wording.parts();
    let mut bullet = Bullet::default().text(start).list(items.collect(), most).text(middle);
    if let Some(end) = end {
        let most = if most == UNCUT { most } else { most.min(MOST_OWNERS) };
        bullet = bullet.list(owners.collect(), most).text(end);
    }
    bullet
}

/// Such as "`a.py:3`", or "was at `b.py:7`" for a line of the old wheel.
fn place(change: &ApiChange) -> String {
    let start = if change.side == Side::Old { "was at " } else { "" };
    // Line 0 stands for a whole file.
    format!("{start}{}", labels::place(&change.path, (change.line > 0).then_some(change.line)))
}
