//! What a string literal names: a host, a credential file, or a command.

use crate::packaging::file_name;

const CREDENTIAL_NAMES: [&str; 21] = [
    ".ssh",
    ".aws",
    ".azure",
    ".gnupg",
    ".kube",
    ".docker",
    ".pypirc",
    ".npmrc",
    ".netrc",
    ".pgpass",
    ".git-credentials",
    ".bash_history",
    ".zsh_history",
    ".vault-token",
    "id_rsa",
    "id_ecdsa",
    "id_ed25519",
    "wallet.dat",
    "application_default_credentials.json",
    "credentials.toml",
    "credentials.db",
];
const INTERPRETERS: [&str; 13] = [
    "sh",
    "bash",
    "zsh",
    "cmd",
    "powershell",
    "pwsh",
    "python",
    "pythonw",
    "node",
    "perl",
    "osascript",
    "nohup",
    "start",
];

/// Whether a literal could be a site of any kind but a file's name.
pub fn is_notable_text(text: &str) -> bool {
    if text.contains(' ') {
        return text.contains('|') && pipes_download_to_shell(text);
    }
    // Most literals are one word, which these spare from the slower tests.
    if !text.bytes().any(|byte| matches!(byte, b'.' | b'/' | b'\\' | b'|')) {
        return CREDENTIAL_NAMES.contains(&text);
    }
    pipes_download_to_shell(text) || host_of(text).is_some() || is_credential_path(text)
}

pub fn is_public_key(path: &str) -> bool {
    path.ends_with(".pub") || matches!(file_name(path), "known_hosts" | "authorized_keys")
}

pub fn is_credential_path(path: &str) -> bool {
    let is_listed = path.split(['/', '\\']).any(|part| CREDENTIAL_NAMES.contains(&part));
    (is_listed && !is_public_key(path)) || matches!(path, "/etc/shadow" | "/proc/self/environ")
}

/// The host of a URL. The text may be only the URL's start, so this is no full parse.
pub fn host_of(url: &str) -> Option<&str> {
    let (scheme, rest) = url.split_once("://")?;
    if !matches!(scheme, "http" | "https" | "ftp" | "ws" | "wss") {
        return None;
    }
    let host = rest.split(['/', '?', '#']).next()?.rsplit('@').next()?.split(':').next()?;
    is_remote_host(host).then_some(host)
}

pub fn is_remote_host(text: &str) -> bool {
    let is_label =
        |label: &str| !label.is_empty() && label.chars().all(|c| c.is_alphanumeric() || c == '-');
    text.contains('.') && text.split('.').all(is_label) && !matches!(text, "127.0.0.1" | "0.0.0.0")
}

fn program(command: &str) -> &str {
    let word = command.split_whitespace().next().unwrap_or_default();
    file_name(word).trim_end_matches(".exe")
}

/// Whether the command runs what its arguments hold or name.
pub fn starts_interpreter(command: &str) -> bool {
    let name = program(command).trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    INTERPRETERS.contains(&name) && !command.contains(" -m ")
}

pub fn starts_downloader(command: &str) -> bool {
    matches!(program(command), "curl" | "wget")
}

/// Such as `curl URL | sh`.
pub fn pipes_download_to_shell(command: &str) -> bool {
    let mut stages = command.split('|');
    stages.any(|stage| stage.split([';', '&']).any(starts_downloader))
        && stages.any(starts_interpreter)
}

/// Whether what is added to this text is only an argument of the program that it names.
pub fn fixes_the_program(start: &str) -> bool {
    start.trim_start().contains(' ') && !starts_interpreter(start) && !start.starts_with("chmod ")
}
