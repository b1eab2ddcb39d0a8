//! What the positional arguments ask for.

use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};
use std::str::FromStr;

use pep440_rs::{Version, VersionSpecifier};

use super::project::Release;
use crate::error::{Error, Result};
use crate::index::link::Link;
use crate::index::lockfile::LockedPackage;
use crate::index::urls::location;
use crate::packaging::{WheelName, is_project_name, normalize_name};
use crate::pair::Pair;
use crate::text::redact::redact_path;

const ARCHIVE_EXTENSIONS: [&str; 9] =
    [".whl", ".zip", ".egg", ".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst", ".tgz", ".tar"];
/// Stands wherever a version can.
pub const LATEST: &str = "latest";
const FORMS: &str = "give two wheels, sdists or folders, as paths, URLs or NAME==VERSION, or give NAME OLD_VERSION NEW_VERSION; paths to show go after `--`";

/// Where one side of a comparison comes from.
#[derive(Clone)]
pub enum Origin {
    Path(PathBuf),
    Link(Link),
    /// A project, at this version or else its latest.
    Published(String, Option<VersionSpecifier>),
    Release(Release),
    Locked(LockedPackage),
    /// As the old side, the sdist of the new side's own release.
    OwnSdist,
    /// As the old side, the last earlier release that has a wheel for the new side's platform.
    OwnPlatform,
}

#[derive(Clone)]
pub struct Request {
    /// `None` means the release before `new`.
    pub old: Option<Origin>,
    pub new: Origin,
}

impl Request {
    pub fn parse(arguments: &[OsString]) -> Result<Self> {
        let origins =
            arguments.iter().map(|argument| Origin::parse(argument)).collect::<Result<Vec<_>>>()?;
        let words: Vec<String> =
            arguments.iter().map(|argument| argument.to_string_lossy().into_owned()).collect();
        let (old, new) = match (&origins[..], &words[..]) {
            ([Some(new)], _) => (None, new.clone()),
            ([Some(old), Some(new)], _) => (Some(old.clone()), new.clone()),
            ([None], [name]) => (None, Origin::published(name, None)?),
            ([None, None], [old, new]) if are_only_paths(old, new) => {
                (Some(Origin::Path(old.into())), Origin::Path(new.into()))
            }
            ([None, None], [name, range]) if is_project_name(name) && is_range(range) => {
                let message = format!("{range} is a range, not one version of {name}");
                return Err(Error::usage(message, "for each release in it, use --history"));
            }
            ([None, None], [name, version]) if version == LATEST => {
                (None, Origin::published(name, None)?)
            }
            ([None, None], [name, old]) => {
                (Some(Origin::published(name, Some(old))?), Origin::published(name, None)?)
            }
            ([None, None, None], [name, old, new]) => {
                (Some(Origin::published(name, Some(old))?), Origin::published(name, Some(new))?)
            }
            ([Some(old @ Origin::Published(name, _)), None], [_, new])
                if is_version(new) && !Path::new(new).exists() =>
            {
                (Some(old.clone()), Origin::published(name, Some(new))?)
            }
            ([None, None, Some(new)], [name, old, word]) if is_only_a_side(word) => {
                (Some(Origin::published(name, Some(old))?), new.clone())
            }
            (_, []) => {
                return Err(Error::usage("there is nothing to compare", FORMS));
            }
            _ => {
                let is_on_disk = |(origin, word): &(&Option<_>, &String)| {
                    origin.is_none() && words.len() == 2 && Path::new(word).exists()
                };
                let hint = match origins.iter().zip(&words).find(is_on_disk) {
                    Some((_, word)) => {
                        format!("write ./{word} for the path, or NAME==VERSION for a release")
                    }
                    None => FORMS.to_owned(),
                };
                let words: Vec<String> = words.iter().map(|word| redact_path(word)).collect();
                return Err(Error::usage(
                    format!("cannot tell what to compare from: {}", words.join(" ")),
                    hint,
                ));
            }
        };
        Ok(Self { old, new })
    }

    /// For `--source`: a wheel against the sdist of its own release.
    pub fn parse_source_check(arguments: &[OsString]) -> Result<Self> {
        let origins =
            arguments.iter().map(|argument| Origin::parse(argument)).collect::<Result<Vec<_>>>()?;
        let words: Vec<_> = arguments.iter().map(|argument| argument.to_string_lossy()).collect();
        let new = match (&origins[..], &words[..]) {
            ([None], [name]) => Origin::published(name, None)?,
            ([None, None], [name, version]) => Origin::published(name, Some(version))?,
            ([Some(new @ Origin::Published(..))], _) => new.clone(),
            ([Some(wheel)], _) if wheel.claim().is_some() => wheel.clone(),
            _ => {
                return Err(Error::usage(
                    "--source takes a project's name and perhaps a version, or one wheel",
                    "for source that you have, run `whldiff SOURCE WHEEL --sections findings`",
                ));
            }
        };
        Ok(Self { old: Some(Origin::OwnSdist), new })
    }

    /// Both paths, if no index is needed.
    pub fn as_paths(&self) -> Option<Pair<&Path>> {
        Pair::new(self.old.as_ref()?.path(), self.new.path()).both()
    }

    /// Whether a side is found by name, and not given as a path or a URL.
    pub fn asks_an_index(&self) -> bool {
        let is_given = |origin: &Origin| matches!(origin, Origin::Path(_) | Origin::Link(_));
        !(self.old.as_ref().is_some_and(is_given) && is_given(&self.new))
    }

    pub fn local_paths(&self) -> impl Iterator<Item = &Path> {
        self.old.iter().chain([&self.new]).filter_map(Origin::path)
    }
}

/// Whether two bare words are on disk, and can't be a name and a version number.
fn are_only_paths(old: &str, new: &str) -> bool {
    let is_release = new != LATEST && Origin::published(old, Some(new)).is_ok();
    !is_release && Path::new(old).exists() && Path::new(new).exists()
}

pub fn is_version(word: &str) -> bool {
    word == LATEST || Version::from_str(word).is_ok()
}

pub fn is_range(word: &str) -> bool {
    let is_end = |end: &str| end.is_empty() || is_version(end);
    word != ".." && word.split_once("..").is_some_and(|(from, to)| is_end(from) && is_end(to))
}

/// A word with a colon may be a mistyped URL, with a password.
fn shown(word: &str) -> String {
    if word.contains(':') { redact_path(word) } else { word.to_owned() }
}

fn is_archive(word: &str) -> bool {
    ARCHIVE_EXTENSIONS.iter().any(|extension| word.to_lowercase().ends_with(extension))
}

/// Whether it can't be a path inside a wheel, as `pkg/core` can.
pub fn is_only_a_side(word: &str) -> bool {
    let path = Path::new(word);
    let starts_outside = !matches!(path.components().next(), Some(Component::Normal(_)));
    (starts_outside && !path.is_file())
        || is_archive(word)
        || word.contains("://")
        || word.contains("==")
}

impl Origin {
    /// `None` for a bare word, which is a name or a version depending on its place.
    pub fn parse(argument: &OsStr) -> Result<Option<Self>> {
        let text = argument.to_string_lossy();
        // By spelling alone, so that a mistyped path never becomes a request to an index.
        let is_path =
            text.contains(['/', '\\']) || matches!(&*text, "." | "..") || is_archive(&text);
        if text.contains("://") {
            let url = location(&text)?;
            // A fragment can hold a hash, which only a link checks.
            if url.scheme() == "file"
                && url.fragment().is_none()
                && let Ok(path) = url.to_file_path()
            {
                return Ok(Some(Self::Path(path)));
            }
            return Ok(Some(Self::Link(Link::to(url))));
        }
        if is_path {
            return Ok(Some(Self::Path(argument.into())));
        }
        // Other tools pin with `NAME@1.0` or `NAME=1.0`, but a folder can have such a name too.
        let is_pin = |(name, version): &(&str, &str)| {
            is_project_name(name) && is_version(version) && !Path::new(argument).exists()
        };
        let loose_pin = || text.split_once(['@', '=']).filter(is_pin);
        match text.split_once("==").or_else(loose_pin) {
            Some((name, version)) => Ok(Some(Self::published(name, Some(version))?)),
            None => Ok(None),
        }
    }

    pub fn published(name: &str, version: Option<&str>) -> Result<Self> {
        // Extras choose dependencies, not another wheel.
        let name = name.split_once('[').map_or(name, |(name, _)| name).trim();
        if !is_project_name(name) {
            return Err(Error::usage(format!("{} is no project's name", shown(name)), FORMS));
        }
        let pin = |version: &str| {
            let invalid = |_| {
                Error::usage(
                    format!("{} is no version of {name}", shown(version)),
                    "write a version such as 2.31.0; for a file, write ./NAME",
                )
            };
            VersionSpecifier::from_str(&format!("=={}", version.trim())).map_err(invalid)
        };
        let version = version.filter(|version| *version != LATEST);
        Ok(Self::Published(normalize_name(name), version.map(pin).transpose()?))
    }

    /// The project and version that its spelling gives, before anything is opened.
    pub fn claim(&self) -> Option<(String, Option<String>)> {
        let filename = match self {
            Self::Published(name, pin) => {
                return Some((name.clone(), pin.as_ref().map(|pin| pin.version().to_string())));
            }
            Self::Path(path) => path.file_name()?.to_str()?,
            Self::Link(link) => &link.filename,
            Self::Release(_) | Self::Locked(_) | Self::OwnSdist | Self::OwnPlatform => return None,
        };
        WheelName::parse(filename).map(|wheel| (wheel.name, Some(wheel.version)))
    }

    pub(in crate::index) fn path(&self) -> Option<&Path> {
        match self {
            Self::Path(path) => Some(path),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::ErrorKind;

    fn parse(line: &str) -> Result<Request> {
        Request::parse(&line.split_whitespace().map(OsString::from).collect::<Vec<_>>())
    }

    fn describe(origin: Option<Origin>) -> String {
        match origin {
            None => "previous".into(),
            Some(Origin::Path(path)) => format!("path {}", path.display()),
            Some(Origin::Link(link)) => format!("link {}", link.filename),
            Some(Origin::Published(name, Some(pin))) => format!("{name}{pin}"),
            Some(Origin::Published(name, None)) => format!("latest {name}"),
            Some(_) => panic!("no argument means this"),
        }
    }

    #[test]
    fn arguments_are_told_apart_by_spelling() {
        for (line, old, new) in [
            ("A_b", "previous", "latest a-b"),
            ("a[x] 1", "a==1", "latest a"),
            ("a 1 2", "a==1", "a==2"),
            ("a 1 latest", "a==1", "latest a"),
            ("a latest", "previous", "latest a"),
            ("a==1 2", "a==1", "a==2"),
            ("a@1 a=v2", "a==1", "a==2"),
            ("a 1 .", "a==1", "path ."),
            ("a==1 b.WHL", "a==1", "path b.WHL"),
            ("./a https://example.org/b.whl", "path ./a", "link b.whl"),
        ] {
            let request = parse(line).unwrap();
            assert_eq!([request.old, Some(request.new)].map(describe), [old, new]);
        }
        for line in ["", "a 1 2 3", "a.whl 1", "a one", "a 1 a/b", "a==1 b", "a? 1"] {
            assert_eq!(parse(line).err().unwrap().kind(), ErrorKind::Usage, "{line}");
        }
    }
}
