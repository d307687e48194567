//! Tells the nodes that an updated GDScript makes in `_ready` from those that the saved run had freed.
//!
//! The save lacks both. A release build of Godot can crash when a GDScript uses a freed node, so a save lists each
//! script's variables, and a node that a new variable holds stays.

use godot::classes::Script;
use godot::prelude::*;
use luny_core::ObjectId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::build::Builder;
use super::layouts::script_variables;
use super::scripts::is_luny;
use super::{Values, rows, table};
use crate::engine::handles::{self, id_of};
use crate::engine::{GodotEngine, raw};

/// The key of the list in a save's `world`.
const VARIABLES: &str = "variables";

struct Users {
    path: String,
    variables: Vec<String>,
    nodes: Vec<ObjectId>,
}

/// `nodes` by their scripts. Luny's are left out, since a missing object does them no harm.
fn by_script(engine: &GodotEngine, nodes: impl Iterator<Item = ObjectId>) -> Vec<Users> {
    let mut users = FxHashMap::<_, Vec<_>>::default();
    for node in nodes {
        if let Some(script) = raw::object_pointer(node).and_then(|node| engine.nodes.script(node)) {
            users.entry(script).or_default().push(node);
        }
    }
    let describe = |(script, nodes)| {
        let script = handles::get::<Script>(script).filter(|script| !is_luny(script))?;
        Some(Users { path: script.get_path().to_string(), variables: script_variables(&script), nodes })
    };
    users.into_iter().filter_map(describe).collect()
}

/// A row with the script's path and the name for each variable of the scripts that `nodes` have.
pub(super) fn describe(engine: &GodotEngine, nodes: &[ObjectId]) -> (&'static str, Variant) {
    let mut users = by_script(engine, nodes.iter().copied());
    users.sort_unstable_by(|one, other| (&one.path, &one.variables).cmp(&(&other.path, &other.variables)));
    let variables = users.iter().flat_map(|it| it.variables.iter().map(|name| (&it.path, name)));
    (VARIABLES, table(variables.map(|(path, name)| varray![path.as_str(), name.as_str()])))
}

/// The nodes that `value` is, or has as its items.
fn nodes_in(value: &Variant) -> Vec<Gd<Node>> {
    let values = value.try_to::<AnyDictionary>().map(|map| map.values_array());
    let items = values.or_else(|_| value.try_to::<AnyArray>());
    let items = items.map_or_else(|_| vec![value.clone()], |items| items.iter_shared().collect());
    items.iter().filter_map(|item| item.try_to().ok()).collect()
}

impl Builder {
    /// Keeps what the new variables hold. One that holds a node of the save is only a new name for old nodes.
    pub(super) fn keep_newcomers(&mut self, values: Values) {
        let known = rows(&values.fields(&self.plan.saved.world)(VARIABLES));
        let known =
            FxHashSet::from_iter(known.iter().map(|row: &[_; 2]| row.each_ref().map(Variant::to_string)));
        let mut newcomers = Vec::new();
        for Users { path, variables, nodes } in by_script(values.engine, self.nodes.iter().flatten().copied())
        {
            for name in variables.into_iter().filter(|name| !known.contains(&[path.clone(), name.clone()])) {
                let name = handles::string_name(&name);
                for node in nodes.iter().copied().filter_map(raw::node) {
                    let held = nodes_in(&node.get(&name));
                    let held = Vec::from_iter(held.iter().map(id_of));
                    if !held.iter().any(|node| self.kept.contains(node) || self.gone.contains(node)) {
                        newcomers.extend(held);
                    }
                }
            }
        }
        for node in newcomers {
            let line = std::iter::successors(raw::node(node), |node| node.get_parent());
            self.kept.extend(line.map(|node| id_of(&node)).filter(|node| !self.gone.contains(node)));
        }
    }
}
