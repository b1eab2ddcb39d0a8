//! Passwords from the `keyring` command, asked as pip asks it.

use std::process::{Command, Stdio};

use url::{Position, Url};

use crate::error::{Error, Result};
use crate::index::keyed_mutex::KeyedMutex;
use crate::index::urls::plain;

#[derive(Default)]
pub struct Keyring {
    /// The command can be slow or can prompt, so each place is asked about once in a run.
    answers: KeyedMutex<Option<Result<Option<String>>>>,
}

impl Keyring {
    /// The password that is stored under the place's URL, or else under its host.
    pub fn password(&self, place: &Url, user: &str) -> Result<Option<String>> {
        // A lock can give the user, and the command would take this one for an option.
        if user.starts_with('-') {
            return Ok(None);
        }
        let url = plain(place);
        let ask = || match get(&url, user)? {
            Some(password) => Ok(Some(password)),
            None => get(&place[Position::BeforeHost..Position::AfterPort], user),
        };
        self.answers.with(&format!("{user} {url}"), |known| known.get_or_insert_with(ask).clone())
    }
}

fn get(service: &str, user: &str) -> Result<Option<String>> {
    if service.starts_with('-') {
        return Ok(None);
    }
    let mut command = Command::new("keyring");
    command.args(["get", service, user]).env("PYTHONIOENCODING", "utf-8").stdin(Stdio::null());
    let output = command.stderr(Stdio::inherit()).output().map_err(|error| {
        Error::usage(
            format!("the keyring command cannot be run: {error}"),
            "put it on PATH, or give --keyring-provider disabled",
        )
    })?;
    let text = String::from_utf8_lossy(&output.stdout);
    let password = text.trim_end_matches(['\r', '\n']);
    Ok((output.status.success() && !password.is_empty()).then(|| password.to_owned()))
}
