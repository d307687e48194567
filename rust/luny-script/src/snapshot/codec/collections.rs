//! Lists and maps as JSON, and the table of those that are shared.

use std::cell::RefCell;

use luny_core::engine::EngineError;
use luny_core::{List, Value};
use rustc_hash::FxHashMap;
use serde_json::{Map, Value as Json};

use super::{Codec, list, refused};
use crate::snapshot::sharing::Shared;
use crate::snapshot::{Decoded, damaged};
use crate::state::NamedCollections;

/// The first part of a value that could not be stored. It is written as null.
pub(super) type Omission = Option<EngineError>;

/// The `"shared"` of a snapshot that is being written.
pub(super) struct Writing<'a> {
    shared: Shared,
    named: &'a NamedCollections,
    /// By identity.
    written: RefCell<FxHashMap<usize, (String, Omission)>>,
    table: RefCell<Map<String, Json>>,
}

/// The `"shared"` of a snapshot that is being read.
pub(super) struct Reading<'a> {
    table: &'a Json,
    /// None while the state is only checked.
    named: Option<&'a NamedCollections>,
    /// Null while it is being read.
    read: RefCell<FxHashMap<String, Value>>,
}

/// `{"read_only": …}` and the table are for snapshots. A slot has neither.
impl<'a> Codec<'a> {
    pub fn writing(self, shared: Shared, named: &'a NamedCollections) -> Self {
        let (written, table) = (RefCell::default(), RefCell::default());
        Self { writing: Some(Writing { shared, named, written, table }), ..self }
    }

    pub fn reading(self, state: &'a Json, named: Option<&'a NamedCollections>) -> Self {
        self.reading_table(&state["shared"], named)
    }

    pub fn reading_table(self, table: &'a Json, named: Option<&'a NamedCollections>) -> Self {
        Self { reading: Some(Reading { table, named, read: RefCell::default() }), ..self }
    }

    /// Adds the table to a state that has been written, if it needs one.
    pub fn finish(self, mut state: Json) -> Json {
        if let Some(table) =
            self.writing.map(|writing| writing.table.take()).filter(|table| !table.is_empty())
        {
            state["shared"] = table.into();
        }
        state
    }

    pub(super) fn encode_collection(&self, value: &Value, omission: &mut Omission) -> Json {
        let Some((writing, identity)) = self.writing.as_ref().zip(value.identity()) else {
            return self.encode_contents(value, omission);
        };
        let encode = |omission: &mut Omission| match self.encode_contents(value, omission) {
            contents if value.is_read_only() => Json::from_iter([("read_only", contents)]),
            contents => contents,
        };
        let Some(name) = writing.shared.get(&identity) else { return encode(omission) };
        let known = writing.written.borrow().get(&identity).cloned();
        let (key, own_omission) = known.unwrap_or_else(|| {
            let mut own_omission = None;
            let contents = encode(&mut own_omission);
            let mut table = writing.table.borrow_mut();
            let name = name.clone().filter(|name| !table.contains_key(name));
            name.iter().for_each(|name| writing.named.note(name, value));
            let key = name.unwrap_or_else(|| (table.len() + 1).to_string());
            table.insert(key.clone(), contents);
            writing.written.borrow_mut().insert(identity, (key.clone(), own_omission.clone()));
            (key, own_omission)
        });
        *omission = omission.take().or(own_omission);
        Json::from_iter([("shared", key)])
    }

    fn encode_contents(&self, value: &Value, omission: &mut Omission) -> Json {
        let entries = match value {
            Value::List(list) => return list.iter().map(|item| self.encode_part(&item, omission)).collect(),
            Value::Map(map) => map.entries(),
            _ => return Json::Null,
        };
        let mut encode = |part| self.encode_part(part, omission);
        let mut entries: Vec<_> = entries.iter().map(|(key, value)| [encode(key), encode(value)]).collect();
        // Such a key is an object that is gone or cannot be stored.
        entries.retain(|[key, _]| !key.is_null());
        let names: Option<Vec<_>> = entries.iter().map(|[key, _]| key.as_str().map(str::to_owned)).collect();
        let Some(names) = names else {
            return Json::from_iter([("map", entries.into_iter().map(Vec::from).collect::<Json>())]);
        };
        // JSON's writers sort an object's keys, so any other order is written down.
        let order = (!names.is_sorted()).then(|| ("order", Json::from(names.clone())));
        let fields: Json = names.into_iter().zip(entries).map(|(name, [_, value])| (name, value)).collect();
        [("map", fields)].into_iter().chain(order).collect()
    }

    /// `None` for JSON that is not a list or a map.
    pub(super) fn decode_collection(&self, json: &Json, depth: u32) -> Decoded<Option<Value>> {
        let Some(key) = json["shared"].as_str() else { return self.decode_unshared(json, depth) };
        let Some(reading) = &self.reading else { return damaged("only a snapshot can have a shared list") };
        if let Some(known) = reading.read.borrow().get(key) {
            return if known.is_collection() {
                Ok(Some(known.clone()))
            } else {
                damaged("a list is inside itself")
            };
        }
        reading.read.borrow_mut().insert(key.to_owned(), Value::Null);
        let Some(mut value) = self.decode_unshared(&reading.table[key], depth)? else {
            return damaged("a shared list or map is missing");
        };
        if let Some(named) = reading.named.filter(|_| key.parse::<usize>().is_err()) {
            value = named.join(key, value);
        }
        reading.read.borrow_mut().insert(key.to_owned(), value.clone());
        Ok(Some(value))
    }

    fn decode_unshared(&self, json: &Json, depth: u32) -> Decoded<Option<Value>> {
        let Some(contents) = json.get("read_only") else { return self.decode_contents(json, depth) };
        Ok(self.decode_contents(contents, depth)?.inspect(|value| match value {
            Value::List(list) => list.make_read_only(),
            Value::Map(map) => map.make_read_only(),
            _ => {}
        }))
    }

    fn decode_contents(&self, json: &Json, depth: u32) -> Decoded<Option<Value>> {
        if let Json::Array(items) = json {
            // A loop, since an iterator's adapters would take much of the stack at each of 128 levels.
            let mut decoded = Vec::with_capacity(items.len());
            for item in items {
                decoded.push(self.decode_at(item, depth + 1)?);
            }
            return Ok(Some(List::new(decoded).map_err(refused)?.into()));
        }
        let Some(entries) = json.get("map") else { return Ok(None) };
        let map = luny_core::Map::default();
        for (key, value) in self.entries(entries, &json["order"], depth)? {
            let value = self.decode_at(value, depth + 1)?;
            // A key that is null is a node that is not there.
            if !matches!(key, Value::Null) {
                map.insert(&key, value).map_err(refused)?;
            }
        }
        Ok(Some(map.into()))
    }

    fn entries<'j>(&self, entries: &'j Json, order: &Json, depth: u32) -> Decoded<Vec<(Value, &'j Json)>> {
        let Json::Object(fields) = entries else {
            let entry = |pair| match list(pair)? {
                [key, value] => Ok((self.decode_at(key, depth + 1)?, value)),
                _ => damaged("an entry of a map is not a key and a value"),
            };
            return list(entries)?.iter().map(entry).collect();
        };
        let names = order.as_array().into_iter().flatten().filter_map(Json::as_str);
        let places: FxHashMap<&str, usize> = names.zip(0..).collect();
        // A key that has been added to the file by hand comes last.
        let mut fields: Vec<_> = fields.iter().collect();
        fields.sort_by_cached_key(|(name, _)| {
            (places.get(name.as_str()).copied().unwrap_or(usize::MAX), *name)
        });
        Ok(fields.into_iter().map(|(name, value)| (name.as_str().into(), value)).collect())
    }
}
