//! Flat rows with fixed columns, for dashboards. Columns are only ever added, at the end.

use serde::Serialize;
use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::options::Section;
use crate::packaging::allows_breaking;
use crate::render::Format;
use crate::render::summary::{Rank, Summary};
use crate::report::{
    Definition, DefinitionKind, DefinitionStatus, Effect, FileChange, FileKind, GateResult,
    Outcome, Report,
};
use crate::rule::Impact;
use crate::text::escape::visible;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RowKind {
    Releases,
    Files,
    Api,
    Dependencies,
    Findings,
    Regressions,
    Uses,
    Definitions,
}

/// One cell for each column.
pub type Row = Vec<Value>;

/// `#` marks an integer and `?` a boolean. Each name is also the field's in the JSON report.
const SHARED_COLUMNS: &str = "package old_version new_version error error_code";

impl RowKind {
    fn own_columns(self) -> &'static str {
        match self {
            Self::Releases => {
                "change upload_time #old_size #new_size #files_changed #additions #deletions #added #removed #modified #renamed \
                 #breaking #caution #high_findings #medium_findings #low_findings #new_dependencies required_bump actual_bump ?complete \
                 lock_change old_requires_python new_requires_python #prominent_breaking #api_added #deprecated #undecided \
                 #regressions #broken_uses tripped_gates ?breaks_semver"
            }
            Self::Files => {
                "path status old_path new_path kind ?binary #additions #deletions #folded_lines #old_size #new_size"
            }
            Self::Api => {
                "id rule impact object parameter old new message path #line ?prominent ?was_deprecated advice"
            }
            Self::Dependencies => "id change name extra old new old_marker new_marker",
            Self::Findings | Self::Regressions => "id rule severity path #line message",
            Self::Uses => "id effect user path #line #column object message advice",
            Self::Definitions => {
                "object kind change old_object aspects path #line old_path #old_line #additions #deletions"
            }
        }
    }

    /// Those that follow `verified`, which must keep its place.
    fn later_columns(self) -> &'static str {
        match self {
            Self::Releases => {
                "#python_additions #python_deletions #code_lines #functions_changed #functions_added #functions_removed"
            }
            Self::Api => "renamed_to",
            Self::Definitions => "used",
            _ => "",
        }
    }

    pub fn column_names(self) -> impl Iterator<Item = &'static str> {
        self.columns().map(|(name, _)| name)
    }

    /// Each name with its JSON type.
    fn columns(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let typed = |column: &'static str| match column.split_at(1) {
            ("#", name) => (name, "integer"),
            ("?", name) => (name, "boolean"),
            _ => (column, "string"),
        };
        let groups = [SHARED_COLUMNS, self.own_columns(), "?verified", self.later_columns()];
        groups.into_iter().flat_map(str::split_whitespace).map(typed)
    }

    /// What a report must hold to fill them.
    pub fn sections(self) -> &'static [Section] {
        match self {
            Self::Releases => &[
                Section::Metadata,
                Section::Api,
                Section::Findings,
                Section::Regressions,
                Section::Files,
            ],
            Self::Files => &[Section::Files],
            Self::Api => &[Section::Api],
            Self::Dependencies => &[Section::Metadata],
            Self::Findings => &[Section::Findings],
            Self::Regressions => &[Section::Regressions],
            Self::Uses => &[Section::Uses],
            Self::Definitions => &[Section::Definitions],
        }
    }

    pub fn schema(self) -> Value {
        json!({
            "$schema": "https://json-schema.org/draft/2020-12/schema",
            "title": "whldiff row",
            "type": "object",
            "properties": self.columns().map(|(name, kind)| (name, json!({"type": [kind, "null"]}))).collect::<Value>(),
            "required": self.column_names().collect::<Value>(),
        })
    }

    fn records(self, report: &Report) -> Vec<Value> {
        fn all<T: Serialize>(items: impl IntoIterator<Item = T>) -> Vec<Value> {
            items.into_iter().map(|item| json!(item)).collect()
        }
        match self {
            Self::Releases => vec![release(report)],
            Self::Files if report.is_of_added() && !report.new.is_first_release => Vec::new(),
            Self::Files => all(&report.files),
            Self::Api => all(report.api.iter().flat_map(|api| &api.changes)),
            Self::Dependencies => {
                all(report.metadata.iter().flat_map(|metadata| &metadata.dependencies))
            }
            Self::Findings => all(report.findings.iter().flatten()),
            Self::Regressions => all(report.regressions.iter().flatten()),
            Self::Uses => all(report.uses.iter().flatten()),
            Self::Definitions => all(report.definitions.iter().flatten().map(|definition| {
                let mut record = json!(definition);
                let aspects = definition.aspects.iter().map(|aspect| aspect.name());
                record["aspects"] = json!(Vec::from_iter(aspects).join(","));
                record
            })),
        }
    }

    /// A pair that failed gives one row of any kind, so that no dashboard loses it silently.
    pub fn rows(
        self,
        outcome: &Outcome,
        gates: &[GateResult],
        report: Option<&Report>,
    ) -> Vec<Row> {
        let records = match report {
            Some(report) => self.records(report),
            None if self == Self::Releases || outcome.error.is_some() => vec![json!({})],
            None => Vec::new(),
        };
        let mut pair = json!(outcome);
        pair["verified"] = json!(report.map(Report::is_verified));
        if !gates.is_empty() {
            let tripped = gates.iter().filter(|gate| gate.tripped).map(|gate| gate.name);
            pair["tripped_gates"] = json!(Vec::from_iter(tripped).join(","));
        }
        let error = |record: &Value| {
            if record["error"].is_null() { pair["error"].clone() } else { record["error"].clone() }
        };
        let cell = |record: &Value, name: &str| match name {
            "error" => error(record)["message"].clone(),
            "error_code" => error(record)["code"].clone(),
            "change" if self != Self::Releases => record[name].clone(),
            _ => pair.get(name).unwrap_or(&record[name]).clone(),
        };
        records
            .iter()
            .map(|record| self.columns().map(|(name, _)| cell(record, name)).collect())
            .collect()
    }
}

fn release(report: &Report) -> Value {
    let counts = Summary::of(&report.outcome(), Some(report)).counts;
    let mut record = json!({
        "upload_time": report.new.upload_time,
        "old_size": report.old.size,
        "new_size": report.new.size,
        "complete": report.is_complete(),
        "error": report.errors().next(),
    });
    // The columns of a section that wasn't computed stay null, which is not the same as 0.
    if let Some(api) = &report.api {
        // These count the `api` rows, where the summary counts a rename once.
        for (column, impact) in [
            ("breaking", Impact::Breaking),
            ("caution", Impact::Caution),
            ("deprecated", Impact::Deprecated),
            ("api_added", Impact::Added),
        ] {
            record[column] = json!(api.with_impact(impact).count());
        }
        record["required_bump"] = json!(api.required_bump);
        record["actual_bump"] = json!(api.actual_bump);
        let prominent = api.with_impact(Impact::Breaking).filter(|change| change.prominent);
        record["prominent_breaking"] = json!(prominent.count());
        record["undecided"] = json!(counts.of(Rank::Undecided));
        let has_breaks = api.with_impact(Impact::Breaking).next().is_some();
        record["breaks_semver"] = json!(has_breaks && !allows_breaking(report.versions()));
    }
    if report.findings.is_some() {
        record["high_findings"] = json!(counts.of(Rank::HighFindings));
        record["medium_findings"] = json!(counts.of(Rank::MediumFindings));
        record["low_findings"] = json!(counts.of(Rank::LowFindings));
    }
    if let Some(regressions) = &report.regressions {
        record["regressions"] = json!(regressions.len());
    }
    if let Some(uses) = &report.uses {
        let broken = uses.iter().filter(|used| used.effect == Effect::Breaks);
        record["broken_uses"] = json!(broken.count());
    }
    if let Some(metadata) = &report.metadata {
        record["old_requires_python"] = json!(metadata.requires_python.old);
        record["new_requires_python"] = json!(metadata.requires_python.new);
        record["new_dependencies"] = json!(counts.of(Rank::NewRequirements));
    }
    // An added or removed package lacks a side, and its files were not diffed.
    if report.is_one_sided() {
        record[if report.is_of_added() { "old_size" } else { "new_size" }] = Value::Null;
        return record;
    }
    for (name, total) in json!(report.summary).as_object().into_iter().flatten() {
        record[name] = total.clone();
    }
    count_python(report, &mut record);
    record
}

fn count_python(report: &Report, record: &mut Value) {
    let lines = |of: fn(&FileChange) -> u64| {
        json!(report.files.iter().filter(|it| it.kind == FileKind::Python).map(of).sum::<u64>())
    };
    record["python_additions"] = lines(|file| file.additions);
    record["python_deletions"] = lines(|file| file.deletions);
    if report.options.code_only {
        record["code_lines"] = lines(|file| file.additions + file.deletions - file.folded_lines);
    }
    if let Some(definitions) = &report.definitions {
        let functions = |is_counted: fn(&Definition) -> bool| {
            let all = definitions.iter().filter(|it| it.kind == DefinitionKind::Function);
            json!(all.filter(|it| is_counted(it)).count())
        };
        record["functions_changed"] = functions(Definition::changes_code);
        record["functions_added"] = functions(|it| it.change == DefinitionStatus::Added);
        record["functions_removed"] = functions(|it| it.change == DefinitionStatus::Removed);
    }
}

/// What a table starts with, even if it has no rows.
pub fn header(kind: RowKind, format: Format) -> Result<Vec<u8>> {
    match format {
        Format::Csv => to_csv([kind.column_names().map(str::to_owned).collect()]),
        _ => Ok(Vec::new()),
    }
}

pub fn encode(kind: RowKind, format: Format, rows: Vec<Row>) -> Result<Vec<u8>> {
    if format == Format::Csv { csv(rows) } else { Ok(ndjson(kind, rows)) }
}

fn ndjson(kind: RowKind, rows: Vec<Row>) -> Vec<u8> {
    let line = |row: Row| {
        let fields: Vec<String> = kind
            .columns()
            .zip(row)
            .map(|((name, _), value)| format!("\"{name}\":{value}"))
            .collect();
        format!("{{{}}}\n", fields.join(","))
    };
    rows.into_iter().map(line).collect::<String>().into()
}

fn csv(rows: Vec<Row>) -> Result<Vec<u8>> {
    let cell = |value: Value| match value {
        Value::Null => String::new(),
        // A spreadsheet would run it as a formula.
        Value::String(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => {
            format!("'{}", visible(&text))
        }
        Value::String(text) => visible(&text),
        other => other.to_string(),
    };
    to_csv(rows.into_iter().map(|row| row.into_iter().map(cell).collect()))
}

fn to_csv(rows: impl IntoIterator<Item = Vec<String>>) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(row).map_err(|error| Error::from_writer(error.into()))?;
    }
    writer.into_inner().map_err(|error| Error::from_writer(error.into_error()))
}
