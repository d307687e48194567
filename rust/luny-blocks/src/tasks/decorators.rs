//! Tasks that change how one other task runs.

use luny_core::input::Beat;
use luny_script::{
    Actions, Clock, Expr, Fault, Field, Job, Linker, Operand, Optional, Outcome, Rounds, Routine, Run,
    Status, Steps, Task, TaskCode, Values, blocks,
};

use super::TaskAmount;
use crate::duration::{Amount, Duration, Length};

/// What a decorator does around its child.
trait Decorator: 'static {
    fn tick(&self, run: &Run, child: &TaskCode) -> Outcome<Status>;

    /// After the child has been interrupted.
    fn reset(&self, _run: &Run) {}
}

struct Decorated<D>(TaskCode, D);

impl<D: Decorator> Job for Decorated<D> {
    fn tick(&self, run: &Run) -> Outcome<Status> {
        self.1.tick(run, &self.0)
    }

    fn abort(&self, run: &Run) {
        self.0.abort(run);
        self.1.reset(run);
    }
}

fn decorate<D: Decorator>(
    label: &'static str,
    child: &Task,
    link: impl Fn(&mut Linker) -> D + Send + Sync + 'static,
) -> Task {
    let child = child.clone();
    Task::linked(label, move |linker| Decorated(linker.task(&child), link(linker)))
}

fn decorate_in_time<D: Decorator>(
    label: &'static str,
    child: &Task,
    amount: Expr,
    make: fn(Length, Field) -> D,
) -> TaskAmount {
    let child = child.clone();
    Amount::new(amount, move |duration: Duration| {
        decorate(label, &child, move |linker| make(duration.link_in_task(linker), linker.field("deadline")))
    })
}

/// Reading an argument can call the game's code, which may end the behaviour.
#[inline(always)]
fn tick_unless_halted(run: &Run, child: &TaskCode) -> Status {
    if Routine::is_halted(run) { Status::Running } else { child.tick(run) }
}

struct Invert;

impl Decorator for Invert {
    fn tick(&self, run: &Run, child: &TaskCode) -> Outcome<Status> {
        Ok(match child.tick(run) {
            Status::Running => Status::Running,
            ended => (ended == Status::Failure).into(),
        })
    }
}

struct Again {
    /// None for ever.
    count: Option<Operand<f64>>,
    /// The status of the child after which it runs again.
    after: Status,
    /// The rounds left, the one under way included.
    left: Field,
    is_mid_round: Field,
    rounds: Rounds,
}

impl Again {
    fn task(label: &'static str, child: &Task, Optional(count): Optional, after: Status) -> Task {
        decorate(label, child, move |linker| Self {
            count: count.as_ref().map(|count| linker.operand(count)),
            after,
            left: linker.field("rounds left"),
            is_mid_round: linker.choice("in a round", 2),
            rounds: Rounds::default(),
        })
    }
}

impl Decorator for Again {
    fn tick(&self, run: &Run, child: &TaskCode) -> Outcome<Status> {
        if let Some(count) = self.count.as_ref().filter(|_| !self.left.is_set(run)) {
            let count = count.get(run)?;
            if count.is_nan() || count < 0.0 {
                return Err(Fault::new(format!(
                    "a number of rounds must be zero or more, but this is {count}"
                )));
            }
            self.left.set(run, count.floor().min(1e15));
        }
        let mut outcome = self.after;
        let planned = if self.count.is_some() { self.left.get(run) } else { 2.0 };
        self.rounds.run(run, planned, || {
            if self.count.is_some() && !self.left.is_set(run) {
                return Ok(false);
            }
            let status = tick_unless_halted(run, child);
            let took_time = self.is_mid_round.replace(run, status == Status::Running);
            if status != self.after {
                outcome = status;
                return Ok(false);
            }
            self.left.set(run, (self.left.get(run) - 1.0).max(0.0));
            // For ever must not mean within one frame.
            let yields = self.count.is_none() && !took_time;
            if yields {
                Routine::stay_awake(run, Beat::Frame);
                outcome = Status::Running;
            }
            Ok(!yields)
        })?;
        if outcome != Status::Running {
            self.reset(run);
        }
        Ok(outcome)
    }

    fn reset(&self, run: &Run) {
        self.left.set(run, 0.0);
        self.is_mid_round.set(run, 0.0);
    }
}

/// Its deadline outlasts the task, which is its point.
struct Cooldown(Length, Field);

impl Decorator for Cooldown {
    fn tick(&self, run: &Run, child: &TaskCode) -> Outcome<Status> {
        let Self(length, until) = self;
        if until.is_set(run) && length.clock.now(run) < until.get(run) - Clock::TOLERANCE {
            return Ok(Status::Failure);
        }
        let status = child.tick(run);
        until.set(run, if status == Status::Success { length.deadline(run)? } else { 0.0 });
        Ok(status)
    }
}

struct Timeout(Length, Field);

impl Decorator for Timeout {
    fn tick(&self, run: &Run, child: &TaskCode) -> Outcome<Status> {
        let Self(length, deadline) = self;
        if !deadline.is_set(run) {
            deadline.set(run, length.deadline(run)?);
        }
        let status = tick_unless_halted(run, child);
        if status == Status::Running
            && (Routine::is_halted(run) || !length.clock.has_reached(run, deadline.get(run)))
        {
            return Ok(status);
        }
        child.abort(run);
        self.reset(run);
        Ok((status == Status::Success).into())
    }

    fn reset(&self, run: &Run) {
        self.1.set(run, 0.0);
    }
}

struct Guard(Operand<bool>);

impl Decorator for Guard {
    fn tick(&self, run: &Run, child: &TaskCode) -> Outcome<Status> {
        if !self.0.get(run)? {
            child.abort(run);
            return Ok(Status::Failure);
        }
        let status = tick_unless_halted(run, child);
        if status == Status::Running {
            Routine::stay_awake(run, Beat::Frame);
        }
        Ok(status)
    }
}

struct Finally(Steps, Field);

impl Decorator for Finally {
    fn tick(&self, run: &Run, child: &TaskCode) -> Outcome<Status> {
        self.1.set(run, 1.0);
        let status = child.tick(run);
        if status != Status::Running {
            self.reset(run);
        }
        Ok(status)
    }

    fn reset(&self, run: &Run) {
        if self.1.replace(run, false) {
            self.0.attempt(run);
        }
    }
}

blocks! {
    "Tasks":
    impl DecoratorBlocks for Task {
        /// Turns its success into failure and its failure into success.
        "Invert" fn invert(&self) -> Task {
            decorate("Invert", self, |_| Invert)
        }

        /// Runs it `count` times in a row, and fails as soon as it does. Without a count it goes on for ever, at
        /// most once a frame.
        "Repeat" fn repeat(&self, count: Optional) -> Task {
            Again::task("Repeat", self, count, Status::Success)
        }

        /// Runs it until it succeeds, `count` times at most in all. Without a count it keeps trying, at most once
        /// a frame.
        "Retry" fn retry(&self, count: Optional) -> Task {
            Again::task("Retry", self, count, Status::Failure)
        }

        /// After it has succeeded, it fails at once for this amount of time.
        "Cooldown" fn cooldown(&self, amount: Expr) -> TaskAmount {
            decorate_in_time("Cooldown", self, amount, Cooldown)
        }

        /// It is interrupted and fails if it is still running after this amount of time.
        "Timeout" fn timeout(&self, amount: Expr) -> TaskAmount {
            decorate_in_time("Timeout", self, amount, Timeout)
        }

        /// It runs only while all the conditions hold. When one does not, it is interrupted and fails.
        "Guard" fn guard(&self, conditions: Values) -> Task {
            let condition = Expr::all(conditions);
            decorate("Guard", self, move |linker| Guard(linker.operand(&condition)))
        }

        /// What happens exactly once after it has started, however it ends: done, interrupted, its state left or
        /// its object destroyed.
        "Finally" fn finally(&self, actions: Actions) -> Task {
            decorate("Finally", self, move |linker| Finally(linker.steps(&actions), linker.choice("started", 2)))
        }
    }
}
