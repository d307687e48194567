//! Lets the editor ask what the builder saw at one place, so that the two cannot disagree.

use luny_blocks::{ObjectVariables, Spawn};
use luny_core::classes::{Global, Member};
use luny_script::registry::{self, BlockKind, Entry};
use luny_script::{Expr, FileId, Origin, Span};
use rustc_hash::FxHashSet;

use super::chain::Call;
use super::{Builder, Built};
use crate::resolve::{Role, SymbolId};
use crate::syntax::tree::{Form, Link};

#[derive(Default)]
pub(crate) struct Probe {
    pub offset: u32,
    /// The name at the offset.
    pub name: Option<NameSite>,
    /// The innermost call whose brackets hold the offset.
    pub call: Option<CallSite>,
}

pub(crate) struct NameSite {
    pub span: Span,
    pub place: Place,
    pub entries: &'static [&'static Entry],
    pub arguments: usize,
    /// Those of the script's own names that may stand here.
    pub own_names: Vec<OwnName>,
    /// The type or class whose members may stand here.
    pub owner: Option<String>,
    /// Where the value before the dot comes from.
    pub receiver: Origin,
    pub function: Option<Outlined>,
}

/// What a name follows.
#[derive(Clone, Copy)]
pub(crate) enum Place {
    Start,
    /// A dot, after a block of this kind if it is one.
    Dot(Option<&'static BlockKind>),
}

pub(crate) struct OwnName {
    pub name: String,
    pub kind: Option<&'static BlockKind>,
    pub function: Option<Outlined>,
}

/// A function of the script or of the engine, as its call is written.
#[derive(Clone)]
pub(crate) struct Outlined {
    pub name: String,
    pub parameters: Vec<String>,
}

pub(crate) struct CallSite {
    pub name: String,
    /// Where the value before the dot, and the first argument, come from.
    pub receiver: Origin,
    pub first_argument: Origin,
    pub entries: &'static [&'static Entry],
    pub function: Option<Outlined>,
    pub arguments: usize,
    pub position: usize,
}

impl Outlined {
    pub fn of(name: &str, signature: &luny_core::classes::Signature) -> Self {
        let parameters = signature.parameters.iter().map(|it| format!("{}: {}", it.name, it.type_name));
        Self { name: name.to_owned(), parameters: parameters.collect() }
    }

    pub fn signature(&self) -> String {
        format!("{}({})", self.name, self.parameters.join(", "))
    }
}

fn origin_of(built: &Built) -> Origin {
    let of_spawn = || built.to::<Spawn>().map(|spawn| spawn.origin());
    let of_variables = || built.to::<ObjectVariables>().map(|variables| variables.origin());
    built.to::<Expr>().map(|value| value.origin()).or_else(of_spawn).or_else(of_variables).unwrap_or_default()
}

impl Builder<'_> {
    /// Arguments are evaluated before their call, so the first to hold the offset is the innermost.
    pub(super) fn tell_probe(
        &mut self,
        call: &Call,
        receiver: Option<&Built>,
        qualifiers: &[Link],
        entries: &'static [&'static Entry],
    ) {
        let Some(probe) = self.probe.take_if(|_| self.file.id == FileId(0)) else { return };
        let (offset, link) = (probe.offset, call.link);
        let is_at = |name: &Span| probe.name.is_none() && (name.start..=name.end).contains(&offset);
        let name = link.name.filter(is_at);
        let inside = link
            .arguments
            .as_ref()
            .filter(|it| probe.call.is_none() && it.span.start < offset && offset <= it.inside_end);
        if name.is_some() || inside.is_some() {
            let site = self.site(call, receiver, qualifiers.first(), entries);
            if let Some(arguments) = inside {
                let position = arguments.commas.iter().filter(|comma| **comma < offset).count();
                let (function, arguments) = (site.function.clone(), link.items().len().max(position + 1));
                probe.call = Some(CallSite {
                    name: call.name.to_owned(),
                    receiver: site.receiver.clone(),
                    first_argument: call.arguments.first().map(origin_of).unwrap_or_default(),
                    entries,
                    function,
                    arguments,
                    position,
                });
            }
            probe.name = probe.name.take().or(name.map(|_| site));
        } else if receiver.is_none()
            && self.file.tree[call.chain].span.end >= offset
            && call.span.start <= offset
        {
            probe.name = probe.name.take().or_else(|| {
                self.after_alias(call).filter(|site| (site.span.start..=site.span.end).contains(&offset))
            });
        }
        self.probe = Some(probe);
    }

    fn site(
        &self,
        call: &Call,
        receiver: Option<&Built>,
        qualifier: Option<&Link>,
        entries: &'static [&'static Entry],
    ) -> NameSite {
        let used = self.symbols.use_of(self.file.id, call.chain);
        let (place, owner, own_names) = match (receiver, qualifier.map(|link| self.text(link.span))) {
            (Some(receiver), _) => {
                (Place::Dot(receiver.kind()), receiver.known().map(|it| it.name.to_string()), Vec::new())
            }
            (None, Some(_)) if used.is_qualified => {
                return self.after_alias(call).unwrap_or_else(|| self.site(call, None, None, entries));
            }
            (None, Some(word)) => {
                let kind = registry::find(None, word)
                    .iter()
                    .find(|entry| entry.params.is_empty())
                    .map(|entry| entry.returns);
                let class = if let Some(Global::Singleton { class }) = self.global(word) {
                    class
                } else {
                    word.to_owned()
                };
                (Place::Dot(kind), Some(class), Vec::new())
            }
            (None, None) => (
                Place::Start,
                self.file.host.as_ref().map(|it| it.name.to_string()),
                self.own_names(self.symbols.visible(used)),
            ),
        };
        let member =
            self.classes.zip(owner.as_ref()).and_then(|(classes, owner)| classes.member(owner, call.name));
        let function =
            match (used.symbol.filter(|_| receiver.is_none()), member, self.global(call.name), place) {
                (Some(symbol), ..) => self.outlined(symbol),
                (_, Some(Member::Method(signature)), ..)
                | (_, _, Some(Global::Function(signature)), Place::Start) => {
                    Some(Outlined::of(call.name, &signature))
                }
                _ => None,
            };
        NameSite {
            span: call.name_span(),
            place,
            entries,
            arguments: call.link.items().len(),
            own_names,
            owner,
            receiver: match (receiver, qualifier) {
                (Some(receiver), _) => origin_of(receiver),
                (None, Some(word)) => Origin::Singleton(Origin::text(self.text(word.span)).into()),
                (None, None) => Origin::Host,
            },
            function,
        }
    }

    /// The name after the alias of an import, if the chain starts with one.
    fn after_alias(&self, call: &Call) -> Option<NameSite> {
        let Form::Chain { root: None, links } = &self.file.tree[call.chain].form else { return None };
        let (used, word) =
            (self.symbols.use_of(self.file.id, call.chain), links[0].name_in(self.file.source));
        let (_, alias) =
            self.symbols.visible(used).take(super::advice::MOST_COMPARED).find(|(name, _)| *name == word)?;
        let Role::Alias(Some(file)) = self.symbols.get(alias).role else { return None };
        Some(NameSite {
            span: links.get(1)?.name?,
            place: Place::Dot(None),
            entries: &[],
            arguments: 0,
            own_names: self.own_names(self.symbols.exports(file).into_iter()),
            owner: None,
            receiver: Origin::Unknown,
            function: used.symbol.and_then(|symbol| self.outlined(symbol)),
        })
    }

    fn own_names<'n>(&self, names: impl Iterator<Item = (&'n str, SymbolId)>) -> Vec<OwnName> {
        let mut seen = FxHashSet::default();
        let describe = |(name, symbol): (&str, SymbolId)| OwnName {
            name: name.to_owned(),
            kind: self.bindings[symbol.0 as usize].as_ref().and_then(|binding| binding.built.kind()),
            function: self.outlined(symbol),
        };
        names.filter(|(name, _)| seen.insert(*name)).map(describe).collect()
    }

    fn outlined(&self, symbol: SymbolId) -> Option<Outlined> {
        let Role::Function(function) = self.symbols.get(symbol).role else { return None };
        let parameters = function
            .parameters
            .iter()
            .map(|it| self.text(it.name.to(it.type_name.unwrap_or(it.name))).to_owned());
        Some(Outlined { name: self.text(function.name).to_owned(), parameters: parameters.collect() })
    }
}
