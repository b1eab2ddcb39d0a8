//! How deep a file's syntax tree can be, known before it is built. The parser has no limit of its
//! own, and a deep enough tree exhausts the stack or the memory.

use ruff_python_ast::token::TokenKind;
use ruff_python_parser::Mode;
use ruff_python_parser::lexer::lex;

use crate::limits;

/// What is known of the text inside one pair of brackets.
#[derive(Default)]
struct Level {
    /// Operators since the last comma, each of which can add a level.
    chain: usize,
    /// The deepest brackets since the last comma.
    inner: usize,
    /// The deepest item before that.
    deepest_item: usize,
    /// These nest even across commas.
    lambdas: usize,
}

impl Level {
    fn item_depth(&self) -> usize {
        self.deepest_item.max(self.chain + self.inner)
    }

    fn depth(&self) -> usize {
        self.item_depth() + self.lambdas
    }

    fn close(&mut self, mut outer: Self) {
        outer.inner = outer.inner.max(self.depth());
        outer.chain += 1;
        *self = outer;
    }
}

/// An upper bound, which stops rising once it is over the limit.
pub fn depth(text: &str) -> usize {
    let mut lexer = lex(text, Mode::Module);
    let (mut level, mut outer) = (Level::default(), Vec::new());
    let (mut indent, mut deepest) = (0usize, 0);
    while outer.len() <= limits::PYTHON_NESTING {
        match lexer.next_token() {
            TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace => {
                outer.push(std::mem::take(&mut level))
            }
            TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace => {
                if let Some(outer) = outer.pop() {
                    level.close(outer);
                }
            }
            TokenKind::Comma | TokenKind::Semi => {
                level = Level {
                    deepest_item: level.item_depth(),
                    lambdas: level.lambdas,
                    ..Level::default()
                }
            }
            TokenKind::Lambda | TokenKind::Yield => level.lambdas += 1,
            TokenKind::Indent => indent += 1,
            TokenKind::Dedent => indent = indent.saturating_sub(1),
            end @ (TokenKind::Newline | TokenKind::EndOfFile) => {
                while let Some(outer) = outer.pop() {
                    level.close(outer);
                }
                deepest = deepest.max(indent + std::mem::take(&mut level).depth());
                if end == TokenKind::EndOfFile {
                    return deepest;
                }
            }
            token if token.is_operator() || token.is_non_soft_keyword() => level.chain += 1,
            _ => {}
        }
    }
    outer.len()
}
