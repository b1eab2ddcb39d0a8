//! A patch for `git apply`, with the wheels' true bytes.

use super::labels::{self, git_quoted};
use super::{Emitter, put};
use crate::diff::hunks::{FileDiff, HunkSource};
use crate::error::Result;
use crate::pair::{Pair, Side};
use crate::report::FileChange;
use crate::text::escape;

/// On a terminal nothing can apply it, so there its controls are spelled out.
pub fn write(out: &mut Emitter, is_terminal: bool) -> Result<()> {
    let source = out.source;
    if !out.report.is_verified() {
        out.write(
            "# This patch is unverified: files of equal size and CRC were taken as equal.\n",
        )?;
    }
    if let Some(note) = labels::left_out(out.report) {
        out.write(format!("# {note}\n"))?;
    }
    out.each_file(
        |_| true,
        |_, file, diff| {
            let patch = file_patch(file, diff, source)?;
            Ok(if is_terminal { spelled_out(&patch) } else { patch })
        },
    )
}

fn file_patch(file: &FileChange, diff: &FileDiff, source: &dyn HunkSource) -> Result<Vec<u8>> {
    let mut patch = Vec::new();
    // `git apply` passes over lines outside a diff.
    if let Some(error) = &file.error {
        put!(&mut patch, "# Left out ({}): {}\n", error.code, git_quoted(&file.path));
    } else if file.shadowed {
        put!(&mut patch, "# Left out (earlier duplicate): {}\n", git_quoted(&file.path));
    } else if file.mode_change().is_some() && file.links().old != file.links().new {
        retyped(&mut patch, file, diff);
    } else {
        header(&mut patch, file, source)?;
        hunks(&mut patch, diff);
    }
    Ok(patch)
}

/// A link that became a file, or the reverse, is to git one removal and one addition.
fn retyped(out: &mut Vec<u8>, file: &FileChange, diff: &FileDiff) {
    if file.edits.is_empty() {
        put!(out, "# Left out (link on one side only): {}\n", git_quoted(&file.path));
        return;
    }
    for side in Side::BOTH {
        let path = file.paths()[side].unwrap_or(&file.path);
        let [a, b] = ["a", "b"].map(|prefix| git_quoted(&format!("{prefix}/{path}")));
        let mode = Pair::new(file.old_mode, file.new_mode)[side].unwrap_or_default();
        let fate = Pair::new("deleted", "new")[side];
        put!(out, "diff --git {a} {b}\n{fate} file mode {mode}\n");
        let lines: Vec<&[u8]> = diff.text(side).split_inclusive(|&byte| byte == b'\n').collect();
        let (count, end) = (lines.len(), if path.contains(' ') { "\t" } else { "" });
        match side {
            _ if count == 0 => {}
            Side::Old => put!(out, "--- {a}{end}\n+++ /dev/null\n@@ -1,{count} +0,0 @@\n"),
            Side::New => put!(out, "--- /dev/null\n+++ {b}{end}\n@@ -0,0 +1,{count} @@\n"),
        }
        for line in lines {
            out.push(Pair::new(b'-', b'+')[side]);
            out.extend_from_slice(line);
            if !line.ends_with(b"\n") {
                put!(out, "\n{}\n", labels::NO_NEWLINE);
            }
        }
    }
}

fn spelled_out(patch: &[u8]) -> Vec<u8> {
    let lines: Vec<String> = patch.split(|&b| b == b'\n').map(escape::visible_line).collect();
    lines.join("\n").into()
}

fn header(out: &mut Vec<u8>, file: &FileChange, source: &dyn HunkSource) -> Result<()> {
    let prefixes = Pair::new("a/", "b/");
    // Across kinds one file has two paths, and a patch applies to the old side.
    let kept = file.old_path.as_deref().unwrap_or(&file.path);
    let paths = labels::renamed_paths(file).unwrap_or(Pair::new(kept, kept));
    let names = Pair::from_fn(|side| git_quoted(&format!("{}{}", prefixes[side], paths[side])));
    put!(out, "diff --git {} {}\n", names.old, names.new);
    match (file.old_mode, file.new_mode) {
        (None, Some(mode)) => put!(out, "new file mode {mode}\n"),
        (Some(mode), None) => put!(out, "deleted file mode {mode}\n"),
        (Some(old), Some(new)) if old != new => put!(out, "old mode {old}\nnew mode {new}\n"),
        _ => {}
    }
    if let Some(paths) = labels::renamed_paths(file) {
        put!(out, "similarity index {}%\n", file.score.unwrap_or(0));
        put!(out, "rename from {}\nrename to {}\n", git_quoted(paths.old), git_quoted(paths.new));
    }

    let names =
        Pair::from_fn(|side| if file.paths()[side].is_some() { &names[side] } else { "/dev/null" });
    if file.binary && !file.same_content {
        index_line(out, file, source.blob_ids(file)?);
        put!(out, "Binary files {} and {} differ\n", names.old, names.new);
    } else if !file.edits.is_empty() {
        // Without its mode, `git apply` would take a link for a file.
        if file.links() == Pair::new(true, true) {
            index_line(out, file, source.blob_ids(file)?);
        }
        // The tab tells `patch` where a name with a space ends.
        let ends = names.map(|name| if name.contains(' ') { "\t" } else { "" });
        put!(out, "--- {}{}\n+++ {}{}\n", names.old, ends.old, names.new, ends.new);
    }
    Ok(())
}

/// Without this line, `git apply` takes a binary file's header for the start of the next file's.
fn index_line(out: &mut Vec<u8>, file: &FileChange, ids: Pair<Option<String>>) {
    let ids = ids.map(|id| id.unwrap_or_else(|| "0000000".to_owned()));
    put!(out, "index {:.7}..{:.7}", ids.old, ids.new);
    if let Some(mode) = file.old_mode
        && file.new_mode == file.old_mode
    {
        put!(out, " {mode}");
    }
    out.push(b'\n');
}

fn hunks(out: &mut Vec<u8>, diff: &FileDiff) {
    for hunk in diff.hunks() {
        let gap = if hunk.section.is_empty() { "" } else { " " };
        put!(out, "{}{gap}{}\n", labels::hunk_range(&hunk), hunk.section);
        for line in &hunk.lines {
            out.push(line.kind.sign());
            out.extend_from_slice(line.text);
            out.push(b'\n');
            if line.missing_newline {
                put!(out, "{}\n", labels::NO_NEWLINE);
            }
        }
    }
}
