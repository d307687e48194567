//! What a saved game holds, and the checks of its structure.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use crate::snapshot::{Decoded, StateError, VERSION, check_header, damaged};

pub(crate) const FORMAT: &str = "luny.game";
/// Godot walks the tree by recursion, so a longer chain of nodes could overflow its stack.
const DEEPEST_TREE: u32 = 256;

/// A whole number that may be written as `3.0`, as Godot's JSON does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct Count(pub u32);

impl TryFrom<f64> for Count {
    type Error = &'static str;

    fn try_from(number: f64) -> Result<Self, Self::Error> {
        if f64::from(number as u32) == number {
            Ok(Self(number as u32))
        } else {
            Err("a count is out of range")
        }
    }
}

impl Count {
    /// As an index.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// One node. Others name it by its place in [`SavedGame::nodes`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedNode {
    /// It comes earlier in the list. A child of the tree's root has none.
    #[serde(skip_serializing_if = "is_default")]
    pub parent: Option<Count>,
    /// Empty for a name that the engine made up, and for that of its `part` if it is `of` another.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// The engine's class. Empty for a node that is `of` another.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub class: String,
    /// The scene that it is an instance of, or a copy of a `part` of.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub scene: String,
    /// The node with the `scene` that brought it along.
    #[serde(skip_serializing_if = "is_default")]
    pub of: Option<Count>,
    /// Its path in that scene's file. Empty for the root.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub part: String,
    /// The parts of its scene that are not there any more.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub gone: Vec<String>,
    /// Whether the engine makes it when the game starts.
    #[serde(skip_serializing_if = "is_default")]
    pub autoload: bool,
    /// Of those that are not `of` another, a lower one was made earlier.
    #[serde(skip_serializing_if = "is_default")]
    pub born: Count,
    /// Its groups, unless they are those that its scene gives it.
    #[serde(skip_serializing_if = "is_default")]
    pub groups: Option<Vec<String>>,
    /// The paths of its scripts, unless they are those that its scene gives it.
    #[serde(skip_serializing_if = "is_default")]
    pub scripts: Option<Vec<String>>,
    /// By property, the resources that no file holds as they are.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub resources: Map<String, Json>,
    /// The stored properties that differ from its scene's or its class's.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub properties: Map<String, Json>,
    /// The properties whose values could not be saved.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unsaved: Vec<String>,
    /// What it is in the middle of, such as an animation.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub progress: Map<String, Json>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SavedBehaviour {
    pub node: Count,
    /// Its place in [`SavedGame::scripts`].
    pub script: Count,
    /// Whether it has yet to take part in a phase.
    #[serde(skip_serializing_if = "is_default")]
    pub arriving: bool,
    /// Whether it has yet to get Ready.
    #[serde(skip_serializing_if = "is_default")]
    pub unready: bool,
    /// Whether its script is past Ready, and the engine-side script has yet to hear of that.
    #[serde(skip_serializing_if = "is_default")]
    pub owes_ready: bool,
    /// Whether its routines have yet to have their first Update.
    #[serde(skip_serializing_if = "is_default")]
    pub starting: bool,
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub variables: Map<String, Json>,
    /// The exports that have the script's default, and follow it as they do in a live edit.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub defaults: Vec<String>,
    /// The variables that were set from outside and that the script does not mention.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub extras: Map<String, Json>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unsaved: Vec<String>,
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub parts: Map<String, Json>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedScript {
    /// It is only compared, and never loaded.
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub counts: BTreeMap<String, Count>,
    /// By variable, the kind of its constant first value.
    #[serde(default, skip_serializing_if = "is_default")]
    pub kinds: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedInput {
    pub action: String,
    pub strength: f32,
    pub waiting: [Count; 2],
}

/// A whole game. One that has been read is sound in its structure: every number leads to a node, and parents come first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SavedGame {
    format: String,
    version: Count,
    /// The current scene's root.
    #[serde(default)]
    pub scene: Option<Count>,
    /// In tree order.
    pub nodes: Vec<SavedNode>,
    /// What the engine keeps apart from nodes, such as the pause.
    pub world: Map<String, Json>,
    /// In the order in which they first awoke.
    pub(super) scripts: Vec<SavedScript>,
    /// In the order in which they awoke. A [`WrittenGame`] has them apart.
    #[serde(skip_serializing)]
    pub(crate) behaviours: Vec<SavedBehaviour>,
    pub(super) globals: Map<String, Json>,
    #[serde(default)]
    pub(super) unsaved: Vec<String>,
    #[serde(default)]
    pub(super) shared: Json,
    pub(super) clock: Json,
    pub(super) random: String,
    /// The slot that `Save.Read` or `Save.Write` used last.
    #[serde(default)]
    pub(super) slot: Option<String>,
    /// The slots that globals name and that had been read or written.
    #[serde(default)]
    pub(super) named_slots: BTreeSet<String>,
    /// Each node that a camera follows, with the behaviour that asked for it.
    #[serde(default)]
    pub(super) followers: Vec<(Count, Count)>,
    #[serde(default)]
    pub(super) input: Vec<SavedInput>,
}

impl SavedGame {
    pub(super) fn empty() -> Self {
        Self { format: FORMAT.to_owned(), version: Count(VERSION), ..Self::default() }
    }

    /// Reads the text of a slot.
    pub fn parse(text: &str) -> Result<Self, StateError> {
        let text = text.trim_start_matches('\u{feff}');
        match serde_json::from_str::<Self>(text) {
            Ok(saved) => saved.checked(),
            // A newer version need not have this structure.
            Err(error) => {
                serde_json::from_str(text).map_or(Ok(()), |json| check_format(&json))?;
                damaged(shortened(error))
            }
        }
    }

    /// Undoes [`WrittenGame::to_json`].
    pub fn from_json(json: &Json) -> Result<Self, StateError> {
        check_format(json)?;
        Self::deserialize(json).or_else(|error| damaged(shortened(error)))?.checked()
    }

    /// Whether the tree is shallow enough to be loaded.
    pub fn is_shallow(&self) -> bool {
        let mut depths: Vec<u32> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            depths
                .push(node.parent.and_then(|parent| depths.get(parent.index())).map_or(1, |depth| depth + 1));
        }
        depths.iter().all(|depth| *depth <= DEEPEST_TREE)
    }

    fn checked(self) -> Decoded<Self> {
        check_format(&serde_json::json!({"format": self.format, "version": self.version}))?;
        let node = |number: Count| self.nodes.get(number.index());
        let mut parts = rustc_hash::FxHashSet::default();
        for (number, own) in self.nodes.iter().enumerate() {
            if own.parent.is_some_and(|parent| parent.index() >= number) {
                return damaged(format!("node {number} comes before its parent"));
            }
            if own.autoload && (own.parent.is_some() || own.of.is_some() || !parts.insert((None, &own.name)))
            {
                return damaged(format!("node {number} cannot be an autoload"));
            }
            let Some(of) = own.of else { continue };
            if !node(of)
                .is_some_and(|root| root.of.is_none() && !root.scene.is_empty() && root.part != own.part)
                || !own.scene.is_empty()
                || own.part.is_empty()
                || !parts.insert((Some(of.0), &own.part))
            {
                return damaged(format!("node {number} is no part of a scene"));
            }
        }
        if !self.is_shallow() {
            return damaged(format!("its nodes are nested more than {DEEPEST_TREE} deep"));
        }
        let is_scene = |root: &SavedNode| root.parent.is_none() && !root.autoload;
        if self.scene.is_some_and(|scene| !node(scene).is_some_and(is_scene)) {
            return damaged("its current scene is no child of the root");
        }
        let mut has_behaviour = vec![false; self.nodes.len()];
        for behaviour in &self.behaviours {
            if has_behaviour.get_mut(behaviour.node.index()).is_none_or(|has| std::mem::replace(has, true))
                || behaviour.script.index() >= self.scripts.len()
            {
                return damaged("a behaviour has no node or no script of its own");
            }
        }
        if !self.input.iter().all(|input| (0.0..=1.0).contains(&input.strength)) {
            return damaged("a simulated input is out of range");
        }
        Ok(self)
    }
}

/// A game that has just been saved. Its behaviours are text already: as trees of values, thousands of them would
/// take many times the memory, and a good part of the time.
pub struct WrittenGame {
    /// All but the behaviours.
    pub head: SavedGame,
    /// With commas between them.
    pub(super) behaviours: Vec<u8>,
}

impl WrittenGame {
    /// As the text of a slot.
    pub fn to_text(&self) -> String {
        let mut text = serde_json::to_vec(&self.head).unwrap_or_default();
        text.pop();
        for piece in [&br#","behaviours":["#[..], &self.behaviours, b"]}"] {
            text.extend_from_slice(piece);
        }
        String::from_utf8(text).unwrap_or_default()
    }

    /// As a tree of values.
    pub fn to_json(&self) -> Json {
        serde_json::from_str(&self.to_text()).unwrap_or_default()
    }
}

impl SavedBehaviour {
    /// Adds it to the behaviours of a [`WrittenGame`].
    pub(super) fn write_to(&self, behaviours: &mut Vec<u8>) {
        if !behaviours.is_empty() {
            behaviours.push(b',');
        }
        serde_json::to_writer(behaviours, self).expect("its keys are strings, and memory takes any text");
    }
}

fn check_format(json: &Json) -> Decoded<()> {
    if json["format"] == "luny.slot" {
        return damaged("it holds only globals, which Save.Read reads");
    }
    check_header(json, FORMAT)
}

/// The parser quotes what it found, which may be long.
fn shortened(error: serde_json::Error) -> String {
    error.to_string().chars().take(200).collect()
}
