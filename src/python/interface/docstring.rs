//! Sphinx's `.. deprecated::` directive in a docstring.

use ruff_python_ast::Stmt;

use super::deprecation::words;
use super::message::one_line;
use super::reader::SymbolReader;
use super::symbols::Deprecation;

pub struct Directive<'a> {
    /// The words that may name the parameter that it is about. `None` if it is about the whole.
    pub about: Option<Vec<&'a str>>,
    pub deprecation: Deprecation,
}

impl SymbolReader<'_> {
    pub fn deprecating_docstring(&self, body: &[Stmt]) -> Option<Deprecation> {
        let whole = self.directives(body).into_iter().find(|it| it.about.is_none());
        whole.map(|directive| directive.deprecation)
    }

    pub fn directives<'b>(&self, body: &'b [Stmt]) -> Vec<Directive<'b>> {
        let first = body.first().and_then(Stmt::as_expr_stmt);
        let docstring = first.and_then(|first| first.value.as_string_literal_expr());
        let Some(docstring) = docstring.filter(|it| it.value.to_str().contains("deprecated::"))
        else {
            return Vec::new();
        };
        let lines = docstring.value.to_str().lines().enumerate();
        let mut lines: Vec<(usize, usize, &str)> = lines
            .filter(|(_, line)| !line.trim().is_empty())
            .map(|(at, line)| (at, line.len() - line.trim_start().len(), line.trim()))
            .collect();
        // The line of the opening quotes has no indentation of its own.
        let margin = lines.iter().filter(|line| line.0 > 0).map(|line| line.1).min().unwrap_or(0);
        if let Some((0, indent, _)) = lines.first_mut() {
            *indent = margin;
        }
        let mut directives = Vec::new();
        let mut headings: Vec<(usize, &str)> = Vec::new();
        let mut lines = lines.into_iter().peekable();
        while let Some((at, indent, line)) = lines.next() {
            while headings.pop_if(|heading| heading.0 >= indent).is_some() {}
            let Some(rest) = line.strip_prefix(".. deprecated::") else {
                headings.push((indent, line));
                continue;
            };
            // The version comes first.
            let mut text = vec![rest.trim().split_once(' ').map_or("", |(_, text)| text)];
            while let Some((.., line)) = lines.next_if(|line| line.1 > indent) {
                text.push(line);
            }
            let opening = || text.iter().flat_map(|line| words(line)).take(8);
            let is_of_parameter = opening().any(|word| {
                matches!(
                    word.trim_end_matches('s'),
                    "parameter" | "argument" | "keyword" | "Passing"
                )
            });
            let about = match headings.last() {
                Some((_, heading)) => {
                    let heading = heading.trim_start_matches(":param");
                    Some(
                        words(heading.split([':', '(']).next().unwrap_or_default())
                            .take(8)
                            .collect(),
                    )
                }
                None => is_of_parameter.then(|| opening().collect()),
            };
            // A note that opens with a case is about that case alone.
            let is_partial = about.is_some()
                && opening()
                    .any(|word| matches!(word, "If" | "When" | "Passing" | "must" | "value"));
            let line = self.source.line(docstring) + at as u32;
            let advice = one_line(&text.join(" "));
            directives.push(Directive {
                about,
                deprecation: Deprecation { line, advice, is_partial, when: None },
            });
        }
        directives
    }
}
