//! What a scan must work out, so that every output of a run can be served from it.

#[derive(Debug, Clone, Default)]
pub struct Goals {
    /// Rows for files as they are stored.
    pub stored_rows: bool,
    /// Rows that look inside opaque files, as `--deep` does.
    pub opened_rows: bool,
    pub fold_candidates: bool,
    /// The blocks of each changed Python file that has a row. They need the symbols too.
    pub definitions: bool,
    /// The SHA-256 of each changed file.
    pub hashes: bool,
    /// Git's similarity index, even for a rename by version.
    pub scores: bool,
    pub metadata: bool,
    /// The symbols of each module, which the API and the uses both need.
    pub symbols: bool,
    /// Whether the modules are only listed, since nothing will ask what is in them.
    pub skips_parsing: bool,
    pub api: bool,
    /// Globs of the dotted names that are not API.
    pub private: Vec<String>,
    pub uses: bool,
    pub findings: bool,
    /// What the code does, which the findings need and the regressions don't.
    pub behaviors: bool,
    /// They need the symbols and the facts of the findings, so those are set too.
    pub regressions: bool,
    pub context: u32,
    pub rename_threshold: Option<u8>,
    pub max_file_size: u64,
    /// Whether the process ends after this one pair.
    pub is_last_work: bool,
}

impl Goals {
    pub fn wants_rows(&self) -> bool {
        self.stored_rows || self.opened_rows
    }

    /// Frees what was learned, unless the process is about to end, which frees it far sooner.
    pub fn discard<T>(&self, learned: T) {
        if self.is_last_work {
            std::mem::forget(learned);
        }
    }
}
