//! The email-style headers of METADATA and WHEEL.

#[derive(Debug, Default)]
pub struct Headers {
    /// Each name and value, with the line that it starts on.
    fields: Vec<(String, String, u32)>,
    /// All that follows the headers.
    body: String,
    body_line: u32,
}

impl Headers {
    /// Reads up to the first line that is no header, where Python's parser stops too.
    pub fn parse(mut rest: &[u8]) -> Self {
        let mut fields = Vec::new();
        let mut line = 1;
        while starts_with_header(rest) {
            let Ok((header, length)) = mailparse::parse_header(rest) else { break };
            // The raw value keeps the line breaks of a folded header.
            let value = String::from_utf8_lossy(header.get_value_raw());
            fields.push((header.get_key(), value.trim().to_owned(), line));
            line += rest[..length].iter().filter(|&&byte| byte == b'\n').count() as u32;
            rest = &rest[length..];
        }
        Self { fields, body: String::from_utf8_lossy(rest).into_owned(), body_line: line }
    }

    /// All that follows the headers, and the line that it starts on.
    pub fn body(&self) -> (&str, u32) {
        (&self.body, self.body_line)
    }

    /// The project's README, which old metadata holds in a header.
    pub fn description(&self) -> &str {
        self.first("Description").unwrap_or(&self.body)
    }

    /// Drops the fields whose name, in lower case, is not to be kept.
    pub fn retain(&mut self, keep: impl Fn(&str) -> bool) {
        self.fields.retain(|(name, ..)| keep(&name.to_ascii_lowercase()));
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str, u32)> {
        self.fields.iter().map(|(name, value, line)| (name.as_str(), value.as_str(), *line))
    }

    pub fn all(&self, name: &str) -> impl Iterator<Item = &str> {
        self.with_lines(name).map(|(value, _)| value)
    }

    pub fn with_lines(&self, name: &str) -> impl Iterator<Item = (&str, u32)> {
        let named = self.iter().filter(move |(key, ..)| key.eq_ignore_ascii_case(name));
        named.map(|(_, value, line)| (value, line))
    }

    pub fn first(&self, name: &str) -> Option<&str> {
        self.all(name).find(|value| !value.is_empty())
    }
}

fn starts_with_header(text: &[u8]) -> bool {
    let name_length = text.iter().take_while(|&&b| b.is_ascii_graphic() && b != b':').count();
    name_length > 0 && text.get(name_length) == Some(&b':')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headers_end_where_the_description_starts() {
        let headers = Headers::parse(b"Name:\nname: a\nLicense: b\n  c\n\nVersion: 1\n");
        assert_eq!(headers.first("NAME"), Some("a"));
        assert_eq!(headers.first("License"), Some("b\n  c"));
        assert_eq!(headers.first("Version"), None);
    }
}
