//! `target = value` and `target += value`.

use luny_script::registry::{Block, Typed};
use luny_script::{Action, BinaryOp, Expr, LocalName};

use super::{Builder, Built};
use crate::syntax::tree::{ExpressionId, Form, Link};

impl Builder<'_> {
    pub(super) fn assignment(
        &mut self,
        id: ExpressionId,
        operator: Option<BinaryOp>,
        parts: [ExpressionId; 2],
    ) -> Built {
        let runs_code = self.may_run_code(parts);
        let before = self.compute_indexes(parts[0], operator.is_some(), runs_code);
        let mut built = self.evaluate_all(&parts);
        if let Some(value) = built.pop() {
            built.push(self.spawned(value));
        }
        self.assign(id, operator, parts, built, before, runs_code)
    }

    /// Whether the value calls anything but a global function or `Math`, and so may change what leads to the target.
    fn may_run_code(&self, [target, value]: [ExpressionId; 2]) -> bool {
        // The parser numbers an expression after its parts, so those of the value lie between the two.
        (target.0 + 1..=value.0).map(ExpressionId).any(|id| {
            let Form::Chain { root, links } = &self.file.tree[id].form else { return false };
            let is_call = |link: &Link| link.name.is_some() && link.arguments.is_some();
            let first = links
                .first()
                .and_then(|link| link.name)
                .filter(|_| root.is_none() && self.symbol(id).is_none());
            let harmless = match first.map(|name| self.text(name)) {
                Some("Math") => 2,
                Some(name) => usize::from(self.is_global_function(name)),
                None => 0,
            };
            links.iter().skip(harmless).any(is_call)
        })
    }

    /// An index that the assignment would use more than once, or after code has run, is computed before it.
    fn compute_indexes(&mut self, target: ExpressionId, reads_too: bool, runs_code: bool) -> Vec<Action> {
        let tree = self.file.tree;
        let Form::Chain { links, .. } = &tree[target].form else { return Vec::new() };
        let repeated = &links[..links.len() - usize::from(!(reads_too || runs_code))];
        let mut actions = Vec::new();
        for index in repeated.iter().filter(|link| link.name.is_none()).flat_map(|link| link.items()) {
            let mut built = self.evaluate(*index);
            let is_name = matches!(&tree[*index].form, Form::Chain { root: None, links } if links.len() == 1 && links[0].arguments.is_none());
            if let Some(value) =
                built.to::<Expr>().filter(|value| (runs_code || !is_name) && value.constant().is_none())
            {
                let local = LocalName::new("index");
                actions.push(local.define(value));
                built = self.made(Expr::from(local.place()), tree[*index].span, [&built]);
            }
            self.computed.insert(*index, built);
        }
        actions
    }

    fn assign(
        &mut self,
        id: ExpressionId,
        operator: Option<BinaryOp>,
        parts: [ExpressionId; 2],
        built: Vec<Built>,
        mut before: Vec<Action>,
        runs_code: bool,
    ) -> Built {
        let span = self.file.tree[id].span;
        let (true, [target @ Built::Block(place, _), value @ Built::Block(new, _)]) =
            (self.spend(1, span), &built[..])
        else {
            return Built::Failed(Some(Action::KIND));
        };
        if operator.is_none() {
            self.check_assignment(parts, target, value);
        }
        let assigned = self.accept(Block::assignment(operator, place, new, runs_code, span), Action::KIND);
        match assigned.to::<Action>().filter(|_| !before.is_empty()) {
            Some(action) => {
                before.push(action);
                self.made(Action::group(before), span, [&assigned])
            }
            None => assigned,
        }
    }

    fn check_assignment(&mut self, parts: [ExpressionId; 2], target: &Built, value: &Built) {
        let subject = format!("`{}`", crate::problems::shortened(self.text(self.file.tree[parts[0]].span)));
        match (self.binding(parts[0]).map(|binding| binding.declared.clone()), target.known()) {
            (Some(Some(declared)), _) => self.check_type(value, &declared, false, &subject),
            (None, Some(property)) if property.is_certain => self.check_type(value, property, true, &subject),
            _ => {}
        }
        self.warn_of_assigning_back(parts);
    }
}
