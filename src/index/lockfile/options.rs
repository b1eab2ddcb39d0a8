//! The options on a line of a requirements file. Pip splits them as a shell does, and gives the
//! words to `optparse`.

/// Each option that pip takes in a file, with its letter if it has one.
const WITH_VALUE: [(&str, Option<char>); 15] = [
    ("--all-releases", None),
    ("--config-settings", Some('C')),
    ("--constraint", Some('c')),
    ("--editable", Some('e')),
    ("--extra-index-url", None),
    ("--find-links", Some('f')),
    ("--hash", None),
    ("--index-url", Some('i')),
    ("--no-binary", None),
    ("--only-binary", None),
    ("--only-final", None),
    ("--pypi-url", None),
    ("--requirement", Some('r')),
    ("--trusted-host", None),
    ("--use-feature", None),
];
const WITHOUT_VALUE: [&str; 5] =
    ["--no-index", "--no-require-hashes", "--pre", "--prefer-binary", "--require-hashes"];
/// Pip has dropped these, but an old side can still have them. Each takes a value.
const DROPPED: [&str; 2] = ["--global-option", "--install-option"];
/// As in uv, their path can hold spaces without quotes, like `wheels - Copy`.
const WITH_PATH: [&str; 4] = ["--constraint", "--editable", "--find-links", "--requirement"];

/// What comes before a line's options, and the rest.
pub fn split(line: &str) -> (&str, &str) {
    let (mut quote, mut previous) = (None, ' ');
    for (at, c) in line.char_indices() {
        match (c, quote) {
            (_, Some(open)) if c == open => quote = None,
            ('"' | '\'', None) if previous.is_whitespace() || previous == '=' => quote = Some(c),
            // A dash on its own is part of a path.
            ('-', None) if previous.is_whitespace() && !line[at..].starts_with("- ") => {
                return (line[..at].trim(), &line[at..]);
            }
            _ => {}
        }
        previous = c;
    }
    (line, "")
}

/// Each option by its long name, with its value. The error's words follow the line's place.
pub fn parse(text: &str) -> Result<Vec<(&'static str, String)>, String> {
    let mut options: Vec<(&str, String)> = Vec::new();
    let mut words = words(text)?.into_iter();
    while let Some(word) = words.next().filter(|word| word != "--") {
        if !word.starts_with('-') || word == "-" {
            // Pip passes over a word that belongs to no option.
            if let Some((_, path)) = options.last_mut().filter(|(it, _)| WITH_PATH.contains(it)) {
                path.extend([" ", &word]);
            }
            continue;
        }
        let (typed, attached) = if word.starts_with("--") {
            word.split_once('=').map_or((&*word, None), |(name, value)| (name, Some(value)))
        } else {
            let (letter, rest) = word.split_at(word.ceil_char_boundary(2));
            (letter, Some(rest).filter(|rest| !rest.is_empty()))
        };
        let name = long_name(typed)?;
        let value = match (WITHOUT_VALUE.contains(&name), attached) {
            (true, None) => String::new(),
            (true, Some(_)) => return Err(format!("gives a value to {name}, which takes none")),
            (false, Some(value)) => value.to_owned(),
            (false, None) => words.next().ok_or_else(|| format!("gives {name} no value"))?,
        };
        options.push((name, value));
    }
    Ok(options)
}

/// Any start of a long name will do, if no other option starts that way.
fn long_name(typed: &str) -> Result<&'static str, String> {
    let all = || WITH_VALUE.iter().map(|(name, _)| *name).chain(WITHOUT_VALUE);
    let letter = typed.chars().nth(1);
    let by_letter = WITH_VALUE.iter().find(|(_, own)| *own == letter).map(|(name, _)| *name);
    if let Some(name) = by_letter.or_else(|| all().chain(DROPPED).find(|name| *name == typed)) {
        return Ok(name);
    }
    match Vec::from_iter(all().filter(|name| name.starts_with(typed)))[..] {
        [only] => Ok(only),
        [first, second, ..] => Err(format!("has {typed}, which could be {first} or {second}")),
        [] => {
            // Without its `=`, an option can run into a URL that holds a password.
            let is_in_name = |c: &char| c.is_alphanumeric() || "-_".contains(*c);
            let name: String = typed.chars().take_while(is_in_name).collect();
            let more = if name == typed { "" } else { "…" };
            Err(format!("has the unknown option {name}{more}"))
        }
    }
}

/// A backslash escapes only a space or a quote, so that a Windows path stays whole.
fn words(text: &str) -> Result<Vec<String>, String> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match (c, quote) {
            (_, Some(open)) if c == open => quote = None,
            ('"' | '\'', None) => {
                quote = Some(c);
                word.get_or_insert_default();
            }
            ('\\', None | Some('"')) => {
                let escaped = chars.next_if(|next| " \"'".contains(*next));
                word.get_or_insert_default().push(escaped.unwrap_or(c));
            }
            (_, None) if c.is_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(c),
        }
    }
    words.extend(word);
    if quote.is_some() { Err("has a quote that is never closed".to_owned()) } else { Ok(words) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_are_read_as_optparse_reads_them() {
        for (text, expected) in [
            ("--pre --pref", "--pre= --prefer-binary="),
            ("--cons=a -cb --requirem 'c d'", "--constraint=a --constraint=b --requirement=c d"),
            ("-C --x=1 --global-option=-q", "--config-settings=--x=1 --global-option=-q"),
            (r"-r a\ b\c.txt -i x stray -- --y", r"--requirement=a b\c.txt --index-url=x"),
            ("--require a", "has --require, which could be --requirement or --require-hashes"),
            ("--requirements a", "has the unknown option --requirements"),
            ("--index-urlhttps://u:p@x", "has the unknown option --index-urlhttps…"),
            ("-é", "has the unknown option -é"),
            ("--no-index=1", "gives a value to --no-index, which takes none"),
            ("-r", "gives --requirement no value"),
            ("-r 'a", "has a quote that is never closed"),
        ] {
            let show = |options: Vec<(&str, String)>| {
                Vec::from_iter(options.iter().map(|(name, value)| format!("{name}={value}")))
            };
            assert_eq!(parse(text).map_or_else(|cause| cause, |it| show(it).join(" ")), expected);
        }
    }
}
