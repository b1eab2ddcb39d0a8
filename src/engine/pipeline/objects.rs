//! The table for `--object`: one row for each definition asked for, with all of its lines.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use crate::checks::definitions::excerpt::{self, Known};
use crate::checks::definitions::sites::{self, Site};
use crate::checks::definitions::{Definitions, File, Source};
use crate::diff::text::{LineDiffer, Lines};
use crate::engine::scan;
use crate::limits;
use crate::options::Options;
use crate::package::Package;
use crate::pair::{Pair, Side};
use crate::report::{Definition, Edit, Excerpt, FileChange, UnknownObject};
use crate::sides::snapshot::Snapshot;

#[derive(Default)]
pub struct Excerpts {
    pub files: Vec<FileChange>,
    pub definitions: Vec<Definition>,
    pub unknown: Vec<UnknownObject>,
}

pub struct ObjectQuery<'a> {
    pub snapshots: Pair<&'a Snapshot>,
    pub packages: Pair<&'a Package>,
    pub options: &'a Options,
    pub differ: &'a LineDiffer,
}

impl ObjectQuery<'_> {
    /// `changed` are the definitions of the whole release.
    pub fn excerpts(&self, changed: &[Definition]) -> Excerpts {
        let mut excerpts = Excerpts::default();
        let mut asked = BTreeMap::new();
        for name in &self.options.objects {
            let found = sites::find(name, self.packages, changed);
            if found.is_empty() {
                let nearest = sites::nearest(name, self.packages, changed);
                excerpts.unknown.push(UnknownObject { name: name.clone(), nearest });
            }
            asked.extend(found);
        }
        let mut reader = scan::ModuleReader::new(self.snapshots, self.options.max_file_size);
        let known: Known =
            changed.iter().map(|it| ((&*it.object, it.old_object.as_deref()), it)).collect();
        let excerpt = |(sites, name): (_, String)| self.excerpt(&sites, &name, &known, &mut reader);
        let mut found = Vec::from_iter(merge_crowded(asked).into_iter().filter_map(excerpt));
        // A class comes before its methods, which it shows already.
        let place = |file: &FileChange| {
            let window = file.excerpt.as_ref().map(|it| it.window.clone()).unwrap_or_default();
            (
                file.path.clone(),
                window.new.start,
                std::cmp::Reverse(window.new.end),
                window.old.start,
            )
        };
        found.sort_by_cached_key(|(file, _)| place(file));
        let mut listed = BTreeSet::new();
        for (file, mut definitions) in found {
            let key = |it: &Definition| (it.object.clone(), it.path.clone(), it.old_path.clone());
            definitions.retain(|it| listed.insert(key(it)));
            if !definitions.is_empty() {
                excerpts.files.push(file);
                excerpts.definitions.append(&mut definitions);
            }
        }
        excerpts
    }

    fn excerpt(
        &self,
        sites: &Pair<Option<Site>>,
        asked: &str,
        known: &Known,
        reader: &mut scan::ModuleReader,
    ) -> Option<(FileChange, Vec<Definition>)> {
        let mut window = Pair::<Range<u32>>::default();
        let mut sources = Pair::<Option<Source>>::default();
        let (mut entries, mut texts) = (Pair::default(), Pair::<Vec<u8>>::default());
        let mut names = Pair::<Option<String>>::default();
        for side in Side::BOTH {
            let site = sites[side].as_ref().or(sites[side.other()].as_ref())?;
            let Some((entry, text, source)) = reader.read(side, &site.path) else { continue };
            (entries[side], texts[side]) = (Some(*entry), text.clone());
            let cut = match (&sites[side], &source.blocks) {
                (Some(site), Some(blocks)) => {
                    excerpt::cut_out(site, blocks).map(|it| (Some(it.0), it.1))
                }
                (Some(_), None) => Some((None, 0..Lines::new(text.clone()).count())),
                (None, _) => None,
            };
            if let Some((blocks, lines)) = cut {
                names[side] = Some(site.dotted(&source.module));
                let source =
                    Source { module: source.module.clone(), is_test: source.is_test, blocks };
                (window[side], sources[side]) = (lines, Some(source));
            }
        }
        let texts = texts.map(Lines::new);
        let parts = Pair::from_fn(|side| {
            let Range { start, end } = window[side];
            Lines::new(
                texts[side].bytes()[texts[side].start(start)..texts[side].start(end)].to_vec(),
            )
        });
        let edits = self.differ.diff(parts.as_ref()).edits.into_iter().map(|edit| {
            let moved = |side: Side| {
                edit.on(side).start + window[side].start..edit.on(side).end + window[side].start
            };
            Edit::new(moved(Side::Old), moved(Side::New))
        });
        let mut file = FileChange { edits: edits.collect(), ..reader.row(entries)? };
        file.count_edits();
        let is_inner = sites.as_ref().into_iter().flatten().any(|site| !site.name.is_empty());
        let Definitions { mut list, mut structures } = excerpt::compare(
            File::new(&file, sources, Some(texts.old)),
            is_inner,
            self.packages,
            known,
        );
        excerpt::relabel(&mut list, names.as_ref().map(Option::as_deref), asked, known);
        file.structure = structures.remove(&file.entries);
        file.excerpt = Some(Excerpt { name: names.new.or(names.old)?, window }.into());
        Some((file, list))
    }
}

/// Each row costs as much as its whole file, so very many from one file become one for its module.
fn merge_crowded(
    asked: BTreeMap<Pair<Option<Site>>, String>,
) -> BTreeMap<Pair<Option<Site>>, String> {
    let module = |sites: &Pair<Option<Site>>| {
        Pair::from_fn(|side| {
            sites[side].as_ref().or(sites[side.other()].as_ref()).map(Site::whole_module)
        })
    };
    let mut counts = BTreeMap::<_, usize>::new();
    asked.keys().for_each(|sites| *counts.entry(module(sites)).or_default() += 1);
    let merged = |(sites, name)| match module(&sites) {
        module if counts[&module] > limits::OBJECTS_IN_FILE => (module, name),
        _ => (sites, name),
    };
    asked.into_iter().map(merged).collect()
}
