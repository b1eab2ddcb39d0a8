//! Values that a new build tool only moved to another field.

use std::collections::BTreeSet;

use crate::packaging::Headers;

/// Words that don't tell one licence from another.
const FILLER: [&str; 6] = ["license", "licence", "the", "software", "version", "v"];
/// No real project names more licences, and each is held against all of the other wheel's.
const MOST_LICENCES: usize = 8;

type Words = BTreeSet<String>;

/// What one wheel says of its licence, people and addresses, in whichever fields.
pub struct Statements {
    licences: Vec<Words>,
    classified_licences: Vec<Words>,
    authors: Words,
    maintainers: Words,
    addresses: Words,
}

impl Statements {
    pub fn of(headers: &Headers) -> Self {
        let all = |names: &'static [&str]| {
            let values = names.iter().flat_map(|name| headers.all(name));
            values.filter(|value| !value.is_empty() && *value != "UNKNOWN")
        };
        let people = |names| {
            let words = all(names).flat_map(|value| value.split([' ', ',', '<', '>', '"']));
            words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
        };
        let licences = all(&["License", "License-Expression"]).map(licence_words);
        let classified = all(&["Classifier"]).filter_map(classified_licence);
        Self {
            licences: licences.take(MOST_LICENCES).collect(),
            classified_licences: classified.take(MOST_LICENCES).collect(),
            authors: people(&["Author", "Author-email"]),
            maintainers: people(&["Maintainer", "Maintainer-email"]),
            addresses: all(&["Home-page", "Download-URL", "Project-URL"]).map(address).collect(),
        }
    }

    /// Whether this wheel says, in its own way, what a field of the wheel `origin` says.
    pub fn restates(&self, field: &str, value: &str, origin: &Self) -> bool {
        match field {
            "Author" | "Author-email" => self.authors == origin.authors,
            "Maintainer" | "Maintainer-email" => self.maintainers == origin.maintainers,
            "Home-page" | "Download-URL" | "Project-URL" => {
                self.addresses.contains(&address(value))
            }
            "License" if self.licences.is_empty() => {
                let licence = licence_words(value);
                self.classified_licences.iter().any(|family| is_of_family(&licence, family))
            }
            "License" => self.licences.contains(&licence_words(value)),
            "Classifier" => classified_licence(value).is_some_and(|family| {
                self.licences.iter().any(|licence| is_of_family(licence, &family))
            }),
            _ => false,
        }
    }
}

/// Without the label that `Project-URL` puts before it.
fn address(value: &str) -> String {
    let labelled = value.split_once(',').filter(|(label, _)| !label.contains("://"));
    labelled.map_or(value, |(_, url)| url).trim().trim_end_matches('/').to_owned()
}

fn licence_words(text: &str) -> Words {
    let text = text.to_lowercase();
    let words = text.split(|c: char| !c.is_alphanumeric() && !"+.".contains(c));
    let words = words.map(|word| word.trim_end_matches(".0"));
    // A copyright's years move on while the terms stay.
    let is_year = |word: &str| {
        word.trim_end_matches('.').parse().is_ok_and(|it: u32| (1970..2100).contains(&it))
    };
    words
        .filter(|word| !word.is_empty() && !FILLER.contains(word) && !is_year(word))
        .map(str::to_owned)
        .collect()
}

fn classified_licence(classifier: &str) -> Option<Words> {
    Some(licence_words(classifier.strip_prefix("License ::")?.rsplit("::").next()?))
}

/// A classifier can leave out the variant: `BSD License` stands for `BSD-3-Clause` too.
fn is_of_family(licence: &Words, family: &Words) -> bool {
    let is_variant = |word: &String| word == "clause" || word.parse::<f32>().is_ok();
    !family.is_empty() && family.is_subset(licence) && licence.difference(family).all(is_variant)
}

#[cfg(test)]
mod tests {
    use crate::packaging::Declarations;
    use crate::pair::Pair;

    #[test]
    fn only_a_value_that_the_other_wheel_states_too_is_restated() {
        let bsd = "Classifier: License :: OSI Approved :: BSD License\n";
        let cases: [(&str, &str, &[&str]); 10] = [
            ("License: MIT (c) 2011-2023 A\n", "License: MIT (c) 2011-2024 A\n", &[]),
            ("License: BSD-3-Clause\n", bsd, &[]),
            ("License: Apache 2.0\n", "License-Expression: Apache-2.0\n", &[]),
            ("Author: A B\nAuthor-email: a@b\n", "Author-email: A B <a@b>\n", &[]),
            ("Home-page: https://a/\n", "Project-URL: Home, https://a\n", &[]),
            (
                "Home-page: https://a\n",
                "Project-URL: H, https://b\n",
                &["Home-page", "Project-URL"],
            ),
            (
                "Author: A\nAuthor-email: a@b\n",
                "Author-email: A <c@d>\n",
                &["Author", "Author-email"],
            ),
            ("License: MIT\n", bsd, &["License", "Classifier"]),
            (bsd, &format!("{bsd}License: BSD AND GPL\n"), &["License"]),
            (
                &format!("{bsd}License: BSD-2-Clause\n"),
                &format!("{bsd}License: BSD-3-Clause\n"),
                &["License"],
            ),
        ];
        for (old, new, expected) in cases {
            let declared =
                Pair::new(old, new).map(|text| Declarations::parse(text.as_bytes(), b""));
            let mut changes =
                crate::checks::metadata::fields::compare(declared.as_ref(), Pair::default());
            changes.retain(|c| {
                c.restated.old.len() + c.restated.new.len() < c.old.len() + c.new.len()
            });
            let names: Vec<&str> = changes.iter().map(|change| &*change.name).collect();
            assert_eq!(names, expected, "{old:?} → {new:?}");
        }
    }
}
