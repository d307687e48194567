//! The global functions that GDScript adds, and those of Godot that need to see a script's values as they are.

use godot::classes::ClassDb;
use godot::prelude::*;
use luny_core::engine::{EngineFunction, EngineResult};
use luny_core::{Color, MOST_ITEMS, ObjectId, Value};

use super::{printing, refuse, with_engine};
use crate::engine::api::MethodInfo;
use crate::engine::signatures::Signature;
use crate::engine::values::from_variant;
use crate::engine::{GodotEngine, raw};

/// It gets the arguments as they were given, and as the types of its parameters.
type Body = fn(&GodotEngine, &[Value], &[Variant]) -> EngineResult<Value>;

pub(super) fn function(info: &MethodInfo) -> Option<EngineFunction> {
    let body: Body = match info.name {
        "Color8" => |_, _, parts| {
            let part = |index: usize| parts.get(index).map_or(255, Variant::to::<i64>) as f32 / 255.0;
            Ok(Color([0, 1, 2, 3].map(part)).into())
        },
        "assert" => |_, given, converted| match given {
            _ if converted[0].booleanize() => Ok(Value::Null),
            [_, message] => refuse(format!("the assertion failed: {message}")),
            _ => refuse("the assertion failed"),
        },
        "char" => |_, _, code| {
            let character =
                u32::try_from(code[0].to::<i64>()).ok().filter(|code| *code != 0).and_then(char::from_u32);
            character.map_or_else(
                || refuse(format!("no character has the code {}", code[0])),
                |it| Ok(it.to_string().into()),
            )
        },
        "ord" => |_, _, text| match text[0].to::<GString>().chars() {
            [character] => Ok(f64::from(u32::from(*character)).into()),
            other => refuse(format!("\"ord\" takes one character, not {}", other.len())),
        },
        "len" => |_, given, _| match (&given[0], given[0].count()) {
            (Value::Text(text), _) => Ok((text.chars().count() as f64).into()),
            (_, Some(count)) => Ok((count as f64).into()),
            (other, None) => refuse(format!("{} has no length", other.type_name())),
        },
        "load" => |engine, _, path| {
            Ok(from_variant(&engine.closed(|| engine.files.resource(&path[0].to_string()))?.to_variant()))
        },
        "print_debug" => |engine, given, _| {
            let parts: Vec<_> = printing::each(given)?.iter().map(Value::to_string).collect();
            engine.closed(|| godot_print!("{}", parts.concat()));
            Ok(Value::Null)
        },
        "range" => |_, _, bounds| range(&bounds.iter().map(Variant::to).collect::<Vec<_>>()),
        "type_exists" => {
            |_, _, name| Ok(ClassDb::singleton().class_exists(&name[0].to::<StringName>()).into())
        }
        "instance_from_id" => |_, _, id| {
            let object = raw::object_pointer(ObjectId(id[0].to::<i64>().cast_unsigned()));
            Ok(object.map(|object| from_variant(&raw::object_variant(object))).into())
        },
        "is_same" => |_, given, converted| {
            Ok(match (given[0].identity(), given[1].identity()) {
                (None, None) => godot::global::is_same(&converted[0], &converted[1]),
                (one, other) => one == other,
            }
            .into())
        },
        _ => return None,
    };
    let (name, signature) = (info.name, Signature::of_built_in(info));
    Some(with_engine(move |engine, given| body(engine, given, &signature.convert(name, given)?)))
}

fn range(bounds: &[i64]) -> EngineResult<Value> {
    let (from, to, step) = match *bounds {
        [to] => (0, to, 1),
        [from, to] => (from, to, 1),
        [from, to, step] if step != 0 => (from, to, step),
        _ => return refuse("the step of \"range\" cannot be 0"),
    };
    let (from, to, step) = (i128::from(from), i128::from(to), i128::from(step));
    let count = ((to - from + step - step.signum()) / step).max(0);
    if count > MOST_ITEMS as i128 {
        return refuse(format!("this range would have {count} items, and a list holds at most 1,000,000"));
    }
    Ok((0..count).map(|index| Value::Number((from + index * step) as f64)).collect::<Vec<_>>().into())
}
