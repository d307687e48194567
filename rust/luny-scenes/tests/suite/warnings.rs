//! Each warning, and each reason to hold it back.
//!
//! A file in `tests/projects/` is a project. A line of it that ends in `//~ text` or `;~ text` must get one warning
//! that has the text, and no other line may get any.

use std::fs;
use std::path::Path;

use luny_script::Code;

use crate::project::Project;

pub fn project(name: &str) -> Project {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/projects");
    Project::parse(&fs::read_to_string(folder.join(name)).unwrap())
}

fn differences(project: &Project) -> Vec<String> {
    let (mut report, mut lacking) = (project.report(&project.index()), Vec::new());
    for (path, text) in &project.files {
        for (line, number) in text.lines().zip(1..) {
            let Some((_, wanted)) = line.split_once("//~ ").or(line.split_once(";~ ")) else { continue };
            let place = format!("{}:{number}: ", &path[6..]);
            match report.iter().position(|found| found.starts_with(&place) && found.contains(wanted)) {
                Some(position) => drop(report.remove(position)),
                None => lacking.push(format!("lacking: {place}{wanted}")),
            }
        }
    }
    [report, lacking].concat()
}

#[test]
fn each_project_gets_the_warnings_that_it_marks() {
    for name in ["slips.txt", "supplied.txt", "scenes.txt", "silence.txt", "calls.txt"] {
        let mut project = project(name);
        assert_eq!(differences(&project).join("\n"), "", "{name}");
        project.files.values_mut().for_each(|text| *text = format!("\u{feff}{}", text.replace('\n', "\r\n")));
        assert_eq!(differences(&project).join("\n"), "", "{name} with CRLF");
    }
}

/// The codes that are no longer reported once `change` has been made to the project of slips.
fn silenced_by(change: impl FnOnce(&mut Project)) -> Vec<&'static str> {
    let mut project = project("slips.txt");
    let before = project.report(&project.index()).join("\n");
    change(&mut project);
    let after = project.report(&project.index()).join("\n");
    let codes = Code::ALL.iter().map(|code| code.name());
    codes
        .filter(|code| before.contains(&format!(" {code}:")) && !after.contains(&format!(" {code}:")))
        .collect()
}

#[test]
fn a_name_that_may_be_anything_silences_only_its_own_kind() {
    for (file, text, code) in [
        ("any.luny", "On.Update { Self.Send(Event.Value) }", "unsent-event"),
        ("any.luny", "On.Event(GVar.Define(\"which\", \"\")) {}", "unhandled-event"),
        ("any.luny", "On.Update { Self.add_to_group(Event.Value) }", "empty-group"),
        ("any.luny", "On.Update { Other.name = Event.Value }", "unknown-node"),
        ("any.luny", "On.Update { Other.sprite_frames = Event.Value }", "unknown-clip"),
        ("any.gd", "func f(row):\n\tLuny.send(get_node(\"a\"), row.event)", "unsent-event"),
        ("any.gd", "func f(event):\n\t$Brain.send.call_deferred(event)", "unsent-event"),
        ("any.gd", "func f(key):\n\tLuny.set_global(key, 1)", "unset-global"),
        ("any.cs", "void F(string group) { AddToGroup(group); }", "empty-group"),
        ("any.gd", "func f(n):\n\tadd_child(n)\n\tn.name = str(1)", "unknown-node"),
        ("any.luny", "On.Update { let n = Event.Value; n.name = str(n); Self.add_child(n) }", "unknown-node"),
        (
            "any.luny",
            "let e = Var.Export(\"e\", \"\"); On.Update { Self.Send(e); Other.e = str(Other) }",
            "unsent-event",
        ),
        ("any.gd", "func f(b):\n\tvar e := \"a\"\n\tif b: e = b\n\tb.send(e)", "unsent-event"),
        ("any.gd", "func f(b):\n\tvar e := \"a\"\n\te += \"b\"\n\tb.send(e)", "unsent-event"),
        (
            "any.gd",
            "func g():\n\tvar e := \"a\"\nfunc f(\n\tb,\n\te = \"b\"\n):\n\tb.send(e)",
            "unsent-event",
        ),
        ("any.gd", "func f(b):\n\t%Brain.send(\"a\" if b else b.event)", "unsent-event"),
        ("any.gd", "func f(b):\n\tb.send(\"a\" if b.has(1, 2) else b.event)", "unsent-event"),
        ("any.gd", "func f(b):\n\tb.add_user_signal(b.name)", "unknown-signal"),
    ] {
        let add =
            |project: &mut Project| drop(project.files.insert(format!("res://{file}"), text.to_owned()));
        let (mut silenced, mut project) = (silenced_by(add), project("slips.txt"));
        add(&mut project);
        let spots = project.index().survey(&project).blind_spots();
        let place = (format!("res://{file}"), text.lines().count() as u32);
        let is_noted =
            spots.iter().any(|it| (it.path.clone(), it.line) == place && it.message.contains(code));
        assert!(is_noted, "{text}: {spots:?}");
        silenced.retain(|code| *code != "unread-global");
        assert_eq!(silenced, [code], "{text}");
    }
}

/// The warnings of the project of slips that one more file takes away.
fn hidden_by(file: &str, text: &str) -> Vec<String> {
    let mut project = project("slips.txt");
    let mut hidden = project.report(&project.index());
    project.files.insert(format!("res://{file}"), text.to_owned());
    let after = project.report(&project.index());
    assert!(after.iter().all(|line| !line.starts_with(file)), "{after:?}");
    hidden.retain(|line| !after.contains(line));
    hidden
}

#[test]
fn a_line_that_supplies_no_name_hides_no_warning() {
    for (file, text) in [
        ("any.luny", "let item = {name: \"x\"}\nOn.Update { item.name = Event.Value }"),
        ("any.luny", "var e = Var.Export(\"event\", \"opened\")\nOn.Update { Self.Send(e) }"),
        ("any.luny", "var team = Var.Export(\"team\", \"\")\nOn.Update { Self.add_to_group(team) }"),
        ("any.gd", "var ws := WebSocketPeer.new()\nfunc f(bytes):\n\tws.send(bytes)"),
        ("any.gd", "func f(ws: WebSocketPeer, bytes):\n\tws.send(bytes)"),
        ("any.gd", "func send(text):\n\tsend(text)\n\tChat.send(text)\n\ttext.peer.broadcast(text)"),
        ("any.gd", "func f(won):\n\tLuny.broadcast(\"victory\" if won else &\"defeat\")"),
        ("any.gd", "func f():\n\tvar e := \"victory\"\n\te = \"defeat\"\n\tLuny.broadcast(e)"),
        ("any.gd", "func f(time):\n\tprint(\"%ds\" % time)"),
        ("any.gd", "func f():\n\tEngine.get_singleton(\"Steam\")"),
    ] {
        assert_eq!(hidden_by(file, text), [""; 0], "{text}");
    }
}

#[test]
fn a_catch_all_hides_only_the_properties_of_objects_that_no_scene_shows() {
    let hidden = hidden_by("any.gd", "func _get(_name):\n\treturn null");
    assert!(
        matches!(&hidden[..], [only] if only.contains("no class and no script has a property")),
        "{hidden:?}"
    );
}

#[test]
fn a_computed_variable_is_no_method_no_signal_and_not_of_a_node_without_scripts() {
    let hidden = hidden_by("any.gd", "func f(node, key):\n\tLuny.set_var(node, key, 1)").join("\n");
    assert!(hidden.contains("\"armor\""), "{hidden}");
    assert!(!["hrut", "unknown-signal", "flip_hh"].iter().any(|kept| hidden.contains(kept)), "{hidden}");
}

#[test]
fn the_games_own_rust_may_supply_any_event_global_group_or_node() {
    let silenced = silenced_by(|project| project.settings.has_native_code = true);
    let expected =
        ["unhandled-event", "unsent-event", "unset-global", "unread-global", "empty-group", "unknown-node"];
    assert_eq!(silenced, [&expected[..], &["unknown-clip"]].concat());
}

#[test]
fn the_manual_lists_every_code() {
    let page = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/check.md")).unwrap();
    let missing: Vec<_> = Code::ALL.iter().filter(|code| !page.contains(&format!("| `{code}` |"))).collect();
    assert!(missing.is_empty(), "{missing:?}");
}
