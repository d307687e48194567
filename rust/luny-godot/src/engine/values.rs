//! Luny's values as Godot's variants, and back.

use std::any::Any;
use std::cell::{Cell, OnceCell};
use std::ffi::c_void;
use std::rc::Rc;
use std::sync::LazyLock;

use godot::prelude::*;
use luny_core::{Foreign, Function, Value};
use rustc_hash::FxHashMap;

use super::copies::Copier;
use super::handles::{self, vector2, vector3};
use super::plain::Plain;
pub(crate) use super::raw::type_name;
use super::{callables, raw, variants};

/// A number holds every integer up to this exactly. Larger ones, such as ids, pass through unchanged.
const LARGEST_EXACT: u64 = 1 << 53;

/// A variant that Luny has no type for.
#[derive(Clone)]
pub(super) struct EngineValue {
    pub kind: VariantType,
    pub plain: Option<Plain>,
    /// That of a plain value is made when it is first needed.
    variant: OnceCell<Variant>,
    /// How many collections a script has seen it to be inside of.
    pub level: Cell<usize>,
}

impl EngineValue {
    /// `variant` as it is, also if Luny has a type that is near to it.
    pub fn wrap(variant: Variant) -> Value {
        let kind = raw::variant_type(&variant);
        let plain = Plain::of(&variant, kind);
        Value::Foreign(Rc::new(Self { kind, plain, variant: variant.into(), level: Cell::new(0) }))
    }

    /// A [`Plain`] value that `write` leaves where it stays. `None` for another kind.
    #[inline(always)]
    pub fn written(kind: VariantType, write: impl FnOnce(*mut c_void)) -> Option<Value> {
        let mut value = Rc::new(Self { kind, plain: None, variant: OnceCell::new(), level: Cell::new(0) });
        write(Rc::get_mut(&mut value)?.plain.insert(Plain::zeroed(kind)?).address_mut());
        Some(Value::Foreign(value))
    }

    pub fn variant(&self) -> &Variant {
        self.variant.get_or_init(|| self.plain.map(Plain::to_variant).unwrap_or_default())
    }

    pub fn of(value: &dyn Foreign) -> Option<&Self> {
        (value as &dyn Any).downcast_ref()
    }

    pub fn in_value(value: &Value) -> Option<&Self> {
        if let Value::Foreign(value) = value { Self::of(value.as_ref()) } else { None }
    }

    pub fn variant_of(value: &dyn Foreign) -> Option<&Variant> {
        Self::of(value).map(Self::variant)
    }
}

/// `variant` as a script sees it. A reference-counted object stays alive for as long as the value.
pub(crate) fn from_variant(variant: &Variant) -> Value {
    let foreign = || EngineValue::wrap(variant.clone());
    variants::value_of(variant, |kind| match kind {
        VariantType::STRING | VariantType::STRING_NAME => from_string(&variant.stringify()),
        VariantType::CALLABLE => callables::function_of(&variant.to()).map_or_else(foreign, Value::from),
        _ => foreign(),
    })
}

pub(super) fn from_string(string: &GString) -> Value {
    string.chars().iter().collect::<String>().into()
}

/// `integer` as a number, if one holds it exactly.
#[inline(always)]
pub(super) fn exact(integer: i64) -> Option<f64> {
    (integer.unsigned_abs() <= LARGEST_EXACT).then_some(integer as f64)
}

#[inline]
pub(super) fn from_integer(number: i64) -> Value {
    exact(number).map_or_else(|| EngineValue::wrap(number.to_variant()), Value::Number)
}

/// `number` as an integer, if it is one.
pub(crate) fn whole(number: f64) -> Option<i64> {
    (number.fract() == 0.0 && number.abs() < i64::MAX as f64).then_some(number as i64)
}

/// `value` where Godot takes any type. A number is a float, and a freed object is null. A list or map is copied, and
/// one that cannot be is reported and is null.
pub(crate) fn to_variant(value: &Value) -> Variant {
    or_null(checked_variant(value))
}

/// Like [`to_variant`], where GDScript could take the copy of a list or map for the thing itself. It refuses changes.
pub(crate) fn to_read_only_variant(value: &Value) -> Variant {
    or_null(Copier::default().read_only().checked(value))
}

fn or_null(variant: Result<Variant, String>) -> Variant {
    variant.unwrap_or_else(|reason| {
        tracing::error!("a value is passed as null, because it {reason}");
        Variant::nil()
    })
}

/// Like [`to_variant`]. The error reads `would nest …` or `is a list or map that …`.
#[inline]
pub(super) fn checked_variant(value: &Value) -> Result<Variant, String> {
    if value.is_collection() { Copier::default().checked(value) } else { Ok(single_variant(value)) }
}

/// Like [`to_variant`], for a value that needs no further check.
#[inline]
pub(super) fn plain_variant(value: &Value) -> Option<Variant> {
    (!value.is_collection() && is_finite(value)).then(|| single_variant(value))
}

/// Like [`to_variant`], for what is neither a list nor a map.
pub(super) fn single_variant(value: &Value) -> Variant {
    match value {
        Value::Null | Value::List(_) | Value::Map(_) => Variant::nil(),
        Value::Bool(value) => value.to_variant(),
        Value::Number(number) => number.to_variant(),
        Value::Vector2(vector) => vector2(*vector).to_variant(),
        Value::Vector3(vector) => vector3(*vector).to_variant(),
        Value::Color(luny_core::Color([r, g, b, a])) => Color::from_rgba(*r, *g, *b, *a).to_variant(),
        Value::Object(object) => raw::object_pointer(*object).map(raw::object_variant).unwrap_or_default(),
        Value::Text(text) => handles::interned_string(text).to_variant(),
        Value::Foreign(foreign) => match EngineValue::variant_of(foreign.as_ref()) {
            Some(variant) => variant.clone(),
            None => {
                Function::of(value).map(|function| callables::of(function).to_variant()).unwrap_or_default()
            }
        },
    }
}

/// The type that Godot calls `name`.
pub(super) fn type_named(name: &str) -> Option<VariantType> {
    static TYPES: LazyLock<FxHashMap<String, VariantType>> = LazyLock::new(|| {
        (0..VariantType::MAX.ord()).map(VariantType::from_ord).map(|kind| (type_name(kind), kind)).collect()
    });
    TYPES.get(name).copied()
}

#[inline(always)]
pub(super) fn is_finite(value: &Value) -> bool {
    match value {
        // Most of Godot's floats have single precision, where a larger number is infinite.
        Value::Number(number) => (*number as f32).is_finite(),
        Value::Vector2(vector) => vector.is_finite(),
        Value::Vector3(vector) => vector.is_finite(),
        Value::Color(color) => color.0.iter().all(|part| part.is_finite()),
        Value::List(_) | Value::Map(_) => value.check_repeats().is_err() || are_finite(value),
        Value::Foreign(_) => !is_broken_transform(value),
        _ => true,
    }
}

#[inline(never)]
fn is_broken_transform(value: &Value) -> bool {
    EngineValue::in_value(value).and_then(|it| it.plain.as_ref()).is_some_and(Plain::is_broken_transform)
}

fn are_finite(value: &Value) -> bool {
    match value {
        Value::List(list) => list.items().iter().all(are_finite),
        Value::Map(map) => map.values().iter().all(are_finite),
        other => is_finite(other),
    }
}
