//! Collects a program's handlers by what sets them off.

use std::mem::{Discriminant, discriminant};

use luny_core::Text;
use luny_core::engine::Lifecycle;
use rustc_hash::FxHashMap;

use super::Linker;
use crate::{Expr, GameEvent, InputUse, Name, Operand, Site, Steps};

/// What sets a handler off. Handlers with the same trigger run in source order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Trigger {
    /// Awake, before the `On.Awake` handlers: the top level of the script.
    Start,
    /// An event of the lifecycle.
    Lifecycle(Lifecycle),
    /// Heartbeat, before the `On.Heartbeat` handlers.
    BeforeHeartbeat,
    /// Heartbeat, after everything else of the behaviour.
    AfterHeartbeat,
    /// LateUpdate after the `On.LateUpdate` handlers, for every active behaviour, paused or not.
    AfterLateUpdate,
    /// Whatever may change which objects it means: Awake after `On.Awake`, each Enabled, Ready after `On.Ready`,
    /// loaded state and a live edit. For connecting signals.
    Connect,
    /// Something happened to the game. A gamepad's number is ignored here, and is in the scope's arguments.
    Game(GameEvent),
}

/// A handler that a block can set off later with [`Run::call_back`](crate::Run::call_back) or
/// [`Run::listen`](crate::Run::listen).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Callback(pub(crate) u32);

/// An input that a script reads with [`Run::input`](crate::Run::input).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InputId(pub(crate) u32);

/// A handler of a phase.
pub(crate) struct Handler {
    pub steps: Steps,
    pub runs_while_paused: bool,
}

pub(crate) struct CallbackCode {
    pub handlers: Vec<Steps>,
    pub site: Site,
}

#[derive(Default)]
pub(crate) struct Handlers {
    pub start: Vec<Steps>,
    /// By [`Lifecycle`]. The three phases are in the lists below.
    pub lifecycle: [Vec<Steps>; 8],
    pub connect: Vec<Steps>,
    pub input: Vec<Handler>,
    pub heartbeat: Vec<Handler>,
    pub after_heartbeat: Vec<Handler>,
    pub update: Vec<Handler>,
    pub late_update: Vec<Handler>,
    pub game: Vec<(Discriminant<GameEvent>, Steps)>,
    pub events: Vec<(Operand<Text>, Site, Steps)>,
    pub callbacks: Vec<CallbackCode>,
    /// The inputs whose handlers are skipped while nothing happens on them.
    pub handled_inputs: Vec<InputId>,
    before_heartbeat: usize,
    input_ids: FxHashMap<(String, bool), InputId>,
    defined_inputs: FxHashMap<String, Vec<String>>,
}

impl Linker<'_> {
    /// Adds a handler.
    pub fn on(&mut self, trigger: Trigger, steps: Steps) {
        if steps.is_empty() {
            return;
        }
        let handlers = &mut self.handlers;
        let handler = |steps| Handler { steps, runs_while_paused: trigger == Trigger::AfterLateUpdate };
        match trigger {
            Trigger::Start => handlers.start.push(steps),
            Trigger::Lifecycle(Lifecycle::Heartbeat) => handlers.heartbeat.push(handler(steps)),
            Trigger::Lifecycle(Lifecycle::Update) => handlers.update.push(handler(steps)),
            Trigger::Lifecycle(Lifecycle::LateUpdate) => {
                let before_the_rest = handlers.late_update.partition_point(|other| !other.runs_while_paused);
                handlers.late_update.insert(before_the_rest, handler(steps));
            }
            Trigger::Lifecycle(event) => handlers.lifecycle[event as usize].push(steps),
            Trigger::BeforeHeartbeat => {
                handlers.heartbeat.insert(handlers.before_heartbeat, handler(steps));
                handlers.before_heartbeat += 1;
            }
            Trigger::AfterHeartbeat => handlers.after_heartbeat.push(handler(steps)),
            Trigger::AfterLateUpdate => handlers.late_update.push(handler(steps)),
            Trigger::Connect => handlers.connect.push(steps),
            Trigger::Game(event) => handlers.game.push((discriminant(&event), steps)),
        }
    }

    /// Adds a handler for the event of that name.
    pub fn on_event(&mut self, event: &Expr, steps: Steps) {
        let handler = (self.operand(event), self.site(), steps);
        self.handlers.events.push(handler);
    }

    /// Adds a handler that runs first in Update: in every frame in which `input` is held or released, once after
    /// a pause, and perhaps in other frames. One for all devices also runs while the behaviour is paused.
    pub fn on_input(&mut self, input: InputId, steps: Steps) {
        let runs_while_paused = !self.outline.inputs[input.0 as usize].is_renamed;
        self.handlers.input.push(Handler { steps, runs_while_paused });
        if !self.handlers.handled_inputs.contains(&input) {
            self.handlers.handled_inputs.push(input);
        }
    }

    /// The input of that name: through the behaviour's own device and pattern, or from all devices.
    pub fn input(&mut self, name: &Name, is_own: bool) -> InputId {
        let span = self.located(name.span());
        *self.handlers.input_ids.entry((name.to_string(), is_own)).or_insert_with(|| {
            self.outline.inputs.push(InputUse {
                name: name.to_string(),
                actions: Vec::new(),
                is_renamed: is_own,
                span,
            });
            InputId(self.outline.inputs.len() as u32 - 1)
        })
    }

    /// Makes `name` stand for one, two or four actions throughout the script.
    pub fn define_input(&mut self, name: &Name, actions: &[Name]) {
        let actions = actions.iter().map(Name::to_string).collect();
        if self.handlers.defined_inputs.insert(name.to_string(), actions).is_some() {
            self.error_at(name.span(), format!("the input \"{name}\" is defined twice"));
        }
    }

    pub(super) fn resolve_inputs(&mut self) {
        for input in &mut self.outline.inputs {
            input.actions = self.handlers.defined_inputs.get(&input.name).cloned().unwrap_or_default();
        }
    }

    /// A callback with no handlers yet.
    pub fn callback(&mut self) -> Callback {
        let site = self.site();
        self.handlers.callbacks.push(CallbackCode { handlers: Vec::new(), site });
        Callback(self.handlers.callbacks.len() as u32 - 1)
    }

    /// Adds a handler to a callback.
    pub fn on_callback(&mut self, callback: Callback, steps: Steps) {
        self.handlers.callbacks[callback.0 as usize].handlers.push(steps);
    }
}
