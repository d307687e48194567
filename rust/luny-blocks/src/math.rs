//! Functions of numbers, and of each component of vectors and colours.

use std::array;
use std::f64::consts::PI;

use glam::{Vec2, Vec3};
use luny_core::{Color, Value};
use luny_script::{Expr, Fault, Outcome, Values, blocks, inline, namespace};

/// Like [`Expr::pure`] on the blocks that have the parameters' names, for a short function that cannot fail.
macro_rules! small {
    (|$($name:ident: $type:ty),+| $result:expr) => {{
        #[allow(unused_parens)]
        let general = Expr::pure([$($name.clone()),+], |($($name),+): ($($type),+)| Ok($result));
        general.inlining(luny_script::inline!(|$($name: $type),+| Some($result)))
    }};
}

/// Like [`small`], for a function of numbers that also works on each component of a vector or a colour.
macro_rules! numeric {
    (@value $name:ident) => { luny_core::Value };
    (|$($name:ident),+| $result:expr) => {{
        #[allow(unused_parens)]
        let general = Expr::pure([$($name),+], |($($name),+): ($(numeric!(@value $name)),+)| {
            $crate::math::each([$(&$name),+], |[$($name),+]| $result)
        });
        general.inlining(luny_script::inline!(|$($name: f64),+| Some($result)))
    }};
}
pub(crate) use {numeric, small};

namespace! {
    "Math":
    /// Functions of numbers. Most also work on each component of a vector or colour.
    Math => "Math.Clamp(hp, 0, 100)";
}

blocks! {
    "Math": impl MathBlocks for Math {
        /// The smallest of the values.
        "Min" fn min(&self, first: Expr, others: Values) -> Expr {
            extreme(&[vec![first], others.0].concat(), |left, right| numeric!(|left, right| left.min(right)))
        }
        /// The largest of the values.
        "Max" fn max(&self, first: Expr, others: Values) -> Expr {
            extreme(&[vec![first], others.0].concat(), |left, right| numeric!(|left, right| left.max(right)))
        }
        /// The value, but no less than `min` and no more than `max`.
        "Clamp" fn clamp(&self, value: Expr, min: Expr, max: Expr) -> Expr {
            numeric!(|value, min, max| value.max(min).min(max))
        }
        /// The value without its sign.
        "Abs" fn abs(&self, value: Expr) -> Expr { numeric!(|value| value.abs()) }
        /// -1, 0 or 1.
        "Sign" fn sign(&self, value: Expr) -> Expr {
            numeric!(|value| if value == 0.0 { 0.0 } else { value.signum() })
        }
        /// The nearest whole number. A half goes away from zero.
        "Round" fn round(&self, value: Expr) -> Expr { numeric!(|value| round(value)) }
        /// The whole number at or below the value.
        "Floor" fn floor(&self, value: Expr) -> Expr { numeric!(|value| floor(value)) }
        /// The whole number at or above the value.
        "Ceil" fn ceil(&self, value: Expr) -> Expr { numeric!(|value| ceil(value)) }
        /// The square root. That of a negative number is an error.
        "Sqrt" fn sqrt(&self, number: Expr) -> Expr {
            Expr::pure([number], |number: f64| match number < 0.0 {
                true => Err(Fault::new(format!("{} has no square root", Value::from(number)))),
                false => Ok(number.sqrt()),
            })
            .inlining(inline!(|number: f64| (number >= 0.0).then(|| number.sqrt())))
        }
        /// `base` to the power of `exponent`. A result that is infinite or not real is an error.
        "Pow" fn pow(&self, base: Expr, exponent: Expr) -> Expr {
            Expr::pure([base, exponent], |(base, exponent): (f64, f64)| match base.powf(exponent) {
                power if power.is_finite() => Ok(power),
                _ => Err(Fault::new(format!("{base} to the power of {exponent} is not a finite number"))),
            })
        }
        /// The sine of an angle in radians.
        "Sin" fn sin(&self, radians: Expr) -> Expr { small!(|radians: f64| radians.sin()) }
        /// The cosine of an angle in radians.
        "Cos" fn cos(&self, radians: Expr) -> Expr { small!(|radians: f64| radians.cos()) }
        /// The value that lies the share `weight` of the way from `from` to `to`.
        "Lerp" fn lerp(&self, from: Expr, to: Expr, weight: Expr) -> Expr {
            Expr::pure([from, to, weight], |(from, to, weight): (Value, Value, f64)| {
                each([&from, &to], |[from, to]| lerp(from, to, weight))
            })
            .inlining(inline!(|from, to, weight: f64| each_alike([from, to], #[inline(always)] |[from, to]| lerp(from, to, weight))))
        }
        /// `from`, moved straight towards `to` by at most `step`.
        "MoveToward" fn move_toward(&self, from: Expr, to: Expr, step: Expr) -> Expr {
            Expr::pure([from, to, step], |(from, to, step): (Value, Value, f64)| {
                let mut squared = 0.0;
                each([&from, &to], |[from, to]| {
                    squared += (to - from) * (to - from);
                    to
                })?;
                let distance = squared.sqrt();
                let has_arrived = distance <= step || distance == 0.0;
                each([&from, &to], |[from, to]| if has_arrived { to } else { from + (to - from) / distance * step })
            })
        }
        /// An angle in degrees as radians, which every other block takes.
        "Deg" fn deg(&self, degrees: Expr) -> Expr { numeric!(|degrees| degrees.to_radians()) }
        /// Half a turn in radians.
        "Pi" fn pi(&self) -> Expr { Expr::from(PI) }
    }
}

#[inline(always)]
pub(crate) fn lerp(from: f64, to: f64, weight: f64) -> f64 {
    from + (to - from) * weight
}

/// What `correct` makes of the nearest whole number, or the even one of two, and of the rest. On plain x86-64 the
/// standard functions are slow calls.
#[inline(always)]
fn rounded(number: f64, correct: impl Fn(f64, f64) -> f64) -> f64 {
    // From here on every number is whole, so adding it rounds.
    const WHOLE: f64 = (1_u64 << 52) as f64;
    let shift = WHOLE.copysign(number);
    let nearest = number + shift - shift;
    if number.abs() < WHOLE { correct(nearest, number - nearest).copysign(number) } else { number }
}

#[inline(always)]
pub(crate) fn round(number: f64) -> f64 {
    rounded(number, |nearest, rest| if rest == 0.5_f64.copysign(number) { number + rest } else { nearest })
}

#[inline(always)]
pub(crate) fn floor(number: f64) -> f64 {
    rounded(number, |nearest, rest| nearest - if rest < 0.0 { 1.0 } else { 0.0 })
}

#[inline(always)]
pub(crate) fn ceil(number: f64) -> f64 {
    rounded(number, |nearest, rest| nearest + if rest > 0.0 { 1.0 } else { 0.0 })
}

/// Halving the list keeps a long one from nesting deeply.
pub(crate) fn extreme(values: &[Expr], pick: fn(Expr, Expr) -> Expr) -> Expr {
    if let [only] = values {
        return only.clone();
    }
    let (left, right) = values.split_at(values.len() / 2);
    pick(extreme(left, pick), extreme(right, pick))
}

/// Applies `function` to numbers, or to each component. A number that meets a vector stands for all its components.
#[inline(always)]
pub(crate) fn each<const N: usize>(
    values: [&Value; N],
    mut function: impl FnMut([f64; N]) -> f64,
) -> Outcome<Value> {
    match each_alike(values, &mut function) {
        Some(value) => Ok(value),
        None => each_component(values, function),
    }
}

/// Like [`each`], if the values are all of one type.
#[inline(always)]
fn each_alike<const N: usize>(
    values: [&Value; N],
    mut function: impl FnMut([f64; N]) -> f64,
) -> Option<Value> {
    macro_rules! apply {
        ($kind:ident($whole:ident) => $parts:expr, $width:literal) => {{
            let mut all = [[0.0; $width]; N];
            for index in 0..N {
                let Value::$kind($whole) = values[index] else { return None };
                all[index] = $parts;
            }
            let mut parts = [0.0; $width];
            for axis in 0..$width {
                parts[axis] = function(array::from_fn(|index| all[index][axis].into())) as _;
            }
            parts
        }};
    }
    Some(match values[0] {
        Value::Number(_) => Value::Number(apply!(Number(number) => [*number], 1)[0]),
        Value::Vector2(_) => Vec2::from_array(apply!(Vector2(vector) => vector.to_array(), 2)).into(),
        Value::Vector3(_) => Vec3::from_array(apply!(Vector3(vector) => vector.to_array(), 3)).into(),
        Value::Color(_) => Color(apply!(Color(colour) => colour.0, 4)).into(),
        _ => return None,
    })
}

#[inline(never)]
fn each_component<const N: usize>(
    values: [&Value; N],
    mut function: impl FnMut([f64; N]) -> f64,
) -> Outcome<Value> {
    let shape = values.into_iter().find(|value| !matches!(value, Value::Null | Value::Number(_)));
    let mut operands = [[0.0; 4]; N];
    for (parts, value) in operands.iter_mut().zip(values) {
        *parts = match (value, shape) {
            (Value::Null, _) => [0.0; 4],
            (Value::Number(number), _) => [*number; 4],
            (Value::Vector2(vector), Some(Value::Vector2(_))) => {
                [vector.x, vector.y, 0.0, 0.0].map(f64::from)
            }
            (Value::Vector3(vector), Some(Value::Vector3(_))) => vector.extend(0.0).to_array().map(f64::from),
            (Value::Color(colour), Some(Value::Color(_))) => colour.0.map(f64::from),
            (other, Some(shape)) if other.type_name() != shape.type_name() => {
                return Err(Fault::expected(&shape.type_name(), other));
            }
            (other, _) => return Err(Fault::expected("a number, a vector or a colour", other)),
        };
    }
    let mut part = |axis: usize| function(operands.map(|parts| parts[axis]));
    Ok(match shape {
        None => part(0).into(),
        Some(Value::Vector2(_)) => Vec2::from_array(array::from_fn(|axis| part(axis) as f32)).into(),
        Some(Value::Vector3(_)) => Vec3::from_array(array::from_fn(|axis| part(axis) as f32)).into(),
        Some(_) => Color(array::from_fn(|axis| part(axis) as f32)).into(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_agrees_with_the_standard_functions() {
        let sizes = [
            0.0,
            1e-300,
            0.3,
            0.5_f64.next_down(),
            0.5,
            1.0,
            1.5,
            2.5,
            3.5_f64.next_down(),
            2.0_f64.powi(52).next_down(),
            7.9,
            4.5e15 + 0.5,
            1e16,
            1e30,
            f64::INFINITY,
        ];
        for number in sizes.into_iter().flat_map(|size| [size, -size]) {
            let (own, standard) = (
                [round(number), floor(number), ceil(number)],
                [number.round(), number.floor(), number.ceil()],
            );
            assert_eq!(own.map(f64::to_bits), standard.map(f64::to_bits), "{number}");
        }
    }
}
