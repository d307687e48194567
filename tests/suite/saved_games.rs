//! Whole games on a real disk. `tests/godot/saved_games/main.gd` has the steps.

use std::fs;
use std::path::PathBuf;

use luny_tests::{Launch, Profile, Project, Run};
use serde_json::{Value as Json, json};
use xtask::devices::Device;

const PLAY: &str = "enter=world wait=20 meddle wait=9";

fn game<'a>(project: &'a Project, steps: &str) -> Launch<'a> {
    project.godot(&["-s", "main.gd", "--"].into_iter().chain(steps.split(' ')).collect::<Vec<_>>())
}

pub fn shown(run: &Run) -> Vec<&str> {
    run.lines().into_iter().filter(|line| line.starts_with("show")).collect()
}

pub fn said(run: &Run) -> Vec<&str> {
    run.lines().into_iter().filter(|line| !line.starts_with("show")).collect()
}

#[track_caller]
pub fn assert_same(expected: &[&str], found: &[&str]) {
    assert!(expected.len() > 30);
    expected.iter().zip(found).for_each(|(expected, found)| assert_eq!(expected, found));
    assert_eq!(expected.len(), found.len());
}

/// A project with a game in the slot `one`, the folder of its slots, and that game.
fn saved() -> (Project, PathBuf, Json) {
    let project = Project::fixture("saved_games");
    let folder = project.on_host(game(&project, &format!("folder {PLAY} write=one")).run().lines()[0]);
    let saved = serde_json::from_slice(&fs::read(folder.join("one.json")).unwrap()).unwrap();
    (project, folder, saved)
}

fn node<'a>(saved: &'a mut Json, name: &str) -> &'a mut Json {
    saved["nodes"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .find(|node| node["name"] == name || node["part"] == name)
        .unwrap()
}

#[test]
fn nodes_enter_the_tree_with_their_saved_metadata_and_theme_overrides() {
    let run = game(&Project::fixture("saved_games"), &format!("{PLAY} keep watch_entries bring_back")).run();
    assert!(run.stdout.contains("the chest has gold: false\n"), "{run}");
    assert!(run.stdout.contains("the score is red: true\n"), "{run}");
}

#[test]
fn a_part_that_was_moved_ahead_of_its_instance_loads_without_a_warning() {
    let run =
        game(&Project::fixture("saved_games"), "enter=world lend wait=2 keep watch_entries bring_back").run();
    assert!(run.stdout.contains("the lent hat has an owner: false\n"), "{run}");
}

#[test]
fn a_game_goes_on_alike_in_the_same_process_and_in_a_new_one() {
    let project = Project::fixture("saved_games");
    let rest = "show wait=50 show";
    let first = game(&project, &format!("{PLAY} write=one {rest} spoil wait=3 read=one {rest} voice")).run();
    let second = game(&project, &format!("enter=title read=one {rest} global=born global=scenes")).run();
    let both = shown(&first);
    let (original, again) = both.split_at(both.len() / 2);
    assert_same(original, again);
    assert_eq!(first.lines().last(), Some(&"the purse has its own voice: true"));
    assert_same(original, &shown(&second));
    // Eight critters have each had one Awake, Ready and Enabled. The node that is left out starts afresh.
    assert_eq!(said(&second), ["music starts", "loaded at tick 4", "born is 80808.0", "scenes is 1.0"]);
}

#[test]
fn a_state_for_gdscript_survives_json_and_keeps_the_pause_but_no_setting() {
    let project = Project::fixture("saved_games");
    let steps = format!(
        "{PLAY} pause wait=2 keep wait=1 show spoil volume=0.25 bring_back wait=1 show global=volume"
    );
    let run = game(&project, &steps).run();
    // The autoload goes on in a pause, and the setting is not the game's.
    let lines: Vec<_> =
        shown(&run).into_iter().filter(|line| !line.contains("volume") && !line.contains("Keeper")).collect();
    assert_same(&lines[..lines.len() / 2], &lines[lines.len() / 2..]);
    assert_eq!(lines[0], "show true 0.5 true");
    assert_eq!(said(&run)[1..], ["OK", "music starts", "loaded at tick 4", "volume is 0.25"]);
}

#[test]
fn a_rigid_body_carries_on_from_its_place_and_velocity() {
    let project = Project::fixture("saved_games");
    let ball = |steps: &str| -> Vec<f64> {
        let run = game(&project, steps).run();
        run.lines().last().unwrap().split(' ').skip(1).map(|number| number.parse().unwrap()).collect()
    };
    let (saved, loaded) = (ball("enter=world wait=30 ball write=one"), ball("read=one wait=1 ball"));
    assert!(saved[0] > 100.0 && (saved[0]..saved[0] + 30.0).contains(&loaded[0]), "{saved:?} {loaded:?}");
    assert!((saved[1]..saved[1] + 60.0).contains(&loaded[1]), "{saved:?} {loaded:?}");
}

#[test]
fn a_save_and_a_change_of_scene_in_one_handler_keep_their_order() {
    let project = Project::fixture("saved_games");
    let steps = "enter=world write_and_leave=a wait=2 scene enter_and_write=b wait=2 enter=title read=a scene \
        enter=title read=b wait=1 scene global=born global=scenes read=never scene save_at_once";
    let run = game(&project, steps).expecting(&["cannot be saved from inside a handler"]).run();
    let lines: Vec<_> = said(&run).into_iter().filter(|line| !line.contains(['m', 'k'])).collect();
    assert_eq!(lines, ["Title", "World", "World", "born is 30303.0", "scenes is 3.0", "World", "0"], "{run}");
}

#[test]
fn a_release_export_saves_and_loads() {
    let project = Project::fixture("saved_games");
    project.write(
        "main.gd",
        project.read("main.gd").replace("extends SceneTree", "class_name Driver\nextends SceneTree"),
    );
    project
        .set("application/run/main_loop_type", "\"Driver\"")
        .set("application/run/main_scene", "\"res://title.tscn\"");
    project.export(Profile::Release, "").run();
    let run = |steps: &str| {
        let arguments: Vec<_> = ["--"].into_iter().chain(steps.split(' ')).collect();
        let run = project.game(Profile::Release, &arguments).run_unchecked();
        // Debian's release template says this whenever a container is freed.
        let is_godots = |fault: &String| fault.contains("disconnect a nonexistent connection");
        assert!(run.faults(&[] as &[&str], 0).iter().all(is_godots), "{run}");
        run
    };
    assert_same(
        &shown(&run(&format!("{PLAY} write=one wait=30 show"))),
        &shown(&run("read=one wait=30 show")),
    );
}

#[test]
fn rewind_keeps_two_moments_a_second_for_thirty_seconds_and_none_of_a_pause() {
    let project = Project::fixture("saved_games");
    let run = game(&project, "enter=title record=100 record=2400 pause record=100").run();
    assert_eq!(run.lines(), ["kept 4 moments", "kept 61 moments", "kept 0 moments"]);
}

#[test]
fn the_sample_of_version_1_loads() {
    let (project, folder, _) = saved();
    fs::write(
        folder.join("sample.json"),
        format!("\u{feff}{}", project.read("sample.json").replace('\n', "\r\n")),
    )
    .unwrap();
    let [own, sample] =
        ["one", "sample"].map(|slot| game(&project, &format!("read={slot} wait=20 show")).run());
    let texts = [own, sample].map(|run| shown(&run).join("\n"));
    let [own, sample] = if Device::current().is_some() { texts.map(|text| rounded(&text)) } else { texts };
    assert_same(&Vec::from_iter(own.lines()), &Vec::from_iter(sample.lines()));
}

/// The sample was written on Linux, and another platform's sines differ in the last digit.
fn rounded(text: &str) -> String {
    let round = |word: &str| match word.parse::<f64>() {
        Ok(number) => ((number * 1e4).round() / 1e4 + 0.0).to_string(),
        Err(_) => word.to_owned(),
    };
    Vec::from_iter(text.split([' ', ',', '(', ')']).map(round)).join(" ")
}

#[test]
fn a_save_loads_after_scenes_and_scripts_have_changed_and_says_what_it_dropped() {
    let (project, _, _) = saved();
    let edit = |file: &str, old: &str, new: &str| {
        assert!(project.read(file).contains(old), "{file} lacks {old}");
        project.write(file, project.read(file).replace(old, new));
    };
    edit(
        "world.tscn",
        "[node name=\"Spinner\" type=\"Node3D\" parent=\".\"]",
        "[node name=\"Gate\" type=\"LunyBehaviour\" parent=\".\"]\nluny_script = ExtResource(\"3\")",
    );
    edit("world.tscn", "wait_time = 0.4", "wait_time = 0.9");
    edit(
        "world.luny",
        "let order = by_size",
        "let order = by_size\nlet fresh = bag.size() * 0 + 6\nWhen.Game.Loads { print(fresh) }",
    );
    edit("world.luny", "Timer(\"litter\")", "Timer(\"brood\")");
    edit("keeper.luny", "let ticks = 0", "let tocks = 0");
    edit("keeper.luny", "ticks", "tocks");
    edit("purse.gd", "@export var coins: int = 0", "");
    fs::remove_file(project.path("critter.tscn")).unwrap();
    edit("world.luny", "Prefab.Instantiate(\"critter\")", "Prefab.Instantiate(\"pet\")");
    let dropped = [
        "an instance of res://critter.tscn, which the game no longer has",
        "the node \"Spinner\" of res://world.tscn, which that scene no longer has",
        "the progress of \"coroutine litter\", which res://world.luny no longer has",
        "the property \"coins\" of a Node, which it no longer has",
        "the variable \"ticks\", which res://keeper.luny no longer has",
    ];
    let run = game(&project, "read=one wait=5 show").expecting(&dropped).run();
    assert_eq!(said(&run), ["music starts", "music starts", "loaded at tick 0", "6"]);
    let line = |name: &str| *shown(&run).iter().find(|line| line.contains(name)).unwrap_or(&"");
    assert!(
        line("Clock#").contains("\"wait_time\": 0.9") && line("Turret#").contains("\"ammo\": 40"),
        "{run}"
    );
    assert!(!line("Gate#").is_empty() && !line("Blade#").is_empty() && line("Door#").is_empty(), "{run}");
}

#[test]
fn a_renamed_animation_and_exports_of_another_type_are_reported() {
    let (project, _, _) = saved();
    let edit = |file: &str, old: &str, new: &str| project.write(file, project.read(file).replace(old, new));
    edit("world.tscn", "\"swing\"", "\"sway\"");
    edit("purse.gd", "Array[String]", "Array[int]");
    edit("turret.gd", "target: Node", "target: Sprite2D");
    edit("main.gd", "turret.target = world.get_node(\"Pet\")", "");
    let dropped = [
        "the animation \"swing\", which its AnimationPlayer no longer has",
        "the property \"items\" of a Node, which now has another type",
        "the property \"target\" of a Node2D, which now has another type",
    ];
    let run = game(&project, "read=one scene").expecting(&dropped).run();
    assert!(dropped.iter().all(|it| run.stderr.contains(it)), "{run}");
}

#[test]
fn what_cannot_be_saved_is_reported_once_and_the_rest_is_saved() {
    let project = Project::fixture("saved_games");
    let left_out = [
        "the property \"texture\" of a Sprite2D, which holds a value of type ImageTexture with no file",
        "the script of a Node, which has no file in the project",
        "the variable \"first\" of res://world.luny, which holds a value of type RefCounted",
        "a running tween from create_tween()",
    ];
    let run = game(&project, "enter=world unsavable write=one write=one").expecting(&left_out).run();
    assert!(left_out.iter().all(|it| run.stderr.contains(it)), "{run}");
    assert_eq!(run.stderr.matches("the saved game leaves out").count(), 1, "{run}");
    let run = game(&project, "read=one scene")
        .expecting(&["loaded without the script of a Node", "the state of"])
        .run();
    assert_eq!(run.lines().last(), Some(&"World"));
}

#[test]
fn a_node_of_every_class_is_saved_and_loaded() {
    let project = Project::fixture("saved_games");
    let first = game(&project, "enter=title zoo wait=3 write=one wait=2 show").run();
    assert_same(&shown(&first), &shown(&game(&project, "read=one wait=2 show").run()));
}

#[test]
fn a_damaged_or_hostile_save_changes_nothing_and_a_write_keeps_it() {
    let (project, folder, sound) = saved();
    let edited = |edit: &dyn Fn(&mut Json)| {
        let mut saved = sound.clone();
        edit(&mut saved);
        saved.to_string()
    };
    let set =
        |key: &str, value: Json| edited(&|saved| node(saved, "Chest")["properties"][key] = value.clone());
    let added = |node: Json| edited(&|saved| saved["nodes"].as_array_mut().unwrap().push(node.clone()));
    let cases = [
        (sound.to_string()[..900].to_owned(), "is damaged: EOF"),
        (json!({"format": "luny.game", "version": 2}).to_string(), "newer format version 2"),
        (json!({"format": "luny.slot", "version": 1, "globals": {}}).to_string(), "it holds only globals"),
        (set("script", json!(null)), "it has a script as a property"),
        (set("luny_script", json!(null)), "it has a script as a property"),
        (set("texture", json!({"resource": "res://purse.gd"})), "\"res://purse.gd\" is a script"),
        (
            set("texture", json!({"resource": "user://a.tres"})),
            "\"user://a.tres\" is not a path in the project",
        ),
        (added(json!({"class": "Node", "scripts": ["user://a.gd"]})), "\"user://a.gd\" is not a path"),
        (added(json!({"class": "Node", "scripts": ["res://pet.tscn"]})), "is not a script"),
        (set("position", json!({"node": 9999})), "names a node that the save does not list"),
        (added(json!({"class": "GDScript"})), "the class GDScript is no node"),
        (added(json!({"class": "Node", "scene": "res://../a.tscn"})), "\"res://../a.tscn\" is not a path"),
        (added(json!({"class": "Node", "parent": 9999})), "comes before its parent"),
        (edited(&|saved| node(saved, "World")["scene"] = json!("res://gone.tscn")), "is not in the project"),
        (edited(&|saved| saved["random"] = json!("x")), "\"random\" is missing"),
    ];
    for (slot, (text, _)) in cases.iter().enumerate() {
        fs::write(folder.join(format!("{slot}.json")), text).unwrap();
    }
    let each = |step: &str| Vec::from_iter((0..cases.len()).map(|slot| format!("{step}={slot}"))).join(" ");
    let messages = cases.each_ref().map(|(_, message)| *message);
    let refused =
        game(&project, &format!("{PLAY} {} show {}", each("read"), each("write"))).expecting(&messages).run();
    assert_same(
        &shown(&game(&project, &format!("{PLAY} wait={} show", cases.len())).run()),
        &shown(&refused),
    );
    for (slot, (text, _)) in cases.iter().enumerate() {
        assert_eq!(fs::read_to_string(folder.join(format!("{slot}.json.1.bak"))).unwrap(), *text);
    }

    game(&project, "write_globals=one")
        .expecting(&["it holds a whole game, which Save.ReadGame reads; it is kept as"])
        .run();
}

#[test]
fn a_save_cannot_make_a_node_load_or_open_a_file() {
    let (project, folder, mut saved) = saved();
    let nodes = [
        ("RichTextLabel", json!({"bbcode_enabled": true, "text": "[img]user://a.tres[/img]"})),
        ("RichTextLabel", json!({"bbcode_enabled": true, "text": "[font name=/tmp/a.tres]a"})),
        ("RichTextLabel", json!({"bbcode_enabled": true, "text": "[b]harmless[/b]"})),
        ("LinkButton", json!({"uri": "file:///tmp/a"})),
        ("HTTPRequest", json!({"download_file": "/tmp/a"})),
        ("ItemList", json!({"item_count": {"integer": "2000000000"}})),
    ];
    let nodes = nodes.map(|(class, properties)| json!({"class": class, "properties": properties}));
    saved["nodes"].as_array_mut().unwrap().extend(nodes);
    fs::write(folder.join("one.json"), saved.to_string()).unwrap();
    let dropped =
        ["\"text\" of a RichTextLabel", "\"uri\" of a LinkButton", "\"download_file\"", "\"item_count\""];
    let run = game(&project, "read=one show").expecting(&dropped).run();
    assert!(
        run.stdout.contains("[b]harmless")
            && !run.stdout.contains("a.tres")
            && !run.stdout.contains("/tmp/a"),
        "{run}"
    );
}

/// `LUNY_FUZZ_GAMES="7 5000"` asks for 5,000 rounds from the seed 7.
#[test]
fn a_save_with_random_changes_is_refused_or_loaded_and_a_sound_one_loads_afterwards() {
    let asked = std::env::var("LUNY_FUZZ_GAMES").unwrap_or("1 60".to_owned()).replace(' ', "=");
    let project = Project::fixture("saved_games");
    let steps = format!("{PLAY} write=one show keep fuzz={asked} read=one show");
    // What a changed save makes Godot and the scripts complain of is no fault.
    let run = game(&project, &steps).time_out(3000).run_unchecked();
    assert_eq!(run.exit_code, Some(0), "{run}");
    assert!(
        !["panicked", "Assertion failed", "leaked"].iter().any(|fault| run.stderr.contains(fault)),
        "{run}"
    );
    let both = shown(&run);
    assert_same(&both[..both.len() / 2], &both[both.len() / 2..]);
    let refused: u32 =
        said(&run).iter().find_map(|line| line.strip_prefix("refused ")).unwrap().parse().unwrap();
    assert!(refused > 5 && run.stdout.matches("loaded at tick").count() > 15, "{run}");
}
