//! Does a whole run, for the command and for the library alike.
//!
//! A caller gives the options that all outputs share, its [`Choices`] of analysis, and the outputs.
//! The [`Engine`] gives each output a view with its format's defaults. Each pair that it then
//! compares becomes a [`Compared`], which knows its gates and can write any of the outputs.
//! `published` fetches the pairs that aren't on disk, and `each` goes through a series.
//! `required` looks up a wheel's requirements, when an import is in doubt.
//! `outdated` searches a package's later releases for the highest that suits the user.

mod choices;
mod compared;
#[cfg(feature = "index")]
mod each;
#[cfg(feature = "index")]
mod outdated;
pub mod pipeline;
#[cfg(feature = "index")]
mod published;
#[cfg(feature = "index")]
mod required;
pub mod scan;
#[cfg(feature = "index")]
pub mod series;

pub use choices::Choices;
pub use compared::Compared;
#[cfg(feature = "cli")]
pub use each::Event;
#[cfg(feature = "cli")]
pub use outdated::Search;
#[cfg(feature = "index")]
pub use published::{IndexOptions, compare_published, open};
#[cfg(feature = "index")]
pub use required::Required;

use crate::checks::api;
use crate::checks::findings;
use crate::checks::regressions::{self, Releases};
use crate::checks::user_code::Users;
use crate::diff::hunks::DiffConsumer;
use crate::engine::pipeline::{Comparison, Pipeline, View};
use crate::error::{Error, Result};
use crate::options::{Options, Section};
use crate::packaging::Target;
use crate::pair::Pair;
use crate::render::{Drafts, Output};
use crate::rule::Declaration;
use crate::sides::snapshot::Snapshot;

/// Every rule: those of the API, the findings and the regressions, each with the most serious first.
pub fn rules() -> Vec<Declaration> {
    let mut rules: Vec<_> = api::declarations()
        .copied()
        .chain(findings::declarations())
        .chain(regressions::declarations())
        .collect();
    rules.sort_by_key(|rule| (rule.level, rule.id));
    rules
}

/// Compares with exactly these options, and works out all that any format can show.
pub fn compare_for_any_format(
    options: &Options,
    releases: Option<&dyn Releases>,
    open: impl FnOnce() -> Result<Pair<Snapshot>>,
) -> Result<Comparison> {
    let mut view = View {
        options: options.clone(),
        shows_summary: true,
        shows_scores: true,
        leads_with_used: false,
    };
    view.options.fold |= options.code_only;
    if !options.used_by.is_empty() {
        view.options.sections.insert(Section::Uses);
    }
    let views = vec![view];
    if options.used_by.is_empty() {
        refuse_uses(&views)?;
    }
    let pipeline = Pipeline::new(options, views)?;
    let comparison = pipeline.run(open()?, &Users::default(), releases, None)?.remove(0);
    comparison.report().check_objects()?;
    Ok(comparison)
}

/// Says which of a release's wheels these options call for.
fn aim<'a>(target: &mut Target, all: impl IntoIterator<Item = &'a Options>) {
    for options in all {
        target.is_for_install |= options.judges();
        target.reads_fallbacks |= options.needs(Section::Findings);
    }
}

/// With no user, an empty list of uses would pass for a clean result.
fn refuse_uses(views: &[View]) -> Result<()> {
    if views.iter().any(|view| view.options.needs(Section::Uses)) {
        return Err(Error::usage(
            "uses were asked for, but no code that uses the package was given",
            "name it with --used-by, such as `--used-by .`",
        ));
    }
    Ok(())
}

pub struct Engine {
    shared: Options,
    pipeline: Pipeline,
    /// The output that is drawn during the scan, with its place among the outputs.
    drawn_early: Option<(usize, Output)>,
}

impl Engine {
    /// With no outputs, only the gates are checked.
    pub fn new(shared: Options, choices: &Choices, outputs: &[Output]) -> Result<Self> {
        let mut views: Vec<View> =
            outputs.iter().map(|output| choices.view(&shared, output)).collect();
        let mut drawn_early = None;
        if !choices.is_series {
            let mut numbered = outputs.iter().cloned().enumerate();
            drawn_early = numbered.find(|(at, output)| Drafts::suit(output, &views[*at].options));
        }
        if views.is_empty() {
            let mut options = Options { sections: [].into(), hashes: false, ..shared.clone() };
            if choices.gates_unread_users(&shared) {
                options.sections.insert(Section::Uses);
            }
            views.push(View {
                options,
                shows_summary: false,
                shows_scores: false,
                leads_with_used: false,
            });
        }
        if !choices.has_users {
            refuse_uses(&views)?;
        }
        let mut pipeline = Pipeline::new(&shared, views)?;
        pipeline.set_last_work(choices.is_last_work);
        Ok(Self { pipeline, shared, drawn_early })
    }

    pub fn aim(&self, target: &mut Target) {
        aim(target, self.pipeline.views().iter().map(|view| &view.options));
    }

    /// `dependents` are further users of this pair alone. `releases` are asked only about an
    /// import that is in doubt.
    pub fn compare(
        &self,
        snapshots: Pair<Snapshot>,
        dependents: &Users,
        releases: Option<&dyn Releases>,
    ) -> Result<Compared> {
        if snapshots.new.info.is_first_release {
            let pipeline = self.pipeline.for_first_release();
            return Ok(Compared::new(
                pipeline.run(snapshots, &Users::default(), releases, None)?,
                None,
            ));
        }
        let drafts = self.drawn_early.as_ref().map(|(at, output)| (*at, Drafts::new(output)));
        let consumer = drafts.as_ref().map(|(_, drafts)| drafts as &dyn DiffConsumer);
        let comparisons = self.pipeline.run(snapshots, dependents, releases, consumer)?;
        Ok(Compared::new(comparisons, drafts))
    }
}
