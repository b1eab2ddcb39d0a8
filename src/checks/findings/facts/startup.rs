//! Code that Python runs at every start, whether or not the package is imported.

use sha2::{Digest, Sha256};

use super::excerpts::Excerpt;
use crate::packaging::{has_module_extension, hex};

/// Where Python's `splitlines` breaks.
const LINE_BREAKS: [char; 10] =
    ['\n', '\r', '\x0B', '\x0C', '\x1C', '\x1D', '\x1E', '\u{85}', '\u{2028}', '\u{2029}'];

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

#[derive(Debug, PartialEq, Eq)]
pub enum StartupCode {
    /// `sitecustomize` or `usercustomize`.
    Module { sha256: String },
    /// A line that is run: an import in a `.pth` file, or an entry point in a `.start` file.
    Line(Excerpt),
}

pub fn code_in(install_path: &str, bytes: &[u8]) -> Vec<StartupCode> {
    let lowercase = install_path.to_lowercase();
    let path = match lowercase.split_once("site-packages/") {
        // A wheel's data folder can reach the same place by its full path.
        Some((before, inside)) if before.contains(".data/data/") => inside,
        _ => &lowercase,
    };
    let root = path.split(['.', '/']).next();
    if has_module_extension(path) && matches!(root, Some("sitecustomize" | "usercustomize")) {
        return vec![StartupCode::Module { sha256: hex(&Sha256::digest(bytes)) }];
    }

    let mut found = Vec::new();
    let is_run = match path.rsplit_once('.') {
        _ if path.contains('/') => return found,
        Some((_, "pth")) => is_pth_code,
        Some((_, "start")) => is_entry_point,
        _ => return found,
    };
    let whole = encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n");
    for (text, line) in whole.split(LINE_BREAKS).zip(1..) {
        if is_run(text) {
            found.push(StartupCode::Line(Excerpt { line, text: text.trim().to_owned() }));
        }
    }
    found
}

fn is_pth_code(line: &str) -> bool {
    (line.starts_with("import ") || line.starts_with("import\t")) && !declares_namespace(line)
}

/// Python 3.15 calls what each such line of a `.start` file names (PEP 829).
fn is_entry_point(line: &str) -> bool {
    !line.trim().is_empty() && !line.trim().starts_with('#')
}

fn declares_namespace(line: &str) -> bool {
    let mut shape = String::new();
    for (index, piece) in line.split('\'').enumerate() {
        let is_quoted = index % 2 == 1;
        if !is_quoted {
            shape += &piece.replace(' ', "");
        } else if piece.starts_with("importlib.") {
            shape += &format!("'{piece}'");
        } else if piece.chars().all(|c| c.is_ascii_alphanumeric() || "_.".contains(c)) {
            shape.push('S');
        } else {
            shape.push('?');
        }
    }
    // The parts of the namespace are a tuple of any length.
    if let Some((before, parts)) = shape.split_once("*(S") {
        shape = format!("{before}*(S{}", parts.trim_start_matches(",S").trim_start_matches(','));
    }
    shape.contains("sys.modules")
        && shape.split(';').all(|statement| NAMESPACE_STATEMENTS.contains(&statement))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_import_line_of_a_top_level_pth_file_runs() {
        let text = b"../src\r\n# import a\x0cimport b\n";
        let run = [StartupCode::Line(Excerpt { line: 3, text: "import b".into() })];
        assert_eq!(code_in("x.PTH", text), run);
        assert_eq!(code_in("p-1.data/data/lib/site-packages/x.pth", text), run);
        assert_eq!(code_in("pkg/weights.pth", text), []);
    }
}
