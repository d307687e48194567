//! The operators of Godot's built-in types.

use godot::global::type_convert;
use godot::prelude::*;
use luny_core::Value;
use luny_core::engine::{EngineError, EngineResult};

use super::{closed, limits, methods, pointers, printing, refuse};
use crate::engine::collections::integer_form;
use crate::engine::raw;
use crate::engine::values::{EngineValue, checked_variant, from_variant};

fn operator(symbol: &str, is_unary: bool) -> Option<VariantOperator> {
    use VariantOperator as Op;
    Some(match (symbol, is_unary) {
        ("-", true) => Op::NEGATE,
        ("+", true) => Op::POSITIVE,
        ("~", true) => Op::BIT_NEGATE,
        (_, true) => return None,
        ("+", _) => Op::ADD,
        ("-", _) => Op::SUBTRACT,
        ("*", _) => Op::MULTIPLY,
        ("/", _) => Op::DIVIDE,
        ("%", _) => Op::MODULO,
        ("==", _) => Op::EQUAL,
        ("!=", _) => Op::NOT_EQUAL,
        ("<", _) => Op::LESS,
        ("<=", _) => Op::LESS_EQUAL,
        (">", _) => Op::GREATER,
        (">=", _) => Op::GREATER_EQUAL,
        ("<<", _) => Op::SHIFT_LEFT,
        (">>", _) => Op::SHIFT_RIGHT,
        ("&", _) => Op::BIT_AND,
        ("|", _) => Op::BIT_OR,
        ("^", _) => Op::BIT_XOR,
        ("in", _) => Op::IN,
        _ => return None,
    })
}

pub(super) fn operate(symbol: &str, left: &Value, right: Option<&Value>) -> Option<EngineResult<Value>> {
    if symbol == "*"
        && let Some((left, right)) =
            EngineValue::in_value(left).and_then(|left| left.plain.as_ref()).zip(right)
        && let Some(result) = pointers::transform(left, right)
    {
        return Some(Ok(result));
    }
    let operator = operator(symbol, right.is_none())?;
    match (symbol, left, right) {
        ("%", Value::Text(template), Some(values)) => return Some(printing::format(template, values)),
        ("in", item, Some(whole @ Value::Foreign(collection))) if collection.count().is_some() => {
            return Some(methods::call(whole, &"has".into(), std::slice::from_ref(item)));
        }
        _ => {}
    }
    let operand =
        |value| checked_variant(value).map_err(|reason| EngineError::new(format!("an operand {reason}")));
    let outcome = || {
        let (left, right) = (operand(left)?, operand(right.unwrap_or(&Value::Null))?);
        limits::check(&left, symbol, std::slice::from_ref(&right))?;
        match right.get_type() {
            // Asking an object for a name reads its property.
            VariantType::OBJECT => closed(|| evaluate(operator, left, right)),
            _ => evaluate(operator, left, right),
        }
    };
    outcome().transpose()
}

/// An integer too large for a number, or the one integer vector that a script does not see as a vector.
fn is_integral(operand: &Variant) -> bool {
    matches!(operand.get_type(), VariantType::INT | VariantType::VECTOR4I)
}

fn float_form(operand: Variant) -> Variant {
    match operand.get_type() {
        VariantType::INT => type_convert(&operand, VariantType::FLOAT.ord().into()),
        VariantType::VECTOR4I => type_convert(&operand, VariantType::VECTOR4.ord().into()),
        _ => operand,
    }
}

/// The processor traps on the remainder of the least integer and -1.
fn is_least(operand: &Variant) -> bool {
    match operand.get_type() {
        VariantType::INT => operand.to::<i64>() == i64::MIN,
        VariantType::VECTOR2I | VariantType::VECTOR3I | VariantType::VECTOR4I => {
            (0..4).any(|axis| raw::get(operand, &axis.to_variant()) == Some(i32::MIN.to_variant()))
        }
        _ => false,
    }
}

/// Tries the operands as they are and in their integer forms.
fn evaluate(operator: VariantOperator, left: Variant, right: Variant) -> EngineResult<Option<Value>> {
    let (left, right) = match operator {
        VariantOperator::DIVIDE => (float_form(left), float_form(right)),
        _ => (left, right),
    };
    let attempt = |left: &Variant, right: &Variant| {
        if operator == VariantOperator::MODULO && is_least(left) {
            return refuse(format!("{left} is too small for %"));
        }
        match raw::evaluate(operator, left, right) {
            Ok(result) => Ok(Some(from_variant(&result))),
            Err(reason) if reason.is_nil() => Ok(None),
            Err(reason) => refuse(reason.to_string().to_lowercase()),
        }
    };
    let as_integers = || {
        let whole = |operand: &Variant| integer_form(operand).unwrap_or_else(|| operand.clone());
        attempt(&whole(&left), &whole(&right))
    };
    let prefers_integers = is_integral(&left) || is_integral(&right);
    let first = if prefers_integers { as_integers() } else { attempt(&left, &right) }?;
    match first {
        None if !prefers_integers && operator != VariantOperator::DIVIDE => as_integers(),
        first => Ok(first),
    }
}
