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
    /// Commas, which add no level, and `lambda` and `yield`, which can nest across them.
    List,
}

/// The operators of one tier since the last of a looser tier.
#[derive(Default, Clone, Copy)]
struct Chain {
    /// How many levels they can add.
    levels: usize,
    deepest_operand: usize,
}

/// What is known of the text inside one pair of brackets.
#[derive(Default)]
struct Level {
    /// One for each tier.
    chains: [Chain; 5],
    /// The token that closes the brackets.
    closer: Option<TokenKind>,
    /// Lambdas whose parameters have not ended. A comma ends all others.
    open_lambdas: usize,
    has_yield: bool,
    /// Of the items that a comma has ended.
    deepest_item: usize,
}

impl Level {
    /// Ends the chains that bind more tightly than `tier`, and gives its own.
    fn reach(&mut self, tier: Tier) -> &mut Chain {
        for tighter in 0..tier as usize {
            let ended = std::mem::take(&mut self.chains[tighter]);
            self.chains[tighter + 1].add_operand(ended.depth());
        }
        &mut self.chains[tier as usize]
    }

    /// Adds a prefix that takes all that follows it, so the operators before it stay open.
    fn open(&mut self, tier: Tier) {
        let still_open: usize = self.chains[..tier as usize].iter().map(|chain| chain.levels).sum();
        self.reach(tier).levels += still_open + 1;
    }

    fn depth(mut self) -> usize {
        self.reach(Tier::List).depth().max(self.deepest_item)
    }

    fn end_item(&mut self) {
        let depth = self.reach(Tier::List).depth();
        if self.open_lambdas == 0 && !self.has_yield {
            self.deepest_item = self.deepest_item.max(depth);
            self.chains = Default::default();
        }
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
            Lambda => self.open_lambdas += 1,
            TokenKind::Colon => self.open_lambdas = self.open_lambdas.saturating_sub(1),
            TokenKind::Yield => self.has_yield = true,
            _ => {}
        }
        match token {
            Dot => self.reach(Tier::Postfix).levels += 1,
            And | Or => self.reach(Tier::Boolean).levels = 2,
            Comma | Semi => self.end_item(),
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

/// An upper bound, which stops rising once it is over the limit. `None` if the brackets don't
/// match or a lambda has no colon. The parser then skips closing brackets, and has no such bound.
pub fn depth(text: &str) -> Option<usize> {
    let mut lexer = lex(text, Mode::Module);
    let (mut level, mut outer) = (Level::default(), Vec::new());
    let (mut indent, mut deepest) = (0usize, 0);
    let mut follows_operand = false;
    while outer.len() <= limits::PYTHON_NESTING {
        let token = lexer.next_token();
        match token {
            TokenKind::Comment | TokenKind::NonLogicalNewline => continue,
            _ if closer_of(token).is_some() => {
                let inner = Level { closer: closer_of(token), ..Level::default() };
                outer.push(std::mem::replace(&mut level, inner));
            }
            _ if level.closer == Some(token) && level.open_lambdas == 0 => {
                level.close(outer.pop()?)
            }
            TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace => return None,
            TokenKind::Newline | TokenKind::EndOfFile
                if !outer.is_empty() || level.open_lambdas > 0 =>
            {
                return None;
            }
            TokenKind::Indent => indent += 1,
            TokenKind::Dedent => indent = indent.saturating_sub(1),
            TokenKind::Newline | TokenKind::EndOfFile => {
                deepest = deepest.max(indent + std::mem::take(&mut level).depth());
                if token == TokenKind::EndOfFile {
                    return Some(deepest);
                }
            }
            _ => level.add(token, follows_operand),
        }
        follows_operand = is_operand(token);
    }
    Some(outer.len())
}

fn closer_of(token: TokenKind) -> Option<TokenKind> {
    match token {
        TokenKind::Lpar => Some(TokenKind::Rpar),
        TokenKind::Lsqb => Some(TokenKind::Rsqb),
        TokenKind::Lbrace => Some(TokenKind::Rbrace),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terms_stand_beside_each_other() {
        let sum = vec!["a.b(c)[0].d"; 700].join(" + ");
        assert_eq!(depth(&sum), Some(699 + 4));
        assert_eq!(depth(&vec!["not a.b == -1"; 9000].join(" or ")), Some(6));
        assert_eq!(depth(&"1: lambda a, b: a, ".repeat(9000)), depth("1: lambda a, b: a"));
    }

    #[test]
    fn what_the_parser_nests_is_counted() {
        for prefix in ["-", "not ", "a ** -", "a if b or c else ", "- - lambda a, b: ", "*a or "] {
            let levels = prefix.matches('-').count().max(1) * 100;
            assert!(depth(&(prefix.repeat(100) + "a")) >= Some(levels), "{prefix}");
        }
        for (prefix, suffix) in [("lambda a=lambda: 1, b=", ": a"), ("yield a, ", "")] {
            let text = prefix.repeat(100) + "a" + &suffix.repeat(100);
            assert!(depth(&text) >= Some(100), "{prefix}");
        }
    }
}
