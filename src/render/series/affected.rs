//! What opens a series when a user is given: the answer, then each package's affected lines.

use super::digest::Digest;
use crate::render::labels::count;
use crate::render::markdown::{self, fit::Block};
use crate::render::outline::{self, Bullet};
use crate::render::summary::{Counts, Rank, Tone};
use crate::render::text::paint::Palette;
use crate::render::text::review;
use crate::report::{Report, code};
use crate::text::escape::visible;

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

/// Returns `None` if no user was given.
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
    let unchecked =
        digests.iter().filter(|it| it.figures.is_none() && it.outcome.may_hide_breaks());
    let is_doubtful = |it: &&Counts| it.has(Rank::DoubtfulUses) && !it.has(Rank::BrokenUses);
    for (number, caveat) in [
        (
            counts().filter(is_doubtful).count(),
            if tone == Tone::Danger { "more may" } else { "may break your code" },
        ),
        (with(Rank::HighRegressions), "broken for some or all users"),
        (with(Rank::Conflicts), "outside a dependent's requirement"),
        (with(Rank::UnreadUsers), "checked only in part"),
        (unchecked.count(), "not checked"),
    ] {
        if number > 0 {
            answer += &format!("; {number} {caveat}");
            if tone == Tone::Good {
                tone = Tone::Warning;
            }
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
    let mut text = palette.heading.paint(review::ink(tone, palette).paint(answer)) + "\n\n";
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
