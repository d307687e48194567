//! Lists and maps in slots, snapshots and live edits.

use luny_script::StateError;
use luny_sim::{Blueprint, Kind, Node, Sim};
use serde_json::{Value as Json, json};

fn add(sim: &Sim, name: &str, script: &str) -> Node {
    sim.add(Blueprint::new(name, Kind::Node2D).script(script))
}

fn through_text(json: &Json) -> Json {
    json.to_string().parse().unwrap()
}

const BAG: &str = r#"
    var bag = GVar.Define("bag", {}).Saved()
    On.Event("fill") {
        bag.sword = {price: 10, edge: [1, 2]}
        bag.axe = {[2]: "two", [Vector2(1, 0)]: true, [Self]: "host", "map": null}
        Save.Write("a")
    }
    On.Event("read") { Save.Read("a"); bag.sword.edge.append(3); Debug.Log(bag) }
"#;

#[test]
fn a_slot_keeps_keys_and_order_as_readable_json() {
    let (sim, next) = (Sim::new(), Sim::new());
    add(&sim, "Host", BAG).send("fill", 0);
    let text = sim.slot("a").unwrap();
    let sword = json!({"map": {"price": 10.0, "edge": [1.0, 2.0]}, "order": ["price", "edge"]});
    let axe = json!({"map": [
        [2.0, "two"], [{"vector2": [1.0, 0.0]}, true], [{"node": "/root/Main/Host"}, "host"], ["map", null],
    ]});
    let bag = json!({"map": {"sword": sword, "axe": axe}, "order": ["sword", "axe"]});
    assert_eq!(text.parse::<Json>().unwrap()["globals"]["bag"], bag);

    next.set_slot("a", &text);
    add(&next, "Host", BAG).send("read", 0);
    let read = "{sword: {price: 10, edge: [1, 2, 3]}, axe: {2: two, (1, 0): true, Host: host, map: null}}";
    assert_eq!(next.take_log(), [read]);
}

const LEADER: &str = r#"
    var bag = GVar.Define("bag", [{count: 1}, {count: 1}])
    let held = null
    let squad = []
    let rows = []
    let fixed = null
    var limits = Var.Constant("limits", [1, 2])
    On.Event("set up") {
        held = bag[1]
        GVar["last"] = bag[0]
        let row = [0]
        rows = [row, row, [0]]
        fixed = limits
        Get.Node("../Follower").Var["squad"] = squad
    }
    On.Event("change") {
        held.count += 1; GVar["last"].count += 5; rows[0][0] += 1; squad.append(1)
        Debug.Log(bag, rows, Get.Node("../Follower").Var["squad"], fixed.is_read_only())
    }
"#;
const CHANGED: &str = "[{count: 6}, {count: 2}] [[1], [1], [0]] [1] true";

fn squad() -> (Sim, [Node; 2]) {
    let sim = Sim::new();
    let nodes = [add(&sim, "Leader", LEADER), add(&sim, "Follower", "let squad = null")];
    sim.frames(1);
    (sim, nodes)
}

fn save(sim: &Sim, nodes: &[Node; 2]) -> [Json; 3] {
    let [leader, follower] = nodes.each_ref().map(|node| node.behaviour().save_state());
    [leader, follower, sim.runner().save_globals()].each_ref().map(through_text)
}

#[test]
fn a_snapshot_keeps_which_are_one_in_whatever_order_it_is_loaded() {
    let (sim, nodes) = squad();
    nodes[0].send("set up", 0);
    let saved = save(&sim, &nodes);
    nodes[0].send("change", 0);
    assert_eq!(sim.take_log(), [CHANGED]);

    let fresh = squad();
    for (sim, nodes) in [(&fresh.0, &fresh.1), (&sim, &nodes)] {
        for order in [[2, 0, 1], [0, 1, 2], [1, 2, 0]] {
            for index in order {
                let load_state = |node: &Node| node.behaviour().load_state(&saved[index]);
                nodes.get(index).map_or_else(|| sim.runner().load_globals(&saved[2]), load_state).unwrap();
            }
            assert_eq!(save(sim, nodes), saved);
            nodes[0].send("change", 0);
            assert_eq!(sim.take_log(), [CHANGED]);
        }
    }
}

#[test]
fn instances_that_load_one_state_share_nothing() {
    let sim = Sim::new();
    let script = r#"let bag = [[1]]; let top = bag[0]
        On.Update { for item in bag { Debug.Assert(item) } }
        On.Event("add") { top.append(2); Debug.Log(bag) }"#;
    let nodes = ["A", "B"].map(|name| add(&sim, name, script));
    sim.frames(1);
    let state = nodes[1].behaviour().save_state();
    assert_eq!(state["shared"], json!({"1": [1.0]}));
    nodes.iter().for_each(|node| node.behaviour().load_state(&state).unwrap());
    sim.broadcast("add", 0);
    assert_eq!(sim.take_log(), ["[[1, 2]]"; 2]);
}

#[test]
fn doubled_lists_fit_a_snapshot_and_are_refused_by_a_slot() {
    let sim = Sim::new();
    let script = r#"var a = GVar.Define("a", 1).Saved(); For(100).Do(a = [a, a]); Save.Write("a")"#;
    add(&sim, "Host", script);
    let log = sim.take_log();
    assert!(log.len() == 1 && log[0].contains("repeats more than 1,000,000 items"), "{log:?}");
    let (before, globals) = (sim.global("a"), sim.runner().save_globals());
    sim.runner().load_globals(&through_text(&globals)).unwrap();
    assert!(sim.global("a") == before && sim.global("a").identity() != before.identity());
}

#[test]
fn damaged_lists_and_maps_are_refused() {
    let sim = Sim::new();
    let host = add(&sim, "Host", "let bag = [1]");
    let chain: Json =
        (1..200).map(|key| (key.to_string(), json!([{"shared": (key + 1).to_string()}]))).collect();
    let cases = [
        (json!({"shared": "1"}), json!({"1": [{"shared": "1"}]}), "inside itself"),
        (json!({"shared": "1"}), json!({"1": {"shared": "2"}, "2": []}), "is missing"),
        (json!({"shared": "1"}), json!(5), "is missing"),
        (json!({"shared": "1"}), chain, "deeper than 128"),
        (json!({"map": [[[], 1]]}), Json::Null, "cannot be a list"),
        (json!({"map": [[1]]}), Json::Null, "not a key and a value"),
        (json!({"read_only": 1}), Json::Null, "unknown type"),
    ];
    for (bag, shared, reason) in cases {
        let mut state = host.behaviour().save_state();
        (state["variables"]["bag"], state["shared"]) = (bag, shared);
        let outcome = host.behaviour().load_state(&state);
        assert!(matches!(&outcome, Err(StateError::Damaged(found)) if found.contains(reason)), "{outcome:?}");
    }
    assert_eq!(host.var("bag").to_string(), "[1]");
}

#[test]
fn a_live_edit_keeps_them_and_tunes_an_untouched_export() {
    let text = |price: u32| {
        format!(
            r#"var prices = Var.Export("prices", [{price}]); var stock = Var.Export("stock", [{price}])
            let bag = [{{count: 0}}]; let top = bag[0]
            On.Event("go") {{ top.count += 1; stock.append(0); Debug.Log(prices, stock, bag) }}"#
        )
    };
    let (sim, first) = (Sim::new(), luny_lang::build("shop.luny", &text(1)));
    let host = sim.add(Blueprint::new("Host", Kind::Node2D).script(&first));
    host.send("go", 0);
    sim.runner().replace_script(&first, &luny_lang::build("shop.luny", &text(2)));
    sim.frames(1);
    host.send("go", 0);
    assert_eq!(sim.take_log(), ["[1] [1, 0] [{count: 1}]", "[2] [1, 0, 0] [{count: 2}]"]);
}

#[test]
fn an_override_is_copied_for_each_instance() {
    let sim = Sim::new();
    let script = r#"var route = Var.Export("route", []); Debug.Log(route.pop_front())"#;
    let guard = Blueprint::new("Guard", Kind::Node2D).script(script).var("route", vec![1.into(), 2.into()]);
    (0..2).for_each(|_| drop(sim.add(guard.clone())));
    assert_eq!(sim.take_log(), ["1", "1"]);
}
