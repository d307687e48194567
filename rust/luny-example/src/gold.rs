//! `Gold.Total` and `Gold.Add(amount)`.

use luny_godot::prelude::*;

use crate::bank::Bank;

namespace! {
    "Gold":
    /// The player's gold.
    Gold => "Gold.Add(5)";
}

blocks! {
    "Gold":
    impl GoldBlocks for Gold {
        /// How much gold the player has.
        "Total" fn total(&self) -> Expr {
            Expr::new(|run| Ok(run.module::<Bank>()?.gold.get()))
        }

        /// Gives the player gold, or with a negative amount takes it.
        "Add" fn add(&self, amount: Expr) -> Action {
            Action::of([amount], |run, amount: f64| {
                let gold = &run.module::<Bank>()?.gold;
                if gold.get() + amount < 0.0 {
                    return Err(Fault::new("the player does not have that much gold"));
                }
                gold.set(gold.get() + amount);
                Ok(())
            })
        }
    }
}
