//! The parser's position in the tokens, and how it finds its footing after a mistake.

use luny_script::{Span, limits};

use super::brackets::Layout;
use super::token::{Token, TokenKind};
use super::tree::{Expression, ExpressionId, Form, Tree};
use crate::problems::{Problems, shortened};
use crate::slice;

pub(super) struct Parser<'a> {
    pub source: &'a str,
    pub tokens: Vec<Token>,
    pub layout: Vec<Layout>,
    pub at: usize,
    pub tree: Tree,
    pub problems: &'a mut Problems,
    pub depth: u32,
    /// The innermost bracket that is open in this statement.
    pub opener: Option<usize>,
    /// Whether a `{` here would start the body of an `if`, a `while` or a `for`.
    pub is_in_head: bool,
    /// The token that the last error was about. A second error there would only follow from the first.
    pub troubled: Option<usize>,
    /// Counts the mistakes met, reported or not.
    pub mistakes: usize,
}

impl<'a> Parser<'a> {
    pub fn token(&self) -> Token {
        self.tokens[self.at]
    }

    pub fn kind(&self) -> TokenKind {
        self.tokens[self.at].kind
    }

    pub fn text(&self) -> &'a str {
        slice(self.source, self.token().span)
    }

    pub fn ahead(&self, distance: usize) -> Token {
        self.tokens[(self.at + distance).min(self.tokens.len() - 1)]
    }

    pub fn advance(&mut self) -> Span {
        let token = self.token();
        if token.kind != TokenKind::End {
            self.at += 1;
        }
        if token.is_cut {
            self.troubled = Some(self.at);
            self.mistakes += 1;
        }
        token.span
    }

    pub fn eat(&mut self, kind: TokenKind) -> bool {
        let is_there = self.kind() == kind;
        if is_there {
            self.advance();
        }
        is_there
    }

    /// Whether the token is this name.
    pub fn is_at_word(&self, word: &str) -> bool {
        self.kind() == TokenKind::Name && self.text() == word
    }

    /// Whether the token follows the one before it with no blank between.
    pub fn is_attached(&self) -> bool {
        self.gap().end == self.token().span.start
    }

    /// The span from `start` to the end of the last token taken.
    pub fn since(&self, start: Span) -> Span {
        let end = self.at.checked_sub(1).map_or(0, |last| self.tokens[last].span.end);
        Span { start: start.start.min(end), end, ..start }
    }

    /// The empty span after the last token taken.
    pub fn gap(&self) -> Span {
        self.since(self.token().span)
    }

    pub fn add(&mut self, form: Form, start: Span) -> ExpressionId {
        self.tree.expressions.push(Expression { form, span: self.since(start) });
        ExpressionId(self.tree.expressions.len() as u32 - 1)
    }

    /// Whether the line has ended in a way that ends the statement. Brackets carry a statement on, but
    /// one that is never closed does so only over indented lines.
    pub fn is_past_line(&self) -> bool {
        let Some(indent) = self.token().indent else { return false };
        match self.opener {
            None => true,
            Some(opener) => self.layout[opener].partner.is_none() && indent <= self.layout[opener].indent,
        }
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>) {
        self.mistakes += 1;
        let is_reported = self.kind() == TokenKind::Unknown || self.token().is_cut;
        if self.troubled.replace(self.at) != Some(self.at) && !is_reported {
            self.problems.error(span, message);
        }
    }

    pub fn expected(&mut self, wanted: &str) {
        let token = self.token();
        if token.kind == TokenKind::End || (token.indent.is_some() && self.opener.is_none()) {
            return self.error(self.gap(), format!("expected {wanted} before the end of the line"));
        }
        self.error(token.span, format!("expected {wanted}, found `{}`", shortened(self.text())));
    }

    /// Passes one token, or a pair of brackets with all between them.
    pub fn skip(&mut self) {
        let last = self.layout[self.at].partner.map_or(self.at, |partner| self.at.max(partner as usize));
        self.tree.is_incomplete |=
            self.tokens[self.at..=last].iter().any(|token| token.kind == TokenKind::String);
        self.at = last;
        self.advance();
    }

    /// Whether the token closes a bracket that is open.
    pub fn is_at_closer(&self) -> bool {
        self.kind() == TokenKind::End || (self.kind().is_closer() && self.layout[self.at].partner.is_some())
    }

    /// Passes the rest of an argument, or outside brackets of a statement.
    pub fn skip_item(&mut self) {
        let separator = if self.opener.is_some() { TokenKind::Comma } else { TokenKind::Semicolon };
        while !self.is_at_closer()
            && self.kind() != separator
            && (!self.is_past_line() || self.kind() == TokenKind::Dot)
        {
            self.skip();
        }
        self.troubled = Some(self.at);
    }

    /// Goes one level deeper, or refuses and passes what is too deep.
    pub fn descend(&mut self) -> bool {
        if self.depth < limits::NESTING {
            self.depth += 1;
            return true;
        }
        self.mistakes += 1;
        self.problems.too_deep(self.token().span);
        if !self.is_at_closer() {
            self.skip();
        }
        self.skip_item();
        false
    }
}
