//! A page's style and script, and the policy that allows those and nothing else.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sha2::{Digest, Sha256};

pub struct Assets {
    pub style: &'static str,
    pub script: &'static str,
    /// A page shown in a frame of this one, which inherits its policy.
    embeds: Option<&'static Assets>,
}

/// Joins files of templates/ as they are.
macro_rules! joined {
    ($($file:literal),*) => { concat!($(include_str!(concat!("../../../templates/", $file))),*) };
}

pub const REVIEW: Assets = Assets {
    style: joined!("base.css", "review/summary.css", "review/diff.css", "review/search-bar.css"),
    script: joined!(
        "base.js",
        "review/lines.js",
        "review/draw.js",
        "review/files.js",
        "review/gaps.js",
        "review/folds.js",
        "review/groups.js",
        "review/state.js",
        "review/filter.js",
        "review/tree.js",
        "review/scroll.js",
        "review/view.js",
        "review/navigate.js",
        "review/summary.js",
        "review/matches.js",
        "review/search.js",
        "review/search-bar.js",
        "review/copy.js",
        "review/keys.js",
        "review/page.js"
    ),
    embeds: None,
};

pub const OVERVIEW: Assets = Assets {
    style: joined!("base.css", "overview/page.css"),
    script: joined!("base.js", "overview/plots.js", "overview/page.js"),
    embeds: Some(&REVIEW),
};

impl Assets {
    pub fn policy(&self) -> String {
        let hashes = |text: fn(&Self) -> &str| {
            let hash =
                |assets| format!(" 'sha256-{}'", STANDARD.encode(Sha256::digest(text(assets))));
            match self.embeds {
                Some(embedded) => hash(self) + &hash(embedded),
                None => hash(self),
            }
        };
        let (styles, scripts) = (hashes(|assets| assets.style), hashes(|assets| assets.script));
        format!(
            "default-src 'none'; base-uri 'none'; form-action 'none'; style-src{styles}; script-src{scripts}"
        )
    }
}
