//! Lists of properties and methods in the form of Godot's C interface. Godot hands each back to be freed.
#![allow(unsafe_code)]

use std::ptr;

use godot::prelude::*;
use godot::register::info::{MethodFlags, PropertyInfo};
use godot::sys::{GDExtensionMethodInfo, GDExtensionPropertyInfo};
use luny_script::Prototype;

use crate::engine::handles::string_name;
use crate::script::properties;

fn lend<T, Pointee>(value: T) -> *mut Pointee {
    Box::into_raw(Box::new(value)).cast()
}

/// The items, and how many there are.
pub(super) fn lend_all<T>(items: impl IntoIterator<Item = T>) -> (*mut T, u32) {
    let items: Box<[T]> = items.into_iter().collect();
    let count = items.len() as u32;
    (Box::into_raw(items).cast(), count)
}

/// # Safety
/// The pointer and the count are what [`lend_all`] gave, and are not used again.
pub(super) unsafe fn take_all<T>(items: *const T, count: u32) -> Box<[T]> {
    unsafe { Box::from_raw(ptr::slice_from_raw_parts_mut(items.cast_mut(), count as usize)) }
}

pub(super) fn property(info: PropertyInfo) -> GDExtensionPropertyInfo {
    GDExtensionPropertyInfo {
        type_: info.variant_type.sys(),
        name: lend(info.property_name),
        class_name: lend(info.class_name),
        hint: info.hint_info.hint.ord() as u32,
        hint_string: lend(info.hint_info.hint_string),
        usage: info.usage.ord() as u32,
    }
}

/// # Safety
/// It is what [`property`] gave, and is not used again.
pub(super) unsafe fn free_property(info: &GDExtensionPropertyInfo) {
    unsafe {
        drop(Box::from_raw(info.name.cast::<StringName>()));
        drop(Box::from_raw(info.class_name.cast::<StringName>()));
        drop(Box::from_raw(info.hint_string.cast::<GString>()));
    }
}

pub(super) fn method(function: &Prototype) -> GDExtensionMethodInfo {
    let (arguments, argument_count) =
        lend_all(function.parameters.iter().map(|name| property(properties::untyped(name))));
    let (default_arguments, default_argument_count) =
        lend_all(function.parameters[function.required..].iter().map(|_| Variant::nil()));
    GDExtensionMethodInfo {
        name: lend(string_name(&function.name)),
        return_value: property(properties::untyped("")),
        flags: MethodFlags::NORMAL.ord() as u32,
        id: 0,
        argument_count,
        arguments,
        default_argument_count,
        // Godot reads variants here, though its header says pointers to them.
        default_arguments: default_arguments.cast(),
    }
}

/// # Safety
/// It is what [`method`] gave, and is not used again.
pub(super) unsafe fn free_method(info: &GDExtensionMethodInfo) {
    unsafe {
        drop(Box::from_raw(info.name.cast::<StringName>()));
        free_property(&info.return_value);
        take_all(info.arguments, info.argument_count).iter().for_each(|argument| free_property(argument));
        drop(take_all(info.default_arguments.cast::<Variant>(), info.default_argument_count));
    }
}
