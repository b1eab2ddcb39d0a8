//! What the source could not tell of the API.

use super::Bullet;
use crate::pair::Side;
use crate::report::{Location, Problem, code};

pub fn bullets(unknown: &[&Problem], most: usize) -> Vec<Bullet> {
    let groups = unknown.chunk_by(|a, b| MissingName::are_alike(a, b));
    groups.map(|alike| undecided_bullet(alike, most)).collect()
}

/// The pieces of a message that says a name may be gone.
struct MissingName<'a> {
    owner: &'a str,
    name: &'a str,
    /// Why the name could still exist.
    doubt: &'a str,
}

impl<'a> MissingName<'a> {
    fn of(problem: &'a Problem) -> Option<Self> {
        let (dotted, doubt) = problem.message.strip_prefix('`')?.split_once("` is gone, ")?;
        let (owner, name) = dotted.rsplit_once('.')?;
        Some(Self { owner, name, doubt })
    }

    /// Whether one sentence can tell of both problems.
    fn are_alike(a: &Problem, b: &Problem) -> bool {
        match (MissingName::of(a), MissingName::of(b)) {
            (Some(a), Some(b)) => a.owner == b.owner && a.doubt == b.doubt,
            _ => false,
        }
    }
}

fn undecided_bullet(alike: &[&Problem], most: usize) -> Bullet {
    let leads = |problem: &Problem| {
        let file = problem
            .path
            .iter()
            .flat_map(|path| [Side::New, Side::Old].map(|side| Location::new(side, path, 0)));
        problem.leads.iter().cloned().chain(file).collect()
    };
    let Some(MissingName { owner, doubt, .. }) = MissingName::of(alike[0]) else {
        return Bullet::new(alike[0].message.clone(), leads(alike[0])).about(&alike[0].id());
    };
    let names = alike
        .iter()
        .filter_map(|problem| Some((code(MissingName::of(problem)?.name), leads(problem))));
    let start = format!("Gone from {}, {doubt}: ", code(owner));
    let ids = alike.iter().map(|problem| problem.id()).collect();
    Bullet { ids, ..Bullet::default() }.text(&start).list(names.collect(), most)
}
