//! Finds the `var`s that are assigned to, which decides whether a literal is a constant or a variable.

use luny_script::Span;
use rustc_hash::FxHashSet;

use super::scope::Scope;
use crate::slice;
use crate::syntax::tree::{ExpressionId, Form, Link, Statement, Tree};
use crate::vocabulary::WRITERS;

/// The names, where they are declared, that something assigns to.
pub(super) fn find(source: &str, tree: &Tree) -> FxHashSet<Span> {
    let mut search =
        Search { source, tree, scope: Scope::default(), assigned: FxHashSet::default(), pending: Vec::new() };
    search.statements(&tree.statements);
    search.assigned
}

struct Search<'a> {
    source: &'a str,
    tree: &'a Tree,
    scope: Scope<'a, Span>,
    assigned: FxHashSet<Span>,
    pending: Vec<ExpressionId>,
}

impl<'a> Search<'a> {
    fn statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            match statement {
                Statement::Expression(id) => self.expression(*id),
                Statement::Var { name, value } => {
                    self.expression(*value);
                    self.scope.bind(slice(self.source, *name), *name);
                }
                Statement::For { name, body, .. } => {
                    let outer = self.scope.mark();
                    self.scope.bind(slice(self.source, *name), *name);
                    self.statements(body);
                    self.scope.release(outer);
                }
            }
        }
    }

    /// A chain of operators is as deep as it is long, so this keeps its own stack.
    fn expression(&mut self, id: ExpressionId) {
        self.pending.push(id);
        while let Some(id) = self.pending.pop() {
            match &self.tree[id].form {
                Form::Null | Form::Bool(_) | Form::Number(_) | Form::Text(_) | Form::Mistake => {}
                Form::Template(items) | Form::List(items) => self.pending.extend(items),
                Form::Negate(operand) | Form::Not(operand) => self.pending.push(*operand),
                Form::Binary(_, left, right) => self.pending.extend([left, right]),
                Form::Choice { condition, then, otherwise } => {
                    self.pending.extend([condition, then, otherwise])
                }
                Form::Assign { target, value, .. } => {
                    self.target(*target);
                    self.pending.extend([target, value]);
                }
                Form::Chain { root, links } => {
                    self.pending.extend(root);
                    links.iter().for_each(|link| self.arguments(link));
                    if root.is_none()
                        && self.after_parts(links).is_some_and(|name| WRITERS.actions.contains(name))
                    {
                        self.mark(&links[0]);
                    }
                }
            }
        }
    }

    fn arguments(&mut self, link: &Link) {
        for (position, item) in link.items().iter().enumerate() {
            self.pending.push(*item);
            if WRITERS.parameters.contains(&(self.name(link), position)) {
                self.target(*item);
            }
        }
    }

    fn target(&mut self, id: ExpressionId) {
        if let Form::Chain { root: None, links } = &self.tree[id].form
            && self.after_parts(links).is_none()
        {
            self.mark(&links[0]);
        }
    }

    /// The first call after a chain's root and its components.
    fn after_parts(&self, links: &[Link]) -> Option<&'a str> {
        links[1..].iter().map(|link| self.name(link)).find(|name| !WRITERS.parts.contains(name))
    }

    fn name(&self, link: &Link) -> &'a str {
        link.name_in(self.source)
    }

    fn mark(&mut self, root: &Link) {
        self.assigned.extend(self.scope.get(self.name(root)).copied());
    }
}
