//! `+ - * / %` on numbers, vectors, colours, strings and lists.

use std::ops::{Add, Div, Mul, Sub};

use glam::{Vec2, Vec4};
use luny_core::{Color, Value};

use super::collect::concatenate;
use super::{MaybeEngine, ask_engine, join, mismatch, number};
use crate::{Fault, Outcome, Type};

/// An operator that computes a value of its operands' type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "`symbol` says it all")]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

/// A vector or colour as the processor computes with it, or a number that meets one.
#[derive(Clone, Copy)]
pub struct Lanes {
    /// The components. Those past `width` mean nothing.
    pub parts: Vec4,
    /// 1 for a number, which is in every lane; 2 or 3 for a vector; 4 for a colour.
    pub width: u32,
}

impl Lanes {
    /// A number.
    #[inline(always)]
    pub fn splat(number: f64) -> Self {
        Self { parts: Vec4::splat(number as f32), width: 1 }
    }

    /// A 2D vector.
    #[inline(always)]
    pub fn flat(vector: Vec2) -> Self {
        Self { parts: Vec4::new(vector.x, vector.y, 0.0, 0.0), width: 2 }
    }

    /// `None` for what is not a number, vector or colour.
    #[inline(always)]
    pub fn of(value: &Value) -> Option<Self> {
        Some(match value {
            Value::Number(number) => Self::splat(*number),
            Value::Vector2(vector) => Self::flat(*vector),
            Value::Vector3(vector) => Self { parts: vector.extend(0.0), width: 3 },
            Value::Color(color) => Self { parts: color.0.into(), width: 4 },
            _ => return None,
        })
    }

    /// The vector or colour.
    #[inline(always)]
    pub fn to_value(self) -> Value {
        match self.width {
            2 => self.parts.truncate().truncate().into(),
            3 => self.parts.truncate().into(),
            _ => Color(self.parts.into()).into(),
        }
    }
}

impl Arithmetic {
    /// All of them, in the order of their numbers.
    pub const ALL: [Self; 5] = [Self::Add, Self::Subtract, Self::Multiply, Self::Divide, Self::Remainder];

    /// How it is written.
    pub fn symbol(self) -> &'static str {
        ["+", "-", "*", "/", "%"][self as usize]
    }

    /// The type that it gives for operands of these.
    pub fn result(self, left: Type, right: Type) -> Type {
        match (left, right) {
            (Type::Text, _) | (_, Type::Text) => Type::Text,
            (Type::Any, _) | (_, Type::Any) if matches!(self, Self::Add | Self::Remainder) => Type::Any,
            (wide @ (Type::Vector | Type::Color), _) | (_, wide @ (Type::Vector | Type::Color)) => wide,
            _ => left.or(right),
        }
    }

    #[inline(always)]
    fn divides(self) -> bool {
        matches!(self, Self::Divide | Self::Remainder)
    }

    #[inline(always)]
    fn compute<T>(self, left: T, right: T, remainder: impl FnOnce(T, T) -> T) -> T
    where
        T: Add<Output = T> + Sub<Output = T> + Mul<Output = T> + Div<Output = T>,
    {
        match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left / right,
            Self::Remainder => remainder(left, right),
        }
    }

    /// `None` for a division by zero.
    #[inline(always)]
    pub fn on_numbers(self, left: f64, right: f64) -> Option<f64> {
        if self.divides() && right == 0.0 { None } else { Some(self.compute(left, right, remainder)) }
    }

    /// Whether it works on these, of which at least one is a vector or colour. A number only scales.
    #[inline(always)]
    fn fits(self, left: Lanes, right: Lanes) -> bool {
        let scales = !matches!(self, Self::Add | Self::Subtract);
        if left.width == right.width { left.width > 1 } else { scales && left.width.min(right.width) == 1 }
    }

    /// `None` for two numbers, for operands that do not go together, and for a division by zero.
    #[inline(always)]
    pub fn on_lanes(self, left: Lanes, right: Lanes) -> Option<Lanes> {
        let width = left.width.max(right.width);
        let divides_by_zero =
            self.divides() && right.parts.cmpeq(Vec4::ZERO).bitmask() & ((1 << width) - 1) != 0;
        if !self.fits(left, right) || divides_by_zero {
            return None;
        }
        // glam's own `%` takes the sign of the divisor on some processors.
        let of_each =
            |left: Vec4, right: Vec4| Vec4::from_array(std::array::from_fn(|at| left[at] % right[at]));
        Some(Lanes { parts: self.compute(left.parts, right.parts, of_each), width })
    }

    /// Whether only the engine can say what it gives for these operands.
    #[inline]
    pub fn needs_engine(self, left: &Value, right: &Value) -> bool {
        matches!(
            (self, left, right),
            (Self::Remainder, Value::Text(_), _) | (_, Value::Foreign(_), _) | (_, _, Value::Foreign(_))
        )
    }

    /// `left op right`.
    #[inline]
    pub fn apply(self, left: &Value, right: &Value, engine: MaybeEngine) -> Outcome<Value> {
        let by_zero = || Fault::new("division by zero");
        if let Some((left, right)) = number(left).zip(number(right)) {
            return self.on_numbers(left, right).map(Value::from).ok_or_else(by_zero);
        }
        match (self, left, right) {
            (Self::Add, Value::List(left), _) => return concatenate(left, right),
            (Self::Add, Value::Map(_), _) => return Err(mismatch("+", left, right)),
            (Self::Add, Value::Text(_), _) | (Self::Add, _, Value::Text(_)) => {
                return join(&[left.clone(), right.clone()], engine).map(Value::from);
            }
            _ if self.needs_engine(left, right) => return ask_engine(self.symbol(), left, right, engine),
            _ => {}
        }
        let lanes = |value: &Value, other: &Value| match value {
            Value::Null => Lanes::of(other).map(|other| Lanes { parts: Vec4::ZERO, ..other }),
            _ => Lanes::of(value),
        };
        match lanes(left, right).zip(lanes(right, left)) {
            Some((left, right)) if self.fits(left, right) => {
                self.on_lanes(left, right).map(Lanes::to_value).ok_or_else(by_zero)
            }
            _ => Err(mismatch(self.symbol(), left, right)),
        }
    }
}

/// C's `%`. Whole numbers avoid `fmod`, which takes ten times as long.
#[inline]
fn remainder(left: f64, right: f64) -> f64 {
    let whole = as_index(left).zip(as_index(right)).and_then(|(left, right)| left.checked_rem(right));
    whole.map_or_else(|| left % right, |rest| f64::from(rest).copysign(left))
}

/// The number, if it is whole and fits.
#[inline(always)]
pub fn as_index(number: f64) -> Option<u32> {
    // Adding this leaves a whole number in the low bits, which is faster than a conversion that saturates.
    const SHIFT: f64 = (1_u64 << 52) as f64;
    let index = (number + SHIFT).to_bits() as u32;
    (f64::from(index) == number).then_some(index)
}
