//! What tools can know about a script without running it.

use crate::{Literal, Span};

/// The names that a script declares and what it asks of its project and its host.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Outline {
    /// The variables that show in the inspector, in source order.
    pub exports: Vec<Export>,
    /// Every variable of an instance.
    pub variables: Vec<String>,
    /// The globals it mentions.
    pub globals: Vec<String>,
    /// Its timers, coroutines and behaviour trees.
    pub routines: Vec<String>,
    /// Its state machines.
    pub machines: Vec<String>,
    /// The states of all its machines.
    pub states: Vec<String>,
    /// Its tests.
    pub tests: Vec<String>,
    /// The input actions it reads.
    pub inputs: Vec<InputUse>,
    /// The scenes and sounds that it names by a constant string.
    pub assets: Vec<Asset>,
    /// What its host must be or have, each with the first block that needs it.
    pub needs: Vec<(Need, Span)>,
}

/// A variable that shows in the inspector.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Export {
    /// The variable's name.
    pub name: String,
    /// Its value unless it is overridden. Null for a typed slot.
    pub default: Literal,
    /// What it holds, if it is a typed slot.
    pub slot: Option<SlotType>,
    /// The ends of its slider.
    pub range: Option<(f64, f64)>,
}

/// What a typed inspector slot holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlotType {
    /// A packed scene.
    Scene,
    /// A node of the same scene.
    Node,
    /// Any resource.
    Resource,
}

/// An input name that a script reads.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct InputUse {
    /// The name in the script.
    pub name: String,
    /// The actions that `Input.Define` gave it. Empty if the input map is asked for the name.
    pub actions: Vec<String>,
    /// Whether the behaviour's device and pattern apply.
    pub is_renamed: bool,
    /// Its first use.
    pub span: Span,
}

/// A file or node that a script names.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Asset {
    /// What it is.
    pub kind: AssetKind,
    /// A path, or a name with or without its extension.
    pub name: String,
    /// Where the script names it.
    pub span: Span,
}

/// What an [`Asset`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AssetKind {
    /// A scene.
    Scene,
    /// A sound file, or a player node of that name.
    Sound,
}

/// What a script needs its host to be or have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// A node with a position.
    Transform,
    /// A character or rigid body.
    Body,
    /// A character body.
    CharacterBody,
    /// A collision object with a shape.
    CollisionShape,
}
