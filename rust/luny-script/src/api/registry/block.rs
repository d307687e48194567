use std::any::Any;
use std::sync::Arc;

use luny_ir::{Span, limits};

use super::{BlockKind, Typed, table};
use crate::compile::{Action, Declaration, Expr, Statement, Task};
use crate::source::{Code, Diagnostic, Literal};

/// A builder of any kind, as the text front end holds it.
#[derive(Clone)]
pub struct Block {
    kind: &'static BlockKind,
    value: Arc<dyn Any + Send + Sync>,
    span: Span,
    depth: u32,
    weight: u32,
}

impl Block {
    /// Wraps a builder that holds no other block of the text.
    pub fn new<T: Typed>(value: T, span: Span) -> Self {
        Self { kind: T::KIND, value: Arc::new(value.at(span)), span, depth: 0, weight: 1 }
    }

    /// A literal value.
    pub fn literal(literal: Literal, span: Span) -> Self {
        Self::new(Expr::from(literal), span)
    }

    /// Accounts for the `parts` that this block was made of, and refuses it if it passes a limit.
    /// Names let a short text describe a huge or deep block, which the parser cannot see.
    pub fn made_of<'a>(
        mut self,
        parts: impl IntoIterator<Item = &'a Block>,
    ) -> Result<Self, Vec<Diagnostic>> {
        for part in parts {
            self.depth = self.depth.max(part.depth + 1);
            self.weight = self.weight.saturating_add(part.weight);
        }
        let excess = if self.depth > limits::NESTING {
            format!("this is nested deeper than the limit of {}", limits::NESTING)
        } else if self.weight > limits::BLOCKS {
            "this has more blocks than the limit of 100,000".to_owned()
        } else {
            return Ok(self);
        };
        Err(vec![Diagnostic::error(self.span, excess).coded(Code::Limit)])
    }

    /// Its kind.
    pub fn kind(&self) -> &'static BlockKind {
        self.kind
    }

    /// Where it was written.
    pub fn span(&self) -> Span {
        self.span
    }

    /// The same block, with messages about its use pointing at `span`.
    pub fn used_at(&self, span: Span) -> Self {
        Self { span, ..self.clone() }
    }

    /// Like [`used_at`](Self::used_at), and a complaint about a value's type points at `span` too. Mistakes
    /// inside the value stay where they were written.
    pub fn named_at(&self, span: Span) -> Self {
        let mut block = self.used_at(span);
        if let Some(value) = self.value.downcast_ref::<Expr>() {
            block.value = Arc::new(Expr { named_at: Some([span.start, span.end]), ..value.clone() });
        }
        block
    }

    /// The builder as a `T`, if it is one or converts to one.
    pub fn to<T: Typed>(&self) -> Option<T> {
        if let Some(value) = self.value.downcast_ref::<T>() {
            return Some(value.clone());
        }
        let route = table::route(self.kind, T::KIND)?;
        route.iter().try_fold(self.clone(), |block, step| (step.convert)(&block))?.to()
    }

    /// The builder as a `T`, or the error that says what it is instead and shows the right form.
    pub fn expect<T: Typed>(&self) -> Result<T, Diagnostic> {
        self.to().ok_or_else(|| self.mismatch(T::KIND))
    }

    /// What `var name = …` puts into effect where it is written: a declaration, but no action.
    pub fn declaration(&self) -> Option<Statement> {
        self.to::<Declaration>().map(|declaration| Statement::from(declaration).at(self.span))
    }

    /// The error for this block where a block of another kind is expected.
    pub fn mismatch(&self, expected: &BlockKind) -> Diagnostic {
        let BlockKind { description, form, .. } = self.kind;
        let wants_action = expected == Action::KIND || expected == Statement::KIND;
        let message = if !form.is_empty() {
            format!("this is {description}; write it like {form}")
        } else if wants_action && self.kind.is::<Expr>() {
            format!("this is a value, which does nothing by itself; expected {}", expected.description)
        } else if wants_action && self.kind.is::<Task>() {
            "this is a task, which takes time; run it with `Coroutine(\"name\").Run(…)`".to_owned()
        } else if expected == Expr::KIND && !table::find(Some(self.kind), "Into").is_empty() {
            format!(
                "expected a value, but this is {description}; to keep the object that it makes, \
                 store it first, as in `let made = …`"
            )
        } else if wants_action && self.kind.is::<Declaration>() {
            format!("this declares {description}, which belongs at the top level of the script")
        } else {
            format!("expected {}, but this is {description}", expected.description)
        };
        Diagnostic::error(self.span, message).coded(Code::TypeMismatch)
    }
}
