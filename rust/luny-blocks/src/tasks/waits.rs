//! Tasks that wait for time, a condition, an event or a signal.

use std::rc::Rc;

use luny_core::engine::Presence;
use luny_core::input::Beat;
use luny_core::{ObjectId, Text, Value};
use luny_script::{
    Access, Actions, Callback, Expr, Field, Job, Linker, Operand, Outcome, Role, Routine, Run, Slot, Status,
    Steps, Task, Trigger, Values, blocks, kinds, namespace,
};

use super::TaskAmount;
use crate::duration::{Amount, Duration, Length};
use crate::heard::Keeper;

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
#[derive(Clone)]
struct Latch(Field, Keeper);

impl Latch {
    const WAITING: f64 = 1.0;
    const HEARD: f64 = 2.0;

    fn new(linker: &mut Linker) -> Self {
        Self(linker.choice("waiting", 3), Keeper::link(linker))
    }

    fn hear(&self, run: &Run) {
        if self.0.get(run) == Self::WAITING {
            self.1.keep(run);
            self.release(run);
        }
    }

    fn release(&self, run: &Run) {
        if self.0.get(run) == Self::WAITING {
            self.0.set(run, Self::HEARD);
            Routine::wake(run);
        }
    }
}

impl Job for Latch {
    fn tick(&self, run: &Run) -> Outcome<Status> {
        let is_heard = self.0.get(run) == Self::HEARD;
        self.0.set(run, if is_heard { 0.0 } else { Self::WAITING });
        if is_heard {
            self.1.hand_on(run);
        }
        Ok(if is_heard { Status::Success } else { Status::Running })
    }

    fn abort(&self, run: &Run) {
        self.0.set(run, 0.0);
        self.1.forget(run);
    }
}

/// It also hears what a new behaviour receives before its tasks have had their first tick.
struct ForEvent {
    latch: Latch,
    early: Field,
}

impl ForEvent {
    fn link(linker: &mut Linker, event: &Expr) -> Self {
        let (latch, early) = (Latch::new(linker), linker.choice("early", 2));
        let own = latch.clone();
        let hear = linker.steps_of(move |run| {
            if run.is_starting() && !own.0.is_set(run) && !early.replace(run, true) {
                own.1.keep(run);
            }
            own.hear(run);
            Ok(())
        });
        linker.on_event(event, hear);
        let forget = linker.steps_of(move |run| {
            early.set(run, 0.0);
            Ok(())
        });
        linker.on(Trigger::Started, forget);
        Self { latch, early }
    }
}

impl Job for ForEvent {
    fn tick(&self, run: &Run) -> Outcome<Status> {
        let status = self.latch.tick(run)?;
        // Succeeding only in the next tick keeps one event from ending two waits in a row.
        if self.early.is_set(run) {
            self.early.set(run, 0.0);
            self.latch.release(run);
        }
        Ok(status)
    }

    fn abort(&self, run: &Run) {
        self.latch.abort(run);
    }
}

/// It is connected only while it waits, so an emission from before it started never counts.
struct ForSignal {
    latch: Latch,
    callback: Callback,
    source: Operand<Option<ObjectId>>,
    /// What `source` gave when it started.
    chosen: Slot,
    signal: Operand<Text>,
}

impl ForSignal {
    /// Returns whether there is an object to listen to.
    fn listen(&self, run: &Run) -> Outcome<bool> {
        let source = match self.chosen.get(run).as_object() {
            None => self.source.get(run)?,
            chosen => chosen,
        };
        self.chosen.set(run, source.into());
        let source = source.filter(|source| run.engine().presence(*source) != Presence::Gone);
        run.listen(self.callback, source, &self.signal.get(run)?).map(|()| source.is_some())
    }

    /// Nothing tells of an object's end, so a wait on another than the host looks in every frame.
    fn has_source(&self, run: &Run) -> bool {
        let source = self.chosen.get(run).as_object();
        if source != run.host() {
            Routine::stay_awake(run, Beat::Frame);
        }
        source.is_some_and(|source| run.engine().presence(source) != Presence::Gone)
    }

    /// After a load or an edit, neither of which keeps connections.
    fn reconnect(&self, run: &Run) -> Outcome {
        if !self.latch.0.is_set(run) {
            run.stop_listening(self.callback);
            return Ok(());
        }
        self.listen(run).map(|_| ())
    }
}

struct Shared(Rc<ForSignal>);

impl Job for Shared {
    fn tick(&self, run: &Run) -> Outcome<Status> {
        let is_listening = self.0.latch.0.is_set(run) || self.0.listen(run)?;
        let status = match if is_listening { self.0.latch.tick(run)? } else { Status::Failure } {
            Status::Running if !self.0.has_source(run) => Status::Failure,
            status => status,
        };
        if status != Status::Running {
            self.abort(run);
        }
        Ok(status)
    }

    fn abort(&self, run: &Run) {
        self.0.latch.abort(run);
        self.0.chosen.set(run, Value::Null);
        run.stop_listening(self.0.callback);
    }
}

blocks! {
    "Tasks":
    /// A task that succeeds after this amount of time.
    "Wait" fn wait(amount: Expr) -> TaskAmount {
        Amount::new(amount, |duration: Duration| {
            Task::linked("Wait", move |linker| ForTime(duration.link_in_task(linker), linker.field("deadline")))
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
            Task::linked("Wait.Event", move |linker| ForEvent::link(linker, &event))
        }

        /// A task that succeeds once the host has emitted the signal.
        "Signal" fn signal(&self, signal: Expr) -> Task {
            self.signal_of(Expr::host(), signal)
        }

        /// A task that succeeds once the object has emitted the signal. It fails if the object is missing or is freed.
        "Signal" fn signal_of(&self, source: Expr, signal: Expr) -> Task {
            Task::linked("Wait.Signal", move |linker| {
                linker.uses(Role::Member(Access::Signal, source.origin()), &signal);
                let (latch, callback) = (Latch::new(linker), linker.callback());
                let own = latch.clone();
                let hear = linker.steps_of(move |run| {
                    own.hear(run);
                    Ok(())
                });
                linker.on_callback(callback, hear);
                let (source, signal) = (linker.operand(&source), linker.operand(&signal));
                let wait = Rc::new(ForSignal { latch, callback, source, chosen: linker.slot("source"), signal });
                let job = Shared(wait.clone());
                let reconnect = linker.steps_of(move |run| wait.reconnect(run));
                linker.on(Trigger::Connect, reconnect);
                job
            })
        }
    }
}
