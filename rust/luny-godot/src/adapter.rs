//! The node through which Godot's frames and notifications reach Luny.

use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use luny_core::module::AppEvent;

use crate::engine::handles::{self, id_of};
use crate::runtime::Runtime;

const NAME: &str = "LifecycleAdapter";

/// Hands Godot's frames and notifications to Luny's modules.
///
/// Luny adds one at `/root/LifecycleAdapter` in every run of a game, so there is nothing to set up. One that is
/// listed as an autoload is used in its place. Any further one reports an error and does nothing.
#[derive(GodotClass)]
#[class(init, base = Node)]
pub(crate) struct LifecycleAdapter {
    /// Whether it is in the middle of handing something on.
    is_at_work: bool,
    base: Base<Node>,
}

impl LifecycleAdapter {
    /// Makes sure that the root has an adapter.
    pub(crate) fn install(runtime: &Runtime) {
        if runtime.engine.adapter().is_some() {
            return;
        }
        let mut root = runtime.engine.root();
        let is_listed =
            |node: &Gd<Self>| runtime.engine.tree().get_current_scene() != Some(node.clone().upcast());
        let listed =
            root.get_children().iter_shared().filter_map(|child| child.try_cast().ok()).find(is_listed);
        let is_listed = listed.is_some() && !root.is_inside_tree();
        let mut adapter = listed.filter(|_| is_listed).unwrap_or_else(Self::new_alloc).upcast::<Node>();
        runtime.engine.adapter.set(Some(id_of(&adapter)));
        if !is_listed {
            adapter.set_name(NAME);
            // Games take the root's first child for their own scene.
            root.add_child_ex(&adapter).internal(InternalMode::FRONT).done();
        }
    }
}

#[godot_api]
impl INode for LifecycleAdapter {
    // Unlike `_process`, internal notifications cannot be replaced or switched off by an attached script.
    fn on_notification(&mut self, what: NodeNotification) {
        use NodeNotification as Note;
        let forward: fn(&Runtime, Gd<Node>) = match what {
            Note::INTERNAL_PHYSICS_PROCESS => {
                |runtime, node| runtime.heartbeat(node.get_physics_process_delta_time())
            }
            Note::INTERNAL_PROCESS => |runtime, node| runtime.update(node.get_process_delta_time()),
            Note::APPLICATION_FOCUS_IN => |runtime, _| runtime.notify(AppEvent::FocusGained),
            Note::APPLICATION_FOCUS_OUT => |runtime, _| runtime.notify(AppEvent::FocusLost),
            Note::APPLICATION_PAUSED => |runtime, _| runtime.notify(AppEvent::Suspended),
            Note::APPLICATION_RESUMED => |runtime, _| runtime.notify(AppEvent::Resumed),
            Note::ENTER_TREE => |_, node| take_up_work(node),
            Note::EXIT_TREE => |_, _| {
                // A game that clears out the root's children does not mean to stop Luny.
                Callable::from_fn(NAME, |_| Runtime::with(LifecycleAdapter::install)).call_deferred(&[]);
            },
            // gdext ends the process if a node is freed while it is bound.
            Note::PREDELETE if self.is_at_work => |_, mut node| {
                node.cancel_free();
                node.queue_free();
            },
            _ => return,
        };
        let (node, was_at_work) =
            (self.to_gd().upcast::<Node>(), std::mem::replace(&mut self.is_at_work, true));
        // Lets notifications that the game's code causes reach this node too.
        let reentry = self.base_mut();
        Runtime::with(|runtime| match runtime.engine.adapter.get() {
            Some(adapter) if adapter == id_of(&node) => forward(runtime, node),
            Some(adapter) if what == Note::ENTER_TREE => report_duplicate(&node, handles::get(adapter)),
            _ => {}
        });
        drop(reentry);
        self.is_at_work = was_at_work;
    }
}

fn take_up_work(mut node: Gd<Node>) {
    node.set_process_mode(ProcessMode::ALWAYS);
    node.set_process_priority(i32::MIN);
    node.set_physics_process_priority(i32::MIN);
    node.set_process_internal(true);
    node.set_physics_process_internal(true);
}

fn report_duplicate(duplicate: &Gd<Node>, first: Option<Gd<Node>>) {
    let describe = |node: &Gd<Node>| format!("\"{}\" (instance {})", node.get_name(), node.instance_id());
    let first = first.as_ref().map_or_else(|| "Luny's own".to_owned(), describe);
    tracing::error!(
        "the LifecycleAdapter {} stays inert, because {first} is at work already. Luny adds its own: remove this one.",
        describe(duplicate)
    );
}
