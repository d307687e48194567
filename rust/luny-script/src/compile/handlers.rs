//! Collects a program's handlers by what sets them off.

use std::mem::discriminant;

use luny_core::engine::Lifecycle;
use rustc_hash::FxHashMap;

use super::{Expr, Linker, Name};
use crate::source::{Code, InputUse, Literal, Role};
use crate::state::{Callback, CallbackCode, Handler, Handlers, InputId, Steps, Trigger};

#[derive(Default)]
pub(super) struct Drafts {
    pub all: Handlers,
    before_heartbeat: usize,
    input_ids: FxHashMap<(String, bool), InputId>,
    defined_inputs: FxHashMap<String, Vec<String>>,
}

impl Linker<'_> {
    fn name_function(&mut self, steps: &Steps, purpose: &'static str) {
        if let Some(function) = &steps.0 {
            self.builder.code.listings[function.listing].purpose = purpose;
        }
    }

    /// Adds a handler.
    pub fn on(&mut self, trigger: Trigger, steps: Steps) {
        if steps.is_empty() {
            return;
        }
        self.name_function(&steps, trigger.name());
        let Drafts { all: handlers, before_heartbeat, .. } = &mut self.handlers;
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
                handlers.heartbeat.insert(*before_heartbeat, handler(steps));
                *before_heartbeat += 1;
            }
            Trigger::AfterHeartbeat => handlers.after_heartbeat.push(handler(steps)),
            Trigger::AfterLateUpdate => handlers.late_update.push(handler(steps)),
            Trigger::Started => handlers.started.push(steps),
            Trigger::Connect => handlers.connect.push(steps),
            Trigger::Game(event) => handlers.game.push((discriminant(&event), steps)),
        }
    }

    /// Adds a handler for the event of that name.
    pub fn on_event(&mut self, event: &Expr, steps: Steps) {
        self.name_function(&steps, "event");
        if let (Some(function), Some(Literal::Text(name))) = (&steps.0, event.literal())
            && let Some(listed) = self.builder.code.lines.functions.get_mut(function.listing)
            && listed.name.is_empty()
        {
            listed.name = format!("event {name}");
        }
        self.uses(Role::HandlesEvent, event);
        let handler = (self.operand(event), self.site(), steps);
        self.handlers.all.events.push(handler);
    }

    /// Adds a handler that runs first in Update: in every frame in which `input` is held or released, once after
    /// a pause, and perhaps in other frames. One for all devices also runs while the behaviour is paused.
    pub fn on_input(&mut self, input: InputId, steps: Steps) {
        self.name_function(&steps, "input");
        let runs_while_paused = !self.outline.inputs[input.0 as usize].is_renamed;
        self.handlers.all.input.push(Handler { steps, runs_while_paused });
        if !self.handlers.all.handled_inputs.contains(&input) {
            self.handlers.all.handled_inputs.push(input);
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
            self.error_as(Code::DefinedTwice, name.span(), format!("the input \"{name}\" is defined twice"));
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
        self.handlers.all.callbacks.push(CallbackCode { handlers: Vec::new(), site });
        Callback(self.handlers.all.callbacks.len() as u32 - 1)
    }

    /// Adds a handler to a callback.
    pub fn on_callback(&mut self, callback: Callback, steps: Steps) {
        self.handlers.all.callbacks[callback.0 as usize].handlers.push(steps);
    }
}
