//! The JSON report and its schema, both from the same types.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::ser::SerializeSeq;
use serde::{Serialize, Serializer};

use super::{Emitter, Format, labels};
use crate::diff::hunks::{FileDiff, Hunk, HunkSource, Line};
use crate::error::{Error, Result};
use crate::options::{Options, Section};
use crate::report::{
    Api, Definition, FileChange, Finding, GateResult, Metadata, Outcome, Problem, Report, Rewrite,
    Summary, Use, UseSummary, WheelInfo,
};
use crate::text::escape;

pub const SCHEMA_VERSION: u32 = 1;

/// What changed between two Python wheels. A section that wasn't asked for is absent.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "whldiff report")]
struct JsonReport<'a> {
    /// Rises only when a field is removed or changes its meaning.
    #[schemars(extend("const" = SCHEMA_VERSION))]
    schema_version: u32,
    /// False if a member could not be read or diffed.
    complete: bool,
    options: &'a Options,
    old: &'a WheelInfo,
    new: &'a WheelInfo,
    summary: &'a Summary,
    /// With --fold: the edits that recur, the most frequent first.
    #[serde(skip_serializing_if = "Option::is_none")]
    rewrites: Option<Vec<&'a Rewrite>>,
    /// With --fold: the version, line endings, RECORD, layout and the like, where they were folded.
    #[serde(skip_serializing_if = "Option::is_none")]
    noise: Option<Vec<&'a Rewrite>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    metadata: Option<&'a Metadata>,
    #[serde(skip_serializing_if = "Option::is_none")]
    api: Option<&'a Api>,
    /// The functions, classes and modules that changed: changed code first, and tests last.
    #[serde(skip_serializing_if = "Option::is_none")]
    definitions: Option<&'a [Definition]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    findings: Option<&'a [Finding]>,
    /// What worked in the old wheel and doesn't in the new, the most serious first.
    #[serde(skip_serializing_if = "Option::is_none")]
    regressions: Option<&'a [Finding]>,
    /// With a user: the affected places in its code, the worst first.
    #[serde(skip_serializing_if = "Option::is_none")]
    uses: Option<&'a [Use]>,
    /// With a user: how much of its code was checked.
    #[serde(skip_serializing_if = "Option::is_none")]
    use_summary: Option<&'a UseSummary>,
    /// One for each gate that was asked for.
    gates: &'a [GateResult],
    /// Also the errors that have no row to carry them.
    warnings: Vec<&'a Problem>,
    /// The changed files in path order, with the dist-info folder last.
    // Always None when serialised: the files are streamed after the rest.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Vec<JsonFile>")]
    files: Option<()>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "File")]
struct JsonFile<'a> {
    #[serde(flatten)]
    row: &'a FileChange,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Vec<JsonHunk>")]
    hunks: Option<Vec<JsonHunk<'a>>>,
}

/// One `@@` block, with the numbers of its `@@` line.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Hunk")]
struct JsonHunk<'a> {
    old_start: u32,
    old_lines: u32,
    new_start: u32,
    new_lines: u32,
    /// Git's function context, or "". With the definitions, the one that has the first change.
    section: &'a str,
    /// Each line with its sign and without its final newline. Invalid UTF-8 appears as \xNN.
    #[schemars(with = "Vec<String>")]
    lines: JsonLines<'a>,
    /// With --fold: the indices in `lines` of those that are folded, if any are.
    #[serde(skip_serializing_if = "Vec::is_empty", default)]
    folded: Vec<usize>,
}

/// One pair among many.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "whldiff pair")]
struct JsonOutcome<'a> {
    #[schemars(extend("const" = SCHEMA_VERSION))]
    schema_version: u32,
    #[serde(flatten)]
    outcome: &'a Outcome,
    /// Only if there are gates and no report, which otherwise holds them.
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    gates: &'a [GateResult],
    /// Null if the pair was not compared.
    // Last and always None when serialised: a report is streamed in place of the null.
    report: Option<JsonReport<'a>>,
}

pub fn schema(format: Format, is_series: bool) -> serde_json::Value {
    let generator = SchemaSettings::draft2020_12().for_serialize().into_generator();
    let schema = match (format, is_series) {
        (Format::Json, true) => generator.into_root_schema_for::<Vec<JsonOutcome>>(),
        (Format::Ndjson, _) | (_, true) => generator.into_root_schema_for::<JsonOutcome>(),
        _ => generator.into_root_schema_for::<JsonReport>(),
    };
    schema.to_value()
}

pub fn write_outcome(
    outcome: &Outcome,
    gates: &[GateResult],
    compared: Option<(&Report, &dyn HunkSource)>,
    out: &mut dyn std::io::Write,
) -> Result<()> {
    let gates = if compared.is_none() { gates } else { &[] };
    let whole = to_json(
        Vec::new(),
        &JsonOutcome { schema_version: SCHEMA_VERSION, outcome, gates, report: None },
    )?;
    let Some((report, source)) = compared else {
        return out.write_all(&whole).map_err(Error::from_writer);
    };
    let mut out = Emitter { report, source, out };
    out.write(&whole[..whole.len() - "null}".len()])?;
    write(&mut out)?;
    out.write("}")
}

pub fn write(out: &mut Emitter) -> Result<()> {
    let report = out.report;
    let mut head = to_json(Vec::new(), &JsonReport::of(report))?;
    let with_hunks = report.options.shows(Section::Hunks);
    if !with_hunks && !report.options.shows(Section::Files) {
        return out.write(head);
    }

    head.pop();
    head.extend_from_slice(b",\"files\":[");
    out.write(head)?;
    let element = |index: usize, row: &FileChange, diff: Option<&FileDiff>| {
        let hunks = diff.map(|diff| diff.hunks().map(JsonHunk::of).collect());
        to_json(if index == 0 { Vec::new() } else { vec![b','] }, &JsonFile { row, hunks })
    };
    if with_hunks {
        out.each_file(|_| true, |index, row, diff| element(index, row, Some(diff)))?;
    } else {
        for (index, row) in report.files.iter().enumerate() {
            out.write(element(index, row, None)?)?;
        }
    }
    out.write("]}")
}

fn to_json(mut buffer: Vec<u8>, value: &impl Serialize) -> Result<Vec<u8>> {
    serde_json::to_writer(&mut buffer, value).map_err(|error| Error::from_writer(error.into()))?;
    Ok(buffer)
}

impl<'a> JsonReport<'a> {
    fn of(report: &'a Report) -> Self {
        let folded = |noise: bool| {
            let rewrites = report.rewrites.as_ref()?;
            Some(rewrites.iter().filter(|rewrite| rewrite.kind.is_noise() == noise).collect())
        };
        Self {
            schema_version: SCHEMA_VERSION,
            complete: report.is_complete(),
            options: &report.options,
            old: &report.old,
            new: &report.new,
            summary: &report.summary,
            rewrites: folded(false),
            noise: folded(true),
            metadata: report.shown_metadata(),
            api: report.shown_api(),
            definitions: report.shown_definitions(),
            findings: report.shown_findings(),
            regressions: report.shown_regressions(),
            uses: report.shown_uses().map(|(uses, _)| uses),
            use_summary: report.shown_uses().map(|(_, summary)| summary),
            gates: &report.gates,
            warnings: report.warnings.iter().chain(&report.unread).collect(),
            files: None,
        }
    }
}

impl<'a> JsonHunk<'a> {
    fn of(hunk: Hunk<'a>) -> Self {
        let mut folded = Vec::new();
        let mut place = 0;
        for line in &hunk.lines {
            if line.folded {
                folded.push(place);
            }
            // The note of a missing newline is an element of its own.
            place += if line.missing_newline { 2 } else { 1 };
        }
        let Hunk { old_start, old_lines, new_start, new_lines, section, lines } = hunk;
        Self {
            old_start,
            old_lines,
            new_start,
            new_lines,
            section,
            lines: JsonLines(lines),
            folded,
        }
    }
}

struct JsonLines<'a>(Vec<Line<'a>>);

impl Serialize for JsonLines<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(None)?;
        for line in &self.0 {
            list.serialize_element(&format_args!(
                "{}{}",
                char::from(line.kind.sign()),
                escape::utf8(line.text)
            ))?;
            if line.missing_newline {
                list.serialize_element(labels::NO_NEWLINE)?;
            }
        }
        list.end()
    }
}
