//! Walks the expressions, and notes what their names mean and which of them are written to.

use smallvec::{SmallVec, smallvec};

use super::scope::Point;
use super::{Resolver, Role, Use, Writes};
use crate::syntax::tree::{ExpressionId, Form, Link};
use crate::vocabulary::WRITERS;

impl<'a> Resolver<'a, '_> {
    /// A chain of operators is as deep as it is long, so this keeps its own stack.
    pub(super) fn expression(&mut self, id: ExpressionId) {
        let tree = &self.files.get(self.file).tree;
        let mut pending: SmallVec<[(ExpressionId, bool); 8]> = smallvec![(id, false)];
        while let Some((id, is_target)) = pending.pop() {
            let mut read =
                |values: &[ExpressionId]| pending.extend(values.iter().map(|value| (*value, false)));
            match &tree[id].form {
                Form::Null | Form::Bool(_) | Form::Number(_) | Form::Node(_) | Form::Mistake => {}
                // For the warning about a missing `$`.
                Form::Text(_) => {
                    self.symbols.uses[self.file.0 as usize][id.0 as usize].point = self.scope.now
                }
                Form::Template(items) | Form::List(items) | Form::Map(items) => read(items),
                Form::Unary(_, value) | Form::Is { value, .. } => read(&[*value]),
                Form::Binary(_, left, right) | Form::In(left, right) => read(&[*left, *right]),
                Form::Choice { condition, then, otherwise } => read(&[*condition, *then, *otherwise]),
                Form::Assign { target, value, .. } => pending.extend([(*target, true), (*value, false)]),
                Form::Body(statements) => {
                    let outer = self.scope.now;
                    self.statements(statements, outer, Role::Local);
                    self.scope.release(&self.symbols.entries, outer);
                }
                Form::Chain { root, links } => {
                    read(root.as_slice());
                    for link in links {
                        let is_written = |position| WRITERS.parameters.contains(&(self.name(link), position));
                        pending.extend(
                            link.items().iter().enumerate().map(|(at, item)| (*item, is_written(at))),
                        );
                        pending.extend(link.body.map(|body| (body, false)));
                    }
                    if root.is_none() {
                        self.chain(id, links, is_target);
                    }
                }
            }
        }
    }

    fn name(&self, link: &Link) -> &'a str {
        link.name_in(&self.files.get(self.file).source)
    }

    fn chain(&mut self, id: ExpressionId, links: &[Link], is_target: bool) {
        let symbol = self.scope.get(&self.symbols.entries, self.name(&links[0]), Point::default());
        let member = match (symbol.map(|symbol| self.symbols.get(symbol).role), links.get(1)) {
            (Some(Role::Alias(Some(file))), Some(member)) if links[0].arguments.is_none() => {
                self.symbols.exported(file, self.name(member))
            }
            _ => None,
        };
        let used = Use { symbol: member.or(symbol), is_qualified: member.is_some(), point: self.scope.now };
        self.symbols.uses[self.file.0 as usize][id.0 as usize] = used;
        if let Some(symbol) = used.symbol {
            let writes = self.writes(&links[1 + usize::from(used.is_qualified)..], is_target);
            let symbol = &mut self.symbols.all[symbol.0 as usize];
            symbol.writes = symbol.writes.max(writes);
            symbol.is_changed_inside |= matches!(writes, Writes::Part | Writes::Deep);
            if let Role::Function(function) = symbol.role {
                let arguments = function.parameters.iter().zip(links[usize::from(used.is_qualified)].items());
                self.given.extend(arguments.map(|(parameter, value)| (parameter.name, self.file, *value)));
            }
        }
    }

    /// How far the `links` after a name write to it.
    fn writes(&self, links: &[Link], is_target: bool) -> Writes {
        let is_component = |link: &&Link| WRITERS.parts.contains(self.name(link));
        let is_part = |link: &&Link| {
            link.name.is_none()
                || is_component(link)
                || link.arguments.is_none() && !crate::is_lunys(self.name(link))
        };
        let parts = links.iter().take_while(is_part).count();
        let depth = match links.get(parts).map(|link| self.name(link)) {
            None if is_target => parts,
            Some(action) if WRITERS.actions.contains(action) => parts,
            Some(method) if luny_blocks::changes_collection(method) => parts + 1,
            _ => return Writes::Never,
        };
        match depth {
            _ if depth == parts && links[..parts].iter().all(|link| is_component(&link)) => Writes::Whole,
            1 => Writes::Part,
            _ => Writes::Deep,
        }
    }
}
