//! How values go into and come out of a call through an address.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::ptr;

use glam::{Vec2, Vec3};
use godot::prelude::*;
use godot::sys::{self, GodotFfi, interface_fn};
use luny_core::Value;

use crate::engine::converted::{Converted, Small};
use crate::engine::plain::Plain;
use crate::engine::values::{EngineValue, from_string, from_variant, type_named};
use crate::engine::{handles, raw};

pub(super) type Address = *const c_void;

/// Room for a value's integer form.
pub(super) type Spare = MaybeUninit<Converted>;

/// A larger component has no integer form.
const LARGEST_COMPONENT: f32 = 2e9;

/// How a value of one type is passed.
#[derive(Clone, Copy)]
pub(super) struct Passing {
    /// `NIL` for a variant of any type.
    pub kind: VariantType,
    small: Option<Small>,
    contents: sys::GDExtensionVariantGetInternalPtrFunc,
}

impl Passing {
    /// `None` for an object, whose pointer needs more care.
    pub fn of(type_name: &str) -> Option<Self> {
        if matches!(type_name, "Variant" | "void") {
            return Some(Self { kind: VariantType::NIL, small: None, contents: None });
        }
        let kind =
            type_named(type_name).filter(|kind| ![VariantType::OBJECT, VariantType::NIL].contains(kind))?;
        Self::of_kind(kind)
    }

    pub fn of_kind(kind: VariantType) -> Option<Self> {
        // SAFETY: Godot has a getter for every type but that of null.
        Some(Self {
            kind,
            small: Small::of(kind),
            contents: Some(unsafe { interface_fn!(variant_get_ptr_internal_getter)(kind.sys()) }?),
        })
    }

    /// Where Godot finds the value of `variant`, if that has this type.
    #[inline]
    pub fn address_in(self, variant: &Variant) -> Option<Address> {
        match self.contents {
            None => Some(variant.var_sys().cast()),
            // SAFETY: the variant has the getter's type, and the getter only computes an address.
            Some(contents) => (variant.get_type() == self.kind)
                .then(|| unsafe { contents(variant.var_sys().cast_mut()) }.cast_const()),
        }
    }

    /// Where Godot finds `value`, if that is laid out as this type is. An integer is written to `spare`.
    #[inline(always)]
    pub fn address_of(&self, value: &Value, spare: &mut Spare) -> Option<Address> {
        match (self.kind, value) {
            (VariantType::FLOAT, Value::Number(number)) => Some(ptr::from_ref(number).cast()),
            (VariantType::VECTOR2, Value::Vector2(vector)) => Some(ptr::from_ref(vector).cast()),
            (VariantType::VECTOR3, Value::Vector3(vector)) => Some(ptr::from_ref(vector).cast()),
            _ => self.rarer_address_of(value, spare),
        }
    }

    #[inline(never)]
    fn rarer_address_of(&self, value: &Value, spare: &mut Spare) -> Option<Address> {
        let mut put = |integers| ptr::from_mut(spare.write(integers)).cast_const().cast();
        Some(match (self.kind, value) {
            (VariantType::INT, Value::Number(number)) if number.abs() < f64::from(u32::MAX) => {
                put(Converted { int: *number as i64 })
            }
            (VariantType::VECTOR2I, Value::Vector2(vector))
                if vector.abs().cmplt(Vec2::splat(LARGEST_COMPONENT)).all() =>
            {
                put(Converted { vector2i: vector.as_ivec2() })
            }
            (VariantType::VECTOR3I, Value::Vector3(vector))
                if vector.abs().cmplt(Vec3::splat(LARGEST_COMPONENT)).all() =>
            {
                put(Converted { vector3i: vector.as_ivec3() })
            }
            (VariantType::BOOL, Value::Bool(value)) => ptr::from_ref(value).cast(),
            (VariantType::COLOR, Value::Color(color)) => ptr::from_ref(color).cast(),
            (VariantType::STRING, Value::Text(text)) => handles::interned_string(text).sys().cast(),
            (kind, Value::Foreign(value)) if kind != VariantType::NIL => {
                let value = EngineValue::of(value.as_ref()).filter(|value| value.kind == kind)?;
                return value.plain.as_ref().map(Plain::address).or_else(|| self.address_in(value.variant()));
            }
            _ => return None,
        })
    }

    /// Hands `give` the value that `write` leaves at the address of one of this type.
    #[inline(always)]
    pub fn result<T>(
        &self,
        write: impl FnOnce(*mut c_void),
        give: impl FnOnce(Value) -> T,
        otherwise: impl FnOnce() -> T,
    ) -> T {
        let Some(small) = self.small else { return self.larger_result(write).map_or_else(otherwise, give) };
        let mut room = Converted::ZEROS;
        write((&raw mut room).cast());
        // SAFETY: Godot has written a value of this type.
        unsafe { room.give(small, give) }
    }

    #[inline(never)]
    fn larger_result(self, write: impl FnOnce(*mut c_void)) -> Option<Value> {
        Some(match self.kind {
            VariantType::STRING => {
                let mut string = GString::new();
                write(string.sys_mut().cast());
                from_string(&string)
            }
            kind if Plain::is_kind(kind) => return EngineValue::written(kind, write),
            kind => {
                let mut result =
                    if kind == VariantType::NIL { Variant::nil() } else { raw::construct(kind, &[]).ok()? };
                let whole = result.var_sys_mut();
                // SAFETY: the variant has the getter's type.
                write(self.contents.map_or(whole.cast(), |contents| unsafe { contents(whole) }));
                from_variant(&result)
            }
        })
    }
}
