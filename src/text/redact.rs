//! Keeps passwords and tokens out of messages and reports.

/// The text without the user, password or query of a URL in it, even if that URL is malformed.
pub fn redact(text: &str) -> String {
    let (scheme, rest) = text.split_at(text.find("://").map_or(0, |at| at + 3));
    let place = rest.rsplit_once('@').map_or(rest, |(_, place)| place);
    format!("{scheme}{}", place.split(['?', '#']).next().unwrap_or_default())
}
