//! What instructions are made of.

use crate::{Arithmetic, Comparison, UnaryOp};

/// Who owns a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    /// The program: a constant or a temporary.
    Frame,
    /// The instance: a variable, or a value that a block keeps.
    Instance,
}

/// A place that holds a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Register {
    /// Who owns it.
    pub space: Space,
    /// Its first word there.
    pub word: u32,
}

/// A word of the instance that holds a block's own number, such as a deadline. It starts at zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field(pub u32);

/// The position of an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(pub u32);

/// An entry in one of a program's tables. The instruction says which.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Index(pub u32);

/// How a task's tick went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It is not done.
    Running,
    /// It ended well.
    Success,
    /// It ended badly.
    Failure,
}

impl From<bool> for Status {
    #[inline]
    fn from(succeeded: bool) -> Self {
        if succeeded { Self::Success } else { Self::Failure }
    }
}

/// How a function ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// Its task is not done.
    Running,
    /// Its actions have run, its value is computed, its condition holds or its task has succeeded.
    Success,
    /// Its condition does not hold, or its task has failed.
    Failure,
    /// A fault has been reported.
    Fault,
}

/// Says what the numbers in instructions stand for, in a dump.
pub trait Names {
    /// A variable's name, a constant's value or a temporary's number.
    fn register(&self, register: Register) -> String;
    /// A field's name.
    fn field(&self, field: Field) -> String;
    /// A label's number.
    fn label(&self, label: Label) -> String;
    /// The entry of the table that the operand `table` is named after.
    fn entry(&self, table: &str, index: Index) -> String;
}

/// One operand of an instruction.
pub(crate) trait Operand {
    fn describe(&self, role: &str, names: &dyn Names) -> String;

    fn label(&mut self) -> Option<&mut Label> {
        None
    }
}

impl Operand for Label {
    fn describe(&self, _role: &str, names: &dyn Names) -> String {
        names.label(*self)
    }

    fn label(&mut self) -> Option<&mut Label> {
        Some(self)
    }
}

macro_rules! operands {
    ($($operand:ty => |$this:ident, $role:pat_param, $names:pat_param| $text:expr,)*) => {$(
        impl Operand for $operand {
            fn describe(&self, $role: &str, $names: &dyn Names) -> String {
                let $this = *self;
                $text
            }
        }
    )*};
}

operands! {
    Register => |register, _, names| names.register(register),
    Field => |field, _, names| names.field(field),
    Index => |index, table, names| names.entry(table, index),
    Arithmetic => |op, _, _| op.symbol().to_owned(),
    Comparison => |op, _, _| op.symbol().to_owned(),
    UnaryOp => |op, _, _| op.symbol().to_owned(),
    Status => |status, _, _| format!("{status:?}").to_lowercase(),
    Exit => |exit, _, _| format!("{exit:?}").to_lowercase(),
    bool => |holds, _, _| holds.to_string(),
    u32 => |number, _, _| number.to_string(),
}
