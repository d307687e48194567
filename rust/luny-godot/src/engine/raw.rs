//! Variant operations that report a failure where gdext's own would panic, print or hide it.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::ptr::NonNull;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicPtr, Ordering};

use godot::builtin::{AnyArray, AnyDictionary};
use godot::global::type_string;
use godot::meta::GodotType;
use godot::meta::conv::RawPtr;
use godot::prelude::*;
use godot::sys::{self, GodotFfi, interface_fn};
use luny_core::ObjectId;
use luny_core::engine::EngineError;
use smallvec::SmallVec;

pub(crate) type ObjectPointer = NonNull<sys::__GdextObject>;

/// The address of an object that is alive now.
#[inline]
pub(crate) fn object_pointer(object: ObjectId) -> Option<ObjectPointer> {
    // SAFETY: Godot answers any id, with null for one that names no object.
    NonNull::new(unsafe { interface_fn!(object_get_instance_from_id)(object.0) })
}

/// The null that a virtual method gives in place of a script instance.
pub(crate) fn no_instance() -> RawPtr<*mut c_void> {
    // SAFETY: Godot tests for it.
    unsafe { RawPtr::null() }
}

/// The id of an object that is alive now.
#[inline]
pub(crate) fn object_id(object: ObjectPointer) -> ObjectId {
    // SAFETY: the object is alive.
    ObjectId(unsafe { interface_fn!(object_get_instance_id)(object.as_ptr()) })
}

/// The ids of the objects in an array, without a copy of each item.
pub(super) fn object_ids(objects: &VarArray) -> impl Iterator<Item = ObjectId> {
    // SAFETY: the index is within the array, and Godot answers for a variant of any type.
    let id = |index| unsafe {
        let item = interface_fn!(array_operator_index_const)(objects.sys(), index as i64);
        ObjectId(interface_fn!(variant_get_object_instance_id)(item))
    };
    (0..objects.len()).map(id)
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

/// What `text` has been interned as, if that is a `T`.
#[inline(always)]
pub(super) fn interned<T: std::any::Any>(text: &luny_core::Text) -> Option<&T> {
    // SAFETY: it is given only if it is a `T`.
    text.interned_as::<T>().map(|stored| unsafe { &*std::ptr::from_ref(stored).cast() })
}

/// Godot's name for a type.
pub(crate) fn type_name(kind: VariantType) -> String {
    type_string(kind.ord().into()).to_string()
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

#[inline(always)]
pub(super) fn addresses_of(variants: &[Variant]) -> SmallVec<[sys::GDExtensionConstVariantPtr; 4]> {
    // Collecting them is a call that is several times as slow.
    let mut addresses = SmallVec::new();
    variants.iter().for_each(|variant| addresses.push(variant.var_sys()));
    addresses
}

/// Calls a method. A release build of Godot does not count the arguments of its own classes' methods.
pub(crate) fn call(
    receiver: &Variant,
    method: &StringName,
    arguments: &[Variant],
) -> Result<Variant, CallFault> {
    // The call may change its receiver in place, so it gets one of its own.
    let mut receiver = receiver.clone();
    // SAFETY: every pointer outlives the call, which initializes the result even when it fails.
    unsafe {
        with_variants(arguments, |arguments, result, fault| {
            let (name, count) = (method.string_sys(), arguments.len() as i64);
            interface_fn!(variant_call)(
                receiver.var_sys_mut(),
                name,
                arguments.as_ptr(),
                count,
                result,
                fault,
            );
        })
    }
}

/// Like [`call`], for a live object. It asks the object's script first, and then its class.
#[inline]
pub(super) fn call_object(
    object: ObjectPointer,
    method: &StringName,
    arguments: &[Variant],
) -> Result<Variant, CallFault> {
    let pointers = addresses_of(arguments);
    let mut result = MaybeUninit::uninit();
    // SAFETY: every pointer outlives the call, which initializes the result.
    unsafe {
        let outcome = call_object_into(object, method, &pointers, &mut result);
        let result = result.assume_init();
        outcome.map(|()| result)
    }
}

/// Initializes `result`, even when the call fails.
///
/// # Safety
/// Every argument points to a variant.
#[inline(always)]
pub(super) unsafe fn call_object_into(
    object: ObjectPointer,
    method: &StringName,
    arguments: &[sys::GDExtensionConstVariantPtr],
    result: &mut MaybeUninit<Variant>,
) -> Result<(), CallFault> {
    let (mut fault, count) = (sys::default_call_error(), arguments.len() as i64);
    // SAFETY: the object is alive, and every pointer outlives the call.
    unsafe {
        interface_fn!(object_call_script_method)(
            object.as_ptr(),
            method.string_sys(),
            arguments.as_ptr(),
            count,
            result.as_mut_ptr().cast(),
            &mut fault,
        );
    }
    if fault.error == sys::GDEXTENSION_CALL_OK { Ok(()) } else { Err(CallFault(fault)) }
}

/// Unlike gdext's, it is inlined, and calls a freed object an object.
#[inline(always)]
pub(super) fn variant_type(variant: &Variant) -> VariantType {
    // SAFETY: the variant outlives the call.
    VariantType::from_sys(unsafe { interface_fn!(variant_get_type)(variant.var_sys()) })
}

/// Whether a live object has a script that defines `method`.
#[inline(always)]
pub(super) fn has_script_method(object: ObjectPointer, method: &StringName) -> bool {
    // SAFETY: the object is alive, and the name outlives the call.
    unsafe { interface_fn!(object_has_script_method)(object.as_ptr(), method.string_sys()) != 0 }
}

/// A live object as a variant.
#[inline(always)]
pub(crate) fn object_variant(mut object: ObjectPointer) -> Variant {
    // SAFETY: Godot takes the address of the pointer, and initializes the result.
    unsafe {
        Variant::new_with_var_uninit(|result| {
            sys::builtin_fn!(object_to_variant)(result, (&raw mut object).cast())
        })
    }
}

/// A number that only arrays with the very same items share. An empty one has none.
pub(super) fn address_of_items(array: &AnyArray) -> Option<usize> {
    // SAFETY: Godot gives null for an index that is out of range.
    Some(unsafe { interface_fn!(array_operator_index_const)(array.sys(), 0) }.addr())
        .filter(|address| *address != 0)
}

/// Like [`address_of_items`], for a dictionary.
pub(super) fn address_of_entries(dictionary: &AnyDictionary) -> Option<usize> {
    let key = dictionary.keys_shared().next().filter(|key| dictionary.contains_key(key))?;
    // SAFETY: the dictionary has the key.
    Some(unsafe { interface_fn!(dictionary_operator_index_const)(dictionary.sys(), key.var_sys()) }.addr())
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
pub(crate) fn get_named(owner: &Variant, name: &StringName) -> Option<Variant> {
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

/// Runs one of Godot's calls that take variants.
///
/// # Safety
/// `call` initializes the result that it is given, also when it fails.
unsafe fn with_variants(
    arguments: &[Variant],
    call: impl FnOnce(
        &[sys::GDExtensionConstVariantPtr],
        sys::GDExtensionUninitializedVariantPtr,
        &mut sys::GDExtensionCallError,
    ),
) -> Result<Variant, CallFault> {
    let pointers = addresses_of(arguments);
    let mut fault = sys::default_call_error();
    let result = unsafe { Variant::new_with_var_uninit(|result| call(&pointers, result, &mut fault)) };
    if fault.error == sys::GDEXTENSION_CALL_OK { Ok(result) } else { Err(CallFault(fault)) }
}

/// A value of a built-in type, made by the first constructor that takes `arguments`.
pub(super) fn construct(kind: VariantType, arguments: &[Variant]) -> Result<Variant, CallFault> {
    // SAFETY: as in `call`.
    unsafe {
        with_variants(arguments, |arguments, result, fault| {
            interface_fn!(variant_construct)(
                kind.sys(),
                result,
                arguments.as_ptr(),
                arguments.len() as i32,
                fault,
            );
        })
    }
}

/// Calls a static method of a built-in type.
pub(super) fn call_static(
    kind: VariantType,
    method: &StringName,
    arguments: &[Variant],
) -> Result<Variant, CallFault> {
    // SAFETY: as in `call`.
    unsafe {
        with_variants(arguments, |arguments, result, fault| {
            let (name, count) = (method.string_sys(), arguments.len() as i64);
            interface_fn!(variant_call_static)(kind.sys(), name, arguments.as_ptr(), count, result, fault);
        })
    }
}

pub(super) fn has_method(receiver: &Variant, method: &StringName) -> bool {
    // SAFETY: both outlive the call.
    unsafe { interface_fn!(variant_has_method)(receiver.var_sys(), method.string_sys()) != 0 }
}

/// Sets `owner[key]`, and returns whether it took the value.
pub(super) fn set(owner: &mut Variant, key: &Variant, value: &Variant) -> bool {
    let mut is_valid = 0;
    // SAFETY: every pointer outlives the call.
    unsafe { interface_fn!(variant_set)(owner.var_sys_mut(), key.var_sys(), value.var_sys(), &mut is_valid) };
    is_valid != 0
}

/// The error is Godot's reason, or null if it has no such operator for these types.
pub(super) fn evaluate(
    operator: VariantOperator,
    left: &Variant,
    right: &Variant,
) -> Result<Variant, Variant> {
    let mut is_valid = 0;
    // SAFETY: as in `call`.
    let result = unsafe {
        Variant::new_with_var_uninit(|result| {
            let operator = operator.ord() as sys::GDExtensionVariantOperator;
            interface_fn!(variant_evaluate)(operator, left.var_sys(), right.var_sys(), result, &mut is_valid);
        })
    };
    if is_valid != 0 { Ok(result) } else { Err(result) }
}
