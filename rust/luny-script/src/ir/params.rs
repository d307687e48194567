//! The parameter types that are not blocks themselves.

use std::any::TypeId;
use std::fmt;
use std::sync::Arc;

use crate::registry::{Arity, Block, Kind, Parameter, Supply, Typed};
use crate::{Action, Diagnostic, Expr, Literal, Span, Task, variadic};

variadic! {
    /// Any number of actions.
    Actions of Action
}

variadic! {
    /// Any number of values.
    Values of Expr
}

variadic! {
    /// Any number of tasks.
    Tasks of Task
}

/// A value that text may leave out. Rust passes `()` for none.
#[derive(Clone, Default)]
pub struct Optional(pub Option<Expr>);

impl Optional {
    /// The value, or `default` in its place.
    pub fn or(self, default: impl Into<Expr>) -> Expr {
        self.0.unwrap_or_else(|| default.into())
    }

    /// The value, or null in its place.
    pub fn or_null(self) -> Expr {
        self.or(Literal::Null)
    }
}

impl<T: Into<Expr>> From<T> for Optional {
    fn from(value: T) -> Self {
        Self(Some(value.into()))
    }
}

impl From<()> for Optional {
    fn from((): ()) -> Self {
        Self(None)
    }
}

impl Parameter for Optional {
    const EXPECTS: &'static Kind = Expr::KIND;
    const ARITY: Arity = Arity::Optional;

    fn take(supply: &mut Supply<'_>) -> Option<Self> {
        Some(Self(supply.read(Block::expect)))
    }
}

/// A string that must be known when the script is built: the name of a variable, timer, state or input action.
#[derive(Clone, Debug)]
pub struct Name {
    text: Arc<str>,
    span: Span,
}

impl Name {
    /// The name `text`, written at `span`.
    pub fn new(text: &str, span: Span) -> Self {
        Self { text: text.into(), span }
    }

    /// The characters.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Where it was written.
    pub fn span(&self) -> Span {
        self.span
    }
}

impl<T: AsRef<str>> From<T> for Name {
    fn from(text: T) -> Self {
        Self::new(text.as_ref(), Span::default())
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Parameter for Name {
    const EXPECTS: &'static Kind =
        &Kind { id: TypeId::of::<Self>(), name: "Name", description: "a name in quotes", form: "" };

    fn take(supply: &mut Supply<'_>) -> Option<Self> {
        supply.read(|block| {
            let value = block.to::<Expr>().ok_or_else(|| block.mismatch(Self::EXPECTS))?;
            let mistake = match value.constant() {
                Some(Literal::Text(text)) if text.trim().is_empty() => "a name cannot be empty".to_owned(),
                Some(Literal::Text(text)) => return Ok(Self { text, span: block.span() }),
                Some(other) => {
                    format!("expected a name in quotes, but this is {}", other.to_value().type_name())
                }
                None => {
                    "this name must be known when the script is built, so it cannot be computed".to_owned()
                }
            };
            Err(Diagnostic::error(block.span(), mistake))
        })
    }
}
