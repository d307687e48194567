//! What the linker can know of a block that only computes with numbers and positions.

use std::sync::Arc;

use luny_core::Point;

use super::VariableName;
use crate::{Actions, Expr};

/// One number for each of up to 64 instances.
pub(crate) type Column = [f64; 64];
/// Fills a column from two others.
pub(crate) type ColumnFunction = dyn Fn(&mut Column, &Column, &Column) + Send + Sync;

/// One position for each of up to 64 instances.
pub(crate) type Points = [Point; 64];
/// Fills some rows of a column from the hosts' positions and others.
pub(crate) type Gauge = dyn Fn(&mut Column, &Points, &Points, u64) + Send + Sync;
/// Moves some rows of the hosts' positions towards others, each by its reach. Returns the rows that are lost.
pub(crate) type Stride = dyn Fn(&mut Points, &Points, &Column, u64) -> u64 + Send + Sync;

/// What a value is while all the variables in it hold numbers.
pub(crate) enum Formula {
    Delta,
    Not(Expr),
    All(Vec<Expr>),
    Choice([Expr; 3]),
    Function([Expr; 2], Arc<ColumnFunction>),
    /// From the host to this object or point.
    Measure(Expr, Arc<Gauge>),
    /// The same for all instances, if this argument is.
    Shared(Expr),
}

/// What an action does then.
pub(crate) enum Effect {
    Assign(VariableName, Expr),
    Branch(Expr, Actions, Actions),
    /// With the goal and the speed.
    Travel([Expr; 2], Arc<Stride>),
}
