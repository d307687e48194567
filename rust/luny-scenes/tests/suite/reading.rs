//! Scenes and GDScript as people save them, and as they get damaged.

use luny_scenes::read_scene;

use crate::project::Project;

const SCENE: &str = r#"[gd_scene load_steps=3 format=3 uid="uid://abc"]
; A comment with a "quote
[ext_resource type="Script" path="a.luny" id="1_a"]
[sub_resource type="Curve" id=2]
_data = [Vector2(0, -1e-05), inf, -inf, nan, 0, Object(InputEventKey,"keycode":4,"script":null)]

[node name="A \"b\" é" type="Node2D" unique_id=12 groups=["x", &"y"] node_paths=PackedStringArray("door")]
"a key=with spaces" = Array[ExtResource("1_a")]([SubResource(2), ])
bytes = PackedByteArray("AAA=")
text = "two
[lines] \u00e9"
script = ExtResource("1_a")
table = Dictionary[String, int]({
"a": 1
})
"#;

fn project() -> Project {
    Project::parse("=== a.luny\n")
}

#[test]
fn line_ends_and_a_byte_order_mark_change_nothing() {
    for text in [SCENE.to_owned(), SCENE.replace('\n', "\r\n"), format!("\u{feff}{}", SCENE.trim_end())] {
        let scene = read_scene("res://a.tscn", &text, &project()).unwrap().scene;
        let [node] = &scene.nodes[..] else { panic!("{scene:?}") };
        assert_eq!((node.name.as_str(), node.script.as_deref()), ("A \"b\" é", Some("res://a.luny")));
        assert_eq!(node.groups, ["x", "y"]);
        assert_eq!(
            node.overrides.iter().map(|it| (it.name.as_str(), it.line)).collect::<Vec<_>>(),
            [("table", 13)]
        );
    }
}

#[test]
fn damage_is_named_with_its_line() {
    let deep = "[".repeat(100_000);
    for (good, bad, line, reason) in [
        ("[gd_scene", "gd_scene", 1, "this is no scene or resource"),
        ("a.luny", "b.luny", 3, "there is no file res://b.luny"),
        ("\"Curve\"", "\"Cruve\"", 4, "there is no class Cruve"),
        ("0, -1e-05", "0", 5, "a Vector2 has 2 numbers"),
        ("nan", "banana", 5, "`banana` is no value"),
        ("nan", &deep, 5, "this value is nested too deeply"),
        ("SubResource(2)", "SubResource(3)", 8, "no resource above has the id \"3\""),
        ("script = ", "<<<<<<< HEAD\nscript = ", 12, "this line is neither a section nor a property"),
        ("1\n})\n", "1", 14, "expected `,` or `}`, but the file ends"),
    ] {
        let damage = read_scene("res://a.tscn", &SCENE.replacen(good, bad, 1), &project()).unwrap_err();
        assert_eq!((damage.line, damage.reason.as_str()), (line, reason));
    }
}

#[test]
fn no_damage_makes_reading_or_checking_panic() {
    const CODE: &str = "extends \"é.gd\"\nenum {A}\nfunc f(é):\n\tLuny.send(a[1], 'x%d' % é)\n\tx.name = \"\"\"\\é\"\"\" # \"\n";
    let (mut random, mut damaged) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..1000 {
        let mut project = project();
        for (path, text) in [("res://a.tscn", SCENE), ("res://a.gd", CODE)] {
            let mut letters: Vec<char> = text.chars().collect();
            let (from, to) = (random.usize(..letters.len()), random.usize(..letters.len()));
            letters[to] = letters[from];
            letters.truncate(random.usize(1..letters.len() * 2));
            project.files.insert(path.to_owned(), letters.into_iter().collect());
        }
        let index = project.index();
        project.report(&index);
        damaged += usize::from(index.scenes().next().is_none());
    }
    assert!((100..1000).contains(&damaged), "{damaged}");
}

#[test]
fn scenes_that_nest_deeply_or_double_at_each_level_stay_small() {
    let mut text = "=== a.luny\nOn.Ready { Get.Child(\"Lef\").Hide(); $Left/Right/Left.Hide() }\n".to_owned();
    for level in 0..2000 {
        text += &format!("=== s{level}.tscn\n[gd_scene format=3]\n[ext_resource path=\"a.luny\" id=\"a\"]\n");
        let next = format!("[ext_resource path=\"s{}.tscn\" id=\"s\"]\n", (level + 1) % 2000);
        text += &format!("{next}[node name=\"S\" type=\"Node\"]\nscript = ExtResource(\"a\")\n");
        for name in ["Left", "Right"] {
            text += &format!("[node name=\"{name}\" parent=\".\" instance=ExtResource(\"s\")]\n");
        }
    }
    let project = Project::parse(&text);
    assert_eq!(
        project.report(&project.index()),
        ["s0.tscn:1: damaged-file: this scene instances or inherits itself"]
    );
}
