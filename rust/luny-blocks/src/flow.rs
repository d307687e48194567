//! Groups, branches and loops.

use luny_script::{
    Action, Actions, Expr, Fault, Linker, Literal, Optional, Outcome, Rounds, Run, Statement, Steps, Task,
    Values, blocks, converts, kinds, namespace,
};

namespace! {
    "Flow":
    /// The innermost loop.
    Loop => "Loop.Counter, Loop.Item or Loop.Break()";
}

/// An `If` or `ElseIf` that waits for its `Then`.
#[derive(Clone)]
pub struct Condition(Branches, Expr);

/// An `If` with its branches so far.
#[derive(Clone, Default)]
pub struct Branches(Vec<(Expr, Actions)>);

/// A `While` that waits for its `Do`.
#[derive(Clone)]
pub struct WhileLoop(Expr);

/// A `For` that waits for its `Do`.
#[derive(Clone)]
pub struct ForLoop(Expr, Expr);

kinds! {
    Condition: "a condition without its Then" => "If(hp < 1).Then(…)",
    Branches: "an action",
    WhileLoop: "a loop without its Do" => "While(hp > 0).Do(…)",
    ForLoop: "a loop without its Do" => "For(3).Do(…)",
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

fn require_loop(linker: &mut Linker, block: &str) {
    if !linker.is_in_loop() {
        linker.error(format!("Loop.{block} belongs inside the Do of a For, While or ForEach"));
    }
}

/// `For(0, 10)` and `For(1, 10)` read like ranges.
fn warn_of_range(linker: &mut Linker, count: &Expr, step: &Expr) {
    let Some(Literal::Number(rounds @ (0.0 | 1.0))) = count.constant() else { return };
    if !matches!(step.constant(), Some(Literal::Number(1.0 | -1.0))) {
        let message = format!(
            "this loop has a count of {rounds}: the second argument of For is the step, not the end; \
             For(10) counts from 1 to 10"
        );
        linker.at(count.span(), |linker| linker.warning(message));
    }
}

fn round(run: &Run, body: &Steps, counter: f64) -> Outcome<bool> {
    let mut scope = *run.scope();
    scope.counter = counter;
    body.run(&run.with(&scope)).map(|()| true)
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

    /// Starts a loop that goes round, within one frame, while all the conditions hold.
    "While" fn while_(conditions: Values) -> WhileLoop {
        WhileLoop(Expr::all(conditions))
    }

    /// Starts a loop whose `Loop.Counter` goes from 1 to `count`, or with a negative step from `count` down to 1.
    "For" fn for_(count: Expr, step: Optional) -> ForLoop {
        ForLoop(count, step.or(1))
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

    impl WhileLoopBlocks for WhileLoop {
        /// What happens in each round.
        "Do" fn do_(&self, actions: Actions) -> Action {
            let condition = self.0.clone();
            Action::linked(move |linker| {
                let condition = linker.operand::<bool>(&condition);
                let (body, rounds) = (linker.in_loop(|linker| linker.steps(&actions)), Rounds::default());
                move |run| rounds.run(run, |index| Ok(condition.get(run)? && round(run, &body, f64::from(index) + 1.0)?))
            })
        }
    }

    impl ForLoopBlocks for ForLoop {
        /// What happens in each round.
        "Do" fn do_(&self, actions: Actions) -> Action {
            let ForLoop(count, step) = self.clone();
            Action::linked(move |linker| {
                warn_of_range(linker, &count, &step);
                let (count, step) = (linker.operand::<f64>(&count), linker.operand::<f64>(&step));
                let (body, rounds) = (linker.in_loop(|linker| linker.steps(&actions)), Rounds::default());
                move |run| {
                    let (last, step) = (count.get(run)?.floor(), step.get(run)?);
                    if step == 0.0 || !step.is_finite() {
                        return Err(Fault::new(format!("a loop cannot count in steps of {step}")));
                    }
                    let first = if step > 0.0 { 1.0 } else { last };
                    rounds.run(run, |index| {
                        let counter = first + f64::from(index) * step;
                        Ok((1.0..=last).contains(&counter) && round(run, &body, counter)?)
                    })
                }
            })
        }
    }

    impl LoopBlocks for Loop {
        /// The number of the round, from 1.
        "Counter" fn counter(&self) -> Expr {
            Expr::linked(|linker| {
                require_loop(linker, "Counter");
                |run| Ok(run.scope().counter)
            })
        }

        /// The object or item that a `ForEach` has come to.
        "Item" fn item(&self) -> Expr {
            Expr::linked(|linker| {
                require_loop(linker, "Item");
                |run| Ok(run.scope().item.cloned())
            })
        }

        /// Leaves the loop at once.
        "Break" fn break_(&self) -> Action {
            Action::linked(|linker| {
                require_loop(linker, "Break");
                |run| Err(run.break_loop())
            })
        }
    }
}
