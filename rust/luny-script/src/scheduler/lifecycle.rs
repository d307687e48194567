//! Derives Awake, Enabled, Ready, Disabled and Destroyed from what the engine says about a behaviour.

use std::rc::Rc;

use luny_core::engine::Lifecycle;
use luny_ir::Site;

use crate::state::{Activity, Flags, Game, GameEvent, Group, Instance, Notice, Run, Steps};

impl Game {
    fn call_hook(&self, instance: &Instance, event: Lifecycle) {
        if instance.has_hook(event) && !instance.has(Flags::RELEASED) {
            self.engine.call_hook(instance.id, event, self.time.delta.get());
        }
    }

    /// Runs each handler that `may_run` allows when its turn comes.
    fn run_all(&self, run: &Run, handlers: &[Steps], may_run: impl Fn(&Instance) -> bool) {
        if handlers.is_empty() || self.is_past_limits(run) {
            return;
        }
        for steps in handlers {
            self.budget.rounds.set(0);
            if may_run(run.instance) {
                steps.attempt(run);
            }
        }
    }

    pub(crate) fn connect(&self, run: &Run) {
        self.run_all(run, &run.instance.program.handlers.connect, |instance| !instance.has(Flags::DESTROYED));
    }

    pub(super) fn awake(&self, instance: &Rc<Instance>) {
        if self.pending.is_loading.get() {
            return self.pending.held.borrow_mut().push(instance.handle.clone());
        }
        if instance.has(Flags::DESTROYED) || instance.set(Flags::AWAKE, true) {
            return;
        }
        instance.set(Flags::STARTING, true);
        if instance.serial.get() == 0 {
            self.serial.set(self.serial.get() + 1);
            instance.serial.set(self.serial.get());
        }
        self.schedule.join(instance);
        self.derive(instance);
        self.session(instance, |run| {
            let handlers = &instance.program.handlers;
            let was_doomed = instance.has(Flags::DOOMED);
            let goes_on = |instance: &Instance| {
                !instance.has(Flags::DESTROYED) && instance.has(Flags::DOOMED) == was_doomed
            };
            run.note(Site::SCRIPT, || "Awake".to_owned());
            self.run_all(run, &handlers.start, goes_on);
            self.run_all(run, &handlers.lifecycle[Lifecycle::Awake as usize], goes_on);
            self.connect(run);
            self.call_hook(instance, Lifecycle::Awake);
            if instance.has(Flags::ACTIVE) {
                self.announce(run, Lifecycle::Enabled);
            }
            if let Some(state) = instance.rare.get().and_then(|rare| rare.state_to_load.take()) {
                self.deliver_from_outside(instance, Notice::Load(state.into()));
            }
            self.deliver_early_events(instance);
        });
    }

    /// Works out the flags that follow from the others, and lets the clocks run or stand still.
    pub(super) fn derive(&self, instance: &Rc<Instance>) {
        let activity = instance.activity.get();
        let is_alive = instance.has(Flags::AWAKE) && !instance.has(Flags::DOOMED | Flags::DESTROYED);
        let is_active = is_alive && matches!(activity, Activity::Stepping | Activity::Paused);
        let is_listening = is_active && instance.has(Flags::ADMITTED);
        let is_stepping = is_listening && instance.has(Flags::READY) && activity == Activity::Stepping;
        instance.set(Flags::ACTIVE, is_active);
        let has_changed = (instance.set(Flags::LISTENING, is_listening) != is_listening)
            | (instance.set(Flags::STEPPING, is_stepping) != is_stepping);
        let awaits_phase = !is_listening || !instance.has(Flags::READY) && activity == Activity::Stepping;
        if is_active && awaits_phase && !instance.set(Flags::ARRIVING, true) {
            self.pending.arrivals.borrow_mut().push(instance.clone());
        }
        if has_changed {
            let program = &instance.program;
            self.with_run(instance, |run| program.turns.iter().for_each(|routine| routine.refresh(run)));
            // An input handler may owe a release.
            if is_listening && !(program.turns.is_empty() && program.handlers.input.is_empty()) {
                instance.wake();
            }
            instance.publish();
        }
    }

    /// Like [`derive`](Self::derive), and raises Enabled or Disabled if that changed.
    pub(super) fn refresh(&self, instance: &Rc<Instance>) {
        let was_active = instance.has(Flags::ACTIVE);
        self.derive(instance);
        if instance.has(Flags::ACTIVE) != was_active {
            self.deliver_from_outside(instance, if was_active { Notice::Disabled } else { Notice::Enabled });
        }
    }

    pub(super) fn set_activity(&self, instance: &Rc<Instance>, activity: Activity) {
        let before = instance.activity.replace(activity);
        if activity == Activity::Paused {
            instance.set(Flags::WAS_PAUSED, true);
        }
        if before == Activity::Paused
            && activity == Activity::Stepping
            && !instance.program.handlers.input.is_empty()
        {
            instance.set(Flags::RESUMED, true);
        }
        let departs = activity == Activity::OutOfTree && instance.has(Flags::ACTIVE);
        if departs && !instance.program.handlers.game.is_empty() && !instance.set(Flags::DEPARTED, true) {
            self.pending.departed.borrow_mut().push(Rc::downgrade(instance));
        }
        self.refresh(instance);
    }

    /// Runs Enabled or Disabled, unless it was the last of the two to run.
    pub(super) fn announce(&self, run: &Run, event: Lifecycle) {
        let (instance, enables) = (run.instance, event == Lifecycle::Enabled);
        if enables && instance.has(Flags::DOOMED | Flags::DESTROYED) {
            return;
        }
        if instance.set(Flags::ANNOUNCED, enables) != enables {
            run.note(Site::SCRIPT, || format!("{event:?}"));
            // One that was disabled again before this notice had its turn still gets both, or they would not alternate.
            let was_active = instance.has(Flags::ACTIVE);
            let goes_on = |instance: &Instance| {
                !instance.has(Flags::RELEASED) && (!enables || instance.has(Flags::ACTIVE) || !was_active)
            };
            self.run_all(run, &instance.program.handlers.lifecycle[event as usize], goes_on);
            if enables {
                self.connect(run);
            }
        }
        if instance.has(Flags::ANNOUNCED) == enables
            && instance.set(Flags::HOOK_ANNOUNCED, enables) != enables
        {
            if instance.has_hook(event) && !self.is_past_limits(run) {
                self.call_hook(instance, event);
            }
            if enables && instance.has(Flags::ACTIVE) && instance.set(Flags::OWES_READY_HOOK, false) {
                self.call_hook(instance, Lifecycle::Ready);
            }
        }
    }

    /// Lets in those that awoke or were let go on since the last phase, and runs their Ready.
    pub(super) fn admit_arrivals(&self) {
        if self.pending.arrivals.borrow().is_empty() {
            return;
        }
        let mut arrivals = self.pending.arrivals.take();
        arrivals.sort_unstable_by_key(|instance| {
            (instance.order.get(), instance.program.rank.get(), instance.serial.get())
        });
        for instance in arrivals.drain(..) {
            if instance.has(Flags::ACTIVE) {
                instance.set(Flags::ADMITTED, true);
                self.session(&instance, |run| self.arrive(run));
            }
            instance.set(Flags::ARRIVING, false);
            self.derive(&instance);
        }
        // Keeps the allocation, so that toggling a behaviour allocates nothing.
        arrivals.append(&mut self.pending.arrivals.borrow_mut());
        self.pending.arrivals.replace(arrivals);
    }

    /// Starts the routines that start by themselves: in a behaviour that is not ready, those that run while paused.
    pub(crate) fn start_routines(&self, run: &Run) {
        for routine in &run.instance.program.turns {
            if run.instance.has(Flags::READY | Flags::RESTORED) || routine.code(run).runs_while_paused {
                routine.start_by_itself(run);
            }
        }
    }

    fn arrive(&self, run: &Run) {
        let instance = run.instance;
        let gets_ready = instance.activity.get() == Activity::Stepping && !instance.set(Flags::READY, true);
        self.start_routines(run);
        if !gets_ready {
            return;
        }
        run.note(Site::SCRIPT, || "Ready".to_owned());
        for steps in &instance.program.handlers.lifecycle[Lifecycle::Ready as usize] {
            if run.end_handler() && !instance.has(Flags::RESTORED) {
                steps.attempt(run);
            }
        }
        self.connect(run);
        if run.end_handler() {
            self.call_hook(instance, Lifecycle::Ready);
        } else {
            instance.set(Flags::OWES_READY_HOOK, true);
        }
    }

    /// Runs Disabled and Destroyed at once, even in the middle of a handler: the host will not be there later.
    pub(super) fn destroy(&self, instance: &Rc<Instance>) {
        if instance.set(Flags::DESTROYED, true) {
            return;
        }
        instance.set(Flags::HALTED, true);
        self.derive(instance);
        let waiting = instance.rare.get().map(|rare| rare.queue.take()).unwrap_or_default();
        if instance.has(Flags::AWAKE) {
            self.session(instance, |run| {
                // A handler that quits or changes the scene is still running when these are raised.
                for (notice, _) in waiting {
                    if let Notice::Game(event) = notice {
                        self.hear_at_the_end(run, event);
                    }
                }
                self.announce(run, Lifecycle::Disabled);
                if !self.is_past_limits(run) {
                    instance.program.turns.iter().for_each(|routine| routine.code(run).body.clean_up(run));
                }
                self.run_all(
                    run,
                    &instance.program.handlers.lifecycle[Lifecycle::Destroyed as usize],
                    |_| true,
                );
                self.call_hook(instance, Lifecycle::Destroyed);
            });
        }
        self.release(instance);
    }

    fn hear_at_the_end(&self, run: &Run, event: GameEvent) {
        let is_parting = matches!(event, GameEvent::SceneUnloads | GameEvent::Quits);
        for (other, steps) in &run.instance.program.handlers.game {
            if is_parting && *other == std::mem::discriminant(&event) {
                steps.attempt(run);
            }
        }
    }

    /// Takes an instance out of everything, with no event.
    pub(super) fn release(&self, instance: &Rc<Instance>) {
        instance.set(Flags::DESTROYED | Flags::RELEASED | Flags::HALTED, true);
        instance.set(Flags::ACTIVE | Flags::LISTENING | Flags::STEPPING, false);
        Group::leave(instance);
        self.set_host(instance, None);
        if let Some(rare) = instance.rare.get() {
            rare.connections.take();
        }
    }
}
