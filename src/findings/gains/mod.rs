//! What the new wheel's code can do that the old one's couldn't, wherever in a module it stands.
//!
//! Each side's changed modules, and the unchanged ones that new code calls, are joined into one
//! `Program`. `capabilities` compares what each module can do, and `links` compares the ways in
//! which data gets from one capability to another. A rule picks the [`Gain`] values of its kind.

mod capabilities;
mod links;
mod program;

pub use program::spellings;

use super::facts::EntryFacts;
use crate::pair::Pair;
use crate::python::flow::{Flows, SiteKind};
use program::{Module, Program, Spot};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum GainKind {
    Process,
    Network,
    Host,
    Environment,
    Credentials,
    NativeLoad,
    DynamicCode,
    RunsHiddenData,
    SendsSecrets,
    StartsNewBinary,
}

pub struct Gain {
    pub kind: GainKind,
    pub path: String,
    pub line: u32,
    pub message: String,
}

/// A module that didn't change, but that new code calls.
pub struct Followed {
    pub path: String,
    pub flows: Flows,
}

pub fn gains(files: Pair<&[EntryFacts]>, followed: &[Followed], is_new_pure: bool) -> Vec<Gain> {
    let mut sites = files.new.iter().flat_map(|file| &file.flows.sites);
    let has_binary = files.new.iter().any(|file| file.is_native);
    if !has_binary && !sites.any(|site| site.kind.is_half() || site.kind == SiteKind::Host) {
        return Vec::new();
    }
    let programs = Pair::in_parallel(|side| {
        let mut modules = Vec::new();
        for file in files[side] {
            let (path, flows) = (&*file.entry.name, &file.flows);
            modules.push(Module {
                path,
                place: file.entry.install_path(),
                flows,
                is_importable: file.is_importable,
            });
        }
        for Followed { path, flows } in followed {
            modules.push(Module { path, place: path.into(), flows, is_importable: true });
        }
        Program::new(modules)
    });
    let mut gains = links::gained(programs.as_ref(), files, is_new_pure);
    gains.extend(capabilities::gained(programs.as_ref(), files));
    gains
}

/// The spots of this kind whose value can reach one of that kind.
fn feeding<'a>(program: &Program<'a>, source: SiteKind, sink: SiteKind) -> Vec<Spot<'a>> {
    let mut sources = program.spots(&[source]);
    if !sources.is_empty() {
        let ends = program.spots(&[sink]).iter().map(|spot| spot.node).collect();
        let reached = program.leading_to(ends, Vec::new());
        sources.retain(|spot| reached[spot.node].is_some());
    }
    sources
}
