//! What opens a series when a user is given: the answer, then the affected lines of all packages.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::digest::Digest;
use crate::render::answer::{self, Clause, Scope};
use crate::render::labels::count;
use crate::render::outline::{self, Topic};
use crate::render::summary::{Rank, Tone};
use crate::report::{Report, code};

type Test = fn(&Digest) -> bool;

/// The packages that one clause of the answer names.
const MOST_NAMES: usize = 3;

/// Its sentences are as in `outline`.
pub struct Answer {
    pub tone: Tone,
    /// A broken wheel that the user imports, and the lines to fix.
    pub headline: String,
    pub details: String,
}

impl Answer {
    pub fn whole(&self) -> String {
        format!("{} {}", self.headline, self.details).trim_end().to_owned()
    }
}

/// A topic with the bullets of all pairs.
pub struct Joined {
    pub topic: Topic,
    /// For each bullet, the number of its pair.
    pub numbers: Vec<usize>,
}

/// What one pair adds to the lists. Without a user, that is nothing.
pub fn topics(report: &Report) -> Vec<Topic> {
    if report.shown_uses().is_none() {
        return Vec::new();
    }
    outline::chosen_topics(report, 0, |rank| rank.is_about_uses() || rank == Rank::HighRegressions)
}

/// The most important first. Each bullet names its release, but for what was not read: every pair
/// repeats that, and it is told once.
pub fn joined(digests: &[Digest]) -> Vec<Joined> {
    let mut all: BTreeMap<Rank, Joined> = BTreeMap::new();
    let mut unread = HashSet::new();
    for digest in digests {
        let release = code(&format!("{} {}", digest.outcome.package, digest.versions()));
        for topic in &digest.affected {
            let joined = all.entry(topic.rank).or_insert_with(|| Joined {
                topic: Topic { bullets: Vec::new(), ..topic.clone() },
                numbers: Vec::new(),
            });
            for mut bullet in topic.bullets.iter().cloned() {
                if !topic.rank.is_unread_user() {
                    bullet.place = Some(release.clone());
                } else if !unread.insert(bullet.sentence.clone()) {
                    continue;
                }
                joined.topic.bullets.push(bullet);
                joined.numbers.push(digest.number);
            }
            joined.topic.count = count(joined.numbers.len() as u64, "cause");
        }
    }
    all.into_values().collect()
}

/// Returns `None` if no user was given.
pub fn answer(digests: &[Digest]) -> Option<Answer> {
    let counts = Vec::from_iter(digests.iter().map(|digest| &digest.counts));
    let mut clauses = answer::clauses(&counts, Scope::Series);
    clauses.first()?;
    let caveats: [(Rank, Test, &str); 4] = [
        (Rank::HighRegressions, |it| it.counts.has(Rank::HighRegressions), "broken for you"),
        (Rank::Conflicts, |it| it.counts.has(Rank::Conflicts), "outside a dependent's requirement"),
        (
            Rank::UnreachedRegressions,
            |it| it.counts.has(Rank::UnreachedRegressions),
            "broken in code that you don't import",
        ),
        (Rank::Unchecked, |it| it.figures.is_none() && it.outcome.may_hide_breaks(), "not checked"),
    ];
    for (rank, applies, caveat) in caveats {
        let packages = digests.iter().filter(|it| applies(it)).map(|it| code(&it.outcome.package));
        let names = BTreeSet::from_iter(packages);
        if !names.is_empty() {
            let verb = if names.len() == 1 { "is" } else { "are" };
            let text = format!("{} {verb} {caveat}.", outline::list(names, MOST_NAMES));
            clauses.push(Clause { rank, tone: rank.tone(), text });
        }
    }
    clauses.sort_by_key(|clause| clause.rank);
    // A deprecation is nothing to fix, so it doesn't tint the answer.
    let tones = clauses.iter().filter(|it| it.rank != Rank::DeprecatedUses).map(|it| it.tone);
    let tone = tones.min()?;
    let (headline, details): (Vec<_>, Vec<_>) = clauses.iter().partition(|it| it.is_leading());
    let [headline, details] = [headline, details]
        .map(|clauses| Vec::from_iter(clauses.iter().map(|it| &*it.text)).join(" "));
    Some(Answer { tone, headline, details })
}
