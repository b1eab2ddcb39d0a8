//! How deep and how large a file's syntax tree can be, known before it is built. The parser has no
//! limit of its own, and a tree that is too deep or too large exhausts the stack or the memory.
//!
//! The depth follows Python's table of precedence, so it is close for valid code. The parser also
//! builds a tree for invalid code, so a token that is out of place counts as deep as it could be.

use ruff_python_ast::token::TokenKind as Token;
use ruff_python_parser::Mode;
use ruff_python_parser::lexer::lex;

use crate::limits;

/// Upper bounds on a syntax tree.
#[derive(Clone, Copy)]
pub struct Size {
    pub depth: usize,
    pub tokens: usize,
}

impl Size {
    pub fn is_within_limits(self) -> bool {
        self.depth <= limits::PYTHON_NESTING && self.tokens <= limits::PYTHON_TOKENS
    }
}

/// From the tightest to the loosest. An operator ends the operands of all tighter ones, so the
/// terms of a sum stand beside each other, however deep each is.
#[derive(Clone, Copy)]
enum Precedence {
    /// Attributes, calls and subscripts.
    Postfix,
    /// Also signs and `await`.
    Power,
    Product,
    Sum,
    Shift,
    BitAnd,
    BitXor,
    BitOr,
    Comparison,
    Not,
    And,
    Or,
    /// Conditional expressions, and all other keywords and punctuation.
    Conditional,
    /// Commas, which add no level, and `lambda` and `yield`, which can nest across them.
    List,
}

/// The operators of one precedence since the last looser one.
#[derive(Default, Clone, Copy)]
struct Chain {
    /// The levels above the operand that is being read.
    open: usize,
    /// The depth of what has been read below those levels.
    below: usize,
}

impl Chain {
    fn add_operand(&mut self, depth: usize) {
        self.below = self.below.max(depth);
    }

    /// In `a + b + c`, the second `+` stands above all that came before it.
    fn nest_left(&mut self) {
        self.below += std::mem::replace(&mut self.open, 1);
    }

    fn depth(&self) -> usize {
        self.open + self.below
    }
}

/// What is known of the text inside one pair of brackets.
#[derive(Default)]
struct Level {
    chains: [Chain; Precedence::List as usize + 1],
    /// The token that closes the brackets.
    closer: Option<Token>,
    /// Lambdas whose parameters have not ended. A comma ends all others.
    open_lambdas: usize,
    has_yield: bool,
    /// Of the items that a comma has ended.
    deepest_item: usize,
}

impl Level {
    /// Ends the tighter chains, and gives the operator's own.
    fn infix(&mut self, precedence: Precedence) -> &mut Chain {
        for tighter in 0..precedence as usize {
            let ended = std::mem::take(&mut self.chains[tighter]);
            self.chains[tighter + 1].add_operand(ended.depth());
        }
        &mut self.chains[precedence as usize]
    }

    /// In `a * not b + c`, the `*` stays open for as long as the `not` does.
    fn prefix(&mut self, precedence: Precedence) {
        let tighter = self.chains[..precedence as usize].iter_mut();
        let still_open: usize = tighter.map(|chain| std::mem::take(&mut chain.open)).sum();
        self.chains[precedence as usize].open += still_open + 1;
    }

    fn depth(mut self) -> usize {
        self.infix(Precedence::List).depth().max(self.deepest_item)
    }

    fn end_item(&mut self) {
        let depth = self.infix(Precedence::List).depth();
        if self.open_lambdas == 0 && !self.has_yield {
            self.deepest_item = self.deepest_item.max(depth);
            self.chains = Default::default();
        }
    }

    fn close(&mut self, outer: Self) {
        // Braces make no call or subscript, and those of an f-string stand beside each other.
        let is_postfix = self.closer != Some(Token::Rbrace);
        let inner = std::mem::replace(self, outer).depth();
        let chain = self.infix(Precedence::Postfix);
        chain.below = (chain.below + usize::from(is_postfix)).max(inner + 1);
    }

    fn add(&mut self, token: Token, previous: Token) {
        match token {
            Token::Lambda => self.open_lambdas += 1,
            Token::Colon => self.open_lambdas = self.open_lambdas.saturating_sub(1),
            Token::Yield => self.has_yield = true,
            _ => {}
        }
        match (previous, token) {
            (Token::Is, Token::Not) | (Token::Not, Token::In) => {}
            (_, Token::Comma | Token::Semi) => self.end_item(),
            (_, Token::Lambda | Token::Yield) => self.prefix(Precedence::List),
            _ if is_operand(token) => {}
            _ if is_operand(previous) => self.add_infix(token),
            (_, Token::Plus | Token::Minus | Token::Tilde | Token::Await) => {
                self.prefix(Precedence::Power);
            }
            (_, Token::Not) => self.prefix(Precedence::Not),
            (_, Token::Star | Token::DoubleStar) => self.prefix(Precedence::Conditional),
            // The parser may take even a keyword for an operand, so this ends no chain.
            _ => self.prefix(Precedence::List),
        }
    }

    fn add_infix(&mut self, token: Token) {
        use Token::{EqEqual, Greater, GreaterEqual, In, Is, Less, LessEqual, Not, NotEqual};
        match token {
            Token::Dot => self.infix(Precedence::Postfix).below += 1,
            Token::DoubleStar => self.infix(Precedence::Power).open += 1,
            Token::Star | Token::Slash | Token::DoubleSlash | Token::Percent | Token::At => {
                self.infix(Precedence::Product).nest_left();
            }
            Token::Plus | Token::Minus => self.infix(Precedence::Sum).nest_left(),
            Token::LeftShift | Token::RightShift => self.infix(Precedence::Shift).nest_left(),
            Token::Amper => self.infix(Precedence::BitAnd).nest_left(),
            Token::CircumFlex => self.infix(Precedence::BitXor).nest_left(),
            Token::Vbar => self.infix(Precedence::BitOr).nest_left(),
            // Each of these three kinds makes one flat list.
            EqEqual | NotEqual | Less | LessEqual | Greater | GreaterEqual | In | Is | Not => {
                self.infix(Precedence::Comparison).open = 1;
            }
            Token::And => self.infix(Precedence::And).open = 1,
            Token::Or => self.infix(Precedence::Or).open = 1,
            Token::Else | Token::Equal => _ = self.infix(Precedence::Conditional),
            _ => self.infix(Precedence::Conditional).open += 1,
        }
    }
}

/// Whether the token is an operand, a piece of a string, or the end of brackets.
fn is_operand(token: Token) -> bool {
    use Token::{Complex, Ellipsis, Float, Int, Name, Rbrace, Rpar, Rsqb, String};
    use Token::{FStringEnd, FStringMiddle, FStringStart, TStringEnd, TStringMiddle, TStringStart};
    matches!(token, Name | Int | Float | Complex | String | Ellipsis | Rpar | Rsqb | Rbrace)
        || matches!(token, FStringStart | FStringMiddle | FStringEnd)
        || matches!(token, TStringStart | TStringMiddle | TStringEnd)
        || token.is_singleton()
        || token.is_soft_keyword()
}

/// The counts stop rising once one is over its limit. `None` if the brackets don't match or a
/// lambda has no colon. The parser then skips closing brackets, and has no such bound.
pub fn measure(text: &str) -> Option<Size> {
    let mut lexer = lex(text, Mode::Module);
    let (mut level, mut outer) = (Level::default(), Vec::new());
    let (mut size, mut indent, mut previous) = (Size { depth: 0, tokens: 0 }, 0, Token::Newline);
    while size.is_within_limits() && previous != Token::EndOfFile {
        let token = lexer.next_token();
        size.tokens += 1;
        match token {
            Token::Comment | Token::NonLogicalNewline => continue,
            _ if closer_of(token).is_some() => {
                let inner = Level { closer: closer_of(token), ..Level::default() };
                outer.push(std::mem::replace(&mut level, inner));
                size.depth = size.depth.max(outer.len());
            }
            _ if level.closer == Some(token) && level.open_lambdas == 0 => {
                level.close(outer.pop()?)
            }
            Token::Rpar | Token::Rsqb | Token::Rbrace => return None,
            Token::Newline | Token::EndOfFile if !outer.is_empty() || level.open_lambdas > 0 => {
                return None;
            }
            Token::Indent => indent += 1,
            Token::Dedent => indent = usize::saturating_sub(indent, 1),
            Token::Newline | Token::EndOfFile => {
                size.depth = size.depth.max(indent + std::mem::take(&mut level).depth());
            }
            _ => level.add(token, previous),
        }
        previous = token;
    }
    Some(size)
}

/// The depth of a text that is small enough to parse.
pub fn depth(text: &str) -> Option<usize> {
    measure(text).filter(|size| size.is_within_limits()).map(|size| size.depth)
}

fn closer_of(token: Token) -> Option<Token> {
    match token {
        Token::Lpar => Some(Token::Rpar),
        Token::Lsqb => Some(Token::Rsqb),
        Token::Lbrace => Some(Token::Rbrace),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use ruff_python_ast::AnyNodeRef;
    use ruff_python_ast::visitor::source_order::{SourceOrderVisitor, TraversalSignal};

    use super::*;

    #[derive(Default)]
    struct Depth {
        now: usize,
        most: usize,
    }

    impl SourceOrderVisitor<'_> for Depth {
        fn enter_node(&mut self, node: AnyNodeRef) -> TraversalSignal {
            self.now += usize::from(node.is_expression());
            self.most = self.most.max(self.now);
            TraversalSignal::Traverse
        }

        fn leave_node(&mut self, node: AnyNodeRef) {
            self.now -= usize::from(node.is_expression());
        }
    }

    /// Brackets repeat a random mistake, so that each level which it hides adds up.
    #[test]
    fn the_parser_nests_no_deeper_than_the_bound() {
        let pieces = "a a a 1 type f'{a}' () [a] {a} . - + * / ** | < in is not and or if else for \
            await yield from lambda: pass , = := : $";
        let pieces: Vec<&str> = pieces.split(' ').collect();
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let [before, after, step] = [(); 3].map(|()| {
                let chosen = (0..random.usize(..4)).map(|_| pieces[random.usize(..pieces.len())]);
                chosen.collect::<Vec<_>>().join(" ") + " "
            });
            let steps = step.repeat(20);
            let text =
                format!("({before}").repeat(5) + "a" + &format!(" {after}{steps})").repeat(5);
            let Some(bound) = depth(&text) else { continue };
            let mut found = Depth::default();
            found.visit_mod(
                ruff_python_parser::parse_unchecked(&text, Mode::Module.into()).syntax(),
            );
            assert!(found.most <= 2 * bound + 4, "{} against {bound}: {text}", found.most);
        }
    }
}
