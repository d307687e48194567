//! `<< >> & ^ |` and `~`, on whole numbers as 64-bit integers.

use luny_core::Value;

use super::{MaybeEngine, ask_engine, number};
use crate::{Fault, Outcome};

/// An operator on the bits of two whole numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "`symbol` says it all")]
pub enum Bitwise {
    ShiftLeft,
    ShiftRight,
    And,
    Xor,
    Or,
}

impl Bitwise {
    /// How it is written.
    pub fn symbol(self) -> &'static str {
        ["<<", ">>", "&", "^", "|"][self as usize]
    }

    /// `left op right`.
    #[inline]
    pub fn apply(self, left: &Value, right: &Value, engine: MaybeEngine) -> Outcome<Value> {
        // An integer that a number cannot hold exactly is the engine's.
        if matches!((left, right), (Value::Foreign(_), _) | (_, Value::Foreign(_))) {
            return ask_engine(self.symbol(), left, right, engine);
        }
        let (left, right) = (whole(self.symbol(), left)?, whole(self.symbol(), right)?);
        let result = match self {
            Self::ShiftLeft | Self::ShiftRight if !(0..64).contains(&right) => {
                return Err(Fault::new(format!("{} shifts by 0 to 63 bits, not by {right}", self.symbol())));
            }
            Self::ShiftLeft => left << right,
            Self::ShiftRight => left >> right,
            Self::And => left & right,
            Self::Xor => left ^ right,
            Self::Or => left | right,
        };
        Ok((result as f64).into())
    }
}

#[inline]
pub(super) fn whole(symbol: &str, value: &Value) -> Outcome<i64> {
    match number(value) {
        Some(number) if number as i64 as f64 == number => Ok(number as i64),
        _ => Err(not_whole(symbol, value)),
    }
}

#[cold]
fn not_whole(symbol: &str, value: &Value) -> Fault {
    let advice = match (value, symbol) {
        (Value::Bool(_), "&") => "; for conditions write `and`",
        (Value::Bool(_), "|") => "; for conditions write `or`",
        (Value::Bool(_), "~") => "; for a condition write `not`",
        (Value::Number(_), "^") => "; a power is `Math.Pow`",
        _ => "",
    };
    let found = if let Value::Number(_) = value { value.to_string() } else { value.type_name() };
    Fault::new(format!("{symbol} works on whole numbers, not on {found}{advice}"))
}
