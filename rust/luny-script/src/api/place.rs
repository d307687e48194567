//! Values that can be assigned to.

use std::any::TypeId;
use std::ops::Deref;
use std::sync::Arc;

use luny_core::Value;
use luny_ir::Span;

use super::registry::{BlockKind, Typed};
use crate::compile::{Action, Expr, ExprNode, Linker, Name, Task};
use crate::converts;
use crate::source::Literal;

type Read = dyn Fn(Expr) -> Expr + Send + Sync;
type Write = dyn Fn(Expr, Expr) -> Action + Send + Sync;
type Put = dyn Fn(Expr, Expr) -> Expr + Send + Sync;
type Hold = dyn Fn(&mut Linker) -> Place + Send + Sync;

/// A value that can be assigned to: a variable, a property, or a part of either.
#[derive(Clone)]
pub struct Place {
    value: Expr,
    owner: Expr,
    read: Arc<Read>,
    write: Arc<Write>,
    /// Its name, if it is a member of its owner.
    member: Option<Name>,
    /// For a place in what another place holds: the same place in what that holds now.
    hold: Option<Arc<Hold>>,
}

impl Place {
    /// A place in `owner`. `read` makes the block that reads it from an owner, and `write` the one that puts a
    /// value into an owner. `+=` computes the owner only once.
    pub fn new(
        owner: impl Into<Expr>,
        read: impl Fn(Expr) -> Expr + Send + Sync + 'static,
        write: impl Fn(Expr, Expr) -> Action + Send + Sync + 'static,
    ) -> Self {
        let owner = owner.into();
        Self {
            value: read(owner.clone()),
            owner,
            read: Arc::new(read),
            write: Arc::new(write),
            member: None,
            hold: None,
        }
    }

    /// Says that this place is the member `name` of its owner.
    pub fn as_member(self, name: Name) -> Self {
        Self { member: Some(name), ..self }
    }

    /// What [`as_member`](Self::as_member) has said.
    pub fn member(&self) -> Option<&Name> {
        self.member.as_ref()
    }

    /// This place, with a quicker way to write it that comes first. `attempt` is given the owner and the value, and
    /// gives whether it has written that.
    pub fn attempting(&self, attempt: impl Fn(Expr, Expr) -> Expr + Send + Sync + 'static) -> Self {
        let (general, attempt) = (self.clone(), Arc::new(attempt));
        let write = move |owner, value: Expr| {
            let attempt = attempt.clone();
            Self { owner, ..general.clone() }.with_owner(move |place| {
                let (place, attempt, value) = (place.clone(), attempt.clone(), value.clone());
                Action::lowered(move |linker| {
                    let (value, end) = (computed_once(linker, &value), linker.label());
                    linker.jump_if(&attempt(place.owner.clone(), value.clone()), true, end);
                    linker.action(&(place.write)(place.owner.clone(), value).named(linker.name));
                    linker.bind(end);
                })
            })
        };
        Self { write: Arc::new(write), hold: None, ..self.clone() }
    }

    /// A part of this place, such as a vector's X. `put` makes the new whole from the old whole and the new part.
    pub fn part(
        &self,
        get: impl Fn(Expr) -> Expr + Send + Sync + 'static,
        put: impl Fn(Expr, Expr) -> Expr + Send + Sync + 'static,
    ) -> Self {
        let (read, name, whole) = (self.read.clone(), self.name, self.clone());
        let put = Arc::new(put);
        Self::new(
            &self.owner,
            move |owner| get(read(owner).named(name)),
            move |owner, part| {
                let put = put.clone();
                Self { owner, ..whole.clone() }.update(move |old| put(old, part.clone()))
            },
        )
    }

    /// A member of what this place holds. `put` writes it, and gives the changed copy if that is a plain value such
    /// as a vector, or else null. The copy is then written to this place.
    pub fn inner(
        &self,
        get: impl Fn(Expr) -> Expr + Send + Sync + 'static,
        put: impl Fn(Expr, Expr) -> Expr + Send + Sync + 'static,
    ) -> Self {
        self.inside(Arc::new(get), Arc::new(put))
    }

    fn inside(&self, get: Arc<Read>, put: Arc<Put>) -> Self {
        let (read, name, whole) = (self.read.clone(), self.name, self.clone());
        let hold = {
            let (whole, get, put) = (self.clone(), get.clone(), put.clone());
            move |linker: &mut Linker| {
                whole.held(linker).with_reference_kept(linker).inside(get.clone(), put.clone())
            }
        };
        let write = move |owner, part: Expr| {
            let (whole, put) = (Self { owner, ..whole.clone() }, put.clone());
            whole.with_owner(move |whole| {
                let (whole, put, part) = (whole.clone(), put.clone(), part.clone());
                Action::lowered(move |linker| {
                    // The part comes first, since computing it may change the whole.
                    let part = computed_once(linker, &part);
                    let old = (whole.read)(whole.owner.clone()).named(whole.name);
                    let (changed, end) = (Expr::from(linker.local(&put(old, part))), linker.label());
                    linker.jump_if(&changed.equals(Literal::Null), true, end);
                    let outer = std::mem::replace(&mut linker.is_writing_back, true);
                    linker.action(&whole.assign(changed));
                    linker.is_writing_back = outer;
                    linker.bind(end);
                })
            })
        };
        Self {
            hold: Some(Arc::new(hold)),
            ..Self::new(&self.owner, move |owner| get(read(owner).named(name)), write)
        }
    }

    /// The action that `make` gives for this place in the objects, lists and maps that lead to it now. It is for an
    /// action that runs code, which may put others there between a read and the write.
    pub fn holding(&self, make: impl Fn(&Self) -> Action + Send + Sync + 'static) -> Action {
        if self.hold.is_none() {
            return make(self);
        }
        let place = self.clone();
        Action::lowered(move |linker| {
            let held = place.held(linker);
            linker.action(&make(&held));
        })
    }

    fn held(&self, linker: &mut Linker) -> Self {
        match &self.hold {
            Some(hold) => hold(linker).named(self.name).at(self.span()),
            None if self.has_fixed_owner() => self.clone(),
            None => Self { owner: linker.local(&self.owner).into(), ..self.clone() },
        }
    }

    /// This place, which goes on giving the reference that it has now. A plain value is read afresh, since the rest
    /// of it must not be set back.
    fn with_reference_kept(&self, linker: &mut Linker) -> Self {
        let (place, fresh) = (self.clone(), (self.read)(self.owner.clone()).named(self.name).at(self.span()));
        let kept = Expr::from(linker.local(&fresh));
        let is_reference =
            |value: Value| Ok(value == Value::Null || value.as_object().is_some() || value.count().is_some());
        let value = Expr::reading([kept.clone()], is_reference).named("reference").choose(kept, fresh);
        Self::new(Literal::Null, move |_| value.clone(), move |_, new| place.assign(new)).named(self.name)
    }

    /// This place, with each value passing through `check` before it is written.
    pub fn guarded(&self, check: impl Fn(Expr) -> Expr + Send + Sync + 'static) -> Self {
        let write = self.write.clone();
        Self {
            write: Arc::new(move |owner, value| write(owner, check(value))),
            member: None,
            hold: None,
            ..self.clone()
        }
    }

    /// `self = value`.
    pub fn assign(&self, value: impl Into<Expr>) -> Action {
        (self.write)(self.owner.clone(), value.into()).named(self.name)
    }

    /// `self = change(self)`.
    pub fn update(&self, change: impl Fn(Expr) -> Expr + Send + Sync + 'static) -> Action {
        self.with_owner(move |place| {
            place.assign(change((place.read)(place.owner.clone()).named(place.name)))
        })
    }

    fn has_fixed_owner(&self) -> bool {
        matches!(*self.owner.node, ExprNode::Host | ExprNode::Literal(_) | ExprNode::Local(_))
    }

    /// The action that `make` gives for this place with its owner computed only once.
    fn with_owner(&self, make: impl Fn(&Self) -> Action + Send + Sync + 'static) -> Action {
        if self.has_fixed_owner() {
            return make(self);
        }
        let place = self.clone();
        Action::lowered(move |linker| {
            let owner = linker.local(&place.owner).into();
            linker.action(&make(&Self { owner, ..place.clone() }));
        })
    }
}

fn computed_once(linker: &mut Linker, value: &Expr) -> Expr {
    if value.is_leaf() { value.clone() } else { linker.local(value).into() }
}

impl Typed for Place {
    const KIND: &'static BlockKind = &BlockKind {
        id: TypeId::of::<Self>(),
        name: "Place",
        description: "a variable, a property or a vector component",
        form: "",
    };

    fn at(self, span: Span) -> Self {
        Self { value: self.value.at(span), ..self }
    }

    fn named(self, name: &'static str) -> Self {
        Self { value: self.value.named(name), ..self }
    }
}

impl Deref for Place {
    type Target = Expr;

    fn deref(&self) -> &Expr {
        &self.value
    }
}

impl From<&Place> for Place {
    fn from(place: &Place) -> Self {
        place.clone()
    }
}

converts!(Place => Expr [Task], |place| place.value);
