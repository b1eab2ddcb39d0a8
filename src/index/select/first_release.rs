//! `--first-release`: a wheel against nothing, once it is sure that nothing came before it.

use std::io::Read;

use url::Url;

use super::project::Project;
use crate::error::{Error, Result};
use crate::index::Index;
use crate::index::cache::not_cached;
use crate::index::http::client::Failure;
use crate::index::lockfile::is_pypi;
use crate::index::page;
use crate::index::urls::shown;
use crate::pair::Pair;
use crate::report::Problem;
use crate::sides::snapshot::Snapshot;

/// Enough of an index's list of projects to tell it from another page.
const SAMPLE_SIZE: u64 = 64 << 10;

impl Index {
    /// `project` is what the indexes have of it, and `absence` says that no release is before it.
    pub(in crate::index) fn first_release(
        &self,
        mut wheel: Snapshot,
        project: Option<&Project>,
        absence: &Error,
    ) -> Result<Pair<Snapshot>> {
        match project {
            Some(project) => refuse_lower_version(&wheel, project)?,
            None => {
                let mut indexes = self.indexes_for(&wheel.info.name).into_iter();
                indexes.try_for_each(|index| self.confirm_index(index))?
            }
        }
        wheel.info.is_first_release = true;
        let message = format!(
            "{} is taken as a first release, so its metadata and API are not checked: {absence}",
            wheel.info.filename
        );
        wheel.warnings.push(Problem::new("first-release", message));
        Ok(Pair::new(Snapshot::nothing(&wheel.info.name), wheel))
    }

    /// A mistyped URL has no project either, so only an index can say that this one is new.
    fn confirm_index(&self, index: &Url) -> Result<()> {
        let mut root = index.clone();
        root.set_path(&format!("{}/", index.path().trim_end_matches('/')));
        let is_index = match root.to_file_path() {
            Ok(folder) if root.scheme() == "file" => folder.is_dir(),
            _ if is_pypi(root.as_str()) => true,
            _ if self.settings.offline => return Err(not_cached(&shown(&root))),
            _ => self.lists_projects(&root)?,
        };
        if is_index {
            return Ok(());
        }
        Err(Error::not_found(
            format!("{} lists no projects, so it can't confirm a first release", shown(index)),
            "check the index URL, which usually ends in /simple/; if that index serves no list, \
             pass --no-index and --find-links with an empty folder",
        ))
    }

    /// The root of an index links only to what is under it, to folders above it, or to files.
    fn lists_projects(&self, root: &Url) -> Result<bool> {
        let listed = self.client.get(root, &[("accept", page::ACCEPT)], |mut reply| {
            let mut sample = Vec::new();
            let mut body = reply.response.body_mut().as_reader().take(SAMPLE_SIZE);
            body.read_to_end(&mut sample).map_err(|error| Failure::of_transfer(root, error))?;
            drop(body);
            let content_type = reply.header("content-type").unwrap_or_default();
            if content_type.contains("json") {
                return Ok(content_type.contains("pypi.simple")
                    || sample.windows(10).any(|it| it == b"\"projects\""));
            }
            let here = reply.url.path();
            let belongs = |url: &Url| {
                let is_nested = url.path().starts_with(here) || here.starts_with(url.path());
                (url.origin() == reply.url.origin() && is_nested)
                    || [".whl", ".tar.gz"].iter().any(|end| url.path().ends_with(end))
            };
            let links = page::parse(&sample, content_type, &reply.url)?.links;
            let urls = || links.iter().filter_map(|link| link.url.as_ref());
            let is_below = |url: &Url| url.path().len() > here.len();
            let says_so = sample.trim_ascii().is_empty()
                || sample.windows(6).any(|word| word.eq_ignore_ascii_case(b"simple"));
            Ok(urls().all(belongs) && (urls().any(is_below) || says_so))
        })?;
        Ok(listed.unwrap_or(false))
    }
}

/// A wheel below every published version is a slip, unless it is itself the first of them.
fn refuse_lower_version(wheel: &Snapshot, project: &Project) -> Result<()> {
    let own = wheel.info.version.parse().ok().map(pep440_rs::Version::without_local);
    match project.first() {
        Some(first) if own != Some(first.version.clone().without_local()) => Err(Error::input(
            format!(
                "{} is no first release: {} {} is already published",
                wheel.info.filename, first.name, first.version
            ),
            "raise its version, or give the release to compare it with as NAME==VERSION",
        )),
        _ => Ok(()),
    }
}
