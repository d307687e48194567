//! Labels and bars.

use godot::classes::{Label, Range, RichTextLabel};
use godot::prelude::*;
use luny_core::Value;
use luny_core::engine::{EngineError, EngineResult};

use crate::engine::handles;

pub(super) fn is_visible(node: &Gd<Object>) -> EngineResult<bool> {
    let visible = node.get("visible").try_to();
    visible.map_err(|_| EngineError::new(format!("{} cannot be shown or hidden", handles::describe(node))))
}

/// Does what [`display`] does where that runs none of the game's code, and returns whether it did.
pub(super) fn display_quietly(widget: &Gd<Object>, value: &Value, text: &str) -> bool {
    match widget.clone().try_cast::<Label>() {
        Ok(mut label) if label.get_script().is_none() => {
            label.set_text(&handles::string(text));
            true
        }
        Ok(_) => false,
        Err(other) => other.try_cast::<Range>().is_ok_and(|bar| value.as_number() == Some(bar.get_value())),
    }
}

pub(super) fn display(widget: Gd<Object>, value: &Value, text: &str) -> EngineResult {
    let mut widget = match widget.try_cast::<Range>() {
        Ok(mut bar) => {
            let number = if matches!(value, Value::Null) { Some(0.0) } else { value.as_number() };
            let number = number.filter(|number| number.is_finite()).ok_or_else(|| {
                EngineError::new(format!("a {} shows a number, not {}", bar.get_class(), value.type_name()))
            })?;
            bar.set_value(number);
            return Ok(());
        }
        Err(widget) => widget,
    };
    if widget.get("text").get_type() != VariantType::STRING {
        let widget = handles::describe(&widget);
        return Err(EngineError::new(format!("{widget} has no text; this needs a label, a button or a bar")));
    }
    let parses_tags = widget.clone().try_cast::<RichTextLabel>().is_ok_and(|label| label.is_using_bbcode());
    let text = handles::string(&if parses_tags { text.replace('[', "[lb]") } else { text.to_owned() });
    widget.set("text", &text.to_variant());
    Ok(())
}
