//! Turns a node's notifications into its behaviour's lifecycle.
//!
//! Binding a node costs two system calls, so what happens for every spawn works from the engine's table.

use godot::classes::notify::NodeNotification;
use godot::init::is_main_thread;
use godot::prelude::*;
use luny_script::Script;

use super::settings::{Attachment, Settings, program_to_run, when_attached};
use super::{LunyBehaviour, hosts, own};
use crate::engine::Carrier;
use crate::engine::handles::id_of;
use crate::runtime::{Attached, Runtime, awakening, mailbox};
use crate::script::properties::Setting;
use crate::script::{LunyScript, State};

type This = Gd<LunyBehaviour>;

impl LunyBehaviour {
    pub(super) fn notice(&mut self, what: NodeNotification) {
        use NodeNotification as Note;
        let reaction: fn(&Attached) = match what {
            Note::ENTER_TREE if self.id.is_none() => return Runtime::with(|runtime| self.attach(runtime)),
            Note::ENTER_TREE => |it| it.enter_again(),
            // A node that has been ready before gets no READY.
            Note::POST_ENTER_TREE if self.has_been_ready => awakening::arrive,
            Note::READY => awakening::arrive,
            Note::PAUSED | Note::UNPAUSED | Note::DISABLED | Note::ENABLED => |it| it.refresh_activity(),
            Note::EXIT_TREE => |it| it.exit(),
            Note::PARENTED => |it| it.adopt(),
            Note::PREDELETE if !is_main_thread() => return self.free_on_another_thread(),
            Note::PREDELETE => |it| it.engine().release_host(it.id),
            _ => return,
        };
        self.has_been_ready |= what == Note::READY;
        let Some(id) = self.id else { return };
        let Some(runtime) = Runtime::current() else {
            // A node in a thread group may set its process mode from its own thread.
            if matches!(what, Note::PAUSED | Note::UNPAUSED | Note::DISABLED | Note::ENABLED) {
                mailbox::post(move |runtime| Attached::of(runtime, id).iter().for_each(reaction));
            }
            return;
        };
        self.reentrant(&runtime, || Attached::of(&runtime, id).iter().for_each(reaction));
        if what == Note::PREDELETE {
            self.id = None;
        }
    }

    /// Runs `work` inside a notification so that it can use this node again.
    fn reentrant<T>(&mut self, runtime: &Runtime, work: impl FnOnce() -> T) -> T {
        let _reentry = self.base_mut();
        runtime.engine.closed(|| runtime.engine.notified(work))
    }

    pub(super) fn attach(&mut self, runtime: &Runtime) {
        let this = self.to_gd();
        let node = this.clone().upcast::<Node>();
        let Some(host) = node.get_parent().as_ref().map(id_of) else { return };
        let carrier = Carrier::Child { has_script: own::has_other_script(&node) };
        let (settings, overrides, script) =
            (self.settings(), self.overrides.clone(), self.luny_script.clone());
        let plain_script = script.as_ref().filter(|_| settings == Settings::default()).map(id_of);
        self.id = self.reentrant(runtime, || {
            let script = program_of(runtime, &this, script);
            Attachment { node: &node, host, carrier, settings, overrides: &overrides, script }
                .hand_over(runtime)
        });
        self.id.inspect(|id| runtime.engine.hosts.set_script(*id, plain_script));
    }

    pub(super) fn settings(&self) -> Settings {
        Settings {
            enabled: self.enabled,
            order: self.order,
            input_device: self.input_device,
            input_pattern: self.input_pattern.chars().iter().collect(),
            input_includes_handled: self.input_includes_handled,
        }
    }

    /// Godot refuses to free a node on another thread while it is in the tree.
    fn free_on_another_thread(&mut self) {
        if let Some(id) = self.id.filter(|_| !self.base().is_inside_tree()) {
            self.id = None;
            mailbox::post(move |runtime| runtime.engine.release_host(id));
        }
    }
}

/// Stores a property, and tells the running side if there is one. From another thread that waits for a phase.
pub(super) fn change<T>(
    this: &This,
    store: impl FnOnce(&mut LunyBehaviour) -> T,
    tell: impl FnOnce(&This, &Attached) + Send + 'static,
) -> T {
    let (stored, is_attached) = LunyBehaviour::with(this, |node| (store(node), node.id.is_some()));
    if is_attached {
        when_attached(id_of(this), |attached| {
            attached.engine().hosts.set_script(attached.id, None);
            tell(&attached.node.clone().cast(), attached);
        });
    }
    stored
}

/// Like [`change`], for a setting.
pub(super) fn change_setting(this: &This, setting: Setting, store: impl FnOnce(&mut LunyBehaviour)) {
    change(this, store, move |this, attached| {
        LunyBehaviour::with(this, |node| node.settings()).tell(setting, attached)
    });
}

pub(super) fn tell_script(this: &This, attached: &Attached) {
    let script = LunyBehaviour::with(this, |node| node.luny_script.clone());
    attached.behaviour.set_script(program_of(attached.runtime, this, script));
}

fn program_of(runtime: &Runtime, this: &This, script: Option<Gd<LunyScript>>) -> Option<Script> {
    let Some(script) = script else { return super::classes::script_of(this) };
    let state = State::of(&script);
    let program = program_to_run(runtime, &state);
    let outline = program.outline();
    let is_particular =
        outline.host_class.is_some() || outline.functions.iter().any(|it| it.name.starts_with('_'));
    let Some(host) = is_particular.then(|| this.get_parent()).flatten() else { return Some(program) };
    hosts::warn_of_virtuals(&state, &host);
    hosts::admit(&program, &host).then_some(program)
}
