//! Heartbeat, Update and LateUpdate: who is visited, and what runs in a visit.

use std::rc::Rc;

use luny_core::engine::Lifecycle;
use luny_core::input::Beat;

use super::prefetch::Lookahead;
use crate::state::{
    Bits, Clocks, Debugging, Duty, Flags, Game, Group, Handler, Instance, Routine, RoutineCode, Run, Scope,
    Unit,
};

/// What one phase has to do in one group.
struct Plan<'a> {
    event: Lifecycle,
    beat: Beat,
    /// Run only where `has_input` holds or the behaviour is due.
    input: &'a [Handler],
    has_input: bool,
    handlers: &'a [Handler],
    after: &'a [Handler],
    /// The routines in the order of their turns, and all of them.
    turns: &'a [Routine],
    routines: &'a [RoutineCode],
    /// Whether every member that steps has work, and whether paused ones have too.
    visits_stepping: bool,
    visits_paused: bool,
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
}

impl Game {
    pub(super) fn run_phase(&self, event: Lifecycle, delta: f64) {
        // A handler that pumps the engine's main loop must not start a phase inside this one.
        if self.budget.depth.get() > 0 {
            return;
        }
        let delta = Clocks::sane(delta);
        self.time.delta.set(delta);
        self.time.phase_serial.set(self.time.phase_serial.get() + 1);
        if event != Lifecycle::LateUpdate {
            self.prepare();
            self.begin_beat(if event == Lifecycle::Update { Beat::Frame } else { Beat::Step }, delta);
        }
        let scope = Scope::new(delta);
        let duty = match event {
            Lifecycle::Heartbeat => Duty::Heartbeat,
            Lifecycle::Update => Duty::Update,
            _ => Duty::LateUpdate,
        };
        for group in self.schedule.with_duty(duty) {
            let started = self.profiler.get().map(|now| (now, now()));
            self.schedule.cursor.set(group.index.get());
            group.progress.set(0);
            if !self.run_group(&group, event, &scope) {
                self.schedule.duties.clear(duty, group.index.get());
            }
            group.is_updating.set(false);
            if let Some((now, started)) = started {
                let spent = &group.program.nanoseconds;
                spent.set(spent.get() + now().saturating_sub(started));
            }
        }
        self.time.beat.set(None);
    }

    /// Does what had to wait until nothing was walking the groups.
    fn prepare(&self) {
        self.debugging.iter().for_each(Debugging::begin_phase);
        for instance in self.pending.departed.take().iter().filter_map(std::rc::Weak::upgrade) {
            instance.set(Flags::DEPARTED, false);
        }
        self.apply_edits();
        for instance in self.pending.reordered.take().iter().filter_map(std::rc::Weak::upgrade) {
            if instance.in_group(|_| ()).is_some() {
                Group::leave(&instance);
                self.schedule.join(&instance);
            }
        }
        self.admit_arrivals();
        self.schedule.tidy();
    }

    fn begin_beat(&self, beat: Beat, delta: f64) {
        match beat {
            Beat::Frame => self.time.clocks.begin_frame(delta, self.engine.is_paused()),
            Beat::Step => self.time.clocks.begin_step(),
        }
        if self.globals.needs_real_time.get() {
            self.time.clocks.begin_real(beat, Clocks::sane(self.engine.real_delta(beat)));
        }
        self.time.beat.set(Some(beat));
        for unit in Unit::ALL.into_iter().filter(|unit| unit.beat() == beat) {
            self.time.sleepers[unit as usize].wake_due(unit, self.time.clocks.now(unit));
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
        let (turns, routines) = (&group.program.turns[..], &group.program.routines[..]);
        Plan {
            event,
            beat,
            input,
            has_input,
            handlers,
            after,
            turns,
            routines,
            visits_stepping,
            visits_paused,
        }
    }

    /// Returns whether the group may have work in the next such phase, even if nothing in it changes.
    #[inline(never)]
    fn run_group(&self, group: &Group, event: Lifecycle, scope: &Scope) -> bool {
        let has_hooks = group.count(Flags::HOOKED) > 0;
        if event == Lifecycle::Update && (has_hooks || !group.program.handlers.late_update.is_empty()) {
            group.mark_updated();
            group.is_updating.set(true);
        }
        if group.count(Flags::LISTENING) == 0 {
            return false;
        }
        let plan = self.plan(group, event);
        let has_due = event != Lifecycle::LateUpdate && group.count(Flags::due(plan.beat)) > 0;
        if !(plan.visits_stepping || has_hooks || has_due) {
            return group.is_updating.get() || !plan.input.is_empty();
        }
        self.set_visiting(true);
        let mut lookahead = Lookahead::start(group, &*self.engine);
        // Most groups have only Update handlers and routines. A loop that is compiled for that tests far less.
        let is_usual = event == Lifecycle::Update && plan.input.is_empty();
        let usual = Plan { event: Lifecycle::Update, beat: Beat::Frame, input: &[], after: &[], ..plan };
        for index in 0..group.len().div_ceil(64) {
            if is_usual {
                self.run_members(group, index, &usual, scope, &mut lookahead);
            } else {
                self.run_members(group, index, &plan, scope, &mut lookahead);
            }
        }
        self.set_visiting(false);
        true
    }

    /// Visits those of the 64 members from `index * 64` that have work.
    #[inline(always)]
    fn run_members(
        &self,
        group: &Group,
        index: usize,
        plan: &Plan,
        scope: &Scope,
        lookahead: &mut Lookahead,
    ) {
        let (engine, code, mut bits) = (&*self.engine, &group.program.code, group.bits(index));
        let (log, mut left) = (engine.change_log(), plan.visited(bits));
        group.has_changed.set(false);
        while left != 0 {
            let bit = left.trailing_zeros();
            let position = index * 64 + bit as usize;
            lookahead.advance(position);
            group.progress.set(Group::progress_at(position as u32, 0));
            if let Some(instance) = group.member(position) {
                let is_regular = plan.event != Lifecycle::LateUpdate || bits.updated >> bit & 1 != 0;
                self.visit(
                    &Run::with_parts(self, engine, log, code, &instance, scope),
                    group,
                    plan,
                    is_regular,
                );
            }
            if group.has_changed.take() {
                bits = group.bits(index);
                left = plan.visited(bits);
            }
            left &= u64::MAX << bit << 1;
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
        instance.set(Flags::BUSY, true);
        if !plan.input.is_empty() && (plan.has_input || instance.has(Flags::DUE_IN_UPDATE)) {
            let was_stepping = instance.has(Flags::STEPPING);
            self.run_handlers(run, regular, plan.input);
            if was_stepping {
                instance.set(Flags::RESUMED, false);
            }
        }
        self.run_handlers(run, regular, plan.handlers);
        if instance.has(Flags::due(plan.beat) | Flags::HOOKED) {
            self.finish_visit(run, group, plan, regular);
        }
        self.run_handlers(run, regular, plan.after);
        instance.set(Flags::BUSY, false);
    }

    /// `regular` is what the instance must have for a handler that does not run while paused.
    #[inline(always)]
    fn run_handlers(&self, run: &Run, regular: Flags, handlers: &[Handler]) {
        for handler in handlers {
            if run.instance.has(if handler.runs_while_paused { Flags::LISTENING } else { regular }) {
                handler.steps.attempt(run);
                self.end_handler(run.instance);
            }
        }
    }

    #[inline(always)]
    fn finish_visit(&self, run: &Run, group: &Group, plan: &Plan, regular: Flags) {
        let instance = run.instance;
        if plan.event != Lifecycle::LateUpdate {
            if instance.has(Flags::due(plan.beat)) {
                self.advance_routines(run, group, plan);
            }
            group.progress.set(Group::progress_at(instance.position.get(), u32::MAX));
        }
        if instance.has_hook(plan.event) && instance.has(regular) {
            self.engine.call_hook(instance.id, plan.event, run.delta());
            self.end_handler(instance);
        }
    }

    #[inline(always)]
    fn advance_routines(&self, run: &Run, group: &Group, plan: &Plan) {
        let (instance, beat): (&Rc<Instance>, _) = (run.instance, plan.beat);
        // One that resumed in the middle of its visit has yet to hear its input.
        instance.set(Flags::WOKEN, instance.has(Flags::RESUMED) && instance.has(Flags::STEPPING));
        instance.set(Flags::ADVANCING, true);
        for &routine in plan.turns {
            let code = &plan.routines[routine.0 as usize];
            group.progress.set(Group::progress_at(instance.position.get(), code.turn + 1));
            if !code.is_ticking.is_set(run) || instance.has(Flags::DESTROYED) {
                continue;
            }
            instance.set(Flags::HALTED, false);
            self.time.advancing.set(Some(routine));
            if code.scale.is(run, 1.0) && !code.is_real_time {
                run.contain(code.site, (), || code.body.advance(run, beat));
            } else {
                let scale = code.scale.get(run);
                let delta = if code.is_real_time { self.time.clocks.real_delta.get() } else { run.delta() };
                let scope = Scope { scale, ..Scope::new(delta * scale) };
                run.contain(code.site, (), || code.body.advance(&run.with(&scope), beat));
            }
            self.end_handler(instance);
        }
        instance.set(Flags::ADVANCING, false);
        self.set_alarm(instance, beat);
        if instance.has(Flags::STARTING) && beat == Beat::Frame && instance.has(Flags::STEPPING) {
            instance.set(Flags::STARTING, false);
            instance.program.handlers.started.iter().for_each(|steps| _ = steps.attempt(run));
        }
    }
}
