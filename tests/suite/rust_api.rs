//! The example crate in place of the addon's library, built in the workspace and outside it.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use luny_tests::{Profile, Project, library_of, root};
use xtask::{files, workspace};

fn project_with(library: &Path) -> Project {
    Project::bare().with_library(library).with_files("tests/godot/rust_api")
}

/// Classes that the outside game has beside the example's, with what each must report.
const FAULTY_CLASSES: [(&str, &str); 2] = [
    (r#"luny_godot::node_class!(Timer = chest::chest());"#, "there is a class Timer already"),
    (r#"luny_godot::node_class!(Broken = panic!("no script"));"#, "the script of Broken panicked: no script"),
];

fn play(library: &Path, other_errors: &[&str]) {
    let project = project_with(library);
    let errors = [&["panicked: a knock has a count"], other_errors].concat();
    let run = project.godot(&["res://main.tscn"]).expecting(&errors).run();
    assert_eq!(
        run.lines(),
        [
            "module: Enabled",
            "paid 40",
            "lid: empty",
            "110 gold left",
            "nobody is in",
            "knocks: 3.0",
            "coins: 40.0 25.0",
            "subclass has 25.0",
            "destroyed"
        ]
    );
    let is_placed =
        |message: &String| message.contains("chest.rs:23:") && message.contains("(in /root/Main)");
    assert!(run.messages().len() == errors.len() && run.messages().iter().any(is_placed), "{run}");
}

#[test]
fn the_example_has_a_node_class_a_module_and_blocks_and_survives_a_panic() {
    play(&library_of("luny-example", Profile::Debug), &[]);
}

#[test]
fn the_editor_offers_the_node_class_with_its_exported_variable() {
    let project = project_with(&library_of("luny-example", Profile::Debug));
    project.set("editor_plugins/enabled", r#"PackedStringArray("res://addons/probe/plugin.cfg")"#);
    let run = project.godot(&["--import"]).run();
    let findings: Vec<_> = run.lines().into_iter().filter_map(|line| line.strip_prefix("> ")).collect();
    let shown = "shows: vars/coins 0,500,0.01";
    assert_eq!(findings, ["creatable: true", "extends: LunyBehaviour", shown, "reverts to: 25.0"]);
    let saved = project.read("saved.tscn");
    assert!(saved.contains(r#"type="Chest""#) && saved.contains("vars/coins = 7"), "{saved}");
    assert!(!saved.contains("luny_script"), "{saved}");
}

fn succeed(command: &mut Command) {
    let Output { status, stderr, .. } = command.output().unwrap();
    assert!(status.success(), "{command:?}\n{}", String::from_utf8_lossy(&stderr));
}

fn copy_folder(from: &Path, to: &Path) {
    for file in files::list(from, &[]).unwrap() {
        files::write(&to.join(&file), fs::read(from.join(&file)).unwrap()).unwrap();
    }
}

/// A repository with the working files of the crates. The same files give the same commit, which Cargo has
/// built already.
fn publish() -> String {
    let folder = workspace::target_dir().join("published");
    fs::remove_dir_all(&folder).ok();
    for part in ["rust", "tests/src", "addons/luny/icons"] {
        copy_folder(&root().join(part), &folder.join(part));
    }
    for file in ["Cargo.toml", "tests/Cargo.toml"] {
        fs::copy(root().join(file), folder.join(file)).unwrap();
    }
    let identity =
        ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"];
    for arguments in [&["init"][..], &["add", "."], &["commit", "--message=Luny"]] {
        let dates = ["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"].map(|name| (name, "2020-01-01T00:00:00Z"));
        succeed(Command::new("git").current_dir(&folder).envs(dates).args(identity).args(arguments));
    }
    format!("file:///{}", folder.display().to_string().replace('\\', "/").trim_start_matches('/'))
}

/// The marked lines that drew no such error, and the errors on other lines.
fn surprises(source: &str, compiler_output: &str) -> Vec<String> {
    let errors: Vec<(usize, String)> = compiler_output
        .lines()
        .map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()["message"].take())
        .filter(|message| message["level"] == "error")
        .filter_map(|message| {
            let text = message["rendered"].as_str()?;
            let (_, place) = text.split_once("mistakes.rs:")?;
            // The message quotes the line with its mark, which must not count.
            let unquoted = text.lines().filter(|line| !line.contains("// error") && !line.contains("..."));
            let text = unquoted.collect::<String>().replace("luny_godot::prelude::", "");
            Some((place.split(':').next()?.parse().ok()?, text))
        })
        .collect();
    let judge = |(line, number): (&str, usize)| {
        let found: Vec<_> = errors.iter().filter(|(at, _)| *at == number).map(|(_, text)| text).collect();
        let is_right = match line.split_once("// error: ") {
            Some((_, wanted)) => found.iter().any(|text| text.contains(wanted)),
            None => found.is_empty(),
        };
        (!is_right).then(|| format!("{}\n    {found:?}", line.trim()))
    };
    source.lines().zip(1..).filter_map(judge).collect()
}

#[test]
fn a_game_builds_from_a_git_url_and_wrong_chains_in_it_do_not() {
    let game = tempfile::tempdir().unwrap();
    let manifest = format!(
        "[package]\nname = \"outside-game\"\nedition = \"2024\"\n[lib]\ncrate-type = [\"cdylib\"]\n\
         [dependencies]\nluny-godot = {{ git = {:?} }}\n[profile.dev]\ndebug = false\n",
        publish()
    );
    let mistakes = include_str!("../compile_fail/mistakes.rs");
    files::write(&game.path().join("Cargo.toml"), manifest).unwrap();
    files::write(&game.path().join("src/bin/mistakes.rs"), mistakes).unwrap();
    copy_folder(&root().join("rust/luny-example/src"), &game.path().join("src"));
    let lib = game.path().join("src/lib.rs");
    fs::write(&lib, fs::read_to_string(&lib).unwrap() + &FAULTY_CLASSES.map(|(line, _)| line).concat())
        .unwrap();
    // With the same versions, profile and target folder, gdext is not compiled again.
    fs::copy(root().join("Cargo.lock"), game.path().join("Cargo.lock")).unwrap();
    let cargo = |arguments: &[&str]| {
        let mut cargo = workspace::cargo();
        cargo.current_dir(game.path()).args(arguments);
        cargo
    };

    succeed(&mut cargo(&["build", "--lib"]));
    play(&workspace::library_path("outside-game", Profile::Debug), &FAULTY_CLASSES.map(|(_, error)| error));

    let refusal = cargo(&["build", "--bin=mistakes", "--message-format=json"]).output().unwrap();
    let surprises = surprises(mistakes, &String::from_utf8_lossy(&refusal.stdout));
    assert!(surprises.is_empty(), "{}", surprises.join("\n"));
}
