//! What is offered from the index, at the end of the hero's script in the project of slips.

use luny_lang::editor::{self, Draft};

use crate::warnings::project;

#[test]
fn completion_offers_the_names_of_the_scenes_and_the_other_scripts() {
    let project = project("slips.txt");
    let index = project.index();
    let survey = index.survey(&project);
    let cases: &[(&str, &[&str], &[&str])] = &[
        ("On.Ready { $|", &["Arm", "Arm/Hand", "Button"], &["Hand", "Score", "On"]),
        ("On.Ready { $Arm/H|", &["Arm/Hand", "Arm/Flame"], &["Button"]),
        ("On.Ready { print(%|) }", &["%Hand"], &["%Arm"]),
        ("On.Ready { print(5 % sp|) }", &["speed"], &["%Hand"]),
        ("On.Ready { Get.Child('|", &["Arm", "Hand"], &["Score", "Hero"]),
        ("On.Ready { Get.Node('../|') }", &["../Hud", "../Hud/Score"], &["Arm"]),
        ("On.Ready { UI.Show('|') }", &["Hud", "Score"], &["Elsewhere"]),
        ("On.Ready { UI.Show('Hud/|') }", &["Hud/Score"], &["Hud"]),
        ("On.Ready { $Arm/Hand.| }", &["flip_h", "get_rect", "Hide"], &["text"]),
        ("On.Ready { Get.Child('Button').| }", &["text", "pressed"], &["flip_h"]),
        ("On.Ready { let button = $Button\n button.te| }", &["text"], &["flip_h"]),
        ("On.Ready { for bat in 'enemies' { bat.| } }", &["hp", "hurt", "flip_h"], &["text"]),
        ("On.Ready { Game.| }", &["score", "restart"], &["local"]),
        ("On.Ready { Quests.| }", &["finished", "finish"], &["score"]),
        ("On.Ready { $Button['|'] }", &["text"], &["hide"]),
        ("On.Ready { $Button.Call('|') }", &["hide"], &["text"]),
        ("On.Ready { Other.Var['|'] }", &["hp", "armour"], &["hurt"]),
        ("On.Ready { Prefab.Instantiate('bat').With('|", &["hp"], &["speed"]),
        ("On.Signal($Button, '|", &["pressed", "ready"], &["text", "died"]),
        ("On.Signal('|", &["died", "ready"], &["pressed"]),
        ("On.Signal(Game, '|", &["won"], &["score"]),
        ("On.Event('|", &["opened", "heal"], &["coins"]),
        ("On.Ready { GVar['|", &["coins"], &["heal"]),
        ("On.Collision().With('|", &["enemies"], &["coins"]),
        ("On.Ready { Animation.Play('|", &["run", "extra/wave"], &["burn"]),
        ("On.Ready { $Arm/Flame.play('|') }", &["burn"], &["run"]),
    ];
    for (marked, wanted, unwanted) in cases {
        let marked = format!("{}{marked}", project.files["res://hero.luny"]);
        let draft = Draft { path: "res://hero.luny", source: &marked.replace('|', ""), project: &project };
        let names = editor::Project { survey: Some(&survey), ..Default::default() };
        let items = editor::complete(draft, marked.find('|').unwrap(), &names).items;
        let labels: Vec<&str> = items.iter().map(|item| item.label.as_str()).collect();
        let has = |label| labels.contains(label);
        assert!(wanted.iter().all(has) && !unwanted.iter().any(has), "{wanted:?} {unwanted:?}: {labels:?}");
    }
}

#[test]
fn another_scripts_function_has_a_hint_and_a_definition() {
    let project = project("slips.txt");
    let index = project.index();
    let (survey, source) = (index.survey(&project), "On.Ready { for bat in 'enemies' { bat.hurt(1) } }");
    let draft = Draft { path: "res://hero.luny", source, project: &project };
    let hint = editor::call_hint_in_project(draft, source.find('1').unwrap(), &survey).unwrap();
    assert_eq!((hint.signature.as_str(), hint.parameter), ("hurt(amount)", Some(5..11)));
    let meaning = editor::lookup_in_project(draft, source.find("urt").unwrap(), &survey);
    let Some(editor::Meaning::Own(found)) = meaning else { panic!("{meaning:?}") };
    assert_eq!(
        (found.file.as_deref(), found.declaration.as_str()),
        (Some("res://bat.luny"), "func hurt(amount)")
    );
}
