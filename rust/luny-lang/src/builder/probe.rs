//! Lets the editor ask what the builder saw at one place, so that the two cannot disagree.

use luny_script::Span;
use luny_script::registry::{Entry, Kind};

use super::Builder;
use crate::syntax::tree::Link;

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
    /// `None` at the start of a chain.
    pub receiver: Option<&'static Kind>,
    pub entries: &'static [&'static Entry],
    pub arguments: usize,
    /// At the start of a chain, the script's own names and what they are.
    pub own_names: Vec<(String, Option<&'static Kind>)>,
}

pub(crate) struct CallSite {
    pub entries: &'static [&'static Entry],
    pub arguments: usize,
    pub position: usize,
}

impl Builder<'_> {
    /// Arguments are evaluated before their call, so the first to hold the offset is the innermost.
    pub(super) fn tell_probe(
        &mut self,
        link: &Link,
        receiver: Option<&'static Kind>,
        entries: &'static [&'static Entry],
    ) {
        let Some(probe) = &mut self.probe else { return };
        let offset = probe.offset;
        if let (None, Some(span)) =
            (&probe.name, link.name.filter(|name| (name.start..=name.end).contains(&offset)))
        {
            let own = self.scope.iter().filter(|_| receiver.is_none());
            let own_names = own.map(|(name, binding)| (name.to_owned(), binding.built.kind())).collect();
            probe.name = Some(NameSite { span, receiver, entries, arguments: link.items().len(), own_names });
        }
        let Some(arguments) = link.arguments.as_ref().filter(|_| probe.call.is_none()) else { return };
        if arguments.span.start < offset && offset <= arguments.inside_end {
            let position = arguments.commas.iter().filter(|comma| **comma < offset).count();
            probe.call =
                Some(CallSite { entries, arguments: link.items().len().max(position + 1), position });
        }
    }
}
