//! The capabilities that a module has now and didn't have before.

use foldhash::{HashMap, HashSet};

use super::program::{Program, Spot};
use super::{Gain, GainKind, feeding};
use crate::checks::findings::facts::EntryFacts;
use crate::pair::Pair;
use crate::python::flow::BehaviorKind;
use crate::python::flow::SiteKind;
use crate::report::code;

const CAPABILITIES: [(GainKind, SiteKind, &str); 7] = [
    (GainKind::Process, SiteKind::RunAsProgram, "starts a process, with"),
    (GainKind::Network, SiteKind::Sent, "uses the network, with"),
    (GainKind::Host, SiteKind::Host, "can send requests to"),
    (GainKind::Environment, SiteKind::Environment, "reads all of"),
    (GainKind::Credentials, SiteKind::CredentialPath, "opens a credential file, by way of"),
    (GainKind::NativeLoad, SiteKind::LoadedAsLibrary, "loads native code, with"),
    (GainKind::DynamicCode, SiteKind::RunAsCode, "runs code that is not in its source, with"),
];

fn spots<'a>(program: &Program<'a>, kind: SiteKind) -> Vec<Spot<'a>> {
    match kind {
        SiteKind::Host => feeding(program, kind, SiteKind::Sent),
        SiteKind::CredentialPath => feeding(program, kind, SiteKind::Opened),
        _ => program.spots(&[kind]),
    }
}

pub fn gained(programs: Pair<&Program>, files: Pair<&[EntryFacts]>) -> Vec<Gain> {
    // These lines already have a finding that says more.
    let mut reported = HashSet::default();
    for (module, file) in files.new.iter().enumerate() {
        for behavior in &file.behaviors {
            if behavior.kind == BehaviorKind::RunsHiddenCode
                || (behavior.kind == BehaviorKind::ReachesOutAtImport && file.is_importable)
            {
                reported.insert((module, behavior.line));
            }
        }
    }
    let mut gains = Vec::new();
    for (kind, site_kind, words) in CAPABILITIES {
        let is_named = matches!(kind, GainKind::Host | GainKind::Credentials);
        let capability = |program: &Program, spot: &Spot| {
            let name = if is_named { spot.site.name.clone() } else { String::new() };
            (program.modules[spot.module].place.to_string(), name)
        };
        // Old code that is no longer in its module may have moved to another.
        let mut had = HashSet::default();
        let mut left: HashMap<u64, usize> = HashMap::default();
        for spot in programs.old.spots(&[site_kind]) {
            had.insert(capability(programs.old, &spot));
            *left.entry(spot.site.fingerprint).or_default() += 1;
        }
        let (kept, fresh): (Vec<_>, Vec<_>) = spots(programs.new, site_kind)
            .into_iter()
            .partition(|spot| had.contains(&capability(programs.new, spot)));
        for spot in kept {
            left.entry(spot.site.fingerprint).and_modify(|count| *count = count.saturating_sub(1));
        }
        for spot in fresh {
            if let Some(count @ 1..) = left.get_mut(&spot.site.fingerprint) {
                *count -= 1;
                continue;
            }
            let module = &programs.new.modules[spot.module];
            let is_test = module.flows.module.starts_with('<') && !module.path.contains(".data/");
            let is_call = !is_named && kind != GainKind::Environment;
            if is_test || (is_call && reported.contains(&(spot.module, spot.site.line))) {
                continue;
            }
            if had.insert(capability(programs.new, &spot)) {
                let message = format!("This module now {words} {}", code(&spot.site.name));
                let (path, line) = (module.path.to_owned(), spot.site.line);
                gains.push(Gain { kind, path, line, message });
            }
        }
    }
    gains
}
