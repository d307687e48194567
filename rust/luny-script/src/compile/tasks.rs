//! Lowers tasks. A tick is a function that leaves by one of three exits.

use std::fmt::Write;
use std::rc::Rc;

use luny_ir::{Exit, Index, Instruction, Label, Status};

use super::{Linker, Task, TaskNode};
use crate::state::{Job, JobCode, PointKind, Routine, Run, TaskInfo};
use crate::vm::{Interrupt, TaskCode, Tick};

/// Where a task's instructions jump to. With success they run off their end.
#[derive(Clone, Copy)]
pub struct TaskExits {
    /// It has ended badly.
    pub failure: Label,
    /// It is not done.
    pub running: Label,
}

impl Linker<'_> {
    /// The routine that the task being linked runs in.
    ///
    /// # Panics
    /// Outside [`Task::linked`] and [`Task::lowered`].
    pub fn task_owner(&self) -> Routine {
        self.enclosing_task_owner().expect("only a task has an owner")
    }

    /// The same for any block, which has none outside a task.
    pub fn enclosing_task_owner(&self) -> Option<Routine> {
        self.routines.owner.map(|(routine, _)| routine)
    }

    /// Links the root of a tree of tasks that `routine` ticks, into the current part.
    pub fn root_task(&mut self, routine: Routine, task: &Task) -> TaskCode {
        let outer = self.routines.owner.replace((routine, 0));
        let code = self.task(task);
        self.routines.owner = outer;
        code
    }

    /// Links a task that the job being linked ticks when it chooses.
    pub fn task(&mut self, task: &Task) -> TaskCode {
        let site = self.at(task.span, Self::site);
        // A debugger stops only at instructions.
        if let TaskNode::Job(_, link) = &*task.node
            && !self.builder.is_debugged
        {
            let (job, interrupt) = self.job(task, link);
            return TaskCode { tick: Tick::Job(job), interrupt, site };
        }
        let (outer, exits) = (self.begin_function(), self.exits());
        let interrupt = self.inline_task(task, exits);
        for (exit, next) in [(Exit::Success, exits.failure), (Exit::Failure, exits.running)] {
            self.emit(Instruction::Return { exit });
            self.bind(next);
        }
        self.emit(Instruction::Return { exit: Exit::Running });
        let (function, traced) = self.at(task.span, |linker| linker.end_function(*outer, "task", true));
        TaskCode { tick: Tick::Function(function, traced), interrupt, site }
    }

    /// Lowers a task's tick into the function being built.
    pub fn inline_task(&mut self, task: &Task, exits: TaskExits) -> Interrupt {
        self.point(task.span, PointKind::Task(Index(self.routines.tasks.len() as u32)));
        if let TaskNode::Job(_, link) = &*task.node {
            let (job, interrupt) = self.job(task, link);
            let jobs = &mut self.builder.code.jobs;
            jobs.push(job);
            let (job, TaskExits { failure, running }) = (Index(jobs.len() as u32 - 1), exits);
            self.at(task.span, |linker| linker.emit(Instruction::Tick { job, failure, running }));
            return interrupt;
        }
        let (own, mark) = (self.exits(), self.mark());
        let (index, abort) = self.in_task(task, |linker| {
            linker.catching(own.failure, |linker| {
                match &*task.node {
                    TaskNode::Custom(_, lower) => return Some(lower(linker, own)),
                    TaskNode::Action(action) => linker.returning_task(action, own.failure),
                    TaskNode::Condition(condition) => _ = linker.jump_if(condition, false, own.failure),
                    TaskNode::Job(..) => {}
                }
                None
            })
        });
        self.free_since(mark);
        self.trace(index, own, exits);
        Interrupt(abort.flatten().map(|abort| (index, abort)))
    }

    fn exits(&mut self) -> TaskExits {
        TaskExits { failure: self.label(), running: self.label() }
    }

    /// Leads each of a task's `own` exits past a note for the debugger to that in `exits`.
    fn trace(&mut self, task: Index, own: TaskExits, exits: TaskExits) {
        let end = self.label();
        let ways = [(Status::Success, end, own.failure), (Status::Failure, exits.failure, own.running)];
        for (status, target, next) in ways.into_iter().chain([(Status::Running, exits.running, end)]) {
            self.emit(Instruction::Trace { task, status });
            self.emit(Instruction::Jump { target });
            self.bind(next);
        }
    }

    fn job(&mut self, task: &Task, link: &dyn Fn(&mut Linker) -> Box<dyn Job>) -> (Rc<JobCode>, Interrupt) {
        let (index, job) = self.in_task(task, |linker| link(linker));
        let site = self.at(task.span, Self::site);
        let job = Rc::new(JobCode { job: job.unwrap_or_else(|| Box::new(Unlinked)), task: index, site });
        let aborted = job.clone();
        (job, Interrupt(Some((index, Box::new(move |run| aborted.job.abort(run))))))
    }

    /// Lists a task for the debugger and in its part's shape, and links it as one level deeper.
    fn in_task<T>(&mut self, task: &Task, link: impl FnOnce(&mut Self) -> T) -> (Index, Option<T>) {
        let (routine, depth) = self.routines.owner.expect("only a task has tasks inside it");
        let label = match &*task.node {
            TaskNode::Action(_) => "action",
            TaskNode::Condition(_) => "condition",
            TaskNode::Job(label, _) | TaskNode::Custom(label, _) => label,
        };
        let index = Index(self.routines.tasks.len() as u32);
        self.routines.tasks.push(TaskInfo {
            routine,
            part: self.part,
            label,
            depth,
            span: self.located(task.span),
        });
        write!(self.current_part().shape, "{}{depth}{label}", if depth > 0 { " " } else { "" }).ok();
        self.routines.owner = Some((routine, depth + 1));
        let linked = self.block(task.span, task.name, link);
        self.routines.owner = Some((routine, depth));
        (index, linked)
    }
}

/// Stands in for a job beyond the limits, which never runs.
struct Unlinked;

impl Job for Unlinked {
    fn tick(&self, _run: &Run) -> luny_ir::Outcome<Status> {
        Ok(Status::Failure)
    }

    fn abort(&self, _run: &Run) {}
}
