//! Tasks that wait for time, a condition, an event or a signal.

use std::rc::Rc;

use luny_core::input::Beat;
use luny_core::{ObjectId, Text};
use luny_script::{
    Actions, Callback, Expr, Field, Job, Linker, Operand, Outcome, Routine, Run, Status, Steps, Task,
    Trigger, Values, blocks, kinds, namespace,
};

use super::TaskAmount;
use crate::duration::{Amount, Duration, Length};

namespace! {
    "Tasks":
    /// Tasks that wait.
    Wait => "Wait(2).Seconds() or Wait.Until(condition)";
}

/// A `Repeat` that waits for its `Until`.
#[derive(Clone)]
pub struct Repeated(Actions);

kinds!(Repeated: "a repeat without its Until" => "Repeat(actions).Until(condition)");

struct ForTime(Length, Field);

impl Job for ForTime {
    fn tick(&self, run: &Run) -> Outcome<Status> {
        let Self(length, field) = self;
        let deadline = if field.is_set(run) { field.get(run) } else { length.deadline(run)? };
        let is_over = length.clock.has_reached(run, deadline);
        field.set(run, if is_over { 0.0 } else { deadline });
        Ok(if is_over { Status::Success } else { Status::Running })
    }

    fn abort(&self, run: &Run) {
        self.1.set(run, 0.0);
    }
}

struct Until(Steps, Operand<bool>);

impl Until {
    fn task(label: &'static str, actions: Actions, conditions: Values) -> Task {
        let condition = Expr::all(conditions);
        Task::linked(label, move |linker| Self(linker.steps(&actions), linker.operand(&condition)))
    }
}

impl Job for Until {
    fn tick(&self, run: &Run) -> Outcome<Status> {
        self.0.run(run)?;
        Routine::stay_awake(run, Beat::Frame);
        Ok(if self.1.get(run)? { Status::Success } else { Status::Running })
    }

    fn abort(&self, _run: &Run) {}
}

/// Where a wait for something from outside has come to.
#[derive(Clone, Copy)]
struct Latch(Field);

impl Latch {
    const WAITING: f64 = 1.0;
    const HEARD: f64 = 2.0;

    /// Also gives the handler for what is awaited.
    fn link(linker: &mut Linker) -> (Self, Steps) {
        let latch = Self(linker.choice("waiting", 3));
        let hear = linker.steps_of(move |run| {
            if latch.is_waiting(run) {
                latch.0.set(run, Self::HEARD);
                Routine::wake(run);
            }
            Ok(())
        });
        (latch, hear)
    }

    fn is_waiting(self, run: &Run) -> bool {
        self.0.get(run) == Self::WAITING
    }
}

impl Job for Latch {
    fn tick(&self, run: &Run) -> Outcome<Status> {
        let is_heard = self.0.get(run) == Self::HEARD;
        self.0.set(run, if is_heard { 0.0 } else { Self::WAITING });
        Ok(if is_heard { Status::Success } else { Status::Running })
    }

    fn abort(&self, run: &Run) {
        self.0.set(run, 0.0);
    }
}

/// It stays connected between waits, since the latch ignores what comes then.
struct ForSignal {
    latch: Latch,
    callback: Callback,
    source: Operand<Option<ObjectId>>,
    signal: Operand<Text>,
}

impl ForSignal {
    /// Returns whether there is an object to listen to.
    fn listen(&self, run: &Run) -> Outcome<bool> {
        let source = self
            .source
            .get(run)?
            .filter(|source| run.engine().presence(*source) != luny_core::engine::Presence::Gone);
        run.listen(self.callback, source, &self.signal.get(run)?).map(|()| source.is_some())
    }
}

struct Shared(Rc<ForSignal>);

impl Job for Shared {
    fn tick(&self, run: &Run) -> Outcome<Status> {
        if !self.0.latch.0.is_set(run) && !self.0.listen(run)? {
            return Ok(Status::Failure);
        }
        self.0.latch.tick(run)
    }

    fn abort(&self, run: &Run) {
        self.0.latch.abort(run);
    }
}

blocks! {
    "Tasks":
    /// A task that succeeds after this amount of time.
    "Wait" fn wait(amount: Expr) -> TaskAmount {
        Amount::new(amount, |duration: Duration| {
            Task::linked("Wait", move |linker| ForTime(duration.link(linker, linker.task_owner()), linker.field("deadline")))
        })
    }

    /// Starts a task that runs the actions once in every frame.
    "Repeat" fn repeat(actions: Actions) -> Repeated {
        Repeated(actions)
    }
}

blocks! {
    "Tasks":
    impl RepeatedBlocks for Repeated {
        /// It succeeds when all the conditions hold after the actions have run.
        "Until" fn until(&self, conditions: Values) -> Task {
            Until::task("Repeat.Until", self.0.clone(), conditions)
        }
    }

    impl WaitBlocks for Wait {
        /// A task that succeeds when all the conditions hold.
        "Until" fn until(&self, conditions: Values) -> Task {
            Until::task("Wait.Until", Actions::default(), conditions)
        }

        /// A task that succeeds once the behaviour has received the event.
        "Event" fn event(&self, event: Expr) -> Task {
            Task::linked("Wait.Event", move |linker| {
                let (latch, hear) = Latch::link(linker);
                linker.on_event(&event, hear);
                latch
            })
        }

        /// A task that succeeds once the host has emitted the signal.
        "Signal" fn signal(&self, signal: Expr) -> Task {
            self.signal_of(Expr::host(), signal)
        }

        /// A task that succeeds once the object has emitted the signal. It fails if the object is missing when it starts.
        "Signal" fn signal_of(&self, source: Expr, signal: Expr) -> Task {
            Task::linked("Wait.Signal", move |linker| {
                let ((latch, hear), callback) = (Latch::link(linker), linker.callback());
                linker.on_callback(callback, hear);
                let wait = Rc::new(ForSignal { latch, callback, source: linker.operand(&source), signal: linker.operand(&signal) });
                let job = Shared(wait.clone());
                let reconnect = linker.steps_of(move |run| if latch.is_waiting(run) { wait.listen(run).map(|_| ()) } else { Ok(()) });
                linker.on(Trigger::Connect, reconnect);
                job
            })
        }
    }
}
