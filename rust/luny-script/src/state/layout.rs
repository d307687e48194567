//! Where an instance keeps what, and the names that saved state and live edits know it by.

use std::cell::RefCell;
use std::rc::Rc;

use luny_core::{Text, Value};
use luny_ir::Span;
use rustc_hash::FxHashMap;

use super::{Field, Global, Packed, Slot, Steps};

/// A named piece of running state, such as one timer. Saved state and live edits match parts by name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PartId(pub(crate) usize);

pub(crate) struct SavedField {
    pub name: String,
    pub field: Field,
    /// For a field that is an index or a flag, the number of values it can have.
    pub choices: Option<u32>,
    /// Whether only a whole game keeps it, and no snapshot of one behaviour.
    pub is_of_game: bool,
}

#[derive(Default)]
pub(crate) struct Part {
    pub key: String,
    /// The labels of its tasks. A position in a tree means nothing in a tree of another shape.
    pub shape: String,
    pub fields: Vec<SavedField>,
    pub slots: Vec<(String, Slot)>,
    /// What the script calls the slots that hold its loops' items. They are saved under other names.
    pub loop_items: Vec<(String, Slot)>,
}

#[derive(Default)]
pub(crate) struct Layout {
    pub first_words: Vec<u64>,
    pub parts: Vec<Part>,
    by_key: FxHashMap<String, PartId>,
    /// A number for each name of a field or slot. Thousands of parts share a few.
    names: FxHashMap<String, usize>,
    /// By the numbers of a part and a name.
    uses: FxHashMap<(usize, usize), u32>,
}

impl Layout {
    pub fn new() -> Self {
        let mut layout = Self::default();
        let host = layout.slot();
        debug_assert_eq!(host.0, Slot::HOST.0);
        layout.open("handlers");
        layout
    }

    pub fn open(&mut self, key: &str) -> PartId {
        *self.by_key.entry(key.to_owned()).or_insert_with(|| {
            self.parts.push(Part { key: key.to_owned(), ..Part::default() });
            PartId(self.parts.len() - 1)
        })
    }

    /// `name`, with a number after it if the part has had that before.
    pub fn unique(&mut self, part: PartId, name: &str) -> String {
        let number = self.names.get(name).copied().unwrap_or_else(|| {
            self.names.insert(name.to_owned(), self.names.len());
            self.names.len() - 1
        });
        match *self.uses.entry((part.0, number)).and_modify(|uses| *uses += 1).or_insert(1) {
            1 => name.to_owned(),
            uses => format!("{name} {uses}"),
        }
    }

    /// The part that continues one with this key and shape.
    pub fn matching(&self, key: &str, shape: &str) -> Option<&Part> {
        self.by_key.get(key).map(|id| &self.parts[id.0]).filter(|part| part.shape == shape)
    }

    pub fn field(&mut self, first: f64) -> Field {
        self.first_words.push(first.to_bits());
        Field(self.first_words.len() as u32 - 1)
    }

    pub fn slot(&mut self) -> Slot {
        self.first_words.extend([Packed::NULL, 0, 0]);
        Slot((self.first_words.len() - Packed::WORDS) as u32)
    }

    /// The number that a field starts with.
    pub fn first(&self, field: Field) -> f64 {
        f64::from_bits(self.first_words[field.0 as usize])
    }
}

pub(crate) struct VariableInfo {
    pub name: Text,
    pub slot: Slot,
    /// Its first value, if the build knows it.
    pub first: Option<Value>,
    pub is_constant: bool,
    pub is_exported: bool,
    /// Computes its first value, if the build does not know it.
    pub initialiser: Option<Rc<Steps>>,
    /// The variables that the initialiser reads, as indices of [`Variables::all`].
    pub inputs: Vec<usize>,
    pub is_defined: bool,
    pub defined_at: Option<Span>,
    pub writes: Vec<Span>,
    pub first_read: Option<Span>,
}

/// Saved games hold these words.
fn kind_of(value: &Value) -> Option<&'static str> {
    Some(match value {
        Value::Bool(_) => "bool",
        Value::Number(_) => "number",
        Value::Text(_) => "string",
        Value::Vector2(_) => "vector2",
        Value::Vector3(_) => "vector3",
        Value::Color(_) => "color",
        Value::List(_) => "list",
        Value::Map(_) => "map",
        Value::Null | Value::Object(_) | Value::Foreign(_) => return None,
    })
}

impl VariableInfo {
    /// The kind of its constant first value, unless that is null.
    pub fn kind(&self) -> Option<&'static str> {
        kind_of(self.first.as_ref()?)
    }

    /// Whether its first value was of another kind in an earlier script, and `value` is not of the new one.
    pub fn is_retyped(&self, earlier: Option<&str>, value: &Value) -> bool {
        earlier.zip(self.kind()).is_some_and(|(old, new)| old != new && kind_of(value) != Some(new))
    }

    /// Its constant first value, for one instance to keep.
    #[inline]
    pub fn new_first(&self) -> Option<Value> {
        let first = self.first.as_ref()?;
        Some(if first.is_collection() && !self.is_constant { first.unfolded_copy() } else { first.clone() })
    }

    pub fn new(name: Text, slot: Slot) -> Self {
        Self {
            name,
            slot,
            first: None,
            is_constant: false,
            is_exported: false,
            initialiser: None,
            inputs: Vec::new(),
            is_defined: false,
            defined_at: None,
            writes: Vec::new(),
            first_read: None,
        }
    }
}

/// A `GVar.Define` in a script.
pub(crate) struct GlobalDefinition {
    pub global: Rc<Global>,
    /// Its first value, if the build knows it.
    pub first: Option<Value>,
    /// Gives the global that first value if it is unset.
    pub initialiser: Rc<Steps>,
    /// Whether this script says `PerScene`.
    pub is_per_scene: bool,
}

#[derive(Default)]
pub(crate) struct Variables {
    pub all: Vec<VariableInfo>,
    pub by_name: FxHashMap<Text, usize>,
    pub global_definitions: Vec<GlobalDefinition>,
    /// The variable of each read that has been linked, in order.
    pub reads: Vec<usize>,
    /// Names that look like variables and are not, each with its place until a write to it has been warned about.
    pub named_values: RefCell<FxHashMap<String, Option<Span>>>,
}

impl Variables {
    pub fn get(&self, name: &str) -> Option<&VariableInfo> {
        self.by_name.get(name).map(|index| &self.all[*index])
    }

    pub fn definition_of(&self, global: &Rc<Global>) -> Option<&GlobalDefinition> {
        self.global_definitions.iter().find(|definition| Rc::ptr_eq(&definition.global, global))
    }
}
