//! Uses of the script's own names.

use luny_core::suggest;
use luny_script::Code;

use super::chain::Call;
use super::{Binding, Builder, Built};
use crate::problems::shortened;
use crate::resolve::{Role, SymbolId};
use crate::syntax::tree::{ExpressionId, Form};

impl Builder<'_> {
    /// The symbol that the expression is, if it is only one of the script's names.
    pub(super) fn symbol(&self, id: ExpressionId) -> Option<SymbolId> {
        let Form::Chain { root: None, links } = &self.file.tree[id].form else { return None };
        let used = self.symbols.use_of(self.file.id, id);
        used.symbol.filter(|_| links.len() == 1 + usize::from(used.is_qualified))
    }

    /// What that stands for, unless it is a function.
    pub(super) fn binding(&self, id: ExpressionId) -> Option<&Binding> {
        self.bindings[self.symbol(id)?.0 as usize].as_ref()
    }

    pub(super) fn bind(&mut self, name: luny_script::Span, binding: Binding) {
        self.bindings[self.symbols.declared_at(name).0 as usize] = Some(binding);
    }

    pub(super) fn own_name(&mut self, symbol: SymbolId, call: Call) -> Built {
        let name = shortened(call.name);
        match self.symbols.get(symbol).role {
            Role::Function(function) => self.function_use(function, call),
            Role::Alias(None) => Built::Failed(None),
            Role::Alias(Some(file)) => {
                let Form::Chain { links, .. } = &self.file.tree[call.chain].form else {
                    return Built::Failed(None);
                };
                let Some(member) = links.get(1).and_then(|member| member.name) else {
                    return self.fail(
                        call.span,
                        format!("`{name}` is an import; write `{name}.` before one of its names"),
                        None,
                    );
                };
                let (path, wanted) = (&self.files.get(file).path, shortened(self.text(member)));
                let nearest =
                    suggest::nearest(&wanted, self.symbols.exports(file).into_iter().map(|(name, _)| name));
                let hint = nearest.map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default();
                self.fail_as(Code::UnknownName, member, format!("{path} has no `{wanted}`{hint}"), None)
            }
            _ if call.arguments.is_empty() => self.use_binding(symbol, &call),
            // As in `let max = max(a, b)`.
            _ if self.is_outer_function(call.name) => self.outer_name(call),
            role => {
                let message = match role {
                    Role::Var => format!(
                        "`{name}` is a name that the script gave with `var`, so it takes no arguments"
                    ),
                    _ => {
                        format!("`{name}` is no function; to call one that it holds, write `{name}.call(…)`")
                    }
                };
                self.fail(call.link.span, message, None)
            }
        }
    }

    fn use_binding(&mut self, symbol: SymbolId, call: &Call) -> Built {
        let (name, declared_at, span) = (call.name, self.symbols.get(symbol).name, call.link.span);
        let Some(binding) = &mut self.bindings[symbol.0 as usize] else { return Built::Failed(None) };
        let (built, weight, is_random) = (binding.built.clone(), binding.weight, binding.is_random);
        self.unfinished.remove(&declared_at);
        if std::mem::replace(&mut binding.is_used, true) && is_random {
            let message = format!(
                "`{name}` holds Random and is used more than once, so each use gives another value; \
                 to keep one, write `let` in place of `var`"
            );
            self.problems.warning(Code::VarForLet, declared_at, message);
        }
        self.rolls += u32::from(is_random);
        match built {
            Built::Block(block, known) if self.spend(weight, span) => {
                Built::Block(block.named_at(span), known)
            }
            _ => Built::Failed(built.kind()),
        }
    }
}
