//! What the operators mean for every type. The build calls these too, without an engine.

mod arithmetic;
mod bitwise;
mod collect;
mod comparison;

pub use arithmetic::{Arithmetic, Lanes, as_index};
pub use bitwise::Bitwise;
pub use collect::{join, print};
pub use comparison::Comparison;
use glam::{Vec2, Vec3};
use luny_core::Value;
use luny_core::engine::{Engine, Presence};

use crate::{Fault, Outcome, Type};

/// The build has none, and meets no objects.
type MaybeEngine<'a> = Option<&'a dyn Engine>;

/// An operator between two values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    /// `+ - * / %`
    Arithmetic(Arithmetic),
    /// `== != < <= > >=`
    Comparison(Comparison),
    /// `<< >> & ^ |`
    Bitwise(Bitwise),
    /// `&&`
    And,
    /// `||`
    Or,
}

impl From<Arithmetic> for BinaryOp {
    fn from(op: Arithmetic) -> Self {
        Self::Arithmetic(op)
    }
}

impl From<Comparison> for BinaryOp {
    fn from(op: Comparison) -> Self {
        Self::Comparison(op)
    }
}

impl From<Bitwise> for BinaryOp {
    fn from(op: Bitwise) -> Self {
        Self::Bitwise(op)
    }
}

impl BinaryOp {
    /// How it is written.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Arithmetic(op) => op.symbol(),
            Self::Comparison(op) => op.symbol(),
            Self::Bitwise(op) => op.symbol(),
            Self::And => "&&",
            Self::Or => "||",
        }
    }
}

/// An operator before a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    /// `-`
    Negate,
    /// `!`
    Not,
    /// `~`
    Invert,
}

impl UnaryOp {
    /// How it is written.
    pub fn symbol(self) -> &'static str {
        ["-", "!", "~"][self as usize]
    }

    /// The type that it gives for an operand of this one.
    pub fn result(self, operand: Type) -> Type {
        match (self, operand) {
            (Self::Not, _) => Type::Bool,
            (Self::Negate, Type::Number | Type::Vector) => operand,
            (Self::Invert, Type::Number) => operand,
            (Self::Negate | Self::Invert, _) => Type::Any,
        }
    }

    /// Whether only the engine can say what it gives for this operand.
    #[inline]
    pub fn needs_engine(self, value: &Value) -> bool {
        matches!(
            (self, value),
            (Self::Negate, Value::Color(_)) | (Self::Negate | Self::Invert, Value::Foreign(_))
        )
    }

    /// `op value`.
    #[inline]
    pub fn apply(self, value: &Value, engine: MaybeEngine) -> Outcome<Value> {
        Ok(match (self, value) {
            (Self::Not, _) => (!is_true(value, engine)).into(),
            _ if self.needs_engine(value) => {
                let result = engine.and_then(|engine| engine.operate(self.symbol(), value, None));
                result.ok_or_else(|| Fault::expected("a number or a vector", value))??
            }
            (Self::Invert, _) => (!bitwise::whole("~", value)? as f64).into(),
            (Self::Negate, Value::Vector2(vector)) => (-*vector).into(),
            (Self::Negate, Value::Vector3(vector)) => (-*vector).into(),
            (Self::Negate, _) => {
                (0.0 - number(value).ok_or_else(|| Fault::expected("a number or a vector", value))?).into()
            }
        })
    }
}

/// Whether a value is null, or an object that has been freed or destroyed.
#[inline]
pub fn is_missing(value: &Value, engine: MaybeEngine) -> bool {
    let is_freed = |object| engine.is_some_and(|engine| engine.presence(object) != Presence::Alive);
    matches!(value, Value::Null) || value.as_object().is_some_and(is_freed)
}

/// Whether a value holds as a condition.
#[inline]
pub fn is_true(value: &Value, engine: MaybeEngine) -> bool {
    match value {
        Value::Bool(holds) => *holds,
        Value::Number(number) => *number != 0.0,
        Value::Vector2(vector) => *vector != Vec2::ZERO,
        Value::Vector3(vector) => *vector != Vec3::ZERO,
        Value::Text(text) => !text.is_empty(),
        other => other.count().map_or_else(|| !is_missing(other, engine), |count| count > 0),
    }
}

/// A variable that was never set counts as zero.
#[inline]
fn number(value: &Value) -> Option<f64> {
    if let Value::Null = value { Some(0.0) } else { value.as_number() }
}

/// For operands that Luny has no rule for.
#[inline(never)]
fn ask_engine(symbol: &str, left: &Value, right: &Value, engine: MaybeEngine) -> Outcome<Value> {
    let result = engine.and_then(|engine| engine.operate(symbol, left, Some(right)));
    Ok(result.ok_or_else(|| mismatch(symbol, left, right))??)
}

#[cold]
fn mismatch(symbol: &str, left: &Value, right: &Value) -> Fault {
    let advice = match (left, symbol, right) {
        (Value::List(_), "+", Value::Text(_)) => {
            "; add an item with `.append(item)`, or print it with `$\"…\"`"
        }
        (Value::List(_), "+", _) => "; add an item with `.append(item)`",
        (Value::List(_), "-", _) => "; remove an item with `.erase(item)`",
        (Value::Map(_), "+", Value::Map(_)) => "; join two maps with `.merged(other)`",
        _ => "",
    };
    Fault::new(format!("{symbol} does not work on {} and {}{advice}", left.type_name(), right.type_name()))
}
