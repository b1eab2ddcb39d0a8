//! The version of the Python that wheels would be installed for.

use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use crate::packaging::PythonVersion;

/// That of the active environment, or else of `python3` on the path. Few releases have wheels that
/// need it, so it is found out only then.
pub fn version() -> Option<PythonVersion> {
    static VERSION: LazyLock<Option<PythonVersion>> =
        LazyLock::new(|| of_environment().or_else(on_path));
    *VERSION
}

fn of_environment() -> Option<PythonVersion> {
    let settings = Path::new(&std::env::var_os("VIRTUAL_ENV")?).join("pyvenv.cfg");
    let text = std::fs::read_to_string(settings).ok()?;
    let mut lines = text.lines().filter_map(|line| line.split_once('='));
    let (_, version) = lines.find(|(key, _)| matches!(key.trim(), "version" | "version_info"))?;
    PythonVersion::parse(version.trim())
}

fn on_path() -> Option<PythonVersion> {
    let program = if cfg!(windows) { "python" } else { "python3" };
    let said = Command::new(program).arg("--version").stdin(Stdio::null()).output().ok()?.stdout;
    PythonVersion::parse(str::from_utf8(&said).ok()?.trim().strip_prefix("Python ")?)
}
