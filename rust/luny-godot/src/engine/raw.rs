//! Variant operations that report a failure where gdext's own would panic, print or hide it.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicPtr, Ordering};

use godot::meta::GodotType;
use godot::prelude::*;
use godot::sys::{self, GodotFfi, interface_fn};
use luny_core::ObjectId;
use luny_core::engine::EngineError;
use smallvec::SmallVec;

use super::values::type_name;

pub(crate) type ObjectPointer = NonNull<sys::__GdextObject>;

/// The address of an object that is alive now.
#[inline]
pub(crate) fn object_pointer(object: ObjectId) -> Option<ObjectPointer> {
    // SAFETY: Godot answers any id, with null for one that names no object.
    NonNull::new(unsafe { interface_fn!(object_get_instance_from_id)(object.0) })
}

/// The node that is alive now under this id. gdext's own cast compares class names, which is slow.
pub(crate) fn node(object: ObjectId) -> Option<Gd<Node>> {
    static TAG: LazyLock<AtomicPtr<c_void>> = LazyLock::new(|| AtomicPtr::new(class_tag("Node")));
    // SAFETY: the object is alive and the cast checks its class. A node has no count of references to keep.
    unsafe {
        let node =
            interface_fn!(object_cast_to)(object_pointer(object)?.as_ptr(), TAG.load(Ordering::Relaxed));
        Gd::try_from_ffi(GodotFfi::new_from_sys(NonNull::new(node)?.as_ptr().cast())).ok()
    }
}

/// What Godot's casts know one of its own classes by.
pub(super) fn class_tag(class: &str) -> *mut c_void {
    // SAFETY: the name outlives the call.
    unsafe { interface_fn!(classdb_get_class_tag)(StringName::from(class).string_sys()) }
}

/// Why Godot did not make a call.
pub(crate) struct CallFault(sys::GDExtensionCallError);

impl CallFault {
    pub fn is_missing_method(&self) -> bool {
        self.0.error == sys::GDEXTENSION_CALL_ERROR_INVALID_METHOD
    }

    pub fn explain(&self, receiver: &str, method: &str, arguments: &[Variant]) -> EngineError {
        let sys::GDExtensionCallError { error, argument, expected } = self.0;
        EngineError::new(match error {
            sys::GDEXTENSION_CALL_ERROR_INVALID_METHOD => format!("{receiver} has no method \"{method}\""),
            sys::GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT => {
                let found = arguments.get(argument as usize).map_or(VariantType::NIL, Variant::get_type);
                let (found, expected) = (type_name(found), type_name(VariantType::from_ord(expected)));
                let reason = match found == expected {
                    true => format!("is the wrong kind of {found}"),
                    false => format!("must be of type {expected}, not {found}"),
                };
                format!("argument {} of \"{method}\" {reason}", argument + 1)
            }
            sys::GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS
            | sys::GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS => {
                let plural = if expected == 1 { "" } else { "s" };
                format!("\"{method}\" takes {expected} argument{plural}, not {}", arguments.len())
            }
            _ => format!("\"{method}\" cannot be called on {receiver}"),
        })
    }
}

/// Calls a method. A release build of Godot does not count the arguments of its own classes' methods.
pub(crate) fn call(
    receiver: &Variant,
    method: &StringName,
    arguments: &[Variant],
) -> Result<Variant, CallFault> {
    let pointers: SmallVec<[_; 4]> = arguments.iter().map(Variant::var_sys).collect();
    // The call may change its receiver in place, so it gets one of its own.
    let mut receiver = receiver.clone();
    let mut fault = sys::default_call_error();
    // SAFETY: every pointer outlives the call, which initializes the result even when it fails.
    let result = unsafe {
        Variant::new_with_var_uninit(|result| {
            let (receiver, count) = (receiver.var_sys_mut(), pointers.len() as i64);
            interface_fn!(variant_call)(
                receiver,
                method.string_sys(),
                pointers.as_ptr(),
                count,
                result,
                &mut fault,
            );
        })
    };
    if fault.error == sys::GDEXTENSION_CALL_OK { Ok(result) } else { Err(CallFault(fault)) }
}

/// `owner[key]`, if there is such a thing.
pub(super) fn get(owner: &Variant, key: &Variant) -> Option<Variant> {
    let mut is_valid = 0;
    // SAFETY: as in `call`.
    let value = unsafe {
        Variant::new_with_var_uninit(|value| {
            interface_fn!(variant_get)(owner.var_sys(), key.var_sys(), value, &mut is_valid);
        })
    };
    (is_valid != 0).then_some(value)
}

/// `owner.name`, if there is such a thing.
pub(super) fn get_named(owner: &Variant, name: &StringName) -> Option<Variant> {
    let mut is_valid = 0;
    // SAFETY: as in `call`.
    let value = unsafe {
        Variant::new_with_var_uninit(|value| {
            interface_fn!(variant_get_named)(owner.var_sys(), name.string_sys(), value, &mut is_valid);
        })
    };
    (is_valid != 0).then_some(value)
}

/// Sets `owner.name`, and returns whether it took the value.
pub(super) fn set_named(owner: &mut Variant, name: &StringName, value: &Variant) -> bool {
    let mut is_valid = 0;
    // SAFETY: every pointer outlives the call.
    unsafe {
        interface_fn!(variant_set_named)(
            owner.var_sys_mut(),
            name.string_sys(),
            value.var_sys(),
            &mut is_valid,
        )
    };
    is_valid != 0
}

/// Whether GDScript would pass a `from` for a `to`.
pub(super) fn converts(from: VariantType, to: VariantType) -> bool {
    // SAFETY: it only compares two numbers.
    unsafe { interface_fn!(variant_can_convert_strict)(from.sys(), to.sys()) != 0 }
}

/// A constant of a built-in type, such as `Vector2.UP`.
pub(super) fn constant(kind: VariantType, name: &StringName) -> Option<Variant> {
    // SAFETY: the name outlives the call, which initializes the result, as -1 for an unknown name.
    let value = unsafe {
        Variant::new_with_var_uninit(|value| {
            interface_fn!(variant_get_constant_value)(kind.sys(), name.string_sys(), value)
        })
    };
    Some(value).filter(|value| !value.is_nil() && *value != (-1).to_variant())
}

/// An array typed as `kind` and, for objects, `class`. Every one of `items` is of that type.
pub(super) fn typed_array(kind: VariantType, class: &StringName, items: &[Variant]) -> Variant {
    let (mut array, script) = (VarArray::new().upcast_any_array(), Variant::nil());
    // SAFETY: the array is new and empty, and an `AnyArray` promises nothing about its items' type.
    unsafe {
        interface_fn!(array_set_typed)(array.sys_mut(), kind.sys(), class.string_sys(), script.var_sys())
    };
    let array = array.to_variant();
    array.call("assign", vslice![items.iter().cloned().collect::<VarArray>()]);
    array
}
