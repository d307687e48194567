//! How a loop goes over items or the members of a group.

use luny_core::Value;
use luny_core::engine::Presence;
use luny_script::registry::Typed;
use luny_script::{Effects, Expr, Holder, Linker, Local, LocalName, OpenLoop, Origin, Role, Run, ShortCut};

use super::ForEachLoop;
use super::loops::{begin_while, counted};
use crate::groups::{Lister, Listing};

/// So many items of an engine's collection are converted at once. More are converted as the loop comes to them.
const FEW_ITEMS: usize = 4;

/// The present items of an engine's collection and their number, if they are more than a few.
fn frozen(source: &Value) -> Option<(Value, usize)> {
    let Value::Foreign(collection) = source else { return None };
    let count = collection.count().filter(|count| *count > FEW_ITEMS)?;
    Some((collection.frozen_items()?, count))
}

/// Where a `ForEach` has come to.
#[derive(Clone, Copy)]
struct Cursor {
    /// A list, an array of the engine's, or how many numbers are counted. Null in a loop over a group.
    items: Local,
    members: Local,
    next: Local,
    item: Local,
}

impl ForEachLoop {
    fn tell(&self, linker: &mut Linker, name: Option<&LocalName>) {
        linker.uses(Role::ReadsGroup, self.0.origin());
        let item = Origin::Item(self.0.only_read().origin().into());
        for holder in name.map(LocalName::holder).into_iter().chain([Holder::LoopItem]) {
            linker.flows(holder, item.clone());
        }
    }

    /// With a `name` it is a `for`, where a number stands for the whole numbers below it.
    pub(super) fn begin(&self, linker: &mut Linker, name: Option<&LocalName>) -> OpenLoop {
        linker.tell(|linker| self.tell(linker, name));
        let [items, members, next, item] = [(); 4].map(|()| linker.local(&0.into()));
        let (cursor, takes_numbers) = (Cursor { items, members, next, item }, name.is_some());
        let count = Expr::native(Effects::Reads, [self.0.only_read()], move |linker| {
            let (lister, is_undisturbed) = (Lister::new(linker), linker.is_next_loop_undisturbed());
            move |run, source: Value| match source {
                Value::Number(count) if takes_numbers => {
                    cursor.items.set(run, count);
                    Ok(count)
                }
                // It needs no copy.
                Value::List(items) if is_undisturbed(run) => {
                    Ok(cursor.start(run, Listing { items, are_members: false }))
                }
                // A loop that waits is saved with its items, each for itself.
                _ => match if cursor.items.is_lasting() { None } else { frozen(&source) } {
                    Some((items, count)) => {
                        cursor.items.set(run, items);
                        Ok(count as f64)
                    }
                    None => Ok(cursor.start(run, lister.items(run, &source)?)),
                },
            }
        });
        let locals = luny_script::Loop { item: Some(item), ..counted(linker, &count.named("Items")) };
        name.into_iter().for_each(|name| linker.name_local(name, item));
        let advance = Expr::native(Effects::Reads, [], move |_| move |run, ()| Ok(cursor.advance(run)));
        begin_while(
            linker,
            locals,
            &advance.with_short_cut(ShortCut::Next { items, members, next, item }).named("Next"),
        )
    }
}

impl Cursor {
    /// Gives the number of items.
    fn start(self, run: &Run, Listing { items, are_members }: Listing) -> f64 {
        let count = items.len();
        if are_members {
            self.items.set(run, Value::Null);
        }
        if are_members { self.members } else { self.items }.set(run, Value::List(items));
        count as f64
    }

    /// Goes to the next item, and returns whether there is one.
    #[inline(always)]
    fn advance(&self, run: &Run) -> bool {
        let mut next = self.next.number(run).unwrap_or_default() as u32 as usize;
        while let Some(member) = self.members.object_at(run, next) {
            next += 1;
            if run.engine().presence(member) == Presence::Alive {
                self.next.set(run, f64::from(next as u32));
                self.item.set(run, member);
                return true;
            }
        }
        self.take_item(run, next)
    }

    #[inline(never)]
    fn take_item(&self, run: &Run, next: usize) -> bool {
        let item = self.items.peek(run, |items| match items {
            Value::Number(count) => ((next as f64) < *count).then(|| Value::from(next as f64)),
            _ => items.item(next),
        });
        // Only a damaged save has counted as far as the largest number.
        let Some((item, after)) = item.zip((next as u32).checked_add(1)) else { return false };
        self.next.set(run, f64::from(after));
        self.item.set(run, item);
        true
    }
}
