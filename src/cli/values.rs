//! The values that flags take, and their spellings.

use std::ffi::OsString;
use std::path::Path;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::options::{Algorithm, Gate, Section};
use crate::render::{Format, RowKind, StatSize, WordDiff};
use crate::rule::{Effect, Severity};

pub const FORMATS: &[(&str, Format)] = &[
    ("text", Format::Text),
    ("json", Format::Json),
    ("html", Format::Html),
    ("patch", Format::Patch),
    ("markdown", Format::Markdown),
    ("ndjson", Format::Ndjson),
    ("csv", Format::Csv),
    ("github", Format::Github),
];

/// Extensions that aren't their format's name. `--format` takes them too.
const OTHER_EXTENSIONS: &[(&str, Format)] = &[
    ("txt", Format::Text),
    ("md", Format::Markdown),
    ("jsonl", Format::Ndjson),
    ("htm", Format::Html),
    ("diff", Format::Patch),
];

pub const SECTIONS: &[(&str, Section)] = &[
    ("metadata", Section::Metadata),
    ("api", Section::Api),
    ("definitions", Section::Definitions),
    ("findings", Section::Findings),
    ("regressions", Section::Regressions),
    ("files", Section::Files),
    ("hunks", Section::Hunks),
    ("uses", Section::Uses),
];

pub const GATES: &[(&str, Gate)] = &[
    ("changes", Gate::Changes),
    ("breaking", Gate::Breaking),
    ("breaking=prominent", Gate::ProminentBreaking),
    ("caution", Gate::Caution),
    ("semver", Gate::Semver),
    ("semver=prominent", Gate::ProminentSemver),
    ("new-dependency", Gate::NewDependency),
    ("findings", Gate::Findings(Severity::High)),
    ("findings=high", Gate::Findings(Severity::High)),
    ("findings=medium", Gate::Findings(Severity::Medium)),
    ("findings=low", Gate::Findings(Severity::Low)),
    ("regressions", Gate::Regressions(Severity::Medium)),
    ("regressions=high", Gate::Regressions(Severity::High)),
    ("regressions=medium", Gate::Regressions(Severity::Medium)),
    ("regressions=low", Gate::Regressions(Severity::Low)),
    ("undecided", Gate::Undecided),
    ("uses", Gate::Uses(Effect::Breaks)),
    ("uses=may-break", Gate::Uses(Effect::MayBreak)),
    ("yanked", Gate::Yanked),
];

pub const ROWS: &[(&str, RowKind)] = &[
    ("releases", RowKind::Releases),
    ("files", RowKind::Files),
    ("api", RowKind::Api),
    ("definitions", RowKind::Definitions),
    ("dependencies", RowKind::Dependencies),
    ("findings", RowKind::Findings),
    ("regressions", RowKind::Regressions),
    ("uses", RowKind::Uses),
];

pub const ALGORITHMS: &[(&str, Algorithm)] = &[
    ("myers", Algorithm::Myers),
    ("default", Algorithm::Myers),
    ("minimal", Algorithm::Minimal),
    ("patience", Algorithm::Patience),
    ("histogram", Algorithm::Histogram),
];

pub const WORD_DIFFS: &[(&str, Option<WordDiff>)] = &[
    ("plain", Some(WordDiff::Plain)),
    ("color", Some(WordDiff::Color)),
    ("porcelain", Some(WordDiff::Porcelain)),
    ("none", None),
];

/// Parses one of a table's names. Tables keep clap out of the library's own types.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    table: &'static [(&str, T)],
) -> impl TypedValueParser<Value = T> {
    let names = PossibleValuesParser::new(table.iter().map(|(name, _)| *name));
    names.try_map(|name| look_up(table, &name).ok_or("unknown value"))
}

pub fn look_up<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(_, value)| value)
}

pub fn name_of(kind: RowKind) -> &'static str {
    ROWS.iter().find(|(_, known)| *known == kind).expect("every kind has a name").0
}

/// Whether it is a folder, or is spelled as one.
pub fn is_folder(name: &Path) -> bool {
    name != "-" && (name.to_string_lossy().ends_with(std::path::is_separator) || name.is_dir())
}

pub fn format_of(file: &Path) -> Option<Format> {
    format_named(file.extension()?.to_str()?)
}

fn format_named(name: &str) -> Option<Format> {
    look_up(FORMATS, name).or(look_up(OTHER_EXTENSIONS, name))
}

pub fn format() -> impl TypedValueParser<Value = Format> {
    let names = FORMATS.iter().map(|(name, _)| PossibleValue::new(name));
    let others = OTHER_EXTENSIONS.iter().map(|(name, _)| PossibleValue::new(name).hide(true));
    PossibleValuesParser::new(names.chain(others))
        .try_map(|name| format_named(&name).ok_or("unknown value"))
}

/// As in git, bare digits are the decimals of a fraction: `5`, `50`, `0.5` and `50%` are all half.
pub fn similarity(text: &str) -> Result<u8, &'static str> {
    let percent = match text.strip_suffix('%') {
        Some(percent) => percent.parse::<f64>(),
        None if text.contains('.') => text.parse().map(|fraction: f64| fraction * 100.0),
        None => format!("0.{text}").parse().map(|fraction: f64| fraction * 100.0),
    };
    let valid = percent.ok().filter(|percent| (0.0..=100.0).contains(percent));
    // Git takes a threshold of 0 to mean its default.
    let whole = |percent: f64| if percent == 0.0 { 50 } else { (percent.round() as u8).max(1) };
    valid.map(whole).ok_or("give a percentage, such as -M70%")
}

/// Git's `WIDTH[,NAME_WIDTH[,COUNT]]`, where 0 or nothing leaves a part to its default.
pub fn stat_size(text: &str) -> Result<StatSize, &'static str> {
    let mut parts = text.splitn(3, ',');
    let mut next = || match parts.next() {
        None | Some("") => Ok(None),
        Some(part) => match part.parse::<u16>() {
            Ok(number) => Ok((number > 0).then_some(number.into())),
            Err(_) => Err("give a width in columns, such as --stat=120"),
        },
    };
    Ok(StatSize { width: next()?, name_width: next()?, count: next()? })
}

/// Bytes, with an optional K, M or G in powers of 1024.
pub fn size(text: &str) -> Result<u64, &'static str> {
    let (number, unit) =
        text.split_at(text.find(|c: char| c.is_ascii_alphabetic()).unwrap_or(text.len()));
    let shift = match unit.to_ascii_lowercase().as_str() {
        "" | "b" => Some(0),
        "k" | "kb" | "kib" => Some(10),
        "m" | "mb" | "mib" => Some(20),
        "g" | "gb" | "gib" => Some(30),
        _ => None,
    };
    let number = number.trim().parse::<f64>().ok().filter(|number| *number >= 0.0);
    let bytes = number.zip(shift).map(|(number, shift)| (number * f64::from(1 << shift)) as u64);
    bytes.ok_or("give a size, such as 500K, 128M or 1G")
}

/// A path or a list would match no name, and so do nothing without a word.
pub fn dotted_glob(text: &str) -> Result<String, &'static str> {
    let is_foreign = |c: char| c.is_whitespace() || "/\\,:?[]{}".contains(c);
    if text.split('.').any(|part| part.is_empty() || part.contains(is_foreign)) {
        return Err(
            "give one dotted name, in which only * is special, such as pkg.internal or *.tests",
        );
    }
    Ok(text.to_owned())
}

/// Rewrites what clap can't express: git's `-M70%`, an optional value after a space, and
/// the flags that people guess, such as `--json`.
pub fn respell(arguments: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut arguments = arguments.peekable();
    let mut respelled = Vec::new();
    while let Some(argument) = arguments.next_if(|argument| argument != "--") {
        let flag = argument.to_str().unwrap_or_default();
        let is_its_value = |value: &str| match flag {
            "--color" => ["always", "never", "auto"].contains(&value),
            "--word-diff" => look_up(WORD_DIFFS, value).is_some(),
            "-M" | "--find-renames" => similarity(value).is_ok(),
            _ => false,
        };
        let value = arguments.next_if(|next| next.to_str().is_some_and(is_its_value));
        respelled.push(match (value, flag.strip_prefix("-M")) {
            (Some(value), _) => format!("{flag}={}", value.display()).into(),
            (_, Some(value)) if value.starts_with(|c: char| c.is_ascii_digit() || c == '.') => {
                format!("-M={value}").into()
            }
            _ => match flag {
                "--json" | "--ndjson" | "--jsonl" | "--csv" | "--html" | "--markdown" | "--md" => {
                    format!("--format={}", &flag[2..]).into()
                }
                "--changelog" | "--release-notes" => "--notes".into(),
                _ => argument,
            },
        });
    }
    respelled.extend(arguments);
    respelled
}

pub fn first_set<T>(flags: impl IntoIterator<Item = (bool, T)>) -> Option<T> {
    flags.into_iter().find(|(is_set, _)| *is_set).map(|(_, meaning)| meaning)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn similarities_are_read_as_git_reads_them() {
        for (text, percent) in [("5", 50), ("05", 5), ("0.7", 70), ("70%", 70), ("0", 50)] {
            assert_eq!(similarity(text), Ok(percent), "{text}");
        }
        assert!(similarity("101%").is_err());
    }

    #[test]
    fn sizes_count_in_powers_of_1024() {
        assert_eq!(["7", "1.5k", "2 MiB"].map(size), [Ok(7), Ok(1536), Ok(2 << 20)]);
        assert!(size("1T").is_err() && size("-1").is_err());
    }

    #[test]
    fn optional_values_are_joined_to_their_flags() {
        let typed = ["-M70%", "--color", "never", "--word-diff", "a.whl", "--", "-M5"];
        let expected = ["-M=70%", "--color=never", "--word-diff", "a.whl", "--", "-M5"];
        assert_eq!(respell(typed.into_iter().map(OsString::from)), expected);
    }
}
