//! The limits on what one handler may set off.
//!
//! Work is counted, so that a run is repeatable. What has no known end, or holds up frame after frame, is also timed,
//! because the engine and the game's own code may take any time over one call.

use std::cell::Cell;

use luny_core::Value;
use luny_ir::{Fault, Outcome, Site, limits};

use super::{Game, Program, Run};

/// The blocks that may be on the stack at once in all nested handlers. With this, 512 KiB of stack are enough.
const DEEPEST_STACK: u32 = 1024;
/// A chain of events that is longer than this is timed.
const SHORT_CHAIN: u32 = 8;
/// What spawned stays, so a script that has hit the limit gets only this many in each later handler run.
const SPAWNS_AFTER_FLOOD: u32 = 16;
/// Copying this many bytes of a string counts as much as a round of a loop.
const BYTES_IN_A_ROUND: usize = 256;
/// And so does copying this many items of a list or map.
const ITEMS_IN_A_ROUND: usize = 2;
/// Looking at this many counts as much as copying one.
const LOOKS_IN_AN_ITEM: usize = 8;

/// Adds up the time between its laps.
#[derive(Default)]
pub(crate) struct Stopwatch {
    last: Cell<Option<u64>>,
    total: Cell<u64>,
}

impl Stopwatch {
    /// No one lap reaches the limit, so neither does a suspended process.
    const LONGEST_LAP: u64 = limits::NANOSECONDS / 3;

    /// The nanoseconds so far. Always zero in a game that was given no clock.
    pub fn lap(&self, game: &Game) -> u64 {
        if game.debugging.as_ref().is_some_and(|it| it.is_untimed.get() || it.has_stopped.get()) {
            self.pause();
            return self.total.get();
        }
        let Some(now) = game.budget.clock.map(|clock| clock()) else { return 0 };
        let lap = self.last.replace(Some(now)).map_or(0, |last| now.saturating_sub(last));
        self.total.set(self.total.get() + lap.min(Self::LONGEST_LAP));
        self.total.get()
    }

    pub fn pause(&self) {
        self.last.set(None);
    }

    pub fn reset(&self) {
        self.pause();
        self.total.set(0);
    }
}

/// What may still be spent on a loop, a chain of events or a timer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Allowance {
    /// The limits.
    Full,
    /// It has run away lately, and gets a hundredth of them.
    Reduced,
    /// It has run away in this frame.
    Small,
    /// It has done so in many instances in this frame.
    Least,
}

/// Remembers that something ran away, so that it does not cost as much again in each instance and each frame.
#[derive(Default)]
pub(crate) struct Runaways {
    latest_frame: Cell<Option<u64>>,
    in_that_frame: Cell<u32>,
}

impl Runaways {
    const FRAMES_UNTIL_FORGOTTEN: u64 = 600;
    const MANY: u32 = 64;

    pub fn note(&self, game: &Game) {
        let frame = Some(game.time.clocks.frames_begun());
        let earlier = if self.latest_frame.replace(frame) == frame { self.in_that_frame.get() } else { 0 };
        self.in_that_frame.set(earlier.saturating_add(1));
    }

    #[inline]
    pub fn allowance(&self, game: &Game) -> Allowance {
        match self.latest_frame.get().map(|frame| game.time.clocks.frames_begun() - frame) {
            Some(0) if self.in_that_frame.get() > Self::MANY => Allowance::Least,
            Some(0) => Allowance::Small,
            Some(..Self::FRAMES_UNTIL_FORGOTTEN) => Allowance::Reduced,
            _ => Allowance::Full,
        }
    }
}

impl Allowance {
    pub fn rounds(self) -> u32 {
        [limits::LOOP_ROUNDS, limits::LOOP_ROUNDS / 100, 32, 2][self as usize]
    }

    fn chain(self) -> u32 {
        [limits::EVENT_CHAIN, limits::EVENT_CHAIN / 100, 5, 5][self as usize]
    }

    pub fn work(self) -> u32 {
        if self == Self::Full { limits::TOTAL_WORK } else { limits::TOTAL_WORK / 100 }
    }

    pub fn nanoseconds(self) -> u64 {
        if self == Self::Full { limits::NANOSECONDS } else { limits::NANOSECONDS / 100 }
    }
}

#[derive(Default)]
pub(crate) struct Budget {
    /// Something must be looked at when the current handler ends: a queued notice, or something spent.
    pub needs_attention: Cell<bool>,
    /// Of loops in the current handler.
    pub rounds: Cell<u32>,
    /// Handlers that are running inside one another.
    pub depth: Cell<u32>,
    pub stack: Cell<u32>,
    /// Calls of functions that are running inside one another, and a count of all that have been made.
    pub calls: Cell<u32>,
    pub calls_made: Cell<u32>,
    /// The current handler's place in a chain of events.
    pub chain: Cell<u32>,
    /// A limit was hit, so everything that the outermost handler set off is dropped.
    pub is_cut_off: Cell<bool>,
    /// Too much work was done, and the fault is on its way out through the loops around it.
    pub has_run_away: Cell<bool>,
    /// The fault on its way out only means `Loop.Break()`.
    pub is_breaking: Cell<bool>,
    /// Set off by the outermost handler, like the next two.
    work: Cell<u32>,
    spawns: Cell<u32>,
    pub stopwatch: Stopwatch,
    /// Times the loops that have a known end. Their time does not count against the others.
    pub counted_stopwatch: Stopwatch,
    /// Gives nanoseconds.
    clock: Option<fn() -> u64>,
}

impl Budget {
    pub fn new(clock: Option<fn() -> u64>) -> Self {
        Self { clock, ..Self::default() }
    }

    /// The outermost handler has ended.
    #[inline]
    pub fn renew(&self) {
        self.work.set(0);
        self.spawns.set(0);
        self.stopwatch.reset();
        self.counted_stopwatch.reset();
        self.is_cut_off.set(false);
        self.needs_attention.set(false);
    }

    #[inline]
    pub fn spend(&self, work: u32) -> Outcome {
        self.spend_within(work, limits::TOTAL_WORK)
    }

    #[inline]
    pub fn spend_within(&self, work: u32, limit: u32) -> Outcome {
        self.needs_attention.set(true);
        self.work.set(self.work.get().saturating_add(work));
        if self.work.get() <= limit {
            return Ok(());
        }
        self.has_run_away.set(true);
        Err(self.cut_off(
            "10,000,000 loop rounds and events set off by one handler, counting long strings and lists as rounds",
        ))
    }

    #[cold]
    fn cut_off(&self, limit: &str) -> Fault {
        self.needs_attention.set(true);
        if self.is_cut_off.replace(true) {
            Fault::REPORTED
        } else {
            Fault::new(format!("this was cut off at the limit of {limit}"))
        }
    }
}

impl Game {
    /// Whether one more handler of `program` may be set off.
    #[inline]
    pub fn admit(&self, program: &Program) -> Outcome {
        if self.budget.is_cut_off.get() {
            return Err(Fault::REPORTED);
        }
        self.check_limits(program.runaways.allowance(self)).inspect_err(|_| program.runaways.note(self))
    }

    #[inline]
    fn check_limits(&self, allowance: Allowance) -> Outcome {
        let budget = &self.budget;
        if budget.depth.get() > limits::NESTED_EVENTS || budget.stack.get() > DEEPEST_STACK {
            return Err(budget.cut_off("64 events or spawns nested inside one another"));
        }
        let chain = budget.chain.get();
        if chain > allowance.chain()
            || chain > SHORT_CHAIN && budget.stopwatch.lap(self) > allowance.nanoseconds()
        {
            let fault =
                budget.cut_off("a chain of 10,000 events, each raised by the one before, or half a second");
            return Err(if allowance == Allowance::Full { fault } else { Fault::REPORTED });
        }
        let spent = budget.spend_within(1, allowance.work());
        spent.map_err(|fault| if allowance == Allowance::Full { fault } else { Fault::REPORTED })
    }

    /// Whether `program` may spawn one more scene.
    pub fn admit_spawn(&self, program: &Program) -> Outcome {
        self.admit(program)?;
        let most = if program.has_flooded.get() { SPAWNS_AFTER_FLOOD } else { limits::SPAWNS };
        if self.budget.spawns.replace(self.budget.spawns.get() + 1) < most {
            return Ok(());
        }
        program.has_flooded.set(true);
        Err(self.budget.cut_off("100,000 spawns set off by one handler"))
    }

    /// Whether a handler that cannot be refused, such as Awake, is so far past a limit that it must be skipped.
    pub fn is_past_limits(&self, run: &Run) -> bool {
        let Budget { depth, stack, chain, .. } = &self.budget;
        let program = &run.instance.program;
        let is_past = depth.get() > limits::NESTED_EVENTS + 2
            || stack.get() > 2 * DEEPEST_STACK
            || chain.get() > program.runaways.allowance(self).chain() + 3;
        if is_past && let Err(fault) = self.admit(program) {
            run.report(Site::SCRIPT, fault);
        }
        is_past
    }
}

impl Run<'_> {
    /// Counts the work of making or copying this many bytes against the handler's limit.
    #[inline]
    pub fn spend_bytes(&self, bytes: usize) -> Outcome {
        match bytes / BYTES_IN_A_ROUND {
            0 => Ok(()),
            work => self.game.budget.spend(u32::try_from(work).unwrap_or(u32::MAX)),
        }
    }

    /// Counts the work of making, copying or sorting this many items of a list or map.
    #[inline]
    pub fn spend_items(&self, items: usize) -> Outcome {
        self.spend_bytes(items.saturating_mul(BYTES_IN_A_ROUND / ITEMS_IN_A_ROUND))
    }

    /// Counts the work of looking at this many items.
    #[inline]
    pub fn spend_looks(&self, items: usize) -> Outcome {
        self.spend_items(items / LOOKS_IN_AN_ITEM)
    }

    /// Counts the work of comparing two values, of which one may be a list or map.
    pub fn spend_comparison(&self, left: &Value, right: &Value) -> Outcome {
        let is_plain = left.count() != right.count() || left.identity() == right.identity();
        if is_plain {
            Ok(())
        } else {
            self.spend_looks(left.total_items().saturating_add(right.total_items()))
        }
    }

    /// `value` for a variable to begin with: a constant's list or map is copied, so that it can be changed.
    pub fn own(&self, value: Value) -> Outcome<Value> {
        if !value.is_read_only() {
            return Ok(value);
        }
        self.spend_items(value.total_items())?;
        Ok(value.writable())
    }

    /// Call this before a spawn: refuses one that is nested too deep, or one too many.
    pub fn check_spawn(&self) -> Outcome {
        self.game.admit_spawn(&self.instance.program)
    }
}
