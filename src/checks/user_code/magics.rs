//! IPython's own syntax in a cell: magics, shell commands and requests for help.
//!
//! Each such line gives way to the Python that it runs, so that all code keeps its line. What an
//! unknown magic is given is taken for Python. If that doesn't parse, the cell is reported.

use std::sync::LazyLock;

use regex::Regex;

use crate::python::{self, ModuleName};
use crate::text::is_among;

/// The magics that run their line as Python, and the letters of their options that take a value.
const RUNNERS: [(&str, &str); 4] =
    [("time", ""), ("timeit", "nrpv"), ("prun", "DlsT"), ("debug", "b")];

/// Cell magics whose cell is in another language.
const OTHER_CELLS: &str = "! HTML R SVG bash bigquery cmd dot html javascript js julia latex \
    markdown md mermaid octave perl powershell r ruby scala sh shell sql svg sx system";

/// Line magics that take names, paths or settings, but no code.
const OTHER_LINES: &str = "aimport alias alias_magic autoawait autocall automagic autoreload \
    autosave bookmark cat cd clear colors conda cp dirs dotenv ed edit env gui hist history less \
    ll load load_ext loadpy logstart ls lsmagic mamba matplotlib micromamba mkdir more mv \
    notebook page pdb pdef pdoc pfile pinfo pinfo2 pip popd precision psearch psource pushd pwd \
    pycat pylab reload_ext reset reset_selective rm rmdir run save sc set_env store tensorboard \
    unload_ext uv watermark who who_ls whos xdel xmode";

/// A line for IPython: a magic, a shell command or a request for help, perhaps with a target.
static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
    let escape =
        r"^([ \t]*)([\w., ]+=[ \t]*)?(?:%{1,2}([A-Za-z]\w*)[ \t]*(.*)|![^=]|\?|%*[\w.*]+\?+\s*$)";
    Regex::new(escape).expect("the pattern is valid")
});

/// A word of a magic's line, with the blanks after it.
static WORD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"^(?:"[^"]*"|'[^']*'|\S)+\s*"#).expect("the pattern is valid"));

/// IPython evaluates what a command has in braces.
static BRACES: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{([^{}#]+)\}").expect("the pattern is valid"));

/// Why the text is not Python, in words that follow its name.
pub fn fault(text: &str) -> Option<String> {
    let unnamed = ModuleName { dotted: String::new(), is_package: false };
    python::parse(text.as_bytes(), &unnamed, |_| ()).err()
}

/// The cell with as many lines, and only Python on them.
pub fn python_of(cell: &str) -> String {
    // IPython takes the first line's indentation off the whole cell.
    let first = cell.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    let margin = &first[..first.len() - first.trim_start().len()];
    let mut lines = cell.lines().map(|line| line.strip_prefix(margin).unwrap_or(line));
    let mut python = String::new();
    // A cell magic comes before any code, but can follow another.
    let mut is_at_top = true;
    while let Some(line) = lines.next() {
        if is_at_top && starts_other_language(line) {
            return python + &"\n".repeat(1 + lines.count());
        }
        let text = line.trim_start();
        is_at_top &= text.is_empty() || text.starts_with('#') || text.starts_with("%%");
        if !ESCAPE.is_match(line) && !is_bare_magic(line) {
            python.extend([line, "\n"]);
            continue;
        }
        let (mut whole, mut count) = (line.to_owned(), 1);
        while whole.ends_with('\\') {
            whole.pop();
            let Some(next) = lines.next() else { break };
            whole.extend([" ", next]);
            count += 1;
        }
        if !ESCAPE.is_match(line) {
            whole.insert(0, '%');
        }
        python.extend([statement_of(&whole), "\n".repeat(count)]);
    }
    python
}

fn starts_other_language(line: &str) -> bool {
    let mut words = line.split_whitespace();
    match words.next().unwrap_or_default() {
        "%%script" => !words.any(|word| word.contains("python") || word.contains("pypy")),
        "%%writefile" | "%%file" => !words.any(|it| it.trim_matches(['"', '\'']).ends_with(".py")),
        // Databricks marks a cell's language with one `%`.
        "%md" | "%r" | "%scala" | "%sh" | "%sql" if words.next().is_none() => true,
        word => word.strip_prefix("%%").is_some_and(|name| is_among(OTHER_CELLS, name)),
    }
}

/// IPython also takes a magic without its `%`, as in `pip install a`.
fn is_bare_magic(line: &str) -> bool {
    let Some((name, rest)) = line.split_once(' ') else { return false };
    let is_magic = is_among(OTHER_LINES, name) || RUNNERS.iter().any(|(own, _)| *own == name);
    // Python can go on over several lines, so one that opens a bracket or assigns is left alone.
    let goes_on = line.trim_end().ends_with(['(', '[', '{', ',']);
    let assigns = rest.split_whitespace().next().is_some_and(|word| word.ends_with('='));
    is_magic && !goes_on && !assigns && !rest.starts_with('=') && fault(line).is_some()
}

/// The Python that one line of IPython's runs.
fn statement_of(line: &str) -> String {
    let (mut start, mut code, mut end) = (String::new(), line, String::new());
    // A runner can run another magic, as in `%time files = !ls`.
    while let Some(escape) = ESCAPE.captures(code) {
        let [indent, target, magic, rest] =
            [1, 2, 3, 4].map(|group| escape.get(group).map_or("", |found| found.as_str()));
        start += indent;
        let is_of_cell = code.trim_start().starts_with("%%");
        let Some(statement) = code_after(magic, rest, is_of_cell) else {
            let fields = BRACES.captures_iter(code).map(|field| format!("({}); ", &field[1]));
            start.extend(fields.filter(|expression| fault(expression).is_none()));
            return format!("{start}{target}None{end}");
        };
        // Only %time gives the statement's own value.
        if magic == "time" {
            start += target;
        } else if !target.is_empty() {
            end = format!("; {target}None");
        }
        code = statement;
    }
    format!("{start}{code}{end}")
}

/// What a magic may run as Python, of the rest of its line.
fn code_after<'a>(magic: &str, rest: &'a str, is_of_cell: bool) -> Option<&'a str> {
    let code = match RUNNERS.iter().find(|(name, _)| *name == magic) {
        Some((_, with_value)) => after_options(rest, with_value),
        None if is_among(OTHER_LINES, magic) || is_among(OTHER_CELLS, magic) => return None,
        // The line of a cell magic has its settings, and code only if something is called.
        None if is_of_cell && !rest.contains('(') => return None,
        // Plain words use no object of a package.
        None if !rest.contains(['(', '.', '[']) && !rest.contains("import ") => return None,
        None => rest,
    };
    Some(code).filter(|code| !code.is_empty() && !code.starts_with(['?', '#']))
}

/// As getopt reads them: `-qo`, `-n10`, `-qn 10`, and `--` for their end.
fn after_options<'a>(mut line: &'a str, with_value: &str) -> &'a str {
    let mut take_word = || {
        let (word, rest) = line.split_at(WORD.find(line).map_or(0, |word| word.end()));
        (std::mem::replace(&mut line, rest), word.trim_end())
    };
    loop {
        let (from_here, word) = take_word();
        let wants_value = match word.strip_prefix('-') {
            None => return from_here,
            Some("-") => return take_word().0,
            Some(long) if long.starts_with('-') => "--breakpoint".starts_with(word),
            // %time has no letters, so there a dash is a minus.
            Some(_) if with_value.is_empty() => return from_here,
            Some(letters) => {
                letters.find(|c| with_value.contains(c)).is_some_and(|at| at + 1 == letters.len())
            }
        };
        if wants_value {
            take_word();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_magic_gives_way_to_the_python_that_it_runs() {
        for (cell, expected) in [
            ("%timeit -n 10 -r3 -qo a.f()", "a.f()"),
            ("t = %timeit -qn 10 -- [a.f()]", "[a.f()]; t = None"),
            ("%timeit -n 1 \\\n  a.f()\nb", "a.f()\n\nb"),
            ("%prun -s time -T 'a b' a.f()", "a.f()"),
            ("%debug --breakpoint a.py:1 a.f()", "a.f()"),
            ("b = %time --no-raise-error -a.x", "b = -a.x"),
            ("%time %timeit a.f()\n%time b = !ls", "a.f()\nb = None"),
            ("timeit -n1 a.f()", "a.f()"),
            ("%%timeit -n 1 b = a.f()\nb.g()", "b = a.f()\nb.g()"),
            ("%%capture out\n%%bash\necho a.f", "None\n\n"),
            ("%%writefile b.py\na.f()", "None\na.f()"),
            ("%%writefile b.txt\na.f()", "\n"),
            ("%%script python3\na.f()", "None\na.f()"),
            ("%%unknown -o b.txt\na.f()", "None\na.f()"),
            ("%unknown a.f()\n%unknown on\n%timeit?", "a.f()\nNone\nNone"),
            ("!echo {a.f()} | awk '{print $1}'", "(a.f()); None"),
            ("%pwd\nenv += a.f()", "None\nenv += a.f()"),
        ] {
            assert_eq!(python_of(cell), format!("{expected}\n"), "{cell}");
        }
    }
}
