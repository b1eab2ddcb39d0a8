//! Which of each release's wheels to compare.

use std::cmp::Reverse;

use super::link::Link;
use super::project::Release;
use crate::error::{Error, ErrorKind, Result};
use crate::packaging::{Rank, Target, WheelName};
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
    Error::new(
        ErrorKind::NotFound,
        format!("{name} {version} has no wheel for {target}"),
        format!("it has {}", offered.join(", ")),
    )
}

pub fn share_a_tag(tags: Pair<&[String]>) -> bool {
    tags.old.iter().any(|tag| tags.new.contains(tag))
}

/// The best pair with the same tags, or else the nearest. With a Python version given, each side
/// is simply what pip would download.
pub fn choose<'a>(
    candidates: &Pair<Vec<Candidate<'a>>>,
    target: &Target,
) -> Pair<Option<&'a Link>> {
    let considered = if target.python.is_some() { 1 } else { usize::MAX };
    let Pair { old, new } =
        candidates.as_ref().map(|candidates| candidates.iter().take(considered));
    let pairs = new.flat_map(|new| old.clone().map(move |old| Pair::new(old, new)));
    let best = pairs.min_by_key(|&pair| distance(pair));
    Pair::from_fn(|side| best.and_then(|pair| pair[side].link))
}

/// Lower is better: a shared tag counts most, then the worse side's tier, then the interpreter.
fn distance(pair: Pair<&Candidate>) -> impl Ord + use<> {
    let interpreters = pair.map(|candidate| Some(candidate.tags.first()?.rsplit_once('-')?.0));
    let tiers = pair.map(|candidate| candidate.rank.map(|rank| rank.tier));
    (
        !share_a_tag(pair.map(|candidate| &candidate.tags[..])),
        tiers.old.max(tiers.new),
        interpreters.old != interpreters.new,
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
        let target = Target { platforms: vec!["win_amd64".into()], python: None };
        let kind = |tags| Candidate::of_release(&release(tags), &target).err().unwrap().kind();
        assert_eq!(kind(&[]), ErrorKind::SourceOnly);
        assert_eq!(kind(&["cp39-cp39-linux_x86_64"]), ErrorKind::NotFound);
    }
}
