//! Many objects at once.

mod index;
mod nearest;

pub(crate) use index::Groups;
use index::Index;
use luny_core::engine::Presence;
use luny_core::{Text, Value};
use luny_script::{Action, Actions, Expr, Fault, IntoValue, Outcome, Rounds, Run, blocks, kinds};

use crate::{Get, spot};

/// A loop that has yet to be given its actions.
#[derive(Clone)]
pub struct ForEachLoop(Expr);

kinds!(ForEachLoop: "a loop without its actions" => "ForEach(\"enemy\").Do(Loop.Item.Destroy())");

blocks! {
    "Groups":
    /// A loop over the members of a group, given by its name, or over the items of a list.
    "ForEach" fn for_each(items: Expr) -> ForEachLoop { ForEachLoop(items) }
}

blocks! {
    "Groups":
    impl GroupBlocks for Get {
        /// The first member of a group in tree order, or null.
        "First" fn first(&self, group: Expr) -> Expr {
            queried(group.clone(), |index, run, _| Ok(index.first(run))).known_as_shared(group)
        }
        /// The member of a group that is nearest to the host, or null. It is never the host itself.
        "Nearest" fn nearest(&self, group: Expr) -> Expr {
            queried(group, |index, run, _| match spot::host_position(run) {
                Some(from) => Ok(index.nearest(run, from)),
                None if run.host().is_none() => Ok(None),
                None => Err(Fault::new("Get.Nearest needs a host with a position, such as a Node2D or Node3D")),
            })
        }
        /// The number of members of a group, without those that have been destroyed.
        "Count" fn count(&self, group: Expr) -> Expr {
            queried(group, |index, run, groups| Ok(index.count(run, groups) as f64))
        }
    }

    impl ForEachBlocks for ForEachLoop {
        /// Runs the actions for each as `Loop.Item`. Members that join during the loop, or are destroyed
        /// before their turn, are left out.
        "Do" fn do_(&self, actions: Actions) -> Action {
            let items = self.0.clone();
            Action::linked(move |linker| {
                let (items, rounds) = (linker.operand::<Value>(&items), Rounds::default());
                let steps = linker.in_loop(|linker| linker.steps(&actions));
                move |run| {
                    let mut counter = 0.0;
                    each_item(run, &items.get(run)?, &rounds, |item| {
                        counter += 1.0;
                        let mut scope = *run.scope();
                        (scope.item, scope.counter) = (Some(item), counter);
                        steps.run(&run.with(&scope))
                    })
                }
            })
        }
    }
}

fn queried<R: IntoValue>(
    group: Expr,
    query: impl Fn(&mut Index, &Run, &Groups) -> Outcome<R> + Copy + Send + Sync + 'static,
) -> Expr {
    Expr::linked(move |linker| {
        let (group, groups) = (linker.operand::<Text>(&group), linker.shared::<Groups>());
        let known = group.constant().map(|group| groups.index(group));
        // The index only reads from the engine, so nothing can re-enter it.
        move |run| match &known {
            Some(index) => query(&mut index.borrow_mut(), run, &groups),
            None => query(&mut groups.index(&group.get(run)?).borrow_mut(), run, &groups),
        }
    })
}

fn each_item(run: &Run, items: &Value, rounds: &Rounds, mut visit: impl FnMut(&Value) -> Outcome) -> Outcome {
    let Value::Text(group) = items else {
        let count =
            crate::lists::count(items).map_err(|_| Fault::expected("a group's name or a list", items))?;
        return rounds.run(run, |round| {
            let item = items.item(round as usize).filter(|_| (round as usize) < count);
            item.map_or(Ok(false), |item| visit(&item).map(|()| true))
        });
    };
    let mut members = Vec::new();
    run.engine().group_members(group, &mut members);
    let mut living = members.into_iter().filter(|member| run.engine().presence(*member) == Presence::Alive);
    rounds.run(run, |_| living.next().map_or(Ok(false), |member| visit(&member.into()).map(|()| true)))
}
