//! The comparisons that a run needs. Formats have their own defaults, and each output is what it
//! would be alone, so formats share a comparison only when their options are equal.

use std::sync::Arc;

use super::args::Args;
use super::output::Outputs;
use crate::error::Result;
use crate::options::Options;
use crate::pair::Pair;
use crate::pipeline::{Comparison, Pipeline};
use crate::render::{Format, Listing, drafter};
use crate::scan::{Drafter, Needs};
use crate::snapshot::Snapshot;

pub struct Plan {
    pipelines: Vec<(Vec<Format>, Pipeline)>,
    pub allow: std::collections::BTreeSet<String>,
}

impl Plan {
    pub fn new(args: &Args, outputs: &Outputs) -> Result<Self> {
        let formats = outputs.formats();
        let (fail_on, allow) = (args.gates(), args.review.allowed()?);
        if formats.is_empty() {
            // --quiet writes nothing, but still checks its gates.
            let options = Options {
                sections: [].into(),
                fold: false,
                deep: false,
                fail_on,
                allow: allow.clone(),
                ..args.options(Format::Text)
            };
            return Ok(Self {
                allow,
                pipelines: vec![(formats, Pipeline::new(&options, Needs::default())?)],
            });
        }
        let mut groups: Vec<(Vec<Format>, Options)> = Vec::new();
        for format in formats {
            let options =
                Options { fail_on: fail_on.clone(), allow: allow.clone(), ..args.options(format) };
            match groups.iter_mut().find(|(_, shared)| *shared == options) {
                Some((formats, _)) => formats.push(format),
                None => groups.push((vec![format], options)),
            }
        }
        let compile = |(formats, options): (Vec<Format>, Options)| {
            let scores =
                formats.contains(&Format::Patch) || args.listing() == Some(Listing::NameStatus);
            let has_hunks = formats.contains(&Format::Text)
                && args.listing().is_none()
                && !args.series.is_chosen();
            let style = outputs.sole_text_style().filter(|_| has_hunks);
            let needs = Needs {
                drafter: style.map(|style| Arc::new(drafter(style)) as Drafter),
                scores,
                summary: formats.contains(&Format::Json)
                    || (formats.contains(&Format::Ndjson) && args.rows.is_none()),
            };
            Ok((formats, Pipeline::new(&options, needs)?))
        };
        Ok(Self { allow, pipelines: groups.into_iter().map(compile).collect::<Result<_>>()? })
    }

    pub fn run(&self, wheels: Pair<Snapshot>) -> Result<Vec<Comparison>> {
        let wheels = Arc::new(wheels);
        self.pipelines.iter().map(|(_, pipeline)| pipeline.run(wheels.clone())).collect()
    }

    /// Which of the comparisons a format shows.
    pub fn index_of(&self, format: Format) -> usize {
        self.pipelines.iter().position(|(formats, _)| formats.contains(&format)).unwrap_or(0)
    }
}
