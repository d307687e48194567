//! What both ways of attaching a script have in common: their settings, and handing a behaviour to the runner.

use godot::init::is_main_thread;
use godot::prelude::*;
use luny_core::ObjectId;
use luny_core::engine::{HostId, Lifecycle};
use luny_script::{Script, Setup};

use crate::engine::Carrier;
use crate::engine::handles::id_of;
use crate::runtime::{Attached, Runtime, mailbox};
use crate::script::properties::Setting;
use crate::script::{self, State};

#[derive(Clone, PartialEq)]
pub(super) struct Settings {
    pub enabled: bool,
    pub order: i64,
    pub input_device: i64,
    pub input_pattern: Box<str>,
    pub input_includes_handled: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            enabled: true,
            order: 0,
            input_device: -1,
            input_pattern: "".into(),
            input_includes_handled: false,
        }
    }
}

impl Settings {
    pub fn get(&self, setting: Setting) -> Variant {
        match setting {
            Setting::Enabled => self.enabled.to_variant(),
            Setting::Order => self.order.to_variant(),
            Setting::InputDevice => self.input_device.to_variant(),
            Setting::InputPattern => (&*self.input_pattern).to_variant(),
            Setting::InputIncludesHandled => self.input_includes_handled.to_variant(),
        }
    }

    pub fn changed(&self) -> Option<Box<[Variant; 5]>> {
        (*self != Self::default()).then(|| Box::new(self.all()))
    }

    pub fn all(&self) -> [Variant; 5] {
        Setting::ALL.map(|setting| self.get(setting))
    }

    pub fn set(&mut self, setting: Setting, value: &Variant) -> Result<(), ConvertError> {
        match setting {
            Setting::Enabled => self.enabled = value.try_to_relaxed()?,
            Setting::Order => self.order = value.try_to_relaxed()?,
            Setting::InputDevice => self.input_device = value.try_to_relaxed()?,
            Setting::InputPattern => self.input_pattern = value.try_to_relaxed::<String>()?.into(),
            Setting::InputIncludesHandled => self.input_includes_handled = value.try_to_relaxed()?,
        }
        Ok(())
    }

    /// Tells the running side of a setting that has changed.
    pub fn tell(&self, setting: Setting, attached: &Attached) {
        match setting {
            Setting::Enabled => {
                attached.engine().hosts.set_enabled(attached.id, self.enabled);
                attached.refresh_activity();
            }
            Setting::Order => attached.behaviour.set_order(self.order),
            Setting::InputDevice | Setting::InputPattern | Setting::InputIncludesHandled => {
                attached.behaviour.set_input(self.input_device, &self.input_pattern);
                attached.behaviour.set_input_includes_handled(self.input_includes_handled);
            }
        }
    }
}

/// Runs `work` on the running side of `node`, if there is one. From another thread that waits for a phase.
pub(super) fn when_attached(node: ObjectId, work: impl FnOnce(&Attached) + Send + 'static) {
    let work = move |runtime: &Runtime| {
        if let Some(attached) = runtime.engine.hosts.id_of(node).and_then(|id| Attached::of(runtime, id)) {
            runtime.engine.closed(|| work(&attached));
        }
    };
    if is_main_thread() { Runtime::with(work) } else { mailbox::post(work) }
}

pub(super) fn program_to_run(runtime: &Runtime, script: &State) -> Script {
    let program = script.program_to_run();
    // The runner must know what an edited program replaces before it first sees that program.
    script::apply_edits(&runtime.runner);
    program
}

/// A behaviour on its way to the runner.
pub(super) struct Attachment<'a> {
    pub node: &'a Gd<Node>,
    pub host: ObjectId,
    pub carrier: Carrier,
    pub settings: Settings,
    pub overrides: &'a [(StringName, Variant)],
    pub script: Option<Script>,
}

impl Attachment<'_> {
    /// `None` if the runner does not run.
    pub fn hand_over(self, runtime: &Runtime) -> Option<HostId> {
        let (Self { node, host, carrier, settings, overrides, script }, engine) = (self, &runtime.engine);
        let id = engine.hosts.reserve(id_of(node), host, settings.enabled, carrier);
        engine.set_carrier(id, carrier);
        if node.is_inside_tree() {
            engine.host_entered(id);
        }

        let mut setup = Setup::new(id, id_of(node));
        (setup.host, setup.order, setup.input_device) = (Some(host), settings.order, settings.input_device);
        (setup.input_pattern, setup.script) = (settings.input_pattern.into(), script);
        let convert = |(name, value): &(StringName, Variant)| {
            (name.to_string().into(), engine.hosts.given.original(id_of(node), value))
        };
        setup.overrides = overrides.iter().map(convert).collect();
        engine.hosts.given.forget(id_of(node));
        // The signal `destroyed` needs that hook, whatever a subclass defines.
        let is_wanted = |event: &Lifecycle| {
            *event == Lifecycle::Destroyed
                || matches!(carrier, Carrier::Child { has_script: true })
                    && node.has_method(engine.hosts.hook_name(*event))
        };
        setup.hooks = Lifecycle::ALL.into_iter().filter(is_wanted).collect();

        let Some(behaviour) = runtime.runner.attach(setup) else {
            engine.release_host(id);
            return None;
        };
        if settings.input_includes_handled {
            behaviour.set_input_includes_handled(true);
        }
        engine.hosts.fill(id, behaviour);
        Some(id)
    }
}
