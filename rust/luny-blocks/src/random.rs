//! Draws from the game's seeded generator.

use std::f64::consts::TAU;

use glam::DVec2;
use luny_core::Value;
use luny_script::{Arguments, Effects, Expr, Fault, IntoValue, Outcome, Run, Values, blocks, namespace};

use crate::math;

namespace! {
    "Random":
    /// Random values, drawn anew at each use. The same seed gives the same draws.
    Random => "Random.Range(0, 10)";
}

blocks! {
    "Random": impl RandomBlocks for Random {
        /// A number between `from` and `to`. Between two vectors, a point in the box that they span.
        "Range" fn range(&self, from: Expr, to: Expr) -> Expr {
            drawn([from, to], |run, (from, to): (Value, Value)| {
                math::each([&from, &to], |[from, to]| from + (to - from) * fraction(run))
            })
        }
        /// A whole number from `from` to `to`, both included.
        "Int" fn int(&self, from: Expr, to: Expr) -> Expr {
            drawn([from, to], |run, (from, to): (f64, f64)| {
                let range = from.min(to).ceil() as i64..=from.max(to).floor() as i64;
                if range.is_empty() {
                    return Err(Fault::new(format!("there is no whole number between {from} and {to}")));
                }
                Ok(run.random(|generator| generator.i64(range)) as f64)
            })
        }
        /// True with a probability from 0 to 1.
        "Chance" fn chance(&self, probability: Expr) -> Expr {
            drawn([probability], |run, probability: f64| Ok(fraction(run) < probability))
        }
        /// A Vector2 of length 1. In 3D it means a direction on the ground.
        "Direction" fn direction(&self) -> Expr {
            drawn([], |run, ()| Ok(DVec2::from_angle(fraction(run) * TAU).as_vec2()))
        }
        /// One of the values, or one item of a single list or key of a map. Null if there is none.
        "Pick" fn pick(&self, choices: Values) -> Expr {
            Expr::linked(move |linker| {
                let choices = match &choices.0[..] {
                    [list] => vec![linker.operand(&list.only_read())],
                    several => linker.operands::<Value>(several),
                };
                move |run| {
                    let Some(index) = index_below(run, choices.len()) else { return Ok(None) };
                    let chosen = choices[index].get(run)?;
                    Ok(match chosen.count().filter(|_| choices.len() == 1) {
                        Some(count) => index_below(run, count).and_then(|index| chosen.item(index)),
                        None => Some(chosen),
                    })
                }
            })
        }
    }
}

fn drawn<const N: usize, A: Arguments<N>, R: IntoValue>(
    arguments: [Expr; N],
    draw: impl Fn(&Run, A) -> Outcome<R> + Copy + Send + Sync + 'static,
) -> Expr {
    Expr::native(Effects::Writes, arguments, move |_| draw)
}

#[inline]
fn fraction(run: &Run) -> f64 {
    run.random(|generator| generator.f64())
}

/// Drawn as a `u64`, so that every platform draws the same.
pub(crate) fn index_below(run: &Run, count: usize) -> Option<usize> {
    (count > 0).then(|| run.random(|generator| generator.u64(..count as u64)) as usize)
}
