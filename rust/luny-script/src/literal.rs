use std::fmt;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use luny_core::{Color, Value};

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
}

impl Literal {
    /// The same as a run-time value.
    pub fn to_value(&self) -> Value {
        match self {
            Self::Null => Value::Null,
            Self::Bool(value) => (*value).into(),
            Self::Number(value) => (*value).into(),
            Self::Vector2(value) => (*value).into(),
            Self::Vector3(value) => (*value).into(),
            Self::Color(value) => (*value).into(),
            Self::Text(text) => text.as_ref().into(),
            Self::List(items) => items.iter().map(Self::to_value).collect::<Vec<_>>().into(),
        }
    }

    /// The same as `value`, unless that belongs to the engine.
    pub fn of(value: &Value) -> Option<Self> {
        Some(match value {
            Value::Null => Self::Null,
            Value::Bool(value) => Self::Bool(*value),
            Value::Number(value) => Self::Number(*value),
            Value::Vector2(value) => Self::Vector2(*value),
            Value::Vector3(value) => Self::Vector3(*value),
            Value::Color(value) => Self::Color(*value),
            Value::Text(text) => Self::Text(text.as_str().into()),
            Value::List(items) => Self::List(items.iter().map(Self::of).collect::<Option<_>>()?),
            Value::Object(_) | Value::Foreign(_) => return None,
        })
    }
}

impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_value().fmt(f)
    }
}
