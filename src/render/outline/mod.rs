//! The analysis as titled lists of sentences, which text, Markdown and HTML each lay out.
//!
//! `uses`, `api`, `metadata`, `findings` and `regressions` each word one section as [`Topic`]s with a [`Rank`].
//! In a sentence, backticks enclose all that comes from a wheel or a user, and nothing else.

mod api;
mod bullet;
mod findings;
mod metadata;
mod regressions;
mod undecided;
mod uses;

pub use api::Shelves;
pub use bullet::{Bullet, list, spans};
pub use metadata::needed_python;
pub use uses::UseCounts;

use crate::report::{GateResult, Report};

/// A titled list, such as the breaking changes.
pub struct Topic {
    pub rank: Rank,
    pub title: &'static str,
    pub tone: Tone,
    /// How much it tells of, counted as the verdict counts. One bullet can tell of many changes.
    pub count: String,
    pub bullets: Vec<Bullet>,
    /// A wheel's own lines, which follow the bullets and are never read as markup.
    pub quote: Vec<String>,
}

impl Topic {
    fn new(
        rank: Rank,
        title: &'static str,
        tone: Tone,
        count: String,
        bullets: Vec<Bullet>,
    ) -> Self {
        Self { rank, title, tone, count, bullets, quote: Vec::new() }
    }

    pub fn is_about_uses(&self) -> bool {
        self.rank <= Rank::DeprecatedUses
    }

    /// Whether it is only a count until the reader opens it, in a format that can do so.
    pub fn is_closed(&self) -> bool {
        self.rank >= Rank::LesserBreaking
    }
}

/// The order of the topics: what a reader must act on comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    BrokenUses,
    Conflicts,
    DoubtfulUses,
    UnreadUsers,
    DeprecatedUses,
    HighRegressions,
    HighFindings,
    MediumRegressions,
    Breaking,
    Deprecated,
    MediumFindings,
    Caution,
    Requirements,
    Metadata,
    Undecided,
    Added,
    LowRegressions,
    LowFindings,
    Changelog,
    LesserBreaking,
    LesserChanges,
    Annotations,
    Extras,
    OtherMetadata,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Danger,
    Warning,
    Good,
    Plain,
}

/// The topics that have anything in them. A list in a sentence stops after `most` names.
pub fn topics(report: &Report, most: usize) -> Vec<Topic> {
    let mut topics = uses::topics(report);
    if let Some(metadata) = report.shown_metadata() {
        topics.extend(metadata::topics(report, metadata, most));
    }
    if let Some(api) = report.shown_api() {
        topics.extend(api::topics(api, most));
        topics.push(undecided::topic(&api.unknown, most));
    }
    if let Some(findings) = report.shown_findings() {
        topics.extend(findings::topics(report, findings));
    }
    if let Some(regressions) = report.shown_regressions() {
        topics.extend(regressions::topics(report, regressions));
    }
    topics.retain(|topic| !topic.bullets.is_empty());
    topics.sort_by_key(|topic| topic.rank);
    with_accepted_marked(topics, report)
}

pub fn use_topics(report: &Report) -> Vec<Topic> {
    with_accepted_marked(uses::topics(report), report)
}

fn with_accepted_marked(mut topics: Vec<Topic>, report: &Report) -> Vec<Topic> {
    let accepted = GateResult::all_accepted(&report.gates);
    for bullet in topics.iter_mut().flat_map(|topic| &mut topic.bullets) {
        bullet.mark(&accepted);
    }
    topics
}
