//! Syntax colours, from the parser's tokens.

use ruff_python_ast::token::TokenKind;
use ruff_python_parser::Mode;
use ruff_text_size::Ranged;

use super::parsed::with_stack_for;
use crate::text::{Color, Colored};

/// Also right for JSON, whose every token is one of Python's. Text that doesn't parse is still lexed.
pub fn colors(text: &str) -> Vec<Colored> {
    let colored = with_stack_for(text, || {
        let parsed = ruff_python_parser::parse_unchecked(text, Mode::Module.into());
        let mut previous = TokenKind::Newline;
        let colored = parsed.tokens().iter().filter_map(|token| {
            let color = match (token.kind(), std::mem::replace(&mut previous, token.kind())) {
                (TokenKind::Comment, _) => Color::Comment,
                (
                    TokenKind::String
                    | TokenKind::FStringStart
                    | TokenKind::FStringMiddle
                    | TokenKind::FStringEnd,
                    _,
                ) => Color::String,
                (TokenKind::Int | TokenKind::Float | TokenKind::Complex, _) => Color::Constant,
                (TokenKind::Name, TokenKind::Def | TokenKind::Class | TokenKind::At) => {
                    Color::Definition
                }
                (TokenKind::Name, _)
                    if matches!(&text[token.range()], "true" | "false" | "null") =>
                {
                    Color::Constant
                }
                (kind, _) if kind.is_singleton() => Color::Constant,
                (kind, _) if kind.is_non_soft_keyword() => Color::Keyword,
                _ => return None,
            };
            Some((token.range().into(), color))
        });
        colored.collect()
    });
    colored.unwrap_or_default()
}
