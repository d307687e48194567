//! `Rect2(0, 0, 8, 8)` and the like.

use std::rc::Rc;

use godot::prelude::*;
use luny_core::Value;
use luny_core::engine::{EngineFunction, EngineResult};

use super::pointers::Pointer;
use super::{limits, refuse};
use crate::engine::api::{self, MethodInfo};
use crate::engine::declared::Declared;
use crate::engine::plain::Plain;
use crate::engine::raw;
use crate::engine::signatures::Signature;
use crate::engine::values::{from_variant, type_name};

pub(super) fn of(kind: VariantType) -> EngineFunction {
    let name = type_name(kind);
    let forms: Vec<_> = api::built_ins("", &name).map(|info| (Signature::of_built_in(&info), info)).collect();
    let is_direct = Plain::is_kind(kind) || matches!(kind, VariantType::VECTOR2I | VariantType::VECTOR3I);
    let direct = (0..)
        .zip(&forms)
        .filter(|_| is_direct)
        .filter_map(|(index, (_, info))| Pointer::constructor(info, index));
    let direct: Vec<_> = direct.collect();
    Rc::new(move |arguments| match (kind, arguments) {
        (VariantType::FLOAT, [Value::Number(number)]) => Ok((*number).into()),
        (VariantType::INT, [Value::Number(number)]) if number.abs() < u32::MAX.into() => {
            Ok((*number as i64 as f64).into())
        }
        _ => match direct
            .iter()
            .filter(|form| form.takes(arguments.len()))
            .find_map(|form| form.call(&Value::Null, arguments))
        {
            Some(made) => Ok(made),
            None => construct(kind, &name, &forms, arguments),
        },
    })
}

/// Like Godot, this takes the first form that the arguments convert to.
fn construct(
    kind: VariantType,
    name: &str,
    forms: &[(Signature, MethodInfo)],
    given: &[Value],
) -> EngineResult<Value> {
    // Godot would turn an item of another type into zero.
    if let ([list @ Value::List(_)], true) = (given, name.starts_with("Packed")) {
        let made = Declared::of_kind(kind).convert_any(list);
        return made
            .map_or_else(|reason| refuse(format!("the list {reason}")), |made| Ok(from_variant(&made)));
    }
    let fitting = || forms.iter().filter(|(_, info)| info.parameters.len() == given.len());
    let Some(arguments) = fitting().find_map(|(signature, _)| signature.try_convert(given)) else {
        if let (1, Some((only, _))) = (fitting().count(), fitting().next()) {
            only.convert(name, given)?;
        }
        let form = |(_, info): &(Signature, MethodInfo)| {
            let types: Vec<_> =
                info.parameters.iter().map(|it| it.type_name.trim_start_matches("object:")).collect();
            format!("({})", types.join(", "))
        };
        let found: Vec<_> = given.iter().map(Value::type_name).collect();
        let forms: Vec<_> = forms.iter().map(form).collect();
        return refuse(format!(
            "{name} cannot be made of {}; it takes {}",
            found.join(" and "),
            forms.join(" or ")
        ));
    };
    limits::check(&Variant::nil(), name, &arguments)?;
    raw::construct(kind, &arguments)
        .map(|made| from_variant(&made))
        .map_err(|fault| fault.explain("Godot", name, &arguments))
}
