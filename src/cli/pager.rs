//! Pages standard output as git does.

use std::env;
use std::io::Write;
use std::process::{Child, Command, Stdio};

use crate::error::{Error, Result};

pub struct Pager {
    name: String,
    child: Child,
}

impl Pager {
    /// `None` if paging is turned off, or if the default pager isn't installed.
    pub fn start() -> Option<Self> {
        let chosen = ["WHLDIFF_PAGER", "GIT_PAGER", "PAGER"]
            .into_iter()
            .find_map(|name| env::var(name).ok());
        let mut command = match chosen.as_deref().map(str::trim) {
            Some("" | "cat") => return None,
            Some(line) => shell(line),
            None => Command::new("less"),
        };
        // Quit if it fits one screen, pass colour through, and leave the screen as it is.
        for (name, default) in [("LESS", "FRX"), ("LV", "-c")] {
            if env::var_os(name).is_none() {
                command.env(name, default);
            }
        }
        let child = command.stdin(Stdio::piped()).spawn().ok()?;
        // Ctrl-C is now the pager's to handle. Dying of it would leave the pager and the shell
        // sharing the terminal.
        let _ = signal_hook::flag::register(signal_hook::consts::SIGINT, std::sync::Arc::default());
        Some(Self { name: chosen.unwrap_or_else(|| "less".to_owned()), child })
    }

    /// Writes to the pager, then waits until the reader leaves it.
    pub fn show(mut self, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        const SHELL_FOUND_NO_COMMAND: i32 = 127;
        let written = self.child.stdin.take().map_or(Ok(()), |mut input| write(&mut input));
        if self.child.wait().is_ok_and(|status| status.code() == Some(SHELL_FOUND_NO_COMMAND)) {
            return Err(Error::usage(
                format!("cannot start the pager {}", self.name),
                "set PAGER to another, or use --no-pager",
            ));
        }
        written
    }
}

fn shell(line: &str) -> Command {
    let (program, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
    let mut command = Command::new(program);
    command.args([flag, line]);
    command
}
