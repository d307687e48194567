//! What to say about the forms that GDScript and C# have.

use super::parser::Parser;
use super::statement::Level;
use super::token::TokenKind;
use super::tree::{ExpressionId, Form, Statement};

const FUNCTION: &str = "write `func name(a, b) { … }` at the top level";

/// What to write in place of a statement that starts with `word`.
pub(crate) fn advice(word: &str) -> Option<&'static str> {
    Some(match word {
        "elif" => "write `else if`",
        "else" => "it needs the `}` of an `if` before it",
        "match" | "switch" => "write `if x == 1 { … } else if x == 2 { … }`, or look the value up in a map",
        "void" | "fn" | "def" | "function" | "public" | "private" | "static" | "override" => FUNCTION,
        "class" => "share code with `import \"other.luny\"`, and keep data in a map such as `{hp: 3}`",
        "const" => "write `var max = 5` at the top level, which is a constant if nothing assigns to it",
        "enum" => "write a map such as `var State = {IDLE: 0, RUN: 1}`, or use a `StateMachine`",
        "int" | "float" | "bool" | "string" | "Let" => "write `let`, as in `let speed = 5`",
        "Var" | "VAR" => "write `var`, in lower case",
        "For" | "FOR" => "write `for`, in lower case",
        "foreach" => "in a body, write `for item in items { … }`",
        "import" => "write the file's path in quotes, as in `import \"other.luny\"`",
        "signal" => "write `Signal.Define(\"name\")`",
        "using" => "Godot's classes need nothing, and another script needs `import \"other.luny\"`",
        "await" | "yield" => AWAIT,
        "break" | "continue" | "return" => "it belongs in a body, between `{` and `}`",
        _ => return None,
    })
}

const AWAIT: &str = "in a `task`, or in a `Coroutine(\"name\").Run { … }` at the top level, write the task alone, as in \
                     `Wait(1).Seconds()` or `Wait.Signal(Self, \"finished\")`";

/// The message about `@name`.
pub(super) fn annotation(name: &str) -> &'static str {
    match name {
        "onready" => {
            "there is no `@onready`; write `let look = $Sprite`, which is computed when the host is ready"
        }
        _ => "there are no annotations; an inspector property is `var speed = Var.Export(\"speed\", 200)`",
    }
}

impl Parser<'_> {
    pub fn is_at_foreign_statement(&self) -> bool {
        let next = self.ahead(1);
        let goes_on = match next.kind {
            TokenKind::Name | TokenKind::Not | TokenKind::True | TokenKind::Colon | TokenKind::Dollar => true,
            TokenKind::OpenBrace => matches!(self.text(), "else" | "enum"),
            TokenKind::OpenParen => matches!(self.text(), "elif" | "switch" | "foreach"),
            _ => false,
        };
        goes_on && next.indent.is_none() && advice(self.text()).is_some()
    }

    pub fn foreign_statement(&mut self, level: Level) -> Option<Statement> {
        let word = self.text();
        self.error(self.token().span, format!("`{word}` starts no statement; {}", advice(word)?));
        match (self.ahead(1).kind, self.ahead(2).kind) {
            (TokenKind::Name, TokenKind::Assign) => return self.variable(level == Level::Body),
            (TokenKind::Name, TokenKind::In) if word.eq_ignore_ascii_case("for") => {
                return self.repetition(level);
            }
            _ => {}
        }
        self.skip_with_body();
        None
    }

    /// Reports and passes a value that starts with `await`, `new` or `func`.
    pub fn foreign_value(&mut self) -> Option<ExpressionId> {
        let (start, next) = (self.token().span, self.ahead(1));
        let is_lambda = || {
            let after = self.layout[self.at + 1].partner.map(|closer| self.tokens[closer as usize + 1].kind);
            matches!(after, Some(TokenKind::Colon | TokenKind::OpenBrace | TokenKind::Arrow))
        };
        let message = match (self.text(), next.kind) {
            _ if next.indent.is_some() => return None,
            ("await", TokenKind::Name | TokenKind::Dollar) => format!("there is no `await`; {AWAIT}"),
            ("f", TokenKind::String) if next.span.start == start.end => {
                "a string with values starts with `$`, as in `$\"hp: {hp}\"`".into()
            }
            ("new", TokenKind::Name) => {
                "there is no `new` before a class; write `Vector2(1, 0)` or `Node2D.new()`".into()
            }
            ("func", TokenKind::OpenParen) if is_lambda() => Self::no_lambdas(),
            _ => return None,
        };
        self.error(start, message);
        // The word may start its line, where `skip_item` would stop.
        self.advance();
        self.skip_item();
        if self.opener.is_none() {
            self.skip_indented(self.layout[self.at - 1].indent);
        }
        Some(self.add(Form::Mistake, start))
    }

    /// Reports the `:` in `hurt(crit: true)` and `$"{x:F2}"`.
    pub fn refuse_colon(&mut self) {
        let message = match self.opener.map(|opener| self.tokens[opener].kind) {
            Some(TokenKind::HoleOpen) => "a hole takes no format; write `\"%.2f\" % x`",
            Some(TokenKind::OpenParen) => "arguments have no names; give only the values, in order",
            _ => return self.expected("a comma or a closing bracket"),
        };
        self.error(self.token().span, message);
    }

    pub fn no_lambdas() -> String {
        format!("there are no lambdas; {FUNCTION}, and pass its name")
    }

    /// Passes the rest of the line, and the lines that are indented under it.
    pub fn skip_with_body(&mut self) {
        let head = self.layout[self.at].indent;
        self.skip();
        self.skip_indented(head);
    }

    /// Passes everything up to a line that is indented by `head` or less.
    pub fn skip_indented(&mut self, head: u32) {
        while !self.is_at_closer() && self.token().indent.is_none_or(|indent| indent > head) {
            self.skip();
        }
    }
}
