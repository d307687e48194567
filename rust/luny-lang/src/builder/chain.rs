//! A name or a value, and the links after it.

use luny_blocks::{SlotOf, Var};
use luny_core::classes::Global;
use luny_script::registry::{self, Block};
use luny_script::{Expr, Span};

use super::{Builder, Built};
use crate::syntax::tree::{ExpressionId, Form, Link};

/// One link of a chain, with its arguments evaluated.
pub(super) struct Call<'a> {
    pub chain: ExpressionId,
    pub link: &'a Link,
    pub name: &'a str,
    pub arguments: Vec<Built>,
    /// Where messages about its block point.
    pub span: Span,
}

impl Call<'_> {
    pub fn has_brackets(&self) -> bool {
        self.link.arguments.is_some()
    }

    /// Whether a syntax error between its brackets leaves the number of arguments in doubt.
    pub fn is_broken(&self) -> bool {
        self.link.arguments.as_ref().is_some_and(|arguments| arguments.is_broken)
    }

    pub fn name_span(&self) -> Span {
        self.link.name.unwrap_or(self.link.span)
    }
}

impl<'a> Builder<'a> {
    pub(super) fn chain(&mut self, id: ExpressionId, root: Option<ExpressionId>, links: &'a [Link]) -> Built {
        let mut receiver = root.map(|root| self.evaluate(root));
        // `mortal.hp` and `JSON.parse_string` are one name.
        let first = if root.is_none() { self.qualifiers(id, links) } else { 0 };
        for link in &links[first..] {
            if self.is_over_limit() {
                return Built::Failed(None);
            }
            let arguments = match self.slot_of_class(receiver.as_ref(), link) {
                Some(slot) => vec![self.evaluate(link.items()[0]), slot],
                None => self.evaluate_all(link.items()),
            };
            let body = link.body.map(|body| self.evaluate(body));
            receiver = Some(self.link(id, receiver, &links[..first], link, (arguments, body)));
        }
        self.finish(id, receiver)
    }

    /// The second argument of `Var.Export("icon", Texture2D)`. Anywhere else a bare class is no value.
    fn slot_of_class(&mut self, receiver: Option<&Built>, link: &Link) -> Option<Built> {
        let is_export = link.name_in(self.file.source) == "Export" && receiver?.kind()?.is::<Var>();
        let ([_, id], true) = (link.items(), is_export) else { return None };
        let (Form::Chain { root: None, links }, span) = (&self.file.tree[*id].form, self.file.tree[*id].span)
        else {
            return None;
        };
        let [only @ Link { arguments: None, body: None, .. }] = &links[..] else { return None };
        let (class, classes) = (only.name_in(self.file.source), self.classes?);
        let is_own = self.symbols.use_of(self.file.id, *id).symbol.is_some();
        if is_own
            || matches!(class, "Node" | "Resource" | "Scene")
            || classes.global(class) != Some(Global::Class)
        {
            return None;
        }
        // A project's classes may extend each other in a circle.
        let mut bases = std::iter::successors(classes.base(class), |class| classes.base(class)).take(256);
        Some(match bases.find(|base| base == "Node" || base == "Resource").as_deref() {
            Some("Node") => Built::Block(Block::new(SlotOf::node(class), span), None),
            Some(_) => Built::Block(Block::new(SlotOf::resource(class), span), None),
            None => self.fail(
                span,
                format!("only a node or a resource can be exported, and `{class}` is neither"),
                None,
            ),
        })
    }

    /// How many of the first links only say where the next one is found.
    fn qualifiers(&self, id: ExpressionId, links: &[Link]) -> usize {
        match self.symbols.use_of(self.file.id, id) {
            used if used.symbol.is_some() => usize::from(used.is_qualified),
            _ => self.class_qualifiers(links),
        }
    }

    /// Points messages about the use of a chain at all of it, and not at its last call.
    fn finish(&mut self, id: ExpressionId, built: Option<Built>) -> Built {
        match built {
            Some(Built::Block(block, known)) => Built::Block(block.used_at(self.file.tree[id].span), known),
            failed => {
                self.lose_names(id);
                failed.unwrap_or(Built::Failed(None))
            }
        }
    }

    fn link(
        &mut self,
        chain: ExpressionId,
        receiver: Option<Built>,
        qualifiers: &[Link],
        link: &'a Link,
        (arguments, mut body): (Vec<Built>, Option<Built>),
    ) -> Built {
        let name = link.name_in(self.file.source);
        // A long chain is spread over lines, and an error at run time should name the right one.
        let span = if link.starts_line { link.span } else { self.file.tree[chain].span.to(link.span) };
        let call = Call { chain, link, name, arguments, span };
        let kind = receiver.as_ref().and_then(Built::kind);
        let symbol = self.symbols.use_of(self.file.id, chain).symbol.filter(|_| receiver.is_none());
        let is_lost = receiver.is_some() && kind.is_none();
        let is_qualified = receiver.is_none() && !qualifiers.is_empty();
        let entries =
            if symbol.is_some() || is_lost || is_qualified { &[] } else { registry::find(kind, name) };
        if !is_lost {
            self.tell_probe(&call, receiver.as_ref(), qualifiers, entries);
        }
        if !self.spend(1, link.span) || is_lost || name.is_empty() {
            return Built::Failed(None);
        }
        let built = match (symbol, receiver) {
            (Some(symbol), _) => self.own_name(symbol, call),
            (None, None) if is_qualified => self.class_member(self.text(qualifiers[0].span), call),
            (None, None) if entries.is_empty() || self.is_constructor(entries, &call) => {
                self.outer_name(call)
            }
            (None, Some(receiver)) if entries.is_empty() && kind.is_some_and(|kind| kind.is::<Expr>()) => {
                self.member(&receiver, call)
            }
            (None, Some(receiver)) if self.may_index_plain_value(&receiver, &call) => {
                self.item(&receiver, call)
            }
            (None, receiver) if entries.is_empty() => self.unknown(receiver.as_ref(), &call),
            (None, receiver) => self.block_call(entries, receiver, call, &mut body),
        };
        match body {
            Some(body) => self.give_body(built, body, span),
            None => built,
        }
    }

    /// Notes the name that a chain with a mistake may have been meant to declare.
    pub(super) fn lose_names(&mut self, id: ExpressionId) {
        let Form::Chain { links, .. } = &self.file.tree[id].form else { return };
        match links[0].items().first().map(|first| &self.file.tree[*first].form) {
            Some(Form::Text(name)) if !self.losses.names.contains(name) => {
                self.losses.names.insert(name.clone());
            }
            Some(Form::Template(_)) => self.losses.is_incomplete = true,
            _ => {}
        }
    }

    /// The arguments of a call that takes only values.
    pub(super) fn values(&mut self, call: &mut Call) -> Vec<Expr> {
        for (id, built) in call.link.items().iter().zip(&mut call.arguments) {
            self.refuse_assignment(*id, built);
        }
        call.arguments.iter().map(|argument| self.value_of(argument)).collect()
    }
}
