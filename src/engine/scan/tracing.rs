//! Decides whether a module is traced while a visit has its tree, or left to `deferred`.
//!
//! A quiet module is traced at once only if it looks likely to be needed. A wrong guess costs a
//! needless trace or a second parse and nothing else, so the order of visits can't show.

use std::sync::Mutex;

use crate::checks::findings::{EntryFacts, SiteKinds, Untraced};
use crate::pair::Side;
use crate::python::{ModuleName, SemanticIndex};
use crate::report::FileKind;
use crate::sides::snapshot::Snapshot;

pub struct Tracing {
    has_binaries: bool,
    kinds_so_far: Mutex<SiteKinds>,
}

impl Tracing {
    pub fn new(new: &Snapshot) -> Self {
        let has_binaries =
            new.installed().any(|entry| new.kind_of(&entry.name) == FileKind::Native);
        Self { has_binaries, kinds_so_far: Mutex::default() }
    }

    pub fn trace_or_defer(
        &self,
        index: &SemanticIndex,
        name: &ModuleName,
        side: Side,
        file: &mut EntryFacts,
    ) {
        if !index.is_quiet() {
            file.flows = index.flows();
            file.behaviors = index.behaviors(&file.flows);
            if let Ok(mut kinds) = self.kinds_so_far.lock() {
                kinds.add(&file.flows);
            }
        } else if side == Side::New && self.may_need_quiet_modules() {
            file.flows = index.flows();
        } else {
            file.untraced = Some(Untraced { module: name.clone(), is_quiet: true });
        }
    }

    fn may_need_quiet_modules(&self) -> bool {
        self.has_binaries || self.kinds_so_far.lock().is_ok_and(|kinds| kinds.may_link())
    }
}
