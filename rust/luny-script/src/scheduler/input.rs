//! Connects a program's inputs to the input service, once for each device and pattern in use.

use std::cell::Cell;

use luny_core::input::{Beat, Listen, Reading, Request};

use super::Behaviour;
use crate::state::{Binding, Flags, Game, Group, InputId, Instance};

impl Behaviour {
    /// Changes whether its own input includes the presses that the engine's UI or other code has handled.
    pub fn set_input_includes_handled(&self, includes_handled: bool) {
        self.with(|game, instance| {
            instance.set(Flags::HEARS_HANDLED, includes_handled);
            let bindings = instance.program.bindings.borrow();
            let binding = &bindings[usize::from(instance.binding.get())];
            let (device, pattern) = (binding.device, binding.pattern.clone());
            drop(bindings);
            game.bind_input(instance, device, &pattern);
            // An input handler may owe a release.
            instance.wake();
        });
    }
}

impl Game {
    pub(super) fn bind_input(&self, instance: &Instance, device: i64, pattern: &str) {
        let program = &instance.program;
        let mut bindings = program.bindings.borrow_mut();
        let skips_handled = !instance.has(Flags::HEARS_HANDLED);
        let known = bindings.iter().position(|binding| {
            binding.device == device && binding.pattern == pattern && binding.skips_handled == skips_handled
        });
        let index = known.unwrap_or_else(|| {
            let inputs = if program.source.has_errors() { &[][..] } else { &program.source.outline.inputs };
            let channels = inputs.iter().map(|input| {
                let mut request = Request { actions: input.actions.clone(), ..Request::new(&input.name) };
                if input.is_renamed {
                    (request.pattern, request.listen) = (pattern.to_owned(), Listen::from_number(device));
                    request.skips_handled = skips_handled;
                }
                (self.input.channel(request), Cell::new(false))
            });
            bindings.push(Binding {
                device,
                pattern: pattern.to_owned(),
                skips_handled,
                channels: channels.collect(),
            });
            bindings.len() - 1
        });
        instance.binding.set(u16::try_from(index).unwrap_or(0));
    }

    pub(super) fn has_lively_input(&self, group: &Group) -> bool {
        let handled = &group.program.handlers.handled_inputs;
        let is_lively = |binding: &Binding| {
            handled.iter().any(|input| binding.channels[input.0 as usize].0.read(Beat::Frame).is_lively())
        };
        group.program.bindings.borrow().iter().any(is_lively)
    }

    #[inline(always)]
    pub fn reading(&self, instance: &Instance, input: InputId) -> Reading {
        let bindings = instance.program.bindings.borrow();
        let (channel, is_checked) = &bindings[usize::from(instance.binding.get())].channels[input.0 as usize];
        let reading = channel.read(self.input.beat());
        if reading.actions == 0 && !is_checked.replace(true) {
            let warning = self.input.first_warning(channel);
            drop(bindings);
            warning.inspect(|warning| warn(instance, input, warning));
        }
        let was_paused = reading.is_from_pause() && instance.has(Flags::WAS_PAUSED);
        if was_paused && self.has_missed_pause(instance, input) { reading.after_pause() } else { reading }
    }

    #[cold]
    fn has_missed_pause(&self, instance: &Instance, input: InputId) -> bool {
        if self.engine.is_paused() {
            // One that steps in a pause has been given another process mode.
            instance.set(Flags::WAS_PAUSED, !instance.has(Flags::STEPPING));
            return false;
        }
        instance.program.source.outline.inputs[input.0 as usize].is_renamed
    }
}

#[cold]
fn warn(instance: &Instance, input: InputId, warning: &str) {
    let source = &instance.program.source;
    let (file, line, column) = source.locate(source.outline.inputs[input.0 as usize].span);
    tracing::warn!(file, line, "{file}:{line}:{column}: {warning}");
}
