//! A script linked for one game.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::Arc;

use luny_core::input::Channel;
use luny_ir::Span;

use super::budget::Runaways;
use super::{Code, Family, Field, Handlers, Instance, Layout, PartId, Routine, RoutineCode, Variables};
use crate::source::Source;

/// What the debugger shows of a task.
pub(crate) struct TaskInfo {
    pub routine: Routine,
    pub part: PartId,
    pub label: &'static str,
    pub depth: u32,
    pub span: Span,
}

/// A program's inputs, for one device and pattern.
pub(crate) struct Binding {
    pub device: i64,
    pub pattern: String,
    pub skips_handled: bool,
    /// By `InputId`, each with whether it has been checked for an unknown action.
    pub channels: Vec<(Rc<Channel>, Cell<bool>)>,
}

/// A program's instances that have not been given out. They hold another program, or theirs would own itself.
#[derive(Default)]
pub(crate) struct InstancePool {
    pub spares: RefCell<Vec<Rc<Instance>>>,
    pub last_batch: Cell<usize>,
}

/// The programs that live edits have replaced share one cell with the latest. In a chain, an old one that is still
/// held would keep all that came after it.
pub(crate) enum Succession {
    Latest(Weak<RefCell<Rc<Program>>>),
    Replaced(Rc<RefCell<Rc<Program>>>),
}

impl Default for Succession {
    fn default() -> Self {
        Self::Latest(Weak::new())
    }
}

/// All instances of the script share it.
pub(crate) struct Program {
    pub source: Arc<Source>,
    pub code: Code,
    pub handlers: Handlers,
    pub layout: Layout,
    pub variables: Variables,
    pub routines: Vec<RoutineCode>,
    /// The routines in the order in which a phase advances them.
    pub turns: Vec<Routine>,
    pub tasks: Vec<TaskInfo>,
    /// For each unit, the earliest time for which the instance is in the queue of sleepers, or zero.
    pub wake_times: Option<[Field; 3]>,
    /// Each place, and whether an error and a warning have been reported there.
    pub sites: Vec<(Span, [Cell<bool>; 2])>,
    /// How many blocks deep a handler goes, as a measure of the stack it takes.
    pub depth: u32,
    /// Whether its hosts are worth prefetching.
    pub uses_host: bool,
    /// Its place among the scripts, from when it first awoke.
    pub rank: Cell<Option<u32>>,
    pub bindings: RefCell<Vec<Binding>>,
    /// Of chains of events and nests of spawns.
    pub runaways: Runaways,
    /// Whether it has ever hit the limit on spawns.
    pub has_flooded: Cell<bool>,
    pub succession: RefCell<Succession>,
    pub nanoseconds: Cell<u64>,
    pub pool: InstancePool,
}

impl Program {
    /// The program that instances of this one should run now.
    pub fn latest(self: &Rc<Self>) -> Rc<Self> {
        match &*self.succession.borrow() {
            Succession::Latest(_) => self.clone(),
            Succession::Replaced(latest) => latest.borrow().clone(),
        }
    }

    /// Makes `new`, which has just been linked, the latest of this program and of all that it has replaced.
    pub fn replace_with(&self, new: &Rc<Self>) {
        let shared = match self.succession.take() {
            Succession::Latest(shared) => shared.upgrade(),
            Succession::Replaced(shared) => Some(shared),
        };
        let shared = shared.unwrap_or_else(|| Rc::new(RefCell::new(new.clone())));
        shared.replace(new.clone());
        new.succession.replace(Succession::Latest(Rc::downgrade(&shared)));
        self.succession.replace(Succession::Replaced(shared));
    }

    pub fn find_routine(&self, family: Family, name: &str) -> Result<Routine, String> {
        let related = || {
            self.routines.iter().enumerate().filter(|(_, code)| code.family.namespace() == family.namespace())
        };
        related().find(|(_, code)| code.name == name).map(|(index, _)| Routine(index as u32)).ok_or_else(
            || {
                let hint = luny_core::suggest::hint(name, related().map(|(_, code)| &code.name));
                format!("{} has no {family} \"{name}\"{hint}", self.source.name)
            },
        )
    }
}
