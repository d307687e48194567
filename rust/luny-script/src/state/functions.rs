//! A script's own functions, and the calls of them.

use std::rc::Rc;

use luny_core::{ObjectId, Text};
use luny_ir::{Fault, Outcome, Register, Site, limits};

use super::budget::{Allowance, Runaways};
use super::{Function, Game, Instance, Operand, Run};

/// A linked `func`.
pub(crate) struct ScriptFunction {
    pub name: Text,
    pub code: Function,
    pub parameters: Box<[Register]>,
    /// Those of the last parameters.
    pub defaults: Vec<Operand<luny_core::Value>>,
    /// It is no temporary, so a call inside the function does not spill it.
    pub result: Register,
    pub site: Site,
    pub runaways: Runaways,
}

/// One place that calls a function of the same script.
pub(crate) struct CallSite {
    pub function: usize,
    pub arguments: Box<[Register]>,
    pub result: Register,
}

impl ScriptFunction {
    const BETWEEN_CHECKS: u32 = 64;
    /// Calls that are nested deeper than this are timed, since recursion has no known end.
    const SHALLOW: u32 = 8;

    /// Pays for a call that is made inside `depth` others.
    #[inline(always)]
    pub fn admit(&self, run: &Run, depth: u32) -> Outcome {
        let made = &run.game.budget.calls_made;
        made.set(made.get().wrapping_add(1));
        if depth < limits::NESTED_CALLS && !made.get().is_multiple_of(Self::BETWEEN_CHECKS) {
            return Ok(());
        }
        self.check(run, depth)
    }

    #[cold]
    fn check(&self, run: &Run, depth: u32) -> Outcome {
        let (game, name) = (run.game, &self.name);
        if depth >= limits::NESTED_CALLS {
            return Err(Fault::new(format!(
                "this call of `{name}` was cut off at the limit of 128 calls inside one another"
            )));
        }
        let allowance = self.runaways.allowance(game);
        let spent = game.budget.spend_within(Self::BETWEEN_CHECKS, allowance.work()).and_then(|()| {
            if depth <= Self::SHALLOW || game.budget.stopwatch.lap(game) <= allowance.nanoseconds() {
                return Ok(());
            }
            Err(Fault::new(format!("these calls of `{name}` were cut off at the limit of half a second")))
        });
        spent.map_err(|fault| {
            self.runaways.note(game);
            if allowance == Allowance::Full { fault } else { Fault::REPORTED }
        })
    }
}

impl Instance {
    pub fn function(&self, name: &str) -> Option<&ScriptFunction> {
        self.program.code.functions.iter().find(|function| *function.name == *name)
    }
}

impl Game {
    /// The behaviour whose own node this is. That is its host, or a child of its host.
    pub fn instance_at(&self, node: ObjectId) -> Option<Rc<Instance>> {
        let under = |host| self.instances_of(host).into_iter().find(|instance| instance.node == node);
        under(node).or_else(|| under(self.engine.parent(node)?))
    }

    /// The function of the first behaviour of `host` that has it.
    pub fn function_of(&self, host: ObjectId, name: &Text) -> Option<luny_core::Function> {
        let owner = self.instances_of(host).into_iter().find(|instance| instance.function(name).is_some())?;
        Some(luny_core::Function { behaviour: owner.node, name: name.clone() })
    }
}
