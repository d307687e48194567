//! `is`, `in`, and the types that a script writes down.

use luny_core::engine::Presence;
use luny_core::{Function, Text, Value};
use luny_script::ir::operators::is_missing;
use luny_script::{Effects, Expr, Fault, FromValue, Origin, Role, Run, ShortCut};

use crate::lists;

/// A type by Godot's name, as far as Luny's own values can have it.
enum Type {
    Any,
    Bool,
    Float,
    Int,
    Text,
    Vector2 { is_whole: bool },
    Vector3 { is_whole: bool },
    Color,
    Array,
    Dictionary,
    Other,
}

struct Test {
    kind: Type,
    name: Text,
}

impl Test {
    fn new(name: &str) -> Self {
        let kind = match name {
            "Variant" => Type::Any,
            "bool" => Type::Bool,
            "float" => Type::Float,
            "int" => Type::Int,
            "String" | "StringName" => Type::Text,
            "Vector2" | "Vector2i" => Type::Vector2 { is_whole: name.ends_with('i') },
            "Vector3" | "Vector3i" => Type::Vector3 { is_whole: name.ends_with('i') },
            "Color" => Type::Color,
            "Array" => Type::Array,
            "Dictionary" => Type::Dictionary,
            _ => Type::Other,
        };
        Self { kind, name: name.into() }
    }

    #[inline(always)]
    fn holds(&self, run: &Run, value: &Value) -> bool {
        match (&self.kind, value) {
            (Type::Float, Value::Number(_)) | (Type::Any, _) => true,
            (Type::Int, Value::Number(number)) => *number as i64 as f64 == *number,
            (Type::Vector2 { is_whole }, Value::Vector2(vector)) => !is_whole || vector.trunc() == *vector,
            (Type::Vector3 { is_whole }, Value::Vector3(vector)) => !is_whole || vector.trunc() == *vector,
            (Type::Bool, Value::Bool(_))
            | (Type::Text, Value::Text(_))
            | (Type::Color, Value::Color(_))
            | (Type::Array, Value::List(_))
            | (Type::Dictionary, Value::Map(_)) => true,
            (_, Value::Object(_) | Value::Foreign(_)) => self.asks_engine(run, value),
            _ => false,
        }
    }

    fn asks_engine(&self, run: &Run, value: &Value) -> bool {
        if Function::of(value).is_some() {
            return *self.name == *"Callable";
        }
        let is_gone = |object| run.engine().presence(object) == Presence::Gone;
        !value.as_object().is_some_and(is_gone) && run.engine().is_of_type(value, &self.name)
    }
}

/// `value is type_name`.
pub fn is_of_type(value: impl Into<Expr>, type_name: &str) -> Expr {
    let type_name = type_name.to_owned();
    Expr::native(Effects::Reads, [value.into()], move |linker| {
        linker.uses(Role::Tests, Origin::text(&type_name));
        let test = Test::new(&type_name);
        move |run, value: Value| Ok(test.holds(run, &value))
    })
}

/// `value`, or an error if it is not of the type that `subject` is declared with. A class also takes a missing object.
pub fn checked(value: impl Into<Expr>, type_name: &str, is_class: bool, subject: &str) -> Expr {
    let (value, type_name, subject) = (value.into(), type_name.to_owned(), subject.to_owned());
    let origin = if is_class { Origin::Declared(type_name.as_str().into()) } else { value.origin() };
    Expr::native(Effects::Reads, [value], move |_| {
        let (test, subject) = (Test::new(&type_name), subject.clone());
        move |run, value: Value| {
            if test.holds(run, &value) || is_class && is_missing(&value, Some(run.engine())) {
                return Ok(value);
            }
            Err(mismatch(run, &subject, &test.name, &value))
        }
    })
    .with_origin(origin)
}

#[cold]
fn mismatch(run: &Run, subject: &str, type_name: &str, value: &Value) -> Fault {
    let found = match value {
        Value::Number(_) if type_name == "int" => value.to_string(),
        Value::Object(node) => format!("\"{}\"", run.engine().name(*node).unwrap_or_default()),
        _ => value.type_name(),
    };
    Fault::new(format!("{subject} must be of type {type_name}, but this is {found}"))
}

/// `item in whole`: an item of a list, a key of a map, a part of a string or a member of an object.
pub fn is_within(item: impl Into<Expr>, whole: impl Into<Expr>) -> Expr {
    let item = item.into();
    let name = item.literal().map(|_| item.clone());
    let test = Expr::native(Effects::Reads, [item, whole.into().only_read()], |_| {
        let has = Text::from("has");
        move |run, (item, whole): (Value, Value)| match (whole.as_object(), &whole) {
            (Some(object), _) => {
                let name = Text::from_value(&item)?;
                let is_variable = || luny_script::VariableOf::new(&name).exists(run, object);
                Ok(run.engine().has_member(object, &name) || run.has_function(object, &name) || is_variable())
            }
            (None, Value::Foreign(collection)) if collection.count().is_some() => {
                Ok(collection.call(&has, &[item])? == Value::Bool(true))
            }
            (None, Value::Text(text)) => {
                run.spend_bytes(text.len())?;
                let part = Text::from_value(&item)?;
                // As in GDScript, where nothing contains the empty string.
                Ok(!part.is_empty() && text.contains(part.as_str()))
            }
            _ => lists::contains(run, &whole, &item),
        }
    })
    .with_short_cut(ShortCut::In);
    if let Some(name) = name { test.using(Role::Tests, &name) } else { test }
}
