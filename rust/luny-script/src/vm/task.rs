//! Linked tasks.

use std::rc::Rc;

use luny_ir::{Exit, Fault, Index, Label, Site, Status};

use super::interpreter::interpret;
use crate::state::{Flags, Function, JobCode, Run};

impl JobCode {
    #[inline(always)]
    pub(super) fn tick(&self, run: &Run) -> Status {
        let status = self.job.tick_or_report(run, self.site);
        if run.instance.has(Flags::WATCHED) {
            run.record_status(self.task, Some(status));
        }
        status
    }
}

pub(crate) type Abort = dyn Fn(&Run);

/// Ends a task that is under way. An action or a condition has none, since it never is.
#[derive(Default)]
pub struct Interrupt(pub(crate) Option<(Index, Box<Abort>)>);

impl Interrupt {
    /// Interrupts the task, if it is under way.
    #[inline]
    pub fn abort(&self, run: &Run) {
        if let Some((task, abort)) = &self.0 {
            abort(run);
            if run.instance.has(Flags::WATCHED) {
                run.record_status(*task, None);
            }
        }
    }
}

pub(crate) enum Tick {
    Job(Rc<JobCode>),
    /// With the entry of its twin that tells the debugger how each task went.
    Function(Function, Label),
}

/// A linked task of any sort.
pub struct TaskCode {
    pub(crate) tick: Tick,
    pub(crate) interrupt: Interrupt,
    pub(crate) site: Site,
}

impl TaskCode {
    /// Starts it, or goes on with it.
    #[inline(always)]
    pub fn tick(&self, run: &Run) -> Status {
        match &self.tick {
            Tick::Job(job) => job.tick(run),
            Tick::Function(function, traced) => {
                let entry = if run.instance.has(Flags::WATCHED) { *traced } else { function.entry };
                match function.with_temporaries(run, || interpret(run, entry)) {
                    Exit::Running => Status::Running,
                    Exit::Success => Status::Success,
                    Exit::Failure | Exit::Fault => Status::Failure,
                }
            }
        }
    }

    /// Reports a fault at this task's place in the script.
    pub fn report(&self, run: &Run, fault: Fault) {
        run.report(self.site, fault);
    }

    /// Interrupts it, if it is under way.
    #[inline]
    pub fn abort(&self, run: &Run) {
        self.interrupt.abort(run);
    }
}
