//! Saved games keep what a game has done to scripts, connections and resources. `yard.gd` has the steps.

use std::fs;

use luny_tests::{Launch, Profile, Project};

use crate::saved_games::{said, shown};

fn game<'a>(project: &'a Project, steps: &str) -> Launch<'a> {
    project.godot(&["-s", "yard.gd", "--"].into_iter().chain(steps.split(' ')).collect::<Vec<_>>())
}

#[test]
fn scripts_that_were_given_replaced_or_removed_stay_so() {
    let project = Project::fixture("saved_games");
    let rest = "wait=3 show ring";
    let first = game(&project, &format!("enter=yard give_scripts wait=3 write=one {rest}")).run();
    let second = game(&project, &format!("read=one {rest} read=one {rest}")).run();
    assert_eq!(shown(&first).repeat(2), shown(&second));
    let line = |name: &str| *shown(&second).iter().find(|line| line.contains(name)).unwrap();
    assert!(line("Knight#").contains("\"hp\": 4") && line("Bank#").contains("\"coins\": 12"), "{second}");
    assert!(line("Mute#").contains("\"script\": null") && line("Badge#").contains("bell.gd"), "{second}");
    let heard = ["Knight hears near 2", "Squire hears near 2", "Swapped hears near 2"];
    assert_eq!(said(&second)[..5], [&["loaded at tick 0", "Bell notes once"][..], &heard].concat());

    fs::remove_file(project.path("knight.luny")).unwrap();
    let dropped = ["the script res://knight.luny, which is gone or does not fit a Node2D"];
    assert_eq!(game(&project, "read=one scene").expecting(&dropped).run().lines().last(), Some(&"Yard"));
}

#[test]
fn a_script_that_a_load_cannot_construct_is_reported() {
    let project = Project::fixture("saved_games");
    let messages =
        ["the script of a Node, which has an _init that needs arguments", "loaded without the script"];
    let run = game(&project, "enter=yard give_picky write=one read=one").expecting(&messages).run();
    assert!(messages.iter().all(|it| run.stderr.contains(it)), "{run}");
}

#[test]
fn connections_that_were_made_or_ended_stay_so() {
    let project = Project::fixture("saved_games");
    let rung = [
        "Swapped notes 1",
        "Mute notes 7",
        "mute is visible: false (0.0, 0.0)",
        "Swapped notes 1",
        "mute is visible: false (0.0, 0.0)",
    ];
    let first = game(&project, "enter=yard connect_all write=one ring ring").run();
    assert_eq!(first.lines()[2..], rung);
    assert_eq!(game(&project, "read=one ring ring").run().lines()[1..], rung);

    // A release build of Godot names its callables otherwise.
    project.write("yard.gd", format!("class_name Driver\n{}", project.read("yard.gd")));
    project
        .set("application/run/main_loop_type", "\"Driver\"")
        .set("application/run/main_scene", "\"res://title.tscn\"");
    project.export(Profile::Release, "").run();
    let steps = ["--", "enter=yard", "connect_all", "write=two", "read=two", "ring", "ring"];
    assert_eq!(project.game(Profile::Release, &steps).run().lines()[3..], rung);
}

#[test]
fn a_connection_that_a_save_may_not_make_is_reported() {
    let project = Project::fixture("saved_games");
    let dropped = ["\"timeout\" to \"queue_free\"", "\"rung\" to \"set\"", "\"renamed\" to \"note\""];
    let run =
        game(&project, "enter=yard connect_unsavable write=one read=one ring").expecting(&dropped).run();
    assert!(dropped.iter().all(|it| run.stderr.contains(it)), "{run}");
    assert_eq!(run.lines()[2..], ["Bell notes once", "Bell notes 7", "mute is visible: true (0.0, 0.0)"]);
}

#[test]
fn resources_that_were_made_or_changed_keep_their_values() {
    let project = Project::fixture("saved_games");
    let first = game(&project, "folder enter=yard write=plain change_resources write=one resources").run();
    let expected = ["0.5 70000 33.0", "(3.0, 4.0) true", "ff0000ff", "5", "a new yard has 9"];
    assert_eq!(first.lines()[2..], expected);
    assert_eq!(game(&project, "read=one resources").run().lines()[1..], expected);
    // An unchanged copy is not saved, so it follows its scene.
    assert!(!fs::read_to_string(format!("{}/plain.json", first.lines()[0])).unwrap().contains("resources"));
}

#[test]
fn an_on_ready_that_was_still_to_come_comes_after_a_load() {
    let project = Project::fixture("saved_games");
    let steps = "-s late.gd -- enter=title add_both keep wait=2 bring_back wait=2 enable wait=2";
    let run = project.godot(&Vec::from_iter(steps.split(' '))).run();
    let (before, after) =
        (["handler", "Restored is ready"], ["Restored is ready", "enabling", "Shy is ready"]);
    assert_eq!(run.lines(), [&before[..], &["OK", "loaded at tick 0"], &after].concat());
}

#[test]
fn the_nodes_that_an_updated_gdscript_holds_outlast_an_older_save() {
    let project = Project::fixture("saved_games");
    let run = |step| project.godot(&["-s", "siege.gd", "--", step]).run();
    run("write");
    assert_eq!(run("read").lines(), ["loaded at tick 0", "Coin0 Coin2"]);

    let added = "\t\t_add(Node.new(), \"Coin%d\" % number, self)
\tcoins = find_children(\"Coin*\", \"\", false, false)
\tbar = _add(Node.new(), \"Bar\", _add(Node.new(), \"Panel\", self))
\tpips.append(_add(Node.new(), \"Pip\", self))
\tflags.red = _add(Node.new(), \"Flag\", self)\n";
    let old = project.read("tower.gd").replace(added.split_inclusive('\n').next().unwrap(), added);
    project.write("tower.gd", old + "var coins\nvar bar: Node\nvar pips: Array[Node]\nvar flags = {}\n");
    assert_eq!(run("read").lines(), ["loaded at tick 0", "Coin0 Coin2 Panel Bar Pip Flag"]);
}
