//! The data of a running game.
//!
//! Re-entry is ordinary: any call into a native or the engine may come back in. So all state is in cells, no borrow
//! is held across such a call, and lists are walked by index.

mod accumulator;
mod budget;
mod clocks;
mod code;
mod debugging;
mod functions;
mod game;
mod globals;
mod group;
mod handlers;
mod instance;
mod layout;
mod lines;
mod loops;
mod named_collections;
mod notice;
mod packed;
mod per_scene;
mod places;
mod program;
mod references;
mod report;
mod routine;
mod run;
mod saving;
mod schedule;
mod sleepers;
mod stack;
mod store;
mod writers;

pub(crate) use accumulator::{HAS_ACCUMULATORS, LastNumber, LastVector};
pub(crate) use budget::Budget;
pub(crate) use clocks::Clocks;
pub(crate) use code::{
    Access, AccessKind, Argument, Code, Execute, Flow, Function, Inlined, JobCode, Listing, Native,
    NativeCode, Op, OperandSource,
};
pub use code::{Job, Operand, Steps};
pub(crate) use debugging::{Activation, Debugging, PlainCall};
pub use debugging::{Debugger, StackFrame};
pub(crate) use functions::{CallSite, ScriptFunction};
pub(crate) use game::Game;
pub(crate) use globals::{Global, Globals};
pub(crate) use group::{Bits, Group};
pub use handlers::{Callback, GameEvent, InputId, Trigger};
pub(crate) use handlers::{CallbackCode, Handler, Handlers};
pub use instance::Activity;
pub(crate) use instance::{Flags, Handle, Instance};
pub use layout::PartId;
pub(crate) use layout::{GlobalDefinition, Layout, Part, SavedField, VariableInfo, Variables};
pub(crate) use lines::{FunctionInfo, Lines, LocalInfo, Patches, Point, PointKind, Row, TaskCall};
pub use loops::{CatchUp, Rounds};
pub(crate) use named_collections::NamedCollections;
pub(crate) use notice::{Message, Note, Notice};
pub(crate) use packed::Packed;
pub use places::{Field, Local, Slot};
pub(crate) use program::{Binding, InstancePool, Program, TaskInfo};
pub(crate) use references::{Reference, References};
pub use routine::{
    Clock, Control, Family, Routine, RoutineBody, RoutineState, StateView, TransitionView, Unit,
};
pub(crate) use routine::{ClockFields, RoutineCode};
pub use run::{Run, Scope};
pub(crate) use saving::{Saving, SlotHistory, Source};
pub(crate) use schedule::{Duty, ScriptHistory};
pub(crate) use store::Store;
pub(crate) use writers::{LastChange, Writer};
