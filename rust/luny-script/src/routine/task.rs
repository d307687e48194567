//! Linked tasks.

use std::sync::Arc;

use super::Routine;
use crate::ir::TaskNode;
use crate::run::Step;
use crate::runner::Flags;
use crate::{Columns, Fault, Mask, Outcome, PartId, Run, Site, Span};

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

/// A task that takes time or holds other tasks. Its state is in fields, all zero while it is not under way.
///
/// The behaviour can end in the middle of a tick, which aborts its tasks at once. So a job marks itself as under
/// way before it runs anything, and starts no further task once [`Routine::is_halted`].
pub trait Job: 'static {
    /// Starts it, or goes on with it. A fault is reported and counts as failure.
    /// One that is still running asks for its next tick as [`RoutineBody::advance`](crate::RoutineBody::advance) does.
    fn tick(&self, run: &Run) -> Outcome<Status>;

    /// Interrupts it and what it holds. Does nothing if it is not under way.
    fn abort(&self, run: &Run);

    /// A tick in which it starts and ends, for many instances at once. Gives where it succeeds.
    #[doc(hidden)]
    fn compile(&self, _columns: &mut Columns) -> Option<Mask> {
        None
    }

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

pub(crate) enum TaskKind {
    /// An action or a condition, which says whether it succeeded.
    Instant(Step),
    Job(Box<dyn Job>),
}

/// What the debugger shows of a task.
pub(crate) struct TaskInfo {
    pub routine: Routine,
    pub part: PartId,
    pub label: &'static str,
    pub depth: u32,
    pub span: Span,
}

/// A linked task of any sort.
pub struct TaskCode {
    pub(crate) kind: TaskKind,
    pub(crate) written: Arc<TaskNode>,
    pub(crate) index: u32,
    pub(crate) site: Site,
}

impl TaskCode {
    /// Starts it, or goes on with it.
    #[inline(always)]
    pub fn tick(&self, run: &Run) -> Status {
        let status = match &self.kind {
            TaskKind::Instant(step) => step(run).into(),
            TaskKind::Job(job) => job.tick_or_report(run, self.site),
        };
        if run.instance.has(Flags::WATCHED) {
            run.instance.record_status(self.index, Some(status));
        }
        status
    }

    /// Reports a fault at this task's place in the script.
    pub fn report(&self, run: &Run, fault: Fault) {
        run.report(self.site, fault);
    }

    /// Interrupts it, if it is under way.
    #[inline]
    pub fn abort(&self, run: &Run) {
        if let TaskKind::Job(job) = &self.kind {
            job.abort(run);
            if run.instance.has(Flags::WATCHED) {
                run.instance.record_status(self.index, None);
            }
        }
    }
}
