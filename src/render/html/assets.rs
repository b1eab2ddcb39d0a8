//! A page's style and script, and the policy that allows those and nothing else.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sha2::{Digest, Sha256};

pub struct Assets {
    pub style: &'static str,
    pub script: &'static str,
}

/// Joins files of templates/ as they are.
macro_rules! joined {
    ($($file:literal),*) => { concat!($(include_str!(concat!("../../../templates/", $file))),*) };
}

pub const REVIEW: Assets = Assets {
    style: joined!("base.css", "review/summary.css", "review/diff.css"),
    script: joined!(
        "base.js",
        "review/lines.js",
        "review/draw.js",
        "review/tree.js",
        "review/page.js"
    ),
};

impl Assets {
    pub fn policy(&self) -> String {
        let hash = |text| format!("'sha256-{}'", STANDARD.encode(Sha256::digest(text)));
        format!(
            "default-src 'none'; base-uri 'none'; form-action 'none'; style-src {}; script-src {}",
            hash(self.style),
            hash(self.script)
        )
    }
}
