//! Code that Python runs at every start, whether or not the package is imported.

use sha2::{Digest, Sha256};

use super::{Rule, Sighting};
use crate::packaging::{hex, install_path};
use crate::rule::Severity;

pub const RULE: Rule = Rule {
    name: NAME,
    severity: Severity::High,
    read: Some(read),
    look: |facts| facts.read_by(NAME),
};
const NAME: &str = "startup-hook";

/// The statements of setuptools' namespace `.pth` files, without blanks and with `S` for each name.
const NAMESPACE_STATEMENTS: [&str; 17] = [
    "importsys,types,os",
    "has_mfs=sys.version_info>(3,5)",
    "p=os.path.join(sys._getframe(1).f_locals[S],*(S))",
    "importlib=has_mfsand__import__('importlib.util')",
    "importlib=__import__('importlib.util')",
    "has_mfsand__import__('importlib.machinery')",
    "__import__('importlib.machinery')",
    "m=has_mfsandsys.modules.setdefault(S,importlib.util.module_from_spec(importlib.machinery.PathFinder.find_spec(S,[os.path.dirname(p)])))",
    "m=sys.modules.setdefault(S,importlib.util.module_from_spec(importlib.machinery.PathFinder.find_spec(S,[os.path.dirname(p)])))",
    "m=morsys.modules.setdefault(S,types.ModuleType(S))",
    "m=mornothas_mfsandsys.modules.setdefault(S,types.ModuleType(S))",
    "ie=os.path.exists(os.path.join(p,S))",
    "m=notieandsys.modules.setdefault(S,types.ModuleType(S))",
    "mp=(mor[])andm.__dict__.setdefault(S,[])",
    "(pnotinmp)andmp.append(p)",
    "mandsetattr(sys.modules[S],S,m)",
    "",
];

fn read(name: &str, bytes: &[u8]) -> Vec<Sighting> {
    let path = install_path(name).to_lowercase();
    // A wheel's data folder can reach the same place by its full path.
    let path = path
        .split_once("site-packages/")
        .filter(|(before, _)| before.contains(".data/data/"))
        .map_or(&*path, |(_, rest)| rest);
    let is_module = matches!(path.rsplit('.').next(), Some("py" | "pyc" | "so" | "pyd"));
    if is_module && matches!(path.split(['.', '/']).next(), Some("sitecustomize" | "usercustomize"))
    {
        return vec![Sighting::new(
            name,
            hex(&Sha256::digest(bytes)),
            "Python imports this module at every start, in every program",
        )];
    }
    if path.contains('/') || !path.ends_with(".pth") {
        return Vec::new();
    }
    let text = encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n");
    // Python's `splitlines` also breaks at these.
    let lines = text
        .split([
            '\n', '\r', '\x0B', '\x0C', '\x1C', '\x1D', '\x1E', '\u{85}', '\u{2028}', '\u{2029}',
        ])
        .zip(1..);
    let code = lines.filter(|(line, _)| {
        (line.starts_with("import ") || line.starts_with("import\t")) && !declares_namespace(line)
    });
    code.map(|(line, number)| {
        Sighting::new(
            name,
            line.trim(),
            "Python runs this line at every start, even if the package is never imported",
        )
        .at(number)
    })
    .collect()
}

fn declares_namespace(line: &str) -> bool {
    let shape = |(piece, is_quoted): (&str, bool)| match is_quoted {
        true if piece.starts_with("importlib.") => format!("'{piece}'"),
        true if piece.chars().all(|c| c.is_ascii_alphanumeric() || "_.".contains(c)) => {
            "S".to_owned()
        }
        true => "?".to_owned(),
        false => piece.replace(' ', ""),
    };
    let mut shape: String =
        line.split('\'').zip([false, true].into_iter().cycle()).map(shape).collect();
    // The parts of the namespace are a tuple of any length.
    if let Some((before, parts)) = shape.split_once("*(S") {
        shape = format!("{before}*(S{}", parts.trim_start_matches(",S").trim_start_matches(','));
    }
    shape.contains("sys.modules")
        && shape.split(';').all(|statement| NAMESPACE_STATEMENTS.contains(&statement))
}
