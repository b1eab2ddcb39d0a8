//! RECORD: each member's name and hash.

use std::collections::HashMap;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use digest::DynDigest;

use super::paths::install_path;

#[derive(Debug, Default)]
pub struct Record {
    /// Each `algorithm=digest`, by install path.
    hashes: HashMap<String, String>,
}

impl Record {
    pub fn parse(bytes: &[u8]) -> Self {
        let mut reader =
            csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(bytes);
        let row = |row: csv::StringRecord| {
            let fields: Vec<&str> = row.iter().collect();
            // Some builders don't quote a name that holds a comma.
            let (name, [hash, _size]) = fields.split_last_chunk()?;
            Some((install_path(&name.join(",")).into_owned(), hash.trim().to_owned()))
        };
        Self { hashes: reader.records().flatten().filter_map(row).collect() }
    }

    /// The install path of each listed file, in no order.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.hashes.keys().map(String::as_str)
    }

    /// The algorithm and digest, if the member is listed with them.
    pub fn hash_of(&self, member: &str) -> Option<(&str, &str)> {
        self.hashes.get(&*install_path(member))?.split_once('=')
    }
}

/// Builders have written hex and padded base64, besides the URL-safe base64 that is specified.
pub fn spells_digest(written: &str, digest: &[u8]) -> bool {
    written.trim_end_matches('=').replace('+', "-").replace('/', "_")
        == URL_SAFE_NO_PAD.encode(digest)
        || written.eq_ignore_ascii_case(&hex(digest))
}

pub fn hex(bytes: &[u8]) -> String {
    let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect()
}

/// For the six kinds of hash that PEP 503 lists.
pub fn hasher(algorithm: &str) -> Option<Box<dyn DynDigest>> {
    Some(match algorithm {
        "md5" => Box::new(md5::Md5::default()),
        "sha1" => Box::new(sha1::Sha1::default()),
        "sha224" => Box::new(sha2::Sha224::default()),
        "sha256" => Box::new(sha2::Sha256::default()),
        "sha384" => Box::new(sha2::Sha384::default()),
        "sha512" => Box::new(sha2::Sha512::default()),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hashes_are_found_by_install_path() {
        let record = Record::parse(b"./a.py,sha256=x,1\nb,c.py,md5=y,2\nRECORD,,\n");
        assert_eq!(record.hash_of("a.py"), Some(("sha256", "x")));
        assert_eq!(record.hash_of("b,c.py"), Some(("md5", "y")));
        assert_eq!(record.hash_of("RECORD"), None);
    }

    #[test]
    fn a_digest_has_three_spellings() {
        let spells = |written| spells_digest(written, &[0xFB, 0xFF]);
        assert_eq!(["-_8", "+/8=", "FBff", "fbfe"].map(spells), [true, true, true, false]);
    }
}
