//! Save slots. `docs/saving.md` describes their format.

use luny_core::{Text, Value};
use luny_script::{Action, Expr, Fault, FromValue, Outcome, Run, StateError, blocks, namespace};
use serde_json::{Value as Json, json};

const FORMAT: &str = "luny.slot";
const VERSION: u32 = 1;
const LONGEST_NAME_IN_BYTES: usize = 100;

namespace! {
    "Saving":
    /// Save slots, which keep the globals that are marked `.Saved()`. A slot is named by a string or a number.
    Save => "Save.Write(\"progress\")";
}

blocks! {
    "Saving": impl SaveBlocks for Save {
        /// Writes the saved globals to a slot. A crash during the write leaves the old slot whole.
        "Write" fn write(&self, slot: Expr) -> Action { accessed(slot, write) }
        /// Sets the globals that a slot holds. A slot that was never written changes nothing, and neither does
        /// a damaged or newer one, which is reported.
        "Read" fn read(&self, slot: Expr) -> Action { accessed(slot, read) }
        /// Whether a slot has been written.
        "Exists" fn exists(&self, slot: Expr) -> Expr {
            Expr::of([slot], |run, slot: SlotName| Ok(run.engine().slot_exists(&slot.0)))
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

/// A full disk or a damaged file is not the script's mistake, so the handler goes on after the report.
fn accessed(slot: Expr, access: fn(&Run, &str) -> Outcome) -> Action {
    Action::linked(move |linker| {
        let (slot, site) = (linker.operand::<SlotName>(&slot), linker.site());
        move |run| {
            if let Err(fault) = access(run, &slot.get(run)?.0) {
                run.report(site, fault);
            }
            Ok(())
        }
    })
}

fn write(run: &Run, slot: &str) -> Outcome {
    let contents = json!({"format": FORMAT, "version": VERSION, "globals": run.saved_globals()});
    Ok(run.engine().write_slot(slot, &format!("{contents:#}\n"))?)
}

fn read(run: &Run, slot: &str) -> Outcome {
    let Some(text) = run.engine().read_slot(slot)? else { return Ok(()) };
    let damaged = |reason: &str| Fault::new(format!("the save slot \"{slot}\" is damaged: {reason}"));
    let contents: Json = serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .map_err(|error| damaged(&error.to_string()))?;
    if contents["format"] != FORMAT {
        return Err(damaged(&format!("its \"format\" is not \"{FORMAT}\"")));
    }
    // A slot that went through Godot's JSON parser has the version 1.0.
    let version = contents["version"].as_f64().filter(|version| *version >= 1.0 && version.fract() == 0.0);
    let version = version.ok_or_else(|| damaged("it has no \"version\""))?;
    if version > VERSION.into() {
        return Err(Fault::new(format!(
            "the save slot \"{slot}\" has the newer format version {version}; this release of Luny reads up to {VERSION}"
        )));
    }
    run.restore_saved_globals(&contents["globals"]).map_err(|error| match error {
        StateError::Damaged(reason) => damaged(&reason),
        other => damaged(&other.to_string()),
    })
}
