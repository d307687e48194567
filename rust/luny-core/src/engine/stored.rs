use crate::Value;

/// One of the engine's own values, taken apart as far as a save needs to see the objects in it.
#[derive(Clone, Debug)]
pub enum Stored {
    /// A value that Luny has a type for, or an object that is in memory.
    Value(Value),
    /// An integer that must not come back as a float.
    Integer(i64),
    /// Data with no object in it, in the engine's own encoding.
    Data(String),
    /// The path of one of the project's resources.
    Resource(String),
    /// An array that holds objects, or is typed to.
    Array {
        /// The engine's name for the type of its items, if it has one.
        of: Option<String>,
        /// Its items.
        items: Vec<Stored>,
    },
    /// A dictionary that holds objects, or is typed to.
    Dictionary {
        /// The engine's name for the type of its keys, if it has one.
        keys: Option<String>,
        /// The same for its values.
        values: Option<String>,
        /// Each key with its value, in order.
        entries: Vec<(Stored, Stored)>,
    },
}
