//! One sentence of a topic, with the lines that its names lead to.

use std::collections::{BTreeMap, HashSet};

use crate::report::Location;

/// As the most names that a list may have: all of them.
pub const UNCUT: usize = usize::MAX / 2;

#[derive(Clone, Default)]
pub struct Bullet {
    pub sentence: String,
    /// The lines that may show what it is about, or the first such thing. The likeliest is first.
    pub leads: Vec<Location>,
    /// The same for each name that it lists, by where the name starts in the sentence.
    pub names: BTreeMap<usize, Vec<Location>>,
    /// The file and line of the first thing that it names, as a phrase.
    pub place: Option<String>,
    /// What the package says to do, as code.
    pub advice: Option<String>,
    /// The lines of the user's code that it affects, which follow the sentence.
    pub user_lines: Vec<UserLine>,
    /// The ids of what it tells of.
    pub ids: Vec<String>,
}

/// `file` and `source` are the user's own text, and are never read as markup.
#[derive(Clone)]
pub struct UserLine {
    /// The path, after the distribution that holds it, if one does.
    pub file: String,
    pub number: u32,
    /// What follows the place, such as a notebook's cell in brackets.
    pub remark: String,
    pub source: String,
    pub id: String,
}

impl UserLine {
    pub fn place(&self) -> String {
        format!("{}:{}", self.file, self.number)
    }
}

/// Code in a sentence, and its leads.
pub type Name = (String, Vec<Location>);

impl Bullet {
    /// The sentence, and its place in brackets.
    pub fn placed_sentence(&self) -> String {
        match &self.place {
            Some(place) => format!("{} ({place})", self.sentence),
            None => self.sentence.clone(),
        }
    }

    pub(super) fn new(sentence: String, leads: Vec<Location>) -> Self {
        Self { sentence, leads, ..Self::default() }
    }

    pub(super) fn about(self, id: &str) -> Self {
        Self { ids: vec![id.to_owned()], ..self }
    }

    pub(super) fn mark(&mut self, accepted: &HashSet<&str>) {
        for line in self.user_lines.iter_mut().filter(|it| accepted.contains(it.id.as_str())) {
            line.remark += " (accepted)";
        }
        match self.ids.iter().filter(|id| accepted.contains(id.as_str())).count() {
            0 => {}
            all if all == self.ids.len() => self.sentence += " (accepted)",
            some => self.sentence += &format!(" ({some} of {} accepted)", self.ids.len()),
        }
    }

    pub(super) fn text(mut self, text: &str) -> Self {
        self.sentence.push_str(text);
        self
    }

    /// Goes on with the names as a [`list`].
    pub(super) fn list(mut self, names: Vec<Name>, most: usize) -> Self {
        let mut at = self.sentence.len();
        self.sentence.push_str(&list(names.iter().map(|(name, _)| name.clone()), most));
        for (name, leads) in names.into_iter().take(most + 1) {
            let Some(gap) = self.sentence[at..].find(&name) else { break };
            if self.leads.is_empty() {
                self.leads.clone_from(&leads);
            }
            self.names.insert(at + gap, leads);
            at += gap + name.len();
        }
        self
    }
}

/// A sentence's stretches, each with whether it is code.
pub fn spans(sentence: &str) -> impl Iterator<Item = (&str, bool)> {
    sentence.split('`').zip([false, true].into_iter().cycle()).filter(|(text, _)| !text.is_empty())
}

/// `a`, `a and b`, `a, b and 7 more`.
pub fn list(items: impl IntoIterator<Item = String>, most: usize) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    if items.len() > most + 1 {
        let more = format!("{} more", items.len() - most);
        items.splice(most.., [more]);
    }
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_never_hides_a_single_name() {
        for (names, expected) in [
            ("", ""),
            ("a", "a"),
            ("ab", "a and b"),
            ("abc", "a, b and c"),
            ("abcd", "a, b and 2 more"),
        ] {
            assert_eq!(list(names.chars().map(String::from), 2), expected);
        }
    }
}
