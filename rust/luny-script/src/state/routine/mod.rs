//! What timers, coroutines, machines and trees share: a name, the state table, a time scale and clocks.

mod clock;
mod life;

use std::cell::Cell;
use std::fmt;

pub(crate) use clock::ClockFields;
pub use clock::{Clock, Unit};
pub use life::{Control, RoutineState};
use luny_core::Text;
use luny_core::input::Beat;
use luny_ir::{Outcome, Site, Span};

use super::{Callback, Field, PartId, Run};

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

    /// Ends the tasks and states that are under way, as it was stopped or its behaviour ends.
    fn clean_up(&self, run: &Run) {}

    /// Ends the tasks and states whose part a live edit does not keep.
    fn retire(&self, run: &Run, is_kept: &dyn Fn(PartId) -> bool) {}

    /// The share of its duration that has passed, and the rest in the unit it was written in.
    fn progress(&self, run: &Run) -> Option<(f64, f64)> {
        None
    }

    /// A count that all instances of the script share, and that a saved game keeps.
    fn count(&self) -> Option<&Cell<u32>> {
        None
    }

    /// The names of its active states, outermost first.
    fn active_states(&self, run: &Run) -> Vec<Text> {
        Vec::new()
    }

    /// All its states for the debugger, each before those inside it.
    fn states(&self, run: &Run) -> Vec<StateView> {
        Vec::new()
    }
}

/// What the debugger shows of a state.
pub struct StateView {
    /// Its name.
    pub name: Text,
    /// Where it is written.
    pub site: Site,
    /// How many states it is inside of.
    pub depth: usize,
    /// Whether it is active.
    pub is_active: bool,
    /// The part that has its tasks.
    pub tasks: Option<PartId>,
    /// The transitions that can take the machine out of it now.
    pub transitions: Vec<TransitionView>,
}

/// What the debugger shows of a transition.
pub struct TransitionView {
    /// The state that it leads to.
    pub target: Text,
    /// Where it is written.
    pub site: Site,
    /// What it waits for: a word, and the place of the condition or the like.
    pub cause: (&'static str, Span),
    /// For one that waits for a time, the rest in the unit it was written in.
    pub remaining: Option<f64>,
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
    pub is_real_time: bool,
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
        name: &str,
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
            is_real_time: false,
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
        run.game.time.alarm.stay_awake(beat);
    }

    /// From anywhere else: has the behaviour's routines advanced at their next turn.
    pub fn wake(run: &Run) {
        run.instance.wake();
    }
}
