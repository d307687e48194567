//! The scripts that nodes were given, or lost, while the game ran.

use godot::classes::Script;
use godot::prelude::*;

use super::layouts::Subject;
use crate::engine::handles::{self, id_of};
use crate::engine::resources;
use crate::engine::signatures::constructor_needs_arguments;

pub(super) fn is_luny(script: &Gd<Script>) -> bool {
    script.is_class("LunyScript")
}

/// Whether a load can give it to `object`. A Luny script reports a wrong host by itself.
pub(super) fn fits(script: &Gd<Script>, object: &Gd<Object>) -> bool {
    is_luny(script)
        || script.can_instantiate()
            && object.is_class(&GString::from(&script.get_instance_base_type()))
            && !constructor_needs_arguments(script)
}

/// The paths of a node's scripts. The error says why a load could not bring them back.
pub(super) fn describe(subject: &Subject) -> Result<Vec<String>, &'static str> {
    let path = |script: Gd<Script>| {
        let path = resources::script_path(&script).ok_or("has no file in the project")?;
        fits(&script, &subject.node.clone().upcast())
            .then_some(path)
            .ok_or("has an _init that needs arguments")
    };
    let mut paths =
        subject.scripts().ids().filter_map(handles::get).map(path).collect::<Result<Vec<_>, _>>()?;
    paths.sort_unstable();
    Ok(paths)
}

/// Leaves the node with just those of `scripts` that fit it, and says whether all did.
pub(super) fn restore(subject: &Subject, scripts: &[Gd<Script>]) -> bool {
    let mut node = subject.node.clone().upcast::<Object>();
    let fitting: Vec<_> = scripts.iter().filter(|script| fits(script, &node)).collect();
    let now: Vec<_> = subject.scripts().ids().collect();
    if now.len() != fitting.len() || !fitting.iter().all(|script| now.contains(&id_of(script))) {
        let is_behaviour = node.is_class("LunyBehaviour");
        let (held, own): (Vec<_>, Vec<_>) =
            fitting.iter().partition(|script| is_behaviour && is_luny(script));
        let first = |scripts: &[&Gd<Script>]| scripts.first().map(|it| it.to_variant()).unwrap_or_default();
        if !is_behaviour || !own.is_empty() || subject.held.as_ref().is_some_and(|it| it.has_other_script) {
            node.call("set_script", &[first(&own)]);
        }
        if is_behaviour && node.is_instance_valid() {
            node.set("luny_script", &first(&held));
        }
    }
    fitting.len() == scripts.len()
}
