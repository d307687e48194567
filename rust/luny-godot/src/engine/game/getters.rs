//! Reads the properties of Godot's classes through their getters' binds.
//!
//! A sprite has some forty stored properties and nearly all are unchanged, so most are compared without a variant.
#![allow(unsafe_code)]

use std::ffi::c_void;

use godot::prelude::*;

use crate::engine::api;
use crate::engine::binds::{Bind, Class};
use crate::engine::raw::ObjectPointer;

/// A small value as Godot lays it out, followed by zeros.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Words([u64; 2]);

fn pack(parts: [f32; 4]) -> Words {
    let word = |low: f32, high: f32| u64::from(low.to_bits()) | u64::from(high.to_bits()) << 32;
    Words([word(parts[0], parts[1]), word(parts[2], parts[3])])
}

const SMALL_TYPES: [&str; 7] = ["bool", "int", "float", "Vector2", "Vector3", "Color", "Rect2"];

pub(super) struct Getter {
    bind: Bind,
    class: Class,
    /// The argument of a getter that serves several properties.
    index: Option<i64>,
    result: &'static str,
    is_small: bool,
}

impl Getter {
    /// Of a property that `class` itself declares.
    pub fn of(class: &str, property: &str) -> Option<Self> {
        let api::PropertyInfo { getter, index, .. } = api::inherited_property(&[class], property)?;
        let getter = getter.filter(|getter| match &getter.parameters[..] {
            [] => index.is_none(),
            [only] => index.is_some() && only.type_name == "int",
            _ => false,
        })?;
        let (result, is_small) = (getter.result, SMALL_TYPES.contains(&getter.result));
        Some(Self { bind: Bind::of(&getter)?, class: Class::of(getter.class), index, result, is_small })
    }

    pub fn fits(&self, object: ObjectPointer) -> bool {
        self.class.includes(object)
    }

    /// What [`holds`](Self::holds) compares with. Other words than the property's only cost a slower comparison.
    pub fn words(&self, value: &Variant) -> Option<Words> {
        Some(match self.result {
            "bool" => Words([value.try_to::<bool>().ok()?.into(), 0]),
            "int" => Words([value.try_to::<i64>().ok()?.cast_unsigned(), 0]),
            "float" => Words([value.try_to_relaxed::<f64>().ok()?.to_bits(), 0]),
            "Vector2" => value.try_to().map(|Vector2 { x, y }| pack([x, y, 0.0, 0.0])).ok()?,
            "Vector3" => value.try_to().map(|Vector3 { x, y, z }| pack([x, y, z, 0.0])).ok()?,
            "Color" => value.try_to().map(|Color { r, g, b, a }| pack([r, g, b, a])).ok()?,
            "Rect2" => {
                value.try_to().map(|Rect2 { position: at, size }| pack([at.x, at.y, size.x, size.y])).ok()?
            }
            _ => return None,
        })
    }

    /// Whether the property has these words. `object` must be alive and [fit](Self::fits), as for [`get`](Self::get).
    #[inline]
    pub fn holds(&self, object: ObjectPointer, expected: Words) -> bool {
        if !self.is_small {
            return false;
        }
        let (index, mut result) = (self.index.unwrap_or_default(), Words::default());
        let arguments = [(&raw const index).cast::<c_void>()];
        // SAFETY: the getter takes at most this integer, and each of the small types has at most 16 bytes.
        unsafe { self.bind.call(object, arguments.as_ptr(), (&raw mut result.0).cast()) };
        result == expected
    }

    pub fn get(&self, object: ObjectPointer) -> Variant {
        // SAFETY: the caller has checked the object, and these are all the arguments.
        unsafe { self.bind.call_with_variants(object, self.index.map(|index| index.to_variant()).as_slice()) }
    }
}
