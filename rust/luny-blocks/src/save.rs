//! Save slots. `docs/saving.md` describes them.

use luny_core::{Text, Value};
use luny_script::registry::Typed;
use luny_script::{Action, Effects, Expr, Fault, FromValue, Name, Outcome, Run, Site, blocks, namespace};

const LONGEST_NAME_IN_BYTES: usize = 100;

namespace! {
    "Saving":
    /// Save slots, which keep the globals that are marked `.Saved()`. A slot is named by a string or a number.
    Save => "Save.Write(\"progress\")";
}

blocks! {
    "Saving": impl SaveBlocks for Save {
        /// Writes the saved globals to a slot. A crash during the write leaves the old slot whole, and one that is
        /// damaged or newer is kept under another name.
        "Write" fn write(&self, slot: Expr) -> Action { accessed(slot, |run, slot, site| run.write_slot(slot, site)) }
        /// Sets the globals that a slot holds. Another slot than the last, also an empty one, first does `Save.Reset`.
        /// A damaged or newer one is reported and changes nothing.
        "Read" fn read(&self, slot: Expr) -> Action { accessed(slot, |run, slot, site| run.read_slot(slot, site)) }
        /// Writes the whole running game to a slot, when this frame has ended.
        "WriteGame" fn write_game(&self, slot: Expr) -> Action {
            Action::of([slot], |run, slot: SlotName| Ok(run.engine().write_game(&slot.0)?))
        }
        /// Replaces the running game with the one in a slot, when this frame has ended. A slot that was never written is no
        /// error. A damaged or newer one is reported and changes nothing.
        "ReadGame" fn read_game(&self, slot: Expr) -> Action {
            Action::of([slot], |run, slot: SlotName| Ok(run.engine().read_game(&slot.0)?))
        }
        /// Removes a slot, if there is one. No global changes.
        "Delete" fn delete(&self, slot: Expr) -> Action { accessed(slot, |run, slot, site| run.delete_slot(slot, site)) }
        /// Gives the saved globals their first values, for a new game. Those that name a slot keep theirs.
        "Reset" fn reset(&self) -> Action {
            Action::of([], |run, ()| {
                run.reset_saved_globals();
                Ok(())
            })
        }
        /// The names of the slots that have been written, as a list: numbers in their order, then the others.
        "Slots" fn slots(&self) -> Expr { Expr::native(Effects::Reads, [], |_| |run, ()| Ok(slot_names(run))) }
        /// Whether a slot has been written.
        "Exists" fn exists(&self, slot: Expr) -> Expr {
            Expr::native(Effects::Reads, [slot], |_| |run, slot: SlotName| Ok(run.engine().slot_exists(&slot.0)))
        }
    }
}

/// One plain file name, valid on every platform.
#[derive(Clone)]
struct SlotName(Text);

impl FromValue for SlotName {
    fn from_value(value: &Value) -> Outcome<Self> {
        let name: Text = match value {
            Value::Text(name) => name.clone(),
            Value::Number(_) => value.to_string().into(),
            other => return Err(Fault::expected("a slot's name or number", other)),
        };
        let is_plain = name.chars().all(|letter| letter.is_alphanumeric() || " _-.".contains(letter));
        let problem = if name.is_empty() || name.len() > LONGEST_NAME_IN_BYTES {
            "it must have 1 to 100 bytes"
        } else if !is_plain || name.starts_with(['.', ' ']) {
            "use letters, digits, _ and -, and after the first also spaces and dots"
        } else if is_windows_device(&name) {
            "Windows keeps that name for a device"
        } else {
            return Ok(Self(name));
        };
        Err(Fault::new(format!(
            "{:?} cannot name a save slot: {problem}",
            name.chars().take(40).collect::<String>()
        )))
    }
}

fn is_windows_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_lowercase();
    let port = stem.strip_prefix("com").or(stem.strip_prefix("lpt"));
    ["con", "prn", "aux", "nul"].contains(&stem.as_str())
        || port.is_some_and(|port| port.chars().count() == 1 && port.chars().all(char::is_numeric))
}

/// `name` as a value that is a build error unless a slot can have that name.
pub(crate) fn checked_name(name: &Name) -> Expr {
    Expr::pure([Expr::from(name.as_str()).at(name.span())], |slot: SlotName| Ok(slot.0))
}

fn slot_names(run: &Run) -> Value {
    let mut names = run.engine().slot_names();
    names.retain(|name| SlotName::from_value(&name.as_str().into()).is_ok());
    names.sort_by_cached_key(|name| (name.parse().unwrap_or(u64::MAX), name.clone()));
    names.into_iter().map(Value::from).collect::<Vec<_>>().into()
}

/// A full disk or a damaged file is not the script's mistake, so the handler goes on after the report.
fn accessed(slot: Expr, access: fn(&Run, &str, Site)) -> Action {
    Action::native(Effects::Any, [slot], move |linker| {
        let site = linker.site();
        move |run, slot: SlotName| {
            access(run, &slot.0, site);
            Ok(())
        }
    })
}
