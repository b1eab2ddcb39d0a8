//! The answer about the user's code, for one pair or for many. Its clauses are sentences as in
//! `outline`.

use super::labels::count;
use super::summary::{Counts, Rank, Tone, UseCounts};
use crate::report::code;

pub struct Clause {
    /// Where it stands among the other sentences of a verdict.
    pub rank: Rank,
    pub tone: Tone,
    pub text: String,
}

impl Clause {
    /// Whether it belongs in a headline, as it says what to fix or that nothing needs it.
    pub fn is_leading(&self) -> bool {
        self.rank <= Rank::DoubtfulUses
    }
}

/// What was checked.
#[derive(Clone, Copy)]
pub enum Scope<'a> {
    Package(&'a str),
    Series,
}

/// The first counts the lines to fix. There are none if no uses were looked for.
pub fn clauses(pairs: &[&Counts], scope: Scope) -> Vec<Clause> {
    use Rank::*;
    let Some((_, files)) = pairs.iter().find_map(|pair| pair.checked) else { return Vec::new() };
    let mut uses = UseCounts::default();
    pairs.iter().for_each(|pair| uses.add(&pair.uses));
    let total = |rank| pairs.iter().map(|pair| pair.of(rank) as u64).sum::<u64>();
    let own_uses = count(uses.own_uses, "use");
    let (package, seen) = match scope {
        Scope::Package(name) => (code(name), format!("{own_uses} in {}", count(files, "file"))),
        Scope::Series => {
            let used = count(total(Used), "updated package");
            ("any updated package".to_owned(), format!("{own_uses} of {used}"))
        }
    };
    let doubts = [HighRegressions, Conflicts, UnreadUsers, UnreadDependents, MediumRegressions];
    let calm = if doubts.into_iter().any(|it| total(it) > 0) { Tone::Warning } else { Tone::Good };

    let own = to_fix(uses.of(BrokenUses), uses.of(DoubtfulUses), "of your code");
    let theirs = to_fix(uses.of(BrokenDependents), uses.of(DoubtfulDependents), "in dependents");
    let is_affected = own.is_some();
    let calm = if theirs.is_some() { Tone::Plain } else { calm };
    let own = own.or_else(|| match uses.own_uses {
        _ if !uses.has_own_code => None,
        0 => Some((Tone::Warning, format!("No use of {package} was found in your code."))),
        _ => Some((calm, format!("No break in {seen}."))),
    });
    let theirs = theirs.or_else(|| match uses.dependents_uses {
        _ if uses.has_own_code => None,
        0 => Some((Tone::Warning, format!("No use of {package} was found in dependents."))),
        all => Some((calm, format!("No break in {} by dependents.", count(all, "use")))),
    });
    let has_breaks = uses.of(BrokenUses) + uses.of(BrokenDependents) > 0;
    let rank = if has_breaks { BrokenUses } else { DoubtfulUses };
    let leading = own.into_iter().chain(theirs).map(|(tone, text)| Clause { rank, tone, text });
    let mut clauses = Vec::from_iter(leading);
    if is_affected {
        // It follows the counts, and never heads a series.
        let rank = if let Scope::Series = scope { UnreadUsers } else { rank };
        clauses.push(Clause { rank, tone: Tone::Plain, text: format!("Checked {seen}.") });
    }

    let mut tell = |rank: Rank, number: u64, noun: &str, [start, end]: [&str; 2]| {
        if number > 0 {
            let text = format!("{start} {}{end}.", count(number, noun));
            clauses.push(Clause { rank, tone: rank.tone(), text });
        }
    };
    tell(UnreadUsers, uses.of(UnreadUsers), "file", ["Could not read", " of yours"]);
    tell(DeprecatedUses, uses.of(DeprecatedUses), "line", ["Newly deprecated:", ""]);
    tell(ChangedUses, uses.of(ChangedUses), "line", ["Changed defaults:", ""]);
    tell(ChangedUses, uses.reached, "changed function", ["Your code reaches", ""]);
    if let Scope::Package(_) = scope {
        tell(Conflicts, total(Conflicts), "requirement", ["The new version is outside", ""]);
    }
    tell(UnreadDependents, uses.of(UnreadDependents), "dependent", ["Could not fully read", ""]);
    clauses
}

/// Such as "2 lines of your code break, and 1 more may."
fn to_fix(broken: u64, doubtful: u64, whose: &str) -> Option<(Tone, String)> {
    let verb = if broken == 1 { "breaks" } else { "break" };
    let breaks = format!("{} {whose} {verb}", count(broken, "line"));
    Some(match (broken, doubtful) {
        (0, 0) => return None,
        (0, _) => (Tone::Warning, format!("{} {whose} may break.", count(doubtful, "line"))),
        (_, 0) => (Tone::Danger, format!("{breaks}.")),
        _ => (Tone::Danger, format!("{breaks}, and {doubtful} more may.")),
    })
}
