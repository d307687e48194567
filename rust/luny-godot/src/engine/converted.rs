//! Room for a small value in the form in which Godot takes or gives it.
#![allow(unsafe_code)]

use std::mem::transmute;
use std::ptr;

use glam::{IVec2, IVec3, Vec2, Vec3};
use godot::prelude::*;
use luny_core::{Color, Value};

use super::raw::ObjectPointer;
use super::values::from_integer;

/// Copied whole, since the caller would stall on one byte. They own nothing.
const BOOLS: &[Value; 2] = &[Value::Bool(false), Value::Bool(true)];

/// A type that a script has values for, and that owns nothing.
#[derive(Clone, Copy)]
pub(super) enum Small {
    Void,
    Bool,
    Int,
    Float,
    Vector2,
    Vector2i,
    Vector3,
    Vector3i,
    Color,
}

impl Small {
    pub fn of(kind: VariantType) -> Option<Self> {
        Some(match kind {
            VariantType::BOOL => Self::Bool,
            VariantType::INT => Self::Int,
            VariantType::FLOAT => Self::Float,
            VariantType::VECTOR2 => Self::Vector2,
            VariantType::VECTOR2I => Self::Vector2i,
            VariantType::VECTOR3 => Self::Vector3,
            VariantType::VECTOR3I => Self::Vector3i,
            VariantType::COLOR => Self::Color,
            _ => return None,
        })
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) union Converted {
    bool: bool,
    float: f64,
    vector2: Vec2,
    vector3: Vec3,
    halves: [u64; 2],
    pub int: i64,
    pub vector2i: IVec2,
    pub vector3i: IVec3,
    pub object: Option<ObjectPointer>,
}

impl Converted {
    pub const ZEROS: Self = Self { halves: [0; 2] };

    /// Hands the value to `give`. Each type has a call of its own, so that the value is made where it will stay.
    ///
    /// # Safety
    /// It started as [`ZEROS`](Self::ZEROS), and no other type has been written to it.
    #[inline(always)]
    pub unsafe fn give<T>(&self, kind: Small, give: impl FnOnce(Value) -> T) -> T {
        unsafe {
            match kind {
                Small::Void => give(Value::Null),
                Small::Bool => give(ptr::read(&BOOLS[usize::from(self.bool)])),
                Small::Int if i32::try_from(self.int).is_ok() => give(Value::Number(self.int as f64)),
                Small::Int => give(from_integer(self.int)),
                Small::Float => give(Value::Number(self.float)),
                Small::Vector2 => give(Value::Vector2(self.vector2)),
                Small::Vector2i => give(Value::Vector2(self.vector2i.as_vec2())),
                Small::Vector3 => give(Value::Vector3(self.vector3)),
                Small::Vector3i => give(Value::Vector3(self.vector3i.as_vec3())),
                // Godot may have written it in halves, and one wide read of those would stall.
                Small::Color => {
                    let [[r, g], [b, a]] = [0, 1]
                        .map(|half| ptr::read_volatile(&self.halves[half]))
                        .map(|half| transmute::<u64, [f32; 2]>(half));
                    give(Value::Color(Color([r, g, b, a])))
                }
            }
        }
    }
}
