//! Finds and calls the methods of lists and maps, which are those of Godot's `Array` and `Dictionary`.

use std::ops::RangeInclusive;

use luny_core::{List, Map, Value, suggest};
use luny_script::{Fault, FromValue, Outcome, Run};

use super::{list_methods, map_methods};

/// A method of a `T`.
pub(super) struct Entry<T> {
    pub name: &'static str,
    pub arguments: RangeInclusive<usize>,
    pub changes: bool,
    /// Is given a number of arguments that is in the range.
    pub body: fn(&Run, &T, &[Value]) -> Outcome<Value>,
}

/// A table of entries: `reads size(0..=0) |run, list, arguments| list.len() as f64;`
macro_rules! methods {
    ($($kind:ident $name:ident($count:expr) |$run:pat_param, $this:pat_param, $arguments:pat_param| $body:expr;)*) => {
        &[$(Entry {
            name: stringify!($name),
            arguments: $count,
            changes: methods!(@$kind),
            body: |$run, $this, $arguments| Ok(Value::from($body)),
        }),*]
    };
    (@reads) => { false };
    (@changes) => { true };
}
pub(super) use methods;

/// A name that is a method of lists, of maps or of both.
#[derive(Clone, Copy)]
pub(crate) struct Method {
    name: &'static str,
    of_list: Option<&'static Entry<List>>,
    of_map: Option<&'static Entry<Map>>,
}

impl Method {
    pub fn named(name: &str) -> Option<Self> {
        let of_list = list_methods::ALL.iter().find(|entry| entry.name == name);
        let of_map = map_methods::ALL.iter().find(|entry| entry.name == name);
        let name = of_list.map(|entry| entry.name).or(of_map.map(|entry| entry.name))?;
        Some(Self { name, of_list, of_map })
    }

    /// The error for a name that is no method of this list or map.
    #[cold]
    pub fn unknown(receiver: &Value, name: &str) -> Fault {
        let names: Vec<_> = collection_methods(matches!(receiver, Value::Map(_))).collect();
        let hint = suggest::nearest(name, &names).map(|nearest| format!("; did you mean `{nearest}`?"));
        Fault::new(format!("{} has no method `{name}`{}", receiver.type_name(), hint.unwrap_or_default()))
    }
}

/// Calls a method of a list or a map.
#[inline(always)]
pub(crate) fn call(run: &Run, method: Method, receiver: &Value, arguments: &[Value]) -> Outcome<Value> {
    match (receiver, method) {
        (Value::List(list), Method { of_list: Some(entry), .. }) => entry.call(run, list, arguments),
        (Value::Map(map), Method { of_map: Some(entry), .. }) => entry.call(run, map, arguments),
        _ => Err(Method::unknown(receiver, method.name)),
    }
}

impl<T> Entry<T> {
    #[inline(always)]
    fn call(&self, run: &Run, this: &T, arguments: &[Value]) -> Outcome<Value> {
        if !self.arguments.contains(&arguments.len()) {
            return Err(self.miscounted(arguments.len()));
        }
        (self.body)(run, this, arguments)
    }

    #[cold]
    fn miscounted(&self, given: usize) -> Fault {
        Fault::new(
            luny_core::suggest::argument_count(self.name, self.arguments.clone(), given)
                .err()
                .unwrap_or_default(),
        )
    }
}

/// Whether a method of that name changes the list or map that it is called on.
pub fn changes_collection(method: &str) -> bool {
    Method::named(method).is_some_and(|Method { of_list, of_map, .. }| {
        of_list.is_some_and(|entry| entry.changes) || of_map.is_some_and(|entry| entry.changes)
    })
}

/// How many arguments that method of a list or a map takes, if there is one.
pub fn collection_method(is_map: bool, name: &str) -> Option<RangeInclusive<usize>> {
    let method = Method::named(name)?;
    Some(if is_map { &method.of_map?.arguments } else { &method.of_list?.arguments }.clone())
}

/// The names of all methods of a list or a map.
pub fn collection_methods(is_map: bool) -> impl Iterator<Item = &'static str> {
    let (of_lists, of_maps) = if is_map { (&[][..], map_methods::ALL) } else { (list_methods::ALL, &[][..]) };
    of_lists.iter().map(|entry| entry.name).chain(of_maps.iter().map(|entry| entry.name))
}

/// An argument that Godot takes as an integer. A fraction is cut off, as there.
#[inline]
pub(super) fn integer(argument: Option<&Value>, default: i64) -> Outcome<i64> {
    let Some(argument) = argument else { return Ok(default) };
    let number = f64::from_value(argument)?;
    if number.is_nan() {
        return Err(Fault::new("expected a whole number, but got NaN"));
    }
    // No list comes near these, and sums of them cannot overflow.
    Ok((number as i64).clamp(i32::MIN.into(), i32::MAX.into()))
}

/// An argument that Godot takes as a bool.
pub(super) fn flag(argument: Option<&Value>, default: bool) -> Outcome<bool> {
    match argument {
        None => Ok(default),
        Some(value @ (Value::Bool(_) | Value::Number(_) | Value::Null)) => bool::from_value(value),
        Some(other) => Err(Fault::expected("true or false", other)),
    }
}

/// `hash()`, which has 32 bits in Godot.
pub(super) fn hash(run: &Run, value: Value) -> Outcome<f64> {
    run.spend_items(value.total_items()).map(|()| f64::from(value.content_hash() as u32))
}

/// Whether the argument of `is_same_typed` has no type, as every list and map has none.
pub(super) fn is_untyped(other: &Value, question: &str) -> Outcome<bool> {
    match other {
        Value::List(_) | Value::Map(_) => Ok(true),
        Value::Foreign(other) => Ok(other.call(&question.into(), &[])? != Value::Bool(true)),
        other => Err(Fault::expected("a list or a map", other)),
    }
}
