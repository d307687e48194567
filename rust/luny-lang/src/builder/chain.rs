//! Names and the calls on them.

use luny_script::registry::{self, Block, Entry, Kind, Parameter, Typed};
use luny_script::{Action, Expr, Literal, Name, Span, Task};
use smallvec::SmallVec;

use super::{Builder, Built};
use crate::problems::shortened;
use crate::syntax::tree::{ExpressionId, Form, Link};
use crate::vocabulary;

impl Builder<'_> {
    pub(super) fn chain(&mut self, id: ExpressionId, root: Option<ExpressionId>, links: &[Link]) -> Built {
        if self.refuse_color_constant(root, links) || self.refuse_list_change(root, links) {
            return Built::Failed(None);
        }
        let mut receiver = root.map(|root| self.evaluate(root));
        for link in links {
            if self.is_over_limit() {
                return Built::Failed(None);
            }
            let arguments = self.evaluate_all(link.items());
            receiver = Some(self.link(id, receiver, link, arguments));
        }
        self.finish(id, receiver)
    }

    /// Points messages about the use of a chain at all of it, and not at its last call.
    fn finish(&mut self, id: ExpressionId, built: Option<Built>) -> Built {
        match built {
            Some(Built::Block(block)) => Built::Block(block.used_at(self.tree[id].span)),
            failed => {
                self.lose_names(id);
                failed.unwrap_or(Built::Failed(None))
            }
        }
    }

    fn link(
        &mut self,
        id: ExpressionId,
        receiver: Option<Built>,
        link: &Link,
        arguments: Vec<Built>,
    ) -> Built {
        let name = link.name_in(self.source);
        let kind = receiver.as_ref().and_then(Built::kind);
        let is_own_name = receiver.is_none() && self.scope.get(name).is_some();
        let is_lost = receiver.is_some() && kind.is_none();
        let entries = if is_own_name || is_lost { &[] } else { registry::find(kind, name) };
        if !is_lost {
            self.tell_probe(link, kind, entries);
        }
        if !self.spend(1, link.span) || is_lost || name.is_empty() {
            return Built::Failed(None);
        }
        if is_own_name {
            return self.use_name(link);
        }
        let Some(entry) = vocabulary::overload(entries, arguments.len()) else {
            return self.unknown(id, kind, link);
        };
        self.rolls += u32::from(matches!((kind, name), (None, "Random") | (_, "Shuffled")));
        if !entry.accepts(arguments.len()) {
            return self.wrong_count(entries, link);
        }
        let arguments = self.without_assignments(entry, link, arguments);
        let arguments = self.with_stand_ins(entry, link, arguments);
        if matches!(receiver, Some(Built::Failed(_))) || arguments.iter().any(Option::is_none) {
            return self.check_kinds(entry, &arguments);
        }
        let arguments: SmallVec<[Block; 2]> = arguments.into_iter().flatten().collect();
        // A long chain is spread over lines, and an error at run time should name the right one.
        let span =
            if link.starts_line { link.span } else { Span::new(self.tree[id].span.start, link.span.end) };
        self.accept(entry.apply(receiver.as_ref().and_then(Built::block), &arguments, span), entry.returns)
    }

    fn use_name(&mut self, link: &Link) -> Built {
        let name = link.name_in(self.source);
        let Some(binding) = self.scope.get_mut(name) else { return Built::Failed(None) };
        let (built, weight, is_random) = (binding.built.clone(), binding.weight, binding.is_random);
        self.unfinished.remove(&binding.declared_at);
        if std::mem::replace(&mut binding.is_used, true) && is_random {
            let message = format!(
                "`{name}` holds Random and is used more than once, so each use gives another value; \
                 to keep one, write `var {name} = 0` and assign to it"
            );
            self.problems.warning(binding.declared_at, message);
        }
        self.rolls += u32::from(is_random);
        match built {
            _ if !link.items().is_empty() => {
                let message = format!(
                    "`{}` is a name that the script gave with `var`, so it takes no arguments",
                    shortened(name)
                );
                self.fail(link.span, message, None)
            }
            Built::Block(block) if self.spend(weight, link.span) => Built::Block(block.named_at(link.span)),
            _ => Built::Failed(built.kind()),
        }
    }

    fn wrong_count(&mut self, entries: &[&'static Entry], link: &Link) -> Built {
        let kind = Some(entries[0].returns).filter(|kind| entries.iter().all(|entry| entry.returns == *kind));
        if link.arguments.as_ref().is_some_and(|arguments| arguments.is_broken) {
            return Built::Failed(kind);
        }
        let forms: Vec<String> = entries.iter().map(|entry| format!("`{}`", entry.signature())).collect();
        let problem = match link.items().len() {
            0 => "needs arguments".to_owned(),
            1 => "does not take 1 argument".to_owned(),
            count => format!("does not take {count} arguments"),
        };
        let name = link.name_in(self.source);
        let takes_actions = kind.is_some_and(|kind| !registry::find(Some(kind), "Do").is_empty());
        let is_too_many = entries.iter().all(|entry| link.items().len() > entry.params.len());
        let rest = if takes_actions && is_too_many { ", and put actions in `.Do(…)`" } else { "" };
        self.fail(link.span, format!("`{name}` {problem}; write it like {}{rest}", forms.join(" or ")), kind)
    }

    /// Replaces failed values and actions, so that what is around them is still built and checked.
    fn with_stand_ins(&mut self, entry: &Entry, link: &Link, arguments: Vec<Built>) -> Vec<Option<Block>> {
        let replace = |(position, argument): (usize, Built)| {
            if let Built::Block(block) = argument {
                return Some(block);
            }
            let span = self.tree[link.items()[position]].span;
            let kind = vocabulary::parameter(entry, position)?.kind;
            self.stand_ins.insert(span);
            if kind == Action::KIND || kind == Task::KIND {
                return Some(Block::new(Action::group(()), span));
            }
            (kind == Expr::KIND).then(|| Block::new(Expr::new(|_| Ok(Literal::Null.to_value())), span))
        };
        arguments.into_iter().enumerate().map(replace).collect()
    }

    /// Checks the arguments of a call that cannot be made.
    fn check_kinds(&mut self, entry: &Entry, arguments: &[Option<Block>]) -> Built {
        for (position, argument) in arguments.iter().enumerate() {
            let Some((block, param)) = argument.as_ref().zip(vocabulary::parameter(entry, position)) else {
                continue;
            };
            let wanted: &Kind = if param.kind == Name::EXPECTS { Expr::KIND } else { param.kind };
            if registry::ancestry(block.kind()).all(|kind| kind != wanted) {
                self.problems.error(block.span(), block.mismatch(param.kind).message);
            }
        }
        Built::Failed(Some(entry.returns))
    }

    /// Notes the name that a chain with a mistake may have been meant to declare.
    pub(super) fn lose_names(&mut self, id: ExpressionId) {
        let Form::Chain { links, .. } = &self.tree[id].form else { return };
        match links[0].items().first().map(|first| &self.tree[*first].form) {
            Some(Form::Text(name)) if !self.lost_names.contains(name) => {
                self.lost_names.insert(name.clone());
            }
            Some(Form::Template(_)) => self.is_incomplete = true,
            _ => {}
        }
    }
}
