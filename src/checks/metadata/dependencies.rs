//! Requirements, compared project by project within each extra.

use std::collections::{BTreeMap, BTreeSet};

use super::conditions::Conditions;
use crate::limits;
use crate::packaging::{Declarations, Marker, Requirement, specifiers_key};
use crate::pair::{Pair, Side};
use crate::report::{DependencyChange, DependencyStatus, Problem};

/// A project that is required by one extra, or by none.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Dependency {
    extra: Option<String>,
    name: String,
}

/// What is asked of a dependency and when, as the author wrote it.
struct Terms {
    demand: String,
    marker: Option<String>,
    line: u32,
}

/// Equal for terms that differ only in spelling.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Meaning {
    marker: String,
    demand: String,
}

/// A dependency can be listed several times, as with one bound for each version of Python.
type TermsByMeaning = BTreeMap<Meaning, Terms>;

pub fn compare(
    declared: Pair<&Declarations>,
    warnings: &mut Vec<Problem>,
) -> Vec<DependencyChange> {
    let mut dependencies: BTreeMap<Dependency, Pair<TermsByMeaning>> = BTreeMap::new();
    for side in Side::BOTH {
        for (requirement, line) in declared[side].requirements() {
            let without_extra = requirement.marker.given(None);
            let mut add = |extra: Option<&str>, marker: &Marker| {
                let dependency =
                    Dependency { extra: extra.map(str::to_owned), name: requirement.name.clone() };
                let (meaning, terms) = terms_of(&requirement, marker, line);
                dependencies.entry(dependency).or_default()[side].insert(meaning, terms);
            };
            if without_extra != Marker::NEVER {
                add(None, &without_extra);
            }
            for extra in compared_extras(&requirement, side, warnings) {
                let marker = requirement.marker.given(Some(extra));
                if marker != Marker::NEVER && marker != without_extra {
                    add(Some(extra), &marker);
                }
            }
        }
    }

    let conditions = Conditions::under(declared.new.headers.first("Requires-Python"));
    let mut changes = Vec::new();
    for (dependency, listed) in &dependencies {
        let is_newly_required = dependency.extra.is_none() && listed.old.is_empty();
        let differences = differences(listed);
        let is_restated = !differences.is_empty() && asks_the_same(listed, &conditions);
        for terms in differences {
            changes.push(DependencyChange {
                is_restated,
                ..change(dependency, terms, is_newly_required)
            });
        }
    }
    changes
}

/// Whether both wheels list the dependency, and make each demand of it in the same environments.
fn asks_the_same(listed: &Pair<TermsByMeaning>, conditions: &Conditions) -> bool {
    if listed.old.is_empty() || listed.new.is_empty() {
        return false;
    }
    let mut by_demand: BTreeMap<&str, Pair<Vec<Marker>>> = BTreeMap::new();
    for side in Side::BOTH {
        for (meaning, terms) in &listed[side] {
            let marker = Marker::parse(terms.marker.as_deref().unwrap_or_default());
            by_demand.entry(&meaning.demand).or_default()[side].push(marker);
        }
    }
    by_demand.into_values().all(|markers| conditions.are_equal(markers))
}

/// Each extra can get its own copy of nearly the whole marker, so their number needs a limit.
fn compared_extras<'a>(
    requirement: &'a Requirement,
    side: Side,
    warnings: &mut Vec<Problem>,
) -> impl Iterator<Item = &'a str> + use<'a> {
    let extras: BTreeSet<&str> = requirement.marker.extras().into_iter().collect();
    if extras.len() > limits::MARKER_EXTRAS {
        let message = format!(
            "the {} wheel requires {} under {} extras in one marker, over the limit of {}; \
             the last {} by name were not compared",
            Pair::new("old", "new")[side],
            requirement.name,
            extras.len(),
            limits::MARKER_EXTRAS,
            extras.len() - limits::MARKER_EXTRAS,
        );
        warnings.push(Problem::new("too-many-extras", message));
    }
    extras.into_iter().take(limits::MARKER_EXTRAS)
}

/// `marker` is what is left of the requirement's own once the extra is known.
fn terms_of(requirement: &Requirement, marker: &Marker, line: u32) -> (Meaning, Terms) {
    let meaning = Meaning {
        marker: marker.key(),
        demand: format!("{:?}{}", requirement.extras, specifiers_key(&requirement.constraint)),
    };
    let marker = if *marker == Marker::ALWAYS { None } else { Some(marker.text()) };
    (meaning, Terms { demand: requirement.demand(), marker, line })
}

fn change(
    dependency: &Dependency,
    terms: Pair<Option<&Terms>>,
    is_newly_required: bool,
) -> DependencyChange {
    let (change, verb) = match (terms.old, terms.new) {
        (None, _) => (DependencyStatus::Added, "added"),
        (_, None) => (DependencyStatus::Removed, "removed"),
        _ => (DependencyStatus::Changed, "changed"),
    };
    let Dependency { extra, name } = dependency;
    let id = match extra {
        Some(extra) => format!("dependency-{verb}:{name}:{extra}"),
        None => format!("dependency-{verb}:{name}"),
    };
    let demands = terms.map(|terms| Some(terms?.demand.clone()));
    let markers = terms.map(|terms| terms?.marker.clone());
    DependencyChange {
        id,
        change,
        name: name.clone(),
        extra: extra.clone(),
        old: demands.old,
        new: demands.new,
        old_marker: markers.old,
        new_marker: markers.new,
        is_newly_required,
        is_restated: false,
        lines: terms.map(|terms| Some(terms?.line)),
    }
}

/// Pairs what differs: terms with the same demand, then with the same marker, then the rest.
fn differences(listed: &Pair<TermsByMeaning>) -> Vec<Pair<Option<&Terms>>> {
    let mut unpaired: Pair<Vec<(&Meaning, &Terms)>> = Pair::from_fn(|side| {
        let other = &listed[side.other()];
        listed[side].iter().filter(|(meaning, _)| !other.contains_key(meaning)).collect()
    });
    let mut pairs = Vec::new();
    let likenesses: [fn(&Meaning) -> &str; 3] =
        [|meaning| &meaning.demand, |meaning| &meaning.marker, |_| ""];
    for likeness in likenesses {
        let mut groups: BTreeMap<&str, Pair<Vec<_>>> = BTreeMap::new();
        for side in Side::BOTH {
            for (meaning, terms) in unpaired[side].drain(..) {
                groups.entry(likeness(meaning)).or_default()[side].push((meaning, terms));
            }
        }
        for mut group in groups.into_values() {
            while let (Some(&(_, old)), Some(&(_, new))) = (group.old.last(), group.new.last()) {
                pairs.push(Pair::new(Some(old), Some(new)));
                group.old.pop();
                group.new.pop();
            }
            unpaired.old.append(&mut group.old);
            unpaired.new.append(&mut group.new);
        }
    }
    for side in Side::BOTH {
        for &(_, terms) in &unpaired[side] {
            pairs.push(Pair::only(side, terms));
        }
    }
    pairs
}

#[cfg(test)]
mod tests {
    use super::*;

    fn compared(old: &[&str], new: &[&str]) -> (Vec<DependencyChange>, Vec<Problem>) {
        let declared = Pair::new(old, new).map(|requirements| {
            let lines = requirements.iter().map(|text| format!("Requires-Dist: {text}\n"));
            Declarations::parse(lines.collect::<String>().as_bytes(), b"")
        });
        let mut warnings = Vec::new();
        (compare(declared.as_ref(), &mut warnings), warnings)
    }

    #[test]
    fn requirements_are_compared_by_meaning() {
        let cases: [(&[&str], &[&str], &[&str]); 5] = [
            (&["A_b (>=1.0, <2)"], &["a-b<2.0,>=1"], &[]),
            (&["a>=1"], &["a>=2"], &["dependency-changed:a"]),
            (&["a"], &["a; extra == 'x'"], &["dependency-removed:a", "dependency-added:a:x"]),
            (&["a; extra == 'x'"], &["a; extra == 'x' or extra == 'y'"], &["dependency-added:a:y"]),
            (&["a<2; os_name == 'nt'", "a<3"], &["a<3"], &["dependency-removed:a"]),
        ];
        for (old, new, expected) in cases {
            let ids: Vec<String> = compared(old, new).0.into_iter().map(|c| c.id).collect();
            assert_eq!(ids, expected, "{old:?} → {new:?}");
        }
    }

    #[test]
    fn extras_past_the_limit_get_a_warning() {
        let with_extras = |count: usize| {
            let tests: Vec<String> = (0..count).map(|n| format!("extra == 'e{n}'")).collect();
            compared(&[], &[&format!("a; {}", tests.join(" or "))])
        };
        let (changes, warnings) = with_extras(limits::MARKER_EXTRAS);
        assert_eq!((changes.len(), warnings.len()), (1000, 0));

        let (changes, warnings) = with_extras(limits::MARKER_EXTRAS + 2);
        assert_eq!(changes.len(), 1000);
        let message = "the new wheel requires a under 1002 extras in one marker, over the limit of \
                       1000; the last 2 by name were not compared";
        assert_eq!(warnings, [Problem::new("too-many-extras", message)]);
    }
}
