//! The clips of animation players and animated sprites.

use luny_lang::project::Clips;

use crate::resources::Resources;
use crate::text::{Section, Value};

const PLAYERS: [&str; 3] = ["AnimationPlayer", "AnimatedSprite2D", "AnimatedSprite3D"];

/// The names in an `AnimationLibrary` or a `SpriteFrames`.
pub(crate) fn in_resource(class: &str, section: &Section) -> Option<Vec<String>> {
    let names: Vec<&Value> = match (class, section.property("_data"), section.property("animations")) {
        ("AnimationLibrary", Some(Value::Map(entries)), _) => entries.iter().map(|(name, _)| name).collect(),
        ("AnimationLibrary", None, _) => Vec::new(),
        ("SpriteFrames", _, Some(Value::List(clips))) => {
            clips.iter().filter_map(|clip| clip.get("name")).collect()
        }
        ("SpriteFrames", _, None) => return Some(vec!["default".to_owned()]),
        _ => return None,
    };
    Some(names.into_iter().filter_map(Value::text).map(str::to_owned).collect())
}

/// What a node's section says of its clips.
pub(crate) fn of_node(section: &Section, resources: &Resources) -> Option<Vec<Clips>> {
    let mut sets: Vec<(&str, &Value)> = Vec::new();
    for property in &section.properties {
        match (property.name.as_str(), &property.value) {
            ("sprite_frames", frames) => sets.push(("", frames)),
            // Godot 4.5 writes one dictionary, and 4.6 a property for each library.
            ("libraries", Value::Map(all)) => {
                sets.extend(all.iter().filter_map(|(name, set)| Some((name.text()?, set))))
            }
            (name, set) => sets.extend(name.strip_prefix("libraries/").map(|name| (name, set))),
        }
    }
    let is_player = section.text("type").map_or(!sets.is_empty(), |class| PLAYERS.contains(&class));
    let clips = |(library, set): (&str, &Value)| {
        let prefix = if library.is_empty() { String::new() } else { format!("{library}/") };
        let names = resources.section(set).and_then(|section| in_resource(section.text("type")?, section));
        match (names, set) {
            (Some(names), _) => Clips::Named(names.iter().map(|name| format!("{prefix}{name}")).collect()),
            (None, Value::Null) => Clips::Named(Vec::new()),
            (None, _) => Clips::InFile { path: resources.path(set).unwrap_or_default(), prefix },
        }
    };
    is_player.then(|| sets.into_iter().map(clips).collect())
}
