//! Reads Godot's text scenes, resources and GDScript into the facts of [`luny_lang::project`].
//!
//! Godot's own loader would also load every texture, run static initialisers, and keep no line numbers.
#![forbid(unsafe_code)]

mod arguments;
mod clips;
mod code;
mod resources;
mod scene;
pub mod text;
mod tokens;

pub use code::{read_code, read_damaged};
use luny_lang::project::Requirement;
use luny_script::Need;
pub use scene::{BuiltIn, Contents, read_scene, read_sections};

/// What reading a file asks of its project.
pub trait Files {
    /// The path of the file that is named by an id, by a path, or by both. `None` if there is none.
    fn locate(&self, id: Option<&str>, path: &str) -> Option<String>;

    /// Whether the engine has a class of this name.
    fn has_class(&self, name: &str) -> bool;
}

/// The classes of host that meet each need.
pub const REQUIREMENTS: &[Requirement] = &[
    Requirement {
        need: Need::Transform,
        classes: &["Node2D", "Node3D", "Control"],
        description: "a Node2D, Node3D or Control",
    },
    Requirement {
        need: Need::Body,
        classes: &["CharacterBody2D", "CharacterBody3D", "RigidBody2D", "RigidBody3D"],
        description: "a character body or rigid body",
    },
    Requirement {
        need: Need::CharacterBody,
        classes: &["CharacterBody2D", "CharacterBody3D"],
        description: "a CharacterBody2D or CharacterBody3D",
    },
    Requirement {
        need: Need::CollisionShape,
        classes: &["CollisionObject2D", "CollisionObject3D"],
        description: "an area or a body",
    },
];
