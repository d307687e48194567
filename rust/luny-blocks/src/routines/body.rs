//! How a timer, coroutine or tree runs.

use luny_core::input::Beat;
use luny_script::{
    CatchUp, Clock, Family, Fault, Field, Linker, Operand, Outcome, PartId, Routine, RoutineBody,
    RoutineState, Run, Site, Status, Steps, TaskCode, Tasks,
};
use rustc_hash::FxHashMap;

use super::ramp::Ramps;
use crate::duration::{Duration, Length};
use crate::tasks::in_sequence;

/// A timer that one frame owes more periods than this fires once and drops the rest.
const MOST_PERIODS: f64 = 100_000.0;

pub(super) struct Timing {
    length: Length,
    due: Field,
    period: Field,
    repeats: bool,
    catch_up: CatchUp,
}

impl Timing {
    pub fn link(linker: &mut Linker, routine: Routine, duration: &Duration, repeats: bool) -> Self {
        let (due, period) = linker
            .in_routine(routine, |linker| (duration.field(linker, "due"), duration.field(linker, "period")));
        Self { length: duration.link(linker, routine), due, period, repeats, catch_up: CatchUp::default() }
    }

    fn schedule(&self, run: &Run, from: f64, period: f64) {
        self.period.set(run, period);
        self.due.set(run, from + period);
    }
}

/// Tasks that a routine or a state runs from start to end.
pub(crate) struct RootTask {
    task: TaskCode,
    pub part: PartId,
    pub is_done: Field,
}

impl RootTask {
    pub fn link(linker: &mut Linker, routine: Routine, key: &str, tasks: &Tasks) -> Self {
        linker.in_part(key, |linker, part| Self {
            is_done: linker.choice("done", 2),
            task: linker.root_task(routine, &in_sequence(tasks)),
            part,
        })
    }

    /// Ticks the tasks unless they have ended. Gives how they ended, in the tick in which they do.
    #[inline]
    pub fn tick(&self, run: &Run) -> Option<Status> {
        let status = (!self.is_done.is_set(run))
            .then(|| self.task.tick(run))
            .filter(|status| *status != Status::Running)?;
        self.is_done.set(run, 1.0);
        Some(status)
    }

    pub fn reset(&self, run: &Run) {
        self.is_done.set(run, 0.0);
        self.task.abort(run);
    }

    pub fn retire(&self, run: &Run, is_kept: &dyn Fn(PartId) -> bool) {
        if !is_kept(self.part) {
            self.reset(run);
        }
    }
}

#[derive(Default)]
pub(super) struct Draft {
    pub timing: Option<Timing>,
    pub gates: Vec<Operand<bool>>,
    /// By beat.
    pub each: [Vec<Steps>; 2],
    pub elapsed: Vec<Steps>,
    pub root: Option<RootTask>,
    pub ramps: Option<Ramps>,
}

pub(super) fn draft<'a>(linker: &'a mut Linker, routine: Routine) -> &'a mut Draft {
    linker.notes::<FxHashMap<Routine, Draft>>().entry(routine).or_default()
}

pub(super) fn finish(linker: &mut Linker, routine: Routine, family: Family) {
    let parts = std::mem::take(draft(linker, routine));
    let is_tree = family == Family::Tree;
    if is_tree && parts.root.is_none() {
        linker.error("this behaviour tree has nothing to run; write it like BehaviourTree(\"ai\").Run(…)");
    }
    if parts.timing.is_none() && parts.ramps.is_some() {
        linker.error("a ramp takes a share of the duration, so this needs one: .For(1).Seconds()");
    }
    if parts.timing.is_none() && !parts.elapsed.is_empty() && (is_tree || parts.root.is_none()) {
        linker.warning(format!("this {family} has no duration, so it never elapses"));
    }
    let (site, is_bare_tree) =
        (linker.site(), is_tree && parts.timing.is_none() && parts.each.iter().all(Vec::is_empty));
    linker.set_body(routine, Body { routine, site, is_tree, is_bare_tree, parts });
}

struct Body {
    routine: Routine,
    site: Site,
    is_tree: bool,
    /// A tree with nothing but its `Run`.
    is_bare_tree: bool,
    parts: Draft,
}

impl Body {
    /// Ends a handler. Returns whether the routine's turn goes on.
    #[inline]
    fn goes_on(&self, run: &Run) -> bool {
        run.end_handler() && !Routine::is_halted(run) && self.routine.is_ticking(run)
    }

    /// Runs what happens in every frame or step. Returns whether the turn goes on.
    fn work(&self, run: &Run, beat: Beat) -> bool {
        let Draft { gates, each, root, .. } = &self.parts;
        if !each[beat as usize].is_empty() {
            Routine::stay_awake(run, beat);
            let is_open = gates.iter().all(|gate| gate.holds(run, self.site));
            for steps in each[beat as usize].iter().filter(|_| is_open) {
                steps.attempt(run);
                if !self.goes_on(run) {
                    return false;
                }
            }
        }
        let Some(root) = root.as_ref().filter(|_| beat == Beat::Frame) else { return true };
        if root.tick(run).is_some() && self.is_tree {
            root.is_done.set(run, 0.0);
            Routine::stay_awake(run, beat);
        }
        let goes_on = self.goes_on(run);
        if goes_on && root.is_done.is_set(run) {
            self.elapse(run);
            return false;
        }
        goes_on
    }

    #[inline(never)]
    fn take_turn(&self, run: &Run, beat: Beat) {
        // An edit or a load has given a running one a duration, or another unit.
        if self.parts.timing.as_ref().is_some_and(|timing| !timing.due.is_set(run)) {
            run.guard(self.site, || self.begin(run)).ok();
        }
        let goes_on = match self.parts.ramps.zip(self.parts.ramps.and_then(|_| self.progress(run))) {
            Some((ramps, (progress, _))) => {
                let (mut scope, factor) = (*run.scope(), ramps.factor(run, progress));
                (scope.delta, scope.scale) = (scope.delta * factor, scope.scale * factor);
                self.work(&run.with(&scope), beat)
            }
            None => self.work(run, beat),
        };
        match self.parts.timing.as_ref().filter(|timing| goes_on && timing.length.clock.unit().beat() == beat)
        {
            Some(timing) if timing.repeats => _ = run.guard(self.site, || self.repeat(run, timing)),
            Some(timing) if timing.length.clock.has_reached(run, timing.due.get(run)) => self.elapse(run),
            _ => {}
        }
    }

    fn elapse(&self, run: &Run) {
        self.routine.elapse(run);
        self.clean_up(run);
        self.fire(run);
    }

    fn fire(&self, run: &Run) {
        for steps in &self.parts.elapsed {
            if run.end_handler() {
                steps.attempt(run);
            }
        }
    }

    fn repeat(&self, run: &Run, timing: &Timing) -> Outcome {
        let clock = timing.length.clock;
        let mut fired = 0;
        while clock.has_reached(run, timing.due.get(run)) {
            let (mut from, period, now) = (timing.due.get(run), timing.period.get(run), clock.now(run));
            let owed = f64::from(fired) + (now + Clock::TOLERANCE - from) / period;
            let is_swamped = period > 0.0 && (owed > MOST_PERIODS || timing.catch_up.is_late(run, fired));
            if is_swamped {
                let excess = "this timer cannot catch up within the limit of 100,000 periods or a tenth of a second in one \
                              frame, so it drops the rest";
                run.report(self.site, Fault::warning(excess));
            }
            if is_swamped || period == 0.0 {
                from = from.max(now);
            }
            timing.schedule(run, from, period);
            self.routine.note(run, "Elapsed");
            self.fire(run);
            fired += 1;
            let goes_on = self.goes_on(run);
            // The amount is read after the handler, which may change it, unless that started the timer again.
            if timing.due.get(run) == from + period && run.host_id().is_some() {
                timing.schedule(
                    run,
                    from,
                    timing.length.ticks(run).inspect_err(|_| self.routine.elapse(run))?,
                );
            }
            if !goes_on || is_swamped || timing.period.get(run) == 0.0 {
                Routine::stay_awake(run, clock.unit().beat());
                break;
            }
        }
        Ok(())
    }
}

impl RoutineBody for Body {
    fn begin(&self, run: &Run) -> Outcome {
        let Some(timing) = &self.parts.timing else { return Ok(()) };
        timing.schedule(run, timing.length.clock.now(run), timing.length.ticks(run)?);
        timing.due.set(run, timing.due.get(run).max(1.0));
        Ok(())
    }

    fn advance(&self, run: &Run, beat: Beat) {
        match &self.parts.root {
            Some(root) if self.is_bare_tree => {
                if beat == Beat::Frame && root.task.tick(run) != Status::Running {
                    Routine::stay_awake(run, beat);
                }
            }
            _ => self.take_turn(run, beat),
        }
    }

    fn clean_up(&self, run: &Run) {
        self.parts.root.iter().for_each(|root| root.reset(run));
    }

    fn retire(&self, run: &Run, is_kept: &dyn Fn(PartId) -> bool) {
        self.parts.root.iter().for_each(|root| root.retire(run, is_kept));
    }

    fn progress(&self, run: &Run) -> Option<(f64, f64)> {
        match (self.routine.state(run), &self.parts.timing) {
            (RoutineState::Elapsed, _) => Some((1.0, 0.0)),
            (RoutineState::Running | RoutineState::Paused, Some(timing)) => {
                let period = timing.period.get(run);
                let remaining = (timing.due.get(run) - timing.length.clock.now(run)).min(period).max(0.0);
                let share = if period > 0.0 { (period - remaining) / period } else { 1.0 };
                Some((share, remaining / timing.length.ticks_in_one))
            }
            (_, timing) => timing.as_ref().map(|_| (0.0, 0.0)),
        }
    }
}
