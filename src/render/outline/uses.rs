//! The lines of the user's code that the upgrade affects, the worst first.

use std::collections::{BTreeSet, HashMap};

use super::bullet::UserLine;
use super::{Bullet, Rank, Tone, Topic};
use crate::pair::Side;
use crate::render::labels::count;
use crate::report::{ApiChange, Conflict, Effect, Location, Report, Use, UseSummary, code};
use crate::text::cut;

/// Bytes of a package's advice, or of a user's line, that a bullet shows.
const LONGEST_QUOTE: usize = 300;

/// The figures of the answer. A line counts once, under its worst effect.
#[derive(Default, Clone, Copy)]
pub struct UseCounts {
    pub broken: usize,
    pub doubtful: usize,
    pub deprecated: usize,
    pub conflicts: usize,
    /// Files and whole dependents whose uses are unknown.
    pub unread: usize,
    /// How many of those are dependents.
    unread_dependents: usize,
    pub checked: u64,
    pub files: u64,
}

impl UseCounts {
    pub fn of(uses: &[Use], summary: &UseSummary) -> Self {
        let up_to = |least| count_lines(uses.iter().filter(|used| used.effect <= least));
        let [broken, at_risk, affected] =
            [Effect::Breaks, Effect::MayBreak, Effect::Deprecated].map(up_to);
        Self {
            broken,
            doubtful: at_risk - broken,
            deprecated: affected - at_risk,
            conflicts: summary.conflicts.len(),
            unread: summary.unread.len(),
            unread_dependents: summary.unread.iter().filter(|why| why.path.is_none()).count(),
            checked: summary.uses,
            files: summary.files,
        }
    }

    /// Such as "2 files of yours and 1 dependent".
    pub fn unread_phrase(&self) -> String {
        let files = count((self.unread - self.unread_dependents) as u64, "file") + " of yours";
        let dependents = count(self.unread_dependents as u64, "dependent");
        match self.unread_dependents {
            0 => files,
            all if all == self.unread => dependents,
            _ => format!("{files} and {dependents}"),
        }
    }

    /// Whether anything at all was found to use the package.
    pub fn is_used(&self) -> bool {
        self.checked > 0 || self.broken + self.doubtful + self.deprecated > 0
    }
}

fn count_lines<'a>(uses: impl Iterator<Item = &'a Use>) -> usize {
    BTreeSet::from_iter(uses.map(|used| (&used.user, &used.path, used.line))).len()
}

pub fn topics(report: &Report) -> Vec<Topic> {
    let Some((uses, summary)) = report.shown_uses() else { return Vec::new() };
    let headings = [
        (Effect::Breaks, Rank::BrokenUses, "Breaks your code", Tone::Danger),
        (Effect::MayBreak, Rank::DoubtfulUses, "May break your code", Tone::Warning),
        (Effect::Deprecated, Rank::DeprecatedUses, "Deprecated in your code", Tone::Warning),
    ];
    let causes = Causes::of(report);
    let mut topics = Vec::new();
    for (effect, rank, title, tone) in headings {
        let alike = || uses.iter().filter(|used| used.effect == effect);
        let lines = count(count_lines(alike()) as u64, "line");
        topics.push(Topic::new(rank, title, tone, lines, bullets(alike().collect(), &causes)));
    }

    let conflicts = summary.conflicts.iter().map(|it| conflict_bullet(it, &report.new.version));
    let (title, total) = ("Requirements not met", count(conflicts.len() as u64, "requirement"));
    topics.push(Topic::new(Rank::Conflicts, title, Tone::Warning, total, conflicts.collect()));

    let unread = summary.unread.iter().map(|why| Bullet::new(code(&why.message), Vec::new()));
    let (title, total) = ("Not checked", UseCounts::of(uses, summary).unread_phrase());
    topics.push(Topic::new(Rank::UnreadUsers, title, Tone::Warning, total, unread.collect()));

    topics.retain(|topic| !topic.bullets.is_empty());
    topics.sort_by_key(|topic| topic.rank);
    topics
}

/// The lines with one cause stand together, so that it is told once. The user's own come first.
fn bullets(mut uses: Vec<&Use>, causes: &Causes) -> Vec<Bullet> {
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

fn conflict_bullet(conflict: &Conflict, version: &str) -> Bullet {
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
