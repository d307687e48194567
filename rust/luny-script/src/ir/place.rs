//! Values that can be assigned to.

use std::any::TypeId;
use std::ops::Deref;
use std::sync::Arc;

use luny_core::Value;

use super::{Effect, ExprNode};
use crate::link::Linker;
use crate::registry::{Kind, Typed};
use crate::{Action, Declaration, Definition, Expr, Literal, Name, Span, Statement, Task, converts};

type Read = dyn Fn(Expr) -> Expr + Send + Sync;
type Write = dyn Fn(Expr, Expr) -> Action + Send + Sync;

/// A value that can be assigned to: a variable, a property, or a part of either.
#[derive(Clone)]
pub struct Place {
    value: Expr,
    owner: Expr,
    read: Arc<Read>,
    write: Arc<Write>,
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
        Self { value: read(owner.clone()), owner, read: Arc::new(read), write: Arc::new(write) }
    }

    /// A part of this place, such as a vector's X. `put` makes the new whole from the old whole and the new part.
    pub fn part(
        &self,
        get: impl Fn(Expr) -> Expr + Send + Sync + 'static,
        put: impl Fn(Expr, Expr) -> Expr + Send + Sync + 'static,
    ) -> Self {
        let (read, whole) = (self.read.clone(), self.clone());
        let put = Arc::new(put);
        Self::new(
            &self.owner,
            move |owner| get(read(owner)),
            move |owner, part| {
                let put = put.clone();
                Self { owner, ..whole.clone() }.update(move |old| put(old, part.clone()))
            },
        )
    }

    /// `self = value`.
    pub fn assign(&self, value: impl Into<Expr>) -> Action {
        (self.write)(self.owner.clone(), value.into())
    }

    /// `self = change(self)`.
    pub fn update(&self, change: impl FnOnce(Expr) -> Expr) -> Action {
        let update = |owner: Expr| (self.write)(owner.clone(), change((self.read)(owner)));
        if matches!(*self.owner.node, ExprNode::Host | ExprNode::Literal(_)) {
            return update(self.owner.clone());
        }
        let owner = self.owner.clone();
        let action = update(Expr::of([], |run, ()| Ok(run.scope().owner.cloned())));
        Action::linked(move |linker| {
            let (owner, steps) = (linker.operand::<Value>(&owner), linker.steps(&action.clone().into()));
            move |run| {
                let owner = owner.get(run)?;
                let mut scope = *run.scope();
                scope.owner = Some(&owner);
                steps.run(&run.with(&scope))
            }
        })
    }
}

impl Typed for Place {
    const KIND: &'static Kind = &Kind {
        id: TypeId::of::<Self>(),
        name: "Place",
        description: "a variable, a property or a vector component",
        form: "",
    };

    fn at(self, span: Span) -> Self {
        Self { value: self.value.at(span), ..self }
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

#[derive(Clone)]
pub(crate) struct VariableName {
    pub name: Name,
    pub is_global: bool,
    pub declaration: Option<Declaration>,
}

/// A variable of the instance, or a global.
#[derive(Clone)]
pub struct Variable {
    place: Place,
    name: VariableName,
}

impl Variable {
    fn from_name(name: VariableName) -> Self {
        let (value, target) = (Expr::from_node(ExprNode::Variable(name.clone())), name.clone());
        let write = move |_, new: Expr| {
            let target = target.clone();
            Action::from_step(Some(Effect::Assign(target.clone(), new.clone())), move |linker| {
                linker.assignment(&target, &new)
            })
        };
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
    const KIND: &'static Kind =
        &Kind { id: TypeId::of::<Self>(), name: "Variable", description: "a variable", form: "" };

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
