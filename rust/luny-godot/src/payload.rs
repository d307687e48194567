//! A parameter of any type that can be left out.
#![allow(unsafe_code)]

use godot::meta::GodotImmutable;
use godot::meta::conv::ByValue;
use godot::meta::shape::GodotShape;
use godot::prelude::*;

/// The value of an event. gdext refuses a default for a plain `Variant`, which might be a shared collection.
#[derive(Clone, Debug, Default)]
pub(crate) struct Payload(pub Variant);

// SAFETY: the only default is null, which nothing can change.
unsafe impl GodotImmutable for Payload {}

impl GodotConvert for Payload {
    type Via = Variant;

    fn godot_shape() -> GodotShape {
        Variant::godot_shape()
    }
}

impl ToGodot for Payload {
    type Pass = ByValue;

    fn to_godot(&self) -> Variant {
        self.0.clone()
    }
}

impl FromGodot for Payload {
    fn try_from_godot(variant: Variant) -> Result<Self, ConvertError> {
        Ok(Self(variant))
    }
}
