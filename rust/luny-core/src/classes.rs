//! What a build knows of the engine's own names. A type goes by the engine's name for it: `float`, `Vector2`, `Node2D`.

/// The type of what may be anything.
pub const ANY: &str = "Variant";

/// One parameter of a [`Signature`].
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    /// Its name.
    pub name: String,
    /// Its type. An enum is an `int`, and a typed array an `Array`.
    pub type_name: String,
}

/// What a function, a method or a constructor takes and gives.
#[derive(Clone, Debug, PartialEq)]
pub struct Signature {
    /// Its parameters.
    pub parameters: Vec<Parameter>,
    /// How many of them have no default.
    pub required: usize,
    /// Whether any number of further arguments may follow.
    pub takes_more: bool,
    /// The type of its result, or `void`.
    pub result: String,
    /// Whether it changes nothing and runs none of the game's code.
    pub is_const: bool,
    /// Whether it is called on the type, and not on a value.
    pub is_static: bool,
}

impl Member {
    /// A method whose arguments are checked when it is called.
    pub fn unchecked_method(result: &str, is_static: bool) -> Self {
        let (parameters, result) = (Vec::new(), result.to_owned());
        Self::Method(Signature {
            parameters,
            required: 0,
            takes_more: true,
            result,
            is_const: false,
            is_static,
        })
    }
}

/// What a name means with nothing before it.
#[derive(Clone, Debug, PartialEq)]
pub enum Global {
    /// A function such as `atan2`.
    Function(Signature),
    /// A number such as `PI` or `KEY_A`.
    Constant(f64),
    /// A built-in type such as `Rect2`, with its constructors.
    Type(Vec<Signature>),
    /// A class of the engine or of the project.
    Class,
    /// An enum such as `Key`, whose constants are also global.
    Enum,
    /// A singleton or an autoload.
    Singleton {
        /// Its class, as far as that is known.
        class: String,
    },
}

/// What a name means after a type, a class or one of their values.
#[derive(Clone, Debug, PartialEq)]
pub enum Member {
    /// A property of this type.
    Property(String),
    /// A method.
    Method(Signature),
    /// A signal.
    Signal,
    /// A constant of this type, with its value if that is a number.
    Constant(String, Option<f64>),
    /// An enum, whose constants are also the class's own.
    Enum,
}

/// The engine's and the project's types, classes, functions and constants. A build asks it on any thread.
pub trait ClassDatabase {
    /// What `name` means by itself.
    fn global(&self, name: &str) -> Option<Global>;

    /// The member `name` of a type or a class, or of a class that it extends.
    fn member(&self, owner: &str, name: &str) -> Option<Member>;

    /// Whether any of the engine's types or classes has a member `name`.
    fn is_member_name(&self, name: &str) -> bool;

    /// The class that `class` extends.
    fn base(&self, class: &str) -> Option<String>;

    /// Whether [`member`](Self::member) knows all that a type or class declares. It may not for a project's script.
    fn is_complete(&self, owner: &str) -> bool;

    /// Whether the engine takes a value of the built-in type `from` where it wants the built-in type `to`.
    fn converts(&self, from: &str, to: &str) -> bool;

    /// Every member of `owner`, or with `None` every global name.
    fn names(&self, owner: Option<&str>) -> Vec<String>;
}
