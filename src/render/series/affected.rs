//! What opens a series when a user is given: the answer, then each package's affected lines.

use std::collections::BTreeSet;

use super::digest::Digest;
use crate::render::labels::count;
use crate::render::markdown::{self, fit::Block};
use crate::render::outline::{self, Bullet};
use crate::render::summary::{Rank, Tone};
use crate::render::text::paint::Palette;
use crate::render::text::review;
use crate::report::{Report, code};
use crate::text::escape::visible;

type Test = fn(&Digest) -> bool;

/// The packages that one clause of the answer names.
const MOST_NAMES: usize = 3;

/// One package's lines as a single list, so each that doesn't break says what it does.
pub fn bullets(report: &Report) -> Vec<Bullet> {
    let mut bullets = Vec::new();
    for topic in outline::chosen_topics(report, 0, Rank::is_about_uses) {
        let label = match topic.rank {
            Rank::DoubtfulUses => "may break: ",
            Rank::DeprecatedUses => "still works: ",
            _ => "",
        };
        for mut bullet in topic.bullets {
            bullet.sentence.insert_str(0, label);
            bullets.push(bullet);
        }
    }
    bullets
}

/// A sentence as in `outline`, or `None` if no user was given.
pub fn answer(digests: &[Digest]) -> Option<(Tone, String)> {
    let checked = digests.iter().filter_map(|it| it.counts.checked).map(|(uses, _)| uses);
    let checked = checked.reduce(|all, uses| all + uses)?;
    let counts = || digests.iter().map(|digest| &digest.counts);
    let with = |rank| counts().filter(|it| it.has(rank)).count();
    let updates = count(digests.len() as u64, "update");
    let (mut tone, mut answer) = match with(Rank::BrokenUses) {
        0 if with(Rank::Used) == 0 => {
            (Tone::Warning, "No use of any updated package was found in your code".to_owned())
        }
        0 => {
            let used = count(with(Rank::Used) as u64, "updated package");
            (Tone::Good, format!("No break in {} of {used}", count(checked, "use")))
        }
        1 => (Tone::Danger, format!("1 of {updates} breaks code that you use")),
        broken => (Tone::Danger, format!("{broken} of {updates} break code that you use")),
    };
    let is_doubtful =
        |it: &Digest| it.counts.has(Rank::DoubtfulUses) && !it.counts.has(Rank::BrokenUses);
    let caveats: [(Test, &str); 5] = [
        (is_doubtful, "may break your code"),
        (|it| it.counts.has(Rank::HighRegressions), "broken for some or all users"),
        (|it| it.counts.has(Rank::Conflicts), "outside a dependent's requirement"),
        (|it| it.counts.has(Rank::UnreadUsers), "checked only in part"),
        (|it| it.figures.is_none() && it.outcome.may_hide_breaks(), "not checked"),
    ];
    for (applies, caveat) in caveats {
        let names = BTreeSet::from_iter(
            digests.iter().filter(|it| applies(it)).map(|it| code(&it.outcome.package)),
        );
        let verb = match names.len() {
            0 => continue,
            _ if caveat.starts_with("may") => "",
            1 => "is ",
            _ => "are ",
        };
        answer += &format!("; {} {verb}{caveat}", outline::list(names, MOST_NAMES));
        if tone == Tone::Good {
            tone = Tone::Warning;
        }
    }
    Some((tone, answer))
}

fn packages(digests: &[Digest]) -> impl Iterator<Item = (String, &[Bullet])> {
    let affecting = digests.iter().filter(|digest| !digest.affected.is_empty());
    affecting.map(|it| (format!("{} {}", it.outcome.package, it.versions()), &*it.affected))
}

pub fn text(digests: &[Digest], palette: &Palette) -> String {
    let Some((tone, answer)) = answer(digests) else { return String::new() };
    let mut text =
        palette.heading.paint(review::ink(tone, palette).paint(visible(&answer))) + "\n\n";
    for (title, bullets) in packages(digests) {
        text += &format!("{}\n", palette.heading.paint(visible(&title)));
        for bullet in bullets {
            text += &format!("  {}\n", review::unwrapped(bullet, palette));
        }
        text.push('\n');
    }
    text
}

/// Each line is an entry, so that a long list is cut and not dropped.
pub fn markdown(digests: &[Digest]) -> Block {
    let mut entries = Vec::new();
    for (title, bullets) in packages(digests) {
        let mut heading = format!("\n### {}\n\n", markdown::sentence(&code(&title)));
        for bullet in bullets {
            entries.push(std::mem::take(&mut heading) + &markdown::entry(bullet));
        }
    }
    Block::table("Your code", String::new(), entries)
}
