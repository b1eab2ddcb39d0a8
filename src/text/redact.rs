//! Keeps passwords and tokens out of messages and reports.

const ARCHIVE_ENDS: [&str; 8] = [".whl", ".zip", ".tar", ".tgz", ".gz", ".bz2", ".xz", ".zst"];

/// The text without the user, password or query of a URL in it, even if that URL is malformed.
/// An `@` in the path stays, as in `tool.git@v1`.
pub fn redact(text: &str) -> String {
    let (scheme, rest) = text.split_at(text.find("://").map_or(0, |at| at + 3));
    let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
    let user_part = if is_whole_authority(scheme, authority) { authority } else { rest };
    let start = user_part.rfind('@').map_or(0, |at| at + 1);
    let mut place = rest[start..].to_owned();
    // A second URL may have a password of its own.
    if let Some((before, after)) = place.split_once("://") {
        place = format!("{before}://{}", after.rsplit('@').next().unwrap_or_default());
    }
    format!("{scheme}{}", place.split(['?', '#']).next().unwrap_or_default())
}

/// As [`redact`], for the URL of an index or a file, whose path can hold a token too. Of that path
/// only `simple`, a `${VAR}` and an archive's name are kept, and `…` stands for the rest.
pub fn redact_path(text: &str) -> String {
    let text = redact(text);
    let (scheme, rest) = text.split_at(text.find("://").map_or(0, |at| at + 3));
    let is_url = !scheme.is_empty() || rest.starts_with("${");
    if !is_url || scheme.ends_with("file://") {
        return text;
    }
    let mut parts: Vec<&str> = rest.split('/').collect();
    let last = parts.len() - 1;
    for (at, part) in parts.iter_mut().enumerate().skip(1) {
        let is_archive = at == last && ARCHIVE_ENDS.iter().any(|end| part.ends_with(end));
        if !matches!(*part, "" | "simple") && !is_variable(part) && !is_archive {
            *part = "…";
        }
    }
    parts.dedup_by(|part, before| (*part, *before) == ("…", "…"));
    format!("{scheme}{}", parts.join("/"))
}

fn is_variable(part: &str) -> bool {
    let name = part.strip_prefix("${").and_then(|rest| rest.strip_suffix('}'));
    name.is_some_and(|name| !name.contains('}'))
}

/// False if it may be the start of a password that holds a `/`.
fn is_whole_authority(scheme: &str, authority: &str) -> bool {
    let host = authority.rsplit('@').next().unwrap_or_default();
    let (name, port) = host.split_once(':').unwrap_or((host, ""));
    let is_host = name.contains('.') || name == "localhost" || name.starts_with('[');
    let has_port = name.starts_with('[') || port.bytes().all(|byte| byte.is_ascii_digit());
    let is_checkout = scheme.contains('+') && !authority.contains(':');
    authority.is_empty() || is_checkout || (is_host && (has_port || host != authority))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_keeps_only_what_cannot_be_a_token() {
        for (text, shown) in [
            ("https://u:secret@x.org/secret/team/simple/?secret", "https://x.org/…/simple/"),
            ("https://x.org/simple/secret", "https://x.org/simple/…"),
            ("https://x.org/secret.zip/a-1.tar.gz", "https://x.org/…/a-1.tar.gz"),
            ("https://x.org/${A}/${A}secret${B}/", "https://x.org/${A}/…/"),
            ("https://x.org", "https://x.org"),
            ("file:///srv/wheels", "file:///srv/wheels"),
            ("./libs/a", "./libs/a"),
        ] {
            assert_eq!(redact_path(text), shown);
        }
    }

    #[test]
    fn a_secret_goes_and_a_revision_stays() {
        for (text, shown) in [
            ("git+https://x.org/a/tool.git@v1", "git+https://x.org/a/tool.git@v1"),
            ("git+https://u:secret@x.org:8/a.git@v1#egg=a", "git+https://x.org:8/a.git@v1"),
            ("git+ssh://git@server/a.git@v1", "git+ssh://server/a.git@v1"),
            ("https://x.org/feed@Release/?token=a@secret", "https://x.org/feed@Release/"),
            ("./libs/a@2", "./libs/a@2"),
            ("https://u:1/secret@x.org/a", "https://x.org/a"),
            ("https://first.last:se#cret@x.org/a", "https://x.org/a"),
            ("https://u:se@cr/et@x.org/a", "https://x.org/a"),
            ("u:secret@x.org", "x.org"),
            ("https://x.org/ https://u:secret@y.org/", "https://x.org/ https://y.org/"),
        ] {
            assert_eq!(redact(text), shown);
        }
    }
}
