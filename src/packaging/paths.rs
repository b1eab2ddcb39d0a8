//! Where the members of a wheel are installed.

use std::borrow::Cow;

/// Where a member lands, from the install folder: without `.` or `..`, with `/` for `\`, and with
/// the `purelib` and `platlib` of a `.data` folder at the top.
pub fn install_path(name: &str) -> Cow<'_, str> {
    let is_plain = |part: &[u8]| !matches!(part, b"" | b"." | b"..") && !part.ends_with(b".data");
    if !name.contains('\\') && name.as_bytes().split(|&byte| byte == b'/').all(is_plain) {
        return name.into();
    }
    let mut parts = Vec::new();
    for part in name.split(['/', '\\']) {
        match (part, &parts[..]) {
            ("" | ".", _) => {}
            ("..", [.., last]) if *last != ".." => {
                parts.pop();
            }
            _ => parts.push(part),
        }
    }
    match parts[..] {
        [data, "purelib" | "platlib", ref rest @ ..] if data.ends_with(".data") => {
            rest.join("/").into()
        }
        _ => parts.join("/").into(),
    }
}

/// The last part of a path, after either kind of slash.
pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Whether its extension is one that Python imports: source, bytecode or native code.
pub fn has_module_extension(path: &str) -> bool {
    matches!(path.rsplit('.').next(), Some("py" | "pyc" | "so" | "pyd"))
}

pub fn leaves_install_folder(name: &str) -> bool {
    let has_drive = matches!(name.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    has_drive || name.starts_with(['/', '\\']) || name.split(['/', '\\']).any(|part| part == "..")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn where_members_land() {
        for (name, path, leaves) in [
            ("a/b.py", "a/b.py", false),
            ("./a//b\\c.py", "a/b/c.py", false),
            ("demo-1.data/purelib/a.py", "a.py", false),
            ("demo-1.data/scripts/a", "demo-1.data/scripts/a", false),
            ("a/../../b", "../b", true),
            ("/etc/a", "etc/a", true),
            ("C:a", "C:a", true),
        ] {
            assert_eq!((&*install_path(name), leaves_install_folder(name)), (path, leaves));
        }
    }
}
