use std::ops::{Add, Mul};
use std::ptr;

use godot::prelude::*;
use godot::sys;

/// The least that moving nodes can cost: one loop that reads and writes each position, and checks nothing.
///
/// It moves the children that it has when it becomes ready. They must be all `Node2D`s or all `Node3D`s.
#[derive(GodotClass)]
#[class(init, base = Node)]
struct BenchFloor {
    /// Units a second. In 2D, Z is left out.
    #[var]
    velocity: Vector3,
    movers: Option<Movers>,
    base: Base<Node>,
}

struct Movers {
    nodes: Vec<sys::GDExtensionObjectPtr>,
    is_3d: bool,
    get_position: sys::GDExtensionMethodBindPtr,
    set_position: sys::GDExtensionMethodBindPtr,
}

#[godot_api]
impl INode for BenchFloor {
    fn ready(&mut self) {
        let children = self.base().get_children();
        let is_3d = children.at(0).is_class("Node3D");
        // The numbers are the methods' hashes in Godot's `extension_api.json`.
        let (class, get, set) =
            if is_3d { ("Node3D", 3360562783, 3460891852) } else { ("Node2D", 3341600327, 743155724) };
        assert!(children.iter_shared().all(|child| child.is_class(class)), "a child is not a {class}");
        self.movers = Some(Movers {
            nodes: children.iter_shared().map(|child| child.obj_sys()).collect(),
            is_3d,
            get_position: method(class, "get_position", get),
            set_position: method(class, "set_position", set),
        });
    }

    fn process(&mut self, delta: f32) {
        match &self.movers {
            Some(movers) if movers.is_3d => movers.advance(self.velocity, delta),
            Some(movers) => movers.advance(Vector2::new(self.velocity.x, self.velocity.y), delta),
            None => {}
        }
    }
}

impl Movers {
    fn advance<V: Copy + Default + Add<Output = V> + Mul<f32, Output = V>>(&self, velocity: V, delta: f32) {
        // SAFETY: the benchmark frees the nodes only with the floor, and `V` is their type of position.
        unsafe {
            let call = sys::interface_fn!(object_method_bind_ptrcall);
            for &node in &self.nodes {
                let mut position = V::default();
                call(self.get_position, node, ptr::null(), (&raw mut position).cast());
                position = position + velocity * delta;
                call(self.set_position, node, [(&raw const position).cast()].as_ptr(), ptr::null_mut());
            }
        }
    }
}

fn method(class: &str, name: &str, hash: i64) -> sys::GDExtensionMethodBindPtr {
    let (class, name) = (StringName::from(class), StringName::from(name));
    // SAFETY: both names outlive the call.
    let bind =
        unsafe { sys::interface_fn!(classdb_get_method_bind)(class.string_sys(), name.string_sys(), hash) };
    assert!(!bind.is_null(), "{class} has no {name}");
    bind
}
