//! Finds the lists and maps that a snapshot must keep as one and the same.
//!
//! One that a state holds more than once goes into that state's table under a number. One that another behaviour or a
//! global holds too goes there under a name, which says where the game has it first and so is the same in every state
//! that is saved at that moment. States that are loaded with the same name and equal contents get the same one.

use std::rc::Rc;

use luny_core::{Value, WeakCollection};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::state::{Game, Instance};

/// The name of each list or map that belongs in the table, by its identity. One without a name gets a number.
pub(super) type Shared = FxHashMap<usize, Option<String>>;

/// For the state of `owner`, or else of the globals.
pub(super) fn find(game: &Game, owner: Option<&Rc<Instance>>) -> Shared {
    let mut census = Census::default();
    let own = roots(game, owner);
    // A root is held by its variable and by `own`.
    own.iter().for_each(|(_, root)| census.count(root, 2));
    let repeated = census.0.iter().filter(|(_, found)| found.places > 1);
    let mut shared: Shared = repeated.map(|(identity, _)| (*identity, None)).collect();
    let suspects = census.suspects();
    if !suspects.is_empty() {
        shared.extend(names(game, owner, suspects).map(|(identity, name)| (identity, Some(name))));
    }
    shared
}

/// For a whole game, which has one table for the globals and all of `instances`.
pub(super) fn find_in_game(game: &Game, instances: &[Rc<Instance>]) -> Shared {
    let mut census = Census::default();
    for owner in [None].into_iter().chain(instances.iter().map(Some)) {
        roots(game, owner).iter().for_each(|(_, root)| census.count(root, 2));
    }
    census.0.iter().filter(|(_, found)| found.places > 1).map(|(identity, _)| (*identity, None)).collect()
}

/// The lists and maps that are directly in a behaviour's state or in the globals.
fn roots(game: &Game, owner: Option<&Rc<Instance>>) -> Vec<(String, Value)> {
    let mut roots = Vec::new();
    let mut add = |name: &str, value: Value| {
        if value.is_collection() {
            roots.push((name.to_owned(), value));
        }
    };
    let Some(instance) = owner else {
        game.globals.all().iter().for_each(|(name, global)| add(name, global.value.borrow().clone()));
        return roots;
    };
    let program = &instance.program;
    for variable in program.variables.all.iter().filter(|own| !own.is_constant || own.first.is_none()) {
        add(&variable.name, instance.store.get(variable.slot.0));
    }
    for (name, slot) in program.layout.parts.iter().flat_map(|part| &part.slots) {
        add(name, instance.store.get(slot.0));
    }
    if let Some(rare) = instance.rare.get() {
        rare.extras.borrow().iter().for_each(|(name, value)| add(name, value.clone()));
    }
    roots
}

struct Found {
    collection: WeakCollection,
    places: usize,
    known_holders: usize,
}

/// The lists and maps of one state, by their identity.
#[derive(Default)]
struct Census(FxHashMap<usize, Found>);

impl Census {
    fn count(&mut self, value: &Value, holders: usize) {
        let Some((identity, collection)) = value.identity().zip(value.downgrade()) else { return };
        let found = self.0.entry(identity).or_insert(Found { collection, places: 0, known_holders: 0 });
        found.places += 1;
        found.known_holders += holders;
        if found.places == 1 {
            value.drop_frozen_items();
            value.for_children(|child| self.count(child, 1));
        }
    }

    /// Those that another state may hold too. Whether a read-only one is shared makes no difference.
    fn suspects(&self) -> FxHashSet<usize> {
        let (mut reached, mut suspects) = (FxHashSet::default(), FxHashSet::default());
        let held_elsewhere = self.0.values().filter(|found| found.collection.holders() > found.known_holders);
        for outer in held_elsewhere.collect::<Vec<_>>().iter().filter_map(|found| found.collection.upgrade())
        {
            walk(&outer, &mut reached, &mut |identity, value| {
                // What only this one holds is loaded with it.
                let is_apart = self.0[&identity].collection.holders() > 1;
                suspects.extend(Some(identity).filter(|_| is_apart && !value.is_read_only()));
            });
        }
        suspects
    }
}

/// Visits `value` and the lists and maps in it, unless they have been `seen`.
fn walk(value: &Value, seen: &mut FxHashSet<usize>, visit: &mut impl FnMut(usize, &Value)) {
    if let Some(identity) = value.identity().filter(|identity| seen.insert(*identity)) {
        visit(identity, value);
        value.for_children(|child| walk(child, seen, visit));
    }
}

/// Names those of the `suspects` that a state other than that of `owner` holds.
fn names(
    game: &Game,
    owner: Option<&Rc<Instance>>,
    suspects: FxHashSet<usize>,
) -> impl Iterator<Item = (usize, String)> {
    let (mut names, mut confirmed) = (FxHashMap::default(), FxHashSet::default());
    let (mut seen, groups) = (FxHashSet::default(), game.schedule.groups());
    for instance in [None].into_iter().chain(groups.iter().flat_map(|group| group.members()).map(Some)) {
        let is_own = instance.as_ref().map(Rc::as_ptr) == owner.map(Rc::as_ptr);
        // The states that come after the owner's must still be searched for what it has.
        let mut seen_by_owner = if is_own { seen.clone() } else { FxHashSet::default() };
        for (variable, root) in roots(game, instance.as_ref()) {
            let mut number = 0;
            walk(&root, if is_own { &mut seen_by_owner } else { &mut seen }, &mut |identity, _| {
                if suspects.contains(&identity) {
                    names.entry(identity).or_insert_with(|| {
                        let path = instance.as_ref().map(|instance| game.engine.path(instance.node));
                        let name =
                            format!("{} {variable}", path.map_or("global".into(), Option::unwrap_or_default));
                        if number == 0 { name } else { format!("{name} #{number}") }
                    });
                    confirmed.extend(Some(identity).filter(|_| !is_own));
                }
                number += 1;
            });
        }
        if confirmed.len() == suspects.len() {
            break;
        }
    }
    names.into_iter().filter(move |(identity, _)| confirmed.contains(identity))
}
