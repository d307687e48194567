//! Luny's intermediate form: the instructions of a register machine.
//!
//! Text and the Rust builders both lower to these. An [`Instruction`] names [`Register`]s, which are an instance's
//! variables or a program's constants and temporaries, and jumps to [`Label`]s. What is not an operator, a jump or
//! a move is a call of a native, which has a [`Signature`].
//!
//! [`operators`] says once what each operator means. Constant folding and the interpreter both call it.

#![forbid(unsafe_code)]

mod fault;
mod instruction;
pub mod limits;
mod operand;
pub mod operators;
mod signature;
mod simplify;
mod span;

pub use fault::{Fault, Outcome, Severity};
pub use instruction::{Instruction, Located};
pub use operand::{Exit, Field, Index, Label, Names, Register, Space, Status};
pub use operators::{Arithmetic, BinaryOp, Bitwise, Comparison, UnaryOp};
pub use signature::{Effects, Signature, Type};
pub use simplify::simplify;
pub use span::{FileId, Site, Span};
