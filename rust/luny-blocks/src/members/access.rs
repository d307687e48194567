//! `owner[key]` and `owner.Call(method)`, for an object or any other value.

use luny_core::engine::EngineError;
use luny_core::{ObjectId, Text, Value};
use luny_script::{
    Action, Effects, Expr, Fault, FromValue, Literal, Outcome, Place, Run, ShortCut, VariableOf,
};

use super::MemberBlocks;
use crate::lists;

/// What has members or items.
#[derive(Clone)]
#[repr(u64)]
enum Owner {
    Object(ObjectId),
    Other(Value),
}

/// The name of a member, or the number of an item.
#[derive(Clone)]
#[repr(u64)]
enum Key {
    Name(Text),
    Index(f64),
    Other(Value),
}

/// A constant name that a native keeps for itself, to spare the clone at each use. As an argument it is for dumps.
#[derive(Clone)]
struct Kept;

impl FromValue for Kept {
    fn from_value(_name: &Value) -> Outcome<Self> {
        Ok(Self)
    }
}

impl FromValue for Owner {
    #[inline(always)]
    fn from_usual(value: &Value) -> Option<Self> {
        if let Value::Object(object) = value { Some(Self::Object(*object)) } else { None }
    }

    fn from_value(value: &Value) -> Outcome<Self> {
        Ok(Self::from_usual(value).unwrap_or_else(|| Self::Other(value.clone())))
    }
}

impl Owner {
    /// A reference-counted object is among the other values, which keeps it alive.
    #[inline(always)]
    fn object(&self) -> Option<ObjectId> {
        match self {
            Self::Object(object) => Some(*object),
            Self::Other(value) => value.as_object(),
        }
    }

    fn to_value(&self) -> Value {
        match self {
            Self::Object(object) => (*object).into(),
            Self::Other(value) => value.clone(),
        }
    }
}

impl FromValue for Key {
    #[inline(always)]
    fn from_usual(value: &Value) -> Option<Self> {
        value.as_number().map(Self::Index)
    }

    fn from_value(value: &Value) -> Outcome<Self> {
        Ok(match value {
            Value::Text(name) => Self::Name(name.clone()),
            _ => Self::from_usual(value).unwrap_or_else(|| Self::Other(value.clone())),
        })
    }
}

impl Key {
    #[inline(always)]
    fn name(&self) -> Outcome<&Text> {
        if let Self::Name(name) = self {
            Ok(name)
        } else {
            Err(Fault::expected("a string", &self.to_value()))
        }
    }

    fn to_value(&self) -> Value {
        match self {
            Self::Name(name) => name.clone().into(),
            Self::Index(index) => (*index).into(),
            Self::Other(value) => value.clone(),
        }
    }
}

#[inline(always)]
fn read_member(run: Option<&Run>, owner: &Owner, key: &Key) -> Outcome<Value> {
    // Taking each outcome apart keeps the value out of memory, where a copy of it would stall.
    let value = match (owner.object().zip(run), owner, key) {
        (Some((object, run)), ..) => match run.engine().property(object, key.name()?) {
            Ok(value) => value,
            Err(error) => return Err(refused(run, object, key.name()?, error)),
        },
        (None, Owner::Other(Value::List(items)), Key::Index(index)) => lists::item(items, *index)?,
        (None, Owner::Other(whole @ Value::Map(_)), _) => lists::get(whole, &key.to_value(), false)?,
        _ => read_part(run, owner.to_value(), key.to_value())?,
    };
    Ok(value)
}

#[inline(never)]
fn read_part(run: Option<&Run>, owner: Value, key: Value) -> Outcome<Value> {
    // What needs no engine can be folded.
    let position = |count: usize| {
        let index = key.as_number()?.trunc();
        let index = if index < 0.0 { index + count as f64 } else { index };
        (0.0..count as f64).contains(&index).then_some(index as usize)
    };
    let no_index =
        |count| Fault::new(format!("{} has no index {key:?} among its {count} parts", owner.type_name()));
    let component = |names: &str, parts: &[f32]| {
        let Value::Text(name) = &key else {
            return position(parts.len())
                .map(|index| parts[index].into())
                .ok_or_else(|| no_index(parts.len()));
        };
        let part = names.split(' ').zip(parts).find(|(other, _)| *other == name.as_str());
        let missing =
            || Fault::new(format!("{} has no member \"{name}\"; it has {names}", owner.type_name()));
        part.map(|(_, part)| Value::from(*part)).ok_or_else(missing)
    };
    match &owner {
        Value::Null => Ok(Value::Null),
        Value::List(_) | Value::Map(_) => lists::get(&owner, &key, false),
        Value::Foreign(value) => {
            Ok(run
                .map_or_else(|| value.member(&key), |run| run.engine().part_of_value(&owner, &key, false))?)
        }
        Value::Vector2(vector) => component("x y", &vector.to_array()),
        Value::Vector3(vector) => component("x y z", &vector.to_array()),
        Value::Color(colour) => component("r g b a", &colour.0),
        Value::Text(text) if key.as_number().is_some() => {
            run.map_or(Ok(()), |run| run.spend_bytes(text.len()))?;
            let count = text.chars().count();
            let character = position(count).and_then(|index| text.chars().nth(index));
            character.map(|character| character.to_string().into()).ok_or_else(|| no_index(count))
        }
        other => Err(Fault::expected("an object or a list", other)),
    }
}

pub(super) fn read_of(owner: &Expr, key: &Expr) -> Expr {
    let read = Expr::folding(
        [owner.only_read(), key.clone()],
        #[inline(always)]
        |run, (owner, key)| read_member(run, &owner, &key),
    )
    .with_short_cut(ShortCut::Item);
    if let Some(Literal::Text(name)) = key.literal() { read.reading_property(name) } else { read }
}

pub(super) fn write_of(owner: Expr, key: &Expr, value: Expr) -> Action {
    let Some(Literal::Text(name)) = key.literal().cloned() else {
        let write = |run: &Run, (owner, key, value)| write_member(run, &owner, &key, &value);
        return Action::of([owner, key.clone(), value], write).with_short_cut(ShortCut::SetItem);
    };
    let kept = name.clone();
    let write = Action::native(Effects::Any, [owner, key.clone(), value], move |_| {
        let key = Key::Name(Text::from(&*kept));
        #[inline(always)]
        move |run, (owner, Kept, value)| write_member(run, &owner, &key, &value)
    });
    write.writing_property(&name).with_short_cut(ShortCut::SetItem)
}

#[inline(always)]
fn write_member(run: &Run, owner: &Owner, key: &Key, value: &Value) -> Outcome {
    if let Some(object) = owner.object() {
        let name = key.name()?;
        return run
            .engine()
            .set_property(object, name, value)
            .map_err(|error| refused(run, object, name, error));
    }
    write_part(run, owner, key, value)
}

#[inline(never)]
fn write_part(run: &Run, owner: &Owner, key: &Key, value: &Value) -> Outcome {
    let whole = owner.to_value();
    if matches!(whole, Value::Null) || whole.count().is_some() {
        return changed_copy(run, &whole, &key.to_value(), value.clone()).map(drop);
    }
    let advice = match key {
        Key::Name(name) => format!("write `.{name}` after a variable that holds it"),
        _ => "keep that in a `let` first".to_owned(),
    };
    Err(Fault::new(format!(
        "this changes only a copy of {}; {advice}, or use a path like \"position:x\"",
        whole.type_name()
    )))
}

/// Writes a part of what is no object. Gives the changed copy, unless `whole` is a reference.
#[inline(always)]
fn changed_copy(run: &Run, whole: &Value, key: &Value, part: Value) -> Outcome<Option<Value>> {
    match whole {
        Value::Null => Ok(None),
        Value::List(_) | Value::Map(_) => lists::set(whole, key, part).map(|()| None),
        _ => Ok(run.engine().set_part_of_value(whole, key, &part)?),
    }
}

/// `place[key]`. Writing to a part of a plain value, such as a vector, writes the whole back.
pub fn item_of_place(place: &Place, key: impl Into<Expr>) -> Place {
    let key = key.into();
    let written = key.clone();
    let put = move |whole, part| {
        let changed = Expr::native(Effects::Any, [whole, written.clone(), part], |_| {
            |run, (whole, key, part): (Value, Value, Value)| match whole.as_object() {
                Some(object) => {
                    Ok(run.engine().set_property(object, &Text::from_value(&key)?, &part).map(|()| None)?)
                }
                None => changed_copy(run, &whole, &key, part),
            }
        })
        .with_short_cut(ShortCut::SetItem);
        if let Some(Literal::Text(name)) = written.literal() {
            changed.writing_property(name)
        } else {
            changed
        }
    };
    place.inner(move |whole| (*whole.get(&key)).clone(), put)
}

pub(super) fn call_of(owner: &Expr, method: &Expr, arguments: Vec<Expr>) -> Expr {
    let Some(Literal::Text(name)) = method.literal().cloned() else {
        return Expr::variadic(Effects::Any, [owner.clone(), method.clone()], arguments, |_| {
            |run, (owner, method): (Owner, Text), arguments| call_method(run, &owner, &method, arguments)
        });
    };
    let (kept, count) = (name.clone(), arguments.len());
    Expr::variadic(Effects::Any, [owner.clone(), method.clone()], arguments, move |_| {
        let method = Text::from(&*kept);
        #[inline(always)]
        move |run, (owner, Kept), arguments| call_method(run, &owner, &method, arguments)
    })
    .calling_method(&name, count)
}

#[inline(always)]
fn call_method(run: &Run, owner: &Owner, method: &Text, arguments: &[Value]) -> Outcome<Value> {
    let result = match owner.object() {
        Some(object) => match run.engine().call(object, method, arguments) {
            Ok(result) => result,
            Err(error) => return Err(refused(run, object, method, error)),
        },
        None => call_value(run, owner, method, arguments)?,
    };
    Ok(result)
}

#[inline(never)]
fn call_value(run: &Run, owner: &Owner, method: &Text, arguments: &[Value]) -> Outcome<Value> {
    match owner.to_value() {
        Value::Null => Ok(Value::Null),
        Value::Foreign(value) => Ok(value.call(method, arguments)?),
        whole @ (Value::List(_) | Value::Map(_)) => {
            let method =
                lists::Method::named(method).ok_or_else(|| lists::Method::unknown(&whole, method))?;
            lists::call(run, method, &whole, arguments)
        }
        other @ (Value::Bool(_) | Value::Number(_)) => Err(Fault::expected("an object", &other)),
        other => Err(Fault::new(format!(
            "expected an object, but got {}; write `.{method}(…)`",
            other.type_name()
        ))),
    }
}

/// The engine's error, with advice if the name is one of the object's behaviours', which only the dot reaches.
#[cold]
fn refused(run: &Run, object: ObjectId, name: &Text, error: EngineError) -> Fault {
    let is_function = run.has_function(object, name);
    if !(is_function || VariableOf::new(name).exists(run, object)) || run.engine().has_member(object, name) {
        return error.into();
    }
    let call = if is_function { "(…)" } else { "" };
    Fault::new(format!("{error}; write `.{name}{call}` for that of its script"))
}
