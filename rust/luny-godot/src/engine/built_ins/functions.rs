//! The functions of `@GlobalScope`.

use std::rc::Rc;

use godot::prelude::*;
use luny_classes::GodotClasses;
use luny_core::Value;
use luny_core::classes::{ClassDatabase, Global};
use luny_core::engine::{EngineFunction, EngineResult};

use super::pointers::Pointer;
use super::{closed, gdscript, limits, printing, refuse};
use crate::engine::api::{self, MethodInfo};
use crate::engine::signatures::Signature;

struct Function {
    name: &'static str,
    signature: Signature,
    pointer: Pointer,
    has_limits: bool,
    /// Whether it runs none of the game's code.
    is_pure: bool,
    /// Such as `snapped`, which takes numbers or vectors.
    is_generic: bool,
    /// What that does for numbers alone: `snappedf`.
    for_numbers: Option<Pointer>,
}

pub(super) fn global(name: &str) -> EngineResult<EngineFunction> {
    let info = api::built_ins("", name).next();
    let function = info.and_then(|info| gdscript::function(&info).or_else(|| Function::of(&info)));
    function.map_or_else(|| refuse(format!("there is no function \"{name}\"")), Ok)
}

impl Function {
    fn of(info: &MethodInfo) -> Option<EngineFunction> {
        let function = Self {
            name: info.name,
            signature: Signature::of_built_in(info),
            pointer: Pointer::of(info)?,
            has_limits: limits::apply_to(info.name),
            is_pure: matches!(GodotClasses.global(info.name), Some(Global::Function(it)) if it.is_const),
            is_generic: info.is_const && info.result == "Variant",
            for_numbers: api::built_ins("", &format!("{}f", info.name))
                .next()
                .and_then(|info| Pointer::of(&info)),
        };
        Some(Rc::new(move |arguments| function.call(arguments)))
    }

    #[inline]
    fn call(&self, arguments: &[Value]) -> EngineResult<Value> {
        let direct = match self.is_generic {
            true => self.for_numbers.as_ref(),
            false => Some(&self.pointer).filter(|_| self.is_pure && !self.has_limits),
        };
        let slowly = || self.call_slowly(arguments);
        match direct {
            Some(pointer) => pointer.call_or(&Value::Null, arguments, Ok, slowly),
            None => slowly(),
        }
    }

    #[inline(never)]
    fn call_slowly(&self, arguments: &[Value]) -> EngineResult<Value> {
        match self.name {
            _ if self.is_generic => self.call_generic(arguments),
            name if printing::is_printer(name) => self.call_checked(&printing::each(arguments)?),
            _ => self.call_checked(arguments),
        }
    }

    fn call_checked(&self, arguments: &[Value]) -> EngineResult<Value> {
        let arguments = self.signature.convert(self.name, arguments)?;
        limits::check(&Variant::nil(), self.name, &arguments)?;
        let call = || self.pointer.call_with_variants(&arguments);
        let result = if self.is_pure { call() } else { closed(call) };
        result.map_or_else(|| refuse(format!("\"{}\" cannot be called with these arguments", self.name)), Ok)
    }

    /// Through its address, such a function answers a wrong type with null or with a string.
    fn call_generic(&self, arguments: &[Value]) -> EngineResult<Value> {
        let or_zero = |value: &Value| if matches!(value, Value::Null) { 0.into() } else { value.clone() };
        let result = self.call_checked(&arguments.iter().map(or_zero).collect::<Vec<_>>())?;
        let has_odd_weight =
            self.name == "lerp" && !matches!(arguments, [.., Value::Number(_) | Value::Null]);
        if has_odd_weight || matches!(result, Value::Null | Value::Text(_)) {
            let types: Vec<_> = arguments.iter().map(Value::type_name).collect();
            return refuse(format!("\"{}\" cannot take {}", self.name, types.join(" and ")));
        }
        Ok(result)
    }
}
