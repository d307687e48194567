//! The game's time, in whole ticks so that sums are exact.

use std::cell::Cell;

use luny_core::input::Beat;

use super::{Clock, Unit};

/// A longer delta would push the clock to where whole ticks can no longer be told apart.
const LONGEST_DELTA: f64 = 86_400.0;

#[derive(Default)]
pub(crate) struct Clocks {
    /// By unit. They go on in a pause and never go back; routines stop their own.
    now: [Cell<f64>; 3],
    before: [Cell<f64>; 3],
    /// The part of a tick that rounding the deltas has left over, so that it does not add up.
    pub carry: Cell<f64>,
    /// What scripts see, which loaded globals replace: ticks outside pauses, frames and steps.
    pub counts: [Cell<f64>; 3],
    frames_begun: Cell<u64>,
    /// Like `now` and `before` in seconds, without the time scale.
    pub real_now: Cell<f64>,
    pub real_before: Cell<f64>,
    /// That of the latest frame or step.
    pub real_delta: Cell<f64>,
}

impl Clocks {
    pub fn sane(delta: f64) -> f64 {
        if delta > 0.0 { delta.min(LONGEST_DELTA) } else { 0.0 }
    }

    fn advance(&self, unit: Unit, ticks: f64, counted: f64) {
        self.before[unit as usize].set(self.now(unit));
        self.now[unit as usize].set(self.now(unit) + ticks);
        self.counts[unit as usize].set(self.count(unit) + counted);
    }

    pub fn begin_frame(&self, delta: f64, is_paused: bool) {
        let exact = delta * Clock::TICKS + self.carry.get();
        let ticks = exact.round().max(0.0);
        self.carry.set(exact - ticks);
        self.advance(Unit::Seconds, ticks, if is_paused { 0.0 } else { ticks });
        self.advance(Unit::Frames, Clock::TICKS, 1.0);
        self.frames_begun.set(self.frames_begun() + 1);
    }

    pub fn begin_real(&self, beat: Beat, delta: f64) {
        self.real_delta.set(delta);
        if beat == Beat::Frame {
            self.real_before.set(self.real_now.get());
            self.real_now.set(self.real_now.get() + (delta * Clock::TICKS).round());
        }
    }

    pub fn begin_step(&self) {
        self.advance(Unit::Heartbeats, Clock::TICKS, 1.0);
    }

    #[inline]
    pub fn now(&self, unit: Unit) -> f64 {
        self.now[unit as usize].get()
    }

    /// The reading before the latest phase of that unit.
    #[inline]
    pub fn before(&self, unit: Unit) -> f64 {
        self.before[unit as usize].get()
    }

    #[inline]
    pub fn count(&self, unit: Unit) -> f64 {
        self.counts[unit as usize].get()
    }

    pub fn elapsed(&self) -> f64 {
        self.count(Unit::Seconds) / Clock::TICKS
    }

    #[inline]
    pub fn frames_begun(&self) -> u64 {
        self.frames_begun.get()
    }
}
