//! Connects a program's inputs to the input service, once for each device and pattern in use.

use std::cell::Cell;
use std::rc::Rc;

use luny_core::input::{Beat, Channel, Listen, Reading, Request};

use super::group::Group;
use super::{Game, Instance};
use crate::InputId;

pub(crate) struct Binding {
    pub device: i64,
    pub pattern: String,
    /// By [`InputId`], each with whether it has been checked for an unknown action.
    channels: Vec<(Rc<Channel>, Cell<bool>)>,
}

impl Game {
    pub(super) fn bind_input(&self, instance: &Instance, device: i64, pattern: &str) {
        let program = &instance.program;
        let mut bindings = program.bindings.borrow_mut();
        let known =
            bindings.iter().position(|binding| binding.device == device && binding.pattern == pattern);
        let index = known.unwrap_or_else(|| {
            let inputs = if program.script.has_errors() { &[][..] } else { &program.script.outline().inputs };
            let channels = inputs.iter().map(|input| {
                let mut request = Request { actions: input.actions.clone(), ..Request::new(&input.name) };
                if input.is_renamed {
                    (request.pattern, request.listen) = (pattern.to_owned(), Listen::from_number(device));
                }
                (self.input.channel(request), Cell::new(false))
            });
            bindings.push(Binding { device, pattern: pattern.to_owned(), channels: channels.collect() });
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

    #[inline]
    pub fn reading(&self, instance: &Instance, input: InputId) -> Reading {
        let bindings = instance.program.bindings.borrow();
        let (channel, is_checked) = &bindings[usize::from(instance.binding.get())].channels[input.0 as usize];
        let reading = channel.read(self.input.beat());
        if reading.actions == 0 && !is_checked.replace(true) {
            let warning = self.input.first_warning(channel);
            drop(bindings);
            warning.inspect(|warning| warn(instance, input, warning));
        }
        reading
    }
}

#[cold]
fn warn(instance: &Instance, input: InputId, warning: &str) {
    let script = &instance.program.script;
    let (file, line, column) = script.locate(script.outline().inputs[input.0 as usize].span);
    tracing::warn!(file, line, "{file}:{line}:{column}: {warning}");
}
