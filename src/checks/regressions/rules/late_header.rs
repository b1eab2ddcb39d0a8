//! A header that stands in the description of METADATA, where no installer reads it.

use std::collections::HashSet;
use std::str::FromStr;

use pep440_rs::VersionSpecifiers;

use super::{Evidence, Regression, Rule, Severity};
use crate::packaging::{Headers, Requirement, is_project_name};
use crate::report::code;

pub const RULE: Rule = Rule {
    id: "late-header",
    severity: Severity::Medium,
    reason: "Installers ignore a header that stands after METADATA's headers end.",
    find,
};

/// A line that is spelled as a header.
struct Field<'a> {
    /// Its name, and for a field that repeats, which one it is. It holds no version.
    key: String,
    text: &'a str,
    line: u32,
}

fn find(evidence: &Evidence) -> Vec<Regression> {
    let headers = evidence.declared.map(|declared| &declared.headers);
    let in_force = headers.map(|headers| -> HashSet<String> {
        headers.iter().filter_map(|(name, value, _)| key(name, value)).collect()
    });
    let old_body = headers.old.body().0.lines().filter_map(|text| field(text, 0));
    let mut told: HashSet<String> = old_body.map(|field| field.key).collect();
    // An old wheel that only quoted a header which it also had in force did nothing wrong.
    told.retain(|key| !in_force.old.contains(key));

    let mut late = Vec::new();
    for (field, is_at_edge) in body_fields(headers.new) {
        let was_in_force = in_force.old.contains(&field.key);
        if (is_at_edge || was_in_force)
            && !in_force.new.contains(&field.key)
            && told.insert(field.key.clone())
        {
            late.push(field);
        }
    }
    let first = late.iter().find(|field| field.key.starts_with("requires-")).or(late.first());
    let Some(first) = first else { return Vec::new() };
    let name = first.text.split(':').next().unwrap_or_default();
    let gist = format!("{} stands after METADATA's headers end", code(name));
    let mut message =
        format!("{} stands after the headers end, so installers ignore it", code(first.text));
    if late.len() > 1 {
        message += &format!(" and {} more", late.len() - 1);
    }
    let path = evidence.snapshots.new.declaring_path("METADATA");
    vec![Regression::new(name.to_ascii_lowercase(), &path, gist, message).at(first.line)]
}

/// The fields outside code blocks and examples, and whether each is at an edge of the description.
/// A stray line break leaves headers in its first paragraph, and appending leaves them at its end.
fn body_fields(headers: &Headers) -> Vec<(Field<'_>, bool)> {
    let (body, first_line) = headers.body();
    let lines: Vec<&str> = body.trim_end().lines().collect();
    let tail = lines.iter().rposition(|text| !is_header_like(text)).map_or(0, |last| last + 1);
    let mut fields = Vec::new();
    let (mut is_fenced, mut is_example, mut is_first_paragraph) = (false, false, true);
    let mut previous = "";
    for (index, &text) in lines.iter().enumerate() {
        if text.trim().is_empty() {
            is_first_paragraph &= previous.is_empty();
            continue;
        }
        if text.starts_with("```") || text.starts_with("~~~") {
            is_fenced = !is_fenced;
        }
        if !is_header_like(previous) {
            is_example = previous.trim_end().ends_with(':');
        }
        is_example |= text.starts_with("Metadata-Version:");
        previous = text;
        if !is_fenced
            && !is_example
            && let Some(field) = field(text, first_line + index as u32)
        {
            fields.push((field, is_first_paragraph || index >= tail));
        }
    }
    fields
}

fn is_header_like(text: &str) -> bool {
    text.split_once(": ").is_some_and(|(name, _)| is_project_name(name))
}

fn field(text: &str, line: u32) -> Option<Field<'_>> {
    let (name, value) = text.split_once(':')?;
    Some(Field { key: key(name, value.trim())?, text: text.trim_end(), line })
}

/// `None` for a value that the field can't have, and for fields such as `License` that prose has too.
fn key(name: &str, value: &str) -> Option<String> {
    let is_versions = |text: &str| VersionSpecifiers::from_str(text).is_ok();
    let name = name.to_ascii_lowercase();
    let which = match &*name {
        "requires-dist" => {
            let Requirement { name, constraint, marker, .. } = Requirement::parse(value);
            let is_valid = constraint.starts_with('@') || is_versions(&constraint);
            (is_valid && is_project_name(&name)).then(|| format!("{name} {:?}", marker.extras()))?
        }
        "requires-python" if is_versions(value) => String::new(),
        "provides-extra" if is_project_name(value) => value.to_owned(),
        "classifier" if value.contains(" :: ") => value.to_owned(),
        "project-url" if value.contains("://") => value.split(',').next()?.to_owned(),
        "description-content-type" if value.starts_with("text/") => String::new(),
        "license-expression" | "license-file" => String::new(),
        _ => return None,
    };
    Some(format!("{name} {which}"))
}
