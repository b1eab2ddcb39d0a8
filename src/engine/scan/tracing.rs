//! Decides whether a module is traced while a visit has its tree, or left to `deferred`.
//!
//! A quiet module is traced at once only if it looks likely to be needed. A wrong guess costs a
//! needless trace or a second parse and nothing else, so the order of visits can't show.

use std::sync::Mutex;

use foldhash::HashSet;

use crate::checks::findings::{EntryFacts, SiteKinds, Untraced};
use crate::pair::{Pair, Side};
use crate::python::flow::Caller;
use crate::python::{ModuleName, SemanticIndex};
use crate::report::FileKind;
use crate::sides::snapshot::Snapshot;

/// With this many times more changed Python than unchanged, it is cheaper to read the unchanged for
/// the ends of a link than to trace all that may join them.
const MOSTLY_CHANGED: u64 = 4;

pub struct Tracing {
    /// Whether new code that only joins calls waits until the wheel is known to have a link's two ends.
    pub defers_joins: bool,
    has_binaries: bool,
    top_levels: HashSet<String>,
    kinds_so_far: Mutex<SiteKinds>,
    old_callers_so_far: Mutex<HashSet<u64>>,
}

impl Tracing {
    pub fn new(Pair { old, new }: Pair<&Snapshot>) -> Self {
        let sizes: HashSet<_> = old.installed().map(|entry| (&entry.name, entry.size)).collect();
        let (mut changed, mut unchanged) = (0, 0);
        for entry in new.installed().filter(|entry| entry.name.ends_with(".py")) {
            *if sizes.contains(&(&entry.name, entry.size)) {
                &mut unchanged
            } else {
                &mut changed
            } += entry.size;
        }
        let defers_joins = changed / MOSTLY_CHANGED > unchanged;
        let has_binaries =
            new.installed().any(|entry| new.kind_of(&entry.name) == FileKind::Native);
        let top_level = |path: &str| path.split(['/', '.']).next().map(str::to_owned);
        let top_levels = new.installed().filter_map(|it| top_level(&it.install_path())).collect();
        let (kinds_so_far, old_callers_so_far) = Default::default();
        Self { defers_joins, has_binaries, top_levels, kinds_so_far, old_callers_so_far }
    }

    pub fn callers(&self, index: &SemanticIndex) -> Vec<Caller> {
        index.callers(|name| self.top_levels.contains(name))
    }

    pub fn trace_or_defer(
        &self,
        index: &SemanticIndex,
        name: &ModuleName,
        side: Side,
        file: &mut EntryFacts,
    ) {
        file.callers = self.callers(index);
        let mut may_join = false;
        if !self.defers_joins
            && let Ok(mut old) = self.old_callers_so_far.lock()
        {
            let mut callers = file.callers.iter().map(|caller| caller.fingerprint);
            match side {
                Side::Old => old.extend(callers),
                Side::New => may_join = callers.any(|caller| !old.contains(&caller)),
            }
        }
        if !index.is_quiet() {
            file.flows = index.flows();
            file.behaviors = index.behaviors(&file.flows);
            if let Ok(mut kinds) = self.kinds_so_far.lock() {
                kinds.add(&file.flows);
            }
        } else if may_join || (side == Side::New && self.may_need_quiet_modules()) {
            file.flows = index.flows();
        } else {
            file.untraced = Some(Untraced { module: name.clone(), is_quiet: true });
        }
    }

    fn may_need_quiet_modules(&self) -> bool {
        self.has_binaries || self.kinds_so_far.lock().is_ok_and(|kinds| kinds.may_link())
    }
}
