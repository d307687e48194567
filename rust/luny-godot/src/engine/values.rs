//! Luny's values as Godot's variants, and back.

use std::rc::Rc;

use godot::global::{type_convert, type_string};
use godot::prelude::*;
use luny_core::Value;

use super::foreign::EngineValue;
use super::handles::{self, vec2, vec3, vector2, vector3};
use super::raw;

/// A number holds every integer up to this exactly. Larger ones, such as ids, pass through unchanged.
const LARGEST_EXACT: u64 = 1 << 53;

/// `variant` as a script sees it. A reference-counted object stays alive for as long as the value.
pub(crate) fn from_variant(variant: &Variant) -> Value {
    let foreign = || Value::Foreign(Rc::new(EngineValue(variant.clone())));
    match variant.get_type() {
        VariantType::NIL => Value::Null,
        VariantType::BOOL => Value::Bool(variant.to()),
        VariantType::INT => match variant.to::<i64>() {
            number if number.unsigned_abs() <= LARGEST_EXACT => Value::Number(number as f64),
            _ => foreign(),
        },
        VariantType::FLOAT => Value::Number(variant.to()),
        VariantType::STRING | VariantType::STRING_NAME => variant.stringify().to_string().into(),
        VariantType::VECTOR2 => vec2(variant.to()).into(),
        VariantType::VECTOR2I => vec2(variant.to::<Vector2i>().to_vector2()).into(),
        VariantType::VECTOR3 => vec3(variant.to()).into(),
        VariantType::VECTOR3I => vec3(variant.to::<Vector3i>().to_vector3()).into(),
        VariantType::COLOR => {
            let Color { r, g, b, a } = variant.to();
            luny_core::Color([r, g, b, a]).into()
        }
        VariantType::OBJECT => match variant.object_id_unchecked() {
            None => Value::Null,
            Some(id) if id.is_ref_counted() => foreign(),
            Some(id) => handles::from_instance_id(id).into(),
        },
        _ => foreign(),
    }
}

/// `value` where Godot takes any type. A number is a float, and a freed object is null.
pub(crate) fn to_variant(value: &Value) -> Variant {
    match value {
        Value::Null => Variant::nil(),
        Value::Bool(value) => value.to_variant(),
        Value::Number(number) => number.to_variant(),
        Value::Vector2(vector) => vector2(*vector).to_variant(),
        Value::Vector3(vector) => vector3(*vector).to_variant(),
        Value::Color(luny_core::Color([r, g, b, a])) => Color::from_rgba(*r, *g, *b, *a).to_variant(),
        Value::Object(object) => handles::get::<Object>(*object).to_variant(),
        Value::Text(text) => handles::string(text).to_variant(),
        Value::List(items) => items.iter().map(to_variant).collect::<VarArray>().to_variant(),
        Value::Foreign(value) => EngineValue::variant_of(value.as_ref()).cloned().unwrap_or_default(),
    }
}

/// The type that a property or a parameter is declared with.
#[derive(Clone)]
pub(super) struct Declared {
    /// `NIL` takes anything.
    pub kind: VariantType,
    /// For an object, the engine classes of which it must be one. Empty for any.
    pub classes: Vec<String>,
    /// For a typed array, the type of its items.
    pub item: Option<Box<Declared>>,
}

impl Declared {
    pub fn of_kind(kind: VariantType) -> Self {
        Self { kind, classes: Vec::new(), item: None }
    }

    /// `value` as this type. The error reads `must be a float, not a string`.
    pub fn convert(&self, value: &Value) -> Result<Variant, String> {
        if !is_finite(value) {
            return Err(format!("must be finite, not {value}"));
        }
        if let (Some(item), Value::List(items)) = (&self.item, value) {
            let items: Result<Vec<_>, _> = items.iter().map(|value| item.convert(value)).collect();
            let refusal = |_| format!("must be an Array of {}", item.name());
            let class = item.classes.first().map(StringName::from).unwrap_or_default();
            return Ok(raw::typed_array(item.kind, &class, &items.map_err(refusal)?));
        }
        let variant = to_variant(value);
        let refusal = |found: String| format!("must be {}, not {found}", self.describe());
        let fits = match (variant.get_type(), self.kind) {
            (_, VariantType::NIL) => return Ok(variant),
            (VariantType::OBJECT, VariantType::OBJECT) => {
                return match variant.try_to::<Gd<Object>>() {
                    Ok(object)
                        if !self.classes.is_empty()
                            && !self.classes.iter().any(|class| object.is_class(class)) =>
                    {
                        Err(refusal(handles::describe(&object)))
                    }
                    _ => Ok(variant),
                };
            }
            (from, to) if from == to => return Ok(variant),
            (VariantType::NIL, VariantType::OBJECT) => return Ok(variant),
            (VariantType::NIL, to) => is_numeric(to),
            (VariantType::STRING, VariantType::COLOR) => Color::from_string(&variant.stringify()).is_some(),
            (from, to) => raw::converts(from, to),
        };
        if fits {
            Ok(type_convert(&variant, self.kind.ord().into()))
        } else {
            Err(refusal(value.type_name()))
        }
    }

    fn name(&self) -> String {
        if self.classes.is_empty() { type_name(self.kind) } else { self.classes.join(" or ") }
    }

    fn describe(&self) -> String {
        let name = self.name();
        let article = if name.starts_with(['A', 'E', 'I', 'O', 'i']) { "an" } else { "a" };
        format!("{article} {name}")
    }
}

/// Godot's name for a type.
pub(crate) fn type_name(kind: VariantType) -> String {
    type_string(kind.ord().into()).to_string()
}

/// The type that Godot calls `name`.
pub(super) fn type_named(name: &str) -> Option<VariantType> {
    (0..VariantType::MAX.ord()).map(VariantType::from_ord).find(|kind| type_name(*kind) == name)
}

fn is_numeric(kind: VariantType) -> bool {
    use VariantType as Kind;
    matches!(kind, Kind::INT | Kind::FLOAT | Kind::VECTOR2 | Kind::VECTOR2I | Kind::VECTOR3 | Kind::VECTOR3I)
}

fn is_finite(value: &Value) -> bool {
    match value {
        // Most of Godot's floats have single precision, where a larger number is infinite.
        Value::Number(number) => (*number as f32).is_finite(),
        Value::Vector2(vector) => vector.is_finite(),
        Value::Vector3(vector) => vector.is_finite(),
        Value::Color(color) => color.0.iter().all(|part| part.is_finite()),
        Value::List(items) => items.iter().all(is_finite),
        _ => true,
    }
}
