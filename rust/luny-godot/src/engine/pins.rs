//! Keeps an object's address for as long as the object lives, since looking it up takes one of Godot's locks.
//!
//! An instance binding tells of the object's end, on whichever thread frees it, just after its id has lapsed.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicPtr, Ordering};

use godot::sys::{self, interface_fn};
use luny_core::ObjectId;
use parking_lot::Mutex;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::raw::{self, ObjectPointer};

/// The address of an object that is alive, or none.
#[derive(Default)]
pub(super) struct Pin(AtomicPtr<sys::__GdextObject>);

struct Bound {
    object: ObjectId,
    pin: NonNull<Pin>,
}

// SAFETY: a pin is atomic.
unsafe impl Send for Bound {}

/// By the object's address.
static BOUND: Mutex<FxHashMap<usize, Bound>> = Mutex::new(FxHashMap::with_hasher(FxBuildHasher));

static CALLBACKS: sys::GDExtensionInstanceBindingCallbacks = sys::GDExtensionInstanceBindingCallbacks {
    create_callback: Some(created),
    free_callback: Some(freed),
    reference_callback: None,
};

/// Tells this binding from those of other extensions.
fn token() -> *mut c_void {
    (&raw const BOUND).cast_mut().cast()
}

/// Godot takes a null for no binding.
extern "C" fn created(token: *mut c_void, _object: *mut c_void) -> *mut c_void {
    token
}

extern "C" fn freed(_token: *mut c_void, object: *mut c_void, _binding: *mut c_void) {
    let mut bound = BOUND.lock();
    if let Some(Bound { pin, .. }) = bound.remove(&object.addr()) {
        // SAFETY: the pin lasts until `unbind_all`, which waits for the lock. It may have passed to another object.
        let Pin(address) = unsafe { pin.as_ref() };
        _ = address.compare_exchange(object.cast(), ptr::null_mut(), Ordering::Relaxed, Ordering::Relaxed);
    }
}

impl Pin {
    #[inline(always)]
    pub fn get(&self) -> Option<ObjectPointer> {
        NonNull::new(self.0.load(Ordering::Relaxed))
    }

    /// An address must be taken back before its object is freed.
    pub fn set(&self, object: Option<ObjectPointer>) {
        self.0.store(object.map_or(ptr::null_mut(), NonNull::as_ptr), Ordering::Relaxed);
    }

    /// Like [`set`](Self::set), until Godot frees the object.
    ///
    /// # Safety
    /// The object is alive, and the pin stays where it is until [`unbind_all`].
    pub unsafe fn bind(&self, object: ObjectPointer) {
        BOUND.lock().insert(object.addr().get(), Bound { object: raw::object_id(object), pin: self.into() });
        // SAFETY: the callbacks are static. Godot adds no second binding for the same token.
        unsafe { interface_fn!(object_get_instance_binding)(object.as_ptr(), token(), &CALLBACKS) };
        self.set(Some(object));
    }
}

/// Takes every binding off its object, which may outlive the pins and this library.
pub(super) fn unbind_all() {
    let all = std::mem::take(&mut *BOUND.lock());
    for Bound { object, pin } in all.into_values() {
        // SAFETY: the pin is still there, and the object is alive.
        unsafe {
            pin.as_ref().set(None);
            if let Some(object) = raw::object_pointer(object) {
                interface_fn!(object_free_instance_binding)(object.as_ptr(), token());
            }
        }
    }
}
