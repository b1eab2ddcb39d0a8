//! The ways in which data now gets from one capability to another.

use foldhash::{HashMap, HashSet};

use super::program::{Program, Spot};
use super::{Gain, GainKind, feeding};
use crate::checks::findings::facts::EntryFacts;
use crate::pair::Pair;
use crate::python::fingerprint;
use crate::python::flow::BehaviorKind;
use crate::python::flow::SiteKind::{
    CredentialPath, Decoded, Environment, Fetched, FileName, Import, LoadedAsLibrary, Opened,
    RunAsCode, RunAsProgram, Sent, SentHeader,
};
use crate::python::flow::Transfer;
use crate::report::code;

/// A source, and the sink that its data reaches.
type Link<'a> = (Spot<'a>, Spot<'a>);

/// The links of the new program that the old one may yet excuse.
pub struct Links<'a> {
    hidden_runs: Vec<Link<'a>>,
    sent_secrets: Vec<Link<'a>>,
    started_binaries: Vec<Link<'a>>,
}

impl<'a> Links<'a> {
    pub fn of_new(program: &Program<'a>, files: Pair<&[EntryFacts]>) -> Self {
        let binaries = files.map(binaries);
        let mut started_binaries = started_binaries(program, &binaries.new);
        started_binaries.retain(|(source, _)| !binaries.old.contains_key(&*source.site.name));
        Self {
            hidden_runs: hidden_runs(program),
            sent_secrets: sent_secrets(program),
            started_binaries,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.hidden_runs.is_empty()
            && self.sent_secrets.is_empty()
            && self.started_binaries.is_empty()
    }
}

pub fn gained<'a>(
    programs: Pair<&Program<'a>>,
    links: Links<'a>,
    files: Pair<&[EntryFacts]>,
    is_pure: bool,
) -> Vec<Gain> {
    let new = programs.new;
    let mut gains = Vec::new();
    let mut report = |kind, at: Spot, message| {
        let path = new.modules[at.module].path.to_owned();
        gains.push(Gain { kind, path, line: at.site.line, message });
    };
    let place = |spot: Spot| {
        let path = code(new.modules[spot.module].path);
        format!("{} (line {} of {path})", code(&spot.site.name), spot.site.line)
    };

    let mut told = HashSet::default();
    for (module, file) in files.new.iter().enumerate() {
        let hidden = file.behaviors_of(BehaviorKind::RunsHiddenCode);
        told.extend(hidden.map(|behavior| (module, behavior.line)));
    }
    for (source, sink) in only_new(programs, links.hidden_runs, hidden_runs) {
        if !told.contains(&(sink.module, sink.site.line)) {
            let message =
                format!("Data from {} is run here, by {}", place(source), code(&sink.site.name));
            report(GainKind::RunsHiddenData, sink, message);
        }
    }
    let mut told = HashSet::default();
    for (source, sink) in only_new(programs, links.sent_secrets, sent_secrets) {
        if told.insert(source.node) {
            let name = code(&source.site.name);
            let message = format!("What is read from {name} here is sent by {}", place(sink));
            report(GainKind::SendsSecrets, source, message);
        }
    }

    let binaries = files.map(binaries);
    let old_starts = |old: &Program<'a>| started_binaries(old, &binaries.old);
    for (source, sink) in only_new(programs, links.started_binaries, old_starts) {
        let (binary, callee) = (code(binaries.new[&*source.site.name]), code(&sink.site.name));
        let message = format!("Importing can run the new binary {binary}, with {callee}");
        report(GainKind::StartsNewBinary, sink, message);
    }
    // A new extension module is ordinary in a wheel that is built for a platform.
    if is_pure && binaries.old.is_empty() {
        let mut extensions = HashMap::default();
        for file in files.new.iter().filter(|file| file.is_native && file.is_importable) {
            let path = file.entry.install_path();
            let module = path.split('.').next().unwrap_or_default().replace('/', ".");
            extensions.insert(module, &file.entry.name);
        }
        for spot in new.spots(&[Import]) {
            let name = spot.site.name.as_str();
            let owner = name.rsplit_once('.').map_or(name, |(owner, _)| owner);
            if new.modules[spot.module].is_importable
                && let Some(binary) = extensions.remove(name).or_else(|| extensions.remove(owner))
            {
                let message = format!("Importing loads the new binary {}", code(binary));
                report(GainKind::StartsNewBinary, spot, message);
            }
        }
    }
    gains
}

fn hidden_runs<'a>(program: &Program<'a>) -> Vec<Link<'a>> {
    let sources = program.spots(&[Fetched, Decoded]);
    let mut links = program.links(&sources, &[RunAsCode, LoadedAsLibrary], None);
    links.extend(program.links(&sources, &[RunAsProgram], Some(Transfer::Trailing)));
    links
}

fn sent_secrets<'a>(program: &Program<'a>) -> Vec<Link<'a>> {
    let (environment, barred) = (program.spots(&[Environment]), Some(Transfer::Item));
    let mut links = program.links(&environment, &[Sent, SentHeader], barred);
    // A client signs in with its credential file, so only other parts of a request count.
    links.extend(program.links(&feeding(program, CredentialPath, Opened), &[Sent], barred));
    links
}

/// The path of each changed native file, by its name without folders.
fn binaries<'a>(files: &'a [EntryFacts]) -> HashMap<&'a str, &'a str> {
    let native = files.iter().filter(|file| file.is_native);
    native.map(|file| (file.entry.base_name(), file.entry.name.as_str())).collect()
}

fn started_binaries<'a>(program: &Program<'a>, binaries: &HashMap<&str, &str>) -> Vec<Link<'a>> {
    let mut names = program.spots(&[FileName]);
    names.retain(|spot| binaries.contains_key(&*spot.site.name));
    let mut links = program.links(&names, &[RunAsProgram], Some(Transfer::Trailing));
    links.extend(program.links(&names, &[LoadedAsLibrary, RunAsCode], None));
    if !links.is_empty() {
        let running = program.run_on_import();
        links.retain(|(_, sink)| running.contains(&(sink.module, sink.site.function)));
    }
    links
}

/// A link is old if the same code had it anywhere, or if it joined the same two functions.
fn only_new<'a>(
    programs: Pair<&Program<'a>>,
    mut new: Vec<Link<'a>>,
    search: impl FnOnce(&Program<'a>) -> Vec<Link<'a>>,
) -> Vec<Link<'a>> {
    if new.is_empty() {
        return new;
    }
    let keys = |program: &Program, &(source, sink): &Link| {
        let function = |spot: Spot| {
            let module = &program.modules[spot.module];
            fingerprint((&module.place, &module.flows.functions[spot.site.function].name))
        };
        [(source.site.fingerprint, sink.site.fingerprint), (function(source), function(sink))]
    };
    let old: HashSet<_> =
        search(programs.old).iter().flat_map(|link| keys(programs.old, link)).collect();
    new.retain(|link| !keys(programs.new, link).iter().any(|key| old.contains(key)));
    new
}
