//! Blocks: the form of a script that text and Rust both produce.

/// Makes a block that has a `span` field a kind.
macro_rules! located_kind {
    ($block:ident: $description:literal) => {
        impl $crate::registry::Typed for $block {
            const KIND: &'static $crate::registry::Kind = &$crate::registry::Kind {
                id: std::any::TypeId::of::<$block>(),
                name: stringify!($block),
                description: $description,
                form: "",
            };

            fn at(self, span: $crate::Span) -> Self {
                Self { span, ..self }
            }
        }

        impl From<&$block> for $block {
            fn from(block: &$block) -> Self {
                block.clone()
            }
        }
    };
}

mod action;
mod expr;
mod formula;
mod operators;
mod params;
mod place;
mod statement;
mod task;

pub use action::Action;
pub(crate) use action::ActionNode;
pub use expr::Expr;
pub(crate) use expr::ExprNode;
pub(crate) use formula::{Column, ColumnFunction, Effect, Formula, Gauge, Points, Stride};
pub use operators::{BinaryOp, UnaryOp};
pub use params::{Actions, Name, Optional, Tasks, Values};
pub(crate) use place::VariableName;
pub use place::{Place, Variable};
pub use statement::{Declaration, Statement};
pub use task::Task;
pub(crate) use task::TaskNode;
