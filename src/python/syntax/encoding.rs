//! The text of a source file, by Python's rule for coding declarations (PEP 263).

use std::borrow::Cow;
use std::sync::LazyLock;

use encoding_rs::{Encoding, UTF_8};
use regex::bytes::Regex;

use crate::text::cut;

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

/// A comment on the first line, or on the second if the first holds no code.
static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
    let blank_line = r"[ \t\f]*(?:#[^\r\n]*)?(?:\r\n|\r|\n)";
    let comment = r"[ \t\f]*#[^\r\n]*?coding[:=][ \t]*([-\w.]+)";
    Regex::new(&format!("(?-u)^(?:{blank_line})??{comment}")).expect("the pattern is valid")
});

/// The error says why there is no text, in words that follow the file's name.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, String> {
    let unmarked = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes);
    let Some(declaration) = DECLARATION.captures(unmarked) else {
        return Ok(UTF_8.decode_without_bom_handling(unmarked).0);
    };
    let name = String::from_utf8_lossy(&declaration[1]);
    let refusal = |why| format!("declares the encoding {}, {why}", cut::middle(&name, 40));
    let Some(encoding) = named(&name) else { return Err(refusal("which can't be decoded here")) };
    if unmarked.len() < bytes.len() && encoding != UTF_8 {
        return Err(refusal("but starts with the byte-order mark of UTF-8"));
    }
    let text = encoding.decode_without_bom_handling_and_without_replacement(unmarked);
    text.ok_or_else(|| refusal("but its bytes are not in that encoding"))
}

/// Where the name of the encoding ends, in a text that declares one.
pub fn declared(text: &str) -> Option<usize> {
    DECLARATION.find(text.as_bytes()).map(|found| found.end())
}

/// Python spells some names differently from the Encoding Standard.
fn named(name: &str) -> Option<&'static Encoding> {
    let name = name.to_ascii_lowercase().replace('_', "-");
    let label = match name.as_str() {
        // Python drops an ending such as Emacs's `-unix` from these.
        name if name.starts_with("utf-8-") => "utf-8",
        name if name.starts_with("latin-1-") || name.starts_with("iso-8859-1-") => "latin1",
        "u8" | "utf" | "cp65001" => "utf-8",
        "iso-latin-1" | "latin" => "latin1",
        "latin-9" | "latin9" => "iso-8859-15",
        "cp874" => "windows-874",
        "cp932" | "shiftjis" => "shift-jis",
        "eucjp" | "ujis" => "euc-jp",
        "cp936" => "gbk",
        "cp949" | "euckr" => "euc-kr",
        "cp950" => "big5",
        "mac-roman" | "macroman" => "macintosh",
        "mac-cyrillic" => "x-mac-cyrillic",
        name => name,
    };
    let encoding = Encoding::for_label(label.replace("latin-", "latin").as_bytes())?;
    encoding.is_ascii_compatible().then_some(encoding)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_declaration_counts_only_in_a_comment_above_all_code() {
        for (head, is_declared) in [
            ("# coding: latin-1\n", true),
            ("#!/bin/python\r\n# -*- coding: Latin_1-unix -*-\r\n", true),
            ("\r # vim: set fileencoding=iso8859_15 :\r", true),
            ("# coding=cp1252\n# coding: utf-7\n", true),
            ("x = 1\n# coding: latin-1\n", false),
            ("\n\n# coding: latin-1\n", false),
            ("x = 1  # coding: latin-1\n", false),
        ] {
            let source = [head.as_bytes(), b"caf\xE9 = 1"].concat();
            assert_eq!(decode(&source).unwrap().ends_with("café = 1"), is_declared, "{head}");
        }
    }

    #[test]
    fn pythons_own_names_are_known() {
        for (name, bytes, text) in [
            ("U8", &b"\xC3\xA9"[..], "é"),
            ("eucjp", b"\xC9\xBD", "表"),
            ("euckr", b"\xB0\xA1", "가"),
            ("cp874", b"\xA1", "ก"),
            ("mac_cyrillic", b"\x80", "А"),
        ] {
            let source = [format!("# coding: {name}\n").as_bytes(), bytes].concat();
            assert!(decode(&source).unwrap().ends_with(text), "{name}");
        }
    }

    #[test]
    fn a_trailing_byte_is_no_backslash() {
        assert_eq!(decode(b"# coding: cp932\n'\x95\x5C'").unwrap(), "# coding: cp932\n'表'");
    }

    #[test]
    fn what_cannot_be_decoded_is_never_guessed() {
        for source in [
            &b"# coding: utf-7\n#+AAo-import os"[..],
            b"# coding: unicode_escape\n",
            b"# coding: utf-16\n",
            b"# coding: euc-jp\n'\xFF'",
            b"\xEF\xBB\xBF# coding: latin-1\n",
        ] {
            assert!(decode(source).unwrap_err().starts_with("declares the encoding"));
        }
    }
}
