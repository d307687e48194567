//! A script's function as one of Godot's callables, and back.
//!
//! gdext's own custom callables either have no object, or are equal only to themselves. This one needs both: Godot
//! drops its connections with the behaviour's node, and `disconnect(f)` finds them.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::hash::BuildHasher;
use std::ptr;

use godot::init::is_main_thread;
use godot::prelude::*;
use godot::sys::{self, GodotFfi, interface_fn};
use luny_core::{Function, ObjectId, Value, panics};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::values::{from_variant, to_variant};
use super::{GodotEngine, handles, raw};

/// Its address marks these callables among all custom ones.
static TOKEN: u8 = 0;

/// What Godot holds. It may be used and freed on any thread.
#[derive(PartialEq, Hash)]
struct Held {
    behaviour: ObjectId,
    name: String,
}

fn token() -> *mut c_void {
    ptr::from_ref(&TOKEN).cast_mut().cast()
}

pub(super) fn of(function: &Function) -> Callable {
    let held = Box::new(Held { behaviour: function.behaviour, name: function.name.to_string() });
    let mut info = sys::GDExtensionCallableCustomInfo2 {
        callable_userdata: Box::into_raw(held).cast(),
        token: token(),
        object_id: function.behaviour.0,
        call_func: Some(call),
        is_valid_func: Some(is_valid),
        free_func: Some(free),
        hash_func: Some(hash),
        equal_func: Some(equal),
        less_than_func: None,
        to_string_func: Some(to_string),
        get_argument_count_func: None,
    };
    // SAFETY: Godot copies the table, and initializes the result.
    unsafe {
        Callable::new_with_uninit(|result| interface_fn!(callable_custom_create2)(result, &raw mut info))
    }
}

/// The function, if `callable` was made of one.
pub(super) fn function_of(callable: &Callable) -> Option<Function> {
    // SAFETY: Godot gives null unless the callable has this token, and then what it holds lives as long as it does.
    let held = unsafe {
        interface_fn!(callable_custom_get_userdata)(callable.sys(), token()).cast::<Held>().as_ref()
    }?;
    Some(Function { behaviour: held.behaviour, name: held.name.as_str().into() })
}

impl Held {
    fn call(&self, arguments: &[&Variant]) -> Result<Variant, String> {
        if !is_main_thread() {
            return Err("it was called on another thread than the main one; use call_deferred".to_owned());
        }
        let Some(engine) = GodotEngine::current() else { return Ok(Variant::nil()) };
        let behaviour = engine.hosts.id_of(self.behaviour).and_then(|id| engine.hosts.behaviour(id));
        let Some(behaviour) = behaviour else { return Ok(Variant::nil()) };
        let values: SmallVec<[Value; 4]> = arguments.iter().copied().map(from_variant).collect();
        Ok(to_variant(&engine.closed(|| engine.notified(|| behaviour.call_back(&self.name, &values)))?))
    }
}

// SAFETY, for all below: Godot passes the `Held` that it was given, and frees it last.
unsafe fn held<'a>(data: *mut c_void) -> &'a Held {
    unsafe { &*data.cast() }
}

unsafe extern "C" fn call(
    data: *mut c_void,
    arguments: *const sys::GDExtensionConstVariantPtr,
    count: sys::GDExtensionInt,
    result: sys::GDExtensionVariantPtr,
    error: *mut sys::GDExtensionCallError,
) {
    // The function may drop the last callable that stands for it.
    let Held { behaviour, name } = unsafe { held(data) };
    let function = Held { behaviour: *behaviour, name: name.clone() };
    let argument = |index| unsafe { &*arguments.add(index).read().cast::<Variant>() };
    let arguments: SmallVec<[&Variant; 4]> = (0..count as usize).map(argument).collect();
    let outcome = panics::catch(|| function.call(&arguments)).flatten();
    let value = outcome.unwrap_or_else(|reason| {
        tracing::error!("the function \"{}\" cannot run: {reason}", function.name);
        Variant::nil()
    });
    unsafe {
        *result.cast::<Variant>() = value;
        (*error).error = sys::GDEXTENSION_CALL_OK;
    }
}

unsafe extern "C" fn is_valid(data: *mut c_void) -> sys::GDExtensionBool {
    raw::object_pointer(unsafe { held(data) }.behaviour).is_some().into()
}

unsafe extern "C" fn free(data: *mut c_void) {
    drop(unsafe { Box::from_raw(data.cast::<Held>()) });
}

unsafe extern "C" fn hash(data: *mut c_void) -> u32 {
    FxBuildHasher.hash_one(unsafe { held(data) }) as u32
}

unsafe extern "C" fn equal(one: *mut c_void, other: *mut c_void) -> sys::GDExtensionBool {
    unsafe { held(one) == held(other) }.into()
}

unsafe extern "C" fn to_string(
    data: *mut c_void,
    is_valid: *mut sys::GDExtensionBool,
    text: sys::GDExtensionStringPtr,
) {
    unsafe {
        *text.cast::<GString>() = handles::string(&held(data).name);
        *is_valid = 1;
    }
}
