//! Undoes an installer's rewriting of `#!python` at the start of a script.

use std::sync::LazyLock;

use regex::bytes::Regex;

/// An interpreter's path, or the three lines that uv writes where one line can't hold it.
static REWRITTEN: LazyLock<Regex> = LazyLock::new(|| {
    let python = r"[/\\](?:python|pypy|graalpy)[\w.]*";
    let direct = format!(r"(?:/|[A-Za-z]:)[^\n]*{python}");
    let through_shell =
        r#"/bin/sh\n'''exec' [^\n]*(?:python|pypy|graalpy)[\w.]*['"]? "\$0" "\$@"\n' '''"#;
    Regex::new(&format!(r"(?-u)\A#!(?:{direct}|{through_shell})( [^\r\n]*)?\r?\n")).unwrap()
});

/// The script with the first line that it has in the wheel, if an installer replaced that.
pub fn restore(installed: &[u8], packed: Option<&[u8]>) -> Option<Vec<u8>> {
    let first_line =
        packed.unwrap_or(b"#!python\n").split_inclusive(|&byte| byte == b'\n').next()?;
    let found = REWRITTEN.captures(installed).filter(|_| first_line.starts_with(b"#!python"))?;
    // An installer keeps the wheel's arguments or drops them. Any others are an edit.
    if found
        .get(1)
        .is_some_and(|arguments| !first_line.trim_ascii_end().ends_with(arguments.as_bytes()))
    {
        return None;
    }
    Some([first_line, &installed[found.get(0)?.end()..]].concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_an_installer_wrote_is_undone() {
        for (installed, packed, is_undone) in [
            ("#!/a b/bin/python3.12\nx", "#!python -u\nx", true),
            ("#!/a/bin/python -u\nx", "#!python -u\nx", true),
            ("#!C:\\a\\pythonw.exe\r\nx", "#!pythonw\nx", true),
            ("#!/a/bin/python -i\nx", "#!python\nx", false),
            ("#!/bin/sh\nx", "#!python\nx", false),
            ("#!/a/bin/python\nx", "#!/usr/bin/python\nx", false),
        ] {
            let restored = restore(installed.as_bytes(), Some(packed.as_bytes()));
            assert_eq!(restored, is_undone.then(|| packed.into()), "{installed}");
        }
    }
}
