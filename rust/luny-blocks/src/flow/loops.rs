//! Loops that run to their end within one handler.

use luny_core::Value;
use luny_script::{
    Action, Actions, Expr, Fault, Holder, Linker, Literal, OpenLoop, Optional, Origin, Outcome, Values,
    blocks, kinds, namespace,
};

use crate::{Math, MathBlocks};

namespace! {
    "Flow":
    /// The innermost loop.
    Loop => "Loop.Counter, Loop.Item or Loop.Break()";
}

/// A `While` that waits for its `Do`.
#[derive(Clone)]
pub struct WhileLoop(Expr);

/// A `For` that waits for its `Do`.
#[derive(Clone)]
pub struct ForLoop {
    count: Expr,
    step: Expr,
}

/// A `ForEach` that waits for its `Do`.
#[derive(Clone)]
pub struct ForEachLoop(pub(super) Expr);

kinds! {
    WhileLoop: "a loop without its Do" => "While(hp > 0).Do(…)",
    ForLoop: "a loop without its Do" => "For(3).Do(…)",
    ForEachLoop: "a loop without its actions" => "ForEach(\"enemy\").Do(Loop.Item.Destroy())",
}

blocks! {
    "Flow":
    /// Starts a loop that goes round, within one frame, while all the conditions hold.
    "While" fn while_(conditions: Values) -> WhileLoop {
        WhileLoop(Expr::all(conditions))
    }

    /// Starts a loop whose `Loop.Counter` goes from 1 to `count`, or with a negative step from `count` down to 1.
    "For" fn for_(count: Expr, step: Optional) -> ForLoop {
        ForLoop { count, step: step.or(1) }
    }
}

blocks! {
    "Groups":
    /// A loop over the members of a group, given by its name, or over the items of a list or the keys of a map.
    "ForEach" fn for_each(items: Expr) -> ForEachLoop { ForEachLoop(items) }
}

blocks! {
    "Groups":
    impl ForEachBlocks for ForEachLoop {
        /// Runs the actions for each as `Loop.Item`. Members that join during the loop, or are destroyed
        /// before their turn, are left out.
        "Do" fn do_(&self, actions: Actions) -> Action {
            let this = self.clone();
            Action::around(actions, move |linker, body| {
                let open = this.begin(linker, None);
                linker.finish_loop(open, body);
            })
        }
    }
}

blocks! {
    "Flow":
    impl WhileLoopBlocks for WhileLoop {
        /// What happens in each round.
        "Do" fn do_(&self, actions: Actions) -> Action {
            let condition = self.0.clone();
            Action::around(actions, move |linker, body| {
                let locals = counted(linker, &f64::INFINITY.into());
                let open = begin_while(linker, locals, &condition);
                linker.finish_loop(open, body);
            })
        }
    }

    impl ForLoopBlocks for ForLoop {
        /// What happens in each round.
        "Do" fn do_(&self, actions: Actions) -> Action {
            let this = self.clone();
            Action::around(actions, move |linker, body| {
                let open = this.begin(linker);
                linker.finish_loop(open, body);
            })
        }
    }

    impl LoopBlocks for Loop {
        /// The number of the round, from 1.
        "Counter" fn counter(&self) -> Expr {
            Expr::deferred(|linker| read(linker, "Counter", |open| {
                let counter = Expr::from(open.counter);
                Some(open.first.map_or(counter.clone(), |first| Math.round(counter - Expr::from(first)) + 1))
            }))
        }

        /// The object or item that a `ForEach` has come to.
        "Item" fn item(&self) -> Expr {
            Expr::deferred(|linker| read(linker, "Item", |open| open.item.map(Expr::from))).with_origin(Origin::Held(Holder::LoopItem))
        }

        /// Leaves the loop at once.
        "Break" fn break_(&self) -> Action {
            Action::lowered(|linker| {
                innermost(linker, "Break");
                linker.break_loop();
            })
        }

        /// Goes on with the loop's next round.
        "Continue" fn continue_(&self) -> Action {
            Action::lowered(|linker| {
                if innermost(linker, "Continue").is_some() {
                    linker.continue_loop();
                }
            })
        }
    }
}

fn innermost(linker: &mut Linker, block: &str) -> Option<luny_script::Loop> {
    let open = linker.innermost_loop();
    if open.is_none() {
        linker.error(format!("Loop.{block} belongs inside the Do of a For, While or ForEach"));
    }
    open
}

fn read(linker: &mut Linker, block: &str, local: fn(luny_script::Loop) -> Option<Expr>) -> Expr {
    // Not a literal, which would be folded into further errors.
    let null = || Expr::query([], |_, ()| Ok(Value::Null));
    innermost(linker, block).and_then(local).unwrap_or_else(null)
}

/// The locals of a loop whose counter is the number of its round.
pub(super) fn counted(linker: &mut Linker, planned: &Expr) -> luny_script::Loop {
    let round = linker.local(&1.into());
    luny_script::Loop { round, counter: round, first: None, item: None, planned: linker.local(planned) }
}

pub(super) fn begin_while(linker: &mut Linker, locals: luny_script::Loop, condition: &Expr) -> OpenLoop {
    linker.begin_loop(locals, |linker, exit| _ = linker.jump_if(condition, false, exit))
}

impl ForLoop {
    fn begin(&self, linker: &mut Linker) -> OpenLoop {
        let known_step = self.step.constant();
        self.warn_of_range(linker, &known_step);
        let last =
            Expr::from(linker.local(&Expr::pure([self.count.clone()], |count: f64| Ok(count.floor()))));
        if known_step == Some(Literal::Number(1.0)) {
            linker.constant(&self.step);
            let (locals, end) = (counted(linker, &last), linker.local(&(last + 1)));
            return linker.begin_count(locals, end);
        }
        let step = Expr::from(linker.local(&Expr::query([self.step.clone()], |_, step| check_step(step))));
        let first = Expr::from(linker.local(&step.gt(0).choose(1, &last)));
        let mut locals = counted(linker, &(&last / step.gt(0).choose(&step, -&step)));
        locals.counter = linker.local(&first);
        let (counter, next) = (Expr::from(locals.counter), first + (Expr::from(locals.round) - 1) * step);
        let head = |linker: &mut Linker, exit| {
            linker.assign(locals.counter, &next);
            linker.jump_if(&counter.ge(1).and(counter.le(last)), false, exit);
        };
        linker.begin_loop(locals, head)
    }

    /// `For(0, 10)` and `For(1, 10)` read like ranges.
    fn warn_of_range(&self, linker: &mut Linker, step: &Option<Literal>) {
        if matches!(step, Some(Literal::Number(1.0 | -1.0))) {
            return;
        }
        if let Some(Literal::Number(rounds @ (0.0 | 1.0))) = self.count.constant() {
            let message = format!(
                "this loop has a count of {rounds}: the second argument of For is the step, not the end; \
                 For(10) counts from 1 to 10"
            );
            linker.at(self.count.span(), |linker| linker.warning(message));
        }
    }
}

fn check_step(step: f64) -> Outcome<f64> {
    if step == 0.0 || !step.is_finite() {
        return Err(Fault::new(format!("a loop cannot count in steps of {step}")));
    }
    Ok(step)
}
