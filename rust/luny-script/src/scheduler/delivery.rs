//! Runs handlers outside the phases: at once, or after the handler that their behaviour is in.

use std::mem::discriminant;
use std::rc::Rc;

use luny_core::engine::Lifecycle;
use luny_core::{Text, panics};
use luny_ir::{Outcome, Site};

use super::inspect::describe_event;
use crate::snapshot;
use crate::state::{Budget, Flags, Game, GameEvent, Instance, Message, Notice, Program, Run, Scope, Steps};

/// A queued notice takes memory, so it counts as this much work.
pub(super) const WORK_OF_QUEUING: u32 = 20;

impl Game {
    /// Runs `work` as a handler of `instance`, and then what waited for it.
    pub fn session<T>(&self, instance: &Rc<Instance>, work: impl FnOnce(&Run) -> T) -> T {
        let Budget { rounds, depth, stack, chain, .. } = &self.budget;
        let outer = (rounds.take(), depth.get(), stack.get(), chain.get());
        depth.set(outer.1 + 1);
        stack.set(outer.2 + instance.program.depth);
        chain.set(outer.3 + 1);
        let was_busy = instance.set(Flags::BUSY, true);
        let result = self.with_run(instance, work);
        if !was_busy {
            self.end_handler(instance);
            instance.set(Flags::BUSY, false);
        }
        rounds.set(outer.0);
        depth.set(outer.1);
        stack.set(outer.2);
        chain.set(outer.3);
        result
    }

    /// Stands in for a session while a phase visits many behaviours, each of which marks itself as busy.
    pub(super) fn set_visiting(&self, is_visiting: bool) {
        self.budget.depth.set(is_visiting.into());
        self.budget.chain.set(is_visiting.into());
    }

    #[inline(always)]
    pub fn end_handler(&self, instance: &Rc<Instance>) {
        if self.budget.needs_attention.get() {
            self.attend(instance);
        }
    }

    #[inline(never)]
    fn attend(&self, instance: &Rc<Instance>) {
        let Budget { rounds, depth, chain, has_run_away, .. } = &self.budget;
        let outer_chain = chain.get();
        while instance.has(Flags::QUEUED) {
            let Some((notice, place)) = instance.rare().queue.borrow_mut().pop_front() else {
                instance.set(Flags::QUEUED, false);
                break;
            };
            chain.set(place);
            rounds.set(0);
            self.with_run(instance, |run| self.handle(run, notice));
        }
        chain.set(outer_chain);
        rounds.set(0);
        has_run_away.set(false);
        if depth.get() == 1 {
            self.budget.renew();
        }
    }

    /// Notices that keep a promise, such as Disabled after Enabled, are never refused.
    pub fn deliver(&self, instance: &Rc<Instance>, notice: Notice) -> Outcome {
        if instance.has(Flags::DESTROYED)
            || self.pending.is_loading.get() && !matches!(notice, Notice::SetProgram(_))
        {
            return Ok(());
        }
        let can_be_refused = matches!(notice, Notice::Event(_) | Notice::Game(_) | Notice::Callback(..));
        if can_be_refused {
            self.admit(&instance.program)?;
        }
        if !instance.has(Flags::BUSY) {
            self.session(instance, |run| self.handle(run, notice));
            return Ok(());
        }
        instance.rare().queue.borrow_mut().push_back((notice, self.budget.chain.get() + 1));
        instance.set(Flags::QUEUED, true);
        self.budget.needs_attention.set(true);
        if can_be_refused { self.budget.spend(WORK_OF_QUEUING) } else { Ok(()) }
    }

    /// Like [`deliver`](Self::deliver). Only an event that has to wait is copied.
    #[inline]
    fn deliver_event(&self, instance: &Rc<Instance>, message: &Message) -> Outcome {
        if instance.has(Flags::BUSY | Flags::DESTROYED) || self.pending.is_loading.get() {
            return self.deliver(instance, Notice::Event(message.clone()));
        }
        self.admit(&instance.program)?;
        self.session(instance, |run| self.handle_event(run, message));
        Ok(())
    }

    /// Delivers what no block asked for, so that a refusal has no block to be reported at.
    pub fn deliver_from_outside(&self, instance: &Rc<Instance>, notice: Notice) {
        let callbacks = &instance.program.handlers.callbacks;
        let site = if let Notice::Callback(callback, _) = &notice {
            callbacks[callback.0 as usize].site
        } else {
            Site::SCRIPT
        };
        if let Some(Err(fault)) = self.contain(|| self.deliver(instance, notice)) {
            self.with_run(instance, |run| run.report(site, fault));
        }
    }

    /// Every way in from outside goes through here. Blocks catch their own panics; this tells the panic hook so.
    pub(super) fn contain<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        let Budget { depth, stack, chain, .. } = &self.budget;
        let outer = (depth.get(), stack.get(), chain.get());
        let outcome = panics::catch(work).inspect_err(|panic| {
            depth.set(outer.0);
            stack.set(outer.1);
            chain.set(outer.2);
            tracing::error!("Luny's runner panicked: {panic}");
        });
        outcome.ok()
    }

    /// A behaviour that is not active runs only if it has the flags that are `wanted`.
    #[inline(always)]
    fn may_run(&self, instance: &Instance, wanted: Flags) -> bool {
        instance.has(Flags::ACTIVE | wanted)
            && !instance.has(Flags::DESTROYED)
            && !self.budget.is_cut_off.get()
    }

    #[inline]
    fn run_handler(&self, run: &Run, steps: &Steps, wanted: Flags) {
        self.budget.rounds.set(0);
        if self.may_run(run.instance, wanted) {
            steps.attempt(run);
        }
    }

    #[inline]
    fn handle_event(&self, run: &Run, Message { event, value, sender }: &Message) {
        let arguments = std::slice::from_ref(value);
        let scope = Scope { event: Some(event), arguments, other: *sender, ..Scope::new(run.delta()) };
        for (name, site, steps) in &run.instance.program.handlers.events {
            let is_meant = match name.constant() {
                Some(name) => name == event,
                None => {
                    self.may_run(run.instance, Flags::NONE)
                        && run.guard(*site, || name.get(run)).is_ok_and(|name| name == *event)
                }
            };
            if is_meant {
                run.note(*site, || describe_event(run, event, value, *sender));
                self.run_handler(&run.with(&scope), steps, Flags::NONE);
            }
        }
    }

    fn handle(&self, run: &Run, notice: Notice) {
        let instance = run.instance;
        let handlers = &instance.program.handlers;
        let wanted = if let Notice::Game(GameEvent::SceneUnloads | GameEvent::Quits) = notice {
            Flags::DEPARTED
        } else {
            Flags::NONE
        };
        let run_one = |steps: &Steps, scope: &Scope| self.run_handler(&run.with(scope), steps, wanted);
        let mut scope = Scope::new(run.delta());
        match notice {
            Notice::Event(message) => self.handle_event(run, &message),
            Notice::Game(event) => {
                let pad = match event {
                    GameEvent::GamepadConnects(pad) | GameEvent::GamepadDisconnects(pad) => {
                        Some(f64::from(pad).into())
                    }
                    _ => None,
                };
                scope.arguments = pad.as_slice();
                let meant = handlers.game.iter().filter(|(other, _)| *other == discriminant(&event));
                meant.for_each(|(_, steps)| run_one(steps, &scope));
            }
            Notice::Callback(callback, arguments) => {
                scope.arguments = &arguments;
                handlers.callbacks[callback.0 as usize]
                    .handlers
                    .iter()
                    .for_each(|steps| run_one(steps, &scope));
            }
            Notice::Enabled => self.announce(run, Lifecycle::Enabled),
            Notice::Disabled => self.announce(run, Lifecycle::Disabled),
            Notice::CleanUp(routine) => routine.code(run).body.clean_up(run),
            Notice::Load(state) => {
                if snapshot::load(run, &state) {
                    instance.set(Flags::STARTING, true);
                    self.start_routines(run);
                    self.connect(run);
                }
            }
            Notice::SetProgram(program) => self.restart(instance, program.latest()),
        }
    }

    pub(super) fn hears(program: &Program, event: &Text) -> bool {
        program.handlers.events.iter().any(|(name, ..)| name.constant().is_none_or(|name| name == event))
    }

    pub fn send(&self, instance: &Rc<Instance>, message: &Message) -> Outcome {
        if !instance.has(Flags::ACTIVE) {
            return self.send_early(instance, message);
        }
        if !Self::hears(&instance.program, &message.event) {
            return Ok(());
        }
        self.deliver_event(instance, message)
    }

    /// Those that awake because of the event do not get it.
    pub fn broadcast(&self, message: &Message) -> Outcome {
        self.keep_broadcast(message)?;
        let newest = self.serial.get();
        for group in self.schedule.groups().iter().filter(|group| Self::hears(&group.program, &message.event))
        {
            for instance in
                group.members().filter(|member| member.has(Flags::ACTIVE) && member.serial.get() <= newest)
            {
                self.deliver_event(&instance, message)?;
            }
        }
        Ok(())
    }

    pub(super) fn raise(&self, event: GameEvent) {
        if event == GameEvent::SceneBegins {
            self.begin_scene();
        }
        let hears =
            |program: &Program| program.handlers.game.iter().any(|(other, _)| *other == discriminant(&event));
        let groups = self.schedule.groups();
        let hearers: Vec<_> =
            groups.iter().filter(|group| hears(&group.program)).flat_map(|group| group.members()).collect();
        hearers.iter().for_each(|instance| self.deliver_from_outside(instance, Notice::Game(event)));
        if event == GameEvent::SceneUnloads {
            crate::snapshot::remember_nodes(self);
        }
    }
}
