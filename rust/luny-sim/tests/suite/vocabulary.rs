//! What scenarios cannot say about the vocabulary: crowds, saved contacts and the Rust builders.

use luny_blocks::*;
use luny_script::{Script, Statement};
use luny_sim::{Blueprint, Kind, Sim, Value, Vec2};

fn at(name: &str, x: f32) -> Blueprint {
    Blueprint::new(name, Kind::Node2D).set("position", Vec2::new(x, 0.0))
}

/// The group is large enough for the index to stop listing it at every change.
#[test]
fn in_a_crowd_each_hunter_gets_a_living_member_and_an_exact_count() {
    let sim = Sim::new();
    sim.define_scene("prey", at("Prey", 0.0).group("prey"));
    (0..2000_u16).for_each(|x| drop(sim.add(at("Prey", x.into()).group("prey"))));
    let hunter = at("Hunter", -1.0).script(
        r#"var prey = Get.Nearest("prey")
           On.Ready(
               Debug.Assert(prey.Transform.Position.X == 2 * GVar["hunts"] && prey == Get.First("prey")),
               prey.Destroy(),
               prey.Call("remove_from_group", "prey"),
               Prefab.Instantiate("prey").At(Vector2(9000, 0)),
               GVar["hunts"] += 1,
               If(GVar["hunts"] % 25 == 0).Then(Debug.Log(Get.Count("prey"))),
           )"#,
    );
    (0..100).for_each(|_| drop(sim.add(hunter.clone())));
    sim.frames(1);
    assert_eq!(sim.take_log(), ["1975", "1950", "1925", "1900"]);
}

#[test]
fn a_loaded_state_does_not_begin_its_contacts_again() {
    let sim = Sim::new();
    let ear = Blueprint::new("Ear", Kind::Area2D)
        .radius(8.0)
        .script(r#"On.Collision().Begins(Debug.Log("begins", Other)).Ends(Debug.Log("ends", Other))"#);
    let (first, rock) = (sim.add(ear.clone()), sim.add(Blueprint::new("Rock", Kind::Area2D).radius(8.0)));
    sim.frames(1);
    let state = first.behaviour().save_state();
    first.free();
    sim.add(ear).behaviour().load_state(&state).unwrap();
    sim.frames(1);
    rock.set("position", Vec2::splat(99.0));
    sim.frames(1);
    assert_eq!(sim.take_log(), ["begins Rock", "ends Rock"]);
}

#[test]
fn the_builders_chain_in_rust_as_in_text() {
    let sim = Sim::new();
    sim.define_scene("coin", Blueprint::new("Coin", Kind::Area2D).radius(8.0).group("coin"));
    let label = sim.add(Blueprint::new("Score", Kind::Label));
    let score = GVar.define("score", 0);
    let statements: [Statement; 4] = [
        On.ready(Prefab.instantiate("coin").at(Vector2.right()).set("rotation", Math.pi())).into(),
        On.collision(())
            .with("coin")
            .begins((score.assign(other().get("position").x()), other().destroy()))
            .into(),
        UI.bind("Score", &score).into(),
        host().call("add_to_group", "hero").into(),
    ];
    let hero =
        sim.add(Blueprint::new("Hero", Kind::Area2D).radius(8.0).script(Script::new("hero", statements)));
    sim.frames(3);
    assert_eq!(label.get("text"), Value::from("1"));
    assert_eq!(hero.call("is_in_group", &["hero".into()]), Value::from(true));
}

#[test]
fn a_loop_that_spawns_without_end_is_cut_off_and_stays_small() {
    let sim = Sim::new();
    sim.define_scene("Rock", Blueprint::new("Rock", Kind::Node));
    let spawner =
        sim.add_script("var made = 0; On.Update(While(true).Do(Prefab.Instantiate(\"Rock\"), made += 1))");
    sim.frames(3);
    let log = sim.take_log();
    assert!(log.len() == 1 && log[0].contains("limit of 100,000 spawns"), "{log:?}");
    assert_eq!(spawner.var("made"), 100_032.into());
}

#[test]
fn a_live_edit_can_add_a_signal() {
    let (sim, old) = (Sim::new(), luny_lang::build("a.luny", ""));
    let node = sim.add_script(old.clone());
    let source = "Signal.Define(\"rang\"); On.Signal(\"rang\").Do(Debug.Log(\"heard\"))";
    sim.runner().replace_script(&old, &luny_lang::build("a.luny", source));
    sim.frames(1);
    node.emit("rang", &[]);
    assert_eq!(sim.take_log(), ["heard"]);
}
