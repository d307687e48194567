//! What the engine's side tells of the project's files. Files are named by their full paths.

use luny_script::{Need, Role};

/// A scene, or a resource, which has no nodes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SceneFile {
    /// The nodes that it adds or changes, each after its parent.
    pub nodes: Vec<SceneNode>,
    /// Whether it is meant to be started by itself, as a test is.
    pub is_started: bool,
    /// The scenes and scripts that its properties hold, for code to do anything with.
    pub held: Vec<String>,
    /// The strings that its connections and animations pass on, and the methods and properties that they name.
    pub strings: Vec<String>,
    /// For a resource that is a set of clips, their names.
    pub clips: Option<Vec<String>>,
}

/// A node as one scene writes it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SceneNode {
    /// Its name.
    pub name: String,
    /// The path of its parent from the root, which is `.`. The root has none.
    pub parent: Option<String>,
    /// Its class, if this scene makes it.
    pub class: Option<String>,
    /// The scene that it is an instance of, or that the root inherits.
    pub instance: Option<String>,
    /// Whether it may have any member and any child.
    pub is_opaque: bool,
    /// Whether `%` finds it.
    pub is_unique: bool,
    /// The groups that it joins.
    pub groups: Vec<String>,
    /// Its own script, in any language. An empty path takes an inherited one away.
    pub script: Option<String>,
    /// The script that it runs for its parent.
    pub behaviour: Option<String>,
    /// The stored properties that may be a script's variables.
    pub overrides: Vec<Override>,
    /// The sets of clips that it is given. `None` unless this scene shows it to be a player.
    pub clips: Option<Vec<Clips>>,
    /// The pattern through which it hears input.
    pub input_pattern: Option<String>,
}

/// A value that a scene stores for a node.
#[derive(Clone, Debug, PartialEq)]
pub struct Override {
    /// The name of the variable.
    pub name: String,
    /// Whether it is for the script that the node runs for its parent, and not for its own.
    pub is_of_behaviour: bool,
    /// The value, if it is a string.
    pub text: Option<String>,
    /// Its line in the scene's file, from 1.
    pub line: u32,
}

/// A set of clips.
#[derive(Clone, Debug, PartialEq)]
pub enum Clips {
    /// These.
    Named(Vec<String>),
    /// Those of a resource, each after a prefix.
    InFile {
        /// The resource.
        path: String,
        /// What comes before each name.
        prefix: String,
    },
}

/// A script in another language, or a file that could not be read as what it is.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct OtherScript {
    /// The class that it defines.
    pub class_name: Option<String>,
    /// The class or the file that it extends.
    pub base: Option<String>,
    /// The members of its objects.
    pub members: Vec<String>,
    /// Those of them that are signals.
    pub signals: Vec<String>,
    /// Whether its objects may have any other member too.
    pub is_open: bool,
    /// The names that its inner classes declare.
    pub inner_members: Vec<String>,
    /// The names by which it may reach another object's members.
    pub words: Vec<String>,
    /// Its strings. Where one is part of a computed string, [`WILDCARD`](super::WILDCARD) stands for the rest.
    pub strings: Vec<String>,
    /// What it does with names beyond those, each written in the same way.
    pub uses: Vec<OtherUse>,
}

/// One thing that a script in another language does with a name.
#[derive(Clone, Debug, PartialEq)]
pub struct OtherUse {
    /// What it does.
    pub role: Role,
    /// The name, which may be partial.
    pub name: String,
    /// The line, from 1.
    pub line: u32,
}

/// What holds for the whole project.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    /// The scene that the game starts with.
    pub main_scene: Option<String>,
    /// The name and the scene or script of each autoload.
    pub autoloads: Vec<(String, String)>,
    /// The groups that the project declares.
    pub groups: Vec<String>,
    /// The actions of the input map.
    pub input_actions: Vec<String>,
    /// The classes that meet each need of a script.
    pub requirements: Vec<Requirement>,
    /// Whether the game has compiled code that knows Luny. That may supply any name.
    pub has_native_code: bool,
}

/// The classes of host that meet a need.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Requirement {
    /// The need.
    pub need: Need,
    /// The host must be of one of these.
    pub classes: &'static [&'static str],
    /// The same in words: "an area or a body".
    pub description: &'static str,
}
