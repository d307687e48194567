//! Godot's global functions. Luny computes the commonest itself, and those that print or draw random numbers.

use std::cell::{Cell, OnceCell};
use std::f64::consts::TAU;
use std::ops::RangeInclusive;

use luny_core::engine::Presence;
use luny_core::{Text, Value};
use luny_script::{AssetKind, Effects, Expr, Fault, Literal, Origin, Outcome, Role, Run, Values, inline};

use super::own_methods;
use crate::lean::Lean;
use crate::math::{ceil, extreme, floor, lerp, numeric, round};
use crate::{Debug, DebugBlocks, MethodCall, lists};

/// How many arguments a function takes, and its block.
type Form = (RangeInclusive<usize>, fn(Vec<Expr>) -> Expr);

/// A function of numbers, which also works on each component of a vector.
macro_rules! of_numbers {
    (|$($number:ident),+| $result:expr) => {{
        const COUNT: usize = [$(stringify!($number)),+].len();
        (COUNT..=COUNT, |arguments| {
            let [$($number),+] = std::array::from_fn(|index| arguments[index].clone());
            numeric!(|$($number),+| $result)
        })
    }};
}

const OWN: &[(&[&str], Form)] = &[
    (&["sin"], of_numbers!(|angle| angle.sin())),
    (&["cos"], of_numbers!(|angle| angle.cos())),
    (&["tan"], of_numbers!(|angle| angle.tan())),
    (&["atan2"], of_numbers!(|y, x| y.atan2(x))),
    (&["sqrt"], of_numbers!(|number| number.sqrt())),
    (&["pow"], of_numbers!(|base, exponent| base.powf(exponent))),
    (&["abs", "absf"], of_numbers!(|number| number.abs())),
    (&["sign", "signf"], of_numbers!(|number| sign(number))),
    (&["floor", "floorf", "floori"], of_numbers!(|number| floor(number))),
    (&["ceil", "ceilf", "ceili"], of_numbers!(|number| ceil(number))),
    (&["round", "roundf", "roundi"], of_numbers!(|number| round(number))),
    (&["minf"], of_numbers!(|left, right| least(left, right))),
    (&["maxf"], of_numbers!(|left, right| most(left, right))),
    (
        &["min"],
        (2..=usize::MAX, |values| extreme(&values, |left, right| numeric!(|left, right| least(left, right)))),
    ),
    (
        &["max"],
        (2..=usize::MAX, |values| extreme(&values, |left, right| numeric!(|left, right| most(left, right)))),
    ),
    (&["clamp"], of_numbers!(|value, low, high| least(most(value, low), high))),
    (&["clampf"], of_numbers!(|value, low, high| if value < low { low } else { least(value, high) })),
    (&["lerpf"], of_numbers!(|from, to, weight| lerp(from, to, weight))),
    (&["deg_to_rad"], of_numbers!(|degrees| degrees.to_radians())),
    (&["rad_to_deg"], of_numbers!(|radians| radians.to_degrees())),
    (
        &["move_toward"],
        of_numbers!(|from, to, step| if (to - from).abs() <= step {
            to
        } else {
            from + sign(to - from) * step
        }),
    ),
    (&["str"], (1..=usize::MAX, Expr::text)),
    (&["len"], (1..=1, |value| Expr::reading([value[0].only_read()], length))),
    (&["is_instance_valid"], (1..=1, |value| Expr::query([value[0].only_read()], is_valid))),
    (&["print"], (0..=usize::MAX, |parts| Debug.log(Expr::text(parts)).as_value())),
    (&["prints"], (0..=usize::MAX, |parts| Debug.log(parts).as_value())),
    (&["push_warning"], (1..=usize::MAX, |parts| Debug.warn(Expr::text(parts)).as_value())),
    (&["push_error"], (1..=usize::MAX, |parts| Debug.error(Expr::text(parts)).as_value())),
    (
        &["assert"],
        (1..=2, |parts| Debug.assert(&parts[0], luny_script::Optional(parts.get(1).cloned())).as_value()),
    ),
    (&["randf"], (0..=0, |_| drawn([], |generator, []| generator.f64()))),
    (&["randi"], (0..=0, |_| drawn([], |generator, []| generator.u32(..).into()))),
    (
        &["randf_range"],
        (2..=2, |ends| drawn(pair(ends), |generator, [from, to]| from + (to - from) * generator.f64())),
    ),
    (&["randi_range"], (2..=2, |ends| drawn(pair(ends), whole_between))),
    (&["randfn"], (2..=2, |shape| drawn(pair(shape), normal))),
    (&["seed"], (1..=1, |seed| drawn([seed[0].clone()], reseed))),
    // Each game starts from a new seed, unless a test or a replay has asked for one.
    (&["randomize"], (0..=0, |_| Literal::Null.into())),
];

/// The global functions that need no engine, each with how many arguments it takes.
pub fn own_functions() -> impl Iterator<Item = (&'static str, RangeInclusive<usize>)> {
    OWN.iter().flat_map(|(names, (count, _))| names.iter().map(|name| (*name, count.clone())))
}

/// A call of one of those. `None` for another name or number of arguments.
pub fn own_function(name: &str, arguments: &[Expr]) -> Option<MethodCall> {
    let (_, (count, make)) = OWN.iter().find(|(names, _)| names.contains(&name))?;
    count.contains(&arguments.len()).then(|| MethodCall::of(make(arguments.to_vec())))
}

/// A call of a global function, a constructor or a static method, named as [`BuiltIns::function`] takes it.
///
/// [`BuiltIns::function`]: luny_core::engine::BuiltIns::function
pub fn engine_function(name: &str, arguments: impl Into<Values>) -> MethodCall {
    let (name, Values(arguments)) = (name.to_owned(), arguments.into());
    let path = arguments.first().filter(|_| name == "load").cloned();
    let arguments: Vec<_> = arguments.iter().map(Expr::only_read).collect();
    let is_lerp = name == "lerp" && arguments.len() == 3;
    let class = name.strip_suffix(".new").map(str::to_owned);
    // A scene's path stands for the scene, as it does in `Prefab.Instantiate`.
    let origin = path.as_ref().map(Expr::origin).or_else(|| Some(Origin::Object(class.as_deref()?.into())));
    let call = Expr::variadic(Effects::Any, [], arguments, move |linker| {
        if let Some(path) = &path {
            linker.asset(AssetKind::Resource, path);
            linker.uses(Role::Loads, path);
        }
        if let Some(class) = &class {
            linker.uses(Role::MakesObject, Origin::text(class));
        }
        let (name, function) = (name.clone(), OnceCell::new());
        let is_plain_path = path.as_ref().is_some_and(|path| path.constant().is_some());
        move |run: &Run, (), arguments: &[Value]| {
            if let ([Value::Text(path)], true) = (arguments, is_plain_path) {
                return Ok(run.engine().preloaded(path)?);
            }
            let function =
                function.get_or_init(|| run.engine().function(&name)).as_ref().map_err(Clone::clone)?;
            paid_for(run, function(arguments)?)
        }
    });
    // The commonest of them takes several types, so Godot is slow to compute it.
    let call = match is_lerp {
        true => call.inlining(inline!(|from, to, weight: f64| match (from, to) {
            (&Value::Number(from), &Value::Number(to)) => Some(Value::from(lerp(from, to, weight))),
            _ => own_methods::lerp(from, to, weight),
        })),
        false => call,
    };
    MethodCall::of(call.with_origin(origin.unwrap_or_default()))
}

/// A singleton or an autoload, which is looked up again only when it is gone. One of Godot's own `is_lasting`.
pub fn singleton(name: &str, is_lasting: bool) -> Expr {
    let (name, origin) = (name.to_owned(), Origin::Singleton(Origin::text(name).into()));
    Expr::native(Effects::Reads, [], move |_| {
        let (name, latest) = (Text::from(name.as_str()), Cell::new(None));
        move |run, ()| match latest
            .get()
            .filter(|object| is_lasting || run.engine().presence(*object) == Presence::Alive)
        {
            Some(object) => Ok(Value::Object(object)),
            None => {
                let found = run.engine().singleton(&name)?;
                latest.set(if let Value::Object(object) = found { Some(object) } else { None });
                Ok(found)
            }
        }
    })
    .with_origin(origin)
}

/// A result of the engine, after counting the work of making it.
#[inline(always)]
pub(super) fn paid_for(run: &Run, result: Value) -> Outcome<Value> {
    match &result {
        Value::Text(text) => run.spend_bytes(text.len())?,
        Value::List(items) => run.spend_items(items.len())?,
        _ => {}
    }
    Ok(result)
}

fn sign(number: f64) -> f64 {
    f64::from(i8::from(number > 0.0) - i8::from(number < 0.0))
}

fn least(left: f64, right: f64) -> f64 {
    if left > right { right } else { left }
}

fn most(left: f64, right: f64) -> f64 {
    if left < right { right } else { left }
}

fn length(value: Value) -> Outcome<f64> {
    match &value {
        Value::Text(text) => Ok(text.chars().count() as f64),
        _ => lists::count(&value)
            .map(|count| count as f64)
            .map_err(|_| Fault::expected("a string, a list or a map", &value)),
    }
}

fn is_valid(run: &Run, value: Lean) -> Outcome<bool> {
    Ok(value.as_object().is_some_and(|object| run.engine().presence(object) != Presence::Gone))
}

fn pair(values: Vec<Expr>) -> [Expr; 2] {
    [values[0].clone(), values[1].clone()]
}

fn drawn<const N: usize>(arguments: [Expr; N], draw: fn(&mut fastrand::Rng, [f64; N]) -> f64) -> Expr {
    Expr::variadic(Effects::Writes, [], arguments.into(), move |_| {
        move |run: &Run, (), values: &[Value]| {
            let mut numbers = [0.0; N];
            for (number, value) in numbers.iter_mut().zip(values) {
                *number = <f64 as luny_script::FromValue>::from_value(value)?;
            }
            Ok(run.random(|generator| draw(generator, numbers)))
        }
    })
}

fn whole_between(generator: &mut fastrand::Rng, ends: [f64; 2]) -> f64 {
    let [from, to] = ends.map(|end| end as i64);
    generator.i64(from.min(to)..=from.max(to)) as f64
}

/// The Box-Muller transform.
fn normal(generator: &mut fastrand::Rng, [mean, deviation]: [f64; 2]) -> f64 {
    mean + deviation * (-2.0 * (1.0 - generator.f64()).ln()).sqrt() * (TAU * generator.f64()).cos()
}

fn reseed(generator: &mut fastrand::Rng, [seed]: [f64; 1]) -> f64 {
    generator.seed((seed as i64).cast_unsigned());
    seed
}
