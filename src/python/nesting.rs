//! How deep a file's syntax tree can be, known before it is built. The parser has no limit of its
//! own, and a deep enough tree exhausts the stack or the memory.

use ruff_python_ast::token::TokenKind;
use ruff_python_parser::Mode;
use ruff_python_parser::lexer::lex;

use crate::limits;

/// Operators by how tightly they bind. One of a looser tier ends the operands of all tighter ones,
/// so the terms of a sum stand beside each other, however deep each is.
#[derive(Clone, Copy)]
enum Tier {
    /// Attributes, calls and subscripts.
    Postfix,
    Arithmetic,
    /// `and` and `or`, each of which makes one flat list.
    Boolean,
    /// Conditional expressions, and all other keywords and signs.
    Conditional,
    /// Commas, which add no level, and `lambda` and `yield`, which nest even across them.
    List,
}

/// The operators of one tier since the last of a looser tier.
#[derive(Default, Clone, Copy)]
struct Chain {
    /// How many levels they can add.
    levels: usize,
    deepest_operand: usize,
}

/// What is known of the text inside one pair of brackets: a chain for each tier.
#[derive(Default)]
struct Level([Chain; 5]);

impl Level {
    /// Ends the chains that bind more tightly than `tier`, and gives its own.
    fn reach(&mut self, tier: Tier) -> &mut Chain {
        for tighter in 0..tier as usize {
            let ended = std::mem::take(&mut self.0[tighter]);
            self.0[tighter + 1].add_operand(ended.depth());
        }
        &mut self.0[tier as usize]
    }

    /// Adds a prefix that takes all that follows it, so the operators before it stay open.
    fn open(&mut self, tier: Tier) {
        let still_open: usize = self.0[..tier as usize].iter().map(|chain| chain.levels).sum();
        self.reach(tier).levels += still_open + 1;
    }

    fn depth(mut self) -> usize {
        self.reach(Tier::List).depth()
    }

    fn close(&mut self, outer: Self) {
        let inner = std::mem::replace(self, outer).depth();
        let chain = self.reach(Tier::Postfix);
        chain.add_operand(inner);
        chain.levels += 1;
    }

    fn add(&mut self, token: TokenKind, follows_operand: bool) {
        use TokenKind::{And, Await, Comma, Dot, DoubleStar, In, Is, Lambda, Not, Or, Semi, Star};
        match token {
            Dot => self.reach(Tier::Postfix).levels += 1,
            And | Or => self.reach(Tier::Boolean).levels = 2,
            Comma | Semi => _ = self.reach(Tier::List),
            Lambda | TokenKind::Yield => self.open(Tier::List),
            Star | DoubleStar if !follows_operand => self.open(Tier::Conditional),
            Await | In | Is | Not | TokenKind::Tilde => self.reach(Tier::Arithmetic).levels += 1,
            _ if token.as_binary_operator().is_some() || is_comparison(token) => {
                self.reach(Tier::Arithmetic).levels += 1;
            }
            _ if is_operand(token) => {}
            _ if token.is_operator() || token.is_non_soft_keyword() => {
                self.reach(Tier::Conditional).levels += 1;
            }
            _ => {}
        }
    }
}

impl Chain {
    fn add_operand(&mut self, depth: usize) {
        self.deepest_operand = self.deepest_operand.max(depth);
    }

    fn depth(&self) -> usize {
        self.levels + self.deepest_operand
    }
}

fn is_comparison(token: TokenKind) -> bool {
    use TokenKind::{EqEqual, Greater, GreaterEqual, Less, LessEqual, NotEqual};
    matches!(token, EqEqual | NotEqual | Less | LessEqual | Greater | GreaterEqual)
}

/// Whether an operand can end with this token.
fn is_operand(token: TokenKind) -> bool {
    use TokenKind::{Complex, Ellipsis, Float, Int, Name, Rbrace, Rpar, Rsqb, String};
    matches!(token, Name | Int | Float | Complex | String | Ellipsis | Rpar | Rsqb | Rbrace)
        || token.is_singleton()
}

/// An upper bound, which stops rising once it is over the limit.
pub fn depth(text: &str) -> usize {
    let mut lexer = lex(text, Mode::Module);
    let (mut level, mut outer) = (Level::default(), Vec::new());
    let (mut indent, mut deepest) = (0usize, 0);
    let mut follows_operand = false;
    while outer.len() <= limits::PYTHON_NESTING {
        let token = lexer.next_token();
        match token {
            TokenKind::Comment | TokenKind::NonLogicalNewline => continue,
            TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace => {
                outer.push(std::mem::take(&mut level))
            }
            TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace => {
                if let Some(outer) = outer.pop() {
                    level.close(outer);
                }
            }
            TokenKind::Indent => indent += 1,
            TokenKind::Dedent => indent = indent.saturating_sub(1),
            TokenKind::Newline | TokenKind::EndOfFile => {
                while let Some(outer) = outer.pop() {
                    level.close(outer);
                }
                deepest = deepest.max(indent + std::mem::take(&mut level).depth());
                if token == TokenKind::EndOfFile {
                    return deepest;
                }
            }
            _ => level.add(token, follows_operand),
        }
        follows_operand = is_operand(token);
    }
    outer.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terms_stand_beside_each_other() {
        let sum = vec!["a.b(c)[0].d"; 700].join(" + ");
        assert_eq!(depth(&sum), 699 + 4);
        assert_eq!(depth(&vec!["not a.b == -1"; 9000].join(" or ")), 6);
    }

    #[test]
    fn what_the_parser_nests_is_counted() {
        for prefix in ["-", "not ", "a ** -", "a if b or c else ", "- - lambda a, b: ", "*a or "] {
            let levels = prefix.matches('-').count().max(1) * 100;
            assert!(depth(&(prefix.repeat(100) + "a")) >= levels, "{prefix}");
        }
    }
}
