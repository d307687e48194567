//! The variables of other objects' behaviours.

use luny_core::{ObjectId, Value};
use luny_script::{Access, Action, Effects, Expr, Name, Place, Role, VariableOf, blocks, kinds};

/// The variables of another object's behaviours.
#[derive(Clone)]
pub struct ObjectVariables(Expr);

impl ObjectVariables {
    /// What tools know of the object.
    pub fn origin(&self) -> luny_script::Origin {
        self.0.origin()
    }
}

kinds!(ObjectVariables: "an object's variables without a name" => "Other.Var[\"hp\"]");

blocks! {
    "Objects":
    impl VariablesOfBlocks for Expr {
        /// The variables of the object's behaviours.
        "Var" fn var(&self) -> ObjectVariables { ObjectVariables(self.clone()) }
    }

    impl ObjectVariableBlocks for ObjectVariables {
        /// Reads the variable from the first behaviour that has it, and writes it in all that have it.
        "[]" fn get(&self, name: Name) -> Place {
            let [reads, writes] = [Access::ReadVariable, Access::WriteVariable].map(|access| Role::Member(access, self.0.origin()));
            let written = name.clone();
            Place::new(
                &self.0,
                move |owner| read(owner, name.clone(), reads.clone()),
                move |owner, value| write(owner, written.clone(), value, writes.clone()),
            )
        }
    }
}

fn read(owner: Expr, name: Name, role: Role) -> Expr {
    // A spawn that has yet to awake computes the first value now.
    Expr::native(Effects::Any, [owner], move |linker| {
        linker.uses(role.clone(), &name);
        let variable = VariableOf::new(name.as_str());
        move |run, owner: Option<ObjectId>| Ok(owner.map(|owner| variable.get(run, owner)))
    })
}

fn write(owner: Expr, name: Name, value: Expr, role: Role) -> Action {
    Action::native(Effects::Any, [owner, value], move |linker| {
        linker.uses(role.clone(), &name);
        let variable = VariableOf::new(name.as_str()).at(linker.site());
        move |run, (owner, value): (Option<ObjectId>, Value)| {
            owner.map_or(Ok(()), |owner| variable.set(run, owner, value))
        }
    })
}
