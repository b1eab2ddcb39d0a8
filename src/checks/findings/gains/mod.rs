//! What the new wheel's code can do that the old one's couldn't, wherever in a module it stands.
//!
//! Each side's changed modules, and the unchanged ones that new code calls, are joined into one
//! `Program`. `capabilities` compares what each module can do, and `links` compares the ways in
//! which data gets from one capability to another. A rule picks the [`Gain`] values of its kind.

mod adjacency;
mod capabilities;
mod kinds;
mod links;
mod parameters;
mod program;

pub use kinds::SiteKinds;
pub use program::spellings;

use super::facts::EntryFacts;
use crate::pair::Pair;
use crate::python::flow::{Flows, SiteKind};
use links::Links;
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

/// Quiet modules of the old side can be untraced: `trace_old` is called if their graphs matter.
pub fn gains(
    old: &mut [EntryFacts],
    new: &[EntryFacts],
    followed: &[Followed],
    is_new_pure: bool,
    trace_old: impl FnOnce(&mut [EntryFacts]),
) -> Vec<Gain> {
    let has_binary = new.iter().any(|file| file.is_native);
    let all = new.iter().map(|file| &file.flows).chain(followed.iter().map(|it| &it.flows));
    if !has_binary && !SiteKinds::of(all).has_half() {
        return Vec::new();
    }
    let new_program = program(new, followed);
    let links = Links::of_new(&new_program, Pair::new(&*old, new));
    if !links.is_empty() {
        trace_old(old);
    }
    let (old_program, files) = (program(old, followed), Pair::new(&*old, new));
    let programs = Pair::new(&old_program, &new_program);
    let mut gains = links::gained(programs, links, files, is_new_pure);
    gains.extend(capabilities::gained(programs, files));
    gains
}

fn program<'a>(files: &'a [EntryFacts], followed: &'a [Followed]) -> Program<'a> {
    let mut modules = Vec::new();
    for file in files {
        modules.push(Module {
            path: &file.entry.name,
            place: file.entry.install_path(),
            flows: &file.flows,
            is_importable: file.is_importable,
        });
    }
    for Followed { path, flows } in followed {
        modules.push(Module { path, place: path.into(), flows, is_importable: true });
    }
    Program::new(modules)
}

/// The spots of this kind whose value can reach one of that kind.
fn feeding<'a>(program: &Program<'a>, source: SiteKind, sink: SiteKind) -> Vec<Spot<'a>> {
    let mut sources = program.spots(&[source]);
    let ends: Vec<_> = program.spots(&[sink]).iter().map(|spot| spot.node).collect();
    if sources.is_empty() || ends.is_empty() {
        return Vec::new();
    }
    let reached = program.leading_to(ends);
    sources.retain(|spot| reached[spot.node].is_some());
    sources
}
