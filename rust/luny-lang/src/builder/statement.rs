//! `var`, `for` and the statements that become part of the program.

use luny_script::registry::{Block, Typed};
use luny_script::{Declaration, Definition, Expr, Literal, Name, Place, Span, Task, Variable, limits};

use super::{Binding, Builder, Built};
use crate::slice;
use crate::syntax::tree::{ExpressionId, Form, Statement};

impl Builder<'_> {
    pub(super) fn statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            match statement {
                _ if self.is_over_limit() => return,
                Statement::Expression(id) => self.statement(*id),
                Statement::Var { name, value } => self.variable(*name, *value),
                Statement::For { name, from, to, body, span } => {
                    self.repeat(*name, [*from, *to], body, *span)
                }
            }
        }
    }

    fn statement(&mut self, id: ExpressionId) {
        let Built::Block(block) = self.evaluate(id) else { return };
        let is_declared_name = self.binding(id).is_some() && block.kind().is::<Declaration>();
        match block.expect::<luny_script::Statement>() {
            Ok(_) if is_declared_name => {}
            Ok(statement) => self.statements.push(statement.at(block.span())),
            Err(mistake) => {
                let is_comparison =
                    matches!(self.tree[id].form, Form::Binary(luny_script::BinaryOp::Equal, ..));
                let advice = if is_comparison { "; to assign, write one `=`" } else { "" };
                self.fail(mistake.span, mistake.message + advice, None);
                self.lose_names(id);
            }
        }
    }

    /// What the expression stands for, if it is only one of the script's names.
    pub(super) fn binding(&self, id: ExpressionId) -> Option<&Binding> {
        let Form::Chain { root: None, links } = &self.tree[id].form else { return None };
        self.scope.get(links[0].name_in(self.source)).filter(|_| links.len() == 1)
    }

    fn variable(&mut self, name: Span, value: ExpressionId) {
        let (blocks, rolls) = (self.blocks, self.rolls);
        let mut built = self.evaluate(value);
        if self.assigned.contains(&name) {
            built = self.assignable(name, built);
        }
        let kind = built.kind();
        let declaration = built.block().and_then(Block::declaration);
        let is_value = kind.is_some_and(|kind| kind.is::<Expr>());
        // A timer is linked once and then only named, whereas a value or an action is linked at each use.
        let is_linked_at_use = declaration.is_none() || kind.is_some_and(|kind| kind.is::<Task>());
        let weight = if is_linked_at_use { (self.blocks - blocks).saturating_sub(1) } else { 0 };
        let is_unfinished =
            declaration.is_none() && kind.is_some_and(|kind| !kind.form.is_empty() && !kind.is::<Task>());
        let is_random = self.rolls > rolls && is_value && declaration.is_none();
        if self.binding(value).is_none() || self.assigned.contains(&name) {
            self.statements.extend(declaration);
        }
        if kind == Some(Expr::KIND) && self.scope.get(slice(self.source, name)).is_none() {
            let name = Name::new(slice(self.source, name), name);
            self.statements.push(Declaration::new(move |linker| linker.name_value(&name)).into());
        }
        if let Some(block) = built.block().filter(|_| is_unfinished) {
            self.unfinished.insert(name, block.clone());
        }
        let is_list = matches!(self.tree[value].form, Form::List(_));
        self.bind(name, Binding { built, declared_at: name, weight, is_random, is_list, is_used: false });
    }

    /// `var t = Timer("t").In(5)` would otherwise be no timer and no error.
    pub(super) fn refuse_unfinished(&mut self) {
        // The use that finishes it may have been passed over after another mistake.
        if self.problems.has_errors() {
            return;
        }
        for block in std::mem::take(&mut self.unfinished).into_values() {
            self.problems.error(block.span(), block.mismatch(luny_script::Statement::KIND).message);
        }
    }

    fn bind(&mut self, name: Span, binding: Binding) {
        self.scope.bind(slice(self.source, name), binding);
    }

    /// Turns a literal into a variable with that first value.
    fn assignable(&mut self, name: Span, built: Built) -> Built {
        let Built::Block(block) = built else { return Built::Failed(None) };
        let first = block.to::<Expr>().filter(|_| !block.kind().is::<Place>());
        let Some(first) = first else { return Built::Block(block) };
        let text = slice(self.source, name);
        if first.constant().is_none() {
            let message = format!(
                "`{text}` is assigned to, but it names a value that is computed at each use; \
                 for a variable write `var {text} = Var.Define(\"{text}\", …)`"
            );
            return self.fail(name, message, Some(Variable::KIND));
        }
        // Each `var` is a variable of its own, also where it shadows another or `for` repeats it.
        let count = self.defined.entry(text).and_modify(|count| *count += 1).or_insert(1);
        let unique = if *count == 1 { text.to_owned() } else { format!("{text}#{count}") };
        let variable = Variable::named(Name::new(&unique, name)).defined(Definition::First(first));
        self.accept(Block::new(variable, name).made_of([&block]), Variable::KIND)
    }

    fn repeat(&mut self, name: Span, ends: [ExpressionId; 2], body: &[Statement], span: Span) {
        let [from, to] = ends.map(|end| self.whole_number(end));
        let is_written_out = ends.iter().all(|end| matches!(self.tree[*end].form, Form::Number(_)));
        if is_written_out && from.zip(to).is_some_and(|(from, to)| from > to) {
            self.problems.error(span, "`for` counts upwards, so the lower number comes first");
        }
        let rounds = from.zip(to).map_or(0..0, |(from, to)| from..to);
        self.is_incomplete |= from.is_none() || to.is_none();
        if rounds.is_empty() {
            // Its mistakes are mistakes all the same.
            let (kept, defined) = (self.statements.len(), std::mem::take(&mut self.defined));
            self.round(name, Built::Failed(Some(Expr::KIND)), body);
            self.statements.truncate(kept);
            self.defined = defined;
        } else if self.spend(u32::try_from(rounds.end - rounds.start).unwrap_or(limits::BLOCKS + 1), span) {
            for counter in rounds {
                self.round(name, Built::Block(Block::literal(Literal::Number(counter as f64), name)), body);
            }
        }
    }

    fn round(&mut self, name: Span, counter: Built, body: &[Statement]) {
        let outer = self.scope.mark();
        self.bind(
            name,
            Binding {
                built: counter,
                declared_at: name,
                weight: 0,
                is_random: false,
                is_list: false,
                is_used: false,
            },
        );
        self.depth += 1;
        self.statements(body);
        self.depth -= 1;
        self.scope.release(outer);
    }

    fn whole_number(&mut self, id: ExpressionId) -> Option<i64> {
        /// Beyond this a float skips whole numbers.
        const LARGEST: f64 = (1_u64 << 53) as f64;
        let built = self.evaluate(id);
        let message = match built.block()?.to::<Expr>().and_then(|value| value.constant()) {
            Some(Literal::Number(number)) if number.fract() == 0.0 => {
                return Some(number.clamp(-LARGEST, LARGEST) as i64);
            }
            Some(_) => "`for` needs a whole number here",
            None => {
                "`for` repeats when the script is built, so it needs a fixed number; at run time use `For(n).Do(…)`"
            }
        };
        self.fail(self.tree[id].span, message.to_owned(), None);
        None
    }
}
