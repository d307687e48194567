//! What timers, coroutines, machines and trees share: a name, the state table, a time scale and clocks.

mod clock;
mod control;
mod task;

use std::fmt;

pub(crate) use clock::ClockFields;
pub use clock::{Clock, Unit};
pub use control::{Control, RoutineState};
use luny_core::Text;
use luny_core::input::Beat;
pub use task::{Job, Status, TaskCode};
pub(crate) use task::{TaskInfo, TaskKind};

use crate::{Callback, Columns, Field, Name, Outcome, PartId, Run, Site};

/// What sort of routine something is. A phase advances them in this order, and slices among the timers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs, reason = "each is the block of that name")]
pub enum Family {
    Timer,
    /// `Every(n)`.
    Slice,
    Coroutine,
    Machine,
    Tree,
    Test,
}

impl Family {
    /// Names are unique within this. It is also how saved state knows the routine.
    pub(crate) fn namespace(self) -> &'static str {
        match self {
            Self::Timer | Self::Coroutine | Self::Tree => "coroutine",
            Self::Slice => "every",
            Self::Machine => "machine",
            Self::Test => "test",
        }
    }

    pub(crate) fn form(self, name: &str) -> String {
        match self {
            Self::Timer | Self::Slice => format!("Timer(\"{name}\").In(1).Seconds().Do(…)"),
            Self::Coroutine | Self::Test => format!("Coroutine(\"{name}\").For(1).Seconds().OnUpdate(…)"),
            Self::Tree => format!("BehaviourTree(\"{name}\").Run(…)"),
            Self::Machine => format!("StateMachine(\"{name}\", State(\"idle\"), …)"),
        }
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(
            ["timer", "time slice", "coroutine", "state machine", "behaviour tree", "test"][*self as usize],
        )
    }
}

/// What one sort of routine does. Its state is in fields and slots, so one body serves all instances.
#[allow(unused_variables)]
pub trait RoutineBody: 'static {
    /// It starts from zero. An error keeps it stopped.
    fn begin(&self, run: &Run) -> Outcome {
        Ok(())
    }

    /// Its turn in an Update or a Heartbeat, while it is running.
    ///
    /// It is called again only if it asks, with [`Routine::stay_awake`] or [`Clock::has_reached`], or after
    /// [`Routine::wake`]. It must also bear being called when nothing is due.
    fn advance(&self, run: &Run, beat: Beat) {}

    /// The same turn for many instances at once, at a time scale of 1. `None` if it has no such form.
    #[doc(hidden)]
    fn compile(&self, columns: &mut Columns, beat: Beat) -> Option<()> {
        None
    }

    /// Ends the tasks and states that are under way, as it was stopped or its behaviour ends.
    fn clean_up(&self, run: &Run) {}

    /// Ends the tasks and states whose part a live edit does not keep.
    fn retire(&self, run: &Run, is_kept: &dyn Fn(PartId) -> bool) {}

    /// The share of its duration that has passed, and the rest in the unit it was written in.
    fn progress(&self, run: &Run) -> Option<(f64, f64)> {
        None
    }

    /// The names of its active states, outermost first.
    fn active_states(&self, run: &Run) -> Vec<Text> {
        Vec::new()
    }
}

impl RoutineBody for () {}

/// One timer, coroutine, machine or tree of a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Routine(pub(crate) u32);

pub(crate) struct RoutineCode {
    pub name: String,
    pub key: String,
    pub family: Family,
    /// Its place in a phase. While linking: its place among the declarations from 1, or 0 if it has none.
    pub turn: u32,
    pub site: Site,
    pub is_manual: bool,
    pub runs_while_paused: bool,
    pub state: Field,
    pub scale: Field,
    /// Whether its clocks run: it is running, and its behaviour lets it.
    pub is_ticking: Field,
    pub clocks: [Option<ClockFields>; 3],
    /// By [`Control`].
    pub announcements: [Option<Callback>; 4],
    pub body: Box<dyn RoutineBody>,
}

impl RoutineCode {
    pub fn new(
        name: &Name,
        key: String,
        family: Family,
        [state, scale, is_ticking]: [Field; 3],
        site: Site,
    ) -> Self {
        Self {
            name: name.to_string(),
            key,
            family,
            turn: 0,
            site,
            is_manual: false,
            runs_while_paused: false,
            state,
            scale,
            is_ticking,
            clocks: [None; 3],
            announcements: [None; 4],
            body: Box::new(()),
        }
    }
}

impl Routine {
    #[inline]
    pub(crate) fn code<'a>(self, run: &Run<'a>) -> &'a RoutineCode {
        &run.instance.program.routines[self.0 as usize]
    }

    /// Its time scale, which is positive.
    #[inline]
    pub fn scale(self, run: &Run) -> f64 {
        self.code(run).scale.get(run)
    }

    /// Whether it is running and its behaviour is neither inactive nor held by a pause.
    #[inline]
    pub fn is_ticking(self, run: &Run) -> bool {
        self.code(run).is_ticking.is_set(run)
    }

    /// The share of its duration that has passed, and the rest in the unit it was written in.
    pub fn progress(self, run: &Run) -> Option<(f64, f64)> {
        self.code(run).body.progress(run)
    }

    /// From [`RoutineBody::advance`]: asks to be advanced in the next phase of `beat`.
    #[inline]
    pub fn stay_awake(run: &Run, beat: Beat) {
        run.game.alarm.stay_awake(beat);
    }

    /// From anywhere else: has the behaviour's routines advanced at their next turn.
    pub fn wake(run: &Run) {
        run.instance.wake();
    }
}
