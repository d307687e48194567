//! The commonest methods of vectors and strings, which cost less to compute than to ask the engine for.
//!
//! Each does its sums in Godot's order, so that it rounds as Godot does.

use glam::{Vec2, Vec4};
use luny_core::{Color, Point, Value};
use luny_script::{Effects, Expr, FromValue, Outcome, Run, inline};

use super::methods::CallSite;
use crate::spot;

/// Godot counts a longer string, since it keeps the count.
const SHORT: usize = 256;

/// The call, if it is one of them. On any other value it is an ordinary call.
pub(super) fn own_method(owner: &Expr, name: &str, arguments: &[Expr]) -> Option<Expr> {
    // The form reads a vector of either kind as a `Point`, which takes fewer steps than any value does.
    macro_rules! inlined {
        ($call:ident($operands:expr), |$($value:ident: $type:ty),+| $short_cut:expr) => {
            $call($operands, name, |$($value),+| {
                $(let $value = <$type>::from_usual($value)?;)+
                Option::map($short_cut, Value::from)
            })
            .inlining(inline!(|$($value: $type),+| $short_cut))
        };
    }
    macro_rules! unary {
        (|$vector:ident| $result:expr) => {
            inlined!(unary(owner), |owner: Point| match owner {
                Point::Flat($vector) => Some(Value::from($result)),
                Point::Solid($vector) => Some($result.into()),
            })
        };
    }
    macro_rules! pairwise {
        ($first:ident, $second:ident, |$left:ident, $right:ident| $result:expr) => {
            match ($first, $second) {
                (Point::Flat($left), Point::Flat($right)) => Some(Value::from($result)),
                (Point::Solid($left), Point::Solid($right)) => Some($result.into()),
                _ => None,
            }
        };
    }
    macro_rules! binary {
        ($other:ident, $($formula:tt)+) => {
            inlined!(binary([owner, $other]), |left: Point, right: Point| pairwise!(left, right, $($formula)+))
        };
    }
    macro_rules! of_flat {
        ($other:ident, |$left:ident, $right:ident| $result:expr) => {
            inlined!(binary([owner, $other]), |left: Point, right: Point| match (left, right) {
                (Point::Flat($left), Point::Flat($right)) => Some($result),
                _ => None,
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
        ("length", []) => unary(owner, name, |owner| match owner {
            Value::Text(text) if text.len() < SHORT => Some((text.chars().count() as f64).into()),
            _ => owner.as_point().map(|vector| spot::length(vector).into()),
        })
        .inlining(inline!(|vector: Point| Some(spot::length(vector)))),
        ("length_squared", []) => unary!(|vector| vector.length_squared()),
        ("normalized", []) => unary!(|vector| unit!(vector)),
        ("dot", [other]) => binary!(other, |left, right| left.dot(right)),
        ("cross", [other]) => {
            inlined!(binary([owner, other]), |left: Point, right: Point| match (left, right) {
                (Point::Flat(left), Point::Flat(right)) => Some(Value::from(left.perp_dot(right))),
                (Point::Solid(left), Point::Solid(right)) => Some(left.cross(right).into()),
                _ => None,
            })
        }
        ("angle_to", [other]) => of_flat!(other, |left, right| left.perp_dot(right).atan2(left.dot(right))),
        ("angle_to_point", [other]) => of_flat!(other, |from, to| (to.y - from.y).atan2(to.x - from.x)),
        ("distance_to", [other]) => binary!(other, |left, right| left.distance(right)),
        ("distance_squared_to", [other]) => binary!(other, |left, right| left.distance_squared(right)),
        ("direction_to", [other]) => binary!(other, |left, right| unit!(right - left)),
        ("begins_with", [part]) => of_strings([owner, part], name, |text, part| text.starts_with(part)),
        ("ends_with", [part]) => of_strings([owner, part], name, |text, part| text.ends_with(part)),
        ("angle", []) => inlined!(unary(owner), |owner: Point| match owner {
            Point::Flat(Vec2 { x, y }) => Some(y.atan2(x)),
            Point::Solid(_) => None,
        }),
        ("rotated", [angle]) => inlined!(binary([owner, angle]), |owner: Point, angle: f64| match owner {
            Point::Flat(vector) => Some(Vec2::from_angle(angle as f32).rotate(vector)),
            Point::Solid(_) => None,
        }),
        ("limit_length", [most]) => {
            inlined!(binary([owner, most]), |owner: Point, most: f64| Some(match owner {
                Point::Flat(vector) => Point::Flat(limited!(vector, most as f32)),
                Point::Solid(vector) => Point::Solid(limited!(vector, most as f32)),
            }))
        }
        ("lerp", [to, weight]) => {
            ternary([owner, to, weight], name, |from, to, weight| lerp(from, to, weight.as_number()?))
                .inlining(inline!(|from, to, weight: f64| lerp(from, to, weight)))
        }
        ("move_toward", [to, step]) => {
            inlined!(ternary([owner, to, step]), |from: Point, to: Point, step: f64| {
                pairwise!(from, to, |from, to| match (to - from).length() {
                    // Godot's epsilon.
                    length if length <= step as f32 || length < 0.00001 => to,
                    length => from + (to - from) / length * step as f32,
                })
            })
        }
        _ => return None,
    })
}

/// Of two vectors of one kind, or two colours.
#[inline(always)]
pub(super) fn lerp(from: &Value, to: &Value, weight: f64) -> Option<Value> {
    let weight = weight as f32;
    Some(match (from, to) {
        (&Value::Vector2(from), &Value::Vector2(to)) => (from + (to - from) * weight).into(),
        (&Value::Vector3(from), &Value::Vector3(to)) => (from + (to - from) * weight).into(),
        (&Value::Color(Color(from)), &Value::Color(Color(to))) => {
            let (from, to) = (Vec4::from(from), Vec4::from(to));
            Color((from + (to - from) * weight).into()).into()
        }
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
