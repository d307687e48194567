//! Statements, and those that declare something.

use luny_script::Span;

use super::literal;
use super::parser::Parser;
use super::token::TokenKind;
use super::tree::{Form, Function, Parameter, Statement};

/// Where a statement stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Level {
    File,
    /// In a `for` at the top level.
    Repeated,
    Body,
}

impl Parser<'_> {
    /// Statements up to the end of the file or a closing brace.
    /// They end at a closing bracket, or at a line that is indented no more than `outside`.
    pub fn statements(&mut self, level: Level, outside: Option<u32>) -> Vec<Statement> {
        let mut statements = Vec::new();
        while !self.is_at_closer()
            && self.token().indent.zip(outside).is_none_or(|(own, outside)| own > outside)
        {
            if self.eat(TokenKind::Semicolon) {
                continue;
            }
            let start = self.at;
            statements.extend(self.statement(level));
            if self.at == start {
                self.skip();
                self.skip_item();
            }
            self.end_statement();
        }
        statements
    }

    pub fn is_at_end_of_statement(&self) -> bool {
        self.is_at_closer() || self.kind() == TokenKind::Semicolon || self.token().indent.is_some()
    }

    fn end_statement(&mut self) {
        match self.kind() {
            _ if self.is_at_end_of_statement() => return,
            TokenKind::Comma => {
                self.error(
                    self.token().span,
                    "a statement ends at `;` or at the end of its line, and not at `,`",
                );
                self.advance();
                return;
            }
            kind if kind.is_closer() => self.refuse_closer(),
            _ => self.expected("the end of the statement"),
        }
        self.skip_item();
    }

    fn refuse_closer(&mut self) {
        self.error(self.token().span, format!("this `{}` closes nothing", self.text()));
    }

    fn statement(&mut self, level: Level) -> Option<Statement> {
        if self.kind() == TokenKind::Unknown {
            // As in `@export var speed = 5`, whose variable is still wanted.
            self.advance();
            if self.kind() == TokenKind::OpenParen {
                self.skip();
            }
            if self.kind() != TokenKind::Var {
                self.skip_item();
                return None;
            }
        }
        match self.kind() {
            TokenKind::Var if level == Level::Body => {
                self.error(self.token().span, "in a body, write `let`; `var` belongs at the top level");
                self.variable(true)
            }
            TokenKind::Var => self.variable(false),
            TokenKind::For => self.repetition(level),
            TokenKind::Name if self.is_at_declaration() => self.declaration(level),
            TokenKind::Name if self.is_at_flow(level) => self.flow(),
            TokenKind::Name if self.is_at_foreign_statement() => self.foreign_statement(level),
            kind if kind.is_closer() => {
                self.refuse_closer();
                None
            }
            _ => Some(Statement::Expression(self.expression())),
        }
    }

    fn is_at_declaration(&self) -> bool {
        let next = self.ahead(1);
        let starts_form = match self.text() {
            "let" | "func" | "task" | "class_name" => next.kind == TokenKind::Name,
            "extends" => matches!(next.kind, TokenKind::Name | TokenKind::String),
            "import" => next.kind == TokenKind::String,
            _ => false,
        };
        starts_form && next.indent.is_none()
    }

    fn declaration(&mut self, level: Level) -> Option<Statement> {
        let word = self.text();
        if word == "let" {
            return self.variable(true);
        } else if level != Level::File {
            self.error(
                self.token().span,
                format!("`{word}` belongs at the top level of the file, outside any braces"),
            );
            self.skip_with_body();
            return None;
        }
        let keyword = self.advance();
        match word {
            "import" => self.import(keyword),
            "extends" if self.kind() == TokenKind::String => {
                self.error(
                    self.token().span,
                    "a script cannot extend another; write `import` in place of `extends`",
                );
                self.import(keyword)
            }
            "extends" => Some(Statement::Extends(self.advance())),
            "class_name" => Some(Statement::ClassName(self.advance())),
            _ => Some(Statement::Function(self.function(word == "task"))),
        }
    }

    fn import(&mut self, keyword: Span) -> Option<Statement> {
        let string = self.token();
        self.advance();
        if string.is_cut {
            return None;
        }
        let inside = Span { start: string.span.start + 1, end: string.span.end - 1, ..string.span };
        let (path, span) = (literal::text(self.source, inside, false, self.problems), self.since(keyword));
        let mut alias = None;
        if self.is_at_word("as") && self.token().indent.is_none() {
            self.advance();
            alias = self.declared_name();
        }
        Some(Statement::Import { path, alias, span })
    }

    pub fn declared_name(&mut self) -> Option<Span> {
        if self.kind() == TokenKind::Name {
            return Some(self.advance());
        }
        self.expected("a name");
        None
    }

    /// A type's name. The type of a collection's items is passed over, since nothing would check it.
    pub fn type_name(&mut self) -> Option<Span> {
        if self.kind() != TokenKind::Name {
            self.expected("a type, such as `float` or `Node2D`");
            return None;
        }
        let name = self.advance();
        if self.kind() == TokenKind::Dot && self.is_attached() && self.ahead(1).kind == TokenKind::Name {
            self.error(name.to(self.ahead(1).span), "a type has no dot in it; for an enum write `int`");
            self.at += 2;
            return None;
        }
        if self.kind() == TokenKind::OpenSquare && self.is_attached() {
            self.error(
                self.token().span,
                "a collection's items have no declared type; write `Array` or `Dictionary` alone",
            );
            self.skip();
        }
        Some(name)
    }

    /// The `: Type` after a name, if there is one.
    pub fn declared_type(&mut self) -> Option<Span> {
        if self.kind() == TokenKind::Colon && self.ahead(1).kind == TokenKind::Assign {
            self.error(self.token().span, "there is no `:=`; write `=`");
            self.advance();
        }
        if self.eat(TokenKind::Colon) { self.type_name() } else { None }
    }

    pub fn variable(&mut self, is_let: bool) -> Option<Statement> {
        self.advance();
        let name = self.declared_name()?;
        let (colon, type_name) = (self.token().span, self.declared_type());
        if type_name.is_some() && !is_let {
            self.error(colon, "a `var` has no declared type; write `let name: Type = value`");
        }
        let value = if self.eat(TokenKind::Assign) {
            self.expression()
        } else {
            match type_name.filter(|_| self.is_at_end_of_statement()) {
                Some(_) => self.error(self.gap(), "a variable needs a first value, as in `let hp: int = 0`"),
                None => self.expected("`=` and a value"),
            }
            self.add(Form::Mistake, name)
        };
        Some(if is_let { Statement::Let { name, type_name, value } } else { Statement::Var { name, value } })
    }

    fn function(&mut self, is_task: bool) -> Function {
        let (head, mistakes) = (self.layout[self.at].indent, self.mistakes);
        let (name, mut parameters) = (self.advance(), Vec::new());
        if self.kind() == TokenKind::OpenParen {
            self.bracketed(|parser| parameters.extend(parser.parameter()));
        } else {
            self.expected("brackets, as in `func jump() { … }`");
        }
        let is_broken = self.mistakes > mistakes;
        let has_colon = self.kind() == TokenKind::Colon
            && self.ahead(1).kind == TokenKind::Name
            && self.ahead(1).indent.is_none()
            && self.ahead(2).kind == TokenKind::OpenBrace;
        if has_colon {
            self.error(
                self.token().span,
                "the type of a result follows `->`, as in `func size() -> int { … }`",
            );
            self.advance();
        }
        let result = if has_colon || self.eat(TokenKind::Arrow) { self.type_name() } else { None };
        let body = self.required_body(head, "func jump() { … }");
        Function { name, is_task, parameters, result, body, is_broken }
    }

    fn parameter(&mut self) -> Option<Parameter> {
        if self.kind() == TokenKind::Name
            && self.ahead(1).kind == TokenKind::Name
            && self.ahead(1).indent.is_none()
        {
            self.error(self.token().span, "a parameter's type follows its name, as in `amount: int`");
            self.advance();
        }
        let Some(name) = self.declared_name() else {
            self.skip_item();
            return None;
        };
        let type_name = self.declared_type();
        Some(Parameter { name, type_name, default: self.eat(TokenKind::Assign).then(|| self.expression()) })
    }
}
