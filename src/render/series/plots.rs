//! A history's plots, as marks placed in percent so that they scale with the page.

use super::digest::{Digest, Figures};
use crate::render::summary::Rank;

pub struct Plot {
    pub title: &'static str,
    pub class: &'static str,
    /// The labels of the upright axis, from the top.
    pub ticks: [u64; 3],
    /// What the time axis measures.
    pub axis: &'static str,
    /// What the two ends of the time axis are.
    pub ends: [String; 2],
    pub marks: Vec<Mark>,
}

pub struct Mark {
    pub number: usize,
    pub label: String,
    pub x: f32,
    /// From the top.
    pub y: f32,
    /// For the less prominent breaks, if there are any.
    pub lesser_y: Option<f32>,
    pub state: State,
}

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Sound,
    /// It has a high regression, such as a module that can't be imported.
    Broken,
    /// It was not compared, so it has no value.
    Failed,
}

impl State {
    fn of(digest: &Digest) -> Self {
        match digest.figures {
            None => Self::Failed,
            Some(_) if digest.counts.is_broken() => Self::Broken,
            Some(_) => Self::Sound,
        }
    }

    /// What is drawn above its mark, and what that means.
    pub fn sign(self) -> Option<(&'static str, &'static str)> {
        match self {
            Self::Sound => None,
            Self::Broken => Some(("!", "a broken release")),
            Self::Failed => Some(("×", "not compared")),
        }
    }
}

/// A value, a second and lesser one, and both in words.
type Measure = (u64, u64, String);

/// A number that grows with the date, in steps near enough to days for an axis.
fn day(date: &str) -> Option<u64> {
    let (year, rest) = date.split_once('-')?;
    let (month, day) = rest.split_once('-')?;
    let number = |text: &str| text.parse::<u64>().ok();
    Some(number(year)? * 372 + number(month)? * 31 + number(day)?)
}

/// Each release's day, if all that were compared have one and they aren't all the same. One that
/// was not compared stands halfway between its neighbours.
fn days(digests: &[Digest]) -> Option<Vec<u64>> {
    let of = |digest: &Digest| digest.figures.as_ref().map(|_| day(digest.date()?));
    let known: Vec<u64> = digests.iter().filter_map(of).collect::<Option<_>>()?;
    if known.iter().min() == known.iter().max() {
        return None;
    }
    let mut next: usize = 0;
    let place = |digest: &Digest| {
        next += usize::from(digest.figures.is_some());
        let [before, after] =
            [next.saturating_sub(1), next.min(known.len() - 1)].map(|at| known[at]);
        if digest.figures.is_some() { before } else { before.midpoint(after) }
    };
    Some(digests.iter().map(place).collect())
}

/// Round numbers, evenly spaced from at least `largest` down to zero.
fn ticks(largest: u64) -> [u64; 3] {
    let half = largest.div_ceil(2).max(1);
    let step = half.next_multiple_of(10_u64.pow(half.ilog10()).div_ceil(2));
    [2 * step, step, 0]
}

/// Places the releases by upload date where that tells them apart, and else evenly in order.
pub fn plots(digests: &[Digest]) -> Vec<Plot> {
    let days = days(digests);
    let is_by_date = days.is_some();
    let name = |digest: &Digest| {
        let name = if is_by_date { digest.date() } else { digest.outcome.new_version.as_deref() };
        name.unwrap_or_default().to_owned()
    };
    let places = days.unwrap_or_else(|| (0..digests.len() as u64).collect());
    let placed = || places.iter().copied().zip(digests);
    let named = || placed().filter(|(_, digest)| !name(digest).is_empty());
    let ends = named().min_by_key(|(at, _)| *at).zip(named().max_by_key(|(at, _)| *at));
    let Some((first, last)) = ends.filter(|_| digests.iter().any(|it| it.figures.is_some())) else {
        return Vec::new();
    };

    let plot = |title, class, measure: fn(&Digest, &Figures) -> Measure| {
        let measure = |it: &Digest| {
            it.figures.as_ref().map(|figures| measure(it, figures)).unwrap_or_default()
        };
        let ticks = ticks(digests.iter().map(measure).map(|it| it.0.max(it.1)).max().unwrap_or(0));
        let share =
            |part: u64, whole: u64, room: u64| (part * room * 10 / whole.max(1)) as f32 / 10.0;
        let mark = |(at, digest): (u64, &Digest)| {
            let ((value, lesser, words), state) = (measure(digest), State::of(digest));
            let words = [&*words]
                .into_iter()
                .chain(state.sign().map(|it| it.1))
                .filter(|it| !it.is_empty());
            Mark {
                number: digest.number,
                label: format!("{}: {}", digest.versions(), Vec::from_iter(words).join("; ")),
                x: 2.0 + share(at.clamp(first.0, last.0) - first.0, last.0 - first.0, 96),
                y: 100.0 - share(value, ticks[0], 100),
                lesser_y: (lesser > 0).then(|| 100.0 - share(lesser, ticks[0], 100)),
                state,
            }
        };
        Plot {
            title,
            class,
            ticks,
            axis: if is_by_date { "Upload date" } else { "Version" },
            ends: [first, last].map(|(_, digest)| name(digest)),
            marks: placed().map(mark).collect(),
        }
    };
    fn plain(value: u64) -> Measure {
        (value, 0, value.to_string())
    }
    vec![
        plot("Lines changed", "", |_, it| plain(it.additions + it.deletions)),
        plot("Wheel size in kB", "good", |_, it| plain(it.size.div_ceil(1000))),
        plot("Breaking changes", "danger", |digest, _| breaks(digest)),
    ]
}

/// The table's two counts, which are never added up.
fn breaks(digest: &Digest) -> Measure {
    let [prominent, lesser] =
        [Rank::Breaking, Rank::LesserBreaking].map(|it| digest.counts.of(it) as u64);
    let more = if lesser > 0 { format!(", and {lesser} less prominent") } else { String::new() };
    (prominent, lesser, format!("{prominent}{more}"))
}

/// What the signs in these plots mean, if they have any.
pub fn key(plots: &[Plot]) -> Option<String> {
    let marks = || plots.iter().flat_map(|plot| &plot.marks);
    let states = [State::Broken, State::Failed]
        .into_iter()
        .filter(|&state| marks().any(|it| it.state == state));
    let lesser = marks().any(|it| it.lesser_y.is_some()).then_some(("○", "less prominent breaks"));
    let signs = lesser.into_iter().chain(states.filter_map(State::sign));
    let key = Vec::from_iter(signs.map(|(sign, meaning)| format!("{sign} {meaning}")));
    (!key.is_empty()).then(|| key.join(" · "))
}
