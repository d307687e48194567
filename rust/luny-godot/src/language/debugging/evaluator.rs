//! A script instance that only names its owner, which Godot's debugger takes for `self`. Without one the Evaluator
//! resumes the game, and a `LunyBehaviour`'s host has none of Luny's.
#![allow(unsafe_code)]

use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::ptr::{self, NonNull};

use godot::meta::conv::RawPtr;
use godot::prelude::*;
use godot::sys::{self, interface_fn};
use luny_core::ObjectId;

use crate::engine::handles::id_of;
use crate::engine::raw;

thread_local! {
    static OWNER: Cell<Option<ObjectId>> = const { Cell::new(None) };
    /// Godot frees an instance only with an object that has it.
    static KEEPER: RefCell<Option<Gd<RefCounted>>> = const { RefCell::new(None) };
}

static TABLE: sys::GDExtensionScriptInstanceInfo3 = sys::GDExtensionScriptInstanceInfo3 {
    get_owner_func: Some(owner),
    refcount_decremented_func: Some(may_be_freed),
    // SAFETY: every field is an optional function, and Godot tests for those that it calls on such an object.
    ..unsafe { std::mem::zeroed() }
};

fn address(object: Option<ObjectId>) -> sys::GDExtensionObjectPtr {
    object.and_then(raw::object_pointer).map_or(ptr::null_mut(), NonNull::as_ptr)
}

extern "C" fn owner(_: sys::GDExtensionScriptInstanceDataPtr) -> sys::GDExtensionObjectPtr {
    address(OWNER.get())
}

extern "C" fn may_be_freed(_: sys::GDExtensionScriptInstanceDataPtr) -> sys::GDExtensionBool {
    true.into()
}

/// It lasts until the next is lent, or until [`release`].
pub(super) fn lend(owner: Option<ObjectId>) -> RawPtr<*mut c_void> {
    let keeper = RefCounted::new_gd();
    OWNER.set(owner);
    // SAFETY: the table is static and reads no data, and the keeper is alive and takes the instance over.
    let instance = unsafe {
        let instance = interface_fn!(script_instance_create3)(&TABLE, ptr::null_mut());
        interface_fn!(object_set_script_instance)(address(Some(id_of(&keeper))), instance.cast());
        RawPtr::new(instance.cast())
    };
    drop(KEEPER.replace(Some(keeper)));
    instance
}

pub(super) fn is_lent() -> bool {
    KEEPER.with_borrow(Option::is_some)
}

pub(super) fn release() {
    drop(KEEPER.take());
}
