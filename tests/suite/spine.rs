//! From an empty project to a running script, and out again.

use luny_tests::{Profile, Project};

const PLAYED: [&str; 6] = [
    "at (120, 0), shots [], menu false, score 1",
    "at (120, 0), shots [(1120, 0)], menu false, score 1",
    "at (120, 0), shots [(1120, 0)], menu true, score 1",
    "at (120, 0), shots [(1120, 0)], menu true, score 1",
    "at (120, 0), shots [(1120, 0)], menu false, score 1",
    "at (120, -120), shots [(1120, 0)], menu false, score 2",
];

#[test]
fn the_player_moves_fires_pauses_and_scores_in_a_project_with_nothing_enabled() {
    let project = Project::fixture("player");
    assert_eq!(project.godot(&["res://main.tscn"]).run().lines(), PLAYED);
}

#[test]
fn the_player_does_the_same_in_a_release_export() {
    let project = Project::fixture("player");
    project.set("application/run/main_scene", "\"res://main.tscn\"");
    project.export(Profile::Release, "").run();
    assert!(project.read("player.luny.uid").starts_with("uid://"));
    assert_eq!(project.game(Profile::Release, &[]).run().lines(), PLAYED);
}

/// A game whose main scene has a behaviour that runs `source`, and runs the GDScript `ready` in its `_ready`.
fn game(source: &str, ready: &str) -> Project {
    let project = Project::empty();
    let scene = r#"[gd_scene format=3]
[ext_resource type="Script" path="res://main.gd" id="1"]
[ext_resource type="LunyScript" path="res://main.luny" id="2"]
[node name="Main" type="Node"]
script = ExtResource("1")
[node name="LunyBehaviour" type="LunyBehaviour" parent="."]
luny_script = ExtResource("2")
"#;
    let ready = ready.lines().map(|line| format!("\t{}\n", line.trim())).collect::<String>();
    project.write("main.tscn", scene).write("main.luny", source);
    project.write("main.gd", format!("extends Node\nfunc _ready():\n{ready}"));
    project.set("application/run/main_scene", "\"res://main.tscn\"");
    project
}

const TICK: &str = "On.Update(Debug.Log(\"tick\"))";
const LIST_ROOT: &str = "print(get_parent().get_children(true).map(func(node): return str(node.name)))";

#[test]
fn the_adapter_comes_before_the_main_scene_and_in_a_script_run() {
    let project = game(TICK, LIST_ROOT);
    let run = project.godot(&["--quit-after", "1"]).run();
    assert_eq!(run.lines(), [r#"["LifecycleAdapter", "Main"]"#, "tick"]);

    let script = "extends SceneTree\nfunc _init():\n\tLuny.set_global('early', 1)\nfunc _initialize():\n\t\
        print(root.get_node('LifecycleAdapter').get_class(), Luny.get_global('early'))\n\tquit()";
    project.write("run.gd", script);
    assert_eq!(project.godot(&["--script", "run.gd"]).run().lines(), ["LifecycleAdapter1.0"]);
}

#[test]
fn an_adapter_listed_as_an_autoload_is_the_only_one() {
    let project = game(TICK, LIST_ROOT);
    project.write("adapter.gd", "extends LifecycleAdapter\nfunc _process(_delta):\n\tset_process(false)");
    project.set("autoload/Adapter", "\"*res://adapter.gd\"");
    let run = project.godot(&["--quit-after", "2"]).run();
    assert_eq!(run.lines(), [r#"["Adapter", "Main"]"#, "tick", "tick"]);
}

#[test]
fn sounds_play_under_an_adapter_of_another_name() {
    let ready = "Luny.set_global('beep', AudioStreamGenerator.new())
        await get_tree().process_frame
        await get_tree().process_frame
        print($/root/Adapter.get_child_count(true))";
    let project = game(r#"On.Ready(Audio.Play(GVar["beep"]))"#, ready);
    project.write("adapter.gd", "extends LifecycleAdapter").set("autoload/Adapter", "\"*res://adapter.gd\"");
    assert_eq!(project.godot(&["--quit-after", "5"]).run().lines(), ["1"]);
}

#[test]
fn a_further_adapter_names_both_and_stays_inert() {
    let ready = "var twin = LifecycleAdapter.new()
        twin.name = 'Twin'
        add_child(twin)
        print(twin.get_instance_id(), '\\n', $/root/LifecycleAdapter.get_instance_id())";
    let project = game(TICK, ready);
    let run = project.godot(&["--quit-after", "1"]).expecting(&["stays inert"]).run();
    let [twin, first, "tick"] = run.lines()[..] else { panic!("{run}") };
    for named in [format!("\"Twin\" (instance {twin})"), format!("\"LifecycleAdapter\" (instance {first})")] {
        assert!(run.stderr.contains(&named), "{run}");
    }
}

#[test]
fn a_freed_adapter_is_replaced() {
    let project = game(TICK, "$/root/LifecycleAdapter.queue_free()");
    let run = project.godot(&["--quit-after", "5"]).run();
    assert!(run.lines().len() >= 4, "{run}");
}

#[test]
fn the_adapter_is_not_among_the_games_own_nodes() {
    let project = game(TICK, "print(get_parent().get_child(0).name)");
    assert_eq!(project.godot(&["--quit-after", "1"]).run().lines(), ["Main", "tick"]);
}

#[test]
fn a_handler_may_free_the_adapter() {
    let source = format!("On.Ready(Get.Node(\"/root/LifecycleAdapter\").Call(\"free\"))\n{TICK}");
    let run = game(&source, "pass").godot(&["--quit-after", "5"]).run();
    assert!(run.lines().len() >= 4, "{run}");
}

#[test]
fn every_way_out_ends_every_behaviour_once_and_leaks_nothing() {
    let source = r#"var spare = Var.Define("spare", "a name to intern")
        When.App.Quits(Debug.Log($"quits {Self.Name}"))
        On.Disabled(Debug.Log($"disabled {Self.Name}"))
        On.Destroyed(Debug.Log($"destroyed {Self.Name}"), Self["editor_description"] = spare, Prefab.Instantiate("main"))
        On.Event("quit").Do(App.Quit())"#;
    let park = "var parked = Node.new()
        parked.name = 'Parked'
        parked.add_child($LunyBehaviour.duplicate())
        add_child(parked)
        remove_child(parked)
        set_meta('parked', parked)
        Luny.set_global('resource', Image.new())";
    let close = "get_window().close_requested.emit()";
    for (way, arguments) in [
        ("get_tree().quit()", &[][..]),
        ("$LunyBehaviour.send.call_deferred('quit')", &[]),
        (close, &[]),
        ("pass", &["--quit-after", "2"]),
    ] {
        let project = game(source, &format!("{park}\n{way}"));
        let free_parked =
            "\nfunc _notification(what):\n\tif what == NOTIFICATION_PREDELETE: get_meta('parked').free()";
        project.write("main.gd", project.read("main.gd") + free_parked);
        let run = project.godot(arguments).verbose().time_out(60).run();
        let is_own = |line: &&str| line.ends_with(" Main") || line.ends_with(" Parked");
        let lines: Vec<_> = run.lines().into_iter().filter(is_own).collect();
        let expected =
            ["disabled Parked", "disabled Main", "quits Main", "destroyed Parked", "destroyed Main"];
        assert_eq!(lines, expected, "{way}");
    }
}

#[test]
fn an_error_leads_to_its_line_and_the_game_goes_on() {
    let source = "var zero = Var.Define(\"zero\", 0)\nOn.Update(Debug.Log(\"tick\"), Debug.Log(1 / zero))";
    let project = game(source, "pass");
    let run = project.godot(&["--quit-after", "2"]).expecting(&["at: Luny (res://main.luny:2)"]).run();
    assert_eq!((run.lines(), run.messages().len()), (vec!["tick", "tick"], 1));
}

#[test]
fn a_scene_that_the_game_swaps_by_itself_unloads_begins_and_loads() {
    let source = r#"var coins = GVar.Define("coins", 0).PerScene()
        On.Awake(coins.Inc())
        When.Scene.Loads(Debug.Log($"loads {coins}"))
        When.Scene.Unloads(Debug.Log("unloads"))"#;
    let ready = "if Luny.get_global('swapped'): return
        Luny.set_global('swapped', true)
        await Luny.late_update
        var tree = get_tree()
        tree.root.remove_child(self)
        var next = load('res://main.tscn').instantiate()
        tree.root.add_child(next)
        tree.current_scene = next
        queue_free()";
    let project = game(source, ready);
    assert_eq!(project.godot(&["--quit-after", "3"]).run().lines(), ["loads 1", "unloads", "loads 1"]);
}
