//! A debugger that is attached to the game, and what it is told.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use luny_core::{ObjectId, Value};
use luny_ir::Site;

use super::{Instance, Program, Run};

/// The engine's debugger, which has the breakpoints and counts the steps. Lines count from 1.
pub trait Debugger {
    /// Whether that line has a breakpoint. The runner asks again after each stop, now and then, and when it is
    /// [told to](crate::ScriptRunner::refresh_debugger).
    fn is_breakpoint(&self, file: &str, line: u32) -> bool;

    /// Whether breakpoints are switched off.
    fn skips_breakpoints(&self) -> bool;

    /// Whether a step waits for the next line, wherever that is.
    fn awaits_line(&self) -> bool;

    /// Counts a line that is about to run, and returns whether a step ends there.
    fn count_line(&self) -> bool;

    /// So many calls begin, or end if it is negative.
    fn count_calls(&self, calls: i32);

    /// Holds the game before a line, until the user goes on. The innermost call is first.
    fn stop(&self, stack: Vec<StackFrame>);

    /// Calls `print` and then holds the game, after a run-time error.
    fn stop_at_error(&self, stack: Vec<StackFrame>, message: &str, print: &dyn Fn());
}

/// A handler, function or task that is under way.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StackFrame {
    /// The file of the line that it has come to.
    pub file: String,
    /// That line.
    pub line: u32,
    /// The name of the function or task, or what the handler is for.
    pub name: String,
    /// Its behaviour's host.
    pub host: Option<ObjectId>,
    /// Its parameters and locals.
    pub locals: Vec<(String, Value)>,
    /// Its behaviour's variables.
    pub variables: Vec<(String, Value)>,
    /// The names of those that are [whole](crate::Outline::whole_variables).
    pub integers: Vec<String>,
}

/// A function that the tracing interpreter is in.
pub(crate) struct Activation {
    pub instance: Rc<Instance>,
    /// One of its instructions.
    pub at: u32,
    /// How many calls of functions it is inside.
    pub depth: u32,
    /// The latest point that it has come to.
    pub point: Option<usize>,
}

/// A call that the plain interpreter is making.
#[derive(Clone, Copy, Default)]
pub(crate) struct PlainCall {
    /// The address of the instance, or zero for no call.
    pub instance: usize,
    pub at: u32,
}

pub(crate) struct Debugging {
    pub debugger: Rc<dyn Debugger>,
    pub programs: RefCell<Vec<Weak<Program>>>,
    pub activations: RefCell<Vec<Activation>>,
    /// By how many calls each is inside. Every call pays for this, so it is no growing list.
    pub plain_calls: [Cell<PlainCall>; luny_ir::limits::NESTED_CALLS as usize],
    /// Whether every program is traced, since there is a breakpoint or a step.
    pub is_engaged: Cell<bool>,
    /// Whether a step may be under way, in any language.
    pub may_step: Cell<bool>,
    pub is_stopped: Cell<bool>,
    /// Whether the limits on time are off: tracing is slow, and a stop lasts as long as the user likes.
    pub is_untimed: Cell<bool>,
    /// Whether the game has been held since the phase began.
    pub has_stopped: Cell<bool>,
    /// The phases so far, and the program whose breakpoints are looked up next.
    pub phases: Cell<u32>,
    pub next_program: Cell<usize>,
}

impl Debugging {
    pub fn new(debugger: Rc<dyn Debugger>) -> Self {
        Self {
            debugger,
            programs: RefCell::default(),
            activations: RefCell::default(),
            plain_calls: std::array::from_fn(|_| Cell::default()),
            is_engaged: Cell::new(false),
            may_step: Cell::new(false),
            is_stopped: Cell::new(false),
            is_untimed: Cell::new(false),
            has_stopped: Cell::new(false),
            phases: Cell::new(0),
            next_program: Cell::new(0),
        }
    }

    /// Runs `wait`, in which the user may call functions. Those do not stop.
    pub fn hold(&self, wait: impl FnOnce(&dyn Debugger)) {
        self.is_stopped.set(true);
        self.has_stopped.set(true);
        wait(&*self.debugger);
        self.is_stopped.set(false);
    }
}

impl Run<'_> {
    /// Has `print` report an error, and stops there if a debugger is attached.
    pub(super) fn stop_at_error(&self, site: Site, message: &str, print: &dyn Fn()) {
        let debugging = self.game.debugging.as_ref().filter(|debugging| !debugging.is_stopped.get());
        match debugging {
            Some(debugging) => {
                let stack = debugging.stack(self, Some(site));
                debugging.hold(|debugger| debugger.stop_at_error(stack, message, print));
            }
            None => print(),
        }
    }
}
