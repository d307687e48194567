//! Calls to Godot's own methods through cached method binds, which cost a tenth of a call through `Gd`.
//!
//! Godot checks nothing in such a call. A [`Method`] compares its signature with the class table when it is made.
//! A pointer to an object is used at once and then fetched again, because the game's code can free the object.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ptr;

use glam::{IVec2, IVec3, Vec2, Vec3};
use godot::classes::ClassDb;
use godot::prelude::*;
use godot::sys::{self, GodotFfi, interface_fn};
use luny_core::ObjectId;

use super::api::{self, MethodInfo};
use super::interface::{self, PointerCall, STAND_IN};
use super::raw::{self, ObjectPointer};
use super::stalls;

/// One of Godot's own classes.
#[derive(Clone, Copy)]
pub(crate) struct Class {
    tag: *mut c_void,
    cast: unsafe extern "C" fn(sys::GDExtensionConstObjectPtr, *mut c_void) -> sys::GDExtensionObjectPtr,
}

impl Class {
    /// No object belongs to a class that this build of Godot lacks.
    pub fn of(name: &str) -> Self {
        Self { tag: raw::class_tag(name), cast: interface_fn!(object_cast_to) }
    }

    /// `None` for another name. An extension's class has the tag of the class that it extends.
    pub fn in_table(name: &str) -> Option<Self> {
        api::ancestry(name).first().map(|name| Self::of(name)).filter(|class| !class.tag.is_null())
    }

    /// Whether a live object is of this class or of one that extends it.
    #[inline(always)]
    pub fn includes(self, object: ObjectPointer) -> bool {
        // SAFETY: the object is alive, and Godot only compares the tag.
        !unsafe { (self.cast)(object.as_ptr(), self.tag) }.is_null()
    }
}

/// A method bind, with no types.
#[derive(Clone, Copy)]
pub(super) struct Bind {
    bind: sys::GDExtensionMethodBindPtr,
    call: PointerCall,
}

impl Bind {
    /// `None` for a method that takes only variants, and for one that this build of Godot lacks.
    pub fn of(method: &MethodInfo) -> Option<Self> {
        Self::for_variants(method).filter(|_| !method.is_vararg)
    }

    /// Like [`of`](Self::of), for [`call_with_variants`](Self::call_with_variants) alone.
    pub fn for_variants(method: &MethodInfo) -> Option<Self> {
        let (class, name) = (StringName::from(method.class), StringName::from(method.name));
        if !ClassDb::singleton().class_has_method(&class, &name) {
            return None;
        }
        // SAFETY: the names outlive the call.
        let bind = unsafe {
            interface_fn!(classdb_get_method_bind)(class.string_sys(), name.string_sys(), method.hash)
        };
        (!bind.is_null() && bind != STAND_IN).then(|| Self::new(bind))
    }

    fn new(bind: sys::GDExtensionMethodBindPtr) -> Self {
        Self { bind, call: interface::caller_of(bind) }
    }

    /// # Safety
    /// `object` is alive and of the method's class. There is an argument of the right type for every parameter,
    /// and `result` points to a value of the result's type.
    #[inline(always)]
    pub unsafe fn call(self, object: ObjectPointer, arguments: *const *const c_void, result: *mut c_void) {
        unsafe { (self.call)(self.bind, object.as_ptr(), arguments.cast(), result.cast()) }
    }

    /// # Safety
    /// `object` is alive and of the method's class, which takes just these arguments.
    pub unsafe fn call_with_variants(self, object: ObjectPointer, arguments: &[Variant]) -> Variant {
        let mut result = MaybeUninit::uninit();
        unsafe {
            self.call_into(object, &raw::addresses_of(arguments), &mut result);
            result.assume_init()
        }
    }

    /// Like [`call_with_variants`](Self::call_with_variants), with their addresses. It initializes `result`.
    #[inline(always)]
    pub unsafe fn call_into(
        self,
        object: ObjectPointer,
        arguments: &[sys::GDExtensionConstVariantPtr],
        result: &mut MaybeUninit<Variant>,
    ) {
        let (count, result) = (arguments.len() as i64, result.as_mut_ptr().cast());
        let mut fault = sys::default_call_error();
        unsafe {
            interface_fn!(object_method_bind_call)(
                self.bind,
                object.as_ptr(),
                arguments.as_ptr(),
                count,
                result,
                &mut fault,
            )
        }
    }
}

/// A Rust type that Godot reads or writes in place.
///
/// # Safety
/// At its addresses lies what Godot expects for every type that it fits.
pub(crate) unsafe trait Passed {
    /// Whether it stands for a type of the class table.
    fn fits(type_name: &str, is_result: bool) -> bool;

    /// What a result is written over.
    fn empty() -> Self;

    #[inline(always)]
    fn address(&self) -> *const c_void {
        ptr::from_ref(self).cast()
    }

    #[inline(always)]
    fn result_address(&mut self) -> *mut c_void {
        ptr::from_mut(self).cast()
    }

    /// A result that Godot has just written.
    #[inline(always)]
    fn reread(self) -> Self
    where
        Self: Sized,
    {
        self
    }
}

// SAFETY: glam lays it out as Godot does.
unsafe impl Passed for Vec3 {
    fn fits(type_name: &str, _is_result: bool) -> bool {
        type_name == "Vector3"
    }

    #[inline(always)]
    fn empty() -> Self {
        Self::ZERO
    }

    /// Godot writes X and Y together, and the compiler would read Y and Z together, which stalls the processor.
    #[inline(always)]
    fn reread(self) -> Self {
        stalls::reread_solid(&self)
    }
}

macro_rules! passed {
    ($($rust:ty: $godot:literal = $empty:expr,)* ; $($wrapper:ty: $wrapped:literal,)*) => {
        // SAFETY: Godot passes every integer and float in 64 bits, and glam and gdext lay the rest out as it does.
        $(unsafe impl Passed for $rust {
            fn fits(type_name: &str, _is_result: bool) -> bool {
                type_name == $godot
            }

            #[inline(always)]
            fn empty() -> Self {
                $empty
            }
        })*

        // SAFETY: gdext says where in its wrapper Godot's value is.
        $(unsafe impl Passed for $wrapper {
            fn fits(type_name: &str, _is_result: bool) -> bool {
                type_name == $wrapped
            }

            fn empty() -> Self {
                Self::default()
            }

            fn address(&self) -> *const c_void {
                self.sys().cast()
            }

            fn result_address(&mut self) -> *mut c_void {
                self.sys_mut().cast()
            }
        })*
    };
}

passed! {
    (): "void" = (),
    bool: "bool" = false,
    i64: "int" = 0,
    f64: "float" = 0.0,
    Vec2: "Vector2" = Vec2::ZERO,
    Vector2: "Vector2" = Vector2::ZERO,
    Vector3: "Vector3" = Vector3::ZERO,
    IVec2: "Vector2i" = IVec2::ZERO,
    IVec3: "Vector3i" = IVec3::ZERO,
    luny_core::Color: "Color" = luny_core::Color([0.0; 4]),
    Transform2D: "Transform2D" = Transform2D::IDENTITY,
    Transform3D: "Transform3D" = Transform3D::IDENTITY,
    Rid: "RID" = Rid::Invalid,
    ;
    GString: "String",
    StringName: "StringName",
    NodePath: "NodePath",
    Variant: "Variant",
    VarArray: "Array",
    Array<Rid>: "Array",
    Array<i64>: "Array",
    VarDictionary: "Dictionary",
}

// SAFETY: an object is passed as its address. Only a node is sure to come back without a reference to give up.
unsafe impl Passed for Option<ObjectPointer> {
    fn fits(type_name: &str, is_result: bool) -> bool {
        type_name.starts_with("node:") || !is_result && type_name.starts_with("object:")
    }

    #[inline(always)]
    fn empty() -> Self {
        None
    }
}

/// The parameters of a [`Method`], as a tuple.
pub(crate) trait Parameters {
    /// A reference to each, so that a name or a path is not copied for a call.
    type Arguments<'a>
    where
        Self: 'a;

    fn fit(method: &MethodInfo) -> bool;

    fn with_addresses(arguments: Self::Arguments<'_>, call: impl FnOnce(&[*const c_void]));
}

macro_rules! parameters {
    ($(($($parameter:ident $index:tt),*))*) => {$(
        impl<$($parameter: Passed),*> Parameters for ($($parameter,)*) {
            type Arguments<'a> = ($(&'a $parameter,)*) where Self: 'a;

            fn fit(method: &MethodInfo) -> bool {
                let tests: &[fn(&str, bool) -> bool] = &[$($parameter::fits),*];
                tests.len() == method.parameters.len()
                    && tests.iter().zip(&method.parameters).all(|(fits, it)| fits(it.type_name, false))
            }

            #[inline(always)]
            fn with_addresses(_arguments: Self::Arguments<'_>, call: impl FnOnce(&[*const c_void])) {
                call(&[$(_arguments.$index.address()),*]);
            }
        }
    )*};
}

parameters!(() (A 0) (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));

/// A method that Luny itself calls, with the parameters `P` and the result `R`.
pub(crate) struct Method<P, R = ()> {
    bind: Bind,
    class: Class,
    signature: PhantomData<fn(P) -> R>,
}

impl<P: Parameters, R: Passed> Method<P, R> {
    /// The method that `class` itself declares. `P` includes the parameters that have defaults.
    /// If this build of Godot lacks it, a call is an error message with an empty result.
    ///
    /// # Panics
    /// If the class table has no such method, or gives it another signature.
    pub fn of(class: &str, name: &str) -> Self {
        let method = api::method(class, name).filter(|method| P::fit(method) && R::fits(method.result, true));
        let method = method.unwrap_or_else(|| panic!("Godot has no {class}.{name} with that signature"));
        let bind = Bind::of(&method).unwrap_or_else(|| Bind::new(STAND_IN));
        Self { bind, class: Class::of(class), signature: PhantomData }
    }

    /// `None` if the object has been freed or is of another class.
    #[inline]
    pub fn call(&self, object: ObjectId, arguments: P::Arguments<'_>) -> Option<R> {
        let object = raw::object_pointer(object).filter(|object| self.class.includes(*object))?;
        // SAFETY: both have just been checked.
        Some(unsafe { self.call_on(object, arguments) })
    }

    /// # Safety
    /// `object` is alive and of the method's class.
    #[inline(always)]
    pub unsafe fn call_on(&self, object: ObjectPointer, arguments: P::Arguments<'_>) -> R {
        let mut result = R::empty();
        unsafe { self.call_into(object, arguments, &mut result) };
        result.reread()
    }

    /// # Safety
    /// As for [`call_on`](Self::call_on).
    #[inline(always)]
    pub unsafe fn call_into(&self, object: ObjectPointer, arguments: P::Arguments<'_>, result: &mut R) {
        // SAFETY: `of` checked the signature.
        P::with_addresses(arguments, |arguments| unsafe {
            self.bind.call(object, arguments.as_ptr(), result.result_address());
        });
    }
}
