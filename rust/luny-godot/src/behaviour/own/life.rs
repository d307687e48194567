//! Turns the notifications of a node with a script of its own into that script's lifecycle.

use godot::classes::notify::NodeNotification as Note;
use godot::classes::object::ConnectFlags;
use godot::init::is_main_thread;
use godot::prelude::*;
use luny_core::engine::HostId;
use luny_script::Behaviour;

use super::{Instance, Stage};
use crate::behaviour::hosts;
use crate::behaviour::settings::{Attachment, program_to_run, when_attached};
use crate::engine::handles::{self, id_of};
use crate::engine::{Carrier, raw};
use crate::runtime::{Attached, Runtime, awakening, mailbox};
use crate::script::Members;

fn carrier(members: &Members) -> Carrier {
    Carrier::Host { has_signal: members.has_signal, is_passive: members.is_passive() }
}

/// A node that is given a script in the tree gets no notification, but says so right after.
pub(super) fn arrive_after_set_script(node: &mut Gd<Node>) {
    let owner = id_of(node);
    let arrive = move |runtime: &Runtime| {
        let Some((instance, node)) = super::of(owner).zip(raw::node(owner)) else { return };
        if instance.id().is_none() && node.is_inside_tree() {
            let is_ready = node.is_node_ready();
            instance.notice(Note::ENTER_TREE);
            instance.contents.lock().has_been_ready = is_ready;
            runtime.engine.closed(|| is_ready.then(|| instance.notice(Note::READY)));
        }
    };
    let on_change =
        move |_: &[&Variant]| if is_main_thread() { Runtime::with(arrive) } else { mailbox::post(arrive) };
    node.connect_flags(
        "script_changed",
        &handles::callable("Luny's Awake", on_change),
        ConnectFlags::ONE_SHOT,
    );
}

impl Instance {
    /// Its running side, which is made now if there has been none.
    pub fn behaviour(&self, runtime: &Runtime) -> Option<Behaviour> {
        let id = if self.is_host() { self.attach(runtime) } else { runtime.engine.hosts.id_of(self.owner) };
        runtime.engine.hosts.behaviour(id?)
    }

    fn attach(&self, runtime: &Runtime) -> Option<HostId> {
        if self.contents.lock().stage != Stage::Dormant {
            return self.id();
        }
        let (node, members) = (raw::node(self.owner)?, self.members());
        let mut contents = self.contents.lock();
        // What a script's errors set off may reach this node again.
        contents.stage = Stage::Ended;
        let (settings, overrides) = (contents.settings(), contents.take_overrides());
        drop(contents);
        let (engine, host, carrier) = (&runtime.engine, self.owner, carrier(&members));
        let id = engine.closed(|| {
            engine.notified(|| {
                let program = program_to_run(runtime, &self.script);
                let script = (members.fits || hosts::admit(&program, &node)).then_some(program);
                Attachment { node: &node, host, carrier, settings, overrides: &overrides, script }
                    .hand_over(runtime)
            })
        });
        if let Some(id) = id {
            engine.hosts.set_script(id, Some(id_of(&self.shown.0)));
            let mut contents = self.contents.lock();
            (contents.stage, contents.id) = (Stage::Attached, id);
        }
        id
    }

    pub(super) fn follow_edit(&self) {
        if self.id().is_some() {
            let carrier = carrier(&self.members());
            when_attached(self.owner, move |attached| attached.engine().set_carrier(attached.id, carrier));
        }
    }

    /// Hears a notification of its host.
    pub(super) fn notice(&self, what: Note) {
        let (stage, id, has_been_ready) = {
            let mut contents = self.contents.lock();
            let has_been_ready = contents.has_been_ready;
            contents.has_been_ready |= what == Note::READY;
            (contents.stage, contents.id, has_been_ready)
        };
        let reaction: fn(&Attached) = match (stage, what) {
            (Stage::Dormant, Note::ENTER_TREE) => return Runtime::with(|runtime| _ = self.attach(runtime)),
            // As when a host's `ready` wakes a behaviour, a spawn in Awake need not wait.
            (Stage::Attached, Note::READY) if !has_been_ready => {
                return Runtime::with(|runtime| runtime.engine.notified(|| awakening::wake(runtime, id)));
            }
            (Stage::Attached, Note::ENTER_TREE) => |it| {
                it.enter_again();
                if !it.behaviour.is_awake() {
                    it.behaviour.offer_first_values();
                }
            },
            (Stage::Attached, Note::POST_ENTER_TREE | Note::READY) if has_been_ready => |it| {
                it.start_activity();
                it.behaviour.awake();
            },
            (Stage::Attached, Note::PAUSED | Note::UNPAUSED | Note::DISABLED | Note::ENABLED) => {
                // A node in a thread group may set its process mode from its own thread.
                return when_attached(self.owner, |it| it.engine().notified(|| it.refresh_activity()));
            }
            (Stage::Attached, Note::EXIT_TREE) => |it| it.exit(),
            (Stage::Attached, Note::PREDELETE) => return self.leave_and_end(),
            _ => return,
        };
        Runtime::with(|runtime| {
            let react = || Attached::of(runtime, id).iter().for_each(reaction);
            runtime.engine.closed(|| runtime.engine.notified(react));
        });
    }

    /// Destroyed comes outside the tree, as for a `LunyBehaviour`, and while the node still has its children.
    /// Godot would take the node out next, but its parent takes no child during the notifications of that.
    fn leave_and_end(&self) {
        if let Some(node) = raw::node(self.owner).filter(|node| node.is_inside_tree()) {
            // Godot refuses to free it there.
            if !is_main_thread() {
                return;
            }
            if let Some(mut parent) = node.get_parent() {
                parent.remove_child(&node);
            }
        }
        self.end();
    }

    /// Its node is being freed, or has been given another script.
    pub(super) fn end(&self) {
        if let Some(id) = self.id() {
            let release = move |runtime: &Runtime| {
                runtime.engine.closed(|| runtime.engine.notified(|| runtime.engine.release_host(id)));
            };
            if is_main_thread() { Runtime::with(release) } else { mailbox::post(release) }
        }
        self.contents.lock().stage = Stage::Ended;
    }
}
