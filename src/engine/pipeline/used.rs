//! Marks and counts the changed definitions that the user's code reaches.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::OnceLock;

use rayon::prelude::*;

use crate::checks::api::Private;
use crate::checks::definitions::reach::Reach;
use crate::checks::definitions::{self, File};
use crate::checks::sources::Sources;
use crate::diff::text::{LineDiffer, Lines};
use crate::engine::scan::ModuleReader;
use crate::options::{Options, Section};
use crate::package::Package;
use crate::pair::{Pair, Side};
use crate::report::{Definition, DefinitionKind, FileChange, Reached, Report};
use crate::sides::snapshot::Snapshot;

pub struct UsedDefinitions<'a> {
    pub snapshots: Pair<&'a Snapshot>,
    pub packages: Pair<&'a Package>,
    pub differ: &'a LineDiffer,
    pub max_file_size: u64,
}

impl UsedDefinitions<'_> {
    pub fn add_to(&self, reports: &mut [Report]) {
        let is_due = |it: &&mut Report| {
            it.use_summary.as_ref().is_some_and(|it| !it.reached.definitions.is_empty())
                && !it.is_one_sided()
                && (it.definitions.is_some() || it.options.shows(Section::Uses))
        };
        let reports = Vec::from_iter(reports.iter_mut().filter(is_due));
        let Some(summary) = reports.first().and_then(|it| it.use_summary.as_ref()) else { return };
        let reached = summary.reached.clone();
        let sources = Sources::both(self.snapshots, self.packages, self.max_file_size);
        let reach = Reach::of(&reached, &sources.new);
        let counted_apart = OnceLock::new();
        for report in reports {
            if let Some(definitions) = &mut report.definitions {
                reach.mark(definitions, &sources.old);
            }
            report.used_functions = match &report.definitions {
                Some(all) if !is_narrowed(&report.options) => count(all),
                _ if !report.options.shows(Section::Uses) => 0,
                _ => *counted_apart.get_or_init(|| {
                    let mut definitions = self.compare(&reach, &reached, &sources.old);
                    reach.mark(&mut definitions, &sources.old);
                    count(&definitions)
                }),
            };
        }
    }

    /// The definitions of only those modules that are reached.
    fn compare(&self, reach: &Reach, reached: &Reached, old: &Sources) -> Vec<Definition> {
        let reader = ModuleReader::new(self.snapshots, self.max_file_size);
        let mut modules = BTreeSet::from_iter(reach.modules());
        // What is not in its old module may have moved, from a module that only the old side reaches.
        let before = reach.has_any_missing_from(old).then(|| Reach::of(reached, old));
        modules.extend(before.iter().flat_map(Reach::modules));
        let files = modules.into_par_iter().filter_map(|module| self.file(module, &reader));
        definitions::conclude(files.collect(), self.packages, Private::default()).list
    }

    fn file(&self, module: &str, reader: &ModuleReader) -> Option<File> {
        let (mut entries, mut sources, mut texts) =
            (Pair::default(), Pair::default(), Pair::<Vec<u8>>::default());
        for side in Side::BOTH {
            let file = self.packages[side].module(module).and_then(|it| it.source_file());
            let Some(file) = file else { continue };
            if file.symbols.is_unchanged() {
                return None;
            }
            let (entry, text, source) = reader.read_once(side, &file.path)?;
            (entries[side], texts[side], sources[side]) = (Some(entry), text, Some(source));
        }
        entries.old.or(entries.new)?;
        let texts = texts.map(Lines::new);
        let edits = self.differ.diff(texts.as_ref()).edits;
        let row = FileChange { edits: edits.into_iter().collect(), ..reader.row(entries)? };
        Some(definitions::scan(&row, sources, Some(texts.old)))
    }
}

/// Whether a report's definitions are only some of the release's.
fn is_narrowed(options: &Options) -> bool {
    let lists = [&options.paths, &options.exclude, &options.objects];
    !options.diff_filter.is_empty() || lists.iter().any(|list| !list.is_empty())
}

fn count(definitions: &[Definition]) -> usize {
    definitions.iter().filter(|it| it.used.is_some() && it.kind == DefinitionKind::Function).count()
}

/// Moves the files with used definitions to the front, led by those that are used directly.
pub fn put_files_first(report: &mut Report) {
    let mut orders = HashMap::new();
    for it in report.definitions.iter().flatten().filter(|it| it.used.is_some()) {
        let order = orders.entry(&*it.path).or_insert(it.usage_order());
        *order = it.usage_order().min(*order);
    }
    report.files.sort_by_key(|file| orders.get(&*file.path).copied().unwrap_or((true, None)));
}

/// Leaves the files with a used definition, a finding, a regression or an error. The totals stay.
pub fn drop_other_files(report: &mut Report) {
    let used = report.definitions.iter().flatten().filter(|it| it.used.is_some());
    let faults = report.findings.iter().chain(&report.regressions).flatten();
    let leads = faults.clone().flat_map(|it| &it.gist).map(|gist| &*gist.lead.path);
    let paths = used.map(|it| &*it.path).chain(faults.map(|it| &*it.path)).chain(leads);
    let paths: HashSet<&str> = paths.collect();
    report.files.retain(|file| file.error.is_some() || paths.contains(&*file.path));
}
