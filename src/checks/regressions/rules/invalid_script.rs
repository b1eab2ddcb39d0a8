//! A command in `entry_points.txt` for which pip or uv refuses the whole wheel.

use super::{Evidence, Regression, Rule, Severity};
use crate::pair::Side;
use crate::report::code;

pub const RULE: Rule = Rule {
    id: "invalid-script",
    severity: Severity::High,
    reason: "An installer refuses the whole wheel, or writes a command that can't start.",
    find,
};

const INTERPRETERS: [&str; 7] =
    ["graalpy", "pypy", "pypy2", "pypy3", "python", "python3", "pythonw"];

fn find(evidence: &Evidence) -> Vec<Regression> {
    let path = evidence.snapshots.new.declaring_path("entry_points.txt");
    let mut found = Vec::new();
    for (key @ (group, name), (target, line)) in &evidence.declared.new.entry_points {
        let before = evidence.declared.old.entry_points.get(key);
        if matches!(&**group, "console_scripts" | "gui_scripts")
            && let Some(fault) = fault(name, target)
            && before.is_none_or(|(target, _)| self::fault(name, target).is_none())
        {
            let gist = format!("the command {} can't be installed", code(name));
            let message = format!("The command {} {fault}", code(&format!("{name} = {target}")));
            let lead = evidence.declared_at(Side::New, "entry_points.txt", *line);
            found.push(Regression::new(name, &path, gist, message).at(*line).shown_at(lead));
        }
    }
    found
}

/// What is wrong, by pip's `_raise_for_invalid_entrypoint` and uv's `uv-install-wheel`.
fn fault(name: &str, target: &str) -> Option<&'static str> {
    let (reference, extras) = target.split_once('[').unwrap_or((target, "]"));
    let Some((module, function)) = reference.split_once(':') else {
        return Some("names no function after a colon, so pip and uv refuse the wheel");
    };
    let is_dotted = |text: &str| {
        let is_letter = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-') || !c.is_ascii();
        !text.trim().is_empty() && text.trim().chars().all(|c| is_letter(c) || c == '.')
    };
    Some(if !is_dotted(module) || !is_dotted(function) || !extras.trim_end().ends_with(']') {
        "is not of the form `module:function`, so uv refuses the wheel"
    } else if module.contains('-') {
        "has a hyphen in its module, so pip refuses the wheel"
    } else if function.contains('-') {
        "has a hyphen in its function, so it can't start"
    } else if leaves_folder(name) {
        "is not inside the folder for scripts, so pip and uv refuse the wheel"
    } else if is_interpreter(&name.to_ascii_lowercase()) {
        "would replace the interpreter, so uv refuses the wheel"
    } else {
        return None;
    })
}

fn leaves_folder(name: &str) -> bool {
    let depth = name.split('/').try_fold(0_usize, |depth, part| match part {
        ".." => depth.checked_sub(1),
        "" | "." => Some(depth),
        _ => Some(depth + 1),
    });
    name.starts_with('/') || depth.is_none_or(|depth| depth == 0)
}

fn is_interpreter(name: &str) -> bool {
    let name = name.strip_suffix(".py").unwrap_or(name);
    let minor = name.strip_prefix("python3.").map(|it| it.strip_suffix('t').unwrap_or(it));
    let minor = minor.or_else(|| name.strip_prefix("pythonw3.")?.strip_suffix('t'));
    INTERPRETERS.contains(&name) || minor.is_some_and(|it| it.parse::<u8>().is_ok())
}
