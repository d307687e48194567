//! A script's value as the type that a property or a parameter is declared with.

use std::cell::OnceCell;

use godot::classes::{ClassDb, ResourceLoader, Script};
use godot::global::type_convert;
use godot::prelude::*;
use luny_core::{ObjectId, Value};

use super::binds::Class;
use super::values::{checked_variant, is_finite, type_name, type_named, whole};
use super::{handles, project, raw};

#[derive(Clone)]
pub(super) struct Declared {
    /// `NIL` takes anything.
    pub kind: VariantType,
    /// For an object, the classes of which it must be one. Empty for any.
    pub classes: Vec<String>,
    /// For a typed array, the type of its items. For a typed dictionary, those of its keys and values.
    pub items: Vec<Declared>,
    in_table: OnceCell<Vec<Class>>,
}

impl Declared {
    pub fn of_kind(kind: VariantType) -> Self {
        Self::new(kind, Vec::new(), Vec::new())
    }

    pub fn of_class(class: &str) -> Self {
        Self::new(VariantType::OBJECT, vec![class.to_owned()], Vec::new())
    }

    pub fn new(kind: VariantType, classes: Vec<String>, items: Vec<Self>) -> Self {
        Self { kind, classes, items, in_table: OnceCell::new() }
    }

    /// A type as the class table writes it.
    pub fn in_table(name: &str) -> Self {
        match name.split_once(':') {
            Some((_, class)) => Self::of_class(class),
            None => Self::of_kind(type_named(name).unwrap_or(VariantType::NIL)),
        }
    }

    /// `value` as this type, unless it has an infinity or a NaN. The error reads `must be a float, not a string`.
    pub fn convert(&self, value: &Value) -> Result<Variant, String> {
        if !is_finite(value) {
            return Err(format!("must be finite, not {value}"));
        }
        self.convert_any(value)
    }

    /// Like [`convert`](Self::convert), where any float will do.
    pub fn convert_any(&self, value: &Value) -> Result<Variant, String> {
        match (self.kind, value) {
            (VariantType::INT, Value::Number(number)) if number.abs() < u32::MAX.into() => {
                return Ok((*number as i64).to_variant());
            }
            (VariantType::STRING_NAME, Value::Text(text)) => return Ok(handles::name(text).to_variant()),
            (VariantType::NODE_PATH, Value::Text(text)) => return Ok(handles::node_path(text).to_variant()),
            (VariantType::OBJECT, _) if value.as_object().is_some_and(|id| self.plainly_admits(id)) => {
                return checked_variant(value);
            }
            _ => {}
        }
        let variant = checked_variant(value)?;
        if value.is_collection()
            && let Some(typed) = self.typed_copy(value)
        {
            return typed;
        }
        let refusal = |found: String| format!("must be {}, not {found}", self.describe());
        let fits = match (variant.get_type(), self.kind) {
            (_, VariantType::NIL) => return Ok(variant),
            (VariantType::OBJECT, VariantType::OBJECT) => {
                return match variant.try_to::<Gd<Object>>() {
                    Ok(object) if !self.admits(&object) => Err(refusal(handles::describe(&object))),
                    _ => Ok(variant),
                };
            }
            (from, to) if from == to => return Ok(variant),
            (VariantType::NIL, VariantType::OBJECT) => return Ok(variant),
            (VariantType::NIL, to) => is_numeric(to),
            (VariantType::FLOAT, VariantType::INT) if whole(variant.to::<f64>().trunc()).is_none() => {
                return Err(refusal(value.to_string()));
            }
            (VariantType::STRING, VariantType::COLOR) => Color::from_string(&variant.stringify()).is_some(),
            (VariantType::FLOAT, VariantType::COLOR) => match whole(variant.to()) {
                Some(code) => return Ok(type_convert(&code.to_variant(), self.kind.ord().into())),
                None => false,
            },
            (from, to) => raw::converts(from, to),
        };
        if fits {
            Ok(type_convert(&variant, self.kind.ord().into()))
        } else {
            Err(refusal(value.type_name()))
        }
    }

    /// Whether it is of one of the classes, as far as the class table has those.
    fn plainly_admits(&self, object: ObjectId) -> bool {
        let in_table = || self.classes.iter().filter_map(|name| Class::in_table(name)).collect();
        let is_of = |object| self.in_table.get_or_init(in_table).iter().any(|class| class.includes(object));
        self.classes.is_empty() || raw::object_pointer(object).is_some_and(is_of)
    }

    fn admits(&self, object: &Gd<Object>) -> bool {
        let is_of =
            |class: &String| object.is_class(class) || project::is_of_class(object, &class.as_str().into());
        self.classes.is_empty() || self.classes.iter().any(is_of)
    }

    /// A list or map as a typed or packed collection, if this is one.
    fn typed_copy(&self, value: &Value) -> Option<Result<Variant, String>> {
        let packed = packed_item(self.kind).map(Self::of_kind);
        let items = if packed.is_some() { packed.as_slice() } else { &self.items };
        let untyped = match (value, items) {
            (Value::List(list), [item]) => list
                .iter()
                .map(|value| item.convert_any(&value))
                .collect::<Result<VarArray, _>>()
                .map(|it| it.to_variant()),
            (Value::Map(map), [keys, values]) => {
                let entry =
                    |(key, value): &(Value, Value)| Ok((keys.convert_any(key)?, values.convert_any(value)?));
                let entries = map.entries().iter().map(entry).collect::<Result<Vec<_>, String>>();
                entries.map(|entries| {
                    let mut dictionary = VarDictionary::new();
                    entries.iter().for_each(|(key, value)| dictionary.set(key, value));
                    dictionary.to_variant()
                })
            }
            _ => return None,
        };
        let types = self.items.iter().flat_map(Self::as_item_type);
        let made = untyped.ok().and_then(|untyped| {
            raw::construct(self.kind, &[untyped].into_iter().chain(types).collect::<Vec<_>>()).ok()
        });
        let names: Vec<_> = items.iter().map(Self::name).collect();
        Some(made.ok_or_else(|| format!("must be {} of {}", self.describe(), names.join(" and "))))
    }

    /// The type, the class and the script that Godot's constructors of typed collections take.
    fn as_item_type(&self) -> [Variant; 3] {
        let class = self.classes.first().map_or("", String::as_str);
        let of_script = (!class.is_empty() && !ClassDb::singleton().class_exists(class))
            .then(|| project::script_class(class));
        // What declares the collection has loaded the script.
        let script =
            of_script.flatten().and_then(|class| ResourceLoader::singleton().get_cached_ref(&class.path));
        let script = script.and_then(|script| script.try_cast::<Script>().ok());
        let class = script.as_ref().map_or(class.into(), |script| script.get_instance_base_type());
        [self.kind.ord().to_variant(), class.to_variant(), script.to_variant()]
    }

    fn name(&self) -> String {
        match self.kind {
            VariantType::NIL => "Variant".to_owned(),
            kind if self.classes.is_empty() => type_name(kind),
            _ => self.classes.join(" or "),
        }
    }

    fn describe(&self) -> String {
        let name = self.name();
        let article = if name.starts_with(['A', 'E', 'I', 'O', 'i']) { "an" } else { "a" };
        format!("{article} {name}")
    }
}

/// The type of a packed array's items.
pub(super) fn packed_item(kind: VariantType) -> Option<VariantType> {
    use VariantType as Type;
    Some(match kind {
        Type::PACKED_BYTE_ARRAY | Type::PACKED_INT32_ARRAY | Type::PACKED_INT64_ARRAY => Type::INT,
        Type::PACKED_FLOAT32_ARRAY | Type::PACKED_FLOAT64_ARRAY => Type::FLOAT,
        Type::PACKED_STRING_ARRAY => Type::STRING,
        Type::PACKED_VECTOR2_ARRAY => Type::VECTOR2,
        Type::PACKED_VECTOR3_ARRAY => Type::VECTOR3,
        Type::PACKED_VECTOR4_ARRAY => Type::VECTOR4,
        Type::PACKED_COLOR_ARRAY => Type::COLOR,
        _ => return None,
    })
}

fn is_numeric(kind: VariantType) -> bool {
    use VariantType as Type;
    matches!(kind, Type::INT | Type::FLOAT | Type::VECTOR2 | Type::VECTOR2I | Type::VECTOR3 | Type::VECTOR3I)
}
