//! Tasks that run other tasks one after another.

use std::cmp::Ordering;
use std::ops::Deref;

use luny_core::input::Beat;
use luny_script::ir::{Instruction, Label};
use luny_script::{
    Expr, Fault, Field, Job, Linker, Operand, Outcome, Routine, Run, Status, Task, TaskCode, TaskExits,
    Tasks, blocks, converts, kinds,
};
use smallvec::SmallVec;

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
    is_by_score: bool,
}

kinds!(Series: "a task");
converts!(Series => Task, |series| series.task);

impl Deref for Series {
    type Target = Task;

    fn deref(&self) -> &Task {
        &self.task
    }
}

impl Plan {
    fn new(tasks: Tasks, ends_on: Status) -> Self {
        Self { tasks, ends_on, is_reactive: false, is_shuffled: false, is_by_score: false }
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
        let task = if self.is_reactive || self.is_shuffled || self.is_by_score {
            Task::linked(label, move |linker| plan.link(linker))
        } else {
            Task::lowered(label, move |linker, exits| plan.lower(linker, exits))
        };
        Series { plan: self, task }
    }

    /// The place of the child that is under way, from 1.
    fn position(&self, linker: &mut Linker) -> Field {
        linker.choice("position", self.tasks.len() + 1)
    }

    fn link(&self, linker: &mut Linker) -> Reordered {
        let count = self.tasks.len();
        if self.is_by_score {
            linker.add_to_shape("ByScore");
            if self.ends_on == Status::Failure {
                linker.error("only a Selector can choose ByScore()");
            }
        }
        let mut series = Reordered {
            position: self.position(linker),
            order: (0..if self.is_shuffled || self.is_by_score { count } else { 0 })
                .map(|_| linker.choice("order", count))
                .collect(),
            children: Vec::new(),
            scores: Vec::new(),
            ends_on: self.ends_on,
            is_reactive: self.is_reactive,
            is_shuffled: self.is_shuffled,
        };
        for task in self.tasks.iter() {
            if self.is_by_score {
                let (task, score) = task.as_scored().cloned().unwrap_or_else(|| (task.clone(), 0.into()));
                series.scores.push(linker.operand(&score));
                series.children.push(linker.task(&task));
            } else {
                series.children.push(linker.task(task));
            }
        }
        series
    }

    /// In their written order the children are straight code, entered at the one that is under way.
    fn lower(&self, linker: &mut Linker, exits: TaskExits) -> impl Fn(&Run) + use<> {
        let (position, start) = (self.position(linker), linker.mark());
        let (field, count) = (position.into(), self.tasks.len());
        let (succeeded, failed, end) = (linker.label(), linker.label(), linker.label());
        let mut places: Vec<Label> = (0..count).map(|_| linker.label()).collect();
        places.push(if self.ends_on == Status::Failure { succeeded } else { failed });

        let mut bookkeeping = vec![linker.emit(Instruction::Switch { field, count: count as u32 + 1 })];
        for target in places[..1].iter().chain(&places[..count]) {
            bookkeeping.push(linker.emit(Instruction::Jump { target: *target }));
        }
        let (mut children, mut previous) = (Vec::new(), linker.mark());
        for (place, task) in self.tasks.iter().enumerate() {
            linker.bind(places[place]);
            let set = linker.emit(Instruction::SetField { field, number: place as u32 + 1 });
            let check = (place > 0).then(|| linker.emit(Instruction::JumpIfHalted { target: exits.running }));
            let [success, failure] = if self.ends_on == Status::Failure {
                [places[place + 1], failed]
            } else {
                [succeeded, places[place + 1]]
            };
            children.push(linker.inline_task(task, TaskExits { failure, ..exits }));
            linker.emit(Instruction::Jump { target: success });
            // Where only plain computing happens, nothing can look at the position or halt the routine.
            if !linker.may_run_anything_since(previous) {
                check.into_iter().chain([set]).for_each(|mark| linker.omit(mark));
            }
            previous = set;
        }
        for (label, target) in [(failed, exits.failure), (succeeded, end)] {
            linker.bind(label);
            bookkeeping.push(linker.emit(Instruction::SetField { field, number: 0 }));
            linker.emit(Instruction::Jump { target });
        }
        linker.bind(end);
        if count > 0 && !linker.may_run_anything_since(start) {
            bookkeeping.into_iter().for_each(|mark| linker.omit(mark));
        }
        move |run| interrupt(run, position, || children.iter().for_each(|child| child.abort(run)))
    }
}

/// Two children of a reactive series can be under way for a moment, so all are asked.
#[inline]
fn interrupt(run: &Run, position: Field, abort_children: impl FnOnce()) {
    if position.is_set(run) {
        abort_children();
        position.set(run, 0.0);
    }
}

/// The tasks as one: the only one, or their sequence.
pub(crate) fn in_sequence(tasks: &Tasks) -> Task {
    match &tasks.0[..] {
        [only] => only.clone(),
        _ => Plan::new(tasks.clone(), Status::Failure).build().task,
    }
}

/// A series that is reactive, shuffled or by score.
struct Reordered {
    children: Vec<TaskCode>,
    /// Empty unless it is by score.
    scores: Vec<Operand<f64>>,
    is_shuffled: bool,
    position: Field,
    order: Vec<Field>,
    ends_on: Status,
    is_reactive: bool,
}

impl Reordered {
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

    /// Equal scores keep their order, so a tie never interrupts the child that is under way.
    fn sort(&self, run: &Run) -> Outcome {
        let mut ranked: SmallVec<[(f64, f64); 16]> = SmallVec::new();
        for index in self.order.iter().map(|field| field.get(run)) {
            let score = self.scores[index as usize].get(run)?;
            if score.is_nan() {
                return Err(Fault::new("a score must be a number, not NaN"));
            }
            ranked.push((score, index));
        }
        let running = (self.position.get(run) as usize).checked_sub(1).map(|place| ranked[place].1);
        ranked.sort_by(|a, b| b.0.partial_cmp(&a.0).unwrap_or(Ordering::Equal));
        for (place, (field, (_, index))) in self.order.iter().zip(ranked).enumerate() {
            field.set(run, index);
            if running == Some(index) {
                self.position.set(run, place as f64 + 1.0);
            }
        }
        Ok(())
    }

    fn arrange(&self, run: &Run) -> Outcome {
        let is_starting = !self.position.is_set(run);
        if is_starting && self.is_shuffled {
            self.shuffle(run);
        } else if is_starting {
            self.order.iter().enumerate().for_each(|(place, field)| field.set(run, place as f64));
        }
        if self.scores.is_empty() {
            return Ok(());
        }
        if self.is_reactive {
            Routine::stay_awake(run, Beat::Frame);
        }
        if is_starting || self.is_reactive { self.sort(run) } else { Ok(()) }
    }

    fn go_on(&self, run: &Run) -> Status {
        let running = self.position.get(run) as u32 as usize;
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

impl Job for Reordered {
    fn tick(&self, run: &Run) -> Outcome<Status> {
        if !self.order.is_empty() {
            self.arrange(run).inspect_err(|_| self.abort(run))?;
        }
        Ok(self.go_on(run))
    }

    fn abort(&self, run: &Run) {
        interrupt(run, self.position, || self.children.iter().for_each(|child| child.abort(run)));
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

        /// A `Selector` tries its tasks from the highest `Score` down. It reads the scores when it starts, or with
        /// `Reactive` in every frame.
        "ByScore" fn by_score(&self) -> Series {
            Plan { is_by_score: true, ..self.plan.clone() }.build()
        }
    }

    impl ScoreBlocks for Task {
        /// How much it is worth to a `Selector(…).ByScore()`. A task without one scores 0.
        "Score" fn score(&self, score: Expr) -> Task {
            self.scored(score, "a Score counts only as the last word of a task in a Selector(…).ByScore()")
        }
    }
}
