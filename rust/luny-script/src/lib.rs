//! Luny's compiler, virtual machine and scheduler.
//!
//! 1. **Blocks** ([`Expr`], [`Action`], [`Task`], [`Declaration`]) describe a script. Text reaches them through the
//!    registry and Rust through typed builders. A [`Script`] holds them and may cross threads.
//! 2. The [`Linker`] lowers them to the instructions of [`ir`], once for all instances.
//! 3. The [`ScriptRunner`] runs those for each [`Behaviour`], and hands each native a [`Run`].
//!
//! The modules are layers, and each uses only those above it in this table.
//!
//! | Module | Job |
//! |---|---|
//! | `source` | What is known of a script without running it: files, diagnostics, outline. |
//! | `state` | The data of a running game: programs, instances, registers, clocks, budget. |
//! | `vm` | The interpreter, and how natives read their arguments. |
//! | `compile` | Lowers blocks to instructions, and lays out an instance. |
//! | `api` | The builders, and the registry through which text reaches them. |
//! | `snapshot` | Running state as JSON. |
//! | `scheduler` | Phases, the lifecycle, events and live edits. |
//!
//! The vocabulary is in `luny-blocks`, which is written with [`blocks!`] like any user's blocks.

#![forbid(unsafe_code)]

mod api;
mod compile;
mod scheduler;
mod snapshot;
mod source;
mod state;
mod vm;

#[doc(hidden)]
pub use api::registry;
pub use api::{Actions, Optional, Place, Tasks, Values, Variable};
pub use compile::{
    Action, Arguments, Declaration, Definition, Expr, FunctionDefinition, Linker, LocalName, Loop, Mark,
    Name, OpenLoop, Script, ShortCut, Statement, Task, TaskExits,
};
#[doc(hidden)]
pub use luny_core;
pub use luny_ir as ir;
pub use luny_ir::operators::Lanes;
pub use luny_ir::{
    Arithmetic, BinaryOp, Bitwise, Comparison, Effects, Fault, FileId, Outcome, Severity, Site, Span, Status,
    Type, UnaryOp, limits,
};
pub use scheduler::{Behaviour, Change, ScriptRunner, ScriptTime, Setup, VariableOf};
pub use snapshot::StateError;
pub use snapshot::game::{Count, GameValues, SavedGame, SavedNode, WrittenGame};
pub use source::{
    Access, Aspect, Asset, AssetKind, Code, Diagnostic, Export, Flow, Holder, InputUse, Literal, Need,
    Origin, Outline, Prototype, Role, Search, SlotType, Use,
};
pub use state::{
    Activity, Callback, CatchUp, Clock, Control, Debugger, Family, Field, GameEvent, InputId, Job, Local,
    Operand, PartId, Rounds, Routine, RoutineBody, RoutineState, Run, Scope, Slot, StackFrame, StateView,
    Steps, TransitionView, Trigger, Unit,
};
pub use vm::{FromValue, Inline, InlineArguments, Interrupt, IntoValue, Setter, TaskCode};
