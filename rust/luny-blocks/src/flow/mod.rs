//! Groups, branches and loops.

mod cursor;
mod loops;
mod statements;

pub use loops::*;
use luny_script::{Action, Actions, Expr, Statement, Task, Values, blocks, converts, kinds};
pub use statements::*;

/// An `If` or `ElseIf` that waits for its `Then`.
#[derive(Clone)]
pub struct Condition(Branches, Expr);

/// An `If` with its branches so far.
#[derive(Clone, Default)]
pub struct Branches(Vec<(Expr, Actions)>);

kinds! {
Condition: "a condition without its Then" => "If(hp < 1).Then(…)",
Branches: "an action",
}
converts!(Branches => Action [Task, Statement], |branches| branches.close(Actions::default()));

impl Branches {
    fn close(&self, otherwise: Actions) -> Action {
        let nest = |rest: Actions, (condition, then): &(Expr, Actions)| {
            Action::branch(condition, then.clone(), rest).into()
        };
        Action::group(self.0.iter().rev().fold(otherwise, nest))
    }
}

blocks! {
    "Flow":
    /// Groups actions, so that they can be named or passed as one.
    "Do" fn group(actions: Actions) -> Action {
        Action::group(actions)
    }

    /// Starts a branch that is taken if all the conditions hold.
    "If" fn if_(conditions: Values) -> Condition {
        Condition(Branches::default(), Expr::all(conditions))
    }
}

blocks! {
    "Flow":
    impl ConditionBlocks for Condition {
        /// What happens if the conditions hold.
        "Then" fn then(&self, actions: Actions) -> Branches {
            Branches(self.0.0.iter().cloned().chain([(self.1.clone(), actions)]).collect())
        }
    }

    impl BranchesBlocks for Branches {
        /// A further branch, tried if none before it was taken.
        "ElseIf" fn else_if(&self, conditions: Values) -> Condition {
            Condition(self.clone(), Expr::all(conditions))
        }

        /// What happens if no branch was taken.
        "Else" fn else_(&self, actions: Actions) -> Action {
            self.close(actions)
        }
    }
}
