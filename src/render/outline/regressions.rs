//! The regressions, by severity.

use super::findings::finding_bullet;
use super::{Bullet, Rank, Tone, Topic};
use crate::render::labels;
use crate::report::{Finding, Report};
use crate::rule::Severity;

pub fn topics(report: &Report, regressions: &[Finding]) -> [Topic; 3] {
    let headings = [
        (Severity::High, Rank::HighRegressions, "Broken in this release", Tone::Danger),
        (Severity::Medium, Rank::MediumRegressions, "Regressions", Tone::Warning),
        (Severity::Low, Rank::LowRegressions, "Minor regressions", Tone::Plain),
    ];
    headings.map(|(severity, rank, title, tone)| {
        let alike = regressions.iter().filter(|regression| regression.severity == severity);
        let bullets: Vec<Bullet> = alike.map(|it| finding_bullet(report, it)).collect();
        Topic::new(rank, title, tone, labels::count(bullets.len() as u64, "regression"), bullets)
    })
}
