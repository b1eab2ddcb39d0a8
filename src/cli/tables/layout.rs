//! Which files a folder of tables gets, and which of those that are there may be replaced.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::cli::args::Args;
use crate::cli::{messages, values};
use crate::error::{Error, Result};
use crate::render::{Format, Output, RowKind};

/// More bytes than any header has.
const HEADER_SIZE: u64 = 4096;

pub struct Layout<'a> {
    pub folder: &'a Path,
    pub format: Format,
    pub tables: Vec<(RowKind, PathBuf)>,
    /// The place of the first table among the run's outputs.
    pub first_output: usize,
}

impl<'a> Layout<'a> {
    /// `None` if no `-o` names a folder.
    pub fn plan(args: &'a Args, first_output: usize) -> Result<Option<Self>> {
        let refuse = |message: &str, hint| Err(Error::usage(message, hint));
        let Some(folder) = args.folder() else {
            let hint = "name one with a slash at its end, as in `--rows releases -o tables/`";
            return if args.resume { refuse("--resume needs a folder", hint) } else { Ok(None) };
        };
        let format = args.default_format();
        if args.output.iter().any(|name| values::is_folder(name) && name != folder) {
            return refuse("-o names two folders", "keep one of them");
        }
        if args.rows.is_empty() || !matches!(format, Format::Ndjson | Format::Csv) {
            return refuse(
                &format!("-o {} is a folder, which takes only rows", folder.display()),
                "name a file, or ask for NDJSON or CSV tables, as in `--rows releases,api`",
            );
        }
        let kinds = values::ROWS.iter().filter(|(_, kind)| args.rows.contains(kind));
        let extension = if format == Format::Csv { "csv" } else { "ndjson" };
        let tables = kinds.map(|(name, kind)| (*kind, folder.join(name).with_extension(extension)));
        Ok(Some(Self { folder, format, tables: tables.collect(), first_output }))
    }

    pub fn files(&self) -> impl Iterator<Item = (&Path, Output)> {
        let output = |kind| Output { rows: Some(kind), ..Output::plain(self.format) };
        self.tables.iter().map(move |(kind, path)| (&**path, output(*kind)))
    }

    /// Refuses a file that holds something else, such as a table to which someone added a column.
    pub fn check_existing(&self) -> Result<()> {
        for (kind, path) in self.tables.iter().filter(|(_, path)| path.exists()) {
            let mut start = Vec::new();
            let read = |file: File| file.take(HEADER_SIZE).read_to_end(&mut start);
            if !path.is_file()
                || File::open(path).and_then(read).is_err()
                || !is_table(&start, *kind)
            {
                return Err(Error::usage(
                    format!("{} is not a table as whldiff writes it", path.display()),
                    "move it out of the folder, and whldiff will write its own",
                ));
            }
        }
        Ok(())
    }

    /// They would otherwise fall behind the rest unnoticed.
    pub fn warn_of_other_tables(&self) {
        for (name, _) in values::ROWS {
            for path in ["ndjson", "csv"].map(|end| self.folder.join(name).with_extension(end)) {
                if path.exists() && self.tables.iter().all(|(_, own)| *own != path) {
                    let path = path.display();
                    messages::warning(&format!(
                        "{path} was not updated, since --rows and --format don't ask for it"
                    ));
                }
            }
        }
    }
}

/// It may be cut short, lack the later columns, or have a spreadsheet's quotes and separators.
fn is_table(start: &[u8], kind: RowKind) -> bool {
    let text = encoding_rs::UTF_8.decode(start).0;
    let Some(line) = text.split(['\r', '\n']).find(|line| !line.is_empty()) else { return true };
    if line.starts_with(r#"{"package":"#) {
        return line.contains(r#""error_code":"#) || !line.ends_with('}');
    }
    let names = line.replace(['"', ',', ';', '\t', ' '], "");
    names.contains("error_code") && String::from_iter(kind.column_names()).starts_with(&names)
}
