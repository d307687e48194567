//! The compiler: lowers blocks to instructions, and gives variables and blocks their places in an instance.
//!
//! It makes one pass over the blocks. Slots and fields are named as their blocks are met, before anything is folded
//! or dropped, so the names in saved state follow from the source alone.

mod actions;
mod blocks;
mod bodies;
mod calls;
mod collections;
mod conditions;
mod dump;
mod exports;
mod function;
mod handlers;
mod layout;
mod linker;
mod natives;
mod points;
mod program;
mod routines;
mod rows;
mod script;
mod short_cuts;
mod tasks;
mod uses;
mod values;
mod variables;

pub use actions::{Loop, OpenLoop};
pub use blocks::{Action, Declaration, Expr, FunctionDefinition, LocalName, Name, Statement, Task};
pub(crate) use blocks::{ActionNode, Collection, ExprNode, TaskNode, VariableName};
pub use function::Mark;
pub use linker::Linker;
pub use natives::Arguments;
pub(crate) use program::link;
pub use script::Script;
pub use short_cuts::ShortCut;
pub use tasks::TaskExits;
pub(crate) use values::Lowered;
pub use variables::Definition;
