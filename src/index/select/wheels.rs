//! Which of each release's wheels to compare.

use std::cmp::Reverse;

use super::project::Release;
use crate::error::{Error, ErrorKind, Result};
use crate::index::config::interpreter;
use crate::index::link::Link;
use crate::packaging::{Platform, PythonVersion, Rank, Target, Tier, WheelName};
use crate::pair::Pair;

/// One way to fill a side.
pub struct Candidate<'a> {
    /// `None` for a wheel that the user gave, which is its side's only candidate.
    pub link: Option<&'a Link>,
    tags: Vec<String>,
    rank: Option<Rank>,
}

impl<'a> Candidate<'a> {
    pub fn given(tags: &[String]) -> Vec<Self> {
        vec![Self { link: None, tags: tags.to_vec(), rank: None }]
    }

    pub fn sdist(link: &'a Link) -> Vec<Self> {
        vec![Self { link: Some(link), tags: Vec::new(), rank: None }]
    }

    fn tier(&self) -> Option<Tier> {
        self.rank.map(|rank| rank.tier)
    }

    fn python(&self) -> Option<PythonVersion> {
        self.tags.iter().filter_map(|tag| PythonVersion::of_tag(tag)).max()
    }

    fn serves(&self, python: Option<PythonVersion>) -> bool {
        python.is_some_and(|python| self.tags.iter().any(|tag| python.may_install(tag)))
    }

    /// Its Python and ABI.
    fn interpreter(&self) -> Option<&str> {
        Some(self.tags.first()?.rsplit_once('-')?.0)
    }

    /// The release's acceptable wheels, the best first as pip orders them.
    pub fn of_release(release: &'a Release, target: &Target) -> Result<Vec<Self>> {
        let mut ranked: Vec<_> = release
            .wheels
            .iter()
            .filter_map(|(wheel, link)| Some((target.rank(wheel)?, wheel, link)))
            .collect();
        if ranked.iter().any(|(_, _, link)| !link.is_yanked()) {
            ranked.retain(|(_, _, link)| !link.is_yanked());
        }
        ranked.sort_by_key(|&(rank, wheel, link)| {
            (rank, Reverse(build_order(wheel)), &link.filename)
        });
        if ranked.is_empty() {
            return Err(no_wheel(release, target));
        }
        Ok(ranked
            .into_iter()
            .map(|(rank, wheel, link)| Self {
                link: Some(link),
                tags: wheel.tags(),
                rank: Some(rank),
            })
            .collect())
    }
}

fn build_order(wheel: &WheelName) -> Option<(u64, &str)> {
    let build = wheel.build.as_deref()?;
    let (number, rest) =
        build.split_at(build.find(|c: char| !c.is_ascii_digit()).unwrap_or(build.len()));
    Some((number.parse().ok()?, rest))
}

fn no_wheel(Release { name, version, wheels, .. }: &Release, target: &Target) -> Error {
    const SHOWN: usize = 8;
    if wheels.is_empty() {
        return Error::new(
            ErrorKind::SourceOnly,
            format!("{name} {version} has only a source distribution"),
            "unpack it, and give that folder to --used-by",
        );
    }
    let mut offered: Vec<String> =
        wheels.iter().take(SHOWN).map(|(wheel, _)| wheel.tag_label()).collect();
    if wheels.len() > SHOWN {
        offered.push(format!("and {} more", wheels.len() - SHOWN));
    }
    Error::not_found(
        format!("{name} {version} has no wheel for {target}"),
        format!("it has {}", offered.join(", ")),
    )
}

pub fn share_a_tag(tags: Pair<&[String]>) -> bool {
    tags.old.iter().any(|tag| tags.new.contains(tag))
}

/// Whether the users of the new tags' platform took the wheel with the old ones.
pub fn replaces(tags: Pair<&[String]>) -> bool {
    is_pure(tags.old) || share_a_platform(tags)
}

fn is_pure(tags: &[String]) -> bool {
    tags.iter().all(|tag| tag.ends_with("-any"))
}

/// A system and a processor, at any version.
fn share_a_platform(tags: Pair<&[String]>) -> bool {
    fn platform(tag: &str) -> (&str, &str) {
        let name = tag.rsplit('-').next().unwrap_or_default();
        Platform::parse(name).map_or((name, ""), |it| (it.family, it.arch))
    }
    tags.old.iter().any(|old| tags.new.iter().any(|new| platform(old) == platform(new)))
}

/// The best pair with the same tags, or else the nearest. With a Python version given, each side
/// is simply what pip would download.
pub fn choose<'a>(
    candidates: &Pair<Vec<Candidate<'a>>>,
    target: &Target,
) -> Pair<Option<&'a Link>> {
    let mut considered = candidates.as_ref().map(Vec::as_slice);
    if target.python.is_some() {
        considered = considered.map(|all| &all[..all.len().min(1)]);
    } else if target.is_for_install
        && let Some(installed) = installed(considered)
    {
        considered.new = std::slice::from_ref(installed);
        // Nor did anyone here have an old pure wheel, if there was one for this platform.
        let tier = considered.old.first().and_then(Candidate::tier);
        if installed.link.is_some() && tier == Some(Tier::Native) {
            considered.old =
                &considered.old[..considered.old.partition_point(|it| it.tier() == tier)];
        }
    }
    let Pair { old, new } = considered;
    let pairs = new.iter().flat_map(|new| old.iter().map(move |old| Pair::new(old, new)));
    let best = pairs.min_by_key(|&pair| distance(pair));
    Pair::from_fn(|side| best.and_then(|pair| pair[side].link))
}

/// The other wheels of a release that an installer may take in place of the chosen one: which it
/// does take depends on a C library and an interpreter that can't be seen from here.
pub fn fallbacks<'a>(candidates: &[Candidate<'a>], chosen: &str) -> Vec<&'a Link> {
    let is_chosen = |it: &&Candidate| it.link.is_some_and(|link| link.filename == chosen);
    let Some(own) = candidates.iter().find(is_chosen).filter(|it| it.tier() == Some(Tier::Native))
    else {
        return Vec::new();
    };
    let others = candidates.iter().filter(|it| !is_chosen(it) && it.tier() <= Some(Tier::Pure));
    let pythons = [own.python(), interpreter::version()];
    let may_serve = |it: &&Candidate| {
        it.tier() == Some(Tier::Pure) || pythons.iter().any(|&python| it.serves(python))
    };
    others.filter(may_serve).filter_map(|it| it.link).collect()
}

/// The new wheel that an installer takes: for the Python in use, or if it has none for that, for
/// the newest that the old side serves as well.
fn installed<'c, 'a>(candidates: Pair<&'c [Candidate<'a>]>) -> Option<&'c Candidate<'a>> {
    let Pair { old, new } = candidates;
    // A wheel that the user gave says which platform is meant.
    if let [Candidate { link: None, tags, .. }] = old
        && !is_pure(tags)
    {
        let mut alike = new.iter().filter(|it| share_a_platform(Pair::new(tags, &it.tags)));
        let same_python = alike.clone().find(|it| it.interpreter() == old[0].interpreter());
        return same_python.or(alike.next()).or(new.first());
    }
    let tier = new.first()?.tier();
    let best = &new[..new.partition_point(|it| it.tier() == tier)];
    if best.len() > 1
        && let Some(own) = best.iter().find(|it| it.serves(interpreter::version()))
    {
        return Some(own);
    }
    let was_served =
        |new: &&Candidate| old.iter().any(|old| old.tier() == tier && old.serves(new.python()));
    best.iter().find(was_served).or(new.first())
}

/// Lower is better: a shared tag counts most, then the platform, the tier and the interpreter.
fn distance(pair: Pair<&Candidate>) -> impl Ord + use<> {
    let tags = pair.map(|candidate| &candidate.tags[..]);
    (
        !share_a_tag(tags),
        !share_a_platform(tags),
        !replaces(tags),
        pair.old.tier().max(pair.new.tier()),
        pair.old.interpreter() != pair.new.interpreter(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn release(tags: &[&str]) -> Release {
        let wheel = |tag| {
            let link = Link::to(format!("https://example.org/a-1-{tag}.whl").parse().unwrap());
            (WheelName::parse(&link.filename).unwrap(), link)
        };
        Release {
            status: Default::default(),
            name: "a".into(),
            version: "1".parse().unwrap(),
            wheels: tags.iter().map(wheel).collect(),
            sdists: Vec::new(),
            is_yanked: false,
            listed_file: None,
        }
    }

    fn chosen(old: &[&str], new: &[&str]) -> Pair<String> {
        let (releases, target) = (Pair::new(old, new).map(release), Target::default());
        let candidates =
            releases.as_ref().map(|release| Candidate::of_release(release, &target).unwrap());
        choose(&candidates, &target).map(|link| link.unwrap().filename.clone())
    }

    #[test]
    fn a_shared_tag_wins_and_then_the_highest_build() {
        let pair = chosen(
            &["py3-none-any", "cp39-cp39-win32"],
            &["2-cp39-cp39-win32", "10-cp39-cp39-win32"],
        );
        assert_eq!(pair.old, "a-1-cp39-cp39-win32.whl");
        assert_eq!(pair.new, "a-1-10-cp39-cp39-win32.whl");
    }

    #[test]
    fn no_wheel_at_all_differs_from_none_for_the_platform() {
        let target = Target { platforms: vec!["win_amd64".into()], ..Target::default() };
        let kind = |tags| Candidate::of_release(&release(tags), &target).err().unwrap().kind();
        assert_eq!(kind(&[]), ErrorKind::SourceOnly);
        assert_eq!(kind(&["cp39-cp39-linux_x86_64"]), ErrorKind::NotFound);
    }
}
