use std::ops::Range;

use luny_script::registry::{Entry, Param};

use crate::builder::{self, CallSite, NameSite, Probe};
use crate::{slice, vocabulary};

/// What a block is, for a tooltip or a call hint.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Help {
    /// How it is called: `Move(direction, speed)`.
    pub signature: String,
    /// The bytes of `signature` that name the argument at the offset.
    pub parameter: Option<Range<usize>>,
    /// What it does.
    pub doc: String,
}

/// Help for the block whose name is at `offset`, else for the innermost call around it, else for the script's own name there.
pub fn help(source: &str, offset: usize) -> Option<Help> {
    let mut probe = Probe { offset: offset.min(source.len()) as u32, ..Probe::default() };
    builder::build("", source, Some(&mut probe));
    let named = probe.name.as_ref().and_then(|name| vocabulary::overload(name.entries, name.arguments));
    (named.map(|entry| describe(entry, None)))
        .or_else(|| enclosing(&probe.call?))
        .or_else(|| own_name(source, &probe.name?))
}

fn enclosing(call: &CallSite) -> Option<Help> {
    let entry = vocabulary::overload(call.entries, call.arguments)?;
    Some(describe(entry, vocabulary::parameter(entry, call.position)))
}

fn own_name(source: &str, site: &NameSite) -> Option<Help> {
    let (name, kind) = site.own_names.iter().find(|(name, _)| name == slice(source, site.span))?;
    Some(Help {
        signature: format!("var {name}"),
        parameter: None,
        doc: format!("Names {}.", (*kind)?.description),
    })
}

fn describe(entry: &Entry, param: Option<&Param>) -> Help {
    let signature = entry.signature();
    let parameter = param.and_then(|param| {
        let position = entry.params.iter().position(|other| other.name == param.name)?;
        let (before, _) = signature.match_indices(['(', '[', ' ']).nth(position)?;
        Some(before + 1..before + 1 + param.name.len())
    });
    Help { signature, parameter, doc: entry.doc() }
}
