//! Making strings and lists within their limits.

use std::fmt;

use luny_core::{List, ObjectId, Text, Value};

use super::{MaybeEngine, mismatch};
use crate::{Fault, Outcome, limits};

struct Bounded<'a>(&'a mut String);

impl fmt::Write for Bounded<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.0.len() + text.len() > limits::STRING_BYTES {
            return Err(fmt::Error);
        }
        self.0.push_str(text);
        Ok(())
    }
}

/// The values printed one after another.
pub fn join(parts: &[Value], engine: MaybeEngine) -> Outcome<Text> {
    if let [Value::Text(text)] = parts {
        return Ok(text.clone());
    }
    let mut text = String::with_capacity(32);
    print(parts, engine, &mut text)?;
    Ok(text.into())
}

/// Like [`join`], onto the end of `text`.
pub fn print(parts: &[Value], engine: MaybeEngine, text: &mut String) -> Outcome {
    let name =
        |object: ObjectId| engine.and_then(|engine| engine.name(object)).unwrap_or_else(|| "null".to_owned());
    let mut text = Bounded(text);
    let print = |part: &Value| match part {
        Value::Text(part) => fmt::Write::write_str(&mut text, part),
        _ => part.write(&mut text, &name),
    };
    match parts.iter().try_for_each(print) {
        Ok(()) => Ok(()),
        Err(_) => Err(Fault::new("this string would be longer than the limit of 1 MiB")),
    }
}

/// `left + right`: a new list. The right one may be an array of the engine.
pub(super) fn concatenate(left: &List, right: &Value) -> Outcome<Value> {
    let more = match right {
        Value::List(right) => right.to_vec(),
        Value::Foreign(array) if array.count().is_some() && !array.is_dictionary() => array.items(),
        _ => return Err(mismatch("+", &left.clone().into(), right)),
    };
    let joined = left.duplicate();
    joined.extend(more)?;
    Ok(joined.into())
}
