//! What tools can know about a script without running it.

use luny_ir::Span;

use super::{Flow, Holder, Literal, Origin, Role, Use};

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
    /// The first value of each variable whose first value is a constant.
    pub first_values: Vec<(String, Literal)>,
    /// Its functions.
    pub functions: Vec<Prototype>,
    /// The variables and results that are declared as `int`.
    pub integers: Vec<Holder>,
    /// The signals that it defines at the top level.
    pub signals: Vec<Prototype>,
    /// The class that it `extends`, and where it says so.
    pub host_class: Option<(String, Span)>,
    /// Its `class_name`.
    pub class_name: Option<String>,
    /// Its tests.
    pub tests: Vec<String>,
    /// The input actions it reads.
    pub inputs: Vec<InputUse>,
    /// The scenes and sounds that it names by a constant string.
    pub assets: Vec<Asset>,
    /// What its host must be or have, each with the first block that needs it.
    pub needs: Vec<(Need, Span)>,
    /// The names that it shares with other scripts and with scenes.
    pub uses: Vec<Use>,
    /// What it puts into its variables, locals and results.
    pub flows: Vec<Flow>,
}

impl Outline {
    /// The variables that are declared as `int`, and the `Whole()` exports.
    pub fn whole_variables(&self) -> impl Iterator<Item = &str> {
        let declared = self
            .integers
            .iter()
            .filter_map(|it| if let Holder::Variable(name) = it { Some(&**name) } else { None });
        declared
            .chain(self.exports.iter().filter(|export| export.is_whole).map(|export| export.name.as_str()))
    }

    /// Whether running it is likely to touch its host.
    pub(crate) fn uses_host(&self) -> bool {
        !self.needs.is_empty()
            || self.host_class.is_some()
            || self.uses.iter().any(|used| matches!(used.role, Role::Member(_, Origin::Host)))
    }

    /// The variables of all these, unless there is no outline or one of them has `name`.
    pub fn variables_besides<'a>(
        outlines: impl Iterator<Item = &'a Self> + Clone,
        name: &str,
    ) -> Option<Vec<String>> {
        outlines.clone().next()?;
        let variables = outlines.flat_map(|outline| &outline.variables);
        variables.clone().all(|variable| variable != name).then(|| variables.cloned().collect())
    }
}

/// How a function is called, or what a signal carries.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prototype {
    /// Its name.
    pub name: String,
    /// The names of its parameters.
    pub parameters: Vec<String>,
    /// How many of those have no default.
    pub required: usize,
    /// Where it is defined.
    pub span: Span,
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
    /// The class that its slot is narrowed to.
    pub class: Option<String>,
    /// Whether its number, or the whole numbers in its list or map, are integers to the engine.
    pub is_whole: bool,
    /// The values that the inspector offers. Empty if it takes any.
    pub choices: Vec<Literal>,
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
    /// Any resource, by its path.
    Resource,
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
