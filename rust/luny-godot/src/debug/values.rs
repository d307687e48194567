//! A variable as the tab shows it: a short text, and for a list or map its first items as rows of their own.

use std::fmt::{self, Write};

use godot::prelude::*;
use luny_core::{ObjectId, Value};

use crate::engine::handles::{self, string};
use crate::engine::values::to_variant;

/// A longer text is shown cut, and cannot be edited.
const LONGEST_VALUE: usize = 500;
/// The rows below one variable, at all depths. The tab is filled several times a second.
const MOST_ROWS: usize = 200;

/// Ends the writing once it is full, so that a huge value costs no more than a small one.
struct Short(String);

impl Write for Short {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let fitting = &text[..text.floor_char_boundary(LONGEST_VALUE - self.0.len())];
        self.0.push_str(fitting);
        if fitting.len() < text.len() { Err(fmt::Error) } else { Ok(()) }
    }
}

fn object_text(object: ObjectId) -> String {
    handles::get(object).map_or("a freed object".to_owned(), |object| handles::describe(&object))
}

/// The text, and whether that is all of it.
fn text(value: &Value) -> (String, bool) {
    let mut text = Short(String::new());
    let written = value.as_object().map_or(value.clone(), Value::Object).write(&mut text, &object_text);
    (text.0, written.is_ok())
}

/// Has `name`, `text` and `items`, which are of the same form. `value` is there only if the tab can edit it.
pub(super) fn variable(name: &str, value: &Value) -> VarDictionary {
    let mut variable = row(name, value, MOST_ROWS);
    if text(value).1 && !value.is_collection() && !matches!(value, Value::Object(_) | Value::Foreign(_)) {
        variable.set("value", &to_variant(value));
    }
    variable
}

/// The items share what `room` is left after their own rows.
fn row(name: &str, value: &Value, room: usize) -> VarDictionary {
    let items: Vec<(String, Value)> = match value {
        Value::List(list) => {
            list.iter().take(room).enumerate().map(|(index, item)| (index.to_string(), item)).collect()
        }
        Value::Map(map) => {
            map.keys().iter().take(room).filter_map(|key| Some((text(&key).0, map.get(&key)?))).collect()
        }
        _ => Vec::new(),
    };
    let share = (room - items.len()) / items.iter().filter(|(_, item)| item.is_collection()).count().max(1);
    let mut rows: Array<VarDictionary> = items.iter().map(|(name, item)| row(name, item, share)).collect();
    let hidden = value.count().filter(|_| value.is_collection()).map_or(0, |count| count - items.len());
    if hidden > 0 && !items.is_empty() {
        rows.push(&row("…", &format!("{hidden} more").into(), 0));
    }
    vdict! { "name" => &string(name), "text" => &string(&text(value).0), "items" => &rows }
}
