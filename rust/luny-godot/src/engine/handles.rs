//! Luny's handles, names and vectors as Godot's, and back.

use std::cell::OnceCell;

use glam::{Vec2, Vec3};
use godot::prelude::*;
use luny_core::{ObjectId, Text};

use super::built_ins::Methods;
use super::sites::Site;

/// The handle to `object`.
pub(crate) fn id_of<T: GodotClass>(object: &Gd<T>) -> ObjectId {
    from_instance_id(object.instance_id_unchecked())
}

pub(crate) fn from_instance_id(id: InstanceId) -> ObjectId {
    ObjectId(id.to_i64().cast_unsigned())
}

/// Whether the object is a `RefCounted`.
pub(super) fn is_counted(object: ObjectId) -> bool {
    InstanceId::try_from_i64(object.0.cast_signed()).is_some_and(InstanceId::is_ref_counted)
}

/// The object behind a handle, if it is alive and a `T`.
pub(crate) fn get<T: GodotClass>(object: ObjectId) -> Option<Gd<T>> {
    // gdext's own error for a dead object is costly to make, and dead objects are ordinary here.
    super::raw::object_pointer(object)?;
    Gd::try_from_instance_id(InstanceId::try_from_i64(object.0.cast_signed())?).ok()
}

/// What a [`Text`] remembers of Godot's forms of itself.
#[derive(Default)]
struct Interned {
    string: OnceCell<GString>,
    name: OnceCell<StringName>,
    // Boxed, since few texts need them and a variant is large.
    string_variant: OnceCell<Box<Variant>>,
    name_variant: OnceCell<Box<Variant>>,
    path: OnceCell<NodePath>,
    parts: OnceCell<Vec<StringName>>,
    site: OnceCell<Site>,
    methods: Methods,
}

#[inline(always)]
fn interned(text: &Text) -> &Interned {
    super::raw::interned(text).unwrap_or_else(|| intern(text))
}

#[cold]
fn intern(text: &Text) -> &Interned {
    text.interned(|_| Interned::default())
}

/// What `text` means as a member's name, worked out once.
#[inline(always)]
pub(super) fn site(text: &Text) -> &Site {
    interned(text).site.get_or_init(|| Site::new(text))
}

/// What `text` means as a method of the built-in types.
#[inline]
pub(super) fn built_in_methods(text: &Text) -> &Methods {
    &interned(text).methods
}

/// `text` as Godot's string, converted once.
#[inline]
pub(crate) fn interned_string(text: &Text) -> &GString {
    interned(text).string.get_or_init(|| string(text))
}

/// `text` as a name, converted once.
#[inline(always)]
pub(crate) fn name(text: &Text) -> &StringName {
    interned(text).name.get_or_init(|| string_name(text))
}

/// `text` as a string in a variant, converted once.
#[inline(always)]
pub(super) fn string_variant(text: &Text) -> &Variant {
    interned(text).string_variant.get_or_init(|| Box::new(interned_string(text).to_variant()))
}

/// `text` as a name in a variant, converted once.
#[inline(always)]
pub(super) fn name_variant(text: &Text) -> &Variant {
    interned(text).name_variant.get_or_init(|| Box::new(name(text).to_variant()))
}

/// `text` as a node path, converted once.
pub(crate) fn node_path(text: &Text) -> &NodePath {
    interned(text).path.get_or_init(|| NodePath::from(&string(text)))
}

/// The one or more names in a property path such as `position:x`, converted once.
pub(crate) fn property_path(text: &Text) -> &[StringName] {
    interned(text).parts.get_or_init(|| text.split(':').map(string_name).collect())
}

/// `text` as Godot's string, which cannot hold a NUL.
pub(crate) fn string(text: &str) -> GString {
    if text.contains('\0') { GString::from(&text.replace('\0', "\u{fffd}")) } else { GString::from(text) }
}

/// `text` as a name, converted each time.
pub(crate) fn string_name(text: &str) -> StringName {
    StringName::from(&string(text))
}

/// An object for messages: `the Node2D "Player"`.
pub(crate) fn describe(object: &Gd<Object>) -> String {
    match object.clone().try_cast::<Node>() {
        Ok(node) if !node.get_name().is_empty() => {
            format!("the {} \"{}\"", node.get_class(), node.get_name())
        }
        _ => format!("the {}", object.get_class()),
    }
}

#[inline]
pub(crate) fn vec2(vector: Vector2) -> Vec2 {
    Vec2::new(vector.x, vector.y)
}

#[inline]
pub(crate) fn vec3(vector: Vector3) -> Vec3 {
    Vec3::new(vector.x, vector.y, vector.z)
}

#[inline]
pub(crate) fn vector2(vector: Vec2) -> Vector2 {
    Vector2::new(vector.x, vector.y)
}

#[inline]
pub(crate) fn vector3(vector: Vec3) -> Vector3 {
    Vector3::new(vector.x, vector.y, vector.z)
}

/// A callable that Godot may call or free on any thread.
pub(crate) fn callable(
    name: &'static str,
    call: impl FnMut(&[&Variant]) + Send + Sync + 'static,
) -> Callable {
    #[cfg(all(target_family = "wasm", not(target_feature = "atomics")))]
    return Callable::from_fn(name, call);
    #[cfg(any(not(target_family = "wasm"), target_feature = "atomics"))]
    Callable::from_sync_fn(name, call)
}
