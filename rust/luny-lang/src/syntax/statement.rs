use luny_script::Span;

use super::parser::Parser;
use super::token::TokenKind;
use super::tree::{Form, Statement};

/// What to write in place of a statement of GDScript or C.
fn advice(word: &str) -> Option<&'static str> {
    Some(match word {
        "if" | "elif" | "else" => "write `If(condition).Then(…).Else(…)`",
        "while" => "write `While(condition).Do(…)`",
        "func" | "void" | "fn" | "def" | "function" => {
            "handle an event, as in `On.Update(…)`, or name actions with `var jump = Do(…)`"
        }
        "extends" | "class_name" | "class" => {
            "a script belongs to a LunyBehaviour and acts on that node's parent"
        }
        "const" => "write `var max = 5`",
        "let" | "int" | "float" | "Var" | "VAR" => "write `var`, in lower case",
        "For" | "FOR" | "foreach" => "write `for`, in lower case",
        "signal" => "write `Signal.Define(\"name\")`",
        "await" => "wait in a coroutine, as in `Coroutine(\"intro\").Run(Wait(1).Seconds(), …)`",
        _ => return None,
    })
}

impl Parser<'_> {
    /// Statements up to the end of the file or a closing brace.
    pub fn statements(&mut self) -> Vec<Statement> {
        let mut statements = Vec::new();
        while !self.is_at_closer() {
            if self.eat(TokenKind::Semicolon) {
                continue;
            }
            let start = self.at;
            statements.extend(self.statement());
            if self.at == start {
                self.skip();
                self.skip_item();
            }
            self.end_statement();
        }
        statements
    }

    fn end_statement(&mut self) {
        if self.is_at_closer() || self.kind() == TokenKind::Semicolon || self.token().indent.is_some() {
            return;
        }
        if self.kind().is_closer() {
            self.error(self.token().span, format!("this `{}` closes nothing", self.text()));
        } else {
            self.expected("the end of the statement");
        }
        self.skip_item();
    }

    fn statement(&mut self) -> Option<Statement> {
        if self.kind() == TokenKind::Unknown {
            // As in `@export var speed = 5`, whose variable is still wanted.
            self.advance();
            if self.kind() != TokenKind::Var {
                self.skip_item();
                return None;
            }
        }
        match self.kind() {
            TokenKind::Var => self.variable(),
            TokenKind::For => self.repetition(),
            TokenKind::Name if self.is_at_foreign_statement() => self.foreign_statement(),
            kind if kind.is_closer() => {
                self.error(self.token().span, format!("this `{}` closes nothing", self.text()));
                None
            }
            _ => Some(Statement::Expression(self.expression())),
        }
    }

    fn is_at_foreign_statement(&self) -> bool {
        let next = self.ahead(1);
        let goes_on = match next.kind {
            TokenKind::Name | TokenKind::Not | TokenKind::True | TokenKind::Colon | TokenKind::OpenBrace => {
                true
            }
            TokenKind::OpenParen => matches!(self.text(), "if" | "while" | "elif"),
            _ => false,
        };
        goes_on && next.indent.is_none() && advice(self.text()).is_some()
    }

    fn foreign_statement(&mut self) -> Option<Statement> {
        let word = self.text();
        self.error(self.token().span, format!("`{word}` starts no statement; {}", advice(word)?));
        match (self.ahead(1).kind, self.ahead(2).kind) {
            (TokenKind::Name, TokenKind::Assign) => return self.variable(),
            (TokenKind::Name, TokenKind::In) if word.eq_ignore_ascii_case("for") => return self.repetition(),
            _ => {}
        }
        self.skip_with_body();
        None
    }

    /// Passes the rest of the line, and the lines that are indented under it.
    fn skip_with_body(&mut self) {
        let head = self.layout[self.at].indent;
        self.skip();
        while !self.is_at_closer() && self.token().indent.is_none_or(|indent| indent > head) {
            self.skip();
        }
    }

    fn declared_name(&mut self) -> Option<Span> {
        if self.kind() == TokenKind::Name {
            return Some(self.advance());
        }
        self.expected("a name");
        None
    }

    fn variable(&mut self) -> Option<Statement> {
        self.advance();
        let name = self.declared_name()?;
        if self.kind() == TokenKind::Colon {
            self.error(self.token().span, "a variable has no declared type; write `var name = value`");
            self.advance();
            self.eat(TokenKind::Name);
            self.troubled = Some(self.at);
        }
        if self.eat(TokenKind::Assign) {
            return Some(Statement::Var { name, value: self.expression() });
        }
        self.expected("`=` and a value");
        Some(Statement::Var { name, value: self.add(Form::Mistake, name) })
    }

    fn repetition(&mut self) -> Option<Statement> {
        let (start, mistakes) = (self.at, self.mistakes);
        let keyword = self.advance();
        let form = "as in `for i in 0..10 { … }`";
        let name = self.token().span;
        let range = (self.eat(TokenKind::Name) && self.eat(TokenKind::In)).then(|| self.expression());
        let range = range.and_then(|from| self.eat(TokenKind::DotDot).then(|| (from, self.expression())));
        let Some((from, to)) = range.filter(|_| self.kind() == TokenKind::OpenBrace) else {
            if self.mistakes == mistakes {
                self.expected(&format!("a name, a range and braces, {form}"));
            }
            self.at = start;
            self.skip_with_body();
            return None;
        };
        let span = self.since(keyword);
        if !self.descend() {
            return None;
        }
        let opener = self.at;
        self.advance();
        let body = self.statements();
        self.depth -= 1;
        match self.layout[opener].partner {
            Some(_) => drop(self.advance()),
            None => self.error(self.tokens[opener].span, "this `{` has no closing `}`"),
        }
        Some(Statement::For { name, from, to, body, span })
    }
}
