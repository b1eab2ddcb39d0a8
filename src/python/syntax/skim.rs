//! What a file may import, told from its bytes, so that most files need no parsing.
//!
//! It finds too much, such as an import in a docstring. That costs a parse and decides nothing.

use memchr::memmem;

/// One module that may be imported. `from a import b` gives both `a` and `a.b`.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Import {
    /// How many dots come before it.
    pub level: usize,
    pub module: String,
}

/// Whether the name stands in the source as a whole word.
pub fn has_word(source: &[u8], name: &str) -> bool {
    memmem::find_iter(source, name).any(|at| {
        let neighbours = [source[..at].last(), source.get(at + name.len())];
        !neighbours.into_iter().flatten().any(|&byte| byte.is_ascii() && is_in_name(byte))
    })
}

/// In order, each once, with the packages that they are in.
pub fn imports(source: &[u8]) -> Vec<Import> {
    let mut imports = Vec::new();
    let mut done = 0;
    for at in memmem::find_iter(source, "import") {
        let follows = &source[at + "import".len()..];
        let follows = follows.strip_prefix(b"_module").unwrap_or(follows);
        let neighbours = [source[..at].last(), follows.first()];
        if at < done || neighbours.into_iter().flatten().any(|&b| b.is_ascii() && is_in_name(b)) {
            continue;
        }
        let (level, from) = source_module(&source[done..at]).unwrap_or_default();
        let names = &follows[..statement_length(follows)];
        done = source.len() - follows.len() + names.len();
        add(&mut imports, level, &from);
        for name in names.split(|&byte| !is_in_name(byte) && byte != b'.') {
            if !name.is_empty() && name != b"as" {
                add(&mut imports, level, &format!("{from}.{}", String::from_utf8_lossy(name)));
            }
        }
    }
    imports.sort_unstable();
    imports.dedup();
    imports
}

fn add(imports: &mut Vec<Import>, level: usize, dotted: &str) {
    let dotted = dotted.trim_matches('.');
    let ends = dotted.match_indices('.').map(|(at, _)| at).chain([dotted.len()]);
    for end in ends.take(crate::limits::NAME_PARTS) {
        if end > 0 || level > 0 {
            imports.push(Import { level, module: dotted[..end].to_owned() });
        }
    }
}

/// The dots and the name, if the text ends in `from ..name`.
fn source_module(before: &[u8]) -> Option<(usize, String)> {
    let mut start = before.len();
    while let [rest @ .., last] = &before[..start] {
        let is_joined = rest.ends_with(b"\\") || rest.ends_with(b"\\\r");
        if !(is_in_name(*last) || b". \t\\".contains(last) || is_joined) {
            break;
        }
        start -= 1;
    }
    let text = encoding_rs::UTF_8.decode_with_bom_removal(&before[start..]).0;
    let written = text.trim_start_matches([' ', '\t', '\r']).strip_prefix("from")?;
    let written = written.replace([' ', '\t', '\\', '\r', '\n'], "");
    let name = written.trim_start_matches('.');
    Some((written.len() - name.len(), name.to_owned()))
}

/// How far the names after `import` go.
fn statement_length(follows: &[u8]) -> usize {
    let (mut is_open, mut is_comment, mut is_joined) = (false, false, false);
    for (at, &byte) in follows.iter().enumerate() {
        match byte {
            b'\n' | b'\r' if is_open || is_joined => is_comment = false,
            b'\n' | b'\r' => return at,
            _ if is_comment => {}
            b'#' if is_open => is_comment = true,
            // Prose can open a bracket and never close it, but a list of names starts with one.
            b'(' if follows[..at].trim_ascii().is_empty() => is_open = true,
            b'(' | b')' | b';' | b'#' => return at,
            _ => {}
        }
        is_joined = byte == b'\\' || (is_joined && byte == b'\r');
    }
    follows.len()
}

fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_import_is_seen() {
        for (source, expected) in [
            ("import a.b, c", "a a.b c"),
            ("\u{feff}from a import b\r\nfrom c import *\r\n", "a a.b c"),
            ("from .. import a", ".. ..a"),
            ("from.a import(b,  # )\n c)\nd", ".a .a.b .a.c"),
            ("from a \\\r\n import b, \\\r\n c\r\nd", "a a.b a.c"),
            ("if x: from a import b; import c", "a a.b c"),
            ("x = 1\rfrom a import b\rimport c", "a a.b c"),
            ("importlib.import_module('a.b')", "a a.b"),
            ("important = reimport", ""),
        ] {
            let spell = |import: Import| ".".repeat(import.level) + &import.module;
            let found = Vec::from_iter(imports(source.as_bytes()).into_iter().map(spell));
            assert_eq!(found.join(" "), expected, "{source}");
        }
    }

    #[test]
    fn a_name_counts_only_as_a_whole_word() {
        let sources = ["import six", "'six.moves'", "sixty", "posix"];
        assert_eq!(sources.map(|it| has_word(it.as_bytes(), "six")), [true, true, false, false]);
    }
}
