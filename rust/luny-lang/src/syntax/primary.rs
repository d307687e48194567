//! What a chain can start with, apart from a name.

use luny_script::Span;

use super::literal;
use super::parser::Parser;
use super::token::TokenKind;
use super::tree::{Arguments, ExpressionId, Form};

impl Parser<'_> {
    pub fn primary(&mut self) -> ExpressionId {
        match self.kind() {
            TokenKind::OpenParen => self.group(),
            TokenKind::OpenSquare => {
                let Arguments { items, span, .. } = self.arguments();
                self.add(Form::List(items.into_vec()), span)
            }
            TokenKind::OpenBrace => self.map(),
            TokenKind::Dollar => self.node(),
            TokenKind::Percent if self.ahead(1).kind == TokenKind::Name && self.is_next_attached() => {
                self.node()
            }
            TokenKind::Ampersand | TokenKind::Caret if self.ahead(1).kind == TokenKind::String => {
                self.error(
                    self.token().span,
                    "a string serves as a name and as a path; write it with no sign before it",
                );
                self.advance();
                self.literal()
            }
            TokenKind::TemplateOpen => self.template(),
            _ => self.literal(),
        }
    }

    fn is_next_attached(&self) -> bool {
        self.ahead(1).span.start == self.token().span.end
    }

    /// `$Arm/Hand` or `%Score`.
    fn node(&mut self) -> ExpressionId {
        let start = self.token().span;
        let first = start.start + u32::from(self.kind() == TokenKind::Dollar);
        self.advance();
        let mut has_name = false;
        while self.is_attached() {
            let leads_on = || {
                self.is_next_attached() && matches!(self.ahead(1).kind, TokenKind::Name | TokenKind::Percent)
            };
            has_name = match self.kind() {
                TokenKind::Name if !has_name => true,
                TokenKind::Percent if !has_name => false,
                TokenKind::Slash if leads_on() => false,
                _ => break,
            };
            self.advance();
        }
        if !has_name {
            let forms = "`$Arm/Hand` with no spaces, or `Get.Node(\"../Any path\")`";
            self.error(self.since(start), format!("this needs a node's name; write {forms}"));
            self.skip_item();
            return self.add(Form::Mistake, start);
        }
        let path = crate::slice(self.source, Span { start: first, ..self.since(start) });
        self.add(Form::Node(path.to_owned()), start)
    }

    fn map(&mut self) -> ExpressionId {
        let (opener, mut entries) = (self.token(), Vec::new());
        let starts_statement = self.opener.is_none() && opener.indent.is_some() && self.is_after_value();
        if starts_statement {
            self.error(opener.span, "a body starts on the line of its call; move this `{` up");
            self.skip();
            return self.add(Form::Mistake, opener.span);
        }
        let Arguments { span, is_broken, .. } =
            self.bracketed(|parser| entries.extend(parser.entry().into_iter().flatten()));
        self.add(if is_broken { Form::Mistake } else { Form::Map(entries) }, span)
    }

    fn is_after_value(&self) -> bool {
        let before = self.at.checked_sub(1).map(|before| self.tokens[before].kind);
        before.is_some_and(|kind| kind == TokenKind::Name || kind.is_closer())
    }

    fn entry(&mut self) -> Option<[ExpressionId; 2]> {
        let start = self.token().span;
        let key = match self.kind() {
            TokenKind::Name if matches!(self.ahead(1).kind, TokenKind::Dot | TokenKind::OpenParen) => {
                Some(self.expression())
            }
            TokenKind::Minus => Some(self.expression()),
            TokenKind::Name | TokenKind::Var | TokenKind::For | TokenKind::In => {
                let (name, span) = (self.text().to_owned(), self.advance());
                Some(self.add(Form::Text(name), span))
            }
            TokenKind::OpenSquare => Some(self.group()),
            TokenKind::String
            | TokenKind::TemplateOpen
            | TokenKind::Number
            | TokenKind::True
            | TokenKind::False => Some(self.primary()),
            _ => None,
        };
        if let Some(key) = key.filter(|_| self.eat(TokenKind::Colon)) {
            if let Form::Text(name) = &self.tree.expressions[key.0 as usize].form
                && crate::is_lunys(name)
            {
                self.tree.capital_keys.insert(name.clone());
            }
            return Some([key, self.expression()]);
        }
        self.error(
            start,
            "where a value is expected `{` starts a map, as in `{name: 1, \"any text\": 2, [computed]: 3}`; \
             actions in braces need `Do { … }` here",
        );
        while !self.is_at_closer() && !self.is_past_line() {
            self.skip();
        }
        None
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
                let inside = Span { start: token.span.start + 1, end: token.span.end - 1, ..token.span };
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
