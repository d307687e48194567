//! Godot's small value types, such as `Rect2` and `Basis`, kept as they are laid out and not as variants.
//!
//! Making and dropping a variant are calls into Godot, and for the larger types also take a lock.
#![allow(unsafe_code)]

use std::ffi::c_void;

use godot::prelude::*;
use godot::sys::interface_fn;

/// A value of a type that is only numbers. The largest, `Projection`, has sixteen.
#[derive(Clone, Copy)]
pub(super) struct Plain {
    kind: VariantType,
    numbers: [u32; 16],
}

impl Plain {
    pub fn is_kind(kind: VariantType) -> bool {
        use VariantType as T;
        matches!(
            kind,
            T::RECT2
                | T::RECT2I
                | T::TRANSFORM2D
                | T::VECTOR4
                | T::VECTOR4I
                | T::PLANE
                | T::QUATERNION
                | T::AABB
                | T::BASIS
                | T::TRANSFORM3D
                | T::PROJECTION
        )
    }

    /// All zeros, for Godot to write to. `None` for another kind.
    #[inline(always)]
    pub fn zeroed(kind: VariantType) -> Option<Self> {
        Self::is_kind(kind).then_some(Self { kind, numbers: [0; 16] })
    }

    pub fn address(&self) -> *const c_void {
        self.numbers.as_ptr().cast()
    }

    pub fn address_mut(&mut self) -> *mut c_void {
        self.numbers.as_mut_ptr().cast()
    }

    pub fn kind(&self) -> VariantType {
        self.kind
    }

    /// Whether it is a transform or a rotation with a NaN or an infinity. A box may well be endless.
    pub fn is_broken_transform(&self) -> bool {
        use VariantType as T;
        matches!(self.kind, T::TRANSFORM2D | T::TRANSFORM3D | T::BASIS | T::QUATERNION)
            && !self.numbers.iter().all(|bits| f32::from_bits(*bits).is_finite())
    }

    pub fn of(variant: &Variant, kind: VariantType) -> Option<Self> {
        let mut plain = Self::zeroed(kind)?;
        // SAFETY: Godot reads the variant as this kind, and there is room for that.
        unsafe {
            interface_fn!(get_variant_to_type_constructor)(kind.sys())?(
                plain.address_mut().cast(),
                variant.var_sys().cast_mut(),
            );
        }
        Some(plain)
    }

    pub fn to_variant(self) -> Variant {
        let mut variant = Variant::nil();
        // SAFETY: a null owns nothing, so it can be written over. Any bits are a value of such a kind.
        unsafe {
            if let Some(convert) = interface_fn!(get_variant_from_type_constructor)(self.kind.sys()) {
                convert(variant.var_sys_mut().cast(), self.address().cast_mut().cast());
            }
        }
        variant
    }
}
