//! Where a routine is in its life.

use RoutineState::{Elapsed, Fresh, Paused, Running, Stopped, ToStart, ToStartPaused};

use super::Routine;
use crate::state::{Flags, Run};

/// A request to a timer, coroutine or tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    /// Starts it from zero, stopping it first if it is running or paused.
    Start,
    /// Stops it.
    Stop,
    /// Holds it where it is.
    Pause,
    /// Lets a paused one go on.
    Resume,
}

/// Where a routine is in its life. Saved state holds these numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RoutineState {
    /// Nothing has reached it, and it may yet start by itself.
    Fresh = 0,
    /// It was stopped.
    Stopped = 1,
    /// It is running.
    Running = 2,
    /// It is paused.
    Paused = 3,
    /// It came to its end.
    Elapsed = 4,
    /// It will start paused.
    ToStartPaused = 5,
    /// It was started before its behaviour awoke.
    ToStart = 6,
}

impl RoutineState {
    const ALL: [Self; 7] = [Fresh, Stopped, Running, Paused, Elapsed, ToStartPaused, ToStart];
    pub(crate) const COUNT: usize = Self::ALL.len();
}

impl Routine {
    /// Where it is in its life.
    #[inline]
    pub fn state(self, run: &Run) -> RoutineState {
        RoutineState::ALL.get(self.code(run).state.get(run) as usize).copied().unwrap_or(Stopped)
    }

    /// Lets its clocks run or stand still, as its state and its behaviour's now require.
    pub(crate) fn refresh(self, run: &Run) {
        let code = self.code(run);
        let is_let =
            run.instance.has(if code.runs_while_paused { Flags::LISTENING } else { Flags::STEPPING });
        code.set_ticking(run, is_let && self.state(run) == Running);
    }

    /// From its body: whether a control reached it or its behaviour ended during this turn. It must then start
    /// nothing more.
    #[inline(always)]
    pub fn is_halted(run: &Run) -> bool {
        run.instance.has(Flags::HALTED)
    }
}
