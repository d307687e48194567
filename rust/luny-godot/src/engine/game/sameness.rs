//! Whether a property has the value that its scene gives it.

use godot::prelude::*;

use crate::engine::raw;

pub(super) fn is_null(value: &Variant) -> bool {
    match raw::variant_type(value) {
        VariantType::NIL => true,
        VariantType::OBJECT => value.object_id_unchecked().is_none_or(|id| !id.lookup_validity()),
        _ => false,
    }
}

/// Each instance of a scene gets a copy of such a resource.
pub(super) fn is_local(value: &Variant) -> bool {
    value.try_to::<Gd<Resource>>().is_ok_and(|resource| resource.is_local_to_scene())
}

pub(super) fn is_same(value: &Variant, expected: &Variant) -> bool {
    match (raw::variant_type(value), raw::variant_type(expected)) {
        (VariantType::OBJECT, VariantType::OBJECT) => {
            value.object_id_unchecked() == expected.object_id_unchecked()
                || is_local(value) && is_local(expected)
        }
        (VariantType::NIL | VariantType::OBJECT, _) | (_, VariantType::NIL | VariantType::OBJECT) => {
            is_null(value) && is_null(expected)
        }
        // A scene's text has fewer digits than the property.
        (VariantType::FLOAT, VariantType::FLOAT) => {
            let (value, expected) = (value.to::<f64>(), expected.to::<f64>());
            value == expected || value == f64::from(expected as f32)
        }
        _ => value == expected,
    }
}
