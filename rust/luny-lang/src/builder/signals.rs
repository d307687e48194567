//! `On.Signal($Timer.timeout)`, which is `On.Signal($Timer, "timeout")`.

use luny_blocks::names::method;
use luny_script::registry::Typed;
use luny_script::{Expr, Literal};

use super::chain::Call;
use super::{Builder, Built};
use crate::syntax::tree::{ExpressionId, Form};

impl Builder<'_> {
    /// Where the only argument of the call is a signal, puts its object and its name in its place.
    pub(super) fn split_signal(&mut self, call: &mut Call) {
        let (&[id], [signal @ Built::Block(..)]) = (call.link.items(), &call.arguments[..]) else { return };
        if let Some(parts) = self.written_signal(id, signal).or_else(|| self.held_signal(id, signal)) {
            call.arguments = parts;
        }
    }

    /// `owner.name`, or a bare signal of the host. The object need not exist yet, as it must for a Signal.
    fn written_signal(&mut self, id: ExpressionId, signal: &Built) -> Option<Vec<Built>> {
        let tree = self.file.tree;
        let Form::Chain { root, links } = &tree[id].form else { return None };
        let (last, before) = links.split_last()?;
        let name = last.name_in(self.file.source);
        let is_other = signal.known().is_some_and(|known| known.family() != "Signal");
        if is_other || last.arguments.is_some() || crate::is_lunys(name) || self.symbol(id).is_some() {
            return None;
        }
        let name = Self::constant(Literal::Text(name.into()), last.name.unwrap_or(last.span));
        if root.is_none() && before.is_empty() {
            return signal.known().map(|_| vec![name]);
        }
        let owner = self.chain(id, *root, before);
        let is_object =
            owner.known().is_none_or(|it| !it.is_certain && it.family() == "Nil" || self.is_class(&it.name));
        (is_object && owner.to::<Expr>().is_some()).then(|| vec![owner, name])
    }

    /// Any other value that the text shows to be a Signal.
    fn held_signal(&mut self, id: ExpressionId, signal: &Built) -> Option<Vec<Built>> {
        let value =
            signal.to::<Expr>().filter(|_| signal.known().is_some_and(|it| it.family() == "Signal"))?;
        let span = self.file.tree[id].span;
        let part =
            |name| self.made(method(value.clone(), name, Vec::<Expr>::new()).named("method"), span, [signal]);
        Some(["get_object", "get_name"].map(part).into())
    }
}
