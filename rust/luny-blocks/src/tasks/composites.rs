//! Tasks that run other tasks one after another or side by side.

use std::ops::Deref;

use luny_core::input::Beat;
use luny_script::{
    Columns, Field, Job, Linker, Mask, Outcome, Routine, Run, Status, Task, TaskCode, Tasks, blocks,
    converts, kinds,
};

/// A `Sequence` or a `Selector`.
#[derive(Clone)]
pub struct Series {
    plan: Plan,
    task: Task,
}

#[derive(Clone)]
struct Plan {
    tasks: Tasks,
    /// The status of a child that ends the whole.
    ends_on: Status,
    is_reactive: bool,
    is_shuffled: bool,
}

kinds!(Series: "a task");
converts!(Series => Task, |series| series.task);

impl Deref for Series {
    type Target = Task;

    fn deref(&self) -> &Task {
        &self.task
    }
}

fn link_children(linker: &mut Linker, tasks: &Tasks) -> Vec<TaskCode> {
    tasks.0.iter().map(|task| linker.task(task)).collect()
}

impl Plan {
    fn new(tasks: Tasks, ends_on: Status) -> Self {
        Self { tasks, ends_on, is_reactive: false, is_shuffled: false }
    }

    fn build(self) -> Series {
        let labels = match self.ends_on {
            Status::Failure => {
                ["Sequence", "Sequence.Reactive", "Sequence.Shuffled", "Sequence.Reactive.Shuffled"]
            }
            _ => ["Selector", "Selector.Reactive", "Selector.Shuffled", "Selector.Reactive.Shuffled"],
        };
        let (plan, label) =
            (self.clone(), labels[usize::from(self.is_reactive) + 2 * usize::from(self.is_shuffled)]);
        let task = Task::linked(label, move |linker| {
            let count = plan.tasks.0.len();
            InTurn {
                position: linker.choice("position", count + 1),
                order: (0..if plan.is_shuffled { count } else { 0 })
                    .map(|_| linker.choice("order", count))
                    .collect(),
                children: link_children(linker, &plan.tasks),
                ends_on: plan.ends_on,
                is_reactive: plan.is_reactive,
                is_plain: !plan.is_reactive && !plan.is_shuffled,
            }
        });
        Series { plan: self, task }
    }
}

/// The tasks as one: the only one, or their sequence.
pub(crate) fn in_sequence(tasks: &Tasks) -> Task {
    match &tasks.0[..] {
        [only] => only.clone(),
        _ => Plan::new(tasks.clone(), Status::Failure).build().task,
    }
}

struct InTurn {
    children: Vec<TaskCode>,
    /// The place of the child that is under way, from 1.
    position: Field,
    order: Vec<Field>,
    ends_on: Status,
    is_reactive: bool,
    is_plain: bool,
}

impl InTurn {
    #[inline(always)]
    fn child(&self, run: &Run, place: usize) -> Option<&TaskCode> {
        self.children.get(self.order.get(place).map_or(place, |index| index.get(run) as usize))
    }

    fn shuffle(&self, run: &Run) {
        for (place, field) in self.order.iter().enumerate() {
            let other = self.order[run.random(|random| random.u32(0..=place as u32)) as usize];
            field.set(run, other.get(run));
            other.set(run, place as f64);
        }
    }

    #[inline(never)]
    fn go_on(&self, run: &Run) -> Status {
        let running = self.position.get(run) as u32 as usize;
        if running == 0 && !self.order.is_empty() {
            self.shuffle(run);
        }
        let mut place = if self.is_reactive { 0 } else { running.saturating_sub(1) };
        while let Some(child) = self.child(run, place) {
            place += 1;
            self.position.set(run, (place.max(running) as u32).into());
            if Routine::is_halted(run) {
                return Status::Running;
            }
            let status = child.tick(run);
            if status != Status::Running && status != self.ends_on {
                continue;
            }
            if place < running {
                self.child(run, running - 1).inspect(|interrupted| interrupted.abort(run));
            }
            if status == Status::Running && self.is_reactive && place > 1 {
                Routine::stay_awake(run, Beat::Frame);
            }
            self.position.set(run, if status == Status::Running { (place as u32).into() } else { 0.0 });
            return status;
        }
        self.position.set(run, 0.0);
        (self.ends_on == Status::Failure).into()
    }
}

impl Job for InTurn {
    /// Most ticks start a plain series and end it, which needs none of the bookkeeping of `go_on`.
    #[inline(always)]
    fn tick(&self, run: &Run) -> Outcome<Status> {
        if !self.is_plain || self.position.is_set(run) {
            return Ok(self.go_on(run));
        }
        let mut place = 0.0;
        for child in &self.children {
            place += 1.0;
            self.position.set(run, place);
            match if Routine::is_halted(run) { Status::Running } else { child.tick(run) } {
                Status::Running => return Ok(Status::Running),
                status if status == self.ends_on => {
                    self.position.set(run, 0.0);
                    return Ok(status);
                }
                _ => {}
            }
        }
        self.position.set(run, 0.0);
        Ok((self.ends_on == Status::Failure).into())
    }

    fn compile(&self, columns: &mut Columns) -> Option<Mask> {
        if !self.order.is_empty() {
            return None;
        }
        let is_under_way = columns.field_is(self.position, |position| position != 0.0)?;
        columns.refuse_if(is_under_way)?;
        columns.series(&self.children, self.ends_on)
    }

    /// Two children of a reactive one can be under way for a moment, so all are asked.
    fn abort(&self, run: &Run) {
        if self.position.is_set(run) {
            self.children.iter().for_each(|child| child.abort(run));
            self.position.set(run, 0.0);
        }
    }
}

struct SideBySide {
    /// Each with whether it has succeeded.
    children: Vec<(TaskCode, Field)>,
    is_race: bool,
}

impl SideBySide {
    fn task(label: &'static str, tasks: Tasks, is_race: bool) -> Task {
        Task::linked(label, move |linker| {
            let children = link_children(linker, &tasks)
                .into_iter()
                .map(|child| (child, linker.choice("succeeded", 2)))
                .collect();
            Self { children, is_race }
        })
    }
}

impl Job for SideBySide {
    fn tick(&self, run: &Run) -> Outcome<Status> {
        let mut outcome = Status::Success;
        for (child, has_succeeded) in
            self.children.iter().filter(|(_, has_succeeded)| !has_succeeded.is_set(run))
        {
            if Routine::is_halted(run) {
                return Ok(Status::Running);
            }
            match child.tick(run) {
                Status::Running => outcome = Status::Running,
                Status::Success if !self.is_race => has_succeeded.set(run, 1.0),
                ending => {
                    outcome = ending;
                    break;
                }
            }
        }
        if outcome != Status::Running {
            self.abort(run);
        }
        Ok(outcome)
    }

    fn abort(&self, run: &Run) {
        for (child, has_succeeded) in &self.children {
            has_succeeded.set(run, 0.0);
            child.abort(run);
        }
    }
}

blocks! {
    "Tasks":
    /// Runs the tasks in order until one fails. It succeeds if they all do.
    "Sequence" fn sequence(tasks: Tasks) -> Series {
        Plan::new(tasks, Status::Failure).build()
    }

    /// Tries the tasks in order until one succeeds. It fails if they all do.
    "Selector" fn selector(tasks: Tasks) -> Series {
        Plan::new(tasks, Status::Success).build()
    }

    /// Runs the tasks side by side. It succeeds when all have, and fails as soon as one does, interrupting the rest.
    "Parallel" fn parallel(tasks: Tasks) -> Task {
        SideBySide::task("Parallel", tasks, false)
    }

    /// Runs the tasks side by side. The first to end decides the outcome, and the rest are interrupted.
    "Race" fn race(tasks: Tasks) -> Task {
        SideBySide::task("Race", tasks, true)
    }
}

blocks! {
    "Tasks":
    impl SeriesBlocks for Series {
        /// It starts from its first task again in every frame, and interrupts a later one if an earlier now runs
        /// or decides the outcome.
        "Reactive" fn reactive(&self) -> Series {
            Plan { is_reactive: true, ..self.plan.clone() }.build()
        }

        /// It takes its tasks in a new random order each time it starts.
        "Shuffled" fn shuffled(&self) -> Series {
            Plan { is_shuffled: true, ..self.plan.clone() }.build()
        }
    }
}
