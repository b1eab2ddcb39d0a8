//! Spreads JSON over lines. Only white space changes, so order, repeated keys and the spelling of
//! numbers all stay as they are, which parsing and printing would not ensure.

/// Deeper levels are indented no further, so that the output can't grow with the square.
const DEEPEST_INDENT: usize = 24;

pub fn is_one_line(text: &[u8]) -> bool {
    let text = text.trim_ascii();
    matches!(text, [b'{' | b'[', _, _, ..]) && memchr::memchr(b'\n', text).is_none()
}

/// Returns `None` if the text is no JSON, or would take more than `most` bytes.
pub fn spread(json: &[u8], most: u64) -> Option<Vec<u8>> {
    serde_json::from_slice::<serde::de::IgnoredAny>(json).ok()?;
    let mut out = Vec::with_capacity(2 * json.len());
    let mut depth = 0;
    let (mut in_string, mut is_escaped) = (false, false);
    // The last byte outside a string that was no white space.
    let mut previous = 0;
    for &byte in json {
        if in_string {
            out.push(byte);
            in_string = is_escaped || byte != b'"';
            is_escaped = !is_escaped && byte == b'\\';
        } else if !byte.is_ascii_whitespace() {
            let (opened, closes) = (matches!(previous, b'{' | b'['), matches!(byte, b'}' | b']'));
            depth = depth + usize::from(opened) - usize::from(closes);
            if opened != closes || previous == b',' {
                out.push(b'\n');
                out.resize(out.len() + 2 * depth.min(DEEPEST_INDENT), b' ');
            }
            out.push(byte);
            if byte == b':' {
                out.push(b' ');
            }
            in_string = byte == b'"';
            previous = byte;
        }
        if out.len() as u64 > most {
            return None;
        }
    }
    out.push(b'\n');
    Some(out)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_white_space_changes() {
        let laid_out = spread(br#"{"b":[1.50,{}],"b":"\",{\\"}"#, 100).unwrap();
        let expected = "{\n  \"b\": [\n    1.50,\n    {}\n  ],\n  \"b\": \"\\\",{\\\\\"\n}\n";
        assert_eq!(str::from_utf8(&laid_out), Ok(expected));
    }

    #[test]
    fn invalid_or_large_json_is_left_alone() {
        assert_eq!(spread(b"[1,", 100), None);
        assert_eq!(spread(b"[1,2,3]", 10), None);
    }
}
