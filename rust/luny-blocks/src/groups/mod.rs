//! Many objects at once.

mod index;
mod nearest;
mod ranks;

use std::cell::RefCell;
use std::rc::Rc;

use index::{Groups, Index};

use luny_core::{List, Text, Value};
use luny_script::{Effects, Expr, Fault, IntoValue, Linker, Literal, Origin, Outcome, Role, Run, blocks};

use crate::objects::Get;
use crate::{lists, spot};

blocks! {
    "Groups":
    impl GroupBlocks for Get {
        /// The first member of a group in tree order, or null.
        "First" fn first(&self, group: Expr) -> Expr {
            queried(&group, |index, run| Ok(index.first(run.engine())))
                .kept_until_regrouping()
                .with_origin(Origin::Group(group.origin().into()))
        }
        /// The member of a group that is nearest to the host, or null. It is never the host itself.
        "Nearest" fn nearest(&self, group: Expr) -> Expr {
            queried(&group, |index, run| match spot::host_position(run) {
                Some(from) => Ok(index.nearest(run.engine(), run.host(), from)),
                None if run.host().is_none() => Ok(None),
                None => Err(Fault::new("Get.Nearest needs a host with a position, such as a Node2D or Node3D")),
            })
            .with_origin(Origin::Group(group.origin().into()))
        }
        /// A list of the members of a group that are at most `distance` from the host, nearest first. The host is
        /// never among them.
        "Within" fn within(&self, group: Expr, distance: Expr) -> Expr {
            Expr::native(Effects::Reads, [group.clone(), distance], |linker| {
                let lister = Lister::new(linker);
                move |run, (group, distance): (Text, f64)| {
                    if distance < 0.0 || distance.is_nan() {
                        return Err(Fault::new(format!("a distance must be zero or more, but this is {distance}")));
                    }
                    let members = match spot::host_position(run) {
                        Some(from) => lister.with_index(&group, |index| index.within(run.engine(), run.host(), from, distance as f32)),
                        None if run.host().is_none() => List::default(),
                        None => return Err(Fault::new("Get.Within needs a host with a position, such as a Node2D or Node3D")),
                    };
                    run.spend_items(members.len())?;
                    Ok(Value::List(members))
                }
            })
            .using(Role::ReadsGroup, &group)
            .with_origin(Origin::List(Origin::Group(group.origin().into()).into()))
        }
        /// The number of members of a group, without those that have been destroyed.
        "Count" fn count(&self, group: Expr) -> Expr {
            queried(&group, |index, run| Ok(index.count(run.engine()) as f64))
        }
    }
}

/// An index only reads from the engine, so nothing can re-enter it.
fn queried<R: IntoValue>(
    group: &Expr,
    query: impl Fn(&mut Index, &Run) -> Outcome<R> + Copy + Send + Sync + 'static,
) -> Expr {
    let value = match group.constant() {
        Some(Literal::Text(name)) => {
            let name = name.to_string();
            Expr::native(Effects::Reads, [], move |linker| {
                let index = linker.shared::<Groups>().index(&name.as_str().into());
                move |run, ()| query(&mut index.borrow_mut(), run)
            })
        }
        _ => Expr::native(Effects::Reads, [group.clone()], move |linker| {
            let groups = linker.shared::<Groups>();
            move |run, group: Text| query(&mut groups.index(&group).borrow_mut(), run)
        }),
    };
    value.using(Role::ReadsGroup, group)
}

/// What a loop goes over, as it was when the loop started.
pub(crate) struct Listing {
    pub items: List,
    /// Whether the items are members of a group. One of those is left out if it is not alive at its turn.
    pub are_members: bool,
}

/// Lists the items for one loop of a script.
pub(crate) struct Lister {
    groups: Rc<Groups>,
    /// That of the group which it listed last.
    latest: RefCell<Option<Rc<RefCell<Index>>>>,
}

impl Lister {
    pub fn new(linker: &mut Linker) -> Self {
        Self { groups: linker.shared(), latest: RefCell::default() }
    }

    fn with_index<T>(&self, group: &Text, query: impl FnOnce(&mut Index) -> T) -> T {
        let mut latest = self.latest.borrow_mut();
        latest.take_if(|index| index.borrow().group != *group);
        query(&mut latest.get_or_insert_with(|| self.groups.index(group)).borrow_mut())
    }

    /// The members of the group of that name, or the items of a list or of one of the engine's collections.
    pub fn items(&self, run: &Run, source: &Value) -> Outcome<Listing> {
        if let Value::Text(group) = source {
            let items = self.with_index(group, |index| index.values(run.engine()));
            return Ok(Listing { items, are_members: true });
        }
        lists::count(source).map_err(|_| Fault::expected("a group's name or a list", source))?;
        let items = lists::items(run, source)?;
        Ok(Listing { items, are_members: false })
    }
}
