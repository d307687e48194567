//! Saving at any moment and loading into another game.

use luny_sim::{Blueprint, Kind, Node, Sim};
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::Value as Json;

use super::game::{Game, Stimulus, stimuli};
use super::scripts::{Flavour, plans};

/// Beside the random tree and machine, the other things that have running state.
const ROUTINES: &str = r#"
    var beat = Timer("beat").Every(Random.Range(0.03, 0.1)).Seconds().Started(Debug.Log("started"))
        .Do(Debug.Log($"beat {x} {GVar["beats"]}"), GVar["beats"] += 1)
    var fuse = Coroutine("fuse").For(17).Heartbeats().TimeScale(1.3).Elapsed(Debug.Log(beat.Progress))
    On.Event("e1").Do(fuse.Start())
    On.Ready(Debug.Log("ready"))
    On.Change(c0).Do(Debug.Log("changed"))
    Every(7).Frames().Do(Debug.Log($"slice {Time.Delta}"))
"#;

fn through_text(state: Json) -> Json {
    state.to_string().parse().unwrap()
}

fn save(host: &Node) -> Json {
    through_text(host.behaviour().save_state())
}

/// A new game that has run for a while, so that its clocks differ, with the state of `original`.
fn reload(original: &Game, text: &str) -> Game {
    let sim = Sim::new();
    sim.frame(0.123);
    sim.frames(3);
    sim.set_paused(original.sim.engine().is_paused());
    let copy = Game::new(sim, text);
    copy.host.set("process_mode", original.host.get("process_mode"));
    let (state, globals) = (save(&original.host), through_text(original.sim.runner().save_globals()));
    copy.sim.runner().load_globals(&globals).unwrap();
    copy.host.behaviour().load_state(&state).unwrap();
    copy
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn a_loaded_game_goes_on_as_the_saved_one(plan in plans(Flavour::Unruly), stimuli in stimuli(), cut: Index) {
        let text = plan.text() + ROUTINES;
        let (before, after) = stimuli.split_at(cut.index(stimuli.len() + 1));
        let [unsaved, saved] = [(); 2].map(|()| Game::new(Sim::new(), &text));
        prop_assert_eq!(unsaved.apply_all(before), saved.apply_all(before));

        let copy = reload(&saved, &text);
        prop_assert_eq!(save(&copy.host), save(&saved.host));
        let expected = unsaved.play(after);
        prop_assert_eq!(&copy.play(after), &expected);
        prop_assert_eq!(&saved.play(after), &expected);
    }

    #[test]
    fn a_save_loads_into_any_other_script_and_keeps_the_states_it_has(
        old in plans(Flavour::Modelled),
        new in plans(Flavour::Modelled),
        stimuli in stimuli(),
    ) {
        let original = Game::new(Sim::new(), &(old.text() + ROUTINES));
        original.apply_all(&stimuli);
        let (copy, mut state) = (reload(&original, &new.text()), original.host.behaviour().state("ai").unwrap());
        while !new.text().contains(&format!("State(\"{state}\")")) {
            state.pop();
            if state == "s" {
                state.clear();
                break;
            }
        }
        prop_assert_eq!(copy.host.behaviour().state("ai").unwrap(), state);
        prop_assert_eq!(copy.host.var("x"), original.host.var("x"));
        copy.play(&stimuli);
    }
}

#[test]
fn a_save_loads_after_the_script_has_gained_and_lost_parts() {
    let original = Game::new(
        Sim::new(),
        r#"Var.Define("lost", 1); var kept = Var.Define("kept", 0); On.Update(kept += 1)
           Timer("lost").In(9).Frames()
           Timer("kept").In(5).Frames()
           Coroutine("same").Run(Debug.Log("again"), Wait(5).Frames(), Debug.Log("old text"))
           Coroutine("reshaped").Run(Wait(9).Frames())
           StateMachine("ai", State("a").After(1).Frames().GoTo("b"), State("b").After(6).Frames().GoTo("a"))
           StateMachine("orphan", State("lost"))"#,
    );
    original.apply(&Stimulus::Frames(3));
    let copy = reload(
        &original,
        r#"var say = Time.Frame; Var.Define("gained", 7); Var.Define("kept", 0)
           Timer("gained").In(1).Frames().Do(Debug.Log($"gained {say}"))
           Timer("kept").In(5).Frames().Started(Debug.Log("started")).Do(Debug.Log($"kept {say}"))
           Coroutine("same").Run(Debug.Log("again"), Wait(5).Frames(), Debug.Log($"new text {say}"))
           Coroutine("reshaped").Run(Debug.Log($"from the top {say}"), Wait(9).Frames())
           StateMachine("ai", State("gained"), State("a").Enter(Debug.Log($"a {say}")),
               State("b").Enter(Debug.Log("b")).After(6).Frames().GoTo("a"))
           StateMachine("orphan", State("first").Enter(Debug.Log($"first {say}")))"#,
    );
    assert_eq!([copy.host.var("kept"), copy.host.var("gained")], [3.into(), 7.into()]);
    let expected = ["first 3", "gained 4", "from the top 4", "kept 5", "new text 6", "a 7"];
    assert_eq!(copy.apply(&Stimulus::Frames(5)), expected);
}

#[test]
fn nodes_are_kept_as_paths_and_a_signal_is_awaited_from_the_same_one() {
    let text = r#"Var["friend"] = Get.First("bell"); Var["hand"] = Get.Child("Hand")
                  Coroutine("c").Run(Wait.Signal(Var["friend"], "rang"), Debug.Log(Var["hand"].Name))"#;
    let sim = Sim::new();
    let bell = sim.add(Blueprint::new("Bell", Kind::Node2D).group("bell").signal("rang"));
    let hand = || Blueprint::new("Hand", Kind::Node2D);
    let host = |name| sim.add(Blueprint::new(name, Kind::Node2D).child(hand()).script(text));
    let first = host("First");
    sim.frames(1);
    let state = save(&first);
    assert_eq!(
        state["variables"].to_string(),
        r#"{"friend":{"node":"/root/Main/Bell"},"hand":{"node":"Hand"}}"#
    );
    first.free();

    let second = host("Second");
    second.behaviour().load_state(&state).unwrap();
    assert_eq!(second.var("hand").as_object(), Some(second.node("Hand").unwrap().id()));
    second.set_var("friend", luny_sim::Value::Null);
    second.reparent(&bell);
    bell.emit("rang", &[]);
    sim.frames(1);
    assert_eq!(sim.take_log(), ["Hand"]);
}

#[test]
fn a_load_from_inside_a_state_ends_the_machines_turn() {
    let game = Game::new(
        Sim::new(),
        r#"StateMachine("ai", State("a").After(2).Frames().GoTo("b"),
               State("b").Update(Self.Emit("e2")).Run(Debug.Log("b runs")))"#,
    );
    game.apply(&Stimulus::Frames(1));
    let (state, behaviour) = (save(&game.host), game.host.behaviour());
    game.host.connect("e2", move |_| behaviour.load_state(&state).unwrap());
    assert_eq!(game.apply(&Stimulus::Frames(2)), [""; 0]);
    assert_eq!(game.host.behaviour().state("ai").unwrap(), "a");
}
