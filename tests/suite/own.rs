//! A `.luny` file as a node's own script and class, as GDScript and Godot's virtual methods see it.

use luny_tests::{Project, Run};

const MESSAGES: [&str; 8] = [
    "has no property \"a\"",
    "the function \"_get\" cannot run",
    "knight.luny:17:6: the function \"take\" cannot run: it was called on another thread",
    "knight.luny:2:9: this script extends CharacterBody2D, so it cannot run on the Node3D",
    "a node's own script cannot extend the script class Knight; share code with `import`",
    "res://knight.luny cannot be the script of the Resource: a Luny script needs a node",
    "knight.luny:17:6: the function \"take\" cannot run: `take` takes",
    "Luny.send: the Window \"root\" has no Luny script and no LunyBehaviour",
];

fn check(run: &Run) {
    assert_eq!(
        run.lines(),
        [
            r#"early [true, false, { "key": 0.0 }]"#,
            r#"as_a_class [true, true, 220.0, <null>, { "key": 1.0 }, 3.0, (1.0, 2.0), false, true, 7.0, ["coin"], (1.0, 1.0), 2, true]"#,
            "from_luny [13.0, true, false, 220.0]",
            r#"scenes [5.0, &"Host", 2, ["signal", "track"], ["signal", "track", 9.0], ["position", "script", "speed", "target", "luny/order"], ["luny_script"], false]"#,
            r#"for_any_node ["angry", 221.0, 5.0, "idle", 220.0, 5.0]"#,
            r#"virtuals [["enter", "draw", "Q", "paused", 8.0], "at 1", (30.0, 20.0), 3.0, "a canvas", &"Canvas", 42.0, true, (60.0, 0.0)]"#,
            r#"swaps [1.0, true, <null>, "+a-a+b-b+b-b"]"#,
            r#"in_handlers ["first second enabled destroyed taken second first late "]"#,
            r#"threads [8.0, { "key": 1.0 }]"#,
            "hazards [false, false, false, true]",
            "mistakes [<null>, <null>, <null>]",
        ]
    );
}

#[test]
fn a_script_is_a_node_class() {
    let project = Project::fixture("own");
    let warning = "Godot calls `_draw` only on a node's own script";
    check(&project.import().godot(&[]).expecting(&[&MESSAGES[..], &[warning]].concat()).run());
}

#[test]
#[cfg(target_os = "linux")]
fn and_so_it_is_in_a_release_export() {
    let (project, profile) = (Project::fixture("own"), luny_tests::Profile::Release);
    project.export(profile, "").run();
    check(&project.game(profile, &[]).expecting(&MESSAGES).run());
}
