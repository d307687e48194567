//! Crowds that move and change state end the same with and without optimisation.

use std::cell::RefCell;
use std::rc::Rc;

use luny_core::{Value, Vec2, Vec3};
use luny_sim::{Blueprint, Kind, Node, Sim};
use proptest::prelude::*;
use proptest::sample::select;

const COUNT: u32 = 90;
const NAMES: &str = r#"
var a = Var.Define("a", 0); var b = Var.Define("b", 0); var mark = Var.Define("mark", null)
var player = Get.First("player"); var last = Get.First("last")
GVar.Define("pace", 90); GVar.Define("camp", Vector2(-30, 5))
"#;

fn one_of(choices: &'static [&'static str]) -> impl Strategy<Value = String> {
    select(choices).prop_map(str::to_owned)
}

fn target() -> impl Strategy<Value = String> {
    let others =
        &["mark", "Vector2(9, 4)", "GVar[\"camp\"]", "Get.First(\"nobody\")", "Get.First(\"rider\")"];
    prop_oneof![2 => one_of(&["player"]), 1 => one_of(others)]
}

fn condition() -> impl Strategy<Value = String> {
    prop_oneof![
        (target(), one_of(&["< 6", "> 25", "< a"]))
            .prop_map(|(to, test)| format!("Self.DistanceTo({to}) {test}")),
        one_of(&["a > 14", "b < -3", "a % 7 < 0.2", "a > GVar[\"pace\"] / 8"]),
    ]
}

/// What changes the instances that are still to come.
fn disturbance() -> impl Strategy<Value = String> {
    one_of(&[
        "last.Var[\"a\"] += 1",
        "last.Transform.Position += Vector2(1, 0)",
        "player.Transform.Position += Vector2(0, 0.5)",
        "GVar[\"pace\"] += 1",
        "last.Send(\"hit\")",
        "b = Random.Range(-4, 4)",
        "Debug.Log(a)",
    ])
}

fn actions() -> impl Strategy<Value = String> {
    let speed = one_of(&["60", "a * 9", "GVar[\"pace\"]", "-30"]);
    let plain = prop_oneof![
        (target(), speed).prop_map(|(to, speed)| format!("Transform.MoveTowards({to}, {speed})")),
        target().prop_map(|to| format!("b = Self.DistanceTo({to}) - 9")),
        one_of(&["a += 20 * Time.Delta", "b -= 0.25", "a = Math.Min(a + 0.5, 15)"]),
    ];
    let action = prop_oneof![
        4 => plain.clone(),
        1 => (condition(), plain).prop_map(|(test, then)| format!("If({test}).Then({then})")),
        1 => disturbance().prop_map(|then| format!("If(a > 14.5).Then(a = 0, {then})")),
    ];
    prop::collection::vec(action, 1..3).prop_map(|actions| actions.join(", "))
}

fn transition() -> impl Strategy<Value = String> {
    let others = &[
        "After(0.2).Seconds()",
        "After(Math.Abs(a) + 1).Frames()",
        "After(9).Heartbeats()",
        "OnEvent(\"hit\")",
    ];
    let cause = prop_oneof![2 => condition().prop_map(|test| format!("When({test})")), 1 => one_of(others)];
    (cause, one_of(&["far", "near", "left", "right"]))
        .prop_map(|(cause, to)| format!(".{cause}.GoTo(\"{to}\")"))
}

fn clauses() -> impl Strategy<Value = String> {
    let clause = prop_oneof![
        8 => actions().prop_map(|actions| format!(".Update({actions})")),
        8 => transition(),
        2 => actions().prop_map(|actions| format!(".Heartbeat({actions})")),
        1 => (one_of(&["Enter", "Exit"]), disturbance()).prop_map(|(moment, action)| format!(".{moment}({action})")),
    ];
    prop::collection::vec(clause, 0..4).prop_map(|clauses| clauses.concat())
}

fn task() -> impl Strategy<Value = String> {
    let slow = one_of(&["Wait(2).Frames()", "Sequence(b += 1, a += 1).Shuffled()", "a /= Math.Floor(b)"]);
    prop_oneof![4 => condition(), 4 => actions(), 1 => slow].prop_recursive(3, 10, 3, |inner| {
        let parts = (
            one_of(&["Sequence", "Selector"]),
            prop::collection::vec(inner, 1..4),
            one_of(&["", ".Reactive()"]),
        );
        parts.prop_map(|(series, tasks, manner)| format!("{series}({}){manner}", tasks.join(", ")))
    })
}

fn script() -> impl Strategy<Value = String> {
    let beside = prop_oneof![
        one_of(&["", "", "On.Update(a += 0.125)"]),
        actions().prop_map(|actions| format!("On.Update({actions})")),
        actions().prop_map(|actions| format!(
            "Coroutine(\"c\").For(Math.Abs(a) / 30).Seconds().OnUpdate({actions})"
        )),
        disturbance()
            .prop_map(|action| format!("Timer(\"t\").Every(Math.Abs(a) + 20).Frames().Do({action})")),
        one_of(&[
            "Timer(\"t\").Every(11).Heartbeats().Do(a += 2)",
            "Coroutine(\"c\").OnUpdate(b += Time.Delta); On.Ready(If(a > 12).Then(Coroutine(\"c\").TimeScale(2)))",
        ]),
    ];
    let states = [clauses(), clauses(), clauses(), clauses()];
    (beside, states, prop::option::weighted(0.3, transition())).prop_map(|(beside, [far, near, left, right], any)| {
        let inner = format!(".States(State(\"left\"){left}, State(\"right\"){right})");
        let any = any.map(|any| format!("AnyState{any}")).unwrap_or_default();
        format!("{NAMES}{beside}\nStateMachine(\"ai\", State(\"far\"){far}, State(\"near\"){near}{inner}, {any})")
    })
}

fn scatter(seed: u32, index: u32) -> f32 {
    ((seed ^ index).wrapping_mul(2_654_435_761) >> 22) as f32 / 64.0
}

fn place(kind: Kind, x: f32, y: f32) -> Value {
    if kind == Kind::Node3D { Vec3::new(x, 1.0, y).into() } else { Vec2::new(x, y).into() }
}

/// Gives every transition and message in order, then the state and position of each hunter.
fn play(sim: &Sim, source: &str, seed: u32, kind: Kind) -> Vec<String> {
    let script = luny_lang::build("hunt.luny", source);
    assert!(!script.has_errors(), "{}", luny_lang::report(&script));
    let player = sim.add(Blueprint::new("Player", kind).group("player"));
    let add = |index: u32| {
        let [x, y, a] = [0, 1, 2].map(|part| scatter(seed, 3 * index + part));
        let mark = if index.is_multiple_of(2) { player.id().into() } else { place(kind, y, x) };
        let hunter = Blueprint::new(&format!("N{index}"), kind).script(&script).var("a", a).var("mark", mark);
        let hunter = hunter.set("position", place(kind, 4.0 * x - 30.0, 4.0 * y - 30.0));
        sim.add(match index {
            20 => hunter.script(&script),
            35 => hunter.child(Blueprint::new("Rider", kind).group("rider")),
            60 => hunter.group("last"),
            _ => hunter,
        })
    };
    let hunters: Vec<Node> = (0..COUNT).map(add).collect();
    let trace = Rc::new(RefCell::new(Vec::new()));
    for index in [7, 50] {
        let (trace, next) = (trace.clone(), hunters[index + 1].clone());
        hunters[index].node("Luny").unwrap().connect("state_changed", move |arguments| {
            trace.borrow_mut().push(format!("{index}: {arguments:?}"));
            next.set_var("a", 3.0);
        });
    }
    for frame in 0..40 {
        player.set("position", place(kind, frame as f32, 0.0));
        sim.set_paused((20..23).contains(&frame));
        hunters[frame + 30].send("hit", 1.0);
        sim.frames(1);
    }
    let state = |node: &Node| format!("{} at {:?}", node.behaviour().save_state(), node.get("position"));
    [trace.take(), sim.take_log(), hunters.iter().map(state).collect()].concat()
}

fn both_ways(source: &str, seed: u32, kind: Kind) {
    let (many, single) =
        (play(&Sim::new(), source, seed, kind), play(&Sim::unoptimised(), source, seed, kind));
    many.iter().zip(&single).for_each(|(many, single)| assert_eq!(many, single, "{source}"));
    assert_eq!(many.len(), single.len(), "{source}");
}

#[test]
fn a_change_of_state_that_reaches_a_later_instance_is_seen_by_it() {
    let reach = "(last.Var[\"a\"] += 1)";
    for (far, near, inner) in [(".Exit", "", ""), ("", ".Enter", ""), ("", "", ".Enter")] {
        let [far, near, inner] =
            [far, near, inner].map(|it| if it.is_empty() { String::new() } else { format!("{it}{reach}") });
        let source = format!(
            r#"{NAMES}StateMachine("ai",
                State("far").Update(a += 0.5).When(a > 15).GoTo("near"){far},
                State("near").Update(a -= 0.5).States(State("left"){inner}){near})"#
        );
        both_ways(&source, 1, Kind::Node2D);
    }
}

proptest! {
    #![proptest_config(crate::seeded(60))]

    #[test]
    fn optimised_machines_agree_with_plain_ones(source in script(), seed: u32, is_3d: bool) {
        both_ways(&source, seed, if is_3d { Kind::Node3D } else { Kind::Node2D });
    }

    #[test]
    fn optimised_trees_agree_with_plain_ones(first in task(), second in task(), seed: u32) {
        both_ways(&format!("{NAMES}BehaviourTree(\"ai\").Run(Selector({first}, {second}))"), seed, Kind::Node2D);
    }
}
