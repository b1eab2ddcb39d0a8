//! What the kinds of a program's sites tell, before any graph is joined.

use crate::python::flow::SiteKind::{
    CredentialPath, Decoded, Environment, Fetched, Host, LoadedAsLibrary, RunAsCode, RunAsProgram,
    Sent, SentHeader,
};
use crate::python::flow::{Flows, SiteKind};

#[derive(Default)]
pub struct SiteKinds(Vec<SiteKind>);

impl SiteKinds {
    pub fn of<'a>(all: impl IntoIterator<Item = &'a Flows>) -> Self {
        let mut kinds = Self::default();
        for flows in all {
            kinds.add(flows);
        }
        kinds
    }

    pub fn add(&mut self, flows: &Flows) {
        for site in &flows.sites {
            if site.kind.is_notable() && !self.0.contains(&site.kind) {
                self.0.push(site.kind);
            }
        }
    }

    pub fn has_half(&self) -> bool {
        self.0.iter().any(|kind| kind.is_half())
    }

    /// Whether `links` or `capabilities` could find both ends of a search, binaries aside.
    /// A credential's path needs only to be opened, which a quiet module can do.
    pub fn may_link(&self) -> bool {
        let has = |kinds: &[SiteKind]| kinds.iter().any(|kind| self.0.contains(kind));
        (has(&[Fetched, Decoded]) && has(&[RunAsCode, RunAsProgram, LoadedAsLibrary]))
            || (has(&[Environment, Host]) && has(&[Sent, SentHeader]))
            || has(&[CredentialPath])
    }
}
