//! One answer to the tab: modules, time per script, globals, a page of behaviours, and the selected one in full.

use godot::classes::Engine;
use godot::prelude::*;
use luny_core::{ObjectId, Value};
use luny_script::{Behaviour, Change};
use rustc_hash::{FxHashMap, FxHashSet};

use super::values::variable;
use crate::engine::handles::{self, string};
use crate::json;
use crate::runtime::{self, Runtime};

const PAGE: usize = 50;

/// What is kept between two answers.
pub(super) struct View {
    frame: u64,
    filter: String,
    /// Whether each behaviour passes the filter. Asking Godot for every path each time would stall the game.
    verdicts: FxHashMap<ObjectId, bool>,
}

impl View {
    pub fn open(runtime: &Runtime) -> Self {
        runtime.runner.set_inspecting(Some(runtime::nanoseconds));
        // Drops what is left from when the tab was last open.
        runtime.runner.script_times();
        Self {
            frame: Engine::singleton().get_process_frames(),
            filter: String::new(),
            verdicts: FxHashMap::default(),
        }
    }

    pub fn state(
        &mut self,
        runtime: &Runtime,
        filter: &str,
        page: usize,
        selected: Option<Gd<Node>>,
    ) -> VarDictionary {
        let mut behaviours = runtime.runner.behaviours();
        let total = behaviours.len();
        self.keep_matches(&mut behaviours, filter);
        let pages = behaviours.len().div_ceil(PAGE).max(1);
        let page = page.min(pages - 1);
        let rows: Array<VarDictionary> = behaviours.iter().skip(page * PAGE).take(PAGE).map(row).collect();
        vdict! {
            "modules" => &modules(runtime),
            "scripts" => &self.scripts(runtime),
            "globals" => &changed(runtime.runner.globals(), |name| runtime.runner.last_change(name)),
            "behaviours" => &rows,
            "total" => total as i64,
            "matches" => behaviours.len() as i64,
            "page" => page as i64,
            "pages" => pages as i64,
            "selected" => &selected.and_then(|node| runtime.behaviour_at(handles::id_of(&node))).as_ref().map(details).unwrap_or_default(),
        }
    }

    fn keep_matches(&mut self, behaviours: &mut Vec<Behaviour>, filter: &str) {
        let filter = filter.trim().to_lowercase();
        let mut known = std::mem::take(&mut self.verdicts);
        if self.filter != filter {
            known.clear();
        }
        if !filter.is_empty() {
            let has = |text: &str| text.to_lowercase().contains(&filter);
            behaviours.retain(|behaviour| {
                let verdict = known.get(&behaviour.node()).copied();
                let verdict =
                    verdict.unwrap_or_else(|| has(behaviour.script().name()) || has(&place(behaviour)));
                self.verdicts.insert(behaviour.node(), verdict);
                verdict
            });
        }
        self.filter = filter;
    }

    fn scripts(&mut self, runtime: &Runtime) -> Array<VarDictionary> {
        let now = Engine::singleton().get_process_frames();
        let frames = (now - std::mem::replace(&mut self.frame, now)).max(1);
        let describe = |time: &luny_script::ScriptTime| {
            vdict! {
                "script" => &string(&time.script),
                "instances" => time.instances as i64,
                "milliseconds" => time.nanoseconds as f64 / 1e6 / frames as f64,
            }
        };
        runtime.runner.script_times().iter().map(describe).collect()
    }
}

fn modules(runtime: &Runtime) -> Array<VarDictionary> {
    let modules = runtime.dispatcher.modules().map(|(info, state)| {
        vdict! {
            "id" => &string(&info.id),
            "name" => &string(&info.name),
            "version" => &string(&info.version.to_string()),
            "description" => &string(&info.description),
            "state" => &string(&format!("{state:?}")),
        }
    });
    modules.collect()
}

/// The host's path, or its name while it is out of the tree.
fn place(behaviour: &Behaviour) -> String {
    match handles::get::<Node>(behaviour.host().unwrap_or(behaviour.node())) {
        Some(host) if host.is_inside_tree() => host.get_path().to_string(),
        Some(host) => host.get_name().to_string(),
        None => String::new(),
    }
}

fn row(behaviour: &Behaviour) -> VarDictionary {
    vdict! {
        "id" => behaviour.node().0.cast_signed(),
        "host" => &string(&place(behaviour)),
        "script" => &string(behaviour.script().name()),
        "enabled" => handles::get::<Node>(behaviour.node()).is_some_and(|node| node.get(super::enabled(&node)).booleanize()),
        "active" => behaviour.is_active(),
        "has_errors" => behaviour.script().has_errors(),
    }
}

/// Variables, each with its last `change` if that is known: `{file, line, node}`, which are empty for one from outside.
fn changed(all: Vec<(String, Value)>, last_change: impl Fn(&str) -> Option<Change>) -> Array<VarDictionary> {
    let describe = |(name, value): &(String, Value)| {
        let mut row = variable(name, value);
        if let Some(Change { place, host, .. }) = last_change(name) {
            let (file, line) = place.unwrap_or_default();
            let name = |host| {
                handles::get::<Node>(host)
                    .map_or("a freed node".into(), |host| GString::from(&host.get_name()))
            };
            let change: VarDictionary = vdict! { "file" => &string(&file), "line" => line, "node" => &host.map(name).unwrap_or_default() };
            row.set("change", &change);
        }
        row
    };
    all.iter().map(describe).collect()
}

fn details(behaviour: &Behaviour) -> VarDictionary {
    let mut details = json::to_dictionary(&behaviour.inspect());
    details.set("id", behaviour.node().0.cast_signed());
    let (script, variables) =
        (behaviour.script(), changed(behaviour.variables(), |name| behaviour.last_change(name)));
    let integers: FxHashSet<&str> = script.outline().whole_variables().collect();
    for mut variable in variables.iter_shared() {
        variable.set("is_whole", integers.contains(&*variable.at("name").to_string()));
    }
    details.set("variables", &variables);
    let locals = behaviour.locals();
    details.set("locals", &locals.iter().map(|(name, value)| variable(name, value)).collect::<Array<_>>());
    details
}
