//! The commonest methods of vectors and strings, which cost less to compute than to ask the engine for.
//!
//! Each does its sums in Godot's order, so that it rounds as Godot does.

use glam::Vec2;
use luny_core::Value;
use luny_script::{Effects, Expr, Outcome, Run, inline};

use super::methods::CallSite;

/// Godot counts a longer string, since it keeps the count.
const SHORT: usize = 256;

/// The call, if it is one of them. On any other value it is an ordinary call.
pub(super) fn own_method(owner: &Expr, name: &str, arguments: &[Expr]) -> Option<Expr> {
    macro_rules! inlined {
        ($call:ident($operands:expr), |$($value:ident),+| $short_cut:expr) => {
            $call($operands, name, |$($value),+| $short_cut).inlining(inline!(|$($value),+| $short_cut))
        };
    }
    macro_rules! unary {
        (|$vector:ident| $result:expr) => {
            inlined!(unary(owner), |owner| match *owner {
                Value::Vector2($vector) => Some(Value::from($result)),
                Value::Vector3($vector) => Some($result.into()),
                _ => None,
            })
        };
    }
    macro_rules! binary {
        ($other:ident, |$left:ident, $right:ident| $result:expr) => {
            inlined!(binary([owner, $other]), |owner, other| match (owner, other) {
                (&Value::Vector2($left), &Value::Vector2($right)) => Some(Value::from($result)),
                (&Value::Vector3($left), &Value::Vector3($right)) => Some($result.into()),
                _ => None,
            })
        };
    }
    macro_rules! ternary {
        ($second:ident, $third:ident, |$from:ident, $to:ident, $number:ident| $result:expr) => {
            inlined!(ternary([owner, $second, $third]), |from, to, number| {
                let $number = number.as_number()? as f32;
                match (from, to) {
                    (&Value::Vector2($from), &Value::Vector2($to)) => Some(Value::from($result)),
                    (&Value::Vector3($from), &Value::Vector3($to)) => Some(Value::from($result)),
                    _ => None,
                }
            })
        };
    }
    macro_rules! limited {
        ($vector:expr, $most:expr) => {
            match $vector.length() {
                length if length > 0.0 && $most < length => $vector / length * $most,
                _ => $vector,
            }
        };
    }
    // Godot divides by the length, and multiplying by its inverse would round differently.
    macro_rules! unit {
        ($vector:expr) => {
            if $vector.length_squared() == 0.0 { $vector } else { $vector / $vector.length() }
        };
    }
    Some(match (name, arguments) {
        ("length", []) => inlined!(unary(owner), |owner| match owner {
            Value::Vector2(vector) => Some(Value::from(vector.length())),
            Value::Vector3(vector) => Some(vector.length().into()),
            Value::Text(text) if text.len() < SHORT => Some((text.chars().count() as f64).into()),
            _ => None,
        }),
        ("length_squared", []) => unary!(|vector| vector.length_squared()),
        ("normalized", []) => unary!(|vector| unit!(vector)),
        ("dot", [other]) => binary!(other, |left, right| left.dot(right)),
        ("distance_to", [other]) => binary!(other, |left, right| left.distance(right)),
        ("distance_squared_to", [other]) => binary!(other, |left, right| left.distance_squared(right)),
        ("direction_to", [other]) => binary!(other, |left, right| unit!(right - left)),
        ("begins_with", [part]) => of_strings([owner, part], name, |text, part| text.starts_with(part)),
        ("ends_with", [part]) => of_strings([owner, part], name, |text, part| text.ends_with(part)),
        ("angle", []) => inlined!(unary(owner), |owner| match *owner {
            Value::Vector2(Vec2 { x, y }) => Some(Value::from(y.atan2(x))),
            _ => None,
        }),
        ("rotated", [angle]) => inlined!(binary([owner, angle]), |owner, angle| match (owner, angle) {
            (Value::Vector2(vector), &Value::Number(angle)) => {
                Some(Value::from(Vec2::from_angle(angle as f32).rotate(*vector)))
            }
            _ => None,
        }),
        ("limit_length", [most]) => inlined!(binary([owner, most]), |owner, most| match (owner, most) {
            (&Value::Vector2(vector), &Value::Number(most)) =>
                Some(Value::from(limited!(vector, most as f32))),
            (&Value::Vector3(vector), &Value::Number(most)) => Some(limited!(vector, most as f32).into()),
            _ => None,
        }),
        ("lerp", [to, weight]) => ternary!(to, weight, |from, to, weight| from + (to - from) * weight),
        ("move_toward", [to, step]) => ternary!(to, step, |from, to, step| match (to - from).length() {
            // Godot's epsilon.
            length if length <= step || length < 0.00001 => to,
            length => from + (to - from) / length * step,
        }),
        _ => return None,
    })
}

/// A call without arguments. `short_cut` gives its result if that needs no engine.
fn unary(
    owner: &Expr,
    name: &str,
    short_cut: impl Fn(&Value) -> Option<Value> + Copy + Send + Sync + 'static,
) -> Expr {
    let name = name.to_owned();
    Expr::native(Effects::Any, [owner.clone()], move |_| {
        let site = CallSite::new(&name);
        move |run, owner: Value| match short_cut(&owner) {
            Some(result) => Ok(result),
            None => Ok(slow_call(&site, run, [owner])?),
        }
    })
}

/// Like [`unary`], with one argument.
fn binary(
    operands: [&Expr; 2],
    name: &str,
    short_cut: impl Fn(&Value, &Value) -> Option<Value> + Copy + Send + Sync + 'static,
) -> Expr {
    let name = name.to_owned();
    Expr::native(Effects::Any, operands.map(Expr::clone), move |_| {
        let site = CallSite::new(&name);
        move |run, (owner, other): (Value, Value)| match short_cut(&owner, &other) {
            Some(result) => Ok(result),
            None => Ok(slow_call(&site, run, [owner, other])?),
        }
    })
}

/// Like [`unary`], with two arguments.
fn ternary(
    operands: [&Expr; 3],
    name: &str,
    short_cut: impl Fn(&Value, &Value, &Value) -> Option<Value> + Copy + Send + Sync + 'static,
) -> Expr {
    let name = name.to_owned();
    Expr::native(Effects::Any, operands.map(Expr::clone), move |_| {
        let site = CallSite::new(&name);
        move |run, (owner, second, third): (Value, Value, Value)| match short_cut(&owner, &second, &third) {
            Some(result) => Ok(result),
            None => Ok(slow_call(&site, run, [owner, second, third])?),
        }
    })
}

fn of_strings(operands: [&Expr; 2], name: &str, test: fn(&str, &str) -> bool) -> Expr {
    binary(operands, name, move |owner, part| match (owner, part) {
        (Value::Text(text), Value::Text(part)) => Some(test(text, part).into()),
        _ => None,
    })
}

/// The owner comes before the arguments.
#[inline(never)]
fn slow_call<const N: usize>(site: &CallSite, run: &Run, values: [Value; N]) -> Outcome<Value> {
    site.call(run, &values[0], &values[1..])
}
