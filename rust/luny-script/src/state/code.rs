//! A program's instructions and the tables that they refer to. The module `vm` runs them.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use luny_core::{Text, Value};
use luny_ir::{Exit, Index, Label, Located, Outcome, Register, Signature, Site, Space, Status};
use smallvec::SmallVec;

use super::{CallSite, Global, LastNumber, LastVector, Lines, Packed, Rounds, Run, ScriptFunction, Store};

/// Executes an instruction, and goes on among those after it that it is given.
pub(crate) type Execute = fn(&Op, &[Op], &Run, LastNumber, LastVector) -> Flow;

/// Where a chain of instructions has come to: an exit, or the position at which to go on.
///
/// It is one number, because the compiler repacks an enum after a call, which then cannot become a jump.
#[derive(Clone, Copy)]
pub(crate) struct Flow(u32);

impl Flow {
    #[inline(always)]
    pub const fn exit(exit: Exit) -> Self {
        Self(exit as u32)
    }

    #[inline(always)]
    pub fn resume(at: Label) -> Self {
        Self(at.0 + 4)
    }

    #[inline(always)]
    pub fn unpack(self) -> Result<Exit, Label> {
        match self.0 {
            0 => Ok(Exit::Running),
            1 => Ok(Exit::Success),
            2 => Ok(Exit::Failure),
            3 => Ok(Exit::Fault),
            resume => Err(Label(resume - 4)),
        }
    }
}

/// An instruction as the interpreter holds it.
pub(crate) struct Op {
    /// It is replaced by a form that fits the operands it last met.
    pub execute: Cell<Execute>,
    pub operands: [u32; 4],
    /// Of the operands that are registers, for a form that is not compiled for their spaces.
    pub spaces: [Space; 4],
    pub position: u32,
    pub native: Option<Rc<Native>>,
}

impl Op {
    /// Where a load, arithmetic or a native's form puts its value.
    #[inline(always)]
    pub fn result(&self) -> Register {
        Register { space: self.spaces[0], word: self.operands[0] }
    }
}

/// What a native is given.
pub(crate) enum Argument {
    Constant(Value),
    Register(Register),
}

/// A closure, and the function that executes an instruction which calls it.
pub(crate) struct NativeCode {
    /// Reads the arguments and writes the result. False means that it has reported an error.
    pub call: Box<dyn Fn(&Run) -> bool>,
    pub execute: Execute,
}

/// A block that is a Rust closure.
pub(crate) struct Native {
    pub body: NativeCode,
    pub signature: Signature,
    /// In [`Code::arguments`].
    pub arguments: Range<u32>,
    pub result: Option<Register>,
    pub access: Option<Access>,
    pub inlined: Option<Inlined>,
    /// The name of the member that its form uses.
    pub member: Option<Text>,
}

/// A form that does a native's usual work without calling it.
pub(crate) struct Inlined {
    /// One that computes has a form for each operand that may come in an accumulator, after the usual one.
    pub forms: &'static [Execute],
    /// What the form reads.
    pub registers: SmallVec<[Register; 3]>,
}

/// What a native does when it is given a list or map. A register that its kind has no use for repeats the owner.
#[derive(Clone, Copy)]
pub(crate) struct Access {
    pub kind: AccessKind,
    pub owner: Register,
    pub key: Register,
    pub value: Register,
    /// What a loop goes over if that is a group.
    pub members: Register,
    pub result: Option<Register>,
}

#[derive(Clone, Copy)]
pub(crate) enum AccessKind {
    Item,
    Entry,
    Write,
    Has,
    Erase,
    Append,
    PopBack,
    PopFront,
    Get,
    IsEmpty,
    Size,
    Next,
}

/// What a dump says of a function.
pub(crate) struct Listing {
    /// What it is for: "Update", "value", "task".
    pub purpose: &'static str,
    pub site: Site,
    pub instructions: Range<u32>,
    pub temporaries: Range<u32>,
    pub delta: Option<Register>,
}

/// All functions of a program, end to end.
#[derive(Default)]
pub(crate) struct Code {
    pub instructions: Vec<Located>,
    /// One for each instruction.
    pub ops: Vec<Op>,
    /// The constants, and each function's own temporaries.
    pub frame: Store,
    pub temporaries: Vec<Register>,
    /// The temporaries of functions that have been entered again before they returned.
    pub spilled: RefCell<Vec<Packed>>,
    /// The shared values among those.
    pub spilled_values: RefCell<Vec<Value>>,
    pub functions: Vec<ScriptFunction>,
    pub calls: Vec<CallSite>,
    pub natives: Vec<Rc<Native>>,
    pub arguments: Vec<Argument>,
    pub globals: Vec<(String, Rc<Global>)>,
    pub jobs: Vec<Rc<JobCode>>,
    pub loops: Vec<Rounds>,
    pub listings: Vec<Listing>,
    /// Whether instructions are given specialised forms.
    pub specialises: bool,
    pub lines: Lines,
}

impl Code {
    #[inline(always)]
    pub fn located(&self, op: &Op) -> &Located {
        &self.instructions[op.position as usize]
    }
}

/// Instructions with one entry, which a native or the scheduler can call.
pub(crate) struct Function {
    pub entry: Label,
    /// In [`Code::temporaries`].
    pub temporaries: Range<u32>,
    /// The temporary that is given `Time.Delta` at the start, so that reading that takes no instruction.
    pub delta: Option<Register>,
    pub is_running: Cell<bool>,
    /// Its native, if all it does is call that and return.
    pub only_call: Option<Index>,
    /// In [`Code::listings`].
    pub listing: usize,
}

/// Linked actions.
#[derive(Default)]
pub struct Steps(pub(crate) Option<Function>);

impl Steps {
    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }
}

// A tag of its own is quicker to test than one that hides in `T`.
#[repr(u32)]
pub(crate) enum OperandSource<T> {
    Register(Register),
    Constant(T),
    /// It leaves the value in the register.
    Function(Box<Function>, Register),
    /// It says by its exit whether it holds.
    Condition(Box<Function>),
}

/// A linked value, read as a `T`.
pub struct Operand<T>(pub(crate) OperandSource<T>);

impl<T> Operand<T> {
    /// The value, if the build knows it.
    pub fn constant(&self) -> Option<&T> {
        match &self.0 {
            OperandSource::Constant(constant) => Some(constant),
            _ => None,
        }
    }
}

/// A task that takes time or holds other tasks. Its state is in fields, all zero while it is not under way.
///
/// The behaviour can end in the middle of a tick, which aborts its tasks at once. So a job marks itself as under
/// way before it runs anything, and starts no further task once [`Routine::is_halted`](crate::Routine::is_halted).
pub trait Job: 'static {
    /// Starts it, or goes on with it. A fault is reported and counts as failure.
    /// One that is still running asks for its next tick as [`RoutineBody::advance`](crate::RoutineBody::advance) does.
    fn tick(&self, run: &Run) -> Outcome<Status>;

    /// Interrupts it and what it holds. Does nothing if it is not under way.
    fn abort(&self, run: &Run);

    /// Compiled for each job, so that its status comes back in a register.
    #[doc(hidden)]
    fn tick_or_report(&self, run: &Run, site: Site) -> Status {
        self.tick(run).unwrap_or_else(|fault| {
            run.report(site, fault);
            self.abort(run);
            Status::Failure
        })
    }
}

/// One use of a job.
pub(crate) struct JobCode {
    pub job: Box<dyn Job>,
    /// In the program's tasks.
    pub task: Index,
    pub site: Site,
}
