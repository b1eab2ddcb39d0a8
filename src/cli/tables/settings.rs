//! The options that decide what a pair's rows hold. One folder never mixes two sets of them.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::journal::START_AGAIN;
use crate::cli::args::Args;
use crate::error::{Error, Result};
use crate::options::Options;

/// Only those that aren't at their default, so that a later whldiff can have more.
#[derive(Serialize, Deserialize)]
pub struct Settings(BTreeMap<String, Value>);

impl Settings {
    pub fn of(args: &Args) -> Result<Self> {
        let (options, choices, usual) =
            (args.options()?, args.choices(), json!(Options::default()));
        let mut all = BTreeMap::from_iter(json!(options).as_object().cloned().unwrap_or_default());
        all.retain(|name, value| usual[name] != *value);

        let mut gates = Vec::from_iter(options.fail_on.iter().map(|gate| format!("{gate:?}")));
        gates.sort();
        let allowed = Vec::from_iter(options.allow.iter().filter(|_| !gates.is_empty()));
        let target = args.index.flags().target;
        let others = [
            ("fail_on", json!(gates)),
            ("allow", json!(allowed)),
            ("fold", json!(choices.fold.unwrap_or(choices.review))),
            ("deep", json!(choices.deep.unwrap_or(choices.review))),
            ("used_by", json!(choices.has_users)),
            ("partial", json!(args.index.partial)),
            ("platform", json!(target.platforms)),
            ("python_version", json!(target.python.map(|it| format!("{it:?}")))),
        ];
        let is_set = |value: &Value| ![Value::Null, json!(false), json!([])].contains(value);
        all.extend(others.into_iter().filter(|it| is_set(&it.1)).map(|it| (it.0.to_owned(), it.1)));
        Ok(Self(all))
    }

    pub fn check(&self, stored: &Self, journal: &Path) -> Result<()> {
        let mut names = self.0.keys().chain(stored.0.keys());
        let Some(name) = names.find(|name| self.0.get(*name) != stored.0.get(*name)) else {
            return Ok(());
        };
        let shown = |it: &Self| it.0.get(name).map_or("not set".to_owned(), Value::to_string);
        let (journal, was, is) = (journal.display(), shown(stored), shown(self));
        Err(Error::usage(
            format!(
                "the rows in {journal} were made with other options: {name} was {was}, and is now {is}"
            ),
            format!("give the same options, or {START_AGAIN}"),
        ))
    }
}
