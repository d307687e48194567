//! The interpreter: a register machine that runs one function for one instance.
//!
//! `ops` encodes the instructions and `interpreter` has the dispatch. `control` executes jumps, calls, loops and tasks, and `general` what works on
//! values. `specialised` has faster forms of the commonest of those, which an instruction is given once it has met
//! operands that fit. `collections` has such forms of the natives that reach into a list or map, `members` of those
//! that use an object, and `inlined` of the smallest others.
//! `tracing` runs a function for a debugger, and `breakpoints` decides when.

mod breakpoints;
mod calls;
mod collections;
mod control;
mod convert;
mod general;
pub(crate) mod inlined;
mod interpreter;
pub(crate) mod members;
mod operand;
mod ops;
mod specialised;
mod task;
mod tracing;
mod variadic;

pub use convert::{FromValue, IntoValue};
pub use inlined::{Inline, InlineArguments};
pub use operand::Setter;
pub(crate) use task::{Abort, Tick};
pub use task::{Interrupt, TaskCode};
pub(crate) use variadic::Variadic;
