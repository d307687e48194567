//! Call chains and their brackets.

use luny_script::Span;
use smallvec::SmallVec;

use super::parser::Parser;
use super::token::TokenKind;
use super::tree::{Arguments, ExpressionId, Form, Link};

impl Parser<'_> {
    pub fn chain(&mut self) -> ExpressionId {
        let start = self.token().span;
        let mut links = Vec::new();
        let mut root = None;
        if self.kind() == TokenKind::Name {
            if let Some(mistake) = self.foreign_value() {
                return mistake;
            }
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
        let span = self.since(name);
        let has_body =
            self.kind() == TokenKind::OpenBrace && self.token().indent.is_none() && !self.is_in_head;
        Link { name: Some(name), arguments, body: has_body.then(|| self.body()), span, starts_line }
    }

    fn index(&mut self) -> Link {
        let arguments = self.arguments();
        Link { name: None, span: arguments.span, arguments: Some(arguments), body: None, starts_line: false }
    }

    /// The values between the bracket here and its partner.
    pub fn arguments(&mut self) -> Arguments {
        let mut items = SmallVec::new();
        let arguments = self.bracketed(|parser| {
            let is_declaration = parser.kind() == TokenKind::Var
                || parser.is_at_word("let") && parser.ahead(1).kind == TokenKind::Name;
            let is_named = parser.kind() == TokenKind::Name
                && parser.ahead(1).kind == TokenKind::Colon
                && parser.opener.is_some_and(|opener| parser.tokens[opener].kind == TokenKind::OpenParen);
            if is_named {
                parser.advance();
                parser.refuse_colon();
                parser.advance();
            }
            items.push(if is_declaration { parser.misplaced_variable() } else { parser.expression() });
        });
        Arguments { items, ..arguments }
    }

    /// Has `item` read each of the things between the bracket here and its partner.
    pub fn bracketed(&mut self, mut item: impl FnMut(&mut Self)) -> Arguments {
        let (opener, mistakes) = (self.at, self.mistakes);
        let outer = (self.opener.replace(opener), std::mem::take(&mut self.is_in_head));
        let (start, mut commas) = (self.advance(), SmallVec::new());
        while !self.is_at_end_of_arguments() {
            item(self);
            commas.extend((self.kind() == TokenKind::Comma).then_some(self.token().span.start));
            self.separator();
        }
        let (inside_end, items) = (self.token().span.start, SmallVec::new());
        self.close(opener);
        (self.opener, self.is_in_head) = outer;
        Arguments { items, span: self.since(start), commas, inside_end, is_broken: self.mistakes > mistakes }
    }

    fn misplaced_variable(&mut self) -> ExpressionId {
        let keyword = self.token().span;
        self.error(
            keyword,
            match self.kind() {
                TokenKind::Var => "`var` belongs at the top level of the script; declare it there, and here only assign to it",
                _ => "`let` belongs in a body; write the actions between `{` and `}`, as in `On.Update { let x = 1 }`",
            },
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
            TokenKind::Colon => {
                self.refuse_colon();
                self.skip_item();
                self.eat(TokenKind::Comma);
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
        let (open, close) = match opening.kind {
            TokenKind::OpenParen => ('(', ')'),
            TokenKind::OpenBrace => ('{', '}'),
            _ => ('[', ']'),
        };
        if self.kind().is_closer() && !self.is_at_closer() {
            self.expected(&format!("`{close}`"));
            self.advance();
        } else {
            self.error(opening.span, format!("this `{open}` has no closing `{close}`"));
        }
    }
}
