//! The summary as titled lists of sentences, which text, Markdown and HTML each lay out.
//!
//! Each rank is one [`Topic`]. The other files here word its [`Bullet`]s.
//! In a sentence, backticks enclose all that comes from a wheel or a user, and nothing else.

mod api;
mod bullet;
mod definitions;
mod metadata;
mod undecided;
mod uses;

pub use api::{WAS_DEPRECATED, bullets as api_bullets};
pub use bullet::{Bullet, UNCUT, UserLine, list, spans};
pub use definitions::sentence as definitions_sentence;
pub use metadata::{changelog_gaps, needed_python, requirements};

use super::labels;
use super::summary::{Item, Rank, Summary, Tone};
use crate::checks::gates::allow;
use crate::report::{Finding, GateResult, Report, code};

/// A titled list, such as the breaking changes.
#[derive(Clone)]
pub struct Topic {
    pub rank: Rank,
    pub title: &'static str,
    pub tone: Tone,
    /// How much it tells of. One bullet can tell of many changes.
    pub count: String,
    pub bullets: Vec<Bullet>,
    /// A wheel's own lines, which follow the bullets and are never read as markup.
    pub quote: Vec<String>,
}

impl Topic {
    /// Returns `None` if there is nothing to list.
    fn new(rank: Rank, count: usize, bullets: Vec<Bullet>) -> Option<Self> {
        let (title, noun) = rank.heading().filter(|_| !bullets.is_empty())?;
        let count = labels::count(count as u64, noun);
        Some(Self { rank, title, tone: rank.tone(), count, bullets, quote: Vec::new() })
    }

    /// Whether it is only a count until the reader opens it, in a format that can do so.
    pub fn is_closed(&self) -> bool {
        self.rank >= Rank::LesserBreaking || self.rank == Rank::DatedDependents
    }
}

/// The topics that have anything in them. A list in a sentence stops after `most` names.
pub fn topics(report: &Report, most: usize) -> Vec<Topic> {
    chosen_topics(report, most, |_| true)
}

/// For a page, where the definitions are the way into the diff. They follow only what breaks.
pub fn page_topics(report: &Report, most: usize) -> Vec<Topic> {
    let mut topics = chosen_topics(report, most, |rank| rank != Rank::Definitions);
    let at = topics.partition_point(|topic| topic.rank <= Rank::MediumRegressions);
    topics.splice(at..at, definitions::topic(report, Some(most)));
    topics
}

pub fn chosen_topics(report: &Report, most: usize, is_chosen: fn(Rank) -> bool) -> Vec<Topic> {
    let summary = Summary::shown(report);
    let ranks = summary.items.keys().filter(|&&rank| is_chosen(rank));
    let mut topics = Vec::from_iter(ranks.filter_map(|&rank| topic(report, &summary, rank, most)));
    let declared = report.shown_metadata().map(|metadata| metadata::topics(report, metadata, most));
    topics.extend(declared.into_iter().flatten().filter(|topic| is_chosen(topic.rank)));
    topics.extend(is_chosen(Rank::Definitions).then(|| definitions::topic(report, None)).flatten());
    topics.sort_by_key(|topic| topic.rank);
    let accepted = GateResult::all_accepted(&report.gates);
    for bullet in topics.iter_mut().flat_map(|topic| &mut topic.bullets) {
        bullet.mark(&accepted);
    }
    topics
}

fn topic(report: &Report, summary: &Summary, rank: Rank, most: usize) -> Option<Topic> {
    let (mut bullets, mut changes, mut uses, mut unknown) = (vec![], vec![], vec![], vec![]);
    for &item in &summary.items[&rank] {
        match item {
            Item::Change(change) if !change.is_implied => changes.push(change),
            Item::Use(used) => uses.push(used),
            Item::Problem(problem) if rank == Rank::Undecided => unknown.push(problem),
            Item::Problem(problem) => bullets.push(Bullet::new(code(&problem.message), Vec::new())),
            Item::Finding(finding) => bullets.push(finding_bullet(report, finding)),
            Item::Conflict(it) => bullets.push(uses::conflict_bullet(it, &report.new.version)),
            Item::Change(_) | Item::Requirement(_) | Item::Release => {}
        }
    }
    let (count, lines) = (summary.counts.of(rank), uses::count_lines(&uses));
    bullets.extend(api::bullets(&changes, most));
    bullets.extend(uses::bullets(uses, report));
    bullets.extend(undecided::bullets(&unknown, most));
    let mut topic = Topic::new(rank, count, bullets)?;
    if lines > count {
        topic.count += &format!(", and {} counted above", lines - count);
    }
    Some(topic)
}

fn finding_bullet(report: &Report, finding: &Finding) -> Bullet {
    let place = labels::place(&finding.path, finding.line);
    let entry = code(&allow::entry_for(&allow::id_of(report, finding)));
    Bullet::new(format!("{place}: {} ({entry})", finding.message), vec![finding.lead()])
        .about(&finding.id)
}
