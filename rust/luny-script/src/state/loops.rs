//! Keeps loops, and timers that catch up, within the budget.

use std::cell::Cell;

use luny_ir::{Fault, Outcome, limits};

use super::Run;
use super::budget::{Allowance, Runaways, Stopwatch};

/// Counts the rounds of one loop against the limits. Each use of a loop block has its own.
#[derive(Default)]
pub struct Rounds {
    runaways: Runaways,
    /// The first and the last of the latest frames in a row in which it took too long.
    slow_frames: Cell<Option<(u64, u64)>>,
    /// Whether its body runs none of the game's code, and so is quick enough to be checked only now and then.
    pub(crate) is_quick: bool,
    /// Whether it is quick and does not wait.
    pub(crate) is_undisturbed: bool,
    /// Whether the latest check found no reason to look at the clock in each round.
    is_calm: Cell<bool>,
    /// For a loop that counts, the words of the frame that hold its end and the copy of its counter.
    pub(crate) end: u32,
    pub(crate) copy: u32,
}

impl Rounds {
    const BETWEEN_CHECKS: u32 = 16;
    /// A loop with a known end, such as one that builds a level, may hold up this many frames in a row.
    const MOST_SLOW_FRAMES: u64 = 2;
    /// Reading the clock would cost too much beside a round that takes fewer nanoseconds than this.
    const SHORT_ROUND: u64 = 10_000;
    /// Most quick loops end within this many rounds, and so never read the clock.
    const UNTIMED: u32 = 256;

    /// Pays for the round number `round`, of a loop that is known to end within `planned`.
    #[inline(always)]
    pub(crate) fn pay(&self, run: &Run, round: f64, planned: impl FnOnce() -> f64) -> Outcome {
        if self.pay_unchecked(run) {
            return Ok(());
        }
        Self::count(run);
        self.check(run, round, planned())
    }

    /// Pays for a round that needs no check, and returns whether this is one.
    #[inline(always)]
    pub(crate) fn pay_unchecked(&self, run: &Run) -> bool {
        let is_unchecked = (self.is_quick | self.is_calm.get())
            && !(run.game.budget.rounds.get() + 1).is_multiple_of(Self::BETWEEN_CHECKS);
        if is_unchecked {
            Self::count(run);
        }
        is_unchecked
    }

    #[inline(always)]
    fn count(run: &Run) {
        run.game.budget.rounds.set(run.game.budget.rounds.get() + 1);
        run.game.budget.needs_attention.set(true);
    }

    #[inline(never)]
    fn check(&self, run: &Run, round: f64, planned: f64) -> Outcome {
        let (game, budget) = (run.game, &run.game.budget);
        let allowance = self.runaways.allowance(game);
        let rounds = budget.rounds.get();
        let may_be_long = planned > limits::LOOP_ROUNDS.into() && (!self.is_quick || rounds > Self::UNTIMED);
        let is_timed = may_be_long || allowance != Allowance::Full;
        let elapsed = if is_timed { budget.stopwatch.lap(game) } else { 0 };
        let is_due = rounds.is_multiple_of(Self::BETWEEN_CHECKS);
        let is_short = (1..u64::from(rounds) * Self::SHORT_ROUND).contains(&elapsed);
        self.is_calm.set(!is_timed || is_short && allowance == Allowance::Full);
        if is_due && rounds > limits::LOOP_ROUNDS
            || round > allowance.rounds().into()
            || elapsed > allowance.nanoseconds()
            || is_due && !is_timed && !self.is_quick && self.is_slow_again(run)
        {
            budget.has_run_away.set(true);
            self.is_calm.set(false);
            if allowance != Allowance::Full {
                return Err(Fault::REPORTED);
            }
            return Err(Fault::new(
                "this loop was cut off at the limit of 1,000,000 rounds or half a second in one handler run",
            ));
        }
        budget.spend(if is_due { Self::BETWEEN_CHECKS } else { 0 })
    }

    fn is_slow_again(&self, run: &Run) -> bool {
        let (game, budget) = (run.game, &run.game.budget);
        if budget.counted_stopwatch.lap(game) <= limits::NANOSECONDS {
            return false;
        }
        let frame = game.time.clocks.frames_begun();
        let streak = self.slow_frames.get().filter(|(_, last)| last + 1 >= frame);
        let first = streak.map_or(frame, |(first, _)| first);
        self.slow_frames.set(Some((first, frame)));
        frame - first >= Self::MOST_SLOW_FRAMES
    }

    /// After a fault in the loop: whether that only meant to leave it.
    pub(crate) fn is_left(&self, run: &Run) -> bool {
        let budget = &run.game.budget;
        if budget.has_run_away.get() {
            self.runaways.note(run.game);
            self.is_calm.set(false);
        }
        budget.is_breaking.take()
    }

    /// Calls `round` until it returns false or fails. `planned` is how many rounds that is known to take at most.
    #[inline]
    pub fn run(&self, run: &Run, planned: f64, mut round: impl FnMut() -> Outcome<bool>) -> Outcome {
        let mut rounds = || {
            let mut count = 0.0;
            while round()? {
                count += 1.0;
                self.pay(run, count, || planned)?;
            }
            Ok(())
        };
        rounds().or_else(|fault| if self.is_left(run) { Ok(()) } else { Err(fault) })
    }
}

/// Times a timer that fires again and again in one frame. All instances of the timer share one.
#[derive(Default)]
pub struct CatchUp {
    runaways: Runaways,
    frame: Cell<u64>,
    stopwatch: Stopwatch,
}

impl CatchUp {
    /// A long frame, which any timer is to make up for, owes about this many.
    const UNTIMED: u32 = 16;

    /// Whether a timer that has `fired` so often in this turn has held the frame up for too long.
    #[inline]
    pub fn is_late(&self, run: &Run, fired: u32) -> bool {
        fired >= Self::UNTIMED && self.check(run, fired)
    }

    fn check(&self, run: &Run, fired: u32) -> bool {
        let frame = run.game.time.clocks.frames_begun();
        if self.frame.replace(frame) != frame {
            self.stopwatch.reset();
        } else if fired == Self::UNTIMED {
            self.stopwatch.pause();
        }
        // Each frame that it holds up makes the next owe more, so it gets a fifth of what a loop does.
        let allowance = self.runaways.allowance(run.game);
        let most =
            if allowance == Allowance::Full { allowance.nanoseconds() / 5 } else { allowance.nanoseconds() };
        let is_late = self.stopwatch.lap(run.game) > most;
        if is_late {
            self.runaways.note(run.game);
        }
        is_late
    }
}
