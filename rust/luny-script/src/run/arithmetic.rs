//! What the operators mean for every type. The build calls these too, without an engine.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Div, Mul, Rem, Sub};

use glam::{Vec2, Vec3, Vec4};
use luny_core::engine::{Engine, Presence};
use luny_core::{Color, ObjectId, Text, Value};

use crate::{BinaryOp, Fault, Outcome, limits};

type MaybeEngine<'a> = Option<&'a dyn Engine>;

pub fn is_missing(value: &Value, engine: MaybeEngine) -> bool {
    let is_freed = |object| engine.is_some_and(|engine| engine.presence(object) != Presence::Alive);
    matches!(value, Value::Null) || value.as_object().is_some_and(is_freed)
}

pub fn is_true(value: &Value, engine: MaybeEngine) -> bool {
    match value {
        Value::Bool(holds) => *holds,
        Value::Number(number) => *number != 0.0,
        Value::Vector2(vector) => *vector != Vec2::ZERO,
        Value::Vector3(vector) => *vector != Vec3::ZERO,
        Value::Text(text) => !text.is_empty(),
        other => !is_missing(other, engine),
    }
}

fn are_equal(left: &Value, right: &Value, engine: MaybeEngine) -> bool {
    match (left, right) {
        (Value::Null, other) | (other, Value::Null) => is_missing(other, engine),
        _ => left == right || left.as_object().is_some_and(|object| right.as_object() == Some(object)),
    }
}

/// C's `%`. Whole numbers avoid `fmod`, which takes ten times as long.
#[inline]
pub fn remainder(left: f64, right: f64) -> f64 {
    let (whole_left, whole_right) = (left as u32, right as u32);
    match f64::from(whole_left) == left && f64::from(whole_right) == right && whole_right != 0 {
        true => f64::from(whole_left % whole_right).copysign(left),
        false => left % right,
    }
}

fn compute<T>(op: BinaryOp, left: T, right: T, divisor_has_zero: bool) -> Outcome<T>
where
    T: Add<Output = T> + Sub<Output = T> + Mul<Output = T> + Div<Output = T> + Rem<Output = T>,
{
    Ok(match op {
        BinaryOp::Add => left + right,
        BinaryOp::Subtract => left - right,
        BinaryOp::Multiply => left * right,
        _ if divisor_has_zero => return Err(Fault::new("division by zero")),
        BinaryOp::Divide => left / right,
        _ => left % right,
    })
}

/// The components of an operand that meets a vector or colour of `width` components.
fn components(value: &Value, width: usize, scales: bool) -> Option<Vec4> {
    match (value, width) {
        (Value::Null, _) => Some(Vec4::ZERO),
        (Value::Number(number), _) if scales => Some(Vec4::splat(*number as f32)),
        (Value::Vector2(vector), 2) => Some(vector.extend(1.0).extend(1.0)),
        (Value::Vector3(vector), 3) => Some(vector.extend(1.0)),
        (Value::Color(color), 4) => Some(color.0.into()),
        _ => None,
    }
}

fn width(value: &Value) -> usize {
    match value {
        Value::Vector2(_) => 2,
        Value::Vector3(_) => 3,
        Value::Color(_) => 4,
        _ => 0,
    }
}

fn number(value: &Value) -> Option<f64> {
    if let Value::Null = value { Some(0.0) } else { value.as_number() }
}

pub fn apply(op: BinaryOp, left: &Value, right: &Value, engine: MaybeEngine) -> Outcome<Value> {
    let mismatch = || {
        let is_change = matches!((left, op), (Value::List(_), BinaryOp::Add | BinaryOp::Subtract));
        let advice = if is_change { "; a list cannot be changed, only replaced by another" } else { "" };
        let (left, right) = (left.type_name(), right.type_name());
        Fault::new(format!("{} does not work on {left} and {right}{advice}", op.symbol()))
    };
    let compare = |holds: fn(Ordering) -> bool| match (left, right) {
        (Value::Text(left), Value::Text(right)) => Ok(holds(left.as_str().cmp(right)).into()),
        _ => {
            let (left, right) = number(left).zip(number(right)).ok_or_else(mismatch)?;
            Ok(left.partial_cmp(&right).is_some_and(holds).into())
        }
    };
    match op {
        BinaryOp::And => Ok((is_true(left, engine) && is_true(right, engine)).into()),
        BinaryOp::Or => Ok((is_true(left, engine) || is_true(right, engine)).into()),
        BinaryOp::Equal | BinaryOp::NotEqual => {
            // A variable that was never set counts as zero here as it does in `<` and `+`.
            let as_numbers = number(left).zip(number(right)).map(|(left, right)| left == right);
            Ok((as_numbers.unwrap_or_else(|| are_equal(left, right, engine)) == (op == BinaryOp::Equal))
                .into())
        }
        BinaryOp::Less => compare(Ordering::is_lt),
        BinaryOp::LessOrEqual => compare(Ordering::is_le),
        BinaryOp::Greater => compare(Ordering::is_gt),
        BinaryOp::GreaterOrEqual => compare(Ordering::is_ge),
        BinaryOp::Add if matches!((left, right), (Value::Text(_), _) | (_, Value::Text(_))) => {
            join(&[left.clone(), right.clone()], engine).map(Value::from)
        }
        _ => match width(left).max(width(right)) {
            0 => {
                let (left, right) = number(left).zip(number(right)).ok_or_else(mismatch)?;
                compute(op, left, right, right == 0.0).map(Value::from)
            }
            width => {
                let scales = !matches!(op, BinaryOp::Add | BinaryOp::Subtract);
                let both = components(left, width, scales).zip(components(right, width, scales));
                let (left, right) = both.ok_or_else(mismatch)?;
                let result = compute(op, left, right, right.cmpeq(Vec4::ZERO).any())?;
                Ok(match width {
                    2 => result.truncate().truncate().into(),
                    3 => result.truncate().into(),
                    _ => Color(result.into()).into(),
                })
            }
        },
    }
}

pub fn negate(value: &Value) -> Outcome<Value> {
    match value {
        Value::Vector2(vector) => Ok((-*vector).into()),
        Value::Vector3(vector) => Ok((-*vector).into()),
        other => {
            Ok((0.0 - number(other).ok_or_else(|| Fault::expected("a number or a vector", other))?).into())
        }
    }
}

struct Bounded(String);

impl fmt::Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.0.len() + text.len() > limits::STRING_BYTES {
            return Err(fmt::Error);
        }
        self.0.push_str(text);
        Ok(())
    }
}

pub fn join(parts: &[Value], engine: MaybeEngine) -> Outcome<Text> {
    if let [Value::Text(text)] = parts {
        return Ok(text.clone());
    }
    let name =
        |object: ObjectId| engine.and_then(|engine| engine.name(object)).unwrap_or_else(|| "null".to_owned());
    let mut text = Bounded(String::new());
    match parts.iter().try_for_each(|part| part.write(&mut text, &name)) {
        Ok(()) => Ok(text.0.into()),
        Err(_) => Err(Fault::new("this string would be longer than the limit of 1 MiB")),
    }
}

/// A list that holds itself twice doubles in each round of a loop, and dropping a deep one recurses.
pub fn list(items: Vec<Value>) -> Outcome<Value> {
    fn fits(items: &[Value], depth: u32, room: &mut usize) -> bool {
        let Some(left) = room.checked_sub(items.len()).filter(|_| depth <= limits::NESTING) else {
            return false;
        };
        *room = left;
        items
            .iter()
            .all(|item| if let Value::List(inner) = item { fits(inner, depth + 1, room) } else { true })
    }
    match fits(&items, 1, &mut (limits::BLOCKS as usize)) {
        true => Ok(items.into()),
        false => Err(Fault::new(
            "this list would pass the limit of 100,000 items or of 128 lists inside one another",
        )),
    }
}
