//! Why a file can't be read as a wheel or a source archive, in words that lead to the way out.

use std::io;
use std::path::Path;

use zip::result::ZipError;

use super::cursor::{Archive, Cursor};
use crate::error::{Error, ErrorKind};
use crate::limits;

#[derive(Debug)]
pub enum Refusal {
    Io(io::Error),
    Folder,
    NotSeekable,
    Empty,
    WebPage,
    LfsPointer,
    Sdist,
    Egg,
    NotZip,
    CutShort,
    NoDistInfo,
    Damaged(String),
    /// Different tools would unpack different files.
    Ambiguous(String),
    Encrypted(String),
    TooManyMembers(usize),
    TooLarge,
    NoFiles,
    NotTar,
    TarCutShort,
    TarTooLarge,
    /// A member of a tar archive that is no plain file, folder or link.
    SpecialMember(String),
}

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => Self::CutShort,
            _ => Self::Io(error),
        }
    }
}

impl From<ZipError> for Refusal {
    fn from(error: ZipError) -> Self {
        Self::Damaged(error.to_string())
    }
}

impl Refusal {
    /// Tells what a file is from its first bytes, once it has failed to open as a zip.
    pub fn of_non_zip(archive: &Archive, error: &ZipError) -> Self {
        let mut cursor = Cursor::new(archive, 0);
        let head = match cursor.slice(0, archive.size.min(512) as usize) {
            Ok(head) => head,
            Err(error) => return error.into(),
        };
        let is_tarball =
            [&b"\x1f\x8b"[..], b"BZh", b"\xfd7zXZ"].iter().any(|magic| head.starts_with(magic))
                || head.get(257..262) == Some(b"ustar");
        let text = encoding_rs::UTF_8.decode(head).0;
        match head {
            [] => Self::Empty,
            [b'P', b'K', ..] if has_end_record(archive) => Self::Damaged(error.to_string()),
            [b'P', b'K', ..] => Self::CutShort,
            _ if is_tarball => Self::Sdist,
            _ if text.trim_start().starts_with("version https://git-lfs") => Self::LfsPointer,
            _ if text.trim_start().starts_with('<') => Self::WebPage,
            _ => Self::NotZip,
        }
    }

    pub fn explain(self, path: &Path) -> Error {
        const DOWNLOAD: &str = "download it again";
        const GET_WHEEL: &str = "give a .whl file, such as one from `pip download --no-deps NAME`";
        const GET_SIDE: &str =
            "give a wheel, a folder, or a source tree as .zip, .tar, .tar.gz, .tar.bz2 or .tar.xz";
        const DISTRUST: &str = "don't install it; ask its publisher for a clean build";
        const LIST: &str =
            "no real package comes near that; list it with `python -m zipfile -l` or `tar -tf`";
        let kind = match &self {
            Self::Io(error) if error.kind() == io::ErrorKind::NotFound => ErrorKind::NotFound,
            _ => ErrorKind::Input,
        };
        let path = path.display();
        let (cause, hint): (String, String) = match self {
            Self::Io(error) if error.kind() == io::ErrorKind::NotFound => {
                ("does not exist".into(), "check the path".into())
            }
            Self::Io(error) => (format!("cannot be read: {error}"), "check the path and its permissions".into()),
            Self::Folder => (
                "is a folder, not a wheel".into(),
                format!("name a .whl file, or build one with `pip wheel --no-deps {path}`"),
            ),
            Self::NotSeekable => ("is a pipe or device, and a zip is read from its end".into(), "save it to a file first".into()),
            Self::Empty => ("is empty".into(), DOWNLOAD.into()),
            Self::WebPage => (
                "is a web page, not a wheel".into(),
                "the server probably sent an error or a login page; open it to see, then download the wheel again".into(),
            ),
            Self::LfsPointer => ("is a Git LFS pointer, not the wheel itself".into(), "run `git lfs pull`".into()),
            Self::Sdist => (
                "is named as a wheel, but is a source archive".into(),
                "give it back its own ending, such as .tar.gz or .zip".into(),
            ),
            Self::Egg => ("is an egg, not a wheel".into(), format!("convert it with `wheel convert {path}`")),
            Self::NotZip => ("is not a zip or tar archive".into(), GET_SIDE.into()),
            Self::CutShort => ("is cut short: the end of the zip is missing".into(), DOWNLOAD.into()),
            Self::NoDistInfo => ("is a zip but not a wheel: it has no .dist-info folder at its root".into(), GET_WHEEL.into()),
            Self::Damaged(why) => (format!("is damaged: {why}"), DOWNLOAD.into()),
            Self::Ambiguous(why) => (format!("could unpack differently in different installers: {why}"), DISTRUST.into()),
            Self::Encrypted(name) => (
                format!("holds an encrypted member, {name}"),
                "installers can't read it either; get a wheel without a password".into(),
            ),
            Self::TooManyMembers(count) => (format!("has {count} members, over the limit of {}", limits::MEMBERS), LIST.into()),
            Self::TooLarge => (format!("unpacks to more than the limit of {} GiB", limits::UNPACKED_SIZE >> 30), LIST.into()),
            Self::NoFiles => ("holds no files".into(), "check how it was made".into()),
            Self::NotTar => ("is compressed, but is not a tar archive".into(), GET_SIDE.into()),
            Self::TarCutShort => ("is cut short: the end of the archive is missing".into(), DOWNLOAD.into()),
            Self::TarTooLarge => (
                format!("unpacks to more than the limit of {} GiB for a tar archive", limits::TAR_SIZE >> 30),
                "if you trust it, unpack it and compare the folder".into(),
            ),
            Self::SpecialMember(name) => (
                format!("holds {name}, which is no plain file, folder or link"),
                "pack it again without devices, pipes and sparse files".into(),
            ),
        };
        Error::new(kind, format!("{path} {cause}"), hint)
    }
}

/// Whether the file ends as a zip without a comment does.
fn has_end_record(archive: &Archive) -> bool {
    let mut cursor = Cursor::new(archive, 0);
    cursor.slice(archive.size.saturating_sub(22), 4).is_ok_and(|magic| magic == b"PK\x05\x06")
}
