use luny_lang::editor::{self, Completion, CompletionKind, Project, Style};

/// Splits a text at its `|`, which stands for the caret.
fn at_caret(marked: &str) -> (String, usize) {
    (marked.replacen('|', "", 1), marked.find('|').unwrap())
}

fn items(marked: &str) -> Vec<Completion> {
    let names = |names: &[&str]| names.iter().map(|name| name.to_string()).collect();
    let project = Project {
        input_actions: names(&["fire", "move_left", "move_right"]),
        survey: None,
        scenes: names(&["Bullet", "a \"b\""]),
        sounds: names(&["Boom"]),
    };
    let (source, offset) = at_caret(marked);
    editor::complete(&source, offset, &project).items
}

fn labels(marked: &str) -> Vec<String> {
    items(marked).into_iter().map(|item| item.label).collect()
}

#[track_caller]
fn offers(marked: &str, wanted: &[&str], unwanted: &[&str]) {
    let labels = labels(marked);
    let has = |label: &&str| labels.iter().any(|other| other == label);
    assert!(wanted.iter().all(has) && !unwanted.iter().any(has), "{marked}: {labels:?}");
}

#[test]
fn completion_knows_what_may_follow_a_call() {
    offers("On.|", &["Update", "Input"], &["Log", "On"]);
    offers("On.Up|\nOn.Ready()", &["Update"], &["Do"]);
    offers("On.|\nTimer('a').In(1).Seconds().Do()", &["Update"], &["In"]);
    offers("Timer('a').In(5).|", &["Seconds", "Frames"], &["Do", "In"]);
    offers("Timer('a').In(oops +)\n  .Seconds()\n  .|", &["Do"], &["Seconds"]);
    offers("var t = Timer('a').In(1).Seconds().Do()\nOn.Update(If(true).Then(t.|", &["Start"], &["Log"]);
    offers("var hp = 1; hp = 2\nDebug.Log($'{hp.|}')", &["Inc", "Length"], &[]);
    offers("for i in 0..0 { Debug.| }", &["Log"], &[]);
}

#[test]
fn completion_offers_the_names_that_are_in_scope() {
    let source = "var early = 1\nfor i in 0..2 { var inner = 1 }\nOn.Update(e|)\nvar late = 2";
    offers(source, &["early", "Debug", "true"], &["inner", "i", "late", "Log"]);
    assert_eq!(items(source)[0].kind, CompletionKind::Variable);
    offers("|", &["On", "var"], &[]);
}

#[test]
fn completion_in_a_string_offers_what_the_parameter_takes() {
    assert_eq!(labels("On.Input(\"|\")"), ["move", "fire", "move_left", "move_right"]);
    offers(
        "Input.Define('Steer', 'move_left', 'move_right')\nOn.Update(Debug.Log(Input.Value('f|",
        &["Steer", "fire"],
        &[],
    );
    assert_eq!(labels("Prefab.Instantiate('|')"), ["Bullet", "a \"b\""]);
    assert_eq!(labels("On.Event('hit').Do(Other.Send('|'))"), ["hit"]);
    assert_eq!(labels("Audio.Play('|')"), ["Boom"]);
    assert_eq!(labels("Timer('|').Stop()\nTimer('alarm').In(1).Seconds().Do()"), ["alarm"]);
    assert_eq!(labels("Var['|'] = 1\nVar.Define('hp', 3)"), ["hp"]);
    assert_eq!(labels("StateMachine('ai', State('a').After(1).Seconds().GoTo('|'), State('b'))"), ["a", "b"]);
    let scenes: Vec<String> = items("Scene.Load(\"|\")").into_iter().map(|item| item.insert).collect();
    assert_eq!(scenes, ["Bullet", r#"a \"b\""#]);
}

#[test]
fn completion_is_silent_where_it_has_nothing_to_offer() {
    for marked in
        ["// On.|", "/* | */", "Debug.Log('|')", "Debug.Log(12|)", "var sp|", "Nonsense.|", "On.Update()|"]
    {
        assert_eq!(labels(marked), [""; 0], "{marked}");
    }
}

#[test]
fn a_completion_replaces_the_typed_prefix_and_opens_needed_arguments() {
    let (source, offset) = at_caret("var é = 1; Transform.Mo|ve");
    let found = editor::complete(&source, offset, &Project::default());
    assert_eq!(&source[found.start..offset], "Mo");
    let insert = |label: &str| &found.items.iter().find(|item| item.label == label).unwrap().insert;
    assert_eq!([insert("Move"), insert("Position")], ["Move(", "Position"]);
}

#[test]
fn a_hint_marks_the_argument_at_the_caret() {
    let help = |marked: &str| {
        let (source, offset) = at_caret(marked);
        let help = editor::call_hint(&source, offset)?;
        assert!(help.doc.ends_with('.'));
        Some(help.parameter.map_or(help.signature.clone(), |range| help.signature[range].to_owned()))
    };
    assert_eq!(help("On.Update(Transform.Move(|").unwrap(), "direction");
    assert_eq!(help("On.Update(Transform.Move(Vector2(1, 2), |))").unwrap(), "speed");
    assert_eq!(help("var sp|eed = 1"), None);
}

#[test]
fn highlighting_follows_tokens_across_lines() {
    let source = "var é = 1 /* a\r\nb */ Debug.Log($\"x{é}\")\r\r# c";
    let texts = ["var é = 1 /* a", "b */ Debug.Log($\"x{é}\")", "", "# c"];
    let lines = editor::highlight(source);
    assert_eq!(lines.len(), texts.len());
    let of_style = |style: Style| -> Vec<String> {
        let runs = lines.iter().zip(texts).flat_map(|(runs, text)| runs.iter().map(move |run| (run, text)));
        runs.filter(|(run, _)| run.style == style)
            .map(|(run, text)| text.chars().take(run.end).skip(run.start).collect())
            .collect()
    };
    assert_eq!(of_style(Style::Keyword), ["var"]);
    assert_eq!(of_style(Style::Name), ["é", "é"]);
    assert_eq!(of_style(Style::Number), ["1"]);
    assert_eq!(of_style(Style::Comment), ["/* a", "b */", "# c"]);
    assert_eq!(of_style(Style::Namespace), ["Debug"]);
    assert_eq!(of_style(Style::Call), ["Log"]);
    assert_eq!(of_style(Style::Text), ["$\"", "x", "\""]);
}

#[test]
fn lines_and_columns_become_offsets() {
    let source = "aé\r\nb\rc\n";
    let places = [(0, 2), (0, 9), (1, 0), (2, 1), (3, 0), (7, 7)];
    assert_eq!(places.map(|(line, column)| editor::offset(source, line, column)), [3, 3, 5, 8, 9, 9]);
}

#[test]
fn functions_imports_and_godots_names_are_offered_and_explained() {
    let mut files = luny_sim::Files::default();
    files.add("mortal", "let hp = 3; func hurt(amount: float, armour = 0) { }");
    let head = "extends Sprite2D\nimport 'mortal.luny' as m\nfunc own(a) { }\nOn.Update { let near = Vector2(1, 1); ";
    let at_end = |typed: &str| {
        let source = format!("{head}{typed} }}");
        let draft = luny_lang::editor::Draft { path: "res://a.luny", source: &source, project: &files };
        let offset = head.len() + typed.trim_end_matches(')').len();
        let items = luny_lang::editor::complete(draft, offset, &Default::default()).items;
        let hint = luny_lang::editor::call_hint(draft, offset)
            .and_then(|help| Some(help.signature[help.parameter?].to_owned()));
        (items.into_iter().map(|item| item.insert).collect::<Vec<_>>(), hint)
    };
    let cases: [(&str, &[&str]); 5] = [
        ("", &["near", "own(", "flip_h", "hide()", "atan2(", "Debug", "let"]),
        ("near.", &["normalized()", "x", "Length"]),
        ("m.", &["hp", "hurt("]),
        ("Input.", &["IsHeld", "mouse_mode"]),
        ("Self.", &["frame", "Destroy"]),
    ];
    for (typed, wanted) in cases {
        let (offered, _) = at_end(typed);
        assert!(wanted.iter().all(|name| offered.iter().any(|other| other == name)), "{typed}: {offered:?}");
    }
    assert!(!at_end("near.").0.contains(&"flip_h".to_owned()));
    for (typed, parameter) in
        [("m.hurt(1, )", "armour"), ("rotate()", "radians: float"), ("atan2(1, )", "x: float")]
    {
        assert_eq!(at_end(typed).1.as_deref(), Some(parameter));
    }
}

#[test]
fn a_node_path_is_coloured_but_a_remainder_is_not() {
    let source = "let a = $Arm/Hand.x / b %c + %Score.x";
    let runs = editor::highlight(source).remove(0);
    let nodes = runs.iter().filter(|run| run.style == Style::Node).map(|run| &source[run.start..run.end]);
    assert_eq!(nodes.collect::<String>(), "$Arm/Hand%Score");
}

#[test]
fn a_name_leads_to_the_declaration_that_it_sees() {
    let source = "// Life.\r\nlet hp = 1\r\nfunc heal(hp) {\r\n    return hp\r\n}\r\nOn.Ready { heal(hp) }";
    let found = |offset: usize| match editor::lookup(source, offset) {
        Some(editor::Meaning::Own(it)) => format!("{} {} {}", it.line, it.declaration, it.doc),
        other => format!("{other:?}"),
    };
    assert_eq!(found(source.rfind("hp").unwrap()), "2 let hp = 1 Life.");
    assert_eq!(found(source.rfind("hp\r").unwrap()), "3 func heal(hp) ");
    assert_eq!(found(source.rfind("heal").unwrap()), "3 func heal(hp) ");
    assert_eq!(found(source.find("Life").unwrap()), "None");
    assert_eq!(editor::functions(source), [("heal", 3)]);
}

#[test]
fn indenting_touches_only_the_chosen_lines_and_no_comment() {
    let source = " A(B(\nc,\n/* {\n      d */\n))\n E()";
    assert_eq!(editor::indent(source, 1..=4, "  "), " A(B(\n  c,\n  /* {\n      d */\n))\n E()");
}
