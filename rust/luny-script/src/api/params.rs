//! The parameter types that are not blocks themselves.

use std::any::TypeId;

use super::registry::{Arity, Block, BlockKind, Parameter, Supply, Typed};
use crate::compile::{Action, Expr, Name, Task};
use crate::source::{Code, Diagnostic, Literal};
use crate::variadic;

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
    const EXPECTS: &'static BlockKind = Expr::KIND;
    const ARITY: Arity = Arity::Optional;

    fn take(supply: &mut Supply<'_>) -> Option<Self> {
        Some(Self(supply.read(Block::expect)))
    }
}

impl Parameter for Name {
    const EXPECTS: &'static BlockKind =
        &BlockKind { id: TypeId::of::<Self>(), name: "Name", description: "a name in quotes", form: "" };

    fn take(supply: &mut Supply<'_>) -> Option<Self> {
        supply.read(|block| {
            let value = block.to::<Expr>().ok_or_else(|| block.mismatch(Self::EXPECTS))?;
            let mistake = match value.constant() {
                Some(Literal::Text(text)) if text.trim().is_empty() => "a name cannot be empty".to_owned(),
                Some(Literal::Text(text)) => return Ok(Self::new(&text, block.span())),
                Some(other) => {
                    format!("expected a name in quotes, but this is {}", other.to_value().type_name())
                }
                None => {
                    "this name must be known when the script is built, so it cannot be computed".to_owned()
                }
            };
            Err(Diagnostic::error(block.span(), mistake).coded(Code::TypeMismatch))
        })
    }
}
