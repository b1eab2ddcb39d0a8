//! Spreads JSON over lines. Only white space changes, so order, repeated keys and the spelling of
//! numbers all stay as they are, which parsing and printing would not ensure.

/// Deeper levels are indented no further, so that the output can't grow with the square.
const DEEPEST_INDENT: usize = 24;

pub fn is_one_line(text: &[u8]) -> bool {
    let text = text.trim_ascii();
    matches!(text, [b'{' | b'[', _, _, ..]) && memchr::memchr(b'\n', text).is_none()
}

/// Nothing if the text is no JSON, or would take more than `most` bytes.
pub fn spread(json: &[u8], most: u64) -> Option<Vec<u8>> {
    serde_json::from_slice::<serde::de::IgnoredAny>(json).ok()?;
    let mut out = Vec::with_capacity(2 * json.len());
    let (mut depth, mut in_string, mut is_escaped, mut previous) = (0, false, false, 0);
    for &byte in json {
        if in_string {
            out.push(byte);
            (in_string, is_escaped) = (is_escaped || byte != b'"', !is_escaped && byte == b'\\');
        } else if !byte.is_ascii_whitespace() {
            let (opened, closes) = (matches!(previous, b'{' | b'['), matches!(byte, b'}' | b']'));
            depth = depth + usize::from(opened) - usize::from(closes);
            if opened != closes || previous == b',' {
                out.push(b'\n');
                out.resize(out.len() + 2 * depth.min(DEEPEST_INDENT), b' ');
            }
            out.push(byte);
            out.extend((byte == b':').then_some(b' '));
            (in_string, previous) = (byte == b'"', byte);
        }
        if out.len() as u64 > most {
            return None;
        }
    }
    out.push(b'\n');
    Some(out)
}
