//! `== != < <= > >=`.

use luny_core::Value;

use super::{MaybeEngine, ask_engine, is_missing, mismatch, number};
use crate::Outcome;

/// An operator that compares two values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "`symbol` says it all")]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Comparison {
    /// All of them, in the order of their numbers.
    pub const ALL: [Self; 6] =
        [Self::Equal, Self::NotEqual, Self::Less, Self::LessOrEqual, Self::Greater, Self::GreaterOrEqual];

    /// How it is written.
    pub fn symbol(self) -> &'static str {
        ["==", "!=", "<", "<=", ">", ">="][self as usize]
    }

    /// Whether it is `==` or `!=`, which take any values.
    #[inline(always)]
    pub fn is_equality(self) -> bool {
        matches!(self, Self::Equal | Self::NotEqual)
    }

    /// The outcome for two numbers or two strings.
    #[inline(always)]
    pub fn holds<T: PartialOrd>(self, left: T, right: T) -> bool {
        match self {
            Self::Equal => left == right,
            Self::NotEqual => left != right,
            Self::Less => left < right,
            Self::LessOrEqual => left <= right,
            Self::Greater => left > right,
            Self::GreaterOrEqual => left >= right,
        }
    }

    /// Whether only the engine can say what it gives for these operands.
    #[inline]
    pub fn needs_engine(self, left: &Value, right: &Value) -> bool {
        use Value::{Bool, Foreign, List, Vector2, Vector3};
        !self.is_equality()
            && matches!(
                (left, right),
                (Foreign(_), _)
                    | (_, Foreign(_))
                    | (Vector2(_), Vector2(_))
                    | (Vector3(_), Vector3(_))
                    | (Bool(_), Bool(_))
                    | (List(_), List(_))
            )
    }

    /// `left op right`.
    #[inline]
    pub fn apply(self, left: &Value, right: &Value, engine: MaybeEngine) -> Outcome<bool> {
        if let Some((left, right)) = number(left).zip(number(right)) {
            return Ok(self.holds(left, right));
        }
        let are_equal = match (left, right) {
            (Value::Text(left), Value::Text(right)) => return Ok(self.holds(left.as_str(), right.as_str())),
            _ if self.needs_engine(left, right) => {
                return ask_engine(self.symbol(), left, right, engine)
                    .map(|holds| holds == Value::Bool(true));
            }
            _ if !self.is_equality() => return Err(mismatch(self.symbol(), left, right)),
            (Value::Null, other) | (other, Value::Null) => is_missing(other, engine),
            _ => left == right || left.as_object().is_some_and(|object| right.as_object() == Some(object)),
        };
        Ok(are_equal == (self == Self::Equal))
    }
}
