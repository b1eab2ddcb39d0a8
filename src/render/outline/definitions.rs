//! The definitions: a line for each whose code changed, and then the rest in brief.

use std::collections::{BTreeMap, HashMap};

use super::Topic;
use super::bullet::{Bullet, Name, list};
use crate::options::Section;
use crate::package::split_last;
use crate::pair::Side;
use crate::render::labels::count;
use crate::render::summary::Rank;
use crate::report::{
    Aspect, Audience, Definition, DefinitionKind, DefinitionStatus, FileKind, Location, Report,
    Usage, code,
};

/// Beside other sections: how many changed definitions get a line, and how many names or lines the
/// rest get.
const MOST_LINES: usize = 40;
const MOST_NAMES: usize = 8;
/// A page hides the end of a long list, so it has room for more lines.
const MOST_LINES_ON_PAGE: usize = 500;

/// `most_on_page` is how many names a sentence lists, if the topic is for a page.
pub fn topic(report: &Report, most_on_page: Option<usize>) -> Option<Topic> {
    let all = report.shown_definitions()?;
    let options = &report.options;
    let is_asked_for =
        !options.objects.is_empty() || options.sections.iter().eq([&Section::Definitions]);
    let [most_lines, most] = match most_on_page {
        _ if is_asked_for => [all.len(); 2],
        Some(most) => [MOST_LINES_ON_PAGE, most],
        None => [MOST_LINES, MOST_NAMES],
    };
    let mut bullets = Vec::new();
    let (tests, own): (Vec<&Definition>, Vec<_>) =
        all.iter().partition(|it| it.audience == Audience::Tests && !is_asked_for);
    let those = |is_chosen: &dyn Fn(&Definition) -> bool| {
        Vec::from_iter(own.iter().copied().filter(|it| is_chosen(it)))
    };

    let has_line = |it: &Definition| match options.objects.is_empty() {
        true => it.used.is_some() || (has_code_to_read(it) && it.kind != DefinitionKind::Module),
        false => !it.aspects.is_empty(),
    };
    let mut changed = those(&has_line);
    changed.sort_by_key(|it| it.usage_order());
    let shown = if changed.len() > most_lines + 1 { most_lines } else { changed.len() };
    bullets.extend(changed[..shown].iter().map(|it| line(it)));
    if shown < changed.len() {
        let more = changed.len() - shown;
        let sentence = match most_on_page {
            Some(_) => format!("{more} more changed in code"),
            None => format!("{more} more, which --sections definitions lists"),
        };
        bullets.push(Bullet::new(sentence, Vec::new()));
    }
    let is_whole = |it: &Definition, change| {
        it.change == change && !it.is_implied && !it.is_unparsed && it.asked_as.is_none()
    };
    for (start, named) in [
        (
            "Top-level code changed in ",
            those(&|it| has_code_to_read(it) && !has_line(it) && !it.is_unparsed),
        ),
        ("Could not parse ", those(&|it| it.is_unparsed)),
        ("Added ", those(&|it| is_whole(it, DefinitionStatus::Added))),
        ("Removed ", those(&|it| is_whole(it, DefinitionStatus::Removed))),
    ] {
        let names = Vec::from_iter(named.iter().map(|it| name(it, &it.object)));
        bullets
            .extend((!names.is_empty()).then(|| Bullet::default().text(start).list(names, most)));
    }
    bullets.extend(moves(
        &those(&|it| it.old_object.is_some() && !it.is_implied && it.asked_as.is_none()),
        most,
    ));
    bullets.extend(all.iter().filter_map(redirection));
    bullets.extend(rest(&those(&|it| !has_line(it))));
    if !tests.is_empty() {
        let sentence = format!(
            "In tests and scripts: {}",
            tally(&tests).unwrap_or_else(|| "no function's code changed".to_owned())
        );
        bullets.push(Bullet::new(sentence, Vec::new()));
    }
    Topic::new(Rank::Definitions, all.len(), bullets)
}

fn has_code_to_read(definition: &Definition) -> bool {
    definition.changes_code() && !definition.is_rewritten
}

fn name(definition: &Definition, shown: &str) -> Name {
    let own = if definition.change == DefinitionStatus::Removed { Side::Old } else { Side::New };
    let (side, line) = definition
        .first_change
        .map(|(_, side, line)| (side, line))
        .filter(|_| definition.old_object.is_none() || definition.changes_code())
        .unwrap_or((own, definition.line));
    let path =
        definition.old_path.as_ref().filter(|_| side == Side::Old).unwrap_or(&definition.path);
    (code(shown), vec![Location::new(side, path, line)])
}

fn line(definition: &Definition) -> Bullet {
    let aspects = definition
        .aspects
        .iter()
        .filter(|&&it| it != Aspect::Layout || definition.aspects.len() == 1);
    let mut sentence = format!(": {}", Vec::from_iter(aspects.map(|it| it.name())).join(", "));
    if definition.additions + definition.deletions > 0 {
        sentence += &format!(" (+{} -{})", definition.additions, definition.deletions);
    }
    if let Some(name) = definition.redirected.first() {
        sentence += &format!("; since it moved, {} means something else", code(name));
    }
    sentence += match definition.used {
        Some(Usage::Directly) => "; your code uses it",
        Some(Usage::Indirectly) => "; your code reaches it",
        None => "",
    };
    let name = name(definition, &definition.object);
    let place = name.1.first().filter(|_| definition.used.is_some());
    let place = place.map(|it| format!("{}:{}", it.path, it.line));
    Bullet { place, ..Bullet::default().list(vec![name], 1).text(&sentence) }
}

/// For a name that leads to another definition than it did.
fn redirection(definition: &Definition) -> Option<Bullet> {
    let (asked, object) = (code(definition.asked_as.as_deref()?), code(&definition.object));
    let sentence = match (definition.change, &definition.old_object) {
        (DefinitionStatus::Removed, _) => format!("{asked} no longer leads to {object}"),
        (_, Some(old)) => format!("{asked} now leads to {object}, and not to {}", code(old)),
        (_, None) => format!("{asked} now leads to {object}"),
    };
    Some(Bullet::new(sentence, name(definition, "").1))
}

/// What moved together shares a line.
fn moves(moved: &[&Definition], most: usize) -> Vec<Bullet> {
    let mut groups: BTreeMap<_, Vec<&Definition>> = BTreeMap::new();
    for &it in moved {
        let (old, new) =
            (split_last(it.old_object.as_deref().unwrap_or_default()), split_last(&it.object));
        let has_same_name = old.1 == new.1 && !old.0.is_empty() && !new.0.is_empty();
        groups.entry((old.0, new.0, (!has_same_name).then_some(new.1))).or_default().push(it);
    }
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|(_, group)| (group[0].audience, std::cmp::Reverse(group.len())));
    let shown = if groups.len() > most + 1 { most } else { groups.len() };
    let bullet =
        |((from, to, _), group): &((&str, &str, Option<&str>), Vec<&Definition>)| match group[..] {
            [only] => {
                let verb = if from == to { "Renamed" } else { "Moved" };
                let start =
                    format!("{verb} {} to ", code(only.old_object.as_deref().unwrap_or_default()));
                Bullet::default().text(&start).list(vec![name(only, &only.object)], 1)
            }
            _ => {
                let names = group.iter().map(|it| name(it, split_last(&it.object).1)).collect();
                Bullet::default().text("Moved ").list(names, most).text(&format!(
                    " from {} to {}",
                    code(from),
                    code(to)
                ))
            }
        };
    let mut bullets = Vec::from_iter(groups[..shown].iter().map(bullet));
    let others: usize = groups[shown..].iter().map(|(_, group)| group.len()).sum();
    if others > 0 {
        bullets.push(Bullet::new(format!("Moved or renamed {others} more"), Vec::new()));
    }
    bullets
}

/// Counts each under the first thing that changed in it.
fn rest(unnamed: &[&Definition]) -> Option<Bullet> {
    let of = |aspect| unnamed.iter().filter(|it| it.aspects.first() == Some(&aspect)).count();
    let rewritten = unnamed.iter().filter(|it| it.is_rewritten).count();
    let kinds = [Aspect::Annotations, Aspect::Docs, Aspect::Layout]
        .map(|it| (of(it), format!("in {}", it.name())));
    let counts = [(rewritten, "by the rewrites".to_owned())].into_iter().chain(kinds);
    let counts = counts.filter(|it| it.0 > 0).enumerate().map(|(at, (number, how))| match at {
        0 => format!("{} changed only {how}", count(number as u64, "definition")),
        _ => format!("{number} only {how}"),
    });
    Some(list(counts, 4)).filter(|it| !it.is_empty()).map(|it| Bullet::new(it, Vec::new()))
}

/// Such as "3 functions changed in code, 2 added and 1 removed".
fn tally(definitions: &[&Definition]) -> Option<String> {
    let functions = || definitions.iter().filter(|it| it.kind == DefinitionKind::Function);
    let with = |change| functions().filter(|it| it.change == change).count();
    let counts = [
        (functions().filter(|it| has_code_to_read(it)).count(), "changed in code"),
        (with(DefinitionStatus::Added), "added"),
        (with(DefinitionStatus::Removed), "removed"),
        (functions().filter(|it| it.old_object.is_some()).count(), "moved or renamed"),
    ];
    let present = counts.into_iter().filter(|it| it.0 > 0).enumerate();
    let parts = present.map(|(at, (number, what))| match at {
        0 => format!("{} {what}", count(number as u64, "function")),
        _ => format!("{number} {what}"),
    });
    Some(list(parts, 4)).filter(|sentence| !sentence.is_empty())
}

/// The verdict's sentence, if any Python changed.
pub fn sentence(report: &Report) -> Option<String> {
    let all = report.shown_definitions().filter(|all| !all.is_empty())?;
    if !report.options.objects.is_empty() {
        return Some(format!("{} changed.", count(report.files.len() as u64, "definition")));
    }
    let own = Vec::from_iter(all.iter().filter(|it| it.audience != Audience::Tests));
    let mut sentence = tally(&own).unwrap_or_else(|| match own.iter().any(|it| it.is_unparsed) {
        true => "Some Python could not be parsed".to_owned(),
        false if own.iter().any(|it| it.is_rewritten && it.kind == DefinitionKind::Function) => {
            "Functions changed only by the rewrites".to_owned()
        }
        false => "No function's code changed".to_owned(),
    });
    // Each file that a definition tells of, with whether all that do tell only of layout.
    let mut files = HashMap::<&str, bool>::new();
    for it in all {
        for path in [Some(&it.path), it.old_path.as_ref()].into_iter().flatten() {
            *files.entry(path).or_insert(true) &=
                it.aspects == [Aspect::Layout] && it.old_object.is_none();
        }
    }
    let changed =
        report.files.iter().filter(|it| it.kind == FileKind::Python && it.paths().both().is_some());
    let reformatted = changed.clone().filter(|it| files.get(&*it.path) == Some(&true)).count();
    let modules = changed.count();
    if reformatted > 0 {
        let verb = if reformatted == 1 { "was" } else { "were" };
        let modules = count(modules as u64, "changed module");
        sentence += &format!("; {reformatted} of {modules} {verb} only reformatted");
    }
    Some(sentence + ".")
}
