//! Work that runs only in every n-th frame or step.

use std::cell::Cell;
use std::ops::Deref;

use luny_core::input::Beat;
use luny_script::registry::{BlockKind, Parameter, Supply, Typed};
use luny_script::{
    Actions, Clock, Declaration, Expr, Family, Fault, Field, Linker, Name, Operand, Outcome, Routine,
    RoutineBody, Run, Site, Statement, Steps, Unit, blocks, converts, kinds, namespace,
};

use crate::duration::{check_amount, link_amount};

namespace! {
    "Time slicing":
    /// For `Every`: the frames or steps with an even count.
    Even => "Every(Even).Frames().Do(…)";
    /// For `Every`: the frames or steps with an odd count.
    Odd => "Every(Odd).Frames().Do(…)";
}

/// What `Every` takes: a number, [`Even`] or [`Odd`].
#[derive(Clone)]
pub struct Interval {
    count: Expr,
    offset: f64,
}

impl<T: Into<Expr>> From<T> for Interval {
    fn from(count: T) -> Self {
        Self { count: count.into(), offset: 0.0 }
    }
}

impl From<Even> for Interval {
    fn from(_: Even) -> Self {
        2.into()
    }
}

impl From<Odd> for Interval {
    fn from(_: Odd) -> Self {
        Self { offset: 1.0, ..2.into() }
    }
}

impl Parameter for Interval {
    const EXPECTS: &'static BlockKind = Expr::KIND;

    fn take(supply: &mut Supply<'_>) -> Option<Self> {
        supply.read(|block| {
            let half = block.to::<Even>().map(Self::from).or_else(|| block.to::<Odd>().map(Self::from));
            half.map_or_else(|| block.expect::<Expr>().map(Self::from), Ok)
        })
    }
}

/// `Every(n)`, which waits for its unit.
#[derive(Clone)]
pub struct SliceAmount(Interval);

/// A time slice that waits for its `Do`.
#[derive(Clone)]
pub struct Slice {
    interval: Interval,
    unit: Unit,
    delay: Expr,
    is_staggered: bool,
    actions: Actions,
}

/// A time slice with its actions.
#[derive(Clone)]
pub struct SliceHandler(Slice);

kinds! {
    SliceAmount: "an interval without its unit" => "Every(2).Frames().Do(…) or Every(2).Heartbeats().Do(…)",
    Slice: "a time slice without its Do" => "Every(2).Frames().Do(…)",
    SliceHandler: "a handler",
}
converts!(SliceHandler => Slice, |handler| handler.0);
converts!(SliceHandler => Declaration [Statement], |handler| Declaration::new(move |linker| handler.0.link(linker)));

impl Deref for SliceHandler {
    type Target = Slice;

    fn deref(&self) -> &Slice {
        &self.0
    }
}

#[derive(Default)]
struct SlicesSoFar(u32);

impl Slice {
    fn new(interval: &Interval, unit: Unit) -> Self {
        Self {
            interval: interval.clone(),
            unit,
            delay: 0.into(),
            is_staggered: false,
            actions: Actions::default(),
        }
    }

    fn link(&self, linker: &mut Linker) {
        linker.notes::<SlicesSoFar>().0 += 1;
        let name = Name::from(linker.notes::<SlicesSoFar>().0.to_string());
        let routine = linker.declare_routine(Family::Slice, &name);
        let (last_run, place) =
            linker.in_routine(routine, |linker| (linker.field("last run"), linker.field("place")));
        let body = Body {
            count: link_amount(linker, &self.interval.count),
            delay: linker.operand(&self.delay),
            offset: self.interval.offset,
            unit: self.unit,
            clock: linker.clock(routine, if self.unit == Unit::Frames { Unit::Seconds } else { self.unit }),
            next_place: self.is_staggered.then(Cell::default),
            steps: linker.steps(&self.actions),
            site: linker.site(),
            last_run,
            place,
        };
        linker.set_body(routine, body);
    }
}

struct Body {
    count: Operand<f64>,
    delay: Operand<f64>,
    offset: f64,
    unit: Unit,
    clock: Clock,
    /// For a staggered slice, how many instances have been given a place.
    next_place: Option<Cell<u32>>,
    steps: Steps,
    site: Site,
    last_run: Field,
    place: Field,
}

impl Body {
    fn take_turn(&self, run: &Run) -> Outcome {
        let is_fixed = self.count.constant().is_some() && self.delay.constant().is_some();
        if !is_fixed {
            Routine::stay_awake(run, self.unit.beat());
        }
        let count = check_amount(self.count.get(run)?).map_err(Fault::new)?.floor().max(1.0) as i64;
        let shift = self.delay.get(run)?.floor() + self.offset + self.place.get(run);
        let since = ((Clock::game_count(run, self.unit) - shift) as i64).rem_euclid(count);
        Clock::sleep(run, self.unit, (count - since) as f64);
        if since != 0 {
            return Ok(());
        }
        let (now, mut scope) = (self.clock.now(run), *run.scope());
        let passed = (now - self.last_run.get(run)) / Clock::TICKS;
        scope.delta = if self.unit == Unit::Frames { passed } else { passed * run.delta() };
        self.last_run.set(run, now);
        self.steps.run(&run.with(&scope))
    }
}

impl RoutineBody for Body {
    fn count(&self) -> Option<&Cell<u32>> {
        self.next_place.as_ref()
    }

    fn begin(&self, run: &Run) -> Outcome {
        self.next_place
            .iter()
            .for_each(|next| self.place.set(run, next.replace(next.get().wrapping_add(1)).into()));
        Ok(())
    }

    fn advance(&self, run: &Run, beat: Beat) {
        if beat == self.unit.beat() {
            run.guard(self.site, || self.take_turn(run)).ok();
        }
    }
}

blocks! {
    "Time slicing":
    /// Starts a handler that runs whenever the game's count of frames or steps divides by `count`.
    /// `Even` and `Odd` are the two halves.
    "Every" fn every(count: Interval) -> SliceAmount {
        SliceAmount(count)
    }
}

blocks! {
    "Time slicing":
    impl SliceUnitBlocks for SliceAmount {
        /// It counts frames and runs in Update.
        "Frames" fn frames(&self) -> Slice {
            Slice::new(&self.0, Unit::Frames)
        }

        /// It counts physics steps and runs in Heartbeat.
        "Heartbeats" fn heartbeats(&self) -> Slice {
            Slice::new(&self.0, Unit::Heartbeats)
        }
    }

    impl SliceBlocks for Slice {
        /// It runs this many frames or steps later.
        "DelayBy" fn delay_by(&self, count: Expr) -> Slice {
            Slice { delay: count, ..self.clone() }
        }

        /// Spreads the script's instances evenly over the frames or steps of the interval.
        "Staggered" fn staggered(&self) -> Slice {
            Slice { is_staggered: true, ..self.clone() }
        }

        /// What happens then. `Time.Delta` covers all the time since it last ran.
        "Do" fn do_(&self, actions: Actions) -> SliceHandler {
            SliceHandler(Slice { actions: Actions([self.actions.0.clone(), actions.0].concat()), ..self.clone() })
        }
    }

    impl SliceHandlerBlocks for SliceHandler {
        /// It runs this many frames or steps later.
        "DelayBy" fn delay_by(&self, count: Expr) -> SliceHandler {
            SliceHandler(self.0.delay_by(count))
        }

        /// Spreads the script's instances evenly over the frames or steps of the interval.
        "Staggered" fn staggered(&self) -> SliceHandler {
            SliceHandler(self.0.staggered())
        }
    }
}
