//! Comments and docstrings: which block each belongs to, and what of its text counts.

use ruff_python_ast::token::TokenKind;
use ruff_text_size::{Ranged, TextRange, TextSize};

use super::encoding::digest;
use super::{Block, LogicalLine, Role};
use crate::python::syntax::encoding;
use crate::python::syntax::parsed::ParsedModule;

pub struct Comments<'a> {
    source: &'a ParsedModule<'a>,
    all: Vec<TextRange>,
    next: usize,
    /// The block that has the last logical line so far, and that line's place in it.
    last: Option<(usize, usize)>,
    /// Where the name in the coding declaration ends, if there is one.
    declaration: Option<usize>,
}

impl<'a> Comments<'a> {
    pub fn of(source: &'a ParsedModule<'a>) -> Self {
        let comments = source.tokens.iter().filter(|token| token.kind() == TokenKind::Comment);
        let (all, declaration) =
            (comments.map(Ranged::range).collect(), encoding::declared(source.text));
        Self { source, all, next: 0, last: None, declaration }
    }

    /// Adds a logical line to its block, after the comments that come before it.
    pub fn push(&mut self, blocks: &mut [Block], block: usize, line: LogicalLine, start: TextSize) {
        let earlier = blocks[block].lines.len() as u32;
        self.hand_out(blocks, block, Some((line.physical.start, start)));
        let Block { lines, reads, .. } = &mut blocks[block];
        // The line's names were noted before it was known how many comments it follows.
        let own_reads = reads.iter_mut().rev().take_while(|read| read.0 == earlier);
        own_reads.for_each(|read| read.0 = lines.len() as u32);
        self.last = Some((block, lines.len()));
        lines.push(line);
    }

    pub fn finish(&mut self, blocks: &mut [Block]) {
        self.hand_out(blocks, 0, None);
    }

    /// `until` is the first physical line and the start of the logical line that `block` is to get.
    fn hand_out(&mut self, blocks: &mut [Block], block: usize, until: Option<(u32, TextSize)>) {
        let is_before = |comment: &&TextRange| until.is_none_or(|it| comment.start() < it.1);
        let end = self.next + self.all[self.next..].iter().take_while(is_before).count();
        if end == self.next {
            return;
        }
        let next_indent = until.map_or(0, |(line, _)| self.indent(line));
        let is_opening =
            block > 0 && self.last.is_none_or(|(last, _)| !is_within(blocks, last, block));
        for at in std::mem::replace(&mut self.next, end)..end {
            let comment = self.all[at];
            let (line, text) = (self.source.line(&comment) - 1, self.source.text_of(&comment));
            let words = digest(text.trim_start_matches('#').trim());
            let is_read_by_python = self.is_read_by_python(comment);
            if let Some((owner, place)) = self.last.filter(|_| !is_read_by_python)
                && let around = &mut blocks[owner].lines[place]
                && line < around.physical.end
            {
                around.comments = digest((around.comments, words));
                continue;
            }
            let is_attached = until.is_some_and(|(next, _)| next - line == (end - at) as u32);
            let owner = match self.last {
                _ if is_read_by_python => 0,
                Some((last, _)) if self.indent(line) > next_indent => last,
                _ if is_opening && !is_attached => blocks[block].parent,
                _ => block,
            };
            let (role, syntax) =
                if is_read_by_python { (Role::Code, digest(text)) } else { (Role::Docs, words) };
            blocks[owner].lines.push(LogicalLine {
                physical: line..line + 1,
                role,
                syntax,
                annotations: 0,
                comments: 0,
                has_live_annotations: false,
                is_active: false,
            });
        }
    }

    /// The line that names an interpreter, or the one that names the encoding.
    fn is_read_by_python(&self, comment: TextRange) -> bool {
        let (start, end) = (usize::from(comment.start()), usize::from(comment.end()));
        (start == 0 && self.source.text.starts_with("#!"))
            || self.declaration.is_some_and(|at| (start..=end).contains(&at))
    }

    fn indent(&self, line: u32) -> usize {
        let start = line.checked_sub(1).map_or(0, |it| self.source.newlines[it as usize] + 1);
        self.source.text[start as usize..].bytes().take_while(|it| b" \t".contains(it)).count()
    }
}

fn is_within(blocks: &[Block], mut inner: usize, outer: usize) -> bool {
    while inner > outer {
        inner = blocks[inner].parent;
    }
    inner == outer
}

/// Formatters indent a docstring anew and trim its lines, which `inspect.getdoc` doesn't show.
pub fn docstring_hash(text: &str) -> u64 {
    let text = text.trim_ascii().as_bytes();
    let mut start = 0;
    let mut lines = memchr::memchr_iter(b'\n', text)
        .chain([text.len()])
        .map(move |end| text[std::mem::replace(&mut start, end + 1)..end].trim_ascii_end());
    let indent = |line: &[u8]| line.len() - line.trim_ascii_start().len();
    let first = digest(lines.next());
    let margin = lines.clone().filter(|line| !line.is_empty()).map(indent).min().unwrap_or(0);
    lines.fold(first, |hash, line| digest((hash, line.get(margin..).unwrap_or_default())))
}
