//! Takes what blocks tell of their names and values into the outline, for the check of the whole project.

use std::sync::Arc;

use luny_ir::{Arithmetic, BinaryOp, Span};

use super::{Action, ActionNode, Expr, ExprNode, Linker, LocalName, Name};
use crate::source::{Flow, Holder, Literal, Origin, Role, Use};

/// A name that is put together in more steps than this may be anything.
const DEEPEST: u32 = 6;

impl From<&Name> for Origin {
    fn from(name: &Name) -> Self {
        Self::Text(name.shared(), name.span())
    }
}

impl From<&Expr> for Origin {
    /// Unlike [`Expr::origin`], this also finds a string that the build can compute.
    fn from(name: &Expr) -> Self {
        match name.origin() {
            origin @ (Self::Joined(_) | Self::Held(Holder::Variable(_))) => match name.constant() {
                Some(Literal::Text(text)) => Self::Text(text, name.used_at()),
                _ => origin,
            },
            origin => origin,
        }
    }
}

/// `"wave_%d"` as the parts around its placeholders.
fn formatted(format: &str) -> Origin {
    let mut pieces = format.split('%');
    let first = pieces.next().map(Origin::text);
    let after_placeholder = |piece: &str| {
        let rest = piece.trim_start_matches(|letter: char| !letter.is_ascii_alphabetic());
        [Origin::Unknown, Origin::text(rest.get(1..).unwrap_or_default())]
    };
    Origin::Joined(first.into_iter().chain(pieces.flat_map(after_placeholder)).collect())
}

impl Expr {
    /// Where the value comes from.
    pub fn origin(&self) -> Origin {
        self.origin_within(DEEPEST)
    }

    fn origin_within(&self, depth: u32) -> Origin {
        if let Some(origin) = &self.origin {
            return Origin::clone(origin);
        }
        let of = |parts: &[&Self]| parts.iter().map(|part| part.origin_within(depth - 1)).collect();
        match &*self.node {
            ExprNode::Literal(Literal::Null) => Origin::Nothing,
            ExprNode::Literal(Literal::Text(text)) => Origin::Text(text.clone(), self.span),
            ExprNode::Host => Origin::Host,
            ExprNode::Named(local) => Origin::Held(local.holder()),
            ExprNode::Variable(variable) if !variable.is_global => {
                Origin::Held(Holder::Variable(variable.name.shared()))
            }
            _ if depth == 0 => Origin::Unknown,
            ExprNode::Choice([_, then, otherwise]) => Origin::Either(of(&[then, otherwise])),
            ExprNode::Binary(BinaryOp::Arithmetic(Arithmetic::Add), left, right) => {
                Origin::Joined(of(&[left, right]))
            }
            ExprNode::Binary(BinaryOp::Arithmetic(Arithmetic::Remainder), left, _) => match &*left.node {
                ExprNode::Literal(Literal::Text(format)) => formatted(format),
                _ => Origin::Unknown,
            },
            // Any other list may be given more items.
            ExprNode::Collection(list) if list.is_only_read && !list.is_map => {
                Origin::List(Origin::Either(of(&list.parts.iter().collect::<Vec<_>>())).into())
            }
            _ => Origin::Unknown,
        }
    }

    /// The same value, telling tools where it comes from.
    #[must_use]
    pub fn with_origin(self, origin: Origin) -> Self {
        Self { origin: Some(origin.into()), ..self }
    }

    /// The same value, which lets `tell` report [uses](Linker::uses) when it is linked.
    #[must_use]
    pub fn telling(self, tell: impl Fn(&mut Linker) + Send + Sync + 'static) -> Self {
        let node = self.node.clone();
        let lower = move |linker: &mut Linker, to| {
            linker.tell(&tell);
            linker.value_of(&node, to)
        };
        Self { node: ExprNode::Custom(Box::new(lower)).into(), ..self }
    }

    /// The same value, which tells tools of one use of `name`.
    #[must_use]
    pub fn using(self, role: Role, name: &Self) -> Self {
        let name = name.clone();
        self.telling(move |linker| linker.uses(role.clone(), &name))
    }
}

impl Action {
    /// The same action, which lets `tell` report [uses](Linker::uses) when it is linked.
    #[must_use]
    pub fn telling(self, tell: impl Fn(&mut Linker) + Send + Sync + 'static) -> Self {
        let action = self.clone();
        let lower = move |linker: &mut Linker| {
            linker.tell(&tell);
            match &*action.node {
                ActionNode::Custom(lower) => lower(linker),
                _ => linker.action(&action),
            }
        };
        Self { node: ActionNode::Custom(Box::new(lower)).into(), ..self }
    }

    /// The same action, which tells tools of one use of `name`.
    #[must_use]
    pub fn using(self, role: Role, name: &Expr) -> Self {
        let name = name.clone();
        self.telling(move |linker| linker.uses(role.clone(), &name))
    }
}

impl LocalName {
    /// What tools know it as. The script holds every local, so no other has the address.
    pub fn holder(&self) -> Holder {
        Holder::Local(Arc::as_ptr(&self.0).addr())
    }
}

impl Linker<'_> {
    /// Runs `tell` if this is the link that makes the outline.
    #[inline(never)]
    pub fn tell(&mut self, tell: impl FnOnce(&mut Self)) {
        if !self.builder.keeps_code {
            tell(self);
        }
    }

    /// Tells the project's check what the block being linked does with a name.
    pub fn uses(&mut self, role: Role, name: impl Into<Origin>) {
        // `sprite.sprite_frames.x = 1` puts the same frames back.
        if self.is_writing_back && matches!(role, Role::Changes(_) | Role::NamesNode(_)) {
            return;
        }
        self.tell(|linker| {
            let name = name.into();
            let span = if let Origin::Text(_, span) = name { span } else { Span::default() };
            let span = linker.located(span);
            linker.outline.uses.push(Use { role, name, span });
        });
    }

    /// Tells the project's check that a value is put into `holder`.
    pub fn flows(&mut self, holder: Holder, origin: Origin) {
        // Putting back a changed vector, or a value whose type has been checked, brings nothing new.
        let is_same = self.is_writing_back || matches!(&origin, Origin::Held(from) if *from == holder);
        if !is_same {
            self.tell(|linker| linker.outline.flows.push(Flow { holder, origin }));
        }
    }

    #[inline(never)]
    pub(super) fn value_flows(&mut self, holder: impl FnOnce() -> Holder, value: &Expr) {
        self.tell(|linker| linker.flows(holder(), value.origin()));
    }

    /// Notes a use of `name` here, if that was defined in another file.
    pub(super) fn share_across_files(&mut self, name: &Name, defined_at: Span) {
        if self.span.file != defined_at.file {
            self.uses(Role::Shares, name);
        }
    }
}
