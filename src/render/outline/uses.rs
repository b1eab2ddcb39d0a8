//! The lines of the user's code that the upgrade affects.

use std::cell::LazyCell;
use std::collections::{BTreeSet, HashMap};

use super::bullet::{Bullet, UserLine};
use crate::pair::Side;
use crate::render::labels::count;
use crate::report::{ApiChange, Conflict, Effect, Location, Report, Use, code};
use crate::text::cut;

/// Bytes of a package's advice, or of a user's line, that a bullet shows.
const LONGEST_QUOTE: usize = 300;

pub fn count_lines(uses: &[&Use]) -> usize {
    BTreeSet::from_iter(uses.iter().map(|used| (&used.user, &used.path, used.line))).len()
}

/// One bullet for each cause, in the order of their first lines.
pub fn bullets(mut uses: Vec<&Use>, report: &Report) -> Vec<Bullet> {
    uses.sort_by_key(|used| (&used.user, &used.path, used.line, used.column));
    let mut groups: Vec<Vec<&Use>> = Vec::new();
    let mut places = HashMap::new();
    for used in uses {
        let cause = (used.cell_and_cause().1, &used.advice);
        let place = *places.entry(cause).or_insert(groups.len());
        match groups.get_mut(place) {
            Some(group) => group.push(used),
            None => groups.push(vec![used]),
        }
    }
    let causes = LazyCell::new(|| Causes::of(report));
    groups.into_iter().map(|alike| bullet(alike, &causes)).collect()
}

fn bullet(mut alike: Vec<&Use>, causes: &Causes) -> Bullet {
    alike.dedup_by_key(|used| (&used.user, &used.path, used.line, used.cell_and_cause().0));
    let first = alike[0];
    let mut bullet = Bullet::new(first.cell_and_cause().1.to_owned(), causes.leads(first));
    bullet.advice = first.advice.as_ref().map(|advice| code(&cut::middle(advice, LONGEST_QUOTE)));
    if first.effect != Effect::Changed {
        bullet.user_lines = alike.into_iter().map(user_line).collect();
        return bullet;
    }
    // No caller of a changed default needs an edit, so they are only counted.
    let others = match alike.len() - 1 {
        0 => String::new(),
        more => format!(" and {}", count(more as u64, "more line")),
    };
    bullet.sentence += &format!(" At {}{others}.", code(&user_line(first).place()));
    Bullet { ids: alike.iter().map(|used| used.id.clone()).collect(), ..bullet }
}

fn user_line(used: &Use) -> UserLine {
    let holder = match (&used.user, &used.user_version) {
        (Some(user), Some(version)) => format!("{user} {version}, "),
        (Some(user), None) => format!("{user}, "),
        (None, _) => String::new(),
    };
    UserLine {
        file: holder + &used.path,
        number: used.line,
        remark: used.cell_and_cause().0.map(|cell| format!(" ({cell})")).unwrap_or_default(),
        source: cut::middle(used.source.trim(), LONGEST_QUOTE).to_string(),
        id: used.id.clone(),
    }
}

pub fn conflict_bullet(conflict: &Conflict, version: &str) -> Bullet {
    let user = code(&format!("{} {}", conflict.user, conflict.user_version));
    let (requirement, version) = (code(&conflict.requirement), code(version));
    Bullet::new(format!("{user} requires {requirement}, which excludes {version}"), Vec::new())
}

/// The changes of the API, by each name that they affect.
struct Causes<'a>(HashMap<&'a str, Vec<&'a ApiChange>>);

impl<'a> Causes<'a> {
    fn of(report: &'a Report) -> Self {
        let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
        for change in report.api.iter().flat_map(|api| &api.changes) {
            for name in change.affected_names() {
                by_name.entry(name).or_default().push(change);
            }
        }
        Self(by_name)
    }

    /// The lines of the change that a use meets. A private name has none, so its module stands in.
    fn leads(&self, used: &Use) -> Vec<Location> {
        let changes = self.0.get(used.written_name());
        let changes = changes.map_or(&[][..], Vec::as_slice);
        let exact = changes.iter().find(|change| change.parameter == used.parameter);
        if let Some(change) = exact.or(changes.first()) {
            return change.leads.clone();
        }
        let mut leads = Vec::new();
        let parts: Vec<&str> = used.object.split('.').collect();
        for length in (1..=parts.len()).rev() {
            let module = parts[..length].join("/");
            for path in [format!("{module}.py"), format!("{module}/__init__.py")] {
                leads.extend([Side::New, Side::Old].map(|side| Location::new(side, &path, 0)));
            }
        }
        leads
    }
}
