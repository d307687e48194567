//! Cached binds that can skip looking their object up, which costs more than most of Godot's getters.
#![allow(unsafe_code)]

use std::cell::Cell;

use luny_core::ObjectId;

use crate::engine::binds::{Class, Method, Parameters, Passed};
use crate::engine::raw::{self, ObjectPointer};
use crate::engine::records::{ClassKey, Records};

/// An object that was alive when this was made. Use it before anything can run the game's code, unless it is a
/// singleton or Luny holds a reference to it.
#[derive(Clone, Copy)]
pub(super) struct Live {
    pub pointer: ObjectPointer,
    class: ClassKey,
}

impl Live {
    #[inline(always)]
    pub fn find(records: &Records, object: ObjectId) -> Option<Self> {
        records.find(object).map(|object| Self { pointer: object.pointer, class: object.class() })
    }

    /// An object that is kept for long. It counts as a class of its own.
    pub fn kept(object: ObjectId) -> Option<Self> {
        raw::object_pointer(object).map(|pointer| Self { pointer, class: ClassKey::new() })
    }
}

/// A class, with the latest one that was found to extend it.
pub(super) struct Base(Class, Cell<ClassKey>);

impl Base {
    pub fn of(class: &str) -> Self {
        Self(Class::of(class), Cell::default())
    }
}

/// What a method can be called on.
pub(super) trait Receiver: Copy {
    /// `None` for an object that has been freed or is of another class.
    fn as_a(self, base: &Base) -> Option<ObjectPointer>;
}

impl Receiver for ObjectId {
    #[inline(always)]
    fn as_a(self, Base(class, _): &Base) -> Option<ObjectPointer> {
        raw::object_pointer(self).filter(|object| class.includes(*object))
    }
}

impl Receiver for Live {
    #[inline(always)]
    fn as_a(self, Base(class, latest): &Base) -> Option<ObjectPointer> {
        if latest.get() != self.class {
            if !class.includes(self.pointer) {
                return None;
            }
            latest.set(self.class);
        }
        Some(self.pointer)
    }
}

/// A [`Method`] for either kind of receiver.
pub(super) struct Call<P, R = ()> {
    method: Method<P, R>,
    class: Base,
}

impl<P: Parameters, R: Passed> Call<P, R> {
    pub fn of(class: &str, name: &str) -> Self {
        Self { method: Method::of(class, name), class: Base::of(class) }
    }

    /// `None` if the object has been freed or is of another class.
    #[inline(always)]
    pub fn call(&self, receiver: impl Receiver, arguments: P::Arguments<'_>) -> Option<R> {
        let object = receiver.as_a(&self.class)?;
        // SAFETY: a receiver's object is alive, and its class has just been checked.
        Some(unsafe { self.method.call_on(object, arguments) })
    }
}
