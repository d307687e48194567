//! The script instance on Godot's C interface. gdext's own is slow, and ends the process if the node is freed during
//! a call.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::ptr::{self, NonNull};
use std::sync::Arc;

use godot::classes::notify::NodeNotification;
use godot::init::is_editor_hint;
use godot::meta::conv::RawPtr;
use godot::prelude::*;
use godot::sys::{
    self, GDExtensionBool as Bool, GDExtensionConstStringNamePtr as NamePointer,
    GDExtensionConstVariantPtr as VariantPointer, GDExtensionScriptInstanceDataPtr as Data, interface_fn,
};
use luny_core::{ObjectId, panics};
use smallvec::SmallVec;

use super::{Instance, lists};
use crate::engine::raw;
use crate::script::LANGUAGE;

/// One of Godot's values in an instance.
#[derive(Default)]
pub(super) struct Shared<T>(pub T);

// SAFETY: Godot counts references atomically, and whatever is changed lies behind a lock.
unsafe impl<T> Send for Shared<T> {}
unsafe impl<T> Sync for Shared<T> {}

static TABLE: sys::GDExtensionScriptInstanceInfo3 = sys::GDExtensionScriptInstanceInfo3 {
    set_func: Some(set),
    get_func: Some(get),
    set_fallback_func: Some(keep),
    get_fallback_func: Some(get_left_over),
    get_property_list_func: Some(list_properties),
    free_property_list_func: Some(free_properties),
    get_property_type_func: Some(property_type),
    property_can_revert_func: Some(can_revert),
    property_get_revert_func: Some(revert),
    get_method_list_func: Some(list_methods),
    free_method_list_func: Some(free_methods),
    has_method_func: Some(has_method),
    call_func: Some(call),
    notification_func: Some(notification),
    to_string_func: Some(to_string),
    get_owner_func: Some(owner),
    get_script_func: Some(script),
    get_language_func: Some(language),
    is_placeholder_func: Some(is_placeholder),
    free_func: Some(free),
    get_class_category_func: None,
    get_property_state_func: None,
    validate_property_func: None,
    get_method_argument_count_func: None,
    // The owner is a node.
    refcount_incremented_func: None,
    refcount_decremented_func: None,
};

fn address(object: ObjectId) -> sys::GDExtensionObjectPtr {
    raw::object_pointer(object).map_or(ptr::null_mut(), NonNull::as_ptr)
}

fn language_address() -> sys::GDExtensionObjectPtr {
    LANGUAGE.get().map_or(ptr::null_mut(), |language| address(language.object))
}

/// Godot's side of an instance. It holds one count until Godot frees it.
pub(super) fn give(instance: Arc<Instance>) -> RawPtr<*mut c_void> {
    // SAFETY: the table is static, and its functions take this kind of data.
    unsafe {
        RawPtr::new(
            interface_fn!(script_instance_create3)(&TABLE, Arc::into_raw(instance).cast_mut().cast()).cast(),
        )
    }
}

/// Frees the script instance of a live object, and gives it this one or none.
pub(super) fn replace(object: ObjectId, instance: Option<Arc<Instance>>) {
    let instance = instance.map_or(ptr::null_mut(), |instance| give(instance).ptr());
    // SAFETY: the object takes the instance over.
    unsafe { interface_fn!(object_set_script_instance)(address(object), instance.cast()) }
}

pub(super) fn instance_of(object: ObjectId) -> Option<Arc<Instance>> {
    // SAFETY: Godot takes null for either, and gives data only for an instance of this language.
    unsafe {
        let data = interface_fn!(object_get_script_instance)(address(object), language_address());
        (!data.is_null()).then(|| counted(data))
    }
}

/// The class of a live object.
pub(super) fn class_of(object: ObjectId) -> StringName {
    // SAFETY: Godot initializes the name of an object that is not null.
    unsafe {
        StringName::new_with_string_uninit(|name| {
            interface_fn!(object_get_class_name)(address(object), ptr::null_mut(), name);
        })
    }
}

// SAFETY, for all below: Godot passes the data that it was given, and valid pointers of the types in its header.

/// A count of its own, since a call may free the node.
unsafe fn counted(data: Data) -> Arc<Instance> {
    unsafe {
        Arc::increment_strong_count(data.cast::<Instance>());
        Arc::from_raw(data.cast::<Instance>())
    }
}

unsafe fn with<T: Default>(data: Data, work: impl FnOnce(&Instance) -> T) -> T {
    let instance = unsafe { counted(data) };
    panics::catch(|| work(&instance))
        .inspect_err(|panic| tracing::error!("a script instance panicked: {panic}"))
        .unwrap_or_default()
}

unsafe fn read<'a, T, Opaque>(pointer: *const Opaque) -> &'a T {
    unsafe { &*pointer.cast() }
}

/// Writes `value` over a variant, if there is one.
unsafe fn answer(result: sys::GDExtensionVariantPtr, value: Option<Variant>) -> Bool {
    value.map(|value| unsafe { *result.cast::<Variant>() = value }).is_some().into()
}

unsafe extern "C" fn set(data: Data, name: NamePointer, value: VariantPointer) -> Bool {
    unsafe { with(data, |it| it.set(read(name), read(value))) }.into()
}

unsafe extern "C" fn get(data: Data, name: NamePointer, result: sys::GDExtensionVariantPtr) -> Bool {
    unsafe { answer(result, with(data, |it| it.get(read(name)))) }
}

unsafe extern "C" fn keep(data: Data, name: NamePointer, value: VariantPointer) -> Bool {
    unsafe { with(data, |it| it.keep(read(name), read(value))) }.into()
}

unsafe extern "C" fn get_left_over(
    data: Data,
    name: NamePointer,
    result: sys::GDExtensionVariantPtr,
) -> Bool {
    unsafe { answer(result, with(data, |it| it.left_over(read(name)))) }
}

unsafe extern "C" fn can_revert(data: Data, name: NamePointer) -> Bool {
    unsafe { with(data, |it| it.left_over(read(name)).is_some()) }.into()
}

/// Null drops an override that is left over. Godot asks the script for the other defaults.
unsafe extern "C" fn revert(data: Data, name: NamePointer, result: sys::GDExtensionVariantPtr) -> Bool {
    unsafe { answer(result, with(data, |it| it.left_over(read(name)).map(|_| Variant::nil()))) }
}

unsafe extern "C" fn list_properties(data: Data, count: *mut u32) -> *const sys::GDExtensionPropertyInfo {
    let list;
    unsafe {
        (list, *count) = lists::lend_all(with(data, Instance::properties).into_iter().map(lists::property))
    };
    list
}

unsafe extern "C" fn free_properties(_: Data, list: *const sys::GDExtensionPropertyInfo, count: u32) {
    unsafe { lists::take_all(list, count).iter().for_each(|property| lists::free_property(property)) }
}

unsafe extern "C" fn property_type(
    data: Data,
    name: NamePointer,
    is_valid: *mut Bool,
) -> sys::GDExtensionVariantType {
    let name: &StringName = unsafe { read(name) };
    let found = unsafe {
        with(data, |it| it.properties().into_iter().find(|property| property.property_name == *name))
    };
    unsafe { *is_valid = found.is_some().into() };
    found.map_or(VariantType::NIL, |property| property.variant_type).sys()
}

unsafe extern "C" fn list_methods(data: Data, count: *mut u32) -> *const sys::GDExtensionMethodInfo {
    let methods: Vec<_> =
        unsafe { with(data, |it| it.members().listed_functions().map(lists::method).collect()) };
    let list;
    unsafe { (list, *count) = lists::lend_all(methods) };
    list
}

unsafe extern "C" fn free_methods(_: Data, list: *const sys::GDExtensionMethodInfo, count: u32) {
    unsafe { lists::take_all(list, count).iter().for_each(|method| lists::free_method(method)) }
}

unsafe extern "C" fn has_method(data: Data, name: NamePointer) -> Bool {
    unsafe { read::<Instance, _>(data).has_function(read(name)) }.into()
}

unsafe extern "C" fn call(
    data: Data,
    name: NamePointer,
    arguments: *const VariantPointer,
    count: sys::GDExtensionInt,
    result: sys::GDExtensionVariantPtr,
    error: *mut sys::GDExtensionCallError,
) {
    unsafe {
        let arguments = || {
            (0..count as usize).map(|index| read(*arguments.add(index))).collect::<SmallVec<[&Variant; 4]>>()
        };
        let is_called = if is_editor_hint() {
            answer(result, with(data, |it| it.answer_editor(read(name)))) != 0
        } else {
            has_method(data, name) != 0
                && answer(result, with(data, |it| it.call(read(name), &arguments()))) != 0
        };
        let outcome =
            if is_called { sys::GDEXTENSION_CALL_OK } else { sys::GDEXTENSION_CALL_ERROR_INVALID_METHOD };
        error.write(sys::GDExtensionCallError { error: outcome, argument: 0, expected: 0 });
    }
}

unsafe extern "C" fn notification(data: Data, what: i32, is_reversed: Bool) {
    if unsafe { read::<Instance, _>(data) }.is_host() {
        unsafe { with(data, |it| it.notify(NodeNotification::from(what), is_reversed != 0)) }
    }
}

unsafe extern "C" fn to_string(data: Data, is_valid: *mut Bool, text: sys::GDExtensionStringPtr) {
    unsafe {
        let own =
            with(data, |it| it.call_virtual(Some(&"_to_string".into()), &[])).filter(|own| !own.is_nil());
        *is_valid = own.map(|own| *text.cast::<GString>() = own.stringify()).is_some().into();
    }
}

unsafe extern "C" fn owner(data: Data) -> sys::GDExtensionObjectPtr {
    address(unsafe { read::<Instance, _>(data) }.owner)
}

unsafe extern "C" fn script(data: Data) -> sys::GDExtensionObjectPtr {
    let instance = unsafe { read::<Instance, _>(data) };
    let shown = crate::engine::handles::id_of(&instance.shown.0);
    if is_editor_hint() {
        crate::script::SHOWN_BY_BEHAVIOUR.set((!instance.is_host()).then_some(shown));
    }
    address(shown)
}

unsafe extern "C" fn language(_: Data) -> sys::GDExtensionScriptLanguagePtr {
    language_address().cast()
}

unsafe extern "C" fn is_placeholder(_: Data) -> Bool {
    is_editor_hint().into()
}

unsafe extern "C" fn free(data: Data) {
    unsafe {
        with(data, Instance::end);
        Arc::decrement_strong_count(data.cast::<Instance>());
    }
}
