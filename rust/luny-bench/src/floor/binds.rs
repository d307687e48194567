//! Godot's methods, called through cached binds. Nothing is checked, since that is what makes a floor.

use std::collections::HashMap;
use std::ptr;
use std::sync::LazyLock;

use godot::prelude::*;
use godot::sys;

static HASHES: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    let table = include_str!(concat!(env!("OUT_DIR"), "/hashes.txt"));
    table.lines().filter_map(|line| line.split_once(' ')).collect()
});

/// A node of the benchmark's scene. It outlives the floor, and has the class that its job expects.
#[derive(Clone, Copy)]
pub struct Raw(sys::GDExtensionObjectPtr);

impl Raw {
    pub fn of(node: &Gd<Node>) -> Self {
        Self(node.obj_sys())
    }

    pub fn child(node: &Gd<Node>, name: &str) -> Self {
        Self::of(&node.get_node_as::<Node>(name))
    }

    /// Calls a method of the node's GDScript.
    pub fn call_script(self, method: &StringName, argument: f64) -> Variant {
        let (argument, mut result) = (argument.to_variant(), Variant::nil());
        let mut error = sys::default_call_error();
        // SAFETY: the node is alive, and the nil that the result overwrites owns nothing.
        unsafe {
            sys::interface_fn!(object_call_script_method)(
                self.0,
                method.string_sys(),
                [argument.var_sys()].as_ptr(),
                1,
                result.var_sys_mut().cast(),
                &raw mut error,
            );
        }
        result
    }
}

fn bind(class: &str, method: &str) -> sys::GDExtensionMethodBindPtr {
    let hash = HASHES[format!("{class}.{method}").as_str()].parse().expect("a hash is a number");
    let (class, method) = (StringName::from(class), StringName::from(method));
    // SAFETY: both names outlive the call.
    let bind =
        unsafe { sys::interface_fn!(classdb_get_method_bind)(class.string_sys(), method.string_sys(), hash) };
    assert!(!bind.is_null(), "{class} has no {method}");
    bind
}

/// Each line gives the name here, Godot's class and method, and the types in which `ptrcall` passes its values.
macro_rules! binds {
    ($($name:ident = $class:ident.$method:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {
        pub struct Binds {
            ptrcall: unsafe extern "C" fn(
                sys::GDExtensionMethodBindPtr,
                sys::GDExtensionObjectPtr,
                *const sys::GDExtensionConstTypePtr,
                sys::GDExtensionTypePtr,
            ),
            $($name: sys::GDExtensionMethodBindPtr,)*
        }

        impl Binds {
            pub fn new() -> Self {
                Self {
                    ptrcall: sys::interface_fn!(object_method_bind_ptrcall),
                    $($name: bind(stringify!($class), stringify!($method)),)*
                }
            }

            $(
                #[inline]
                pub fn $name(&self, node: Raw, $($argument: $type),*) -> $result {
                    let arguments: &[sys::GDExtensionConstTypePtr] = &[$(ptr::from_ref(&$argument).cast()),*];
                    let mut result = <$result>::default();
                    // SAFETY: see `Raw` for the node. The types are those of Godot's signature.
                    unsafe { (self.ptrcall)(self.$name, node.0, arguments.as_ptr(), (&raw mut result).cast()) };
                    result
                }
            )*
        }
    };
}

binds! {
    queue_free = Node.queue_free() -> ();
    play = AudioStreamPlayer.play(from: f64) -> ();

    is_visible_in_tree = CanvasItem.is_visible_in_tree() -> bool;
    set_visible = CanvasItem.set_visible(is_visible: bool) -> ();
    modulate = CanvasItem.get_modulate() -> Color;
    set_modulate = CanvasItem.set_modulate(color: Color) -> ();
    set_self_modulate = CanvasItem.set_self_modulate(color: Color) -> ();
    set_z_index = CanvasItem.set_z_index(index: i64) -> ();
    global_transform = CanvasItem.get_global_transform() -> Transform2D;

    position = Node2D.get_position() -> Vector2;
    set_position = Node2D.set_position(position: Vector2) -> ();
    global_position = Node2D.get_global_position() -> Vector2;
    set_global_position = Node2D.set_global_position(position: Vector2) -> ();
    set_rotation = Node2D.set_rotation(radians: f64) -> ();
    scale = Node2D.get_scale() -> Vector2;
    set_scale = Node2D.set_scale(scale: Vector2) -> ();
    rotate = Node2D.rotate(radians: f64) -> ();
    look_at = Node2D.look_at(point: Vector2) -> ();
    angle_to = Node2D.get_angle_to(point: Vector2) -> f64;
    move_local_x = Node2D.move_local_x(distance: f64, is_scaled: bool) -> ();
    to_local = Node2D.to_local(point: Vector2) -> Vector2;

    set_flip_h = Sprite2D.set_flip_h(is_flipped: bool) -> ();
    set_frame = Sprite2D.set_frame(frame: i64) -> ();
    hframes = Sprite2D.get_hframes() -> i64;

    velocity = CharacterBody2D.get_velocity() -> Vector2;
    set_velocity = CharacterBody2D.set_velocity(velocity: Vector2) -> ();
    is_on_floor = CharacterBody2D.is_on_floor() -> bool;
    is_on_wall = CharacterBody2D.is_on_wall() -> bool;
    move_and_slide = CharacterBody2D.move_and_slide() -> bool;
    has_overlapping_bodies = Area2D.has_overlapping_bodies() -> bool;
    aim_ray = RayCast2D.set_target_position(point: Vector2) -> ();
    cast_ray = RayCast2D.force_raycast_update() -> ();
    ray_has_hit = RayCast2D.is_colliding() -> bool;

    position_3d = Node3D.get_position() -> Vector3;
    set_position_3d = Node3D.set_position(position: Vector3) -> ();
    global_position_3d = Node3D.get_global_position() -> Vector3;
    rotation_3d = Node3D.get_rotation() -> Vector3;
    set_rotation_3d = Node3D.set_rotation(radians: Vector3) -> ();
    look_at_3d = Node3D.look_at(point: Vector3, up: Vector3, uses_model_front: bool) -> ();
}
