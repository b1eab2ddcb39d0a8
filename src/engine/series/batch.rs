//! A file with one comparison, or one history, on each line.

use std::ffi::OsString;
use std::path::Path;

use super::history::{self, Span};
use super::parallel::a_few_at_once;
use super::{Job, NameAlone, Queue};
use crate::error::Result;
use crate::index::lockfile::read_text;
use crate::index::{Index, Origin, Request};
use crate::packaging::{is_project_name, normalize_name};
use crate::pair::Pair;
use crate::report::Outcome;
use crate::text::redact::redact_path;

/// A line that makes no sense becomes a failed job, so that the rest still run.
pub fn jobs(index: &Index, path: &Path, name_alone: NameAlone) -> Result<(Vec<Job>, Vec<Span>)> {
    let text = read_text(path)?;
    let lines = Vec::from_iter(text.lines().map(words).filter(|words| !words.is_empty()));
    let of_line = |words: &Vec<String>| match as_history(words, name_alone) {
        None => (vec![job(words)], None),
        Some(arguments) => match history::jobs(index, &arguments) {
            Ok((jobs, span)) => (jobs, Some(span)),
            Err(error) => {
                let outcome = Outcome::of(&arguments[0], Pair::default());
                (vec![Job::new(outcome.failed(&error), None)], None)
            }
        },
    };
    let (jobs, spans): (Vec<_>, Vec<_>) = a_few_at_once(&lines, of_line).into_iter().unzip();
    Ok((jobs.into_iter().flatten().collect(), spans.into_iter().flatten().collect()))
}

/// The name and perhaps the range, if the line asks for a history.
fn as_history(words: &[String], name_alone: NameAlone) -> Option<Vec<String>> {
    match (request(words), words) {
        (Ok(Request { old: None, new: Origin::Published(name, None) }), _) => {
            (name_alone == NameAlone::History).then(|| vec![name])
        }
        (Err(_), [name, range])
            if is_project_name(name) && range.contains("..") && !range.contains(['/', '\\']) =>
        {
            Some(vec![normalize_name(name), range.clone()])
        }
        _ => None,
    }
}

fn request(words: &[String]) -> Result<Request> {
    Request::parse(&words.iter().map(OsString::from).collect::<Vec<_>>())
}

impl Queue {
    /// The files and folders that the jobs compare. Only a batch's lines and built wheels name any.
    pub fn local_paths(&self) -> impl Iterator<Item = &Path> {
        self.jobs.iter().flat_map(|job| &job.request).flat_map(Request::local_paths)
    }
}

/// Split at blanks, or only at tabs if there are any. Quotes keep a path whole; a backslash is plain.
fn words(line: &str) -> Vec<String> {
    let line = line.trim();
    let splits = |c: char| if line.contains('\t') { c == '\t' } else { c.is_whitespace() };
    let (mut words, mut word, mut quote) = (Vec::new(), String::new(), None);
    for c in line.chars() {
        match (c, quote) {
            (_, Some(open)) if c == open => quote = None,
            ('"' | '\'', None) if word.is_empty() => quote = Some(c),
            ('#', None) if word.is_empty() || word.ends_with(' ') => break,
            (_, None) if splits(c) => words.push(std::mem::take(&mut word)),
            _ => word.push(c),
        }
    }
    words
        .iter()
        .chain([&word])
        .map(|word| word.trim().to_owned())
        .filter(|word| !word.is_empty())
        .collect()
}

fn job(words: &[String]) -> Job {
    let request = request(words);
    let line = words.iter().map(|word| redact_path(word)).collect::<Vec<_>>().join(" ");
    let claims = match &request {
        Ok(Request { old, new }) => {
            Pair::new(old.as_ref(), Some(new)).map(|origin| origin?.claim())
        }
        Err(_) => Pair::default(),
    };
    let name = claims.new.as_ref().map_or(&line, |(name, _)| name);
    let outcome = Outcome::of(name, claims.as_ref().map(|claim| claim.as_ref()?.1.as_deref()));
    match request {
        Ok(request) => Job::new(outcome, Some(request)),
        Err(error) => Job::new(outcome.failed(&error), None),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_splits_at_blanks_or_tabs_outside_quotes() {
        let cases: [(&str, &[&str]); 5] = [
            ("  a  1 2 # why", &["a", "1", "2"]),
            ("my old.whl\tmy new.whl # why", &["my old.whl", "my new.whl"]),
            (r#""a b.whl" C:\it's.whl"#, &["a b.whl", r"C:\it's.whl"]),
            ("https://x/a.whl#sha256=ab", &["https://x/a.whl#sha256=ab"]),
            ("# only a comment", &[]),
        ];
        for (line, expected) in cases {
            assert_eq!(words(line), expected);
        }
    }

    #[test]
    fn a_bad_line_is_a_failed_job_without_its_password() {
        let job = job(&words("https://user:secret@x/a.whl 1"));
        assert!(job.request.is_none() && job.outcome.has_failed());
        assert_eq!(job.outcome.package, "https://x/a.whl 1");
    }
}
