//! The instruction set. One list gives the enum, each instruction's effects, its labels and its line in a dump.

use crate::operand::Operand;
use crate::{
    Arithmetic, Comparison, Effects, Exit, Field, Index, Label, Names, Register, Site, Status, UnaryOp,
};

macro_rules! instructions {
    ($($(#[doc = $doc:literal])+ $name:ident { $($operand:ident: $type:ty),* }, $effects:expr, $dump:literal;)+) => {
        /// One step of a function.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[expect(missing_docs, reason = "each instruction's own text explains its operands")]
        pub enum Instruction {
            $($(#[doc = $doc])+ $name { $($operand: $type),* },)+
        }

        impl Instruction {
            /// The most that it can do. `None` for a call, which does what its native's signature says.
            #[inline]
            pub fn effects(&self) -> Option<Effects> {
                match self {
                    $(Self::$name { .. } => $effects.into(),)+
                }
            }

            /// Calls `visit` with each label that it can jump to.
            #[inline]
            pub fn for_each_label(&mut self, mut visit: impl FnMut(&mut Label)) {
                match self {
                    $(Self::$name { $($operand),* } => {
                        $(Operand::label($operand).into_iter().for_each(&mut visit);)*
                    })+
                }
            }

            /// Its line in a dump.
            pub fn describe(&self, names: &dyn Names) -> String {
                match self {
                    $(Self::$name { $($operand),* } => {
                        format!($dump $(, $operand = $operand.describe(stringify!($operand), names))*)
                    })+
                }
            }
        }
    };
}

instructions! {
    /// Does nothing. The compiler puts it in place of what it finds it does not need.
    Nop {}, Effects::None, "nop";
    /// Copies a value.
    Move { to: Register, from: Register }, Effects::None, "{to} = {from}";
    /// Computes with two values.
    Arithmetic { op: Arithmetic, to: Register, left: Register, right: Register }, Effects::None,
        "{to} = {left} {op} {right}";
    /// Computes with one value.
    Unary { op: UnaryOp, to: Register, value: Register }, Effects::Reads, "{to} = {op}{value}";
    /// Reads a global.
    LoadGlobal { to: Register, global: Index }, Effects::Reads, "{to} = {global}";
    /// Writes a global. `is_step` says that the value is its old one plus or minus something.
    StoreGlobal { global: Index, from: Register, is_step: bool }, Effects::Writes, "{global} = {from} (step: {is_step})";
    /// Calls a native, which reads its own arguments and writes its own result.
    Call { native: Index }, None, "{native}";

    /// Calls one of the script's functions.
    Invoke { call: Index }, Effects::Any, "{call}";

    /// Jumps.
    Jump { target: Label }, Effects::None, "goto {target}";
    /// Jumps if the truth of a value is `when`.
    JumpIf { value: Register, when: bool, target: Label }, Effects::Reads, "if {value} is {when} goto {target}";
    /// Jumps if it is `when` that a value is null or a freed object.
    JumpIfMissing { value: Register, when: bool, target: Label }, Effects::Reads,
        "if {value} == null is {when} goto {target}";
    /// Jumps if the outcome of a comparison is `when`.
    Compare { op: Comparison, left: Register, right: Register, when: bool, target: Label }, Effects::Reads,
        "if {left} {op} {right} is {when} goto {target}";
    /// Ends a round of a loop: adds one to `round`, pays for it, and jumps back. `planned` is how many rounds it
    /// and the loops around it are known to end within.
    Loop { rounds: Index, round: Register, planned: Register, target: Label }, Effects::None,
        "next {round} of {planned} in {rounds} goto {target}";
    /// Like `Loop`, for a loop that counts: adds one to `counter`, and jumps back only while that is below `end`.
    /// The body gets a `copy`, which it may change.
    Count { rounds: Index, counter: Register, copy: Register, end: Register, planned: Register, target: Label },
        Effects::None, "next {counter} as {copy} below {end} of {planned} in {rounds} goto {target}";
    /// Is where a fault in a loop leads. Jumps if the fault only meant to leave the loop.
    LoopFault { rounds: Index, target: Label }, Effects::None, "if leaving {rounds} goto {target}";
    /// Ends the function.
    Return { exit: Exit }, Effects::None, "return {exit}";

    /// Writes a field.
    SetField { field: Field, number: u32 }, Effects::None, "{field} = {number}";
    /// Skips as many instructions as the field says, if that is less than `count`.
    Switch { field: Field, count: u32 }, Effects::None, "skip {field} of {count}";
    /// Jumps if the routine that is running has been stopped or paused, or its behaviour has ended.
    JumpIfHalted { target: Label }, Effects::Reads, "if halted goto {target}";
    /// Ticks a task that is a native. It jumps unless that succeeds.
    Tick { job: Index, failure: Label, running: Label }, Effects::Any,
        "tick {job}, failure goto {failure}, running goto {running}";
    /// Tells the debugger how a task went. Only the code for a watched instance keeps it.
    Trace { task: Index, status: Status }, Effects::None, "trace {task} {status}";
    /// Marks where a debugger can stop. Only code that is linked for one has it.
    Line { point: Index }, Effects::None, "line {point}";
}

/// An instruction in a function.
#[derive(Clone, Copy, Debug)]
pub struct Located {
    /// What it does.
    pub instruction: Instruction,
    /// The file and span of the block that it comes from.
    pub site: Site,
    /// Where the function goes on after a fault in it.
    pub on_fault: Label,
}

impl Located {
    /// Replaces each of its labels.
    #[inline]
    pub fn relabel(&mut self, new: impl Fn(Label) -> Label) {
        self.instruction.for_each_label(|label| *label = new(*label));
        self.on_fault = new(self.on_fault);
    }
}
