//! A file that an index, a folder or a URL offers.

use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use url::Url;

use super::urls::without_credentials;
use crate::packaging::{hasher, hex};

/// Its serialised form is part of the cache's layout.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Link {
    pub filename: String,
    /// Stored apart, and only if it is plain, since a URL can hold a password or a signed token.
    #[serde(skip)]
    pub url: Option<Url>,
    pub cache_key: String,
    pub checksum: Option<Checksum>,
    /// If a lock file lists hashes, the file must have one of them.
    #[serde(skip)]
    pub pinned_hashes: std::collections::BTreeSet<String>,
    /// `None` unless an index listed it.
    pub yanked: Option<bool>,
    pub yank_reason: Option<String>,
    pub upload_time: Option<String>,
    /// `None` unless an index listed it, or if the cache is from before this was kept.
    #[serde(default)]
    pub has_provenance: Option<bool>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Checksum {
    pub algorithm: String,
    pub hex: String,
}

impl Checksum {
    /// As a lock writes it.
    pub fn spelled(&self) -> String {
        format!("{}:{}", self.algorithm, self.hex)
    }
}

/// A file name in the cache that gives nothing of `text` away.
pub fn cache_key(text: &str) -> String {
    hex(&Sha256::digest(text))
}

impl Link {
    /// The file name and any checksum come from the URL.
    pub fn to(url: Url) -> Self {
        let last_segment = url.path().rsplit('/').next().unwrap_or_default();
        let link = Self {
            filename: percent_decode_str(last_segment).decode_utf8_lossy().into_owned(),
            cache_key: cache_key(without_credentials(&url).as_str()),
            ..Self::default()
        };
        let fragment =
            url.fragment().unwrap_or_default().split('&').filter_map(|part| part.split_once('='));
        Self { url: Some(url.clone()), ..link.with_checksums(fragment) }
    }

    /// Takes the best of the hashes offered, if any is of a known kind.
    pub fn with_checksums<'a>(mut self, offered: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        let checksums = offered.map(|(algorithm, hex)| Checksum {
            algorithm: algorithm.to_lowercase(),
            hex: hex.to_lowercase(),
        });
        let known = checksums
            .filter_map(|checksum| Some((hasher(&checksum.algorithm)?.output_size(), checksum)));
        if let Some((_, checksum)) =
            known.max_by_key(|(size, checksum)| (checksum.algorithm == "sha256", *size))
        {
            // The same bytes are then one entry, whichever mirror they came from.
            self.cache_key = cache_key(&format!("{}:{}", checksum.algorithm, checksum.hex));
            self.checksum = Some(checksum);
        }
        self
    }

    pub fn is_yanked(&self) -> bool {
        self.yanked == Some(true)
    }
}
