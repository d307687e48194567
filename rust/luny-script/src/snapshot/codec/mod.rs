//! Values as JSON that comes back exactly, also through a writer that rounds numbers.

mod collections;
mod nodes;

use std::collections::BTreeMap;

use collections::{Omission, Reading, Writing};
use glam::{Vec2, Vec3};
use luny_core::engine::{Engine, EngineResult, Stored};
use luny_core::{Color, Function, ObjectId, Value};
use luny_ir::limits;
pub(super) use nodes::NodeTable;
use serde_json::{Map, Value as Json, json};

use super::{Decoded, StateError, damaged};
use crate::state::{Game, Reference, References};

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

pub fn encode_components(parts: &[f32]) -> Json {
    // The fewest digits that give the same 32-bit float.
    let shortest = |part: f32| zmij::Buffer::new().format(part).parse().unwrap_or_default();
    parts.iter().map(|part| encode_number(shortest(*part))).collect()
}

pub struct Codec<'a> {
    game: &'a Game,
    engine: &'a dyn Engine,
    /// The host and the nodes below it are written relative to it, so that state fits another instance.
    host: Option<ObjectId>,
    /// With these, an object that is not there keeps its path.
    references: Option<&'a References>,
    /// In a whole game, nodes are written as their numbers.
    pub nodes: Option<&'a NodeTable>,
    writing: Option<Writing<'a>>,
    reading: Option<Reading<'a>>,
}

impl<'a> Codec<'a> {
    pub fn for_host(game: &'a Game, host: Option<ObjectId>) -> Self {
        let engine = game.engine.as_ref();
        Self { game, engine, host, references: None, nodes: None, writing: None, reading: None }
    }

    pub fn for_globals(game: &'a Game) -> Self {
        Self { references: Some(&game.globals.references), ..Self::for_host(game, None) }
    }

    pub fn with_nodes(self, nodes: &'a NodeTable) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    pub fn is_for_game(&self) -> bool {
        self.nodes.is_some()
    }

    /// A slot can be read where the behaviour is not there, and could then not keep the function.
    fn keeps_functions(&self) -> bool {
        self.references.is_none() || self.is_for_game()
    }

    /// The error names the part that cannot be stored.
    pub fn encode(&self, value: &Value) -> EngineResult<Json> {
        Ok(match value {
            Value::Null => Json::Null,
            Value::Bool(holds) => json!(holds),
            Value::Number(number) => match encode_number(*number) {
                Json::String(digits) => json!({"number": digits}),
                short => short,
            },
            Value::Text(text) => json!(text.as_str()),
            Value::Vector2(vector) => Json::from_iter([("vector2", encode_components(&vector.to_array()))]),
            Value::Vector3(vector) => Json::from_iter([("vector3", encode_components(&vector.to_array()))]),
            Value::Color(color) => Json::from_iter([("color", encode_components(&color.0))]),
            Value::List(_) | Value::Map(_) => match self.encode_whole(value)? {
                (json, None) => json,
                (_, Some(part)) => return Err(part),
            },
            Value::Object(node) => self.encode_object(*node)?,
            Value::Foreign(foreign) => match Function::of(value).filter(|_| self.keeps_functions()) {
                Some(function) => self.encode_function(function)?,
                None => self.encode_stored(&self.engine.encode(foreign.as_ref())?)?,
            },
        })
    }

    /// Gives what can be stored, and for each name that is not whole, the part that cannot. In a list or map that part is
    /// null, and anywhere else its whole value is left out.
    pub fn encode_all(
        &self,
        values: impl IntoIterator<Item = (String, Value)>,
    ) -> (Map<String, Json>, BTreeMap<String, String>) {
        let (mut encoded, mut unsaved) = (Map::new(), BTreeMap::new());
        for (name, value) in values {
            let (json, omission) = match self.encode_whole(&value) {
                Ok((json, omission)) => {
                    (Some(json).filter(|_| omission.is_none() || value.is_collection()), omission)
                }
                Err(whole) => (None, Some(whole)),
            };
            unsaved.extend(omission.map(|part| (name.clone(), part.to_string())));
            encoded.extend(json.map(|json| (name, json)));
        }
        (encoded, unsaved)
    }

    fn encode_whole(&self, value: &Value) -> EngineResult<(Json, Omission)> {
        // Without a table, what is in it twice is written twice.
        if self.writing.is_none() {
            value.check_repeats()?;
        }
        let mut omission = None;
        Ok((self.encode_part(value, &mut omission), omission))
    }

    fn encode_part(&self, value: &Value, omission: &mut Omission) -> Json {
        if value.is_collection() {
            return self.encode_collection(value, omission);
        }
        self.encode(value).unwrap_or_else(|part| {
            omission.get_or_insert(part);
            Json::Null
        })
    }

    /// By its host, since a behaviour's own node may have a generated name.
    fn encode_function(&self, Function { behaviour, name }: &Function) -> EngineResult<Json> {
        let host = self.game.instance_at(*behaviour).and_then(|instance| instance.host.get());
        let host = host.map_or(Ok(Json::Null), |host| self.encode_object(host))?;
        Ok(tagged("function", [("name", name.as_str().into()), ("of", host)]))
    }

    fn encode_object(&self, node: ObjectId) -> EngineResult<Json> {
        if let Some(number) = self.nodes.and_then(|nodes| nodes.number_of(node)) {
            return Ok(json!({"node": number}));
        }
        let relative = self.host.and_then(|host| self.engine.path_between(host, node));
        if let Some(path) = relative.filter(|path| !path.starts_with("..")) {
            return Ok(json!({"node": path}));
        }
        let path = self.engine.saved_path(node);
        let reference = match self.references {
            Some(references) => references.to(node, path)?,
            None => path?.map(Reference::Node),
        };
        Ok(match reference {
            Some(Reference::Node(path)) => json!({"node": path}),
            Some(Reference::Resource(path)) => json!({"resource": path}),
            None => Json::Null,
        })
    }

    pub fn encode_stored(&self, stored: &Stored) -> EngineResult<Json> {
        Ok(match stored {
            Stored::Value(value) => self.encode(value)?,
            Stored::Integer(number) => json!({"integer": number.to_string()}),
            Stored::Data(text) => json!({"engine": text}),
            Stored::Resource(path) => json!({"resource": path}),
            Stored::Array { of, items } => {
                let items: Json =
                    items.iter().map(|item| self.encode_stored(item)).collect::<Result<_, _>>()?;
                tagged("array", [("of", of.clone().into()), ("items", items)])
            }
            Stored::Dictionary { keys, values, entries } => {
                let pair = |(key, value): &(Stored, Stored)| {
                    Ok(Json::from(vec![self.encode_stored(key)?, self.encode_stored(value)?]))
                };
                let entries: Json = entries.iter().map(pair).collect::<EngineResult<_>>()?;
                let (keys, values) = (keys.clone().into(), values.clone().into());
                tagged("dictionary", [("keys", keys), ("values", values), ("entries", entries)])
            }
        })
    }

    pub fn decode(&self, json: &Json) -> Decoded<Value> {
        self.decode_at(json, 0)
    }

    pub fn decode_all(&self, saved: &Map<String, Json>) -> Decoded<Vec<(String, Value)>> {
        saved.iter().map(|(name, json)| Ok((name.clone(), self.decode(json)?))).collect()
    }

    fn decode_at(&self, json: &Json, depth: u32) -> Decoded<Value> {
        check_depth(depth)?;
        self.decode_collection(json, depth)?.map_or_else(|| self.decode_single(json, depth), Ok)
    }

    fn decode_single(&self, json: &Json, depth: u32) -> Decoded<Value> {
        match self.decode_stored(json, depth)? {
            // Outside the engine's collections a stand-in needs only its id.
            Stored::Value(value) => Ok(self.references.and_then(|all| all.id_of(&value)).unwrap_or(value)),
            stored => self.engine.decode(&stored).map_err(refused),
        }
    }

    pub fn decode_stored(&self, json: &Json, depth: u32) -> Decoded<Stored> {
        check_depth(depth)?;
        Ok(Stored::Value(match json {
            Json::Null => Value::Null,
            Json::Bool(holds) => (*holds).into(),
            Json::Number(_) => decode_number(json)?.into(),
            Json::String(text) => text.as_str().into(),
            Json::Array(_) => self.decode_at(json, depth)?,
            Json::Object(tagged) => {
                return match tagged.iter().next().filter(|_| tagged.len() == 1) {
                    Some((tag, content)) => self.decode_tagged(tag, content, depth),
                    None => damaged("a value is a dictionary without exactly one key"),
                };
            }
        }))
    }

    fn decode_tagged(&self, tag: &str, content: &Json, depth: u32) -> Decoded<Stored> {
        let part = |json| self.decode_stored(json, depth + 1);
        let type_of = |key: &str| content[key].as_str().map(str::to_owned);
        Ok(match (tag, content.as_str()) {
            ("number", _) => Stored::Value(decode_number(content)?.into()),
            ("vector2", _) => Stored::Value(Vec2::from_array(components(content)?).into()),
            ("vector3", _) => Stored::Value(Vec3::from_array(components(content)?).into()),
            ("color", _) => Stored::Value(Color(components(content)?).into()),
            ("node", Some(path)) => Stored::Value(match self.engine.node_at(self.host, &path.into()) {
                Some(node) => node.into(),
                None => self.missing(Reference::Node(path.to_owned())),
            }),
            ("node", None) => match self.nodes {
                Some(nodes) => Stored::Value(nodes.decode(content)?.into()),
                None => return damaged("a node has no path"),
            },
            ("resource", Some(path)) => {
                let resource = self.engine.saved_resource(path).map_err(refused)?;
                Stored::Value(resource.unwrap_or_else(|| self.missing(Reference::Resource(path.to_owned()))))
            }
            ("function", _) => {
                let host = self.decode_at(&content["of"], depth + 1)?.as_object();
                let function = host
                    .zip(type_of("name"))
                    .and_then(|(host, name)| self.game.function_of(host, &name.into()));
                Stored::Value(function.into())
            }
            ("integer", Some(digits)) => {
                Stored::Integer(digits.parse().or_else(|_| damaged("an integer is not one"))?)
            }
            ("engine", Some(text)) => Stored::Data(text.to_owned()),
            ("array", _) => Stored::Array {
                of: type_of("of"),
                items: list(&content["items"])?.iter().map(part).collect::<Decoded<_>>()?,
            },
            ("dictionary", _) => {
                let entry = |pair| match list(pair)? {
                    [key, value] => Ok((part(key)?, part(value)?)),
                    _ => damaged("an entry of a dictionary is not a key and a value"),
                };
                let entries = list(&content["entries"])?.iter().map(entry).collect::<Decoded<_>>()?;
                Stored::Dictionary { keys: type_of("keys"), values: type_of("values"), entries }
            }
            _ => {
                let tag: String = tag.chars().take(40).collect();
                return damaged(format!("a value has the unknown type \"{tag}\""));
            }
        })
    }

    fn missing(&self, reference: Reference) -> Value {
        if let (Some(nodes), Reference::Resource(path)) = (self.nodes, &reference) {
            nodes.note_dropped(format!("the resource \"{path}\", which is not in the project"));
            return Value::Null;
        }
        let known = self.references.and_then(|references| references.stand_in_for(&reference));
        known.unwrap_or_else(|| {
            if let Reference::Resource(path) = &reference {
                tracing::warn!("the saved resource \"{path}\" is not in the project, so it reads as null");
            }
            self.references
                .map_or(Value::Null, |references| references.add(reference, self.engine.stand_in()))
        })
    }
}

/// Unlike `json!`, this does not copy what it is given. Fields that are null are left out.
fn tagged<const N: usize>(tag: &str, fields: [(&str, Json); N]) -> Json {
    Json::from_iter([(tag, fields.into_iter().filter(|(_, field)| !field.is_null()).collect::<Json>())])
}

fn check_depth(depth: u32) -> Decoded<()> {
    if depth > limits::NESTING { damaged("lists are nested deeper than 128") } else { Ok(()) }
}

fn list(json: &Json) -> Decoded<&[Json]> {
    json.as_array().map_or_else(
        || damaged("the parts of an array, a map or a dictionary are missing"),
        |items| Ok(&items[..]),
    )
}

fn refused(error: impl ToString) -> StateError {
    StateError::Damaged(error.to_string())
}

pub fn components<const N: usize>(json: &Json) -> Decoded<[f32; N]> {
    let parts = json.as_array().into_iter().flatten().map(|part| Ok(decode_number(part)? as f32));
    parts
        .collect::<Decoded<Vec<f32>>>()?
        .try_into()
        .or_else(|_| damaged(format!("a vector or colour does not have {N} numbers")))
}
