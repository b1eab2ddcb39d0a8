//! What the wheels declare: first what a plain install meets, and later extras, authors and links.

use super::bullet::Name;
use super::{Bullet, Rank, Topic};
use crate::pair::{Pair, Side};
use crate::render::{labels, pythons};
use crate::report::{
    Changelog, DependencyChange, DependencyStatus, FieldChange, FileKind, Location, Metadata,
    Report, code,
};
use crate::text::cut;

/// Bytes of one value, such as a whole licence, that a sentence shows.
const LONGEST_VALUE: usize = 120;
/// The fields that can decide whether a project may be installed at all.
const LEADING_FIELDS: [&str; 3] = ["License", "Name", "Tag"];

pub fn topics(report: &Report, metadata: &Metadata, most: usize) -> Vec<Topic> {
    let [file, wheel, entry_points] =
        ["METADATA", "WHEEL", "entry_points.txt"].map(|name| InfoFile::named(report, name));
    let [mut required, mut extras, mut leading, mut other]: [Vec<Bullet>; 4] = Default::default();
    let mut restated = Vec::new();

    for field in &metadata.fields {
        let own = without_restated(field);
        let file = if field.name == "Tag" { &wheel } else { &file };
        if field.name == "Requires-Python" {
            match needed_python(metadata) {
                Some(sentence) => required.push(python_bullet(sentence, field, file)),
                None => restated.push(&field.name),
            }
        } else if own.old.is_empty() && own.new.is_empty() {
            restated.push(&field.name);
        } else {
            let lines = own.lines.as_ref().map(Vec::as_slice);
            let names = file.values(Pair::new(&own.old, &own.new), lines, most);
            // Classifiers are independent of each other, so one never becomes another.
            let bullet = values(&code(&field.name), names, field.name != "Classifier", most);
            let is_leading = LEADING_FIELDS.contains(&&*field.name);
            if is_leading { leading.push(bullet) } else { other.push(bullet) }
        }
    }
    for point in &metadata.entry_points {
        let targets = Pair::new(point.old.as_slice(), point.new.as_slice());
        let names = entry_points.values(targets, point.lines.as_ref().map(Option::as_slice), most);
        let subject = format!("Entry point {} in {}", code(&point.name), code(&point.group));
        leading.push(values(&subject, names, true, most));
    }
    for change in &metadata.dependencies {
        let leads = [Side::New, Side::Old].map(|side| file.at(side, change.lines[side]));
        let bullet = Bullet::new(dependency(change), leads.into_iter().flatten().collect())
            .about(&change.id);
        if change.is_restated {
            restated.push(&change.name);
        } else if change.extra.is_some() {
            extras.push(bullet);
        } else {
            required.push(bullet);
        }
    }
    extras.splice(0..0, offered_extras(metadata, &file, most));
    if !restated.is_empty() {
        restated.sort();
        restated.dedup();
        let names = restated.into_iter().map(|name| (code(name), Vec::new())).collect();
        other.push(
            Bullet::default().text("Written otherwise, to the same effect: ").list(names, most),
        );
    }

    let ranks = [Rank::Requirements, Rank::Metadata, Rank::Extras, Rank::OtherMetadata];
    let lists = ranks.into_iter().zip([required, leading, extras, other]);
    let topics = lists.filter_map(|(rank, bullets)| Topic::new(rank, bullets.len(), bullets));
    topics.chain(metadata.changelog.as_ref().and_then(changelog_topic)).collect()
}

/// A sentence on the versions of Python, without its full stop, if they are no longer the same.
pub fn needed_python(metadata: &Metadata) -> Option<String> {
    let field = metadata.fields.iter().find(|field| field.name == "Requires-Python")?;
    let [old, new] = [&field.old, &field.new].map(|values| Some(pythons::phrase(values.first()?)));
    match (old, new) {
        (old, new) if old == new => None,
        (Some(old), Some(new)) => Some(format!("Needs Python {new} (was {old})")),
        (None, new) => Some(format!("Needs Python {}", new?)),
        (Some(old), None) => Some(format!("Names no version of Python (was {old})")),
    }
}

fn python_bullet(sentence: String, field: &FieldChange, file: &InfoFile) -> Bullet {
    let leads =
        [Side::New, Side::Old].map(|side| file.at(side, field.lines[side].first().copied()));
    Bullet::new(sentence, leads.into_iter().flatten().collect())
}

/// The values that the other wheel doesn't state in some other way.
fn without_restated(field: &FieldChange) -> FieldChange {
    let values = Pair::new(&field.old, &field.new);
    let Pair { old: (old, old_lines), new: (new, new_lines) } = Pair::from_fn(|side| {
        let all = values[side].iter().cloned().zip(field.lines[side].iter().copied());
        all.filter(|(value, _)| !field.restated[side].contains(value)).unzip()
    });
    let lines = Pair::new(old_lines, new_lines);
    FieldChange { name: field.name.clone(), old, new, lines, restated: Pair::default() }
}

fn offered_extras(metadata: &Metadata, file: &InfoFile, most: usize) -> Vec<Bullet> {
    let extras = &metadata.extras;
    let mut bullets = Vec::new();
    for (side, verb, names) in
        [(Side::New, "Added", &extras.added), (Side::Old, "Removed", &extras.removed)]
    {
        let noun = if names.len() == 1 { "extra" } else { "extras" };
        if !names.is_empty() {
            let names = file.names(side, codes(names, &[], most), &extras.lines[side]);
            bullets.push(Bullet::default().text(&format!("{verb} the {noun} ")).list(names, most));
        }
    }
    bullets
}

fn changelog_topic(changelog: &Changelog) -> Option<Topic> {
    let Changelog { path, line, text, omitted_lines, .. } = changelog;
    let mut sentence = format!("Quoted from {}", code(&format!("{path}:{line}")));
    let mut quote: Vec<String> = text.lines().map(str::to_owned).collect();
    let count = quote.len();
    if *omitted_lines > 0 {
        let omitted = labels::count(*omitted_lines, "more line");
        sentence += &format!(", which has {omitted} on these releases");
        quote.push(format!("… cut here, before {omitted}"));
    }
    sentence.extend(changelog_gaps(changelog).map(|gaps| format!(". It {gaps}")));
    let bullets = vec![Bullet::new(sentence, vec![Location::new(Side::New, path, *line)])];
    Some(Topic { quote, ..Topic::new(Rank::Changelog, count, bullets)? })
}

/// Such as "has no entry for `1.3`", if the entries may skip releases.
pub fn changelog_gaps(changelog: &Changelog) -> Option<String> {
    let between = changelog
        .gaps
        .iter()
        .map(|gap| format!("for any release between {} and {}", code(&gap.old), code(&gap.new)));
    let own = changelog.missing_version.iter().map(|version| format!("for {}", code(version)));
    let gaps = Vec::from_iter(between.chain(own)).join(", nor ");
    (!gaps.is_empty()).then(|| format!("has no entry {gaps}"))
}

/// A long value shows where it differs from the most alike of `others`.
fn codes(values: &[String], others: &[String], most: usize) -> Vec<String> {
    let mut shown = vec![String::new(); values.len()];
    for (shown, value) in shown.iter_mut().zip(values).take(most + 1) {
        *shown = code(&match others.iter().max_by_key(|other| cut::shared_start(value, other)) {
            Some(other) => cut::against(value, other, LONGEST_VALUE),
            None => cut::middle(value, LONGEST_VALUE),
        });
    }
    shown
}

/// A file of the dist-info folder, by its path on each side where the report shows it.
struct InfoFile<'a>(Pair<Option<&'a str>>);

impl<'a> InfoFile<'a> {
    fn named(report: &'a Report, name: &str) -> Self {
        let is_it =
            |path: &&str| path.split_once(['/', '\\']).is_some_and(|(_, rest)| rest == name);
        Self(Pair::from_fn(|side| {
            let files = report.files.iter().filter(|file| file.kind == FileKind::Metadata);
            files.filter_map(|file| file.paths()[side]).find(is_it)
        }))
    }

    fn at(&self, side: Side, line: Option<u32>) -> Option<Location> {
        Some(Location::new(side, self.0[side]?, line?))
    }

    fn names(&self, side: Side, codes: Vec<String>, lines: &[u32]) -> Vec<Name> {
        let leads = lines.iter().map(|&line| Vec::from_iter(self.at(side, Some(line))));
        codes.into_iter().zip(leads).collect()
    }

    /// Each side's values, as they differ from the other's.
    fn values(&self, values: Pair<&[String]>, lines: Pair<&[u32]>, most: usize) -> Pair<Vec<Name>> {
        Pair::from_fn(|side| {
            self.names(side, codes(values[side], values[side.other()], most), lines[side])
        })
    }
}

fn values(subject: &str, names: Pair<Vec<Name>>, can_replace: bool, most: usize) -> Bullet {
    let Pair { old, new } = names;
    let leads = new.first().map(|(_, leads)| leads.clone()).unwrap_or_default();
    let start = Bullet::new(format!("{subject}: "), leads);
    match (old.len(), new.len()) {
        (0, _) => start.text("added ").list(new, most),
        (_, 0) => start.text("removed ").list(old, most),
        (1, 1) if can_replace => start.list(old, most).text(" → ").list(new, most),
        _ => start.text("added ").list(new, most).text("; removed ").list(old, most),
    }
}

/// The requirement as each side writes it, as code.
pub fn requirements(change: &DependencyChange) -> Pair<String> {
    let sides = Pair::new((&change.old, &change.old_marker), (&change.new, &change.new_marker));
    sides.map(|(demand, marker)| {
        let marker = marker.as_ref().map(|marker| format!("; {marker}")).unwrap_or_default();
        code(&format!("{}{}{marker}", change.name, demand.as_deref().unwrap_or_default()))
    })
}

fn dependency(change: &DependencyChange) -> String {
    let Pair { old, new } = requirements(change);
    let extra =
        change.extra.as_ref().map(|extra| format!(" (extra {})", code(extra))).unwrap_or_default();
    match change.change {
        DependencyStatus::Added => format!("Added {new}{extra}"),
        DependencyStatus::Removed => format!("Removed {old}{extra}"),
        DependencyStatus::Changed => format!("Changed {old} → {new}{extra}"),
    }
}
