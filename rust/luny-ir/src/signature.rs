//! What the compiler knows of an operation without running it.

use std::fmt;

use luny_core::Value;

/// The most that running a block can do. Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effects {
    /// Its result depends on its arguments alone.
    None,
    /// It reads the game or the engine, and changes nothing that a script can see.
    Reads,
    /// It changes the engine or draws a random number. It sets no variable, controls no routine, and runs no
    /// handler and none of the game's own code.
    Writes,
    /// It may run handlers or the game's own code, which can do anything.
    Any,
}

/// The type of a value, as far as the text shows it. A variable can be set from outside, so it holds `Any`.
///
/// A block that has nothing to give, or gives a warning, gives null in place of its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the others are the variants of `Value`")]
pub enum Type {
    Any,
    Null,
    Bool,
    Number,
    /// A Vector2 or a Vector3.
    Vector,
    Color,
    Object,
    Text,
    List,
    Map,
}

impl Type {
    /// The type of `value`.
    pub fn of(value: &Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(_) => Self::Bool,
            Value::Number(_) => Self::Number,
            Value::Vector2(_) | Value::Vector3(_) => Self::Vector,
            Value::Color(_) => Self::Color,
            Value::Object(_) => Self::Object,
            Value::Text(_) => Self::Text,
            Value::List(_) => Self::List,
            Value::Map(_) => Self::Map,
            Value::Foreign(_) => Self::Any,
        }
    }

    /// The type of what may be either.
    pub fn or(self, other: Self) -> Self {
        if self == other { self } else { Self::Any }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// What a native takes, gives and does.
#[derive(Clone, Copy, Debug)]
pub struct Signature {
    /// The block that it belongs to, such as `Math.Sin`.
    pub name: &'static str,
    /// The types that it reads its arguments as. Any further arguments are of any type.
    pub parameters: &'static [Type],
    /// The type of its result. `None` for an action.
    pub result: Option<Type>,
    /// The most that it can do.
    pub effects: Effects,
}
