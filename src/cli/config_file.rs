//! Reads the table `[tool.whldiff]`.
//!
//! A checkout can be someone else's, so no key names an index, a credential, an output or a program.

use std::path::{Path, PathBuf};

use clap::CommandFactory;
use toml::{Table, Value};

use super::args::Args;
use super::{messages, values};
use crate::error::{Error, Result};
use crate::options::Gate;

const KEYS: [&str; 6] = ["fail-on", "allow", "private", "used-by", "exclude", "max-file-size"];

/// What shows that a file which isn't TOML was meant to hold settings.
const HEADING: &str = r#"(?mR)^[^#\r\n]*tool["']?\s*\.\s*["']?whldiff|^\s*whldiff\s*\."#;

#[derive(Default)]
pub struct Config {
    pub file: PathBuf,
    /// Whether it is part of what is compared, and nobody named it.
    pub is_compared: bool,
    pub fail_on: Vec<Gate>,
    pub allow: Vec<String>,
    pub private: Vec<String>,
    pub used_by: Vec<String>,
    pub exclude: Vec<String>,
    pub max_file_size: Option<u64>,
}

impl Config {
    /// `None` if the file has no settings, even if it is broken.
    pub fn parse(file: &Path, text: &str) -> Result<Option<Self>> {
        let mut config = Self { file: file.to_owned(), ..Self::default() };
        let document: Table = match toml::from_str(text) {
            Ok(document) => document,
            Err(error) if regex::Regex::new(HEADING).is_ok_and(|it| it.is_match(text)) => {
                let start = error.span().map_or(0, |span| span.start);
                let line = text.bytes().take(start).filter(|&byte| byte == b'\n').count() + 1;
                let cause = format!("line {line} is not valid TOML: {}", error.message());
                return Err(config.error(&cause, "correct it, or pass --no-config"));
            }
            Err(_) => return Ok(None),
        };
        let Some(settings) = document.get("tool").and_then(|tool| tool.get("whldiff")) else {
            if let Some(heading) = misspelled_heading(&document) {
                let file = file.display();
                messages::warning(&format!(
                    "{file}: [{heading}] is not read; write [tool.whldiff]"
                ));
            }
            return Ok(None);
        };
        let Some(settings) = settings.as_table() else {
            return Err(config.error("`tool.whldiff` is not a table", "write [tool.whldiff]"));
        };
        for (key, value) in settings {
            match key.as_str() {
                "fail-on" => config.fail_on = config.gates(value)?,
                "allow" => config.allow = config.strings(key, value)?,
                "private" => config.private = config.globs_of_names(value)?,
                "used-by" => config.used_by = config.strings(key, value)?,
                "exclude" => config.exclude = config.strings(key, value)?,
                "max-file-size" => config.max_file_size = Some(config.size(value)?),
                _ => return Err(config.unknown_key(key)),
            }
        }
        Ok(Some(config))
    }

    /// One string stands for a list of one.
    fn strings(&self, key: &str, value: &Value) -> Result<Vec<String>> {
        let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let string = |item: &Value| match item.as_str() {
            Some(text) => Ok(text.trim().to_owned()),
            None => Err(self.error(
                &format!("`{key}` takes strings, but has a value of type {}", item.type_str()),
                &format!("write {key} = [\"…\"]"),
            )),
        };
        items.iter().map(string).collect()
    }

    fn gates(&self, value: &Value) -> Result<Vec<Gate>> {
        let names: Vec<&str> = values::GATES.iter().map(|(name, _)| *name).collect();
        let gate = |name: &str| {
            values::look_up(values::GATES, name).ok_or_else(|| {
                self.error(&format!("`fail-on` has no gate `{name}`"), &suggest(name, &names))
            })
        };
        let lists = self.strings("fail-on", value)?;
        lists.iter().flat_map(|list| list.split(',')).map(str::trim).map(gate).collect()
    }

    fn globs_of_names(&self, value: &Value) -> Result<Vec<String>> {
        let checked = |glob: &String| {
            values::dotted_glob(glob)
                .map_err(|hint| self.error(&format!("`private` can't take `{glob}`"), hint))
        };
        self.strings("private", value)?.iter().map(checked).collect()
    }

    fn size(&self, value: &Value) -> Result<u64> {
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        values::size(&text)
            .map_err(|hint| self.error(&format!("`max-file-size` can't be {value}"), hint))
    }

    fn unknown_key(&self, key: &str) -> Error {
        let is_flag = Args::command().get_arguments().any(|flag| flag.get_long() == Some(key));
        let hint = if is_flag {
            format!("only the command line can give --{key}")
        } else {
            suggest(key, &KEYS)
        };
        self.error(&format!("[tool.whldiff] has no key `{key}`"), &hint)
    }

    fn error(&self, cause: &str, hint: &str) -> Error {
        Error::usage(format!("{}: {cause}", self.file.display()), hint)
    }
}

fn suggest(typed: &str, known: &[&str]) -> String {
    // Clap's measure and threshold, so that keys are corrected as flags are.
    let likeness = |name: &str| strsim::jaro(&typed.to_lowercase(), name);
    match known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(nearest) if likeness(nearest) > 0.7 => format!("did you mean `{nearest}`?"),
        _ => format!("use one of {}", known.join(", ")),
    }
}

/// A slip in the heading would otherwise turn every gate off without a word.
fn misspelled_heading(document: &Table) -> Option<String> {
    let is_near = |key: &str| strsim::damerau_levenshtein(&key.to_lowercase(), "whldiff") <= 1;
    for (outer, value) in document {
        if is_near(outer) {
            return Some(outer.clone());
        }
        if outer.to_lowercase().starts_with("tool")
            && let Some(inner) = value.as_table().and_then(|it| it.keys().find(|key| is_near(key)))
        {
            return Some(format!("{outer}.{inner}"));
        }
    }
    None
}
