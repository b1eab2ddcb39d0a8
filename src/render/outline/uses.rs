//! The lines of the user's code that the upgrade affects.

use std::cell::LazyCell;
use std::collections::{BTreeSet, HashMap};

use super::bullet::{Bullet, UserLine};
use crate::pair::Side;
use crate::report::{ApiChange, Conflict, Location, Report, Use, code};
use crate::text::cut;

/// Bytes of a package's advice, or of a user's line, that a bullet shows.
const LONGEST_QUOTE: usize = 300;

pub fn count_lines(uses: &[&Use]) -> usize {
    BTreeSet::from_iter(uses.iter().map(|used| (&used.user, &used.path, used.line))).len()
}

/// The lines with one cause stand together, so that it is told once. The user's own come first.
pub fn bullets(mut uses: Vec<&Use>, report: &Report) -> Vec<Bullet> {
    fn cause(used: &Use) -> (&str, Option<&str>) {
        (&used.message, used.advice.as_deref())
    }
    uses.sort_by_key(|used| (&used.user, &used.path, used.line, used.column));
    let mut first_places = HashMap::new();
    for (place, used) in uses.iter().enumerate() {
        first_places.entry(cause(used)).or_insert(place);
    }
    uses.sort_by_key(|used| first_places[&cause(used)]);
    uses.dedup_by_key(|used| (cause(used), &used.user, &used.path, used.line));

    let causes = LazyCell::new(|| Causes::of(report));
    let mut bullets = Vec::new();
    for alike in uses.chunk_by(|a, b| cause(a) == cause(b)) {
        let first = alike[0];
        let mut told = Bullet::new(first.message.clone(), causes.leads(first)).about(&first.id);
        told.advice = first.advice.as_ref().map(|advice| code(&cut::middle(advice, LONGEST_QUOTE)));
        bullets.push(Bullet { user_line: Some(user_line(first)), ..told });
        for repeat in &alike[1..] {
            let same = Bullet::new("the same".to_owned(), Vec::new()).about(&repeat.id);
            bullets.push(Bullet { user_line: Some(user_line(repeat)), ..same });
        }
    }
    bullets
}

fn user_line(used: &Use) -> UserLine {
    let holder = match (&used.user, &used.user_version) {
        (Some(user), Some(version)) => format!("{user} {version}, "),
        (Some(user), None) => format!("{user}, "),
        (None, _) => String::new(),
    };
    UserLine {
        place: format!("{holder}{}:{}", used.path, used.line),
        source: cut::middle(used.source.trim(), LONGEST_QUOTE).to_string(),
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
            for name in change.names.iter().chain([&change.object]) {
                // A use names the class where it calls the constructor.
                by_name.entry(name.trim_end_matches(".__init__")).or_default().push(change);
            }
        }
        Self(by_name)
    }

    /// The lines of the change that a use meets. A private name has none, so its module stands in.
    fn leads(&self, used: &Use) -> Vec<Location> {
        let changes = self.0.get(used.object.trim_end_matches(".__init__"));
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
