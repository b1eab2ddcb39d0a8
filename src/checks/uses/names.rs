//! What becomes of a name: whether it is still there, and whether it is now deprecated.

use super::judge::{Site, Verdict};
use super::values::{Failure, Kind, Value};
use crate::package::split_last;
use crate::pair::Pair;

use crate::report::{Effect, code};

/// `owners` are what it is an attribute of, if it is one.
pub fn compare<'a>(
    site: &'a Site<'a>,
    values: Pair<&Value<'a>>,
    owners: Option<Pair<&Value<'a>>>,
) -> Option<Verdict> {
    let Pair { old, new } = values;
    if old.is_relayed || new.is_relayed || is_starred_from_lost_module(site, values) {
        return None;
    }
    let is_module = matches!(new.kind, Kind::Failed(Failure::Module));
    let name = if is_module || old.name.is_empty() { &new.name } else { &old.name };
    if name.is_empty() {
        return None;
    }
    let shown = code(name);
    let (effect, message) = match new.kind {
        Kind::Failed(_) if matches!(old.kind, Kind::Failed(_)) => {
            (Effect::Breaks, format!("{shown} does not exist, and this line now runs."))
        }
        Kind::Failed(_) if is_module && site.packages.old.has_module(name) => {
            (Effect::Breaks, format!("{shown} was removed."))
        }
        // Nobody writes advice for a name that was never there.
        Kind::Failed(_) if old.exists() || new.advice.is_some() => removal(site, name, owners),
        Kind::Failed(_) if matches!(old.kind, Kind::Undecided(_)) => {
            (Effect::MayBreak, format!("{shown} is not in the new version."))
        }
        Kind::Undecided(supplier) if old.exists() => {
            (Effect::MayBreak, format!("{shown} was removed, unless {supplier} supplies it."))
        }
        _ if new.is_deprecated && !old.is_deprecated && old.exists() => {
            // The module's own import tells of all that is in it.
            if owners.is_some_and(|it| it.new.is_deprecated && !it.old.is_deprecated) {
                return None;
            }
            (Effect::Deprecated, format!("{shown} is deprecated."))
        }
        _ => return None,
    };
    let advice = new.advice.clone().or_else(|| old.advice.clone());
    Some(Verdict { advice, ..Verdict::new(effect, name, message) })
}

/// Whether an `import *` gave the name, and now fails itself.
fn is_starred_from_lost_module(site: &Site, Pair { old, new }: Pair<&Value>) -> bool {
    let module = split_last(&old.name).0;
    new.name.is_empty()
        && site.packages.old.has_module(module)
        && !site.packages.new.has_module(module)
}

fn removal<'a>(
    site: &'a Site<'a>,
    name: &str,
    owners: Option<Pair<&Value<'a>>>,
) -> (Effect, String) {
    let (owner, member) = split_last(name);
    let worlds = Pair::from_fn(|side| site.world(side));
    let removed = format!("{} was removed", code(name));
    let classes = owners.and_then(|owners| owners.map(|it| it.kind.class()).both());
    let Some(classes) = classes else {
        // Both stubs have the name, and nothing shows that the old code ever did.
        let is_unproven = site.packages.into_iter().all(|it| it.is_only_in_stub(owner, member));
        return (if is_unproven { Effect::MayBreak } else { Effect::Breaks }, removed + ".");
    };
    let kind = owners.map(|owners| owners.new.kind);
    if matches!(kind, Some(Kind::Instance { is_exact: false, .. }))
        && worlds.new.has_subclass_with(classes.new, member)
    {
        return (Effect::MayBreak, removed + ", though a subclass has it.");
    }
    if worlds.new.is_made_by_code(classes.new) && !worlds.old.is_made_by_code(classes.old) {
        return (Effect::MayBreak, removed + ", unless a decorator or metaclass supplies it.");
    }
    let names = Pair::from_fn(|side| worlds[side].shortest_name(classes[side]));
    match names.both() {
        Some(Pair { old, new }) if split_last(&old).1 != split_last(&new).1 => {
            let (old, new, member) = (code(&old), code(&new), code(member));
            (Effect::Breaks, format!("What was {old} here is now {new}, which has no {member}."))
        }
        _ => (Effect::Breaks, removed + "."),
    }
}
