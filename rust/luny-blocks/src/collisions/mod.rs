//! `On.Collision`: tells new contacts from lasting and ended ones.

mod polls;

use std::cell::Cell;
use std::rc::Rc;

use luny_core::engine::{Contact, Lifecycle, Presence};
use luny_core::{ObjectId, Point, Text, Value};
use luny_script::registry::Typed;
use luny_script::{
    Actions, Declaration, Effects, Expr, Linker, Need, Optional, Outcome, Role, Run, Site, Slot, Span,
    Statement, Steps, Trigger, blocks, converts, kinds, namespace,
};
use polls::Polls;
use smallvec::SmallVec;

use crate::On;

namespace! {
    "Collisions":
    /// The collision being handled.
    Collision => "Collision.Normal";
}

/// A handler for collisions. Its clauses come in any order.
#[derive(Clone)]
pub struct CollisionHandler {
    object: Expr,
    group: Option<Expr>,
    begins: Vec<Actions>,
    stays: Vec<Actions>,
    ends: Vec<Actions>,
    span: Span,
}

kinds!(CollisionHandler: "a collision handler");

converts!(CollisionHandler => Declaration [Statement], |handler| {
    let span = handler.span;
    Declaration::new(move |linker| handler.link(linker)).at(span)
});

blocks! {
    "Collisions":
    impl OnCollisionBlocks for On {
        /// Hears the bodies and areas in the mask of the host, or of another collision object such as a child.
        /// Handlers run at the start of Heartbeat, once for each object, which is `Other`.
        "Collision" fn collision(&self, object: Optional) -> CollisionHandler {
            let (group, begins, stays, ends) = Default::default();
            CollisionHandler { object: object.or(Expr::host()), group, begins, stays, ends, span: Span::caller() }
        }
    }

    impl CollisionHandlerBlocks for CollisionHandler {
        /// Hears only the members of a group.
        "With" fn with(&self, group: Expr) -> CollisionHandler {
            CollisionHandler { group: Some(group), ..self.clone() }
        }
        /// Runs in the first step in which the two touch.
        "Begins" | "Do" fn begins(&self, actions: Actions) -> CollisionHandler {
            CollisionHandler { begins: [&self.begins[..], &[actions]].concat(), ..self.clone() }
        }
        /// Runs in every step in which they touch, the first included.
        "Stays" fn stays(&self, actions: Actions) -> CollisionHandler {
            CollisionHandler { stays: [&self.stays[..], &[actions]].concat(), ..self.clone() }
        }
        /// Runs in the first step in which they no longer touch. `Other` may have been freed.
        "Ends" fn ends(&self, actions: Actions) -> CollisionHandler {
            CollisionHandler { ends: [&self.ends[..], &[actions]].concat(), ..self.clone() }
        }
    }

    impl CollisionBlocks for Collision {
        /// When two bodies touch, the direction out of the other's surface: up for the one that lands. Else null.
        "Normal" fn normal(&self) -> Expr { Expr::native(Effects::Reads, [], |_| |run, ()| Ok(run.scope().normal)) }
    }
}

struct Listener {
    begins: Vec<Steps>,
    stays: Vec<Steps>,
    ends: Vec<Steps>,
    /// The list of the objects that touched in the last step. It is saved, so a loaded state begins none anew.
    touching: Slot,
    site: Site,
}

impl CollisionHandler {
    fn link(&self, linker: &mut Linker) {
        let object = linker.operand::<Option<ObjectId>>(&self.object);
        let group = self.group.as_ref().map(|group| linker.operand::<Text>(group));
        self.group.iter().for_each(|group| linker.uses(Role::ReadsGroup, group));
        let mut link_all =
            |handlers: &[Actions]| handlers.iter().map(|actions| linker.steps(actions)).collect::<Vec<_>>();
        let (begins, stays, ends) = (link_all(&self.begins), link_all(&self.stays), link_all(&self.ends));
        if [&begins, &stays, &ends].into_iter().flatten().all(Steps::is_empty) {
            return;
        }
        if self.object.is_host() {
            linker.need(Need::CollisionShape);
        }
        let touching = linker.slot("contacts");
        let listener = Listener { begins, stays, ends, touching, site: linker.site() };
        let (polls, buffer) = (linker.shared::<Polls>(), Cell::new(Vec::new()));
        let question = Rc::new(move |run: &Run| -> Outcome<_> {
            Ok((object.get(run)?, group.as_ref().map(|group| group.get(run)).transpose()?))
        });
        let has_asked = linker.game_flag("has asked");
        // The first step of a loaded game must find its contacts as early as any other.
        let resume = linker.steps_of({
            let (polls, question) = (polls.clone(), question.clone());
            move |run| {
                if has_asked.is_set(run)
                    && let (Some(object), group) = question(run)?
                {
                    polls.expect(object, group);
                }
                Ok(())
            }
        });
        linker.on(Trigger::Connect, resume);
        let listen = linker.steps_of(move |run| {
            let (object, group) = question(run)?;
            has_asked.set(run, 1.0);
            let mut contacts = buffer.take();
            contacts.clear();
            object.map_or(Ok(()), |object| polls.contacts(run, object, group, &mut contacts))?;
            listener.hear(run, &contacts);
            buffer.set(contacts);
            Ok(())
        });
        linker.on(Trigger::BeforeHeartbeat, listen);
        // A pooled object that comes back must hear what it touches as new.
        let forget = linker.steps_of(move |run| {
            touching.set(run, Value::Null);
            has_asked.set(run, 0.0);
            Ok(())
        });
        linker.on(Trigger::Lifecycle(Lifecycle::Disabled), forget);
    }
}

impl Listener {
    fn note(&self, run: &Run, change: &str, other: Option<ObjectId>) {
        run.note(self.site, || {
            let other = other.and_then(|other| run.engine().name(other));
            format!("collision {change} with {}", other.as_deref().unwrap_or("a freed object"))
        });
    }

    fn hear(&self, run: &Run, contacts: &[Contact]) {
        let now = || contacts.iter().map(|contact| contact.other);
        let before: SmallVec<[Value; 8]> = match self.touching.get(run) {
            Value::List(objects) if objects.items().iter().map(Value::as_object).eq(now().map(Some)) => {
                return tell_each(run, &self.stays, contacts.iter());
            }
            Value::List(objects) => objects.iter().collect(),
            _ => SmallVec::new(),
        };

        if !before.is_empty() || !contacts.is_empty() {
            self.touching.set(run, now().map(Value::from).collect::<Vec<_>>().into());
            let (old, new) = (sorted(before.iter().filter_map(Value::as_object)), sorted(now()));
            for other in before
                .iter()
                .map(Value::as_object)
                .filter(|other| other.is_none_or(|other| new.binary_search(&other.0).is_err()))
            {
                self.note(run, "ends", other);
                tell(run, &self.ends, other, None);
            }
            let begun = contacts.iter().filter(|contact| old.binary_search(&contact.other.0).is_err());
            tell_each(
                run,
                &self.begins,
                begun.inspect(|contact| self.note(run, "begins", Some(contact.other))),
            );
        }
        tell_each(run, &self.stays, contacts.iter());
    }
}

fn sorted(objects: impl Iterator<Item = ObjectId>) -> SmallVec<[u64; 8]> {
    let mut ids: SmallVec<_> = objects.map(|object| object.0).collect();
    ids.sort_unstable();
    ids
}

/// An object that an earlier handler of this step destroyed is still heard: it did touch.
fn tell_each<'a>(run: &Run, handlers: &[Steps], contacts: impl Iterator<Item = &'a Contact>) {
    if handlers.is_empty() {
        return;
    }
    for contact in contacts.filter(|contact| run.engine().presence(contact.other) != Presence::Gone) {
        tell(run, handlers, Some(contact.other), contact.normal);
    }
}

fn tell(run: &Run, handlers: &[Steps], other: Option<ObjectId>, normal: Option<Point>) {
    let mut scope = *run.scope();
    (scope.other, scope.normal) = (other, normal);
    for steps in handlers.iter().take_while(|_| run.is_active()) {
        steps.attempt(&run.with(&scope));
        run.end_handler();
    }
}
