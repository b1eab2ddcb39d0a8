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
}

/// A number that grows with the date, in steps near enough to days for an axis.
fn day(date: &str) -> Option<u64> {
    let (year, rest) = date.split_once('-')?;
    let (month, day) = rest.split_once('-')?;
    let number = |text: &str| text.parse::<u64>().ok();
    Some(number(year)? * 372 + number(month)? * 31 + number(day)?)
}

/// Each release's day, if every release has one and they aren't all the same.
fn days(compared: &[(&Digest, &Figures)]) -> Option<Vec<u64>> {
    let days: Vec<u64> =
        compared.iter().map(|(digest, _)| day(digest.date()?)).collect::<Option<_>>()?;
    if days.iter().min() == days.iter().max() { None } else { Some(days) }
}

/// Round numbers, evenly spaced from at least `largest` down to zero.
fn ticks(largest: u64) -> [u64; 3] {
    let half = largest.div_ceil(2).max(1);
    let step = half.next_multiple_of(10_u64.pow(half.ilog10()).div_ceil(2));
    [2 * step, step, 0]
}

/// Places the releases by upload date where that tells them apart, and else evenly in order.
pub fn plots(digests: &[Digest]) -> Vec<Plot> {
    let compared: Vec<(&Digest, &Figures)> =
        digests.iter().filter_map(|digest| Some((digest, digest.figures.as_ref()?))).collect();
    let days = days(&compared);
    let is_by_date = days.is_some();
    let name = |digest: &Digest| {
        let name = if is_by_date { digest.date() } else { digest.outcome.new_version.as_deref() };
        name.unwrap_or_default().to_owned()
    };
    let places = days.unwrap_or_else(|| (0..compared.len() as u64).collect());
    let placed = || places.iter().copied().zip(&compared);
    let (Some(first), Some(last)) =
        (placed().min_by_key(|(at, _)| *at), placed().max_by_key(|(at, _)| *at))
    else {
        return Vec::new();
    };

    let plot = |title, class, measure: fn(&Digest, &Figures) -> (u64, String)| {
        let largest =
            compared.iter().map(|(digest, figures)| measure(digest, figures).0).max().unwrap_or(0);
        let ticks = ticks(largest);
        let share =
            |part: u64, whole: u64, room: u64| (part * room * 10 / whole.max(1)) as f32 / 10.0;
        let mark = |(at, (digest, figures)): (u64, &(&Digest, &Figures))| {
            let (value, remark) = measure(digest, figures);
            Mark {
                number: digest.number,
                label: format!("{}: {value}{remark}", digest.versions()),
                x: 2.0 + share(at - first.0, last.0 - first.0, 96),
                y: 100.0 - share(value, ticks[0], 100),
            }
        };
        Plot {
            title,
            class,
            ticks,
            axis: if is_by_date { "Upload date" } else { "Version" },
            ends: [first, last].map(|(_, (digest, _))| name(digest)),
            marks: placed().map(mark).collect(),
        }
    };
    vec![
        plot("Lines changed", "", |_, it| (it.additions + it.deletions, String::new())),
        plot("Wheel size in kB", "good", |_, it| (it.size.div_ceil(1000), String::new())),
        plot("Breaking changes", "danger", |digest, _| breaks(digest)),
    ]
}

/// The sum of the table's two counts, and how it divides.
fn breaks(digest: &Digest) -> (u64, String) {
    let [prominent, lesser] = [Rank::Breaking, Rank::LesserBreaking].map(|it| digest.counts.of(it));
    let parts = format!(" ({prominent} prominent, {lesser} less so)");
    ((prominent + lesser) as u64, if lesser > 0 { parts } else { String::new() })
}
