//! Runs handlers outside the phases: at once, or after the handler that their behaviour is in.

use std::cell::Cell;
use std::mem::discriminant;
use std::rc::Rc;

use luny_core::engine::Lifecycle;
use luny_core::{ObjectId, Text, Value, panics};

use super::{Flags, Game, Instance};
use crate::link::Program;
use crate::{Callback, Fault, Outcome, Routine, Run, Scope, Script, Site, Steps, limits};

/// The blocks that may be on the stack at once in all nested handlers. With this, 512 KiB of stack are enough.
const DEEPEST_STACK: u32 = 1024;
/// After a chain has run away, its script's other instances get this far for the rest of the frame.
const AFTER_RUNAWAY: u32 = 6;
/// What spawned stays, so a script that has hit the limit gets only this many in each later handler run.
const SPAWNS_AFTER_FLOOD: u32 = 16;
/// A queued notice takes memory, so it counts as this much work.
const WORK_OF_QUEUING: u32 = 20;

/// Something that happens to the game as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GameEvent {
    /// A new scene is about to awake. Globals that are per scene are reset.
    SceneBegins,
    /// A new scene is ready.
    SceneLoads,
    /// The current scene is leaving. It also reaches the behaviours that have just left the tree.
    SceneUnloads,
    /// The game ends. It also reaches the behaviours that have just left the tree.
    Quits,
    /// The system has put the game to sleep.
    Suspends,
    /// The system has woken it.
    Resumes,
    /// A gamepad was plugged in.
    GamepadConnects(u32),
    /// A gamepad was unplugged.
    GamepadDisconnects(u32),
}

#[derive(Clone)]
pub(crate) struct Message {
    pub event: Text,
    pub value: Value,
    pub sender: Option<ObjectId>,
}

pub(crate) enum Notice {
    Event(Message),
    Game(GameEvent),
    Callback(Callback, Vec<Value>),
    Enabled,
    Disabled,
    CleanUp(Routine),
    Load(Box<serde_json::Value>),
    SetScript(Option<Script>),
}

#[derive(Default)]
pub(crate) struct Budget {
    /// Of loops in the current handler.
    pub rounds: Cell<u32>,
    /// Set off by the outermost handler.
    work: Cell<u32>,
    spawns: Cell<u32>,
    /// Handlers that are running inside one another.
    pub depth: Cell<u32>,
    stack: Cell<u32>,
    /// The current handler's place in a chain of events.
    chain: Cell<u32>,
    /// A limit was hit, so everything that the outermost handler set off is dropped.
    is_cut_off: Cell<bool>,
}

impl Game {
    #[inline]
    pub fn spend(&self, work: u32) -> Outcome {
        self.needs_attention.set(true);
        self.budget.work.set(self.budget.work.get().saturating_add(work));
        if self.budget.work.get() <= limits::TOTAL_WORK {
            return Ok(());
        }
        Err(self.cut_off(
            "this was cut off at the limit of 10,000,000 loop rounds and events set off by one handler",
        ))
    }

    #[cold]
    fn cut_off(&self, message: &str) -> Fault {
        self.needs_attention.set(true);
        if self.budget.is_cut_off.replace(true) { Fault::REPORTED } else { Fault::new(message) }
    }

    /// Whether one more handler of `program` may be set off.
    pub fn admit(&self, program: &Program) -> Outcome {
        let Budget { depth, stack, chain, is_cut_off, .. } = &self.budget;
        let frame = self.clocks.frames_begun() + 1;
        let fault = if is_cut_off.get() {
            return Err(Fault::REPORTED);
        } else if program.ran_away_in.get() == frame && chain.get() >= AFTER_RUNAWAY {
            self.cut_off("");
            Fault::REPORTED
        } else if depth.get() > limits::NESTED_EVENTS || stack.get() > DEEPEST_STACK {
            self.cut_off("this was cut off at the limit of 64 events or spawns nested inside one another")
        } else if chain.get() > limits::EVENT_CHAIN {
            self.cut_off(
                "this was cut off at the limit of a chain of 10,000 events, each raised by the one before",
            )
        } else {
            match self.spend(1) {
                Ok(()) => return Ok(()),
                Err(fault) => fault,
            }
        };
        program.ran_away_in.set(frame);
        Err(fault)
    }

    /// Whether `program` may spawn one more scene.
    pub fn admit_spawn(&self, program: &Program) -> Outcome {
        self.admit(program)?;
        let most = if program.has_flooded.get() { SPAWNS_AFTER_FLOOD } else { limits::SPAWNS };
        if self.budget.spawns.replace(self.budget.spawns.get() + 1) < most {
            return Ok(());
        }
        program.has_flooded.set(true);
        Err(self.cut_off("this was cut off at the limit of 100,000 spawns set off by one handler"))
    }

    /// Whether a handler that cannot be refused, such as Awake, is so far past a limit that it must be skipped.
    pub(super) fn is_past_limits(&self, run: &Run) -> bool {
        let Budget { depth, stack, chain, .. } = &self.budget;
        let has_run_away = run.instance.program.ran_away_in.get() == self.clocks.frames_begun() + 1;
        let longest_chain = if has_run_away { AFTER_RUNAWAY } else { limits::EVENT_CHAIN };
        let is_past = depth.get() > limits::NESTED_EVENTS + 2
            || stack.get() > 2 * DEEPEST_STACK
            || chain.get() > longest_chain + 2;
        if is_past && let Err(fault) = self.admit(&run.instance.program) {
            run.report(Site::SCRIPT, fault);
        }
        is_past
    }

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
        if self.needs_attention.get() {
            self.attend(instance);
        }
    }

    #[inline(never)]
    fn attend(&self, instance: &Rc<Instance>) {
        let Budget { rounds, work, depth, chain, is_cut_off, .. } = &self.budget;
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
        if depth.get() == 1 {
            work.set(0);
            self.budget.spawns.set(0);
            is_cut_off.set(false);
            self.needs_attention.set(false);
        }
    }

    /// Notices that keep a promise, such as Disabled after Enabled, are never refused.
    pub fn deliver(&self, instance: &Rc<Instance>, notice: Notice) -> Outcome {
        if instance.has(Flags::DESTROYED) {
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
        self.needs_attention.set(true);
        if can_be_refused { self.spend(WORK_OF_QUEUING) } else { Ok(()) }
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

    fn handle(&self, run: &Run, notice: Notice) {
        let instance = run.instance;
        let handlers = &instance.program.handlers;
        let wanted = if let Notice::Game(GameEvent::SceneUnloads | GameEvent::Quits) = notice {
            Flags::DEPARTED
        } else {
            Flags::NONE
        };
        let may_run = || {
            instance.has(Flags::ACTIVE | wanted)
                && !instance.has(Flags::DESTROYED)
                && !self.budget.is_cut_off.get()
        };
        let run_one = |steps: &Steps, scope: &Scope| {
            self.budget.rounds.set(0);
            may_run().then(|| steps.attempt(&run.with(scope)));
        };
        let mut scope = *run.scope();
        match notice {
            Notice::Event(Message { event, value, sender }) => {
                (scope.event, scope.arguments, scope.other) =
                    (Some(&event), std::slice::from_ref(&value), sender);
                for (name, site, steps) in &handlers.events {
                    let is_meant = match name.constant() {
                        Some(name) => *name == event,
                        None => {
                            may_run() && run.guard(*site, || name.get(run)).is_ok_and(|name| name == event)
                        }
                    };
                    if is_meant {
                        run.note(*site, || format!("event \"{event}\""));
                        run_one(steps, &scope);
                    }
                }
            }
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
            Notice::Load(state) => self.load(run, &state),
            Notice::SetScript(script) => self.restart(instance, self.program(script.as_ref())),
        }
    }

    fn hears(program: &Program, event: &Text) -> bool {
        program.handlers.events.iter().any(|(name, ..)| name.constant().is_none_or(|name| name == event))
    }

    pub fn send(&self, instance: &Rc<Instance>, message: &Message) -> Outcome {
        if !instance.has(Flags::ACTIVE) || !Self::hears(&instance.program, &message.event) {
            return Ok(());
        }
        self.deliver(instance, Notice::Event(message.clone()))
    }

    /// Those that awake because of the event do not get it.
    pub fn broadcast(&self, message: &Message) -> Outcome {
        let newest = self.serial.get();
        for group in self.groups().iter().filter(|group| Self::hears(&group.program, &message.event)) {
            for instance in
                group.members().filter(|member| member.has(Flags::ACTIVE) && member.serial.get() <= newest)
            {
                self.deliver(&instance, Notice::Event(message.clone()))?;
            }
        }
        Ok(())
    }

    pub(super) fn raise(&self, event: GameEvent) {
        if event == GameEvent::SceneBegins {
            self.globals
                .all()
                .iter()
                .filter(|(_, global)| global.is_per_scene.get())
                .for_each(|(_, global)| global.reset());
        }
        let hears =
            |program: &Program| program.handlers.game.iter().any(|(other, _)| *other == discriminant(&event));
        let groups = self.groups();
        let hearers: Vec<_> =
            groups.iter().filter(|group| hears(&group.program)).flat_map(|group| group.members()).collect();
        hearers.iter().for_each(|instance| self.deliver_from_outside(instance, Notice::Game(event)));
    }
}
