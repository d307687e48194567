//! The places that have a name.

use std::any::TypeId;
use std::ops::Deref;

use luny_ir::Span;

use super::Place;
use super::registry::{BlockKind, Typed};
use crate::compile::{
    Action, ActionNode, Declaration, Definition, Expr, ExprNode, Linker, Name, Statement, Task, VariableName,
};
use crate::converts;
use crate::source::Literal;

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
