//! Wording that the formats share. Whatever comes from a wheel is already made visible here.

use crate::diff::hunks::{Hunk, Line};
use crate::pair::Pair;
use crate::report::{
    FileChange, Report, Rewrite, RewriteKind, SideKind, Status, Transform, WheelInfo, Withdrawal,
    code,
};
use crate::text::common_ends;
use crate::text::cut;
use crate::text::escape::{visible, visible_line};

pub const NO_NEWLINE: &str = "\\ No newline at end of file";

pub fn title(report: &Report) -> String {
    let Report { old, new, .. } = report;
    if new.is_first_release {
        return visible(&format!("{} {}, first release", new.name, build(new)));
    }
    if report.is_of_added() {
        return visible(&format!("{} {}, added", new.name, build(new)));
    }
    if report.is_of_removed() {
        return visible(&format!("{} {}, removed", old.name, build(old)));
    }
    visible(&heading(Pair::new(old, new), build, str::to_owned))
}

/// `demo 1.0 → 1.1`, with each name that is known and is news.
pub fn heading(
    sides: Pair<&WheelInfo>,
    release: impl Fn(&WheelInfo) -> String,
    word: impl Fn(&str) -> String,
) -> String {
    let named = |name: &str| if name.is_empty() { String::new() } else { word(name) + " " };
    let Pair { old, new } = sides;
    let new_name = if old.name == new.name { String::new() } else { named(&new.name) };
    let trust = if old.verified && new.verified { "" } else { " (unverified)" };
    format!("{}{} → {new_name}{}{trust}", named(&old.name), release(old), release(new))
}

/// Its version, or for want of one the name of its file or folder.
pub fn version(side: &WheelInfo) -> &str {
    if side.version.is_empty() { &side.filename } else { &side.version }
}

/// What follows the version of a side that is no wheel.
pub fn kind(side: &WheelInfo) -> &'static str {
    match side.kind {
        SideKind::Wheel => "",
        SideKind::Source => " (source)",
        SideKind::Folder => " (folder)",
        SideKind::Installed => " (installed)",
    }
}

fn build(side: &WheelInfo) -> String {
    match side.kind {
        SideKind::Wheel => format!("{}__{}.whl", side.version, side.tag_label),
        _ => format!("{}{}", version(side), kind(side)),
    }
}

/// What stands for the files that only one kind of side holds.
pub fn left_out(report: &Report) -> Option<String> {
    let left_out = report.summary.left_out?;
    Some(format!(
        "Not compared: {} that no wheel would hold, and {} in dist-info",
        count(left_out.source_files, "source file"),
        count(left_out.dist_info_files, "file"),
    ))
}

/// The status, then its reason as untrusted text on one line.
pub fn withdrawal(withdrawal: &Withdrawal) -> String {
    const LONGEST_REASON: usize = 300;
    let Some(reason) = &withdrawal.reason else { return withdrawal.status.to_owned() };
    let line = reason.split_whitespace().collect::<Vec<_>>().join(" ");
    format!("{}: {}", withdrawal.status, code(&cut::middle(&line, LONGEST_REASON)))
}

pub fn badge(file: &FileChange) -> &'static str {
    match file.excerpt_status() {
        Status::Added => "ADDED",
        Status::Removed => "REMOVED",
        Status::Modified => "CHANGED",
        Status::Renamed => "RENAMED",
    }
}

pub fn path(file: &FileChange) -> String {
    visible(&match renamed_paths(file) {
        Some(paths) => rename(paths, "→"),
        None => file.path.clone(),
    })
}

pub fn renamed_paths(file: &FileChange) -> Option<Pair<&str>> {
    file.paths().both().filter(|_| file.status == Status::Renamed)
}

/// Git's short form of a rename, with the shared folders outside braces: `a/{b => c}/d`.
pub fn rename(paths: Pair<&str>, arrow: &str) -> String {
    let Pair { old, new } = paths;
    let (shared, _) = common_ends(old.as_bytes(), new.as_bytes());
    let head =
        old.as_bytes()[..shared].iter().rposition(|&b| b == b'/').map_or(0, |slash| slash + 1);
    // The head's last slash can also be the tail's first, as in `a/{ => b}/c`.
    let from_end = paths.map(|path| path[head.saturating_sub(1)..].bytes().rev());
    let shared_tail = from_end.old.zip(from_end.new).take_while(|(a, b)| a == b);
    let mut tail = 0;
    for (length, (byte, _)) in (1..).zip(shared_tail) {
        if byte == b'/' {
            tail = length;
        }
    }
    if head + tail == 0 {
        return format!("{old} {arrow} {new}");
    }
    let middle = paths.map(|path| path.get(head..path.len() - tail).unwrap_or_default());
    format!("{}{{{} {arrow} {}}}{}", &old[..head], middle.old, middle.new, &old[old.len() - tail..])
}

/// What stands for the line counts of a binary file.
pub fn binary_sizes(file: &FileChange) -> String {
    let sizes: Vec<String> =
        file.sizes().into_iter().flatten().map(|size| size.to_string()).collect();
    format!("binary, {} bytes", sizes.join(" → "))
}

/// What the line counts don't tell.
pub fn notes(file: &FileChange) -> Vec<String> {
    let mut notes = Vec::new();
    if let Some(transform) = file.transform
        && !file.edits.is_empty()
    {
        let note = match transform {
            Transform::Gunzip => "gunzipped",
            Transform::PrettyJson => "pretty-printed JSON",
            Transform::GunzipPrettyJson => "gunzipped, pretty-printed JSON",
            Transform::Symbols => "linked libraries and symbols, not code",
            Transform::Utf16 => "decoded from UTF-16",
        };
        notes.push(note.to_owned());
    }
    match (file.mode_change(), file.links()) {
        (Some(_), Pair { old: true, .. }) => notes.push("link → file".to_owned()),
        (Some(_), Pair { new: true, .. }) => notes.push("file → link".to_owned()),
        (Some(modes), _) => notes.push(format!("mode {} → {}", modes.old, modes.new)),
        (None, Pair { old: false, new: false }) => {}
        (None, _) => notes.push("link".to_owned()),
    }
    if file.line_endings_only {
        notes.push("line endings only".to_owned());
    }
    if file.shadowed {
        notes.push("earlier duplicate, not installed by pip".to_owned());
    }
    if file.error.is_some() {
        notes.push("not diffed".to_owned());
    }
    if file.is_all_folded() {
        notes.push("folded".to_owned());
    } else if file.folded_lines > 0 {
        notes.push(format!("{} left to read", file.lines_left()));
    }
    notes
}

/// Why a file has no hunks, if it has none.
pub fn instead_of_hunks(file: &FileChange) -> Option<String> {
    if let Some(error) = &file.error {
        return Some(visible(&error.message));
    }
    if !file.edits.is_empty() {
        return None;
    }
    if file.excerpt.is_some() {
        return Some("the same lines".to_owned());
    }
    let is_empty = file.sizes().into_iter().flatten().all(|size| size == 0);
    let reason = if file.same_content {
        "same content".to_owned()
    } else if file.recompressed {
        "only recompressed".to_owned()
    } else if file.transform == Some(Transform::Symbols) {
        binary_sizes(file) + "; the same libraries and symbols"
    } else if file.transform == Some(Transform::PrettyJson) {
        "the same JSON but for white space".to_owned()
    } else if file.transform == Some(Transform::Utf16) {
        "no change to the text, decoded from UTF-16".to_owned()
    } else if file.binary {
        binary_sizes(file)
    } else if is_empty && file.paths().both().is_none() {
        "empty file".to_owned()
    } else {
        "only ignored changes".to_owned()
    };
    Some(reason)
}

/// A line's old and new numbers, each in a column of this width and followed by a space.
pub fn line_numbers(line: &Line, width: usize) -> String {
    let [old, new] = [line.old_number, line.new_number]
        .map(|number| number.map(|n| n.to_string()).unwrap_or_default());
    format!("{old:>width$} {new:>width$} ")
}

/// A line's text after its sign.
pub fn signed_line(line: &Line) -> String {
    format!("{}{}", char::from(line.kind.sign()), visible_line(line.text))
}

/// `@@ -1,2 +1 @@`, where a count of 1 is left out.
pub fn hunk_range(hunk: &Hunk) -> String {
    let range = |start: u32, lines: u32| {
        std::fmt::from_fn(move |f| match lines {
            1 => write!(f, "{start}"),
            _ => write!(f, "{start},{lines}"),
        })
    };
    format!(
        "@@ -{} +{} @@",
        range(hunk.old_start, hunk.old_lines),
        range(hunk.new_start, hunk.new_lines)
    )
}

/// A path as git prints it: in C quotes if it holds anything but printable ASCII.
pub fn git_quoted(path: &str) -> String {
    let needs_escape = |b: u8| !matches!(b, b' '..=b'~') || b == b'"' || b == b'\\';
    if !path.bytes().any(needs_escape) {
        return path.to_owned();
    }
    let escape = |b: u8| match b {
        7..=13 => format!("\\{}", char::from(b"abtnvfr"[usize::from(b) - 7])),
        b'"' | b'\\' => format!("\\{}", char::from(b)),
        _ if needs_escape(b) => format!("\\{b:03o}"),
        _ => char::from(b).to_string(),
    };
    format!("\"{}\"", path.bytes().map(escape).collect::<String>())
}

/// `path:line` as code.
pub fn place(path: &str, line: Option<u32>) -> String {
    code(&line.map_or_else(|| path.to_owned(), |line| format!("{path}:{line}")))
}

/// `1 file`, `2 files`.
pub fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn folded_total(report: &Report) -> String {
    let all = report.summary.additions + report.summary.deletions;
    let left: u64 = report.files.iter().map(FileChange::lines_left).sum();
    format!("{} of {} folded, {left} left to read", all - left, count(all, "changed line"))
}

pub fn rewrite(rewrite: &Rewrite) -> String {
    let texts =
        Pair::new(&rewrite.old, &rewrite.new).map(|text| text.as_deref().unwrap_or_default());
    // Quotes only where it would be hard to see where a text ends.
    let is_clear = |text: &str| {
        rewrite.kind != RewriteKind::Token
            || text.chars().all(|c| c.is_alphanumeric() || "_.".contains(c))
    };
    let is_clear = texts.into_iter().all(is_clear);
    let Pair { old, new } =
        texts.map(|text| if is_clear { visible(text) } else { format!("`{}`", visible(text)) });
    match rewrite.kind {
        RewriteKind::Token => format!("{old} → {new}"),
        RewriteKind::Line if rewrite.old.is_none() => format!("line added: {new}"),
        RewriteKind::Line => format!("line removed: {old}"),
        RewriteKind::Version => format!("version: {old} → {new}"),
        RewriteKind::LineEnding if texts.new == "\n" => "line endings: CRLF → LF".to_owned(),
        RewriteKind::LineEnding => "line endings: LF → CRLF".to_owned(),
        RewriteKind::Record => "RECORD: the list of files and their hashes".to_owned(),
        RewriteKind::Layout => "layout".to_owned(),
        RewriteKind::Moved => "moved code".to_owned(),
        RewriteKind::Docs => "comments and docstrings".to_owned(),
        RewriteKind::Annotations => "annotations".to_owned(),
    }
}

pub fn rewrite_counts(rewrite: &Rewrite) -> String {
    let unit = if rewrite.kind == RewriteKind::Token { "time" } else { "line" };
    format!("{} in {}", count(rewrite.count, unit), count(rewrite.files, "file"))
}

/// What stands for the rows of gzip members whose content is the same.
pub fn recompressed(report: &Report) -> Option<String> {
    let members = report.files.iter().filter(|file| file.is_only_recompressed()).count() as u64;
    match members {
        0 => None,
        1 => Some("1 gzip member was only recompressed".to_owned()),
        _ => Some(format!("{members} gzip members were only recompressed")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn renames_share_their_folders() {
        for (old, new, expected) in [
            ("a.py", "b.py", "a.py => b.py"),
            ("p/a.py", "p/b.py", "p/{a.py => b.py}"),
            ("a/m/x.py", "b/m/x.py", "{a => b}/m/x.py"),
            ("a/c", "a/b/c", "a/{ => b}/c"),
            ("é/x", "è/x", "{é => è}/x"),
        ] {
            assert_eq!(rename(Pair::new(old, new), "=>"), expected);
        }
    }

    #[test]
    fn paths_are_quoted_as_git_quotes_them() {
        for (path, expected) in
            [("a b", "a b"), ("a\t\"b\\", r#""a\t\"b\\""#), ("é\x1b", r#""\303\251\033""#)]
        {
            assert_eq!(git_quoted(path), expected);
        }
    }
}
