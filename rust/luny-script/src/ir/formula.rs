//! What the linker can know of a block that only computes with numbers.

use super::VariableName;
use crate::{Actions, Expr};

/// One number for each of up to 64 instances.
pub(crate) type Column = [f64; 64];
/// Fills a column from two others.
pub(crate) type ColumnFunction = dyn Fn(&mut Column, &Column, &Column) + Send + Sync;

/// What a value is while all the variables in it hold numbers.
pub(crate) enum Formula {
    Delta,
    Not(Expr),
    All(Vec<Expr>),
    Choice([Expr; 3]),
    Function([Expr; 2], std::sync::Arc<ColumnFunction>),
}

/// What an action does then.
pub(crate) enum Effect {
    Assign(VariableName, Expr),
    Branch(Expr, Actions, Actions),
}
