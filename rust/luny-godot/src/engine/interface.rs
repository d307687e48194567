//! Godot's C interface, as gdext is given it.
//!
//! gdext binds every method of every class as it loads, and gives up at the first that is missing. An export template
//! may be built without some modules, so gdext gets a stand-in for each such method. Calling one is an error message.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_char, c_void};
use std::mem::transmute_copy;
use std::ptr;
use std::sync::OnceLock;

use godot::classes::Engine;
use godot::init::is_class_available;
use godot::prelude::*;
use godot::sys::{
    self, GDExtensionConstStringNamePtr as Name, GDExtensionInterfaceGetProcAddress as GetProcAddress,
    GDExtensionMethodBindPtr as MethodBind, GDExtensionObjectPtr as Receiver, interface_fn,
};

/// A call with arguments and a result that lie in place.
pub(super) type PointerCall =
    unsafe extern "C" fn(MethodBind, Receiver, *const sys::GDExtensionConstTypePtr, sys::GDExtensionTypePtr);
type VariantCall = unsafe extern "C" fn(
    MethodBind,
    Receiver,
    *const sys::GDExtensionConstVariantPtr,
    sys::GDExtensionInt,
    sys::GDExtensionUninitializedVariantPtr,
    *mut sys::GDExtensionCallError,
);

/// The method bind for what this build of Godot lacks. No object of Godot's has its address.
pub(super) const STAND_IN: MethodBind = ptr::dangling();
/// gdext then binds a method only to call it, and cannot be called while it does.
const HAS_LAZY_TABLES: bool = cfg!(all(target_family = "wasm", not(target_feature = "atomics")));

/// Godot's own versions of the functions that are replaced.
struct Originals {
    find: unsafe extern "C" fn(*const c_char) -> sys::GDExtensionInterfaceFunctionPtr,
    method_bind: unsafe extern "C" fn(Name, Name, sys::GDExtensionInt) -> MethodBind,
    pointer_call: PointerCall,
    variant_call: VariantCall,
    warn: unsafe extern "C" fn(*const c_char, *const c_char, *const c_char, i32, sys::GDExtensionBool),
}

static ORIGINALS: OnceLock<Originals> = OnceLock::new();

fn originals() -> &'static Originals {
    ORIGINALS.get().expect("only `adapt` hands out the replacements")
}

/// What to give gdext's entry point in place of Godot's `get_proc_address`.
///
/// # Safety
/// `original` is what Godot passed to the library's entry point.
pub unsafe fn adapt(original: GetProcAddress) -> GetProcAddress {
    let original = original?;
    // SAFETY: each field has the type that Godot's header gives that function.
    let originals = unsafe {
        Originals {
            find: original,
            method_bind: transmute_copy(&original(c"classdb_get_method_bind".as_ptr())?),
            pointer_call: transmute_copy(&original(c"object_method_bind_ptrcall".as_ptr())?),
            variant_call: transmute_copy(&original(c"object_method_bind_call".as_ptr())?),
            warn: transmute_copy(&original(c"print_warning".as_ptr())?),
        }
    };
    ORIGINALS.get_or_init(|| originals);
    Some(find)
}

/// The most direct function that can call `bind`.
pub(super) fn caller_of(bind: MethodBind) -> PointerCall {
    match ORIGINALS.get() {
        _ if bind == STAND_IN => pointer_call,
        Some(originals) => originals.pointer_call,
        // A game with an entry point of its own.
        None => interface_fn!(object_method_bind_ptrcall),
    }
}

unsafe extern "C" fn find(name: *const c_char) -> sys::GDExtensionInterfaceFunctionPtr {
    // SAFETY: the name is a C string, and each replacement has the signature of the original.
    unsafe {
        let replacement = match CStr::from_ptr(name).to_bytes() {
            b"classdb_get_method_bind" if !HAS_LAZY_TABLES => method_bind as *const c_void,
            b"object_method_bind_ptrcall" => pointer_call as *const c_void,
            b"object_method_bind_call" => variant_call as *const c_void,
            b"print_warning" => warn as *const c_void,
            _ => return (originals().find)(name),
        };
        transmute_copy(&replacement)
    }
}

unsafe extern "C" fn method_bind(class: Name, method: Name, hash: sys::GDExtensionInt) -> MethodBind {
    // SAFETY, twice: the names are the caller's.
    if unsafe { interface_fn!(classdb_get_class_tag)(class) }.is_null() {
        return STAND_IN;
    }
    let bind = quietly(|| unsafe { (originals().method_bind)(class, method, hash) });
    if bind.is_null() { STAND_IN } else { bind }
}

/// A class may lack single methods, as `Viewport` does without XR. Godot prints an error for each that is asked for.
fn quietly<T>(ask: impl FnOnce() -> T) -> T {
    if !is_class_available::<Engine>() {
        return ask();
    }
    let mut engine = Engine::singleton();
    let was_printing = engine.is_printing_error_messages();
    engine.set_print_error_messages(false);
    let answer = ask();
    engine.set_print_error_messages(was_printing);
    answer
}

#[cold]
fn report_missing() {
    tracing::error!("this build of Godot lacks a method that was called; its module has been left out");
}

unsafe extern "C" fn pointer_call(
    bind: MethodBind,
    object: Receiver,
    arguments: *const sys::GDExtensionConstTypePtr,
    result: sys::GDExtensionTypePtr,
) {
    if bind == STAND_IN {
        // The result keeps the default value that the caller has put there.
        return report_missing();
    }
    // SAFETY: the call is passed on as it came.
    unsafe { (originals().pointer_call)(bind, object, arguments, result) }
}

unsafe extern "C" fn variant_call(
    bind: MethodBind,
    object: Receiver,
    arguments: *const sys::GDExtensionConstVariantPtr,
    count: sys::GDExtensionInt,
    result: sys::GDExtensionUninitializedVariantPtr,
    fault: *mut sys::GDExtensionCallError,
) {
    // SAFETY: the call is passed on as it came, or its result is made null.
    unsafe {
        if bind == STAND_IN {
            report_missing();
            return interface_fn!(variant_new_nil)(result);
        }
        (originals().variant_call)(bind, object, arguments, count, result, fault);
    }
}

/// One library serves the editor and exported games, so the help pages in it are no mistake to warn about.
unsafe extern "C" fn warn(
    text: *const c_char,
    function: *const c_char,
    file: *const c_char,
    line: i32,
    notifies_editor: sys::GDExtensionBool,
) {
    // SAFETY: the text is a C string, and the call is passed on as it came.
    unsafe {
        if !CStr::from_ptr(text).to_string_lossy().contains("`register-docs` is enabled") {
            (originals().warn)(text, function, file, line, notifies_editor);
        }
    }
}
