//! Takes the user's files through the judge, a batch at a time, and words what it finds.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use rayon::prelude::*;

use super::batch::Batch;
use super::judge::{Found, Judged, Site, judge};
use super::skim::{Skimmed, skim_all};
use super::{Answer, Upgrade, reading, reexports};
use crate::checks::user_code::{Parsed, Reading, Survey, UserFile};
use crate::package::{ModuleFile, Package, Role, Symbols, describe_limit};

use crate::python::ModuleName;
use crate::python::interface::symbols::Module;
use crate::report::Use;
use crate::text::cut;

/// No more characters of the user's line are kept.
const QUOTED_LINE: usize = 300;

pub fn search(survey: Survey, places: &[usize], upgrade: Upgrade, answer: &mut Answer) {
    let wheels = upgrade.packages.map(|package| &**package);
    let names = wheels.into_iter().flat_map(Package::top_level_names);
    let roots: BTreeSet<String> = names.cloned().collect();
    let files = skim_all(survey, places, wheels, &roots);
    let mut unparsed = Vec::new();
    let reexports = reexports::find(&files, &roots, &mut unparsed);
    // The other files are judged, and reported then.
    for neighbour in unparsed.into_iter().map(|at| &files[at]).filter(|it| it.file.is_neighbour) {
        let cause = neighbour.fault.as_deref().unwrap_or("doesn't parse");
        answer.summary.unread.push(neighbour.file.problem(cause));
    }

    let mut due = Vec::new();
    for (at, file) in files.iter().enumerate().filter(|(_, it)| !it.file.is_neighbour) {
        if let Some(cause) = &file.fault {
            answer.summary.unread.push(file.file.problem(cause));
        } else if file.names_wheel || file.imports.iter().any(|&(_, target)| reexports[target]) {
            due.push(at);
        }
        for name in file.shadowed.iter() {
            answer.shadowed.entry(name.clone()).or_insert_with(|| file.file.path.clone());
        }
    }

    let mut due = &due[..];
    let mut symbols = HashMap::new();
    while !due.is_empty() {
        let batch = Batch::take(&mut due, &files, &reexports);
        let readings = reading::take(&files, &batch.judged);
        gather_symbols(&mut symbols, &batch, &readings, &reexports, &files);
        let modules = user_modules(&batch, &files, &symbols);
        let packages =
            upgrade.packages.map(|it| Package::overlay(it, modules.clone(), batch.shadowed));
        let roots = roots.iter().filter(|root| !batch.shadowed.contains(root)).cloned().collect();
        let judge_file = |(&at, reading): (&usize, &Reading)| {
            let site = Site {
                packages: packages.as_ref(),
                roots: &roots,
                project: upgrade.project,
                versions: upgrade.versions,
                module: &files[at].name,
                limits_reached: Default::default(),
            };
            reading.as_ref().map_or(Judged::default(), |parsed| judge(&site, &parsed.operations))
        };
        let verdicts: Vec<_> = batch.judged.par_iter().zip(&readings).map(judge_file).collect();
        for ((&at, reading), judged) in batch.judged.iter().zip(readings).zip(verdicts) {
            match reading {
                Ok(parsed) => record(files[at].file, &parsed, judged, upgrade.project, answer),
                Err(cause) => answer.summary.unread.push(files[at].file.problem(&cause)),
            }
        }
    }
}

/// Leaves in `symbols` those of the files that the batch judges or follows, and no others.
fn gather_symbols(
    symbols: &mut HashMap<usize, Arc<Module>>,
    batch: &Batch,
    readings: &[Reading],
    reexports: &[bool],
    files: &[Skimmed],
) {
    let followed: BTreeSet<usize> =
        batch.modules.values().copied().filter(|&at| reexports[at]).collect();
    symbols.retain(|at, _| followed.contains(at));
    for (&at, reading) in batch.judged.iter().zip(readings) {
        if let Ok(parsed) = reading {
            symbols.insert(at, parsed.symbols.clone());
        }
    }
    let missing: Vec<usize> = followed.into_iter().filter(|at| !symbols.contains_key(at)).collect();
    reading::preview(files, &missing, |at, module| {
        symbols.extend(module.map(|it| (at, it.clone())))
    });
}

/// A module without symbols is there too, so that a name from it is unknown and not missing.
fn user_modules(
    batch: &Batch,
    files: &[Skimmed],
    symbols: &HashMap<usize, Arc<Module>>,
) -> Vec<ModuleFile> {
    let user_module = |(&name, &at): (&&str, &usize)| ModuleFile {
        path: files[at].file.path.clone(),
        name: ModuleName { dotted: name.to_owned(), is_package: files[at].name.is_package },
        role: Role::Source,
        symbols: Symbols::Parsed(
            symbols.get(&at).cloned().ok_or_else(|| "was not parsed".to_owned()),
        ),
    };
    batch.modules.iter().map(user_module).collect()
}

fn record(file: &UserFile, parsed: &Parsed, judged: Judged, project: &str, answer: &mut Answer) {
    answer.summary.unread.extend(parsed.code.gaps.iter().map(|gap| file.problem(gap)));
    for &limit in &judged.limits_reached {
        let cause = format!("uses code of {project} that is past {}", describe_limit(limit));
        answer.summary.unread.push(file.problem(&cause));
    }
    let count = judged.uses.max(judged.found.len()) as u64;
    answer.summary.uses += count;
    answer.summary.reached.extend(judged.reached);
    answer.summary.files += u64::from(count > 0);
    if judged.found.is_empty() {
        return;
    }
    let (lines, lasting_path) = (parsed.code.lines(), file.lasting_path());
    let user = file.owner.as_ref().map(|owner| owner.name.as_str());
    for found in judged.found {
        let Found { effect, mut line, column, object, parameter, mut message, advice } = found;
        let source = lines.get((line as usize).wrapping_sub(1)).map_or("", String::as_str);
        if let Some(place) = parsed.code.notebook_line(line) {
            line = place.in_file;
            message = format!("In cell {}, line {}: {message}", place.cell, place.in_cell);
        }
        answer.uses.push(Use {
            id: Use::id_of(user, &lasting_path, &object, parameter.as_deref()),
            effect,
            user: user.map(str::to_owned),
            path: file.path.clone(),
            line,
            column,
            object,
            message,
            advice,
            user_version: file.owner.as_ref().map(|owner| owner.version.clone()),
            parameter,
            source: cut::middle(source, QUOTED_LINE),
        });
    }
}
