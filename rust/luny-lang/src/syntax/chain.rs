//! Literals, brackets and call chains.

use luny_script::Span;
use smallvec::SmallVec;

use super::literal;
use super::parser::Parser;
use super::token::TokenKind;
use super::tree::{Arguments, ExpressionId, Form, Link};

impl Parser<'_> {
    pub fn chain(&mut self) -> ExpressionId {
        let start = self.token().span;
        let mut links = Vec::new();
        let mut root = None;
        if self.kind() == TokenKind::Name {
            self.advance();
            links.push(self.call(start, false));
        } else {
            root = Some(self.primary());
            self.unwrap_chain(&mut root, &mut links);
        }
        loop {
            let link = match self.kind() {
                TokenKind::Dot => {
                    let starts_line = self.token().indent.is_some();
                    let name = self.member_name();
                    self.call(name, starts_line)
                }
                TokenKind::OpenSquare if !self.is_past_line() => self.index(),
                _ => break,
            };
            links.push(link);
        }
        match root {
            Some(root) if links.is_empty() => root,
            _ => self.add(Form::Chain { root, links }, start),
        }
    }

    /// Makes `(hp).Inc()` the same chain as `hp.Inc()`.
    fn unwrap_chain(&mut self, root: &mut Option<ExpressionId>, links: &mut Vec<Link>) {
        let Some(inner) = root.filter(|_| self.kind() == TokenKind::Dot) else { return };
        if let Form::Chain { root: inner_root, links: inner_links } =
            &mut self.tree.expressions[inner.0 as usize].form
        {
            (*root, *links) = (*inner_root, std::mem::take(inner_links));
        }
    }

    fn member_name(&mut self) -> Span {
        self.advance();
        // A keyword is a name here, so that `.in(5)` gets the advice to write `.In(5)`.
        let is_word = self.text().starts_with(|letter: char| letter.is_ascii_lowercase());
        if self.kind() == TokenKind::Name || (is_word && self.token().indent.is_none()) {
            return self.advance();
        }
        self.expected("a name after the dot");
        self.gap()
    }

    fn call(&mut self, name: Span, starts_line: bool) -> Link {
        let has_arguments = self.kind() == TokenKind::OpenParen && !self.is_past_line();
        let arguments = has_arguments.then(|| self.arguments());
        Link { name: Some(name), arguments, span: self.since(name), starts_line }
    }

    fn index(&mut self) -> Link {
        let arguments = self.arguments();
        Link { name: None, span: arguments.span, arguments: Some(arguments), starts_line: false }
    }

    /// What stands between the bracket here and its partner.
    fn arguments(&mut self) -> Arguments {
        let (opener, mistakes) = (self.at, self.mistakes);
        let outer = self.opener.replace(opener);
        let start = self.advance();
        let (mut items, mut commas) = (SmallVec::new(), SmallVec::new());
        while !self.is_at_end_of_arguments() {
            items.push(if self.kind() == TokenKind::Var {
                self.misplaced_variable()
            } else {
                self.expression()
            });
            commas.extend((self.kind() == TokenKind::Comma).then_some(self.token().span.start));
            self.separator();
        }
        let inside_end = self.token().span.start;
        self.close(opener);
        self.opener = outer;
        Arguments { items, span: self.since(start), commas, inside_end, is_broken: self.mistakes > mistakes }
    }

    fn misplaced_variable(&mut self) -> ExpressionId {
        let keyword = self.token().span;
        self.error(
            keyword,
            "`var` belongs at the top level of the script; declare it there, and here only assign to it",
        );
        self.advance();
        if self.kind() == TokenKind::Name {
            self.tree.misplaced.insert(self.text().to_owned());
        }
        self.skip_item();
        self.add(Form::Mistake, keyword)
    }

    fn is_at_end_of_arguments(&self) -> bool {
        let is_unclosed = self.opener.is_some_and(|opener| self.layout[opener].partner.is_none());
        self.is_at_closer()
            || self.is_past_line()
            || (is_unclosed
                && (self.kind().is_closer() || matches!(self.kind(), TokenKind::Semicolon | TokenKind::Var)))
    }

    fn separator(&mut self) {
        if self.eat(TokenKind::Comma) || self.is_at_end_of_arguments() {
            return;
        }
        match self.kind() {
            TokenKind::Name | TokenKind::Number | TokenKind::String | TokenKind::TemplateOpen => {
                self.error(self.gap(), "a comma is missing here");
            }
            TokenKind::Semicolon => {
                self.error(self.token().span, "between brackets, separate with `,` and not with `;`");
                self.advance();
            }
            _ => {
                self.expected("a comma or a closing bracket");
                self.skip_item();
                self.eat(TokenKind::Comma);
            }
        }
    }

    fn close(&mut self, opener: usize) {
        if self.layout[opener].partner.is_some() {
            self.advance();
            return;
        }
        let opening = self.tokens[opener];
        let (open, close) = if opening.kind == TokenKind::OpenParen { ('(', ')') } else { ('[', ']') };
        if self.kind().is_closer() && !self.is_at_closer() {
            self.expected(&format!("`{close}`"));
            self.advance();
        } else {
            self.error(opening.span, format!("this `{open}` has no closing `{close}`"));
        }
    }

    fn primary(&mut self) -> ExpressionId {
        match self.kind() {
            TokenKind::OpenParen => self.group(),
            TokenKind::OpenSquare => {
                let Arguments { items, span, .. } = self.arguments();
                self.add(Form::List(items.into_vec()), span)
            }
            TokenKind::TemplateOpen => self.template(),
            _ => self.literal(),
        }
    }

    /// The one expression in parentheses or in the hole of a template.
    fn group(&mut self) -> ExpressionId {
        let Arguments { items, span, is_broken, .. } = self.arguments();
        match items[..] {
            [only] => return only,
            _ if is_broken => {}
            [] => self.problems.error(span, "expected a value between these brackets"),
            _ => self
                .problems
                .error(span, "expected one value here; a vector is `Vector2(x, y)`, a list `[a, b]`"),
        }
        self.add(Form::Mistake, span)
    }

    fn template(&mut self) -> ExpressionId {
        let start = self.advance();
        let mut parts = Vec::new();
        loop {
            match self.kind() {
                TokenKind::HoleOpen => parts.push(self.group()),
                TokenKind::TemplateText => parts.push(self.literal()),
                _ => break,
            }
        }
        let is_cut = self.token().is_cut;
        self.advance();
        self.add(if is_cut { Form::Mistake } else { Form::Template(parts) }, start)
    }

    fn literal(&mut self) -> ExpressionId {
        let token = self.token();
        let form = match token.kind {
            TokenKind::Null => Form::Null,
            TokenKind::True => Form::Bool(true),
            TokenKind::False => Form::Bool(false),
            TokenKind::Number => literal::number(self.text()).map(Form::Number).unwrap_or_else(|message| {
                self.problems.error(token.span, message);
                Form::Mistake
            }),
            TokenKind::String if !token.is_cut => {
                let inside = Span::new(token.span.start + 1, token.span.end - 1);
                Form::Text(literal::text(self.source, inside, false, self.problems))
            }
            TokenKind::TemplateText => {
                Form::Text(literal::text(self.source, token.span, true, self.problems))
            }
            TokenKind::String | TokenKind::Unknown => {
                self.troubled = Some(self.at + 1);
                self.mistakes += 1;
                Form::Mistake
            }
            _ => return self.missing_value(),
        };
        self.advance();
        self.add(form, token.span)
    }
}
