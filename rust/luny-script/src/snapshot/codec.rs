//! Values as JSON that comes back exactly, also through a writer that rounds numbers.

use glam::{Vec2, Vec3};
use luny_core::engine::Engine;
use luny_core::{Color, ObjectId, Value};
use serde_json::{Value as Json, json};

use super::{Decoded, damaged};
use crate::limits;
use crate::run::arithmetic;

/// Godot's `JSON.stringify` keeps about fourteen digits, so a longer number travels as a string.
pub fn encode_number(number: f64) -> Json {
    let is_short = number.abs() < 1e7 && (number * 1e6).round() / 1e6 == number;
    if is_short || number.fract() == 0.0 && number.abs() < 1e14 {
        json!(number)
    } else {
        json!(format!("{number:?}"))
    }
}

pub fn decode_number(json: &Json) -> Decoded<f64> {
    json.as_f64()
        .or_else(|| json.as_str()?.parse().ok())
        .map_or_else(|| damaged("a number is missing or is not one"), Ok)
}

pub struct Codec<'a> {
    pub engine: &'a dyn Engine,
    /// The host and the nodes below it are written relative to it, so that state fits another instance.
    pub host: Option<ObjectId>,
}

impl Codec<'_> {
    /// `None` for what cannot be stored, such as a resource.
    pub fn encode(&self, value: &Value) -> Option<Json> {
        let components = |parts: &[f32]| {
            parts
                .iter()
                .map(|part| encode_number(part.to_string().parse().unwrap_or_default()))
                .collect::<Vec<_>>()
        };
        Some(match value {
            Value::Null => Json::Null,
            Value::Bool(holds) => json!(holds),
            Value::Number(number) => match encode_number(*number) {
                Json::String(digits) => json!({"number": digits}),
                short => short,
            },
            Value::Text(text) => json!(text.as_str()),
            Value::Vector2(vector) => json!({"vector2": components(&vector.to_array())}),
            Value::Vector3(vector) => json!({"vector3": components(&vector.to_array())}),
            Value::Color(color) => json!({"color": components(&color.0)}),
            Value::List(items) => items.iter().map(|item| self.encode(item).unwrap_or_default()).collect(),
            Value::Object(node) => self.path(*node).map_or(Json::Null, |path| json!({"node": path})),
            Value::Foreign(value) => json!({"engine": value.encode()?}),
        })
    }

    fn path(&self, node: ObjectId) -> Option<String> {
        let relative = self.host.and_then(|host| self.engine.path_between(host, node));
        relative.filter(|path| !path.starts_with("..")).or_else(|| self.engine.path(node))
    }

    pub fn decode(&self, json: &Json) -> Decoded<Value> {
        self.decode_at(json, 0)
    }

    fn decode_at(&self, json: &Json, depth: u32) -> Decoded<Value> {
        Ok(match json {
            Json::Null => Value::Null,
            Json::Bool(holds) => (*holds).into(),
            Json::Number(_) => decode_number(json)?.into(),
            Json::String(text) if text.len() > limits::STRING_BYTES => {
                return damaged("a string is longer than 1 MiB");
            }
            Json::String(text) => text.as_str().into(),
            Json::Array(_) if depth >= limits::NESTING => return damaged("lists are nested deeper than 128"),
            Json::Array(items) => {
                let items =
                    items.iter().map(|item| self.decode_at(item, depth + 1)).collect::<Decoded<Vec<_>>>()?;
                if depth > 0 {
                    items.into()
                } else {
                    arithmetic::list(items).or_else(|_| damaged("a list has more than 100,000 items"))?
                }
            }
            Json::Object(tagged) => match tagged.iter().next().filter(|_| tagged.len() == 1) {
                Some((tag, content)) => self.decode_tagged(tag, content)?,
                None => return damaged("a value is a dictionary without exactly one key"),
            },
        })
    }

    fn decode_tagged(&self, tag: &str, content: &Json) -> Decoded<Value> {
        Ok(match (tag, content.as_str()) {
            ("number", _) => decode_number(content)?.into(),
            ("vector2", _) => Vec2::from_array(components(content)?).into(),
            ("vector3", _) => Vec3::from_array(components(content)?).into(),
            ("color", _) => Color(components(content)?).into(),
            ("node", Some(path)) => self.engine.node_at(self.host, &path.into()).into(),
            ("engine", Some(text)) => self.engine.decode(text).or_else(|error| damaged(error.to_string()))?,
            _ => {
                return damaged(format!(
                    "a value has the unknown type \"{}\"",
                    tag.chars().take(40).collect::<String>()
                ));
            }
        })
    }
}

fn components<const N: usize>(json: &Json) -> Decoded<[f32; N]> {
    let parts = json.as_array().into_iter().flatten().map(|part| Ok(decode_number(part)? as f32));
    parts
        .collect::<Decoded<Vec<f32>>>()?
        .try_into()
        .or_else(|_| damaged(format!("a vector or colour does not have {N} numbers")))
}
