//! Random arithmetic and moves in a crowd of mixed values end the same with and without optimisation.

use luny_core::{Value, Vec2};
use luny_sim::{Blueprint, Kind, Node, Sim};
use proptest::prelude::*;

const VARIABLES: [&str; 4] = ["a", "b", "c", "d"];

fn variable() -> impl Strategy<Value = String> {
    prop::sample::select(&VARIABLES[..]).prop_map(str::to_owned)
}

/// Every operation has a variable in it, so that the build can refuse no division.
fn number() -> impl Strategy<Value = String> {
    let constant =
        || prop::sample::select(&["1", "2.5", "-3", "1000000000", "Time.Delta"][..]).prop_map(str::to_owned);
    variable().prop_recursive(3, 12, 3, move |inner| {
        let any = || prop_oneof![inner.clone(), constant()];
        let op = prop::sample::select(&["+", "-", "*", "/", "%"][..]);
        let function = prop::sample::select(&["-", "Math.Abs", "Math.Floor", "Math.Sign", "Math.Round"][..]);
        prop_oneof![
            3 => (inner.clone(), op, any()).prop_map(|(left, op, right)| format!("({left} {op} {right})")),
            1 => (function, inner.clone()).prop_map(|(function, value)| format!("{function}({value})")),
            1 => (inner.clone(), any()).prop_map(|(left, right)| format!("Math.Min({left}, {right})")),
            1 => (inner.clone(), inner.clone(), any()).prop_map(|(test, then, other)| format!("({test} > 1 ? {then} : {other})")),
        ]
    })
}

fn condition() -> impl Strategy<Value = String> {
    let op = prop::sample::select(&["<", "<=", ">", ">=", "==", "!="][..]);
    let comparison = (number(), op, number()).prop_map(|(left, op, right)| format!("{left} {op} {right}"));
    prop_oneof![3 => comparison, 1 => number()].prop_recursive(2, 4, 2, |inner| {
        prop_oneof![
            (inner.clone(), inner.clone()).prop_map(|(left, right)| format!("({left}) && ({right})")),
            (inner.clone(), inner.clone()).prop_map(|(left, right)| format!("({left}) || ({right})")),
            inner.prop_map(|holds| format!("!({holds})")),
        ]
    })
}

fn actions() -> impl Strategy<Value = String> {
    let op = prop::sample::select(&["=", "+=", "-=", "*="][..]);
    let assignment =
        (variable(), op, number()).prop_map(|(target, op, value)| format!("{target} {op} {value}"));
    let action = assignment.prop_recursive(2, 6, 3, |inner| {
        (prop::collection::vec(condition(), 1..3), inner.clone(), prop::option::of(inner)).prop_map(
            |(tests, then, other)| {
                format!(
                    "If({}).Then({then}){}",
                    tests.join(", "),
                    other.map(|other| format!(".Else({other})")).unwrap_or_default()
                )
            },
        )
    });
    prop::collection::vec(action, 1..4).prop_map(|actions| actions.join(", "))
}

/// Mostly numbers, with zeros to divide by and the odd value of another type.
fn first_value(seed: u32, index: u32) -> Value {
    match (seed ^ index).wrapping_mul(2_654_435_761) >> 23 {
        0 => Value::Null,
        1 => Vec2::ONE.into(),
        2 => f64::INFINITY.into(),
        3 => true.into(),
        other => ((f64::from(other % 61) - 20.0) / 4.0).into(),
    }
}

fn play(sim: &Sim, source: &str, seed: u32, kind_of: impl Fn(u32) -> Kind) -> (Vec<String>, Vec<String>) {
    let script = luny_lang::build("crowd.luny", source);
    assert!(!script.has_errors(), "{}", luny_lang::report(&script));
    let add = |index: u32| {
        let plain = Blueprint::new(&format!("N{index}"), kind_of(index))
            .script(script.clone())
            .option("enabled", index % 37 != 5);
        sim.add(
            (0..)
                .zip(VARIABLES)
                .fold(plain, |node, (place, name)| node.var(name, first_value(seed, index * 4 + place))),
        )
    };
    let mut nodes: Vec<Node> = (0..100).map(add).collect();
    sim.frames(3);
    nodes.drain(40..45).for_each(|node| node.free());
    sim.frames(4);
    let state = |node: &Node| {
        format!(
            "{:?}",
            VARIABLES.map(|name| node
                .var(name)
                .as_number()
                .map(|number| number.to_string())
                .ok_or(node.var(name)))
        )
    };
    let place = |node: &Node| {
        format!(
            "{:?}",
            sim.engine()
                .position(luny_core::engine::Target::Object(node.id()), luny_core::engine::Space::Local)
        )
    };
    (nodes.iter().flat_map(|node| [state(node), place(node)]).collect(), sim.take_log())
}

fn both_ways(source: &str, seed: u32, kind_of: impl Fn(u32) -> Kind + Copy) -> Vec<String> {
    let source = format!(
        "var a = Var.Define(\"a\", 0); var b = Var.Define(\"b\", 0)\nvar c = Var.Define(\"c\", 0); var d = Var.Define(\"d\", 0)\n{source}"
    );
    let many = play(&Sim::new(), &source, seed, kind_of);
    let single = play(&Sim::unoptimised(), &source, seed, kind_of);
    many.0.iter().zip(&single.0).for_each(|(many, single)| assert_eq!(many, single, "{source}"));
    assert_eq!(many.1, single.1, "{source}");
    many.0
}

proptest! {
    #![proptest_config(crate::seeded(60))]

    #[test]
    fn optimised_arithmetic_agrees_with_plain(
        first in actions(), second in actions(), step in actions(), has_timer: bool, seed: u32,
    ) {
        let timer = if has_timer { "Every(40).Frames().Staggered().Do(a += 1)" } else { "" };
        both_ways(&format!("On.Update({first})\nOn.Update({second})\nOn.Heartbeat({step})\n{timer}"), seed, |_| Kind::Node2D);
    }

    #[test]
    fn optimised_moves_agree_with_plain(seed: u32) {
        let kind_of = |index: u32| match index {
            70 => Kind::Node,
            _ if index.is_multiple_of(3) => Kind::Node3D,
            _ => Kind::Node2D,
        };
        let states = both_ways("On.Update(Transform.Move(a, b))\nEvery(30).Frames().Staggered().Do(b += 1)", seed, kind_of);
        prop_assert!(states.iter().filter(|state| state.starts_with("Some") && !state.contains("(0.0, 0.0")).count() > 50);
    }
}
