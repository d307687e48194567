use std::fmt;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use luny_core::{Color, Map, Value};
use luny_ir::limits;

/// A value that is known when the script is built. Unlike a [`Value`], it may cross threads.
#[derive(Clone, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "the variants are those of `Value`")]
pub enum Literal {
    #[default]
    Null,
    Bool(bool),
    Number(f64),
    Vector2(Vec2),
    Vector3(Vec3),
    Color(Color),
    Text(Arc<str>),
    List(Arc<[Literal]>),
    Map(Arc<[(Literal, Literal)]>),
}

impl Literal {
    /// The same as a run-time value. A list or map is read-only.
    pub fn to_value(&self) -> Value {
        match self {
            Self::Null => Value::Null,
            Self::Bool(value) => (*value).into(),
            Self::Number(value) => (*value).into(),
            Self::Vector2(value) => (*value).into(),
            Self::Vector3(value) => (*value).into(),
            Self::Color(value) => (*value).into(),
            Self::Text(text) => text.as_ref().into(),
            Self::List(items) => Value::List(items.iter().map(Self::to_value).collect()).into_constant(),
            Self::Map(entries) => {
                let map = Map::with_capacity(entries.len());
                for (key, value) in entries.iter() {
                    if let Err(error) = map.insert(&key.to_value(), value.to_value()) {
                        tracing::error!("an entry of a constant map is left out, because {error}");
                    }
                }
                Value::Map(map).into_constant()
            }
        }
    }

    /// The same as `value`, unless that belongs to the engine or would grow past the limit when written out.
    pub fn of(value: &Value) -> Option<Self> {
        Self::tree_of(Some(value).filter(|value| value.repeated_items() <= limits::BLOCKS as usize)?)
    }

    fn tree_of(value: &Value) -> Option<Self> {
        Some(match value {
            Value::Null => Self::Null,
            Value::Bool(value) => Self::Bool(*value),
            Value::Number(value) => Self::Number(*value),
            Value::Vector2(value) => Self::Vector2(*value),
            Value::Vector3(value) => Self::Vector3(*value),
            Value::Color(value) => Self::Color(*value),
            Value::Text(text) => Self::Text(text.as_str().into()),
            Value::List(items) => Self::List(items.items().iter().map(Self::tree_of).collect::<Option<_>>()?),
            Value::Map(map) => {
                let entry = |(key, value): &(Value, Value)| Self::tree_of(key).zip(Self::tree_of(value));
                Self::Map(map.entries().iter().map(entry).collect::<Option<_>>()?)
            }
            Value::Object(_) | Value::Foreign(_) => return None,
        })
    }
}

impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_value().fmt(f)
    }
}
