//! Values that can be assigned to.

use std::any::TypeId;
use std::ops::Deref;
use std::sync::Arc;

use luny_ir::{BinaryOp, Span};

use super::registry::{BlockKind, Typed};
use crate::compile::{
    Action, ActionNode, Declaration, Definition, Expr, ExprNode, Linker, Name, Statement, Task, VariableName,
};
use crate::converts;
use crate::source::Literal;

type Read = dyn Fn(Expr) -> Expr + Send + Sync;
type Write = dyn Fn(Expr, Expr) -> Action + Send + Sync;

/// A value that can be assigned to: a variable, a property, or a part of either.
#[derive(Clone)]
pub struct Place {
    value: Expr,
    owner: Expr,
    read: Arc<Read>,
    write: Arc<Write>,
    /// Its name, if it is a member of its owner.
    member: Option<Name>,
    /// Whether it lies in what another place holds, which is read anew for the read and for the write.
    is_inner: bool,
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
            is_inner: false,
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
        Self { write: Arc::new(write), ..self.clone() }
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
        let (read, name, whole) = (self.read.clone(), self.name, self.clone());
        let put = Arc::new(put);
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
        Self { is_inner: true, ..Self::new(&self.owner, move |owner| get(read(owner).named(name)), write) }
    }

    /// This place, with each value passing through `check` before it is written.
    pub fn guarded(&self, check: impl Fn(Expr) -> Expr + Send + Sync + 'static) -> Self {
        let write = self.write.clone();
        Self { write: Arc::new(move |owner, value| write(owner, check(value))), member: None, ..self.clone() }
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

    /// `self op= value`.
    pub fn combine(&self, op: impl Into<BinaryOp>, value: Expr) -> Action {
        let op = op.into();
        let with = move |place: &Self, value: Expr| place.update(move |old| Expr::binary(op, old, &value));
        if !self.is_inner || value.is_leaf() {
            return with(self, value);
        }
        // The value comes first, since computing it may put something else into the outer place.
        self.with_owner(move |place| {
            let (place, value) = (place.clone(), value.clone());
            Action::lowered(move |linker| {
                let value = linker.local(&value).into();
                linker.action(&with(&place, value));
            })
        })
    }

    /// The action that `make` gives for this place with its owner computed only once.
    fn with_owner(&self, make: impl Fn(&Self) -> Action + Send + Sync + 'static) -> Action {
        if matches!(*self.owner.node, ExprNode::Host | ExprNode::Literal(_) | ExprNode::Local(_)) {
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

/// A variable of the instance, or a global.
#[derive(Clone)]
pub struct Variable {
    place: Place,
    name: VariableName,
}

impl Variable {
    fn from_name(name: VariableName) -> Self {
        let (value, target) = (Expr::from_node(ExprNode::Variable(name.clone())), name.clone());
        let write = move |_, new| Action::from_node(ActionNode::Assign(target.clone(), new));
        Self { place: Place::new(Literal::Null, move |_| value.clone(), write), name }
    }

    /// `Var[name]`.
    pub fn named(name: impl Into<Name>) -> Self {
        Self::from_name(VariableName { name: name.into(), is_global: false, declaration: None })
    }

    /// `GVar[name]`.
    pub fn global(name: impl Into<Name>) -> Self {
        Self::from_name(VariableName { name: name.into(), is_global: true, declaration: None })
    }

    /// This variable with a definition, which takes effect where the result is first written or used.
    pub fn defined(&self, definition: Definition) -> Self {
        let VariableName { name, is_global, declaration } = self.name.clone();
        let define = move |linker: &mut Linker| linker.define(&name, is_global, &definition);
        let declaration = match declaration {
            Some(before) => before.and(define),
            None => Declaration::new(define),
        };
        Self::from_name(VariableName { declaration: Some(declaration), ..self.name.clone() })
    }
}

impl Typed for Variable {
    const KIND: &'static BlockKind =
        &BlockKind { id: TypeId::of::<Self>(), name: "Variable", description: "a variable", form: "" };

    fn at(self, span: Span) -> Self {
        Self { place: self.place.at(span), ..self }
    }
}

impl Deref for Variable {
    type Target = Place;

    fn deref(&self) -> &Place {
        &self.place
    }
}

converts!(Variable => Place [Expr, Task], |variable| variable.place);
converts!(Variable => Declaration [Statement], |variable| {
    variable.name.declaration.unwrap_or_else(|| Declaration::new(|_| ()))
});
