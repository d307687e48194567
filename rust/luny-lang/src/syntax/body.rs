//! Bodies in braces, and the statements that have one.

use super::brackets::Layout;
use super::parser::Parser;
use super::statement::Level;
use super::token::TokenKind;
use super::tree::{ExpressionId, Form, Statement};

impl Parser<'_> {
    /// Whether a word such as `if` starts its own form here, and is not one of the script's names.
    pub fn is_at_flow(&self, level: Level) -> bool {
        let next = self.ahead(1);
        let is_used_as_name =
            super::expression::assignment(next.kind).is_some() || next.kind == TokenKind::Dot;
        match self.text() {
            "if" | "while" => !is_used_as_name && next.indent.is_none() && next.kind != TokenKind::Semicolon,
            "break" | "continue" | "return" => {
                level == Level::Body && (!is_used_as_name || next.indent.is_some())
            }
            _ => false,
        }
    }

    pub fn flow(&mut self) -> Option<Statement> {
        let (word, head) = (self.text(), self.layout[self.at].indent);
        let keyword = self.advance();
        Some(match word {
            "break" => Statement::Break(keyword),
            "continue" => Statement::Continue(keyword),
            "return" => {
                let value = (!self.is_at_end_of_statement()).then(|| self.expression());
                Statement::Return { value, span: self.since(keyword) }
            }
            "while" => {
                let (condition, span) = (self.head(), self.since(keyword));
                Statement::While { condition, body: self.required_body(head, "while hp > 0 { … }"), span }
            }
            _ => self.branches(keyword, head),
        })
    }

    fn branches(&mut self, keyword: luny_script::Span, head: u32) -> Statement {
        let (mut branches, mut otherwise) = (Vec::new(), None);
        loop {
            branches.push([self.head(), self.required_body(head, "if hp < 1 { … }")]);
            if self.is_at_word("elif") {
                self.error(self.token().span, "there is no `elif`; write `else if`");
            } else if !self.is_at_word("else") {
                break;
            } else {
                self.advance();
                if !self.is_at_word("if") {
                    otherwise = Some(self.required_body(head, "else { … }"));
                    break;
                }
            }
            self.advance();
        }
        Statement::If { branches, otherwise, span: keyword }
    }

    /// The expression before a statement's body.
    fn head(&mut self) -> ExpressionId {
        let outer = std::mem::replace(&mut self.is_in_head, true);
        let head = self.expression();
        self.is_in_head = outer;
        head
    }

    pub fn repetition(&mut self, level: Level) -> Option<Statement> {
        let (start, mistakes, head) = (self.at, self.mistakes, self.layout[self.at].indent);
        let keyword = self.advance();
        if self.kind() == TokenKind::OpenParen && level == Level::Body {
            self.error(
                self.token().span,
                "`for` has no brackets; write `for item in items { … }` or `for i in 0..10 { … }`",
            );
            self.at = start;
            self.skip_with_body();
            return None;
        }
        let name = self.token().span;
        let items = (self.eat(TokenKind::Name) && self.eat(TokenKind::In)).then(|| self.head());
        let end = (items.is_some() && self.eat(TokenKind::DotDot)).then(|| self.head());
        let span = self.since(keyword);
        match (items, end) {
            (Some(items), _) if level == Level::Body => {
                let body = self.required_body(head, "for item in items { … }");
                return Some(Statement::Each { name, items, end, body, span });
            }
            (Some(from), Some(to)) if self.kind() == TokenKind::OpenBrace => {
                return Some(Statement::For { name, from, to, body: self.braced(Level::Repeated)?, span });
            }
            _ if self.mistakes > mistakes => {}
            _ if level == Level::Body => self.expected("a name, `in` and braces, as in `for item in items { … }`"),
            (Some(_), None) if self.kind() == TokenKind::OpenBrace => self.error(
                span,
                "at the top level `for` repeats statements when the script is built, and needs a range such as \
                 `0..10`; to go over items, put it in a body such as `On.Awake { … }`",
            ),
            _ => self.expected("a name, a range and braces, as in `for i in 0..10 { … }`"),
        }
        self.at = start;
        self.skip_with_body();
        None
    }

    /// The body of a statement whose line is indented by `head`.
    pub fn required_body(&mut self, head: u32, form: &str) -> ExpressionId {
        let start = self.token().span;
        match self.kind() {
            TokenKind::OpenBrace => return self.body(),
            TokenKind::Colon => {
                self.error(start, format!("a body goes in braces, with no `:`, as in `{form}`"))
            }
            _ => self.expected(&format!("`{{`, as in `{form}`")),
        }
        self.skip_indented(head);
        self.add(Form::Mistake, start)
    }

    pub fn body(&mut self) -> ExpressionId {
        let start = self.token().span;
        let statements = self.braced(Level::Body);
        self.add(statements.map_or(Form::Mistake, Form::Body), start)
    }

    /// The statements between the brace here and its partner. A line end ends each, whatever is open around them.
    fn braced(&mut self, level: Level) -> Option<Vec<Statement>> {
        if !self.descend() {
            return None;
        }
        let (opener, outer) = (self.at, (self.opener.take(), std::mem::take(&mut self.is_in_head)));
        self.advance();
        // Without its `}` a body would take in the rest of the file, and find fault with all of that.
        let Layout { partner, indent } = self.layout[opener];
        let statements = self.statements(level, partner.is_none().then_some(indent));
        self.depth -= 1;
        match partner {
            Some(_) => drop(self.advance()),
            None => self.error(self.tokens[opener].span, "this `{` has no closing `}`"),
        }
        (self.opener, self.is_in_head) = outer;
        Some(statements)
    }
}
