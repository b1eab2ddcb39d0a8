//! The order in which a reader should learn things, and how each kind is titled and counted.

use crate::report::{ApiChange, Effect};
use crate::rule::Impact;

/// The rules about what only a type checker reads.
const ANNOTATION_RULES: [&str; 3] =
    ["parameter-type-changed", "return-type-changed", "attribute-type-changed"];

/// The most important is first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// Ahead of a withdrawal, since it is often the reason for one.
    HighRegressions,
    Withdrawn,
    BrokenUses,
    HighFindings,
    /// Members that could not be read, or a pair that failed.
    Unreadable,
    DoubtfulUses,
    UnreadUsers,
    DeprecatedUses,
    ChangedUses,
    /// The lines of a lock's other packages follow all of the user's own.
    BrokenDependents,
    DoubtfulDependents,
    Conflicts,
    UnreadDependents,
    /// Deprecations and changed defaults, which are for a dependent's authors to act on.
    DatedDependents,
    /// High regressions in modules that the user's imports don't load.
    UnreachedRegressions,
    /// That the user's code uses the package at all.
    Used,
    Breaking,
    MediumRegressions,
    Deprecated,
    MediumFindings,
    /// Changed source that the findings could not check.
    Unchecked,
    Caution,
    /// A package that a lock adds, or that was not compared.
    Uninspected,
    NewRequirements,
    Requirements,
    Metadata,
    Undecided,
    Added,
    Definitions,
    LowRegressions,
    LowFindings,
    Changelog,
    LesserBreaking,
    LesserDeprecated,
    LesserCaution,
    LesserAdded,
    Annotations,
    Extras,
    OtherMetadata,
}

/// The most alarming is first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tone {
    Danger,
    Warning,
    Good,
    Plain,
}

impl Rank {
    pub(super) fn of_effect(effect: Effect) -> Self {
        match effect {
            Effect::Breaks => Self::BrokenUses,
            Effect::MayBreak => Self::DoubtfulUses,
            Effect::Deprecated => Self::DeprecatedUses,
            Effect::Changed => Self::ChangedUses,
        }
    }

    pub(super) fn of_effect_in_dependent(effect: Effect) -> Self {
        match effect {
            Effect::Breaks => Self::BrokenDependents,
            Effect::MayBreak => Self::DoubtfulDependents,
            Effect::Deprecated | Effect::Changed => Self::DatedDependents,
        }
    }

    pub(super) fn of_change(change: &ApiChange) -> Self {
        let (prominent, lesser) = match change.impact {
            Impact::Breaking => (Self::Breaking, Self::LesserBreaking),
            _ if ANNOTATION_RULES.contains(&change.rule) => return Self::Annotations,
            Impact::Deprecated => (Self::Deprecated, Self::LesserDeprecated),
            Impact::Caution => (Self::Caution, Self::LesserCaution),
            Impact::Added => (Self::Added, Self::LesserAdded),
        };
        if change.prominent { prominent } else { lesser }
    }

    pub fn tone(self) -> Tone {
        use Rank::*;
        match self {
            Used | ChangedUses | DatedDependents => Tone::Plain,
            BrokenDependents => Tone::Danger,
            Added => Tone::Good,
            _ if self <= Unreadable || self == Breaking => Tone::Danger,
            _ if self <= NewRequirements || self == LesserBreaking => Tone::Warning,
            _ => Tone::Plain,
        }
    }

    /// The title of its topic, and what the topic counts. Some ranks are never listed as one.
    pub fn heading(self) -> Option<(&'static str, &'static str)> {
        use Rank::*;
        Some(match self {
            Withdrawn | Unreadable | Used | Unchecked | Uninspected | NewRequirements => {
                return None;
            }
            HighRegressions => ("Broken in this release", "regression"),
            BrokenUses => ("Breaks your code", "line"),
            HighFindings => ("High-risk findings", "finding"),
            DoubtfulUses => ("May break your code", "line"),
            Conflicts => ("Requirements not met", "requirement"),
            UnreadUsers => ("Not checked", "item"),
            DeprecatedUses => ("Deprecated in your code", "line"),
            ChangedUses => ("Changed defaults", "line"),
            BrokenDependents => ("Breaks dependents", "line"),
            DoubtfulDependents => ("May break dependents", "line"),
            UnreadDependents => ("Not checked in dependents", "item"),
            DatedDependents => ("Deprecated or changed in dependents", "line"),
            UnreachedRegressions => ("Broken in code that you don't import", "regression"),
            Breaking => ("Breaking", "change"),
            MediumRegressions => ("Regressions", "regression"),
            Deprecated => ("Deprecated", "change"),
            MediumFindings => ("Medium-risk findings", "finding"),
            Caution => ("Use with care", "change"),
            Requirements => ("Requirements", "change"),
            Metadata => ("Metadata", "change"),
            Undecided => ("Undecided", "item"),
            Added => ("Added", "change"),
            Definitions => ("Definitions", "change"),
            LowRegressions => ("Minor regressions", "regression"),
            LowFindings => ("Low-risk findings", "finding"),
            Changelog => ("Changelog", "line"),
            LesserBreaking => ("Breaking, less prominent", "change"),
            LesserDeprecated => ("Deprecated, less prominent", "change"),
            LesserCaution => ("Use with care, less prominent", "change"),
            LesserAdded => ("Added, less prominent", "change"),
            Annotations => ("Annotations", "change"),
            Extras => ("Extras", "change"),
            OtherMetadata => ("Other metadata", "change"),
        })
    }

    pub fn is_about_uses(self) -> bool {
        self == Self::BrokenUses || (Self::DoubtfulUses..=Self::DatedDependents).contains(&self)
    }

    /// Whether it is a file or a dependent that was not read, which every pair of a series repeats.
    pub fn is_unread_user(self) -> bool {
        matches!(self, Self::UnreadUsers | Self::UnreadDependents)
    }

    /// Whether it can make an upgrade fail or do harm, which moves a row up in a table.
    pub fn is_risk(self) -> bool {
        !matches!(
            self,
            Self::Deprecated | Self::Caution | Self::ChangedUses | Self::DatedDependents
        ) && (self <= Self::NewRequirements || self == Self::LesserBreaking)
    }
}
