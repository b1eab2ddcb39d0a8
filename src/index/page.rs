//! A project's page of the simple API, in its JSON (PEP 691, 700) and HTML (PEP 503) forms.

use std::collections::BTreeMap;

use html5gum::{Token, Tokenizer};
use serde::Deserialize;
use serde_json::json;
use url::Url;

use super::link::{Link, cache_key};
use super::status::{Marker, Status};
use super::urls::shown;
use crate::error::{Error, ErrorKind, Result};
use crate::packaging::{normalize_name, sdist_rank};

pub const ACCEPT: &str = "application/vnd.pypi.simple.v1+json, application/vnd.pypi.simple.v1+html;q=0.2, text/html;q=0.01";

#[derive(Clone, Default)]
pub struct Page {
    pub links: Vec<Link>,
    pub status: Status,
    /// The server's name for this state of the page. With one, every link has its URL.
    pub etag: Option<String>,
    /// The error, if the server answered with a status that the settings take to mean "not here".
    pub denial: Option<Error>,
}

#[derive(Deserialize)]
struct JsonPage {
    #[serde(default)]
    meta: BTreeMap<String, serde_json::Value>,
    #[serde(default, rename = "project-status")]
    status: serde_json::Value,
    files: Vec<JsonFile>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct JsonFile {
    filename: String,
    url: String,
    hashes: Option<BTreeMap<String, String>>,
    yanked: Option<Yanked>,
    upload_time: Option<String>,
    size: Option<u64>,
    /// A URL, or null (PEP 740).
    #[serde(default)]
    provenance: serde_json::Value,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Yanked {
    Flag(bool),
    Reason(String),
}

/// `url` is where the page was found in the end, which relative links start from.
pub fn parse(body: &[u8], content_type: &str, url: &Url) -> Result<Page> {
    let media_type = content_type.split(';').next().unwrap_or_default();
    let mut page = if media_type.trim().ends_with("json") {
        parse_json(body, url)
    } else {
        parse_html(body, url)
    }?;
    // A server has no business naming files on this machine.
    let may_follow = |target: &Url| {
        matches!(target.scheme(), "http" | "https") || target.scheme() == url.scheme()
    };
    page.links.retain(|link| link.url.as_ref().is_some_and(may_follow));
    Ok(page)
}

/// Fails for a page such as a login form, which offers no files and isn't about `url` at all. An
/// index's empty page is blank, or names what was asked for.
pub fn check_empty(body: &[u8], page: &Page, url: &Url) -> Result<()> {
    let is_file =
        |link: &Link| link.filename.ends_with(".whl") || sdist_rank(&link.filename).is_some();
    if page.links.iter().any(is_file) || page.status != Status::default() || body.starts_with(b"{")
    {
        return Ok(());
    }
    let mut text = String::new();
    for Ok(token) in Tokenizer::new(body) {
        if let Token::String(words) = token {
            text += &String::from_utf8_lossy(&words);
        }
    }
    let asked = url.path_segments().and_then(|mut all| all.rfind(|it| !it.is_empty()));
    let text = normalize_name(text.trim());
    if text.is_empty() || asked.is_some_and(|asked| text.contains(&normalize_name(asked))) {
        return Ok(());
    }
    Err(not_an_index(url, "it offers no files, and may be a login page".to_owned()))
}

fn not_an_index(url: &Url, cause: String) -> Error {
    let kind = if url.scheme() == "file" { ErrorKind::Input } else { ErrorKind::Network };
    Error::new(
        kind,
        format!("{} is no page of a package index that can be read: {cause}", shown(url)),
        "check the index URL, which usually ends in /simple/",
    )
}

/// PEP 629: a client must stop at a major version that it doesn't know.
fn check_version(version: &str, url: &Url) -> Result<()> {
    match version.split('.').next() {
        Some("1") => Ok(()),
        _ => Err(not_an_index(url, format!("it has API version {version}, and only 1 is known"))),
    }
}

fn parse_json(body: &[u8], url: &Url) -> Result<Page> {
    let page: JsonPage =
        serde_json::from_slice(body).map_err(|error| not_an_index(url, error.to_string()))?;
    check_version(
        page.meta.get("api-version").and_then(|version| version.as_str()).unwrap_or("1"),
        url,
    )?;
    let link = |file: JsonFile| {
        let hashes =
            file.hashes.iter().flatten().map(|(algorithm, hex)| (algorithm.as_str(), hex.as_str()));
        let mut link = Link::to(url.join(&file.url).ok()?).with_checksums(hashes);
        if link.checksum.is_none() {
            // A private index can let a file be replaced, and then these are all that shows it.
            link.cache_key =
                cache_key(&json!([link.cache_key, file.size, file.upload_time]).to_string());
        }
        let (yanked, yank_reason) = match file.yanked {
            Some(Yanked::Reason(reason)) => (!reason.is_empty(), Some(reason)),
            Some(Yanked::Flag(yanked)) => (yanked, None),
            None => (false, None),
        };
        Some(Link {
            filename: file.filename,
            yanked: Some(yanked),
            yank_reason,
            upload_time: file.upload_time,
            has_provenance: Some(file.provenance.as_str().is_some_and(|url| !url.is_empty())),
            ..link
        })
    };
    // The key is `status` on PyPI, and `state` in some wordings of the standard.
    let marker = page.status["status"].as_str().or(page.status["state"].as_str());
    let status = Status {
        marker: Marker::named(marker.unwrap_or_default()),
        reason: page.status["reason"].as_str().map(str::to_owned),
    };
    Ok(Page { links: page.files.into_iter().filter_map(link).collect(), status, ..Page::default() })
}

fn parse_html(body: &[u8], url: &Url) -> Result<Page> {
    let mut base = None;
    let mut links = Vec::new();
    let mut status = Status::default();
    for Ok(token) in Tokenizer::new(&*encoding_rs::UTF_8.decode(body).0) {
        let Token::StartTag(tag) = token else { continue };
        let attribute = |name: &str| {
            tag.attributes
                .get(name.as_bytes())
                .map(|value| String::from_utf8_lossy(value).into_owned())
        };
        let target =
            attribute("href").and_then(|href| base.as_ref().unwrap_or(url).join(&href).ok());
        match (&tag.name[..], target) {
            (b"base", target) if base.is_none() => base = target,
            (b"meta", _) => {
                let content = attribute("content").unwrap_or_default();
                match attribute("name").as_deref() {
                    Some("pypi:repository-version") => check_version(&content, url)?,
                    Some("pypi:project-status") => status.marker = Marker::named(&content),
                    Some("pypi:project-status-reason") => status.reason = Some(content),
                    _ => {}
                }
            }
            (b"a", Some(target)) => {
                let reason = attribute("data-yanked");
                let (yanked, yank_reason) =
                    (Some(reason.is_some()), reason.filter(|reason| !reason.is_empty()));
                links.push(Link {
                    yanked,
                    yank_reason,
                    upload_time: attribute("data-upload-time"),
                    has_provenance: Some(
                        attribute("data-provenance").is_some_and(|url| !url.is_empty()),
                    ),
                    ..Link::to(target)
                });
            }
            _ => {}
        }
    }
    Ok(Page { links, status, ..Page::default() })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(body: &str, content_type: &str) -> Result<Page> {
        parse(body.as_bytes(), content_type, &"https://example.org/simple/a/".parse().unwrap())
    }

    #[test]
    fn both_forms_give_the_same_link_and_no_local_file() {
        let html =
            "<a href='../a-1.zip#sha256=AB' data-yanked='bad'></a><a href='file:///a-2.zip'></a>";
        let json = json!({"files": [
            {"filename": "a-1.zip", "url": "../a-1.zip", "hashes": {"md5": "cd", "sha256": "AB"}, "yanked": "bad"},
            {"filename": "a-2.zip", "url": "file:///a-2.zip"},
        ]});
        for page in
            [read(html, "text/html"), read(&json.to_string(), "application/json; charset=utf-8")]
        {
            let [link] = &page.unwrap().links[..] else { panic!("there should be one link") };
            assert_eq!(link.url.as_ref().unwrap().path(), "/simple/a-1.zip");
            assert_eq!(link.checksum.as_ref().unwrap().hex, "ab");
            assert_eq!((link.is_yanked(), link.yank_reason.as_deref()), (true, Some("bad")));
        }
    }

    #[test]
    fn an_unknown_major_version_is_refused() {
        let page = |version| {
            read(&format!("<meta name='pypi:repository-version' content='{version}'>"), "")
        };
        assert!(page("1.9").is_ok());
        assert_eq!(page("2.0").err().unwrap().kind(), ErrorKind::Network);
    }
}
