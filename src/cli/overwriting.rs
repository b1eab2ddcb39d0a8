//! Decides which files `-o` may replace: none that the run reads, under any of its names.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::args::Args;
use crate::checks::user_code::Users;
use crate::error::{Error, Result};
use crate::limits;
use crate::packaging::sdist_rank;
use crate::render::{Output, is_report};
use crate::sides::disk::{environment, installed};

/// Files that are looked for by name, in many folders.
#[rustfmt::skip]
const FOUND_BY_NAME: [&str; 8] = [
    ".gitignore", ".netrc", "_netrc", "RECORD", "pip.conf", "pip.ini", "pyproject.toml", "uv.toml",
];

/// Variables that name a file of settings or certificates.
#[rustfmt::skip]
const FILE_VARIABLES: [&str; 8] = [
    "CURL_CA_BUNDLE", "NETRC", "PIP_CERT", "PIP_CLIENT_CERT", "PIP_CONFIG_FILE",
    "REQUESTS_CA_BUNDLE", "SSL_CERT_FILE", "UV_CONFIG_FILE",
];

/// `inputs` are the files and folders that are compared, and the files that list them.
pub fn check(args: &Args, inputs: &[&Path], files: &[(&Path, Output)]) -> Result<()> {
    for (name, output) in files {
        let refuse =
            |why: &str, hint| Err(Error::usage(format!("-o {} {why}", name.display()), hint));
        // A device or a pipe has no content to lose.
        if let Some(real) = name.canonicalize().ok().filter(|real| real.is_file()) {
            let is_read = [name, &*real].into_iter().any(is_named_as_input)
                || files_read(args, inputs)?.iter().any(|input| is_same(input, &real))
                || (is_page_of_links(&real) && !holds_a_report(&real, output));
            if is_read {
                return refuse("would overwrite an input", "choose another name");
            }
            if is_in_a_side(&real, args, inputs) && !holds_a_report(&real, output) {
                let hint = "choose another name, or delete that file first";
                return refuse("would overwrite a file in a folder that is read", hint);
            }
        }
        if name.extension().is_some_and(|extension| extension == "whl") {
            return refuse(
                "names a wheel, but it is the report that goes there",
                "choose another name",
            );
        }
    }
    Ok(())
}

/// An index or a lock can lead to any archive on disk.
fn is_named_as_input(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    FOUND_BY_NAME.contains(&&*name)
        || name.ends_with(".whl")
        || sdist_rank(&name).is_some()
        || file.parent().is_some_and(|folder| folder.ends_with(".git"))
}

/// Settings and locks can name any such page for `--find-links`.
fn is_page_of_links(file: &Path) -> bool {
    let is_page = file.extension().is_some_and(|end| end == "html" || end == "htm");
    let links = |text: String| text.contains(".whl") || text.contains(".tar.gz");
    is_page && std::fs::read_to_string(file).is_ok_and(links)
}

fn files_read(args: &Args, inputs: &[&Path]) -> Result<Vec<PathBuf>> {
    let flags = args.index.flags();
    let mut files: Vec<PathBuf> = inputs.iter().map(PathBuf::from).collect();
    files.extend(args.review.settings_files.iter().chain(&args.review.used_by).cloned());
    files.extend(Users::open(&args.review.used_by)?.files_on_disk());
    files.extend(flags.cert);
    files.extend(flags.find_links.iter().map(|place| path_of(place)));
    files.extend(FILE_VARIABLES.iter().filter_map(std::env::var_os).map(PathBuf::from));
    // An installed copy has scripts and data outside its site-packages.
    for copy in inputs.iter().filter(|input| installed::is_named_by(input)) {
        let record = environment::record(copy).unwrap_or_default();
        files.extend(record.paths().map(|path| copy.join("..").join(path)));
    }
    Ok(files)
}

/// An index on disk counts too.
fn is_in_a_side(real: &Path, args: &Args, inputs: &[&Path]) -> bool {
    let flags = args.index.flags();
    let indexes = flags.index_url.iter().chain(&flags.extra_index_urls).map(|url| path_of(url));
    let folder_of = |input: &&Path| match installed::is_named_by(input) {
        true => input.join(".."),
        false => input.into(),
    };
    let mut folders = inputs.iter().map(folder_of).chain(indexes);
    folders.any(|folder| real.ancestors().any(|above| is_same(&folder, above)))
}

fn path_of(place: &str) -> PathBuf {
    url::Url::parse(place).ok().and_then(|url| url.to_file_path().ok()).unwrap_or(place.into())
}

fn holds_a_report(file: &Path, output: &Output) -> bool {
    let mut start = Vec::new();
    match File::open(file).and_then(|it| it.take(limits::METADATA_SIZE).read_to_end(&mut start)) {
        // A report with no rows is empty, but so are `__init__.py` and `py.typed`.
        Ok(0) => !file.extension().is_some_and(|end| end == "py" || end == "pyi" || end == "typed"),
        Ok(_) => is_report(&start, output),
        Err(_) => false,
    }
}

#[cfg(unix)]
fn is_same(one: &Path, other: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    // A list that comes on standard input can come from a file.
    let one = if one == "-" { Path::new("/dev/stdin") } else { one };
    let identity = |path: &Path| path.metadata().ok().map(|it| (it.dev(), it.ino()));
    identity(one).is_some_and(|one| Some(one) == identity(other))
}

#[cfg(not(unix))]
fn is_same(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| one == other)
}
