use std::ops::Range;

use luny_script::registry::{Entry, Param};

use super::Draft;
use crate::builder::{CallSite, Outlined};
use crate::project::Survey;
use crate::vocabulary;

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

/// Help for the innermost call whose brackets hold `offset`.
pub fn call_hint<'a>(draft: impl Into<Draft<'a>>, offset: usize) -> Option<Help> {
    let draft = draft.into();
    enclosing(&draft.probe(offset.min(draft.source.len()) as u32).0.call?)
}

/// Like [`call_hint`], for a function of another object's script.
pub fn call_hint_in_project(draft: Draft, offset: usize, survey: &Survey) -> Option<Help> {
    let (probe, script) = draft.probe(offset.min(draft.source.len()) as u32);
    let call = probe.call?;
    let scripts = survey.scripts_behind(&script, &call.receiver);
    let function = scripts.iter().flat_map(|it| &it.outline().functions).find(|it| it.name == call.name)?;
    Some(outline(&Outlined { name: call.name, parameters: function.parameters.clone() }, call.position))
}

fn enclosing(call: &CallSite) -> Option<Help> {
    match vocabulary::overload(call.entries, call.arguments) {
        Some(entry) => Some(describe(entry, vocabulary::parameter(entry, call.position))),
        None => call.function.as_ref().map(|function| outline(function, call.position)),
    }
}

fn outline(function: &Outlined, position: usize) -> Help {
    let parameter = function.parameters.get(position).map(|current| {
        let before: usize = function.parameters[..position].iter().map(|parameter| parameter.len() + 2).sum();
        let start = function.name.len() + 1 + before;
        start..start + current.len()
    });
    Help { signature: function.signature(), parameter, doc: String::new() }
}

pub(super) fn describe(entry: &Entry, param: Option<&Param>) -> Help {
    let signature = entry.signature();
    let parameter = param.and_then(|param| {
        let position = entry.params.iter().position(|other| other.name == param.name)?;
        let (before, _) = signature.match_indices(['(', '[', ' ']).nth(position)?;
        Some(before + 1..before + 1 + param.name.len())
    });
    Help { signature, parameter, doc: entry.doc() }
}
