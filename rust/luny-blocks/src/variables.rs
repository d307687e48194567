//! Variables of an instance and of the game.

use std::ops::Deref;

use luny_script::registry::{BlockKind, Parameter, Supply, Typed};
use luny_script::{
    Action, Arithmetic, Declaration, Definition, Expr, Name, Place, SlotType, Statement, Task, UnaryOp,
    Values, Variable, blocks, converts, kinds, namespace,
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
pub struct SlotOf(SlotType, Option<String>);

impl SlotOf {
    /// A slot for a node of this class. Text has the bare class: `Var.Export("door", Area2D)`.
    pub fn node(class: &str) -> Self {
        Self(SlotType::Node, Some(class.to_owned()))
    }

    /// A slot for a resource of this class. Text has the bare class: `Var.Export("icon", Texture2D)`.
    pub fn resource(class: &str) -> Self {
        Self(SlotType::Resource, Some(class.to_owned()))
    }
}

/// What an exported variable starts as: a value, or the type of an empty slot.
pub struct ExportDefault(Definition, Option<String>);

/// A variable that shows in the inspector.
#[derive(Clone)]
pub struct Exported(Variable);

/// A global with a first value.
#[derive(Clone)]
pub struct DefinedGlobal(Variable);

kinds!(SlotOf: "the type of a slot" => "Var.Export(\"mob\", Scene)", Exported: "a variable", DefinedGlobal: "a variable");
converts!(Node => SlotOf [ExportDefault], |_| SlotOf(SlotType::Node, None));
converts!(Scene => SlotOf [ExportDefault], |_| SlotOf(SlotType::Scene, None));
converts!(Resource => SlotOf [ExportDefault], |_| SlotOf(SlotType::Resource, None));
converts!(Exported => Variable [Place, Expr, Task, Declaration, Statement], |exported| exported.0);
converts!(DefinedGlobal => Variable [Place, Expr, Task, Declaration, Statement], |global| global.0);
luny_script::rust_operators!(Exported, &Exported, DefinedGlobal, &DefinedGlobal);

impl From<SlotOf> for ExportDefault {
    fn from(SlotOf(slot, class): SlotOf) -> Self {
        Self(Definition::ExportSlot(slot), class)
    }
}

impl<T: Into<Expr>> From<T> for ExportDefault {
    fn from(first: T) -> Self {
        Self(Definition::Export(first.into()), None)
    }
}

impl Parameter for ExportDefault {
    const EXPECTS: &'static BlockKind = Expr::KIND;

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

fn apply(place: &Place, op: Arithmetic, value: Expr) -> Action {
    let is_literal = value.literal().is_some();
    let update = move |place: &Place| {
        let value = value.clone();
        place.update(move |old| Expr::binary(op, old, &value))
    };
    if is_literal { update(place) } else { place.holding(update) }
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

        /// A variable that is also a property in the inspector. `Scene`, or a class of node or resource, in place of
        /// the first value gives a typed slot.
        "Export" fn export(&self, name: Name, first: ExportDefault) -> Exported {
            let variable = Variable::named(name).defined(first.0);
            Exported(match first.1 {
                Some(class) => variable.defined(Definition::Class(class)),
                None => variable,
            })
        }

        /// A variable that cannot be written to.
        "Constant" fn constant(&self, name: Name, value: Expr) -> Variable {
            Variable::named(name).defined(Definition::Constant(value))
        }
    }

    impl ExportedBlocks for Exported {
        /// Shows the number as a slider between two ends.
        "Range" fn range(&self, low: Expr, high: Expr) -> Exported {
            Exported(self.defined(Definition::Range(low, high)))
        }

        /// Shows and stores the number as an integer. In a list or map, that goes for every whole number.
        "Whole" fn whole(&self) -> Exported {
            Exported(self.defined(Definition::Whole))
        }

        /// Shows a menu of these strings, or of these whole numbers.
        "OneOf" fn one_of(&self, choices: Values) -> Exported {
            Exported(self.defined(Definition::OneOf(choices.0)))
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
        /// Resets the global before each new scene awakes, to the first value that this scene gives it.
        "PerScene" fn per_scene(&self) -> DefinedGlobal {
            DefinedGlobal(self.defined(Definition::PerScene))
        }

        /// Keeps the global in the slots that `Save.Write` writes.
        "Saved" fn saved(&self) -> DefinedGlobal {
            DefinedGlobal(self.defined(Definition::Saved))
        }

        /// Keeps the global in this slot alone, which then holds no global that does not name it.
        "Saved" fn saved_in(&self, slot: Name) -> DefinedGlobal {
            DefinedGlobal(self.defined(Definition::SavedIn(crate::save::checked_name(&slot))))
        }
    }

    impl PlaceBlocks for Place {
        /// Gives it a value, like `=`.
        "Set" fn set(&self, value: Expr) -> Action {
            self.assign(value)
        }

        /// Adds to it, like `+=`.
        "Add" fn add_by(&self, value: Expr) -> Action {
            apply(self, Arithmetic::Add, value)
        }

        /// Subtracts from it, like `-=`.
        "Sub" fn sub_by(&self, value: Expr) -> Action {
            apply(self, Arithmetic::Subtract, value)
        }

        /// Multiplies it, like `*=`.
        "Mul" fn mul_by(&self, value: Expr) -> Action {
            apply(self, Arithmetic::Multiply, value)
        }

        /// Divides it, like `/=`.
        "Div" fn div_by(&self, value: Expr) -> Action {
            apply(self, Arithmetic::Divide, value)
        }

        /// Adds one to it.
        "Inc" fn inc(&self) -> Action {
            apply(self, Arithmetic::Add, 1.into())
        }

        /// Subtracts one from it.
        "Dec" fn dec(&self) -> Action {
            apply(self, Arithmetic::Subtract, 1.into())
        }

        /// Makes it false if it is true, and true otherwise.
        "Toggle" fn toggle(&self) -> Action {
            self.update(|old| Expr::unary(UnaryOp::Not, old))
        }
    }
}
