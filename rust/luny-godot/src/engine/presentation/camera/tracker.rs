//! Works out how far behind its position physics interpolation draws a node.
//!
//! Godot does not tell in 2D, and in 3D only as of the start of the frame. A hidden child hears of every move and
//! of every `reset_physics_interpolation`, whoever makes them.

use godot::classes::node::InternalMode;
use godot::classes::notify::{CanvasItemNotification, Node3DNotification};
use godot::classes::{Engine, INode2D, INode3D};
use godot::prelude::*;

use crate::engine::ancestry;

/// Where a node is, and where it was before the latest physics step. In 2D, Z is zero.
#[derive(Default)]
struct History {
    step: u64,
    previous: Vector3,
    current: Vector3,
}

impl History {
    fn moved_to(&mut self, position: Vector3) {
        let step = Engine::singleton().get_physics_frames();
        if std::mem::replace(&mut self.step, step) != step {
            self.previous = self.current;
        }
        self.current = position;
    }

    fn reset_to(&mut self, position: Vector3) {
        self.moved_to(position);
        self.previous = position;
    }

    fn lag(&mut self, position: Vector3) -> Vector3 {
        self.moved_to(position);
        (self.current - self.previous)
            * (1.0 - Engine::singleton().get_physics_interpolation_fraction() as f32)
    }
}

macro_rules! tracker_node {
    ($Tracker:ident, $Base:ident, $Virtuals:ident, $Note:ident, $widen:expr) => {
        #[derive(GodotClass)]
        #[class(init, internal, base = $Base)]
        struct $Tracker {
            history: History,
            base: Base<$Base>,
        }

        impl $Tracker {
            fn position(&self) -> Vector3 {
                $widen(self.base().get_global_position())
            }

            fn create() -> Gd<Node> {
                let mut node = Self::new_alloc().upcast::<$Base>();
                node.set_notify_transform(true);
                node.upcast()
            }

            fn lag(&mut self) -> Vector3 {
                let position = self.position();
                self.history.lag(position)
            }
        }

        #[godot_api]
        impl $Virtuals for $Tracker {
            fn on_notification(&mut self, what: $Note) {
                let note = match what {
                    $Note::TRANSFORM_CHANGED => History::moved_to,
                    $Note::POST_ENTER_TREE | $Note::RESET_PHYSICS_INTERPOLATION => History::reset_to,
                    _ => return,
                };
                if self.base().is_inside_tree() {
                    let position = self.position();
                    note(&mut self.history, position);
                }
            }
        }
    };
}

tracker_node!(LunyTracker2D, Node2D, INode2D, CanvasItemNotification, |at: Vector2| Vector3::new(
    at.x, at.y, 0.0
));
tracker_node!(LunyTracker3D, Node3D, INode3D, Node3DNotification, |at: Vector3| at);

/// A node that is not interpolated itself is still drawn along with the nearest one above it that is.
fn interpolated_at_or_above(target: &Gd<Node>) -> Option<Gd<Node>> {
    let class = if target.is_class("Node3D") { "Node3D" } else { "Node2D" };
    ancestry(target.clone())
        .take_while(|node| node.is_class(class))
        .find(|node| node.is_physics_interpolated())
}

/// The hidden child, which is freed when this is dropped.
pub(super) struct Tracker(Gd<Node>);

impl Tracker {
    /// `None` where nothing is interpolated. Call it only while the tree may change.
    pub fn of(target: &Gd<Node>) -> Option<Self> {
        let mut parent = interpolated_at_or_above(target)?;
        let node = if parent.is_class("Node3D") { LunyTracker3D::create() } else { LunyTracker2D::create() };
        parent.add_child_ex(&node).internal(InternalMode::BACK).done();
        Some(Self(node))
    }

    pub fn serves(&self, target: &Gd<Node>) -> bool {
        self.0.is_instance_valid() && self.0.get_parent() == interpolated_at_or_above(target)
    }

    /// The node's position, less where it is drawn in this frame.
    pub fn lag(&self) -> Vector3 {
        if !(self.0.is_instance_valid() && self.0.is_inside_tree()) {
            return Vector3::ZERO;
        }
        match self.0.clone().try_cast::<LunyTracker2D>() {
            Ok(mut node) => node.bind_mut().lag(),
            Err(node) => node.cast::<LunyTracker3D>().bind_mut().lag(),
        }
    }
}

impl Drop for Tracker {
    fn drop(&mut self) {
        if self.0.is_instance_valid() {
            self.0.queue_free();
        }
    }
}
