//! Luny's programs and the runner that steps them.
//!
//! A script goes through three forms:
//!
//! 1. **Blocks** ([`Expr`], [`Action`], [`Task`], [`Declaration`]) describe it. Text reaches them through the
//!    registry and Rust through typed builders. A [`Script`] holds them and may cross threads.
//! 2. The [`Linker`] turns them into closures over numbered slots, once for all instances.
//! 3. The [`ScriptRunner`] runs those closures for each [`Behaviour`], handing them a [`Run`].
//!
//! The vocabulary is in `luny-blocks`, which is written with [`blocks!`] like any user's blocks.
#![forbid(unsafe_code)]

mod ir;
pub mod limits;
mod link;
mod literal;
mod outline;
#[doc(hidden)]
pub mod registry;
mod routine;
mod run;
mod runner;
mod script;
mod snapshot;
mod source;

pub use ir::{
    Action, Actions, BinaryOp, Declaration, Expr, Name, Optional, Place, Statement, Task, Tasks, UnaryOp,
    Values, Variable,
};
pub use link::{Callback, Definition, InputId, Linker, PartId, Trigger};
#[doc(hidden)]
pub use link::{Columns, Mask};
pub use literal::Literal;
#[doc(hidden)]
pub use luny_core;
pub use outline::{Asset, AssetKind, Export, InputUse, Need, Outline, SlotType};
pub use routine::{Clock, Control, Family, Job, Routine, RoutineBody, RoutineState, Status, TaskCode, Unit};
pub use run::{
    Arguments, Fault, Field, FromValue, IntoValue, Operand, Outcome, Rounds, Run, Scope, Site, Slot, Steps,
};
#[doc(hidden)]
pub use run::{Crowd, Sweep, Swept};
pub use runner::{Activity, Behaviour, GameEvent, ScriptRunner, ScriptTime, Setup};
pub use script::Script;
pub use snapshot::StateError;
pub use source::{Diagnostic, Severity, Span};
