//! Godot's script instance: a `.luny` file as a node's own script.
//!
//! A `LunyBehaviour` has one too, which only passes calls on to its script's functions, since Godot asks nothing else
//! for a method that the class lacks. Godot makes, fills and frees nodes on any thread, but only the main one runs them.

mod calls;
mod life;
mod lists;
mod properties;
mod table;

use std::ffi::c_void;
use std::sync::Arc;

use godot::init::is_editor_hint;
use godot::meta::conv::RawPtr;
use godot::prelude::*;
use luny_core::ObjectId;
use luny_core::engine::HostId;
use luny_script::Script;
use parking_lot::{Mutex, MutexGuard};

use super::LunyBehaviour;
use super::settings::Settings;
use crate::engine::handles::{self, id_of};
use crate::engine::raw;
use crate::script::{LunyScript, Members, State};

/// What `get_script` gives for a `LunyBehaviour` in a game. With the real one, GDScript would take it for its host.
static BLANK: Mutex<Option<table::Shared<Gd<LunyScript>>>> = Mutex::new(None);

pub(crate) struct Instance {
    owner: ObjectId,
    /// What Godot is told is the owner's script.
    shown: table::Shared<Gd<Resource>>,
    script: Arc<State>,
    /// It is never held across a call that can run the game's code.
    contents: Mutex<Contents>,
}

struct Contents {
    members: Arc<Members>,
    /// That of the script when `members` was taken.
    version: u32,
    given: Option<Box<Given>>,
    stage: Stage,
    /// While it is attached. Inside [`Stage`] it would put every instance into the allocator's next size.
    id: HostId,
    has_been_ready: bool,
}

/// What a node has been given from outside. Most keep none of it.
#[derive(Default)]
struct Given {
    settings: Settings,
    /// By variable, until the runner has it.
    overrides: table::Shared<Vec<(StringName, Variant)>>,
}

impl Contents {
    fn settings(&self) -> Settings {
        self.given.as_ref().map(|given| given.settings.clone()).unwrap_or_default()
    }

    fn overrides(&self) -> &[(StringName, Variant)] {
        self.given.as_ref().map_or(&[], |given| &given.overrides.0)
    }

    fn take_overrides(&mut self) -> Vec<(StringName, Variant)> {
        let overrides = self.given.as_mut().map(|given| std::mem::take(&mut given.overrides.0));
        self.given.take_if(|given| given.settings == Settings::default());
        overrides.unwrap_or_default()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Dormant,
    Attached,
    Ended,
}

impl Instance {
    fn new(owner: ObjectId, resource: &Gd<LunyScript>) -> Arc<Self> {
        let script = State::of(resource);
        let (version, members) = (script.version(), script.members(&table::class_of(owner)));
        let is_host = !members.is_of_behaviour;
        let shown = if is_host || is_editor_hint() { resource.clone() } else { blank() };
        let contents = Contents {
            version,
            members,
            given: None,
            stage: Stage::Dormant,
            id: HostId(0),
            has_been_ready: false,
        };
        Arc::new(Self { owner, shown: table::Shared(shown.upcast()), script, contents: Mutex::new(contents) })
    }

    /// Whether the owner is the host. Else it is a `LunyBehaviour`.
    fn is_host(&self) -> bool {
        !self.contents.lock().members.is_of_behaviour
    }

    pub fn program(&self) -> Script {
        self.script.program()
    }

    pub(super) fn settings(&self) -> Settings {
        self.contents.lock().settings()
    }

    /// From when the runner is given it until it has been destroyed.
    pub fn id(&self) -> Option<HostId> {
        let contents = self.contents.lock();
        (contents.stage == Stage::Attached).then_some(contents.id)
    }

    /// Its contents, with the members of the script as it is now.
    fn current(&self) -> MutexGuard<'_, Contents> {
        let (version, mut contents) = (self.script.version(), self.contents.lock());
        if contents.version == version {
            return contents;
        }
        (contents.members, contents.version) = (self.script.members(&contents.members.class), version);
        drop(contents);
        self.follow_edit();
        self.contents.lock()
    }

    fn members(&self) -> Arc<Members> {
        self.current().members.clone()
    }
}

fn blank() -> Gd<LunyScript> {
    let make = || {
        let script = LunyScript::new_gd();
        State::of(&script).make_blank();
        table::Shared(script)
    };
    BLANK.lock().get_or_insert_with(make).0.clone()
}

pub(crate) fn release() {
    let _blank = BLANK.lock().take();
}

/// The instance of a node that has a Luny script as its own.
pub(crate) fn of(node: ObjectId) -> Option<Arc<Instance>> {
    table::instance_of(node).filter(|instance| instance.is_host())
}

/// Whether a `LunyBehaviour` is extended in another language.
pub(super) fn has_other_script(node: &Gd<Node>) -> bool {
    table::instance_of(id_of(node)).is_none() && node.get_script().is_some()
}

/// Lets Godot call the functions of `script` on a `LunyBehaviour`, unless a GDScript has that place.
pub(super) fn forward(node: &Gd<LunyBehaviour>, script: Option<&Gd<LunyScript>>) {
    let is_wanted = |script: &&Gd<LunyScript>| {
        is_editor_hint() || !LunyScript::program(script).outline().functions.is_empty()
    };
    let script = script.filter(is_wanted);
    if table::instance_of(id_of(node)).is_some() || script.is_some() && node.get_script().is_none() {
        table::replace(id_of(node), script.map(|script| Instance::new(id_of(node), script)));
    }
}

/// What Godot gets when it sets the script of `object`.
pub(crate) fn instantiate(script: Gd<LunyScript>, object: Gd<Object>) -> RawPtr<*mut c_void> {
    let owner = id_of(&object);
    let Some(mut node) = raw::node(owner) else {
        let name = LunyScript::program(&script).name().to_owned();
        tracing::error!(
            "{name} cannot be the script of {}: a Luny script needs a node",
            handles::describe(&object)
        );
        return raw::no_instance();
    };
    let instance = Instance::new(owner, &script);
    if !instance.is_host() {
        if script != blank() {
            LunyBehaviour::replace_script(&node.cast(), Some(script));
        }
        return table::give(instance);
    }
    if is_editor_hint() {
        for method in ["notify_property_list_changed", "update_configuration_warnings"] {
            let (mut script, refresh) = (script.clone(), node.callable(method));
            if !script.is_connected("changed", &refresh) {
                script.connect("changed", &refresh);
            }
        }
    } else if node.is_inside_tree() {
        life::arrive_after_set_script(&mut node);
    }
    table::give(instance)
}
