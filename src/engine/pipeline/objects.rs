//! The table for `--object`: one row for each definition asked for, with all of its lines.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::checks::definitions::objects::{self, Site};
use crate::checks::definitions::{Definitions, Source};
use crate::diff::text::{LineDiffer, Lines};
use crate::engine::scan;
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

pub struct Asking<'a> {
    pub snapshots: Pair<&'a Snapshot>,
    pub packages: Pair<&'a Package>,
    pub options: &'a Options,
    pub differ: &'a LineDiffer,
}

impl Asking<'_> {
    /// `changed` are the definitions of the whole release.
    pub fn excerpts(&self, changed: &[Definition]) -> Excerpts {
        let mut excerpts = Excerpts::default();
        let mut asked = BTreeSet::new();
        for name in &self.options.objects {
            let found = objects::find(name, self.packages, changed);
            if found.is_empty() {
                let nearest = objects::nearest(name, self.packages, changed);
                excerpts.unknown.push(UnknownObject { name: name.clone(), nearest });
            }
            asked.extend(found);
        }
        let mut reader = scan::ModuleReader::new(self.snapshots, self.options.max_file_size);
        let mut found = Vec::from_iter(asked.iter().filter_map(|it| self.excerpt(it, &mut reader)));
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
        reader: &mut scan::ModuleReader,
    ) -> Option<(FileChange, Vec<Definition>)> {
        let mut window = Pair::<Range<u32>>::default();
        let mut sources = Pair::<Option<Source>>::default();
        let (mut entries, mut texts) = (Pair::default(), Pair::<Vec<u8>>::default());
        let mut names = Pair::<Option<String>>::default();
        for side in Side::BOTH {
            let site = sites[side].as_ref().or(sites[side.other()].as_ref())?;
            let Some((entry, text, mut source)) = reader.read(side, &site.path) else { continue };
            entries[side] = Some(entry);
            let lines = match (&sites[side], &mut source.blocks) {
                (Some(site), Some(blocks)) => site.cut_out(blocks),
                (Some(_), None) => Some(0..Lines::new(text.clone()).count()),
                (None, _) => None,
            };
            if let Some(lines) = lines {
                names[side] = Some(site.dotted(&source.module));
                (window[side], sources[side]) = (lines, Some(source));
            }
            texts[side] = text;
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
        let Definitions { mut list, mut structures } =
            objects::compare(&file, sources, texts.old, self.packages);
        file.structure = structures.remove(&file.entries);
        let name = names.new.or(names.old.clone())?;
        // A variable goes by its own name, and not by that of the block that sets it.
        if sites.as_ref().into_iter().flatten().all(Site::is_variable) {
            for definition in &mut list {
                definition.object.clone_from(&name);
                definition.old_object = names.old.clone().filter(|old| *old != name);
            }
        }
        file.excerpt = Some(Excerpt { name, window }.into());
        Some((file, list))
    }
}
