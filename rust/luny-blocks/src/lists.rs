//! Lists, and the engine's arrays.

use luny_core::Value;
use luny_script::{Expr, Fault, Outcome, blocks};

use crate::random;

blocks! {
    "Lists": impl ListBlocks for Expr {
        /// The number of items in a list, or in one of Godot's arrays or dictionaries.
        "Count" fn count(&self) -> Expr {
            Expr::pure([self.clone()], |list: Value| Ok(count(&list)? as f64))
        }
        /// A new list with the same items in a random order.
        "Shuffled" fn shuffled(&self) -> Expr {
            Expr::of([self.clone()], |run, list: Value| {
                let mut items: Vec<Value> = (0..count(&list)?).filter_map(|index| list.item(index)).collect();
                for last in (1..items.len()).rev() {
                    items.swap(last, random::index_below(run, last + 1).unwrap_or(last));
                }
                Ok(items)
            })
        }
    }
}

/// Null is an empty list.
pub(crate) fn count(list: &Value) -> Outcome<usize> {
    let count = if matches!(list, Value::Null) { Some(0) } else { list.count() };
    count.ok_or_else(|| Fault::expected("a list", list))
}

/// `items[index]`. A negative index counts from the end, as in GDScript.
pub(crate) fn item(items: &[Value], index: f64) -> Outcome<Value> {
    let position = if index < 0.0 { index + items.len() as f64 } else { index };
    let item = items.get(position as usize).filter(|_| position >= 0.0 && position.fract() == 0.0);
    item.cloned().ok_or_else(|| {
        Fault::new(match items.len() {
            0 => format!("the list is empty, so it has no item {index}"),
            count => format!("the list has no item {index}; its items are 0 to {}", count - 1),
        })
    })
}
