//! Compiled Python that no source file explains.

use super::{Rule, Severity, Sighting, SnapshotFacts};

pub const RULE: Rule = Rule {
    id: "bytecode-without-source",
    severity: Severity::Medium,
    reason: "Bytecode runs like any module, but without its source it can't be reviewed.",
    is_only_news_in_update: false,
    look,
};

fn look(facts: &SnapshotFacts) -> Vec<Sighting> {
    let mut seen = Vec::new();
    let message = "This bytecode has no source in the wheel, so it can't be reviewed";
    for entry in facts.snapshot.installed() {
        if let Some(source) = source_of(&entry.name)
            && facts.snapshot.entry(&source).is_none()
        {
            let content = format!("{}:{:?}", entry.size, entry.fingerprint);
            seen.push(Sighting::new(&entry.name, content, message));
        }
    }
    seen
}

/// The name that the source would have, if this is the name of bytecode.
fn source_of(name: &str) -> Option<String> {
    let stem = name.strip_suffix(".pyc")?;
    let (folder, file) = stem.split_at(stem.rfind('/').map_or(0, |slash| slash + 1));
    Some(format!("{}{}.py", folder.trim_end_matches("__pycache__/"), file.split('.').next()?))
}
