//! Heartbeat, Update and LateUpdate: who is visited, and what runs in a visit.

use std::rc::Rc;

use luny_core::engine::Lifecycle;
use luny_core::input::Beat;

use super::clocks::Clocks;
use super::group::{Bits, Group};
use super::{Flags, Game, Instance};
use crate::link::Handler;
use crate::{Crowd, Run, Scope, Sweep, Swept, Unit};

/// What one phase has to do in one group.
struct Plan<'a> {
    event: Lifecycle,
    beat: Beat,
    /// Run only where `has_input` holds or the behaviour is due.
    input: &'a [Handler],
    has_input: bool,
    handlers: &'a [Handler],
    after: &'a [Handler],
    /// Whether every member that steps has work, and whether paused ones have too.
    visits_stepping: bool,
    visits_paused: bool,
    /// Does all the work of a member that is not hooked, and not due unless it `sweeps_routines`.
    sweep: Option<&'a dyn Sweep>,
    sweeps_routines: bool,
}

impl Plan<'_> {
    #[inline(always)]
    fn visited(&self, bits: Bits) -> u64 {
        let all = |holds: bool| if holds { u64::MAX } else { 0 };
        let (regular, due) = match self.event {
            Lifecycle::LateUpdate => (bits.updated, 0),
            _ => (bits.with(Flags::STEPPING), bits.with(Flags::due(self.beat))),
        };
        let with_work =
            regular & (all(self.visits_stepping) | bits.with(Flags::HOOKED)) | due | all(self.visits_paused);
        with_work & bits.with(Flags::LISTENING)
    }

    /// The members at the start of `left` whose work the sweep can do.
    #[inline(always)]
    fn plain_run(&self, bits: Bits, left: u64) -> u64 {
        let unswept =
            if self.sweeps_routines { !bits.with(Flags::STEPPING) } else { bits.with(Flags::due(self.beat)) };
        let special = left & (unswept | bits.with(Flags::HOOKED));
        left & !special & special.wrapping_sub(1)
    }
}

impl Game {
    pub(super) fn run_phase(&self, event: Lifecycle, delta: f64) {
        // A handler that pumps the engine's main loop must not start a phase inside this one.
        if self.budget.depth.get() > 0 {
            return;
        }
        let delta = Clocks::sane(delta);
        self.delta.set(delta);
        self.phase_serial.set(self.phase_serial.get() + 1);
        if event != Lifecycle::LateUpdate {
            self.prepare();
            self.begin_beat(if event == Lifecycle::Update { Beat::Frame } else { Beat::Step }, delta);
        }
        let scope = Scope::new(delta);
        for group in self.groups().iter() {
            let started = self.stopwatch.get().map(|now| (now, now()));
            self.run_group(group, event, &scope);
            group.progress.set(u64::MAX);
            group.is_updating.set(false);
            if let Some((now, started)) = started {
                group
                    .program
                    .nanoseconds
                    .set(group.program.nanoseconds.get() + now().saturating_sub(started));
            }
        }
        self.beat.set(None);
    }

    /// Does what had to wait until nothing was walking the groups.
    fn prepare(&self) {
        for instance in self.departed.take().iter().filter_map(std::rc::Weak::upgrade) {
            instance.set(Flags::DEPARTED, false);
        }
        self.apply_edits();
        for instance in self.reordered.take().iter().filter_map(std::rc::Weak::upgrade) {
            if instance.group.borrow().is_some() {
                Group::leave(&instance);
                self.join_group(&instance);
            }
        }
        self.admit_arrivals();
        let groups = self.groups();
        groups.iter().for_each(Group::tidy);
        if groups.iter().any(|group| group.living() == 0) {
            self.groups.replace(Rc::new(groups.iter().filter(|group| group.living() > 0).cloned().collect()));
        }
    }

    fn begin_beat(&self, beat: Beat, delta: f64) {
        match beat {
            Beat::Frame => self.clocks.begin_frame(delta, self.engine.is_paused()),
            Beat::Step => self.clocks.begin_step(),
        }
        self.groups().iter().for_each(|group| group.progress.set(0));
        self.beat.set(Some(beat));
        for unit in Unit::ALL.into_iter().filter(|unit| unit.beat() == beat) {
            self.sleepers[unit as usize].wake_due(unit, self.clocks.now(unit));
        }
    }

    fn plan<'a>(&self, group: &'a Group, event: Lifecycle) -> Plan<'a> {
        let all = &group.program.handlers;
        let (beat, input, handlers, after): (_, &[Handler], &[Handler], &[Handler]) = match event {
            Lifecycle::Heartbeat => (Beat::Step, &[], &all.heartbeat, &all.after_heartbeat),
            Lifecycle::Update => (Beat::Frame, &all.input, &all.update, &[]),
            _ => (Beat::Frame, &[], &all.late_update, &[]),
        };
        let has_input = !input.is_empty() && (self.has_lively_input(group) || !self.optimises);
        let runs_while_paused =
            |handlers: &[Handler]| handlers.iter().any(|handler| handler.runs_while_paused);
        let visits_stepping = has_input || !handlers.is_empty() || !after.is_empty();
        let visits_paused = has_input && runs_while_paused(input) || runs_while_paused(handlers);
        let is_all = event != Lifecycle::LateUpdate && !has_input && after.is_empty();
        let sweep = group.program.sweeps[beat as usize].as_deref().filter(|_| is_all);
        let sweeps_routines = sweep.is_some_and(Sweep::advances_routines);
        Plan {
            event,
            beat,
            input,
            has_input,
            handlers,
            after,
            visits_stepping,
            visits_paused,
            sweep,
            sweeps_routines,
        }
    }

    #[inline(never)]
    fn run_group(&self, group: &Group, event: Lifecycle, scope: &Scope) {
        let has_hooks = group.count(Flags::HOOKED) > 0;
        if event == Lifecycle::Update && (has_hooks || !group.program.handlers.late_update.is_empty()) {
            group.mark_updated();
            group.is_updating.set(true);
        }
        if group.count(Flags::LISTENING) == 0 {
            return;
        }
        let plan = self.plan(group, event);
        let has_due = event != Lifecycle::LateUpdate && group.count(Flags::due(plan.beat)) > 0;
        if !(plan.visits_stepping || has_hooks || has_due) {
            return;
        }
        self.set_visiting(true);
        for index in 0..group.len().div_ceil(64) {
            self.run_members(group, index, &plan, scope);
        }
        self.set_visiting(false);
    }

    /// Visits those of the 64 members from `index * 64` that have work.
    #[inline(always)]
    fn run_members(&self, group: &Group, index: usize, plan: &Plan, scope: &Scope) {
        let (mut bits, mut sweep, mut is_refused) = (group.bits(index), plan.sweep, false);
        let mut left = plan.visited(bits);
        group.has_changed.set(false);
        if sweep.is_none() {
            group.warm(index * 64, left);
        }
        while left != 0 {
            let mut bit = left.trailing_zeros();
            group.progress.set(Group::progress_at(index as u32 * 64 + bit, 0));
            let crowd = sweep.filter(|_| !is_refused).map_or(0, |_| plan.plain_run(bits, left));
            if let Some(block) = sweep.filter(|_| crowd != 0) {
                let (done, goes_on) = self.sweep(group, index, block, plan.beat, crowd, scope);
                is_refused = done != crowd;
                if is_refused && !goes_on {
                    sweep = None;
                    group.warm(index * 64, left & !done);
                }
                let Some(last) = done.checked_ilog2() else { continue };
                bit = last;
            } else if let Some(instance) = group.member(index * 64 + bit as usize) {
                if group.program.uses_transform {
                    let next = (left & left.wrapping_sub(1)).trailing_zeros() as usize;
                    group.member(index * 64 + next).inspect(|next| self.engine.expect_host(next.id));
                }
                let is_regular = plan.event != Lifecycle::LateUpdate || bits.updated >> bit & 1 != 0;
                self.visit(&Run::new(self, &instance, scope), group, plan, is_regular);
                is_refused = false;
            }
            if group.has_changed.take() {
                bits = group.bits(index);
                left = plan.visited(bits);
            }
            left &= u64::MAX << bit << 1;
        }
    }

    /// Returns the members of `left` for which the block was done, which are the first of them, and whether to
    /// try it again.
    #[inline(never)]
    fn sweep(
        &self,
        group: &Group,
        index: usize,
        block: &dyn Sweep,
        beat: Beat,
        left: u64,
        scope: &Scope,
    ) -> (u64, bool) {
        group.peek(index * 64, |members| block.gather(Crowd { game: self, beat, scope, members, left }));
        match block.apply(self.engine.as_ref()) {
            Swept { done, .. } if done == left.count_ones() as usize => (left, true),
            Swept { done, goes_on } => {
                (left ^ (0..done).fold(left, |left, _| left & left.wrapping_sub(1)), goes_on)
            }
        }
    }

    #[inline(always)]
    fn visit(&self, run: &Run, group: &Group, plan: &Plan, is_regular: bool) {
        let instance = run.instance;
        // LateUpdate follows an Update even if the game was paused in between.
        let regular = match plan.event {
            Lifecycle::LateUpdate if is_regular => Flags::LISTENING,
            Lifecycle::LateUpdate => Flags::NONE,
            _ => Flags::STEPPING,
        };
        let run_handlers = |handlers: &[Handler]| {
            for handler in handlers {
                if instance.has(if handler.runs_while_paused { Flags::LISTENING } else { regular }) {
                    handler.steps.attempt(run);
                    self.end_handler(instance);
                }
            }
        };
        instance.set(Flags::BUSY, true);
        if !plan.input.is_empty() && (plan.has_input || instance.has(Flags::DUE_IN_UPDATE)) {
            let was_stepping = instance.has(Flags::STEPPING);
            run_handlers(plan.input);
            was_stepping.then(|| instance.set(Flags::RESUMED, false));
        }
        run_handlers(plan.handlers);
        if instance.has(Flags::due(plan.beat) | Flags::HOOKED) {
            self.finish_visit(run, group, plan, regular);
        }
        run_handlers(plan.after);
        instance.set(Flags::BUSY, false);
    }

    fn finish_visit(&self, run: &Run, group: &Group, plan: &Plan, regular: Flags) {
        let instance = run.instance;
        if plan.event != Lifecycle::LateUpdate {
            if instance.has(Flags::due(plan.beat)) {
                self.advance_routines(run, group, plan.beat);
            }
            group.progress.set(Group::progress_at(instance.position.get(), u32::MAX));
        }
        if instance.has_hook(plan.event) && instance.has(regular) {
            self.engine.call_hook(instance.id, plan.event, run.delta());
            self.end_handler(instance);
        }
    }

    #[inline(always)]
    fn advance_routines(&self, run: &Run, group: &Group, beat: Beat) {
        let instance: &Rc<Instance> = run.instance;
        // One that resumed in the middle of its visit has yet to hear its input.
        instance.set(Flags::WOKEN, instance.has(Flags::RESUMED) && instance.has(Flags::STEPPING));
        instance.set(Flags::ADVANCING, true);
        for &routine in &instance.program.turns {
            let code = routine.code(run);
            group.progress.set(Group::progress_at(instance.position.get(), code.turn + 1));
            if !code.is_ticking.is_set(run) || instance.has(Flags::DESTROYED) {
                continue;
            }
            instance.set(Flags::HALTED, false);
            self.advancing.set(Some(routine));
            let scale = code.scale.get(run);
            if scale == 1.0 {
                run.contain(code.site, (), || code.body.advance(run, beat));
            } else {
                let scope = Scope { scale, ..Scope::new(run.delta() * scale) };
                run.contain(code.site, (), || code.body.advance(&run.with(&scope), beat));
            }
            self.end_handler(instance);
        }
        instance.set(Flags::ADVANCING, false);
        self.set_alarm(instance, beat);
    }
}
