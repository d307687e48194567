//! Whether a script suits its host: by the class that it `extends`, and by the virtual methods that it has.

use godot::classes::ClassDb;
use godot::prelude::*;
use luny_script::{Script, Span};
use parking_lot::Mutex;

use crate::engine::{handles, project};
use crate::script::{Function, State};

/// The scripts that were refused, each with the class of the host. A spawner may repeat the mistake in every frame.
static REPORTED: Mutex<Vec<(Script, String)>> = Mutex::new(Vec::new());
/// Only the latest are kept, since each live edit makes another script.
const MOST_REPORTED: usize = 32;

/// Where the script names another class, and the message.
pub(super) fn mismatch(script: &Script, host: &Gd<Node>) -> Option<(Span, String)> {
    let ((class, span), host) = (script.outline().host_class.as_ref()?, host.clone().upcast::<Object>());
    let message = || {
        let is_own = host
            .get_script()
            .is_some_and(|own| own.try_cast().is_ok_and(|own| State::of(&own).program() == *script));
        let is_of_script = !ClassDb::singleton().class_exists(class);
        match is_own && is_of_script {
            true => format!(
                "a node's own script cannot extend the script class {class}; share code with `import`"
            ),
            false => format!("this script extends {class}, so it cannot run on {}", handles::describe(&host)),
        }
    };
    (!project::is_of_class(&host, &class.as_str().into())).then(|| (*span, message()))
}

/// Whether `script` may run on `host`. If not, that is reported once for each class of host.
pub(super) fn admit(script: &Script, host: &Gd<Node>) -> bool {
    let Some((span, message)) = mismatch(script, host) else { return true };
    let mistake = (script.clone(), host.get_class().to_string());
    let mut reported = REPORTED.lock();
    if !reported.contains(&mistake) {
        if reported.len() == MOST_REPORTED {
            reported.remove(0);
        }
        reported.push(mistake);
        drop(reported);
        let (file, line, column) = script.locate(span);
        tracing::error!(file, line, "{file}:{line}:{column}: {message}");
    }
    false
}

pub(super) fn uncalled(function: &Function) -> String {
    let name = &function.prototype.name;
    format!("Godot calls `{name}` only on a node's own script; attach this script to the node itself")
}

/// Warns once of each function of a `LunyBehaviour`'s script that Godot would call only on `host` itself.
pub(super) fn warn_of_virtuals(script: &State, host: &Gd<Node>) {
    let members = script.members(&StringName::from(&host.get_class()));
    for function in members.virtuals().filter(|function| function.may_complain()) {
        let (file, line, column) = members.program.locate(function.prototype.span);
        tracing::warn!(file, line, "{file}:{line}:{column}: {}", uncalled(function));
    }
}
