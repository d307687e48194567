//! What the text front end derives from the table of blocks.

use std::any::TypeId;
use std::sync::LazyLock;

use luny_script::registry::{self, Arity, BlockKind, Entry, INDEX, Param, Typed};
use luny_script::{Action, Expr, Place, Variable};
use rustc_hash::{FxHashMap, FxHashSet};

/// The names through which text writes to a variable, as far as that shows before anything is evaluated.
#[derive(Default)]
pub(crate) struct Writers {
    /// `.Set`, `.Inc`.
    pub actions: FxHashSet<&'static str>,
    /// `.X`.
    pub parts: FxHashSet<&'static str>,
    /// `.Into(variable)`, with the position of the argument.
    pub parameters: FxHashSet<(&'static str, usize)>,
}

pub(crate) static WRITERS: LazyLock<Writers> = LazyLock::new(|| {
    let mut writers = Writers::default();
    for entry in registry::entries() {
        if entry.receiver.is_some_and(is_place) && entry.returns.is::<Action>() {
            writers.actions.extend(entry.names);
        } else if entry.receiver.is_some_and(is_place) && entry.returns.is::<Place>() {
            writers.parts.extend(entry.names);
        }
        for (position, _) in entry.params.iter().enumerate().filter(|(_, param)| is_place(param.kind)) {
            writers.parameters.extend(entry.names.iter().map(|name| (*name, position)));
        }
    }
    writers
});

/// For each kind, the shortest way to write one.
static PATHS: LazyLock<FxHashMap<TypeId, String>> = LazyLock::new(|| {
    let general = [(Expr::KIND, "value"), (Place::KIND, "variable"), (Variable::KIND, "variable")];
    let general = general.into_iter().chain([(Action::KIND, "action"), (luny_script::Task::KIND, "task")]);
    let mut paths: FxHashMap<TypeId, String> =
        general.map(|(kind, word)| (kind.id, word.to_owned())).collect();
    loop {
        let known = paths.clone();
        for entry in registry::entries() {
            let Some(path) = written(entry, &known) else { continue };
            for kind in registry::ancestry(entry.returns) {
                paths.entry(kind.id).or_insert_with(|| path.clone());
            }
        }
        if paths.len() == known.len() {
            return paths;
        }
    }
});

fn written(entry: &Entry, paths: &FxHashMap<TypeId, String>) -> Option<String> {
    let Some(receiver) = entry.receiver else { return Some(entry.signature()) };
    let dot = if entry.names[0] == INDEX { "" } else { "." };
    Some(format!("{}{dot}{}", paths.get(&receiver.id)?, entry.signature()))
}

/// An entry with the shortest chain that leads to it: `On.Input(action).Pressed(actions…)`.
pub(crate) fn path(entry: &Entry) -> String {
    written(entry, &PATHS).unwrap_or_else(|| entry.signature())
}

pub(crate) fn is_place(kind: &BlockKind) -> bool {
    kind == Place::KIND || kind == Variable::KIND
}

pub(crate) fn starts_chain(name: &str) -> bool {
    !registry::find(None, name).is_empty()
}

/// Of entries that share a name, the one for that many arguments, else the one that is nearest to taking them.
pub(crate) fn overload(entries: &[&'static Entry], count: usize) -> Option<&'static Entry> {
    let nearest = || {
        entries.iter().min_by_key(|entry| (entry.params.len() < count, entry.params.len().abs_diff(count)))
    };
    entries.iter().find(|entry| entry.accepts(count)).or_else(nearest).copied()
}

/// The parameter that takes the argument at `position`.
pub(crate) fn parameter(entry: &Entry, position: usize) -> Option<&'static Param> {
    entry.params.get(position).or(entry.params.last().filter(|param| param.arity == Arity::Many))
}
