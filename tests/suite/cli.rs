//! `addons/luny/cli.gd`, as a user's CI runs it.

use std::fs;

use luny_tests::{Launch, Project};

pub fn cli<'a>(project: &'a Project, arguments: &[&str]) -> Launch<'a> {
    project.godot(&[&["-s", "addons/luny/cli.gd", "--"], arguments].concat()).real_time()
}

/// A project that needs no import, because it has neither assets nor global classes.
pub fn imported(project: Project) -> Project {
    project.write(".godot/global_script_class_cache.cfg", "list=[]\n");
    project
}

/// A scene of `nodes` whose root has a behaviour with `script`.
fn scene(script: &str, nodes: &str) -> String {
    format!(
        r#"[gd_scene format=3]
[ext_resource type="LunyScript" path="res://{script}" id="1"]
{nodes}
[node name="Brain" type="LunyBehaviour" parent="."]
luny_script = ExtResource("1")
"#
    )
}

fn fresh_clone(fixture: &str) -> Project {
    let project = Project::fixture(fixture);
    fs::remove_dir_all(project.path(".godot")).unwrap();
    project
}

#[test]
fn check_passes_on_a_fresh_clone_and_then_locates_every_kind_of_mistake() {
    let project = fresh_clone("cli_check");
    let run = cli(&project, &["check"]).run();
    assert_eq!(run.lines(), ["Importing the project", "1 script, 0 errors, 0 warnings"]);

    project.write("keys.luny", "On.Input(\"Jupm\").Do()\nWhen.Input(\"Fire\").Do()");
    let run = cli(&project, &["check", "--allow-unknown-actions"]).run();
    assert_eq!(run.lines().last(), Some(&"2 scripts, 0 errors, 2 warnings"));

    cli(&project, &["check", "--strict", "--allow-unknown-actions"]).exit_code(1).run();

    project.write("a dir/é.luny", "\u{feff}/* é */ On.Updat()\r\nOn.Redy()");
    project.write("spawn.luny", "On.Ready(Prefab.Instantiate(\"Nothing\"), Debug.Log(Var[\"unset\"]))");
    let built_in = "[sub_resource type=\"LunyScript\" id=\"1\"]\nsource = \"\nOn.Awak()\"";
    let nodes =
        "[node name=\"Top\" type=\"Node\"]\n[node name=\"Brain\" type=\"LunyBehaviour\" parent=\".\"]";
    project.write(
        "level.tscn",
        format!("[gd_scene format=3]\n{built_in}\n{nodes}\nluny_script = SubResource(\"1\")\n"),
    );
    let run = cli(&project, &["check"]).exit_code(1).run();
    let starts = [
        "a dir/é.luny:1:12: error: ",
        "a dir/é.luny:2:4: error: ",
        "keys.luny:1:10: error: the input map has no action \"Jupm\"",
        "keys.luny:2:12: error: the input map has no action \"Fire\"",
        "level.tscn[Brain]:2:4: error: ",
        "spawn.luny:1:29: error: there is no scene \"Nothing\"",
        "spawn.luny:1:51: warning: ",
        "5 scripts, 6 errors, 1 warning",
    ];
    assert_eq!(run.lines().len(), starts.len(), "{run}");
    assert!(run.lines().iter().zip(starts).all(|(line, start)| line.starts_with(start)), "{run}");
}

#[test]
fn tests_pass_on_a_fresh_clone_each_from_the_same_clean_start() {
    let project = fresh_clone("cli_test");
    let run = cli(&project, &["test", "--junit", "reports/all tests.xml"]).run();
    let expected = [
        "Importing the project",
        "ok   test_isolation.luny: first",
        "ok   test_isolation.luny: second",
        "ok   test_jumper.tscn: jumps",
        "3 passed, 0 failed",
    ];
    assert_eq!(run.lines(), expected);

    let rolls = || -> Vec<String> {
        let report = project.read("reports/all tests.xml");
        report.lines().filter(|line| line.contains("roll ")).map(str::to_owned).collect()
    };
    let first = rolls();
    assert_eq!(first[0], first[1]);
    let run = cli(&project, &["test", "luny: sec", "--seed", "7", "--junit", "reports/all tests.xml"]).run();
    assert_eq!(run.lines(), ["ok   test_isolation.luny: second", "1 passed, 0 failed"]);
    assert_ne!(rolls()[0], first[0]);
}

#[test]
fn every_way_to_fail_is_reported_with_its_reason() {
    let project = imported(Project::empty());
    project.write("test_broken.luny", "Test(\"never\").Run(Wiat(1))");
    project.write(
        "test_faults.luny",
        r#"var hp = Var.Define("hp", 3)
        Test("<expects> & \"quotes\"").Run(Expect(hp == 40 + 2))
        Test("asserts").Run(Debug.Assert(hp > 5, "too weak"))
        Test("divides").Run(hp.Set(1 / (hp - 3)))
        Test("waits").Run(Wait.Until(hp == 0))
        Test("gives up").Run(Wait(1).Frames(), Wait.Until(hp == 0).Timeout(1).Seconds(), Wait(1).Frames())
        Test("quits").Run(App.Quit(), Wait(1).Seconds())
        Test("in a body").Run { Selector(stall(), Wait(1).Frames()); for i in 2 { stall() } }
        task stall() { Wait(1).Frames()
            Wait.Until(hp == 0).Timeout(1).Frames() }
        Test("pauses").Run(Time.Pause(), Wait(5).Frames(), Debug.Warn("no failure"), Debug.Log("\u{1}"))"#
            .replace(r"\u{1}", "\u{1}"),
    );
    let run = cli(&project, &["test", "--timeout", "5", "--junit", "junit.xml"]).exit_code(1).run();
    let reasons = [
        ("(builds)", "test_broken.luny:1:19"),
        ("\"quotes\"", "42"),
        ("asserts", "too weak"),
        ("divides", "test_faults.luny:4:"),
        ("waits", "timed out after 5 seconds of game time"),
        ("gives up", "test_faults.luny:6:48: this task failed or timed out"),
        ("quits", "the game quit before the test ended"),
        ("in a body", "test_faults.luny:10:13: this task failed or timed out"),
    ];
    let reports: Vec<_> = run.stdout.split("FAIL ").skip(1).collect();
    for (report, (name, reason)) in reports.iter().zip(reasons) {
        assert!(report.lines().next().unwrap().ends_with(name) && report.contains(reason), "{name}\n{run}");
    }
    assert_eq!(run.lines().last(), Some(&"1 passed, 8 failed"));
    assert!(!reports[1].contains("this task failed"), "{run}");
    assert!(run.stdout.split_once(": pauses\n").unwrap().1.contains("no failure"), "{run}");

    let report = project.read("junit.xml");
    let xml = roxmltree::Document::parse(&report).unwrap();
    let all = |tag| xml.descendants().filter(move |node| node.has_tag_name(tag));
    assert_eq!((all("testsuite").count(), all("testcase").count(), all("failure").count()), (2, 9, 8));
    assert!(all("testsuite").all(|suite| suite.attribute("errors") == Some("0")));
    assert_eq!(all("testcase").nth(1).unwrap().attribute("name"), Some("<expects> & \"quotes\""));
}

#[test]
fn a_test_has_the_games_window_and_its_presses_reach_godot_once() {
    let project = imported(Project::empty());
    project.write("test_menu.tscn", scene("menu.luny", r#"[node name="Play" type="Button"]"#));
    project.write(
        "menu.luny",
        r#"var clicks = 0; var presses = 0
        var down = Godot["Input"].Call("is_action_pressed", "ui_accept")
        var settle = Wait(4).Frames()
        On.Ready(Self.Call("grab_focus"))
        On.Signal("pressed").Do(clicks += 1)
        On.Input("ui_accept").Do(presses += 1)
        var first = null
        On.Awake(first = Screen.Size)
        Test("size").Run(Expect(first == Vector2(1152, 648)), settle, Expect(Screen.Size.X == 1152))
        Test("hold").Run(settle, Input.Press("ui_accept"), settle, Expect(down), Input.Release("ui_accept"), settle,
            Expect(!down), Expect(!Input.IsHeld("ui_accept")), Expect(clicks == 1), Expect(presses == 1))
        Test("tap").Run(settle, Input.Press("ui_accept"), Input.Release("ui_accept"), settle,
            Expect(clicks == 1), Expect(presses == 1))"#,
    );
    assert_eq!(cli(&project, &["test"]).run().lines().last(), Some(&"3 passed, 0 failed"));
}

#[test]
fn a_game_that_hangs_is_stopped() {
    let project = imported(Project::empty());
    project.write("test_hang.luny", r#"Test("hangs").Run(Godot["OS"].Call("delay_msec", 600000))"#);
    let run = cli(&project, &["test", "--timeout", "1"]).exit_code(1).run();
    assert_eq!(run.lines()[1].trim(), "timed out after 15 seconds of real time");
}

#[test]
fn no_tests_and_a_wrong_command_line_are_failures() {
    let project = imported(Project::empty());
    let run = cli(&project, &["test"]).exit_code(1).run();
    assert_eq!(run.lines(), ["No test_*.luny or test_*.tscn has a Test.", "0 passed, 0 failed"]);
    for (arguments, reason) in
        [(&["tset"][..], "`tset` is not a command"), (&["test", "--seed"], "--seed needs")]
    {
        let run = cli(&project, arguments).exit_code(2).run();
        assert!(run.stderr.starts_with(reason) && run.stderr.contains("Usage:"), "{run}");
    }
}

#[test]
fn check_fails_when_the_modules_do_not_start() {
    let project = Project::empty();
    let info = "func _get_info():\n\tLuny.late_update.connect(func(_d): pass)\n\treturn {'dependencies': [{'id': 'Gone'}]}";
    project.write("needy.gd", format!("class_name Needy\nextends LunyModule\n{info}\n")).import();
    let run = cli(&project, &["check"]).expecting(&["which is missing"]).exit_code(1).run();
    assert_eq!(run.lines().last(), Some(&"0 scripts, 1 error, 0 warnings"));
}

#[test]
fn stray_tests_and_unknown_sounds_are_warned_of_and_deleted_files_are_not() {
    let project = imported(Project::empty());
    project.write("test_gone.luny.uid", "uid://b1gone\n");
    project.write("player_test.luny", "Test(\"lost\").Run(Wait(1).Frames())");
    project.write("staged.luny", "Test(\"found\").Run(Wait(1).Frames())");
    project.write("sounds.luny", "On.Ready(Audio.Play(\"Horn\"), Audio.Play(\"Hron\"))");
    let nodes = r#"[node name="Top" type="Node"]
[node name="Horn" type="AudioStreamPlayer" parent="."]"#;
    project.write("test_stage.tscn", scene("staged.luny", nodes));
    let stray = "player_test.luny:1:1: warning: the test \"lost\" never runs";
    let sound = "sounds.luny:1:41: warning: there is no sound \"Hron\"";
    for (command, starts) in [
        ("check", [stray, sound, "3 scripts, 0 errors, 2 warnings"]),
        ("test", [stray, "ok   test_stage.tscn: found", "1 passed, 0 failed"]),
    ] {
        let run = cli(&project, &[command]).run();
        assert_eq!(run.lines().len(), starts.len(), "{run}");
        assert!(run.lines().iter().zip(starts).all(|(line, start)| line.starts_with(start)), "{run}");
    }
}
