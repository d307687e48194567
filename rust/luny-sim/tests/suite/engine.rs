//! What `luny-sim` offers a test beyond what the scenarios use.

use luny_sim::{Blueprint, Effect, Kind, Sim, Value, Vec2, Vec3};

#[test]
fn a_method_may_change_the_game_from_inside_a_handler() {
    let sim = Sim::new();
    let script = r#"On.Ready(Debug.Log(Self.Call("split", 2)), Debug.Log(Var["lives"]))
                    Var.Define("lives", 1)"#;
    let cell =
        sim.add(Blueprint::new("Cell", Kind::Node2D).script(script).method("split", |cell, arguments| {
            cell.set_var("lives", arguments[0].clone());
            cell.add(Blueprint::new("Bud", Kind::Node2D).script(r#"Debug.Log("budded")"#));
            "done"
        }));
    sim.frames(1);
    assert_eq!(sim.take_log(), ["budded", "done", "2"]);
    assert_eq!(cell.children(), [sim.node("Cell/Bud").unwrap()]);
}

#[test]
fn frames_and_steps_take_any_delta() {
    let sim = Sim::new();
    sim.add_script("On.Heartbeat(Debug.Log(-Time.Delta)); On.Update(Debug.Log(Time.Delta))");
    sim.frame(2.5);
    sim.step(0.25);
    sim.step(0.5);
    assert_eq!(sim.take_log(), ["2.5", "-0.25", "-0.5"]);
}

#[test]
fn two_games_on_one_thread_share_nothing() {
    let games = [Sim::new(), Sim::new()];
    for (game, name) in games.iter().zip(["A", "B"]) {
        game.add(
            Blueprint::new(name, Kind::Node).script(r#"On.Update(GVar["n"].Inc(), Debug.Log(Self.Name))"#),
        );
    }
    games[0].frames(2);
    games[1].frames(1);
    assert_eq!(games.each_ref().map(|game| game.take_log().concat()), ["AA", "B"]);
    assert_eq!(games.each_ref().map(|game| game.global("n")), [2.into(), 1.into()]);
}

#[test]
#[should_panic(expected = "an error that the test did not take")]
fn a_mistake_in_a_script_fails_a_test_that_does_not_look() {
    Sim::new().add_script("On.Updaet()");
}

#[test]
#[should_panic(expected = r#"did you mean "fire"?"#)]
fn pressing_an_unknown_action_fails_the_test() {
    let sim = Sim::new();
    sim.add_actions(["fire"]);
    sim.press("fier");
}

#[test]
fn a_dropped_game_lets_go_of_its_methods() {
    let witness = std::rc::Rc::new(());
    let sim = Sim::new();
    let held = (witness.clone(), sim.root());
    sim.create(
        Blueprint::new("Loop", Kind::Node)
            .method("hold", move |_, _| held.1.exists() && std::rc::Rc::strong_count(&held.0) > 1),
    );
    drop(sim);
    assert_eq!(std::rc::Rc::strong_count(&witness), 1);
}

#[test]
fn what_a_player_would_see_and_hear_is_recorded() {
    let sim = Sim::new();
    sim.define_sound("boom");
    let label = sim.add(Blueprint::new("Score", Kind::Label));
    let script = r#"On.Update(Animation.Play("walk"))
                    On.Ready(Audio.Play("boom"), Camera.Shake(4, .5), UI.Text("Score", 12))"#;
    let clips = Blueprint::new("Clips", Kind::AnimationPlayer).clip("walk");
    sim.add(Blueprint::new("Hero", Kind::Node2D).script(script).child(clips));
    sim.frames(3);
    let shake = Effect::CameraShook { strength: 4.0, seconds: 0.5 };
    assert_eq!(
        sim.take_effects(),
        [Effect::SoundPlayed("boom".into()), shake, Effect::AnimationPlayed("walk".into())]
    );
    assert_eq!(label.get("text"), "12".into());
}

#[test]
fn a_slot_carries_globals_into_another_game() {
    let script = r#"GVar.Define("best", 0).Saved()
                    On.Event("save").Do(Save.Write("one")); On.Event("load").Do(Save.Read("one"))"#;
    let (first, second) = (Sim::new(), Sim::new());
    let hosts = [first.add_script(script), second.add_script(script)];
    first.set_global("best", 7);
    hosts[0].send("save", ());
    second.set_slot("one", &first.slot("one").unwrap());
    hosts[1].send("load", ());
    assert_eq!(second.global("best"), Value::Number(7.0));
}

#[test]
fn a_character_stops_at_a_wall_and_touches_it() {
    let sim = Sim::new();
    sim.add(Blueprint::new("Wall", Kind::StaticBody2D).radius(10.0).set("position", Vec2::new(50.0, 0.0)));
    let script = r#"On.Heartbeat(Physics.Move(Vector2(1, 0), 120))
                    On.Collision().Do(Debug.Log([Other.Name, Collision.Normal, Physics.IsOnWall]))"#;
    let hero = sim.add(Blueprint::new("Hero", Kind::CharacterBody2D).radius(5.0).script(script));
    sim.seconds(1.0);
    assert_eq!(hero.position(), Vec2::new(35.0, 0.0));
    assert_eq!(sim.take_log(), ["[Wall, (-1, 0), true]"]);
}

#[test]
fn a_script_can_quit() {
    let sim = Sim::new();
    sim.add_script(r#"On.Update(Debug.Log("update"), App.Quit()); On.Destroyed(Debug.Log("destroyed"))"#);
    sim.frames(3);
    assert!(sim.has_quit());
    assert_eq!(sim.take_log(), ["update", "destroyed"]);
}

#[test]
fn a_script_moves_a_3d_node_by_a_constant_that_the_test_defines() {
    let sim = Sim::new();
    sim.define_constant("Vector3.BACK", Vec3::Z);
    let script = r#"On.Update(Transform.Move(Godot.Constant("Vector3.BACK"), 8))"#;
    let ship = sim.add(Blueprint::new("Ship", Kind::Node3D).script(script));
    sim.frame(0.5);
    assert_eq!(ship.position_3d(), Vec3::new(0.0, 0.0, 4.0));
}
