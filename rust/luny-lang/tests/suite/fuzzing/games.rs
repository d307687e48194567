//! Damages a whole saved game, for the part of its loader that needs no engine.

use arbitrary::Unstructured;
use luny_script::{Count, SavedGame, SavedNode};

use super::game::{Suspect, take_log};
use super::generator::Generator;
use super::saves::{damage, start};

/// A damaged game is loaded or refused, a refusal changes nothing, and what is loaded can be saved and loaded again.
pub fn games(bytes: &[u8]) {
    let mut generator = Generator(Unstructured::new(bytes));
    let (sim, actors) = start();
    let runner = sim.runner();
    sim.frames(generator.below(12) as u32);
    let nodes: Vec<_> = actors.iter().map(|actor| actor.behaviour().node()).collect();
    let save = || {
        let root = SavedNode { class: "Node".into(), scene: "res://a.tscn".into(), ..SavedNode::default() };
        let part = |part: &str| SavedNode {
            parent: Some(Count(0)),
            of: Some(Count(0)),
            part: part.into(),
            ..SavedNode::default()
        };
        runner.save_game(&nodes, |_, saved| saved.nodes = vec![root, part("A"), part("B")]).unwrap().0
    };
    let before = save();

    let mut json = before.to_json();
    damage(&mut json, &mut generator);
    let mut text = json.to_string();
    if generator.below(6) == 0 {
        let cut = text.floor_char_boundary(generator.below(text.len() + 1));
        let end = text.floor_char_boundary(cut + generator.below(9));
        text.replace_range(cut..end, generator.0.arbitrary().unwrap_or(""));
    }
    let _suspect = Suspect(&text);
    match SavedGame::parse(&text).and_then(|saved| runner.check_game(&saved).map(|()| saved)) {
        Ok(saved) => {
            runner.begin_load();
            runner.finish_load(
                &saved,
                (0..saved.nodes.len()).map(|number| nodes.get(number).copied()).collect(),
            );
        }
        Err(_) => assert_eq!(save().to_text(), before.to_text()),
    }
    sim.frames(8);
    assert_eq!(SavedGame::parse(&save().to_text()).and_then(|again| runner.check_game(&again)), Ok(()));
    sim.quit();
    take_log(&sim);
}
