//! The findings, by severity.

use super::{Bullet, Rank, Tone, Topic};
use crate::checks::gates::allow;
use crate::render::labels;
use crate::report::{Finding, Location, Report, code};
use crate::rule::Severity;

pub fn topics(report: &Report, findings: &[Finding]) -> [Topic; 3] {
    let headings = [
        (Severity::High, Rank::HighFindings, "High-risk findings", Tone::Danger),
        (Severity::Medium, Rank::MediumFindings, "Medium-risk findings", Tone::Warning),
        (Severity::Low, Rank::LowFindings, "Low-risk findings", Tone::Plain),
    ];
    headings.map(|(severity, rank, title, tone)| {
        let alike = findings.iter().filter(|finding| finding.severity == severity);
        let bullets: Vec<Bullet> = alike.map(|it| finding_bullet(report, it)).collect();
        Topic::new(rank, title, tone, labels::count(bullets.len() as u64, "finding"), bullets)
    })
}

pub fn finding_bullet(report: &Report, finding: &Finding) -> Bullet {
    let line = finding.line.map(|line| format!(":{line}")).unwrap_or_default();
    let sentence = format!(
        "{}: {} ({})",
        code(&format!("{}{line}", finding.path)),
        finding.message,
        code(&allow::entry_for(&allow::id_of(report, finding)))
    );
    Bullet::new(
        sentence,
        vec![Location::new(finding.side(), &finding.path, finding.line.unwrap_or(0))],
    )
    .about(&finding.id)
}
