//! Godot by its own names, compared with GDScript.

mod random;
mod samples;
mod table;

use luny_tests::Project;

/// Statements and a result, in the notation that both languages share. `let` stands for GDScript's `var`.
struct Case {
    statements: Vec<String>,
    result: String,
}

impl Case {
    fn new(statements: &[String], result: impl Into<String>) -> Self {
        Self { statements: statements.to_vec(), result: result.into() }
    }

    fn lines(&self) -> Vec<String> {
        self.statements.iter().cloned().chain([format!("return {}", self.result)]).collect()
    }
}

/// Runs each case as a function of a Luny script and of a GDScript, and fails unless the results are the same.
#[track_caller]
fn compare(cases: &[Case]) {
    let project = Project::fixture("comparison");
    for (file, cases) in cases.chunks(250).enumerate() {
        let (mut luny, mut gdscript) = (String::new(), "extends Node\nsignal rang\n".to_owned());
        for (index, case) in cases.iter().enumerate() {
            luny += &format!("func case{index}(host) {{ {} }}\n", case.lines().join("; "));
            gdscript +=
                &format!("func case{index}(host): {}\n", case.lines().join("; ").replace("let ", "var "));
        }
        project.write(&format!("{file}.luny"), luny).write(&format!("{file}.gd"), gdscript);
    }
    let run = project.godot(&["--script", "compare.gd", "--quit-after", "9"]).run();
    assert_eq!(run.lines().last(), Some(&format!("{} agree", cases.len()).as_str()), "{run}");
}

/// Runs every test of `script`. Together they must give exactly these messages.
#[track_caller]
fn run_cases(script: &str, messages: &[&str]) {
    let run = Project::cases("names").import().run_cases(script, messages);
    assert_eq!(run.messages().len(), messages.len(), "{run}");
}

#[test]
fn classes_and_resources() {
    run_cases("classes.gd", &[]);
}

#[test]
fn callables_and_collections() {
    let messages = [
        "the function \"note\" cannot run: it was called on another thread",
        "<script>:2:6: the function \"lacks\" cannot run: `lacks` takes 1 argument, not 0",
        "<script>:3:6: the function \"again\" cannot run: this was cut off",
        "which cannot be saved; the variable \"rng\" holds",
        "<script>:1:9: this script extends Sprite2D, so it cannot run on the Node2D",
        "call_function: <script> has no function `ad`; did you mean \"add\"?",
    ];
    run_cases("names.gd", &messages);
}

/// A statement, and the message that it gives. `id` hides a value's type from the build.
const MISTAKES: &[(&str, &str)] = &[
    ("endless(1)", "128"),
    ("let l = [1]; while true { l += l }", "1,000,000"),
    ("let l = [1]; while true { l.append(l.size()) }", "limit"),
    ("let l = [1]; l.append([l])", "itself"),
    ("let l = [1]; for i in 100 { l = [l, l] }; set_meta(\"l\", l)", "repeats more than"),
    ("let a = Array(); a.append([a])", "would make the collection contain itself"),
    ("let d = Dictionary(); d[1] = d", "would make the collection contain itself"),
    ("let a = Array([1]); while true { a.append_array(a) }", "limit"),
    ("let a = PackedInt32Array([1]); while true { a = a + a }", "limit"),
    ("Array().resize(1e12)", "\"resize\" would give 1000000000000"),
    ("PackedByteArray().resize(-1)", "\"resize\" cannot take -1"),
    ("id(\"ab\".repeat(2e9))", "\"repeat\" would give 4000000000"),
    ("id(\"a\".lpad(2e9))", "\"lpad\" would give"),
    ("let s = \"a\".repeat(1e5); id(s.replace(\"a\", s))", "\"replace\" would give"),
    ("id(\"%2000000000d\" % id(1))", "longer than the limit"),
    ("id(\"%d and %d\" % id(1))", "not enough arguments"),
    ("id(\"%d\" % id(\"a\"))", "a number is required"),
    ("id(range(1e12))", "a list holds at most"),
    ("id(range(1, 5, 0))", "cannot be 0"),
    ("id(posmod(1, 0))", "cannot divide by zero"),
    ("id(posmod(NAN, 2))", "argument 1 of \"posmod\" must be an int, not NaN"),
    ("id(int(INF))", "cannot be made of inf"),
    ("id(Vector4i(1, 2, 3, 4) % id(0))", "modulo by zero"),
    ("id(snapped(id(\"a\"), 1))", "\"snapped\" cannot take a string and a number"),
    ("id(fposmod(id([]), 1))", "argument 1 of \"fposmod\" must be a float, not a list"),
    ("id(char(-1))", "no character has the code -1"),
    ("id(type_convert(1, 99))", "knows no type 99"),
    ("id(Rect2(id(\"a\"), 1, 2, 3))", "argument 1 of \"Rect2\" must be a float, not a string"),
    ("id(Basis(id(\"a\")))", "Basis cannot be made of a string"),
    ("id(PackedVector2Array([1]))", "the list must be a PackedVector2Array of Vector2"),
    ("id(Vector2(1, 2)).cross()", "\"cross\" takes 1 argument, not 0"),
    ("id(Vector2(1, 2)).cross(\"a\")", "argument 1 of \"cross\" must be a Vector2, not a string"),
    ("id(\"a\").to_uper()", "the String has no method \"to_uper\"; did you mean \"to_upper\"?"),
    ("id(id(Rect2()).sise)", "the Rect2 has no member \"sise\"; did you mean \"size\"?"),
    ("id(id(Rect2()).get_area)", "needs its parentheses"),
    ("let r = Rect2(); r.size = id(\"a\")", "must be a Vector2, not a string"),
    ("let s: Sprite2D = Sprite2D.new(); add_child(s); s.offset.x = id(NAN)", "NaN"),
    ("let s = Sprite2D.new(); add_child(s); s.transform.origin.x = id(NAN)", "must be finite"),
    (
        "let s = Sprite2D.new(); add_child(s); s.set_global_transform(Transform2D(NAN, Vector2.ZERO))",
        "must be finite",
    ),
    ("let s = Node3D.new(); add_child(s); s.basis = Basis() * INF", "must be finite"),
    ("let s = Node3D.new(); add_child(s); s.quaternion = Quaternion(NAN, 0, 0, 1)", "must be finite"),
    ("let s = Sprite2D.new(); add_child(s); s.z_index = id(1e30)", "must be an int"),
    ("PackedInt32Array([1]).get(5)", "cannot take the index 5"),
    ("let a = Array([1]); a[3] = 1", "the Array has no index 3"),
    ("id(Dictionary().price)", "the Dictionary has no key \"price\""),
    ("Item.new().counts.append(\"a\")", "must be an int, not a string"),
    ("Item.SIZES.append(1)", "the Array is read-only"),
    ("Item.total(id([\"a\"]))", "argument 1 of \"Item.total\" must be an Array of int"),
    ("Item.new(1, 2, 3)", "\"Item.new\" takes 0 to 1 arguments, not 3"),
    ("Item.describe()", "Item has no static function \"describe\""),
    ("Shape.new()", "Shape is abstract"),
    ("PhysicsServer2DExtension.new()", "a game has only one PhysicsServer2D"),
    ("SceneTree.new()", "a game has only one SceneTree"),
    ("JSON.parse_string(id(1))", "argument 1 of \"JSON.parse_string\" must be a String, not a number"),
    ("load(id(\"res://itme.gd\"))", "there is no resource \"res://itme.gd\""),
    ("add_child(id(Resource.new()))", "argument 1 of \"add_child\" must be a Node, not the Resource"),
];

#[test]
#[cfg(target_os = "linux")]
fn each_mistake_is_one_message_with_its_place_in_a_release_export() {
    use luny_tests::Profile;

    let project = Project::cases("names");
    let script = |statement: &str| {
        let helpers = "func id(value) { return value }; func endless(n) { return endless(n + 1) }";
        format!("extends Node\n{helpers}; On.Ready {{ {statement} }}\n")
    };
    let mut files: Vec<_> =
        MISTAKES.iter().map(|(statement, message)| (script(statement), *message)).collect();
    files.push((
        "\nimport \"gone.luny\"\n".to_owned(),
        "cannot import \"res://mistakes/gone.luny\": there is no such file",
    ));
    files.push((format!("\nimport \"{}.luny\"\n", files.len()), "a file cannot import itself"));
    for (index, (source, _)) in files.iter().enumerate() {
        project.write(&format!("mistakes/{index}.luny"), source);
    }
    let circle = files.len();
    project.write(&format!("mistakes/{circle}.luny"), "import \"../circle.luny\"");
    project.write("circle.luny", format!("\nimport \"mistakes/{circle}.luny\""));
    project.set("application/run/main_scene", "\"res://mistakes.tscn\"");
    project.export(Profile::Release, "").expecting(&["import", "completed with warnings"]).run();

    let run = project.game(Profile::Release, &[]).expecting(&["res://"]).run();
    assert_eq!(run.lines(), [format!("{} ran", circle + 1)], "{run}");
    let messages = run.messages();
    let places =
        files.iter().enumerate().map(|(index, (_, text))| (format!("res://mistakes/{index}.luny:2:"), *text));
    let places = places.chain([("res://circle.luny:2:".to_owned(), "closes a circle of imports")]);
    let is_wrong = |(place, text): &(String, &str)| {
        let own: Vec<_> = messages.iter().filter(|message| message.contains(place.as_str())).collect();
        !matches!(own[..], [only] if only.contains(text))
    };
    assert_eq!(places.filter(is_wrong).collect::<Vec<_>>(), [], "{run}");
    assert_eq!(messages.len(), circle + 1, "{run}");
}
