//! Variables of an instance and of the game.

use std::ops::Deref;

use luny_script::registry::{Kind, Parameter, Supply, Typed};
use luny_script::{
    Action, BinaryOp, Declaration, Definition, Expr, Name, Place, SlotType, Statement, Task, UnaryOp,
    Variable, blocks, converts, kinds, namespace,
};

use crate::Scene;

namespace! {
    "Variables":
    /// The variables of this instance.
    Var => "Var[\"hp\"] or Var.Define(\"hp\", 10)";
    /// The variables of the whole game, which are kept across scenes.
    GVar => "GVar[\"score\"] or GVar.Define(\"score\", 0)";
    /// In `Var.Export`, makes a slot for a node.
    Node => "Var.Export(\"target\", Node)";
    /// In `Var.Export`, makes a slot for a resource.
    Resource => "Var.Export(\"icon\", Resource)";
}

/// The type of an inspector slot.
#[derive(Clone)]
pub struct SlotOf(pub(crate) SlotType);

/// What an exported variable starts as: a value, or the type of an empty slot.
pub struct ExportDefault(Definition);

/// A variable that shows in the inspector.
#[derive(Clone)]
pub struct Exported(Variable);

/// A global with a first value.
#[derive(Clone)]
pub struct DefinedGlobal(Variable);

kinds!(SlotOf: "the type of a slot" => "Var.Export(\"mob\", Scene)", Exported: "a variable", DefinedGlobal: "a variable");
converts!(Node => SlotOf [ExportDefault], |_| SlotOf(SlotType::Node));
converts!(Scene => SlotOf [ExportDefault], |_| SlotOf(SlotType::Scene));
converts!(Resource => SlotOf [ExportDefault], |_| SlotOf(SlotType::Resource));
converts!(Exported => Variable [Place, Expr, Task, Declaration, Statement], |exported| exported.0);
converts!(DefinedGlobal => Variable [Place, Expr, Task, Declaration, Statement], |global| global.0);
luny_script::rust_operators!(Exported, &Exported, DefinedGlobal, &DefinedGlobal);

impl From<SlotOf> for ExportDefault {
    fn from(SlotOf(slot): SlotOf) -> Self {
        Self(Definition::ExportSlot(slot))
    }
}

impl<T: Into<Expr>> From<T> for ExportDefault {
    fn from(first: T) -> Self {
        Self(Definition::Export(first.into()))
    }
}

impl Parameter for ExportDefault {
    const EXPECTS: &'static Kind = Expr::KIND;

    fn take(supply: &mut Supply<'_>) -> Option<Self> {
        supply.read(|block| {
            block
                .to::<SlotOf>()
                .map_or_else(|| block.expect::<Expr>().map(Self::from), |slot| Ok(slot.into()))
        })
    }
}

impl Deref for Exported {
    type Target = Variable;

    fn deref(&self) -> &Variable {
        &self.0
    }
}

impl Deref for DefinedGlobal {
    type Target = Variable;

    fn deref(&self) -> &Variable {
        &self.0
    }
}

fn apply(place: &Place, op: BinaryOp, value: Expr) -> Action {
    place.update(|old| Expr::binary(op, old, value))
}

blocks! {
    "Variables":
    impl VarBlocks for Var {
        /// The variable of that name. It is null until it is set.
        "[]" fn get(&self, name: Name) -> Variable {
            Variable::named(name)
        }

        /// A variable with a first value.
        "Define" fn define(&self, name: Name, first: Expr) -> Variable {
            Variable::named(name).defined(Definition::First(first))
        }

        /// A variable that is also a property in the inspector. `Scene`, `Node` or `Resource` in place of the
        /// first value gives a typed slot.
        "Export" fn export(&self, name: Name, first: ExportDefault) -> Exported {
            Exported(Variable::named(name).defined(first.0))
        }

        /// A variable that cannot be written to.
        "Constant" fn constant(&self, name: Name, value: Expr) -> Variable {
            Variable::named(name).defined(Definition::Constant(value))
        }
    }

    impl ExportedBlocks for Exported {
        /// Shows the number as a slider between two ends.
        "Range" fn range(&self, low: Expr, high: Expr) -> Variable {
            self.defined(Definition::Range(low, high))
        }
    }

    impl GVarBlocks for GVar {
        /// The global of that name. It is null until it is set.
        "[]" fn get(&self, name: Name) -> Variable {
            Variable::global(name)
        }

        /// A global with a first value. It keeps a value that it already has.
        "Define" fn define(&self, name: Name, first: Expr) -> DefinedGlobal {
            DefinedGlobal(Variable::global(name).defined(Definition::First(first)))
        }
    }

    impl DefinedGlobalBlocks for DefinedGlobal {
        /// Resets the global to its first value before each new scene awakes.
        "PerScene" fn per_scene(&self) -> DefinedGlobal {
            DefinedGlobal(self.defined(Definition::PerScene))
        }

        /// Keeps the global in the slots that `Save.Write` writes.
        "Saved" fn saved(&self) -> DefinedGlobal {
            DefinedGlobal(self.defined(Definition::Saved))
        }
    }

    impl PlaceBlocks for Place {
        /// Gives it a value, like `=`.
        "Set" fn set(&self, value: Expr) -> Action {
            self.assign(value)
        }

        /// Adds to it, like `+=`.
        "Add" fn add_by(&self, value: Expr) -> Action {
            apply(self, BinaryOp::Add, value)
        }

        /// Subtracts from it, like `-=`.
        "Sub" fn sub_by(&self, value: Expr) -> Action {
            apply(self, BinaryOp::Subtract, value)
        }

        /// Multiplies it, like `*=`.
        "Mul" fn mul_by(&self, value: Expr) -> Action {
            apply(self, BinaryOp::Multiply, value)
        }

        /// Divides it, like `/=`.
        "Div" fn div_by(&self, value: Expr) -> Action {
            apply(self, BinaryOp::Divide, value)
        }

        /// Adds one to it.
        "Inc" fn inc(&self) -> Action {
            apply(self, BinaryOp::Add, 1.into())
        }

        /// Subtracts one from it.
        "Dec" fn dec(&self) -> Action {
            apply(self, BinaryOp::Subtract, 1.into())
        }

        /// Makes it false if it is true, and true otherwise.
        "Toggle" fn toggle(&self) -> Action {
            self.update(|old| Expr::unary(UnaryOp::Not, old))
        }
    }
}
