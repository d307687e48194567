//! The methods of Godot's built-in types, on its own values and on a script's.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::OnceLock;

use godot::builtin::AnyArray;
use godot::global::type_convert;
use godot::prelude::*;
use luny_classes::{GodotClasses, forms_of};
use luny_core::classes::{ClassDatabase, Member};
use luny_core::engine::{EngineError, EngineFunction, EngineResult, Objects};
use luny_core::{Text, Value, suggest};

use super::pointers::Pointer;
use super::{closed, limits, printing, refuse};
use crate::engine::plain::Plain;
use crate::engine::signatures::{Arguments, Signature};
use crate::engine::values::{EngineValue, from_variant, to_variant, type_name, type_named};
use crate::engine::{GodotEngine, api, collections, handles, hazards, nesting, raw};

struct Method {
    /// The type that has it: `Vector2i` for a vector's `clampi`.
    kind: VariantType,
    signature: Signature,
    is_const: bool,
    is_static: bool,
    /// For a method that needs no check but that of its arguments' types.
    pointer: Option<Pointer>,
    /// Where the name is no method, but a member of a plain value.
    getter: Option<Pointer>,
}

/// What one name means for each type of value that it has been called on.
#[derive(Default)]
pub(in crate::engine) struct Methods(OnceCell<Box<(VariantType, Method, Methods)>>);

impl Method {
    fn find(kind: VariantType, name: &str) -> Self {
        let owner = type_name(kind);
        let Some(info) = forms_of(&owner).find_map(|owner| api::built_ins(owner, name).next()) else {
            // A later Godot may have it, and then checks the call as GDScript's would be.
            return Self {
                kind,
                signature: Signature::anything(),
                is_const: true,
                is_static: false,
                pointer: None,
                getter: match GodotClasses.member(&owner, name) {
                    Some(Member::Property(result)) if Plain::is_kind(kind) => {
                        Pointer::getter(kind, name, &result)
                    }
                    _ => None,
                },
            };
        };
        let is_plain = match kind.ord() < VariantType::OBJECT.ord() {
            true => !limits::apply_to(name) && name != "format",
            false => matches!(name, "size" | "is_empty" | "keys" | "values"),
        };
        Self {
            kind: type_named(info.class).filter(|_| !info.class.starts_with("String")).unwrap_or(kind),
            signature: Signature::of_built_in(&info),
            is_const: info.is_const,
            is_static: info.is_static,
            pointer: is_plain.then(|| Pointer::of(&info)).flatten(),
            getter: None,
        }
    }

    #[inline(always)]
    fn of(kind: VariantType, name: &Text) -> &Self {
        let mut known = handles::built_in_methods(name);
        loop {
            let (other, method, further) =
                &**known.0.get_or_init(|| Box::new((kind, Self::find(kind, name), Methods::default())));
            if *other == kind {
                return method;
            }
            known = further;
        }
    }
}

pub(super) fn variant_of(value: &Value) -> Cow<'_, Variant> {
    EngineValue::in_value(value)
        .map_or_else(|| Cow::Owned(to_variant(value)), |it| Cow::Borrowed(it.variant()))
}

/// The error for a member or a method that a type lacks, with the nearest name.
pub(super) fn missing(kind: VariantType, noun: &str, name: &str) -> EngineError {
    static NAMES: [OnceLock<Vec<&str>>; 64] = [const { OnceLock::new() }; 64];
    let owner = type_name(kind);
    let list = || api::names_in(&forms_of(&owner).collect::<Vec<_>>());
    let names = NAMES.get(kind.ord() as usize).map(|names| names.get_or_init(list));
    let nearest = suggest::nearest(name, names.into_iter().flatten());
    let hint = nearest.map(|nearest| format!("; did you mean \"{nearest}\"?")).unwrap_or_default();
    EngineError::new(format!("the {owner} has no {noun} \"{name}\"{hint}"))
}

pub(super) fn static_method(kind: VariantType, name: &str) -> EngineResult<EngineFunction> {
    let method = Method::find(kind, name);
    if !method.is_static {
        return Err(missing(kind, "static method", name));
    }
    let (name, title) = (StringName::from(name), format!("{}.{name}", type_name(kind)));
    Ok(Rc::new(move |given| {
        if let Some(result) = method.pointer.as_ref().and_then(|pointer| pointer.call(&Value::Null, given)) {
            return Ok(result);
        }
        let arguments = method.signature.convert(&title, given)?;
        let result = raw::call_static(method.kind, &name, &arguments);
        result.map(|result| from_variant(&result)).map_err(|fault| fault.explain("Godot", &title, &arguments))
    }))
}

#[inline]
pub(in crate::engine) fn call(value: &Value, name: &Text, given: &[Value]) -> EngineResult<Value> {
    let kind = match value {
        Value::Text(_) => VariantType::STRING,
        Value::Vector2(_) => VariantType::VECTOR2,
        Value::Vector3(_) => VariantType::VECTOR3,
        Value::Color(_) => VariantType::COLOR,
        _ => EngineValue::in_value(value).map_or_else(|| variant_of(value).get_type(), |value| value.kind),
    };
    let method = Method::of(kind, name);
    match method.pointer.as_ref().and_then(|pointer| pointer.call(value, given)) {
        Some(result) => Ok(result),
        None if kind == VariantType::SIGNAL && **name == *"emit" => emit(&variant_of(value).to(), given),
        None => call_checked(method, value, name, given),
    }
}

#[inline(always)]
pub(super) fn call_on_small(value: &Value, name: &Text, given: &[Value]) -> Option<Value> {
    let kind = match value {
        Value::Vector2(_) => VariantType::VECTOR2,
        Value::Vector3(_) => VariantType::VECTOR3,
        Value::Color(_) => VariantType::COLOR,
        _ => {
            let plain = EngineValue::in_value(value)?.plain.as_ref()?;
            return Method::of(plain.kind(), name).pointer.as_ref()?.call_on_plain(plain, given);
        }
    };
    Method::of(kind, name).pointer.as_ref()?.call(value, given)
}

/// A member of a plain value, if it has that.
#[inline]
pub(super) fn plain_member(value: &Value, name: &Text) -> Option<Value> {
    let plain = EngineValue::in_value(value)?.plain.as_ref()?;
    Method::of(plain.kind(), name).getter.as_ref()?.call_on_plain(plain, &[])
}

fn emit(signal: &Signal, arguments: &[Value]) -> EngineResult<Value> {
    if let Some((engine, owner)) = GodotEngine::current().zip(signal.object_id()) {
        engine.emit_unchecked(handles::from_instance_id(owner), &signal.name().to_variant(), arguments)?;
    }
    Ok(Value::Null)
}

fn call_checked(method: &Method, value: &Value, name: &Text, given: &[Value]) -> EngineResult<Value> {
    let mut receiver = variant_of(value);
    if receiver.get_type() != method.kind {
        receiver = Cow::Owned(type_convert(&receiver, method.kind.ord().into()));
    }
    if let Some(outcome) = call_hazardous(&receiver, name, given) {
        return outcome;
    }
    let mut arguments = arguments(method, value, name, given)?;
    if !method.is_const && name.as_str() != "make_read_only" && collections::is_read_only(&receiver) {
        return refuse(format!("the {} is read-only", type_name(method.kind)));
    }
    limits::check(&receiver, name, &arguments)?;
    if nesting::is_collection(&receiver) {
        collections::prepare(value, &receiver, name, given, &mut arguments)?;
        if let Some(result) = collections::own_result(&receiver, name, &arguments) {
            return Ok(EngineValue::inside(value, from_variant(&result)));
        }
    }
    let is_code =
        |variant: &Variant| matches!(variant.get_type(), VariantType::CALLABLE | VariantType::SIGNAL);
    let call = |receiver: &Variant| raw::call(receiver, handles::name(name), &arguments);
    let outcome = match method.kind {
        VariantType::ARRAY if arguments.iter().any(is_code) && collections::calls_back(name) => {
            closed(|| collections::on_copy(&receiver, method.is_const, call))
        }
        _ if is_code(&receiver) => closed(|| call(&receiver)),
        _ => call(&receiver),
    };
    match outcome {
        Ok(item) if matches!(name.as_str(), "get" | "get_or_add" | "front" | "back") => {
            Ok(EngineValue::inside(value, from_variant(&item)))
        }
        Ok(result) => Ok(from_variant(&result)),
        Err(fault) if fault.is_missing_method() && !raw::has_method(&receiver, handles::name(name)) => {
            Err(missing(method.kind, "method", name))
        }
        Err(fault) => Err(fault.explain(&format!("the {}", type_name(method.kind)), name, &arguments)),
    }
}

fn arguments(method: &Method, value: &Value, name: &Text, given: &[Value]) -> EngineResult<Arguments> {
    let (first, rest) = match (value, name.as_str(), given) {
        (Value::Text(_), "join", [parts, rest @ ..]) => (printing::parts_to_join(parts)?, rest),
        (Value::Text(template), "format", [values, rest @ ..]) => {
            (printing::values_to_format(template, values)?, rest)
        }
        _ => return method.signature.convert(name, given),
    };
    method.signature.convert(name, &[&[first], rest].concat())
}

/// Calls a callable that stands for an object's method which needs Luny's checks.
fn call_hazardous(receiver: &Variant, method: &Text, arguments: &[Value]) -> Option<EngineResult<Value>> {
    let callable = (receiver.get_type() == VariantType::CALLABLE).then(|| receiver.to::<Callable>())?;
    let ask = |method: &str| raw::call(receiver, &method.into(), &[]).ok();
    let object = handles::from_instance_id(callable.object_id()?);
    // Godot prints an error when asked for the method of a custom callable that has none.
    let name = callable.to_string().rsplit_once("::")?.1.to_owned();
    let mut passed = match (method.as_str(), arguments) {
        _ if !hazards::is_hazardous(&name) => return None,
        ("call" | "call_deferred", _) => arguments.to_vec(),
        ("callv", [Value::List(items)]) => items.to_vec(),
        ("callv", [Value::Foreign(array)]) => array.items(),
        _ => return None,
    };
    let unbound = ask("get_unbound_arguments_count")?.try_to::<u32>().ok()?;
    passed.truncate(passed.len().saturating_sub(unbound as usize));
    passed.extend(
        ask("get_bound_arguments")?.try_to::<AnyArray>().ok()?.iter_shared().map(|it| from_variant(&it)),
    );
    passed.insert(0, name.into());
    let forwarder = if **method == *"call_deferred" { "call_deferred" } else { "call" };
    Some(GodotEngine::current()?.call(object, &forwarder.into(), &passed))
}
