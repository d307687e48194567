//! Walking a path: how often one is asked for, snapshots, edits and the Rust builders.

use std::cell::Cell;
use std::rc::Rc;

use luny_blocks::*;
use luny_core::Point;
use luny_script::{Script, Statement};
use luny_sim::{Blueprint, IntoScript, Kind, Node, Sim, Value, Vec2};

/// A wall along X = 50 ends at Y = 100. Gives the number of paths asked for.
fn walled(sim: &Sim) -> Rc<Cell<u32>> {
    let count = Rc::new(Cell::new(0));
    let counted = count.clone();
    sim.set_navigation(move |from, to| {
        counted.set(counted.get() + 1);
        let is_parted = from.flat().x < 45.0 && to.flat().x > 50.0;
        let corner = is_parted.then_some(Point::Flat(Vec2::new(50.0, 100.0)));
        [from].into_iter().chain(corner).chain([to]).collect()
    });
    count
}

fn prey(sim: &Sim) -> Node {
    let prey = Blueprint::new("Prey", Kind::Node2D).group("prey").set("position", Vec2::new(200.0, 0.0));
    sim.add(prey.script("On.Update(Transform.Move(Vector2(1, 0), 30))"))
}

fn chase(speed: u32) -> String {
    format!(r#"Coroutine("c").Run(Navigation.MoveTo(Get.First("prey"), {speed}), Debug.Log("caught"))"#)
}

#[test]
fn a_moving_target_is_caught_with_few_paths() {
    for kind in [Kind::Node2D, Kind::CharacterBody2D] {
        let sim = Sim::new();
        let (paths, _) = (walled(&sim), prey(&sim));
        sim.add(Blueprint::new("Hunter", kind).script(chase(120).as_str()));
        sim.frames(150);
        assert!(sim.take_log().is_empty());
        sim.frames(100);
        assert_eq!(sim.take_log(), ["caught"]);
        assert!((2..12).contains(&paths.get()), "{} paths", paths.get());
    }
}

#[test]
fn a_state_saved_in_any_frame_walks_on_alike_in_another_game() {
    let steered = r#"On.Heartbeat(Physics.Move(Navigation.DirectionTo(Get.First("prey")), 120))"#;
    let walks = chase(120);
    for (kind, script) in
        [(Kind::Node2D, &*walks), (Kind::CharacterBody2D, &walks), (Kind::CharacterBody2D, steered)]
    {
        let game = || {
            let sim = Sim::new();
            let paths = walled(&sim);
            let nodes = [prey(&sim), sim.add(Blueprint::new("Hunter", kind).script(script))];
            (sim, paths, nodes)
        };
        let rest = |sim: &Sim, paths: &Cell<u32>, hunter: &Node| -> (Vec<Value>, u32) {
            paths.set(0);
            let trail = (0..120).map(|_| (sim.frames(1), hunter.get("position")).1);
            (trail.collect(), paths.get())
        };
        for frame in (1..200).step_by(7) {
            let (sim, paths, old) = game();
            sim.frames(frame);
            let (state, places) =
                (old[1].behaviour().save_state(), old.each_ref().map(|node| node.get("position")));
            let expected = rest(&sim, &paths, &old[1]);

            let (sim, paths, new) = game();
            new.iter().zip(places).for_each(|(node, place)| node.set("position", place));
            new[1].behaviour().load_state(&state.to_string().parse().unwrap()).unwrap();
            assert_eq!(rest(&sim, &paths, &new[1]), expected, "{script} from frame {frame}");
        }
    }
}

#[test]
fn an_edit_keeps_the_path_and_one_that_removes_the_walk_stops_the_character() {
    let sim = Sim::new();
    let (paths, _) = (walled(&sim), prey(&sim));
    let scripts = [chase(60), chase(90), "On.Update(Physics.Velocity += Vector2(0, 0))".to_owned()];
    let [slow, fast, idle] = scripts.map(|text| text.as_str().into_script("hunter"));
    let hunter = sim.add(Blueprint::new("Hunter", Kind::CharacterBody2D).script(slow.clone()));
    let speed = || hunter.get("velocity").as_point().unwrap().flat().length().round();
    sim.frames(5);
    sim.runner().replace_script(&slow, &fast);
    sim.frames(2);
    assert_eq!((speed(), paths.get()), (90.0, 1));
    sim.runner().replace_script(&fast, &idle);
    sim.frames(1);
    assert_eq!(speed(), 0.0);
}

#[test]
fn real_time_scores_and_a_paused_machine_are_in_a_snapshot() {
    let script = r#"
        let hunger = 0
        var m = StateMachine("m", State("a").After(5).Frames().GoTo("b"), State("b").Enter(Debug.Log("b")))
        On.Ready { Time.Scale = 0; m.Pause() }
        Timer("t").In(1).Seconds().RealTime() { Debug.Log("due"); m.Resume() }
        Coroutine("c").RealTime().Run(Selector(
            Debug.Log("ate").Score(hunger),
            Sequence(hunger = 9, Wait(0.75).Seconds(), Debug.Log("rested")).Score(1)).ByScore())"#;
    let sim = Sim::new();
    let first = sim.add_script(script);
    sim.frames(30);
    let state = first.behaviour().save_state();
    first.free();
    sim.frames(100);
    sim.add_script(script).behaviour().load_state(&state).unwrap();
    sim.frames(29);
    assert_eq!(sim.take_log(), ["rested"]);
    sim.frames(1);
    assert_eq!(sim.take_log(), ["due"]);
    sim.frames(6);
    assert_eq!(sim.take_log(), ["b"]);
}

#[test]
fn the_builders_walk_to_the_pointer_in_rust() {
    let sim = Sim::new();
    walled(&sim);
    sim.add(
        Blueprint::new("Well", Kind::Area2D).radius(8.0).group("well").set("position", Vec2::new(30.0, 40.0)),
    );
    let speed = Var.export("speed", 100).whole().one_of((50, 100));
    let machine = state_machine("m", state("on")).real_time();
    let walk = Navigation.move_to(Input.mouse_position(), &speed, ()).score(1);
    let arrived = Debug.log((Physics.under_mouse(()), Get.within("well", 1), machine.is_paused()));
    let statements: [Statement; 3] = [
        Var.export("icon", SlotOf::resource("Texture2D")).into(),
        On.ready((Input.move_mouse(Vec2::new(30.0, 40.0)), machine.pause())).into(),
        coroutine("c").real_time().run((selector((Debug.log("idle"), walk)).by_score(), arrived)).into(),
    ];
    sim.add_script(Script::new("walker", statements));
    sim.frames(35);
    assert_eq!(sim.take_log(), ["Well [Well] true"]);
}
