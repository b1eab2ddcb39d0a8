//! A quick proof, from its bytes, that a file's syntax tree is shallow. It spares nearly every
//! module the lexing that [`nesting`] does.
//!
//! Each level of a tree takes a token, so it is enough to count the tokens of the longest path
//! through the brackets. That needs the same strings, comments, brackets and indentation as the
//! lexer finds. Wherever the two could differ, this gives up, and the lexer decides.

use super::nesting::Size;

/// With a longer path, the lexer's closer bound saves much stack.
const MOST_TOKENS: usize = 1_000;

/// A logical line, or the text inside one pair of brackets.
#[derive(Default)]
struct Level {
    closer: u8,
    /// Of the item since the last comma, outside its own brackets.
    tokens: usize,
    deepest_bracket: usize,
    deepest_item: usize,
    /// A `lambda` or `yield` can nest across commas.
    open_lambdas: usize,
    has_yield: bool,
}

impl Level {
    fn depth(&self) -> usize {
        self.deepest_item.max(self.tokens + self.deepest_bracket)
    }
}

/// The text's size, only if the lexer would also find it within the limits.
pub fn measure(text: &str) -> Option<Size> {
    let mut scanner = Scanner { text: text.as_bytes(), at: 0, tokens: 0, indents: Vec::new() };
    let mut outer = Vec::new();
    let mut depth = 0;
    while scanner.at < text.len() {
        scanner.indentation()?;
        depth = depth.max(scanner.logical_line(&mut outer)? + scanner.indents.len());
    }
    let size = Size { depth, tokens: scanner.tokens };
    (depth <= MOST_TOKENS && size.is_within_limits()).then_some(size)
}

struct Scanner<'a> {
    text: &'a [u8],
    at: usize,
    /// At least as many as the lexer finds before `at`.
    tokens: usize,
    /// The indentation of each open block.
    indents: Vec<&'a [u8]>,
}

impl<'a> Scanner<'a> {
    fn peek(&self) -> Option<u8> {
        self.text.get(self.at).copied()
    }

    fn take_while(&mut self, start: usize, belongs: impl Fn(u8) -> bool) -> &'a [u8] {
        let rest = &self.text[self.at..];
        self.at += rest.iter().position(|&byte| !belongs(byte)).unwrap_or(rest.len());
        &self.text[start..self.at]
    }

    /// After a dedent that matches no block, the parser stays in blocks that the lexer has left.
    fn indentation(&mut self) -> Option<()> {
        let indent = self.take_while(self.at, |byte| matches!(byte, b' ' | b'\t'));
        match self.peek() {
            None | Some(b'\n' | b'\r' | b'#') => return Some(()),
            Some(b'\\') => return None,
            Some(_) => {}
        }
        let blocks = self.indents.len();
        while self.indents.pop_if(|open| open.len() > indent.len()).is_some() {}
        let open = self.indents.last().copied().unwrap_or_default();
        if indent != open {
            if self.indents.len() < blocks || !indent.starts_with(open) {
                return None;
            }
            self.indents.push(indent);
            self.tokens += 2;
        }
        Some(())
    }

    fn logical_line(&mut self, outer: &mut Vec<Level>) -> Option<usize> {
        let mut level = Level::default();
        while let Some(byte) = self.peek() {
            let start = self.at;
            self.at += 1;
            self.tokens += 1;
            match byte {
                b' ' | b'\t' => _ = self.take_while(start, |byte| byte == b' '),
                b'a'..=b'z' | b'A'..=b'Z' | b'_' => self.word(start, &mut level)?,
                b'0'..=b'9' => level.tokens += self.number(start)?,
                b'\n' | b'\r' if outer.is_empty() => break,
                b'\n' | b'\r' => {}
                b'"' | b'\'' => _ = self.string(byte)?,
                b'#' => {
                    let rest = &self.text[self.at..];
                    self.at += memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
                }
                b'(' | b'[' | b'{' if outer.len() < MOST_TOKENS => {
                    let inner = Level { closer: closer_of(byte), ..Level::default() };
                    outer.push(std::mem::replace(&mut level, inner));
                }
                b')' | b']' | b'}' if byte == level.closer && level.open_lambdas == 0 => {
                    let inner = std::mem::replace(&mut level, outer.pop()?);
                    level.deepest_bracket = level.deepest_bracket.max(inner.depth());
                    level.tokens += 1;
                }
                b',' if level.open_lambdas == 0 && !level.has_yield => {
                    level.deepest_item = level.depth();
                    (level.tokens, level.deepest_bracket) = (0, 0);
                }
                b':' if self.peek() != Some(b'=') => {
                    level.open_lambdas = level.open_lambdas.saturating_sub(1);
                    level.tokens += 1;
                }
                b'\\' => self.at += line_break(&self.text[self.at..])?,
                b'!' | b'%' | b'&' | b'*'..=b'/' | b':'..=b'>' | b'@' | b'^' | b'|' | b'~' => {
                    level.tokens += 1;
                }
                _ => return None,
            }
        }
        (outer.is_empty() && level.open_lambdas == 0).then(|| level.depth())
    }

    fn word(&mut self, start: usize, level: &mut Level) -> Option<()> {
        let word = self.take_while(start, |byte| IS_IN_WORD[usize::from(byte)]);
        level.tokens += 1;
        match word {
            b"lambda" => level.open_lambdas += 1,
            b"yield" => level.has_yield = true,
            _ => {}
        }
        if let Some(quote @ (b'"' | b'\'')) = self.peek()
            && word.len() <= 2
            && word.iter().any(|letter| b"fFtT".contains(letter))
        {
            self.at += 1;
            let tokens = fields(self.string(quote)?, quote)?;
            level.tokens += tokens;
            self.tokens += 2 * tokens + 2;
        }
        Some(())
    }

    /// Gives the most tokens that it can be. A keyword or a string's prefix needs no space after it.
    fn number(&mut self, start: usize) -> Option<usize> {
        let number = self.take_while(start, |byte| IS_IN_WORD[usize::from(byte)] || byte == b'.');
        let may_hide_more = number.contains(&b'l') || matches!(self.peek(), Some(b'"' | b'\''));
        self.tokens += number.len() - 1;
        (!may_hide_more).then_some(number.len())
    }

    /// Gives what is between the quotes, the first of which has been read.
    fn string(&mut self, quote: u8) -> Option<&'a [u8]> {
        let is_triple = self.text[self.at..].starts_with(&[quote; 2]);
        let further_quotes = if is_triple { 2 } else { 0 };
        self.at += further_quotes;
        let start = self.at;
        loop {
            let rest = self.text.get(self.at..)?;
            let found = if is_triple {
                memchr::memchr2(quote, b'\\', rest)?
            } else {
                rest.iter().position(|&it| it == quote || matches!(it, b'\\' | b'\n' | b'\r'))?
            };
            let (end, after) = (self.at + found, &rest[found + 1..]);
            self.at = end + 1;
            match rest[found] {
                b'\\' => self.at += line_break(after).unwrap_or(1),
                b'\n' | b'\r' => return None,
                _ if is_triple && !after.starts_with(&[quote; 2]) => {}
                _ => {
                    self.at += further_quotes;
                    return Some(&self.text[start..end]);
                }
            }
        }
    }
}

const IS_IN_WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

fn line_break(text: &[u8]) -> Option<usize> {
    match text {
        [b'\r', b'\n', ..] => Some(2),
        [b'\r' | b'\n', ..] => Some(1),
        _ => None,
    }
}

fn closer_of(opener: u8) -> u8 {
    match opener {
        b'(' => b')',
        b'[' => b']',
        _ => b'}',
    }
}

/// The most tokens in the fields of an f-string, if they can't make it end at another place.
fn fields(mut text: &[u8], quote: u8) -> Option<usize> {
    let mut tokens = 0;
    loop {
        text = match text {
            [] => return Some(tokens),
            [b'\\', b'N', ..] => return None,
            [b'{', b'{', rest @ ..] | [b'}', b'}', rest @ ..] => rest,
            [b'}', ..] => return None,
            [b'{', ..] => {
                let (field, rest) = text.split_at(field_length(text, quote)?);
                let words = field.chunk_by(|a, b| a.is_ascii_lowercase() && b.is_ascii_lowercase());
                for word in words {
                    if word.ends_with(b"lambda") {
                        return None;
                    }
                    tokens += 1;
                }
                rest
            }
            [_, rest @ ..] => rest,
        }
    }
}

/// Only of a field on one line, with simple strings in its code and a simple format.
fn field_length(text: &[u8], outer_quote: u8) -> Option<usize> {
    let mut closers = Vec::new();
    let (mut is_quoted, mut has_format) = (false, false);
    for (at, &byte) in text.iter().enumerate() {
        match byte {
            b'#' | b'\\' | ..b' ' => return None,
            b'"' | b'\'' if byte == outer_quote || has_format => return None,
            b'"' | b'\'' => {
                // It could start a triple quote, or follow the prefix of another f-string.
                if !is_quoted && (text[at - 1] == byte || text[at - 1].is_ascii_alphabetic()) {
                    return None;
                }
                is_quoted = !is_quoted;
            }
            _ if is_quoted => {}
            b':' if closers.len() == 1 => has_format = true,
            b'(' | b'[' if has_format => return None,
            b'{' | b':' if has_format && closers.len() > 1 => return None,
            b'(' | b'[' | b'{' => closers.push(closer_of(byte)),
            b')' | b']' | b'}' if closers.pop()? != byte => return None,
            b'}' if closers.is_empty() => return Some(at + 1),
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::limits;
    use crate::python::syntax::nesting;

    #[test]
    fn ordinary_code_needs_no_lexer() {
        let text = "class A:\r\n  '''it's \\''' (\n'''\n  # )\n\n  def f(a, b=lambda c, d: 1.5e3):\n  \
            \treturn f\"{{{a['}']!r:>{b}}\\n\" \\\n + 'é'\nx = [\n  1,\n]";
        assert!(nesting::depth(text).is_some());
        assert!(measure(text).is_some());
        assert_eq!(measure(&format!("[{}]", "a.b, ".repeat(9000))).unwrap().depth, 4);
    }

    #[test]
    fn deep_code_is_left_to_the_lexer() {
        let steps =
            ["-", "a.", "(", "lambda a, b: ", "yield a, ", "1.yield a, ", "if a:\n  b\n c\n"];
        for step in steps {
            let deep = step.repeat(limits::PYTHON_NESTING);
            for text in [deep.clone(), format!("f'{{{deep}a}}'"), format!("1f'{{{deep}a}}'")] {
                assert!(measure(&text).is_none(), "{step}");
            }
        }
    }

    /// Each text has a long chain at a random place, which is either code to both or to neither.
    #[test]
    fn what_it_clears_the_lexer_clears() {
        let pieces = "f\"|f'|rf\"|t'''|\"|'|\"|'|'''|{|}|{|}|{a}|{a:|(|)|[|]|()|:|:=|,|\\|\\N|#|\n|\r|\
            \n |\n\t|\n  | |a|1|.|e|lambda|yield|not |*|-|!|=|é|\0|\x0c|f\"{|}\"|['a']";
        let pieces: Vec<&str> = pieces.split('|').collect();
        let chain = "-".repeat(200);
        let mut random = fastrand::Rng::with_seed(1);
        let mut cleared = 0;
        for _ in 0..300_000 {
            let mut parts: Vec<&str> =
                (0..random.usize(1..9)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            parts.insert(random.usize(..=parts.len()), &chain);
            let text = parts.concat();
            if let Some(size) = measure(&text) {
                cleared += 1;
                let lexed = nesting::measure(&text).expect(&text);
                // The lexer adds tokens of its own at the end of the text.
                assert!(
                    lexed.depth <= size.depth + 1 && lexed.tokens <= size.tokens + 3,
                    "{text:?}"
                );
            }
        }
        assert!(cleared > 10_000, "{cleared}");
    }
}
