//! Calls of the blocks in the table.

use luny_script::registry::{self, Block, BlockKind, Entry, Parameter, Typed};
use luny_script::{Action, Code, Expr, Literal, Name, Span, Task};
use smallvec::SmallVec;

use super::chain::Call;
use super::types::Known;
use super::{Builder, Built};
use crate::vocabulary;

/// Whether an entry takes a body as its argument at `position`. In `Parallel { a; b }` it would read as two tasks.
fn takes_body(entry: &Entry, position: usize) -> bool {
    let kind = vocabulary::parameter(entry, position).map(|param| param.kind);
    entry.accepts(position + 1)
        && (kind == Some(Action::KIND) || kind == Some(Task::KIND) && entry.receiver.is_some())
}

/// A task among actions is waited for. The linker refuses that where nothing can wait.
pub(super) fn waited_for(block: &Block) -> Option<Block> {
    let kind = block.kind();
    let task = block.to::<Task>().filter(|_| !kind.is::<Action>() && !kind.is::<Expr>())?;
    Block::new(Action::wait_for(task), block.span()).made_of([block]).ok()
}

impl Builder<'_> {
    /// Takes the `body` if the block has actions for it to be.
    pub(super) fn block_call(
        &mut self,
        entries: &[&'static Entry],
        receiver: Option<Built>,
        mut call: Call,
        body: &mut Option<Built>,
    ) -> Built {
        if call.name == "Signal" && entries.iter().any(|entry| entry.accepts(2)) {
            self.split_signal(&mut call);
        } else if receiver.as_ref().is_some_and(|receiver| self.refuse_block_on_collection(receiver, &call)) {
            return Built::Failed(None);
        }
        let count = call.arguments.len();
        let with_body = entries.iter().find(|entry| body.is_some() && takes_body(entry, count)).copied();
        let Some(entry) = with_body.or_else(|| vocabulary::overload(entries, count)) else {
            return Built::Failed(None);
        };
        self.rolls += u32::from(matches!((&receiver, call.name), (None, "Random") | (_, "Shuffled")));
        if with_body.is_none() && !entry.accepts(count) {
            return self.wrong_count(entries, &call);
        }
        self.refuse_habits(entry, &mut call);
        let mut spans: SmallVec<[Span; 4]> =
            call.link.items().iter().map(|id| self.file.tree[*id].span).collect();
        // A signal that was split is two arguments in one place.
        spans.resize(count, spans.last().copied().unwrap_or(call.span));
        if with_body.is_some() {
            call.arguments.extend(body.take());
            spans.extend(call.link.body.map(|id| self.file.tree[id].span));
        }
        let known = match (&receiver, call.name) {
            (None, "Self") => self.file.host.clone().or_else(|| Known::of("Node")),
            (None, "Vector2" | "Vector3" | "Color") if count > 0 => Known::of(call.name),
            _ => None,
        };
        self.apply(entry, receiver, call.arguments.into_iter().zip(spans), call.span).of_type(known)
    }

    /// `built { … }`, where the body is the `Do` or `Then` that the chain wants.
    pub(super) fn give_body(&mut self, built: Built, body: Built, span: Span) -> Built {
        let Some(kind) = built.kind() else { return Built::Failed(None) };
        let clauses = ["Do", "Then", "Run"].into_iter().flat_map(|name| registry::find(Some(kind), name));
        let place = body.block().map_or(span, Block::span);
        match clauses.copied().find(|entry| takes_body(entry, 0)) {
            Some(entry) => self.apply(entry, Some(built), [(body, place)].into_iter(), span),
            None => {
                let advice = match kind.form {
                    "" if kind.is::<Task>() && !kind.is::<Action>() && !kind.is::<Expr>() => {
                        "; its tasks go between its brackets, and one of them may be `Do { … }`".to_owned()
                    }
                    "" => String::new(),
                    form => format!("; write it like {form}"),
                };
                let brace = Span { end: place.start + 1, ..place };
                self.fail(brace, format!("a body cannot come here, after {}{advice}", kind.description), None)
            }
        }
    }

    fn apply(
        &mut self,
        entry: &Entry,
        receiver: Option<Built>,
        arguments: impl Iterator<Item = (Built, Span)>,
        span: Span,
    ) -> Built {
        let arguments: SmallVec<[Option<Block>; 2]> = arguments
            .enumerate()
            .map(|(position, argument)| self.argument(entry, position, argument))
            .collect();
        if matches!(receiver, Some(Built::Failed(_))) || arguments.iter().any(Option::is_none) {
            return self.check_kinds(entry, &arguments);
        }
        let arguments: SmallVec<[Block; 2]> = arguments.into_iter().flatten().collect();
        self.accept(entry.apply(receiver.as_ref().and_then(Built::block), &arguments, span), entry.returns)
    }

    /// Replaces a failed value or action, so that what is around it is still built and checked.
    fn argument(&mut self, entry: &Entry, position: usize, (argument, span): (Built, Span)) -> Option<Block> {
        let kind = vocabulary::parameter(entry, position)?.kind;
        if let Built::Block(block, _) = argument {
            let is_other = kind == Action::KIND && block.kind() != kind;
            return if is_other { waited_for(&block).or(Some(block)) } else { Some(block) };
        }
        self.losses.stand_ins.insert(span);
        if kind == Action::KIND || kind == Task::KIND {
            return Some(Block::new(Action::group(()), span));
        }
        (kind == Expr::KIND).then(|| Block::new(Expr::new(|_| Ok(Literal::Null.to_value())), span))
    }

    fn wrong_count(&mut self, entries: &[&'static Entry], call: &Call) -> Built {
        let kind = Some(entries[0].returns).filter(|kind| entries.iter().all(|entry| entry.returns == *kind));
        if call.is_broken() {
            return Built::Failed(kind);
        }
        let (name, count) = (call.name, call.link.items().len());
        let forms: Vec<String> = entries.iter().map(|entry| format!("`{}`", entry.signature())).collect();
        let problem = match count {
            0 => "needs arguments".to_owned(),
            1 => "does not take 1 argument".to_owned(),
            count => format!("does not take {count} arguments"),
        };
        let takes_actions = kind.is_some_and(|kind| !registry::find(Some(kind), "Do").is_empty());
        let is_too_many = entries.iter().all(|entry| count > entry.params.len());
        let rest = if takes_actions && is_too_many { ", and put actions in `.Do(…)`" } else { "" };
        self.fail_as(
            Code::ArgumentCount,
            call.link.span,
            format!("`{name}` {problem}; write it like {}{rest}", forms.join(" or ")),
            kind,
        )
    }

    /// Checks the arguments of a call that cannot be made.
    fn check_kinds(&mut self, entry: &Entry, arguments: &[Option<Block>]) -> Built {
        for (position, argument) in arguments.iter().enumerate() {
            let Some((block, param)) = argument.as_ref().zip(vocabulary::parameter(entry, position)) else {
                continue;
            };
            let wanted: &BlockKind = if param.kind == Name::EXPECTS { Expr::KIND } else { param.kind };
            if registry::ancestry(block.kind()).all(|kind| kind != wanted) {
                self.problems.take(block.mismatch(param.kind));
            }
        }
        Built::Failed(Some(entry.returns))
    }
}
