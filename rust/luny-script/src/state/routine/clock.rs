//! A routine's own time, which is computed from the game's when asked and costs nothing meanwhile.

use std::fmt;

use luny_core::input::Beat;

use super::{Routine, RoutineCode};
use crate::state::{Field, Run};

/// What a clock counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// Game time, which advances in Update.
    Seconds,
    /// Updates.
    Frames,
    /// Physics steps.
    Heartbeats,
}

impl Unit {
    pub(crate) const ALL: [Self; 3] = [Self::Seconds, Self::Frames, Self::Heartbeats];

    /// The phase in which it advances.
    #[inline]
    pub fn beat(self) -> Beat {
        if self == Self::Heartbeats { Beat::Step } else { Beat::Frame }
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["seconds", "frames", "heartbeats"][*self as usize])
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ClockFields {
    /// The clock's reading when the time scale last changed.
    pub base: Field,
    /// While the routine stands still, the game's ticks it has run for since then. While it ticks, the game's
    /// reading less that. Both are whole, so standing still and saving lose nothing to rounding.
    pub mark: Field,
}

/// One routine's clock in one unit. It reads in ticks.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    pub(crate) routine: Routine,
    pub(crate) unit: Unit,
    pub(crate) fields: ClockFields,
}

impl Clock {
    /// The ticks in a second, a frame or a step. Every common frame rate divides it.
    pub const TICKS: f64 = 705_600_000.0;
    /// One microsecond.
    pub const TOLERANCE: f64 = Self::TICKS / 1e6;

    /// What it counts.
    pub fn unit(self) -> Unit {
        self.unit
    }

    /// Its reading.
    #[inline(always)]
    pub fn now(self, run: &Run) -> f64 {
        let code = self.routine.code(run);
        let mark = self.fields.mark.get(run);
        let age = if code.is_ticking.is_set(run) { code.game_time(run, self.unit) - mark } else { mark };
        self.fields.base.get(run) + age * code.scale.get(run)
    }

    /// From [`RoutineBody::advance`](crate::RoutineBody::advance): whether the clock has reached `deadline`.
    /// If not, the routine is advanced again when it has.
    #[inline]
    pub fn has_reached(self, run: &Run, deadline: f64) -> bool {
        let remaining = deadline - Self::TOLERANCE - self.now(run);
        if remaining > 0.0 && self.unit == Unit::Seconds && self.routine.code(run).is_real_time {
            // Sleepers wake by the game's clock, which may stand still.
            Routine::stay_awake(run, Beat::Frame);
        } else if remaining > 0.0 {
            run.game.time.alarm.wake_in(self.unit, remaining / self.routine.scale(run));
        }
        remaining <= 0.0
    }

    /// The game's own count of frames or steps, which loaded globals restore.
    pub fn game_count(run: &Run, unit: Unit) -> f64 {
        run.game.time.clocks.count(unit)
    }

    /// From [`RoutineBody::advance`](crate::RoutineBody::advance): asks to be advanced after `count` more
    /// frames or steps of the game.
    pub fn sleep(run: &Run, unit: Unit, count: f64) {
        run.game.time.alarm.wake_in(unit, count * Self::TICKS);
    }
}

impl RoutineCode {
    /// The game's clock as this routine sees it: a phase's delta counts from the routine's turn in it.
    #[inline]
    fn game_time(&self, run: &Run, unit: Unit) -> f64 {
        let clocks = &run.game.time.clocks;
        let is_to_come =
            run.game.time.beat.get() == Some(unit.beat()) && !run.instance.has_had_turn(run.game, self.turn);
        if self.is_real_time && unit == Unit::Seconds {
            return if is_to_come { clocks.real_before.get() } else { clocks.real_now.get() };
        }
        if is_to_come { clocks.before(unit) } else { clocks.now(unit) }
    }

    fn each_clock(&self) -> impl Iterator<Item = (Unit, ClockFields)> {
        Unit::ALL.into_iter().zip(self.clocks).filter_map(|(unit, fields)| Some((unit, fields?)))
    }

    pub fn set_ticking(&self, run: &Run, ticks: bool) {
        if self.is_ticking.replace(run, ticks) != ticks {
            self.each_clock().for_each(|(unit, ClockFields { mark, .. })| {
                mark.set(run, self.game_time(run, unit) - mark.get(run))
            });
        }
    }

    pub fn rescale(&self, run: &Run, scale: f64) {
        let ticks = self.is_ticking.is_set(run);
        self.set_ticking(run, false);
        for (_, ClockFields { base, mark }) in self.each_clock() {
            base.set(run, base.get(run) + mark.get(run) * self.scale.get(run));
            mark.set(run, 0.0);
        }
        self.scale.set(run, scale);
        self.set_ticking(run, ticks);
    }
}
