//! Completion of the names that come from the rest of the project: nodes, their members, events and the like.

use luny_script::registry::INDEX;
use luny_script::{Access, Origin, Role, Script, Search};

use super::complete::{Completion, CompletionKind, call_of, plain};
use crate::builder::{CallSite, Outlined};
use crate::project::{Offer, Survey};
use crate::syntax::characters::is_name_part;
use crate::vocabulary;

/// A list of paths goes no deeper once it has this many.
const MOST_PATHS: usize = 200;

/// The start of the path in `$Arm/Ha` or `%Sco`, if the text before the caret ends in one.
pub(super) fn node_path_start(before: &str) -> Option<usize> {
    let start = before.trim_end_matches(|letter| is_name_part(letter) || "/%".contains(letter)).len();
    // After a value, `%` is the remainder.
    let follows_value = before[..start].ends_with([')', ']', '"', '\'']);
    (before[..start].ends_with('$') || before[start..].starts_with('%') && !follows_value).then_some(start)
}

/// The paths that go on from the last slash of `typed`, each in full.
fn paths(survey: &Survey, script: &Script, from: Origin, typed: &str) -> Vec<Offer> {
    let role = Role::FindsNode(Search::Path, from);
    let folder = &typed[..typed.rfind('/').map_or(0, |slash| slash + 1)];
    let below = |start: String| {
        let offers = survey.offers(script, &role, &start).into_iter();
        offers.map(move |offer| Offer { name: format!("{start}{}", offer.name), ..offer })
    };
    let mut paths: Vec<Offer> =
        below(format!("{folder}{}", if typed[folder.len()..].starts_with('%') { "%" } else { "" })).collect();
    let mut done = 0;
    while done < paths.len() && paths.len() < MOST_PATHS {
        paths.extend(below(format!("{}/", paths[done].name)));
        done += 1;
    }
    paths
}

/// What may follow `$` or `%`. Each item replaces all that has been typed of the path.
pub(super) fn nodes(survey: &Survey, script: &Script, typed: &str) -> Vec<Completion> {
    let can_be_written = |offer: &Offer| {
        let is_name =
            |part: &str| !part.starts_with(|it: char| it.is_ascii_digit()) && part.chars().all(is_name_part);
        offer.name.split('/').all(|part| is_name(part.trim_start_matches('%')))
    };
    let describe = |offer: Offer| plain(&offer.name, CompletionKind::Node);
    paths(survey, script, Origin::Host, typed).into_iter().filter(can_be_written).map(describe).collect()
}

/// What may follow a dot after `owner`.
pub(super) fn members(survey: &Survey, script: &Script, owner: Origin) -> Vec<Completion> {
    let describe = |Offer { name, parameters, .. }| match parameters {
        Some(parameters) => call_of(&Outlined { name, parameters }),
        None => plain(&name, CompletionKind::Member),
    };
    survey.offers(script, &Role::Member(Access::Read, owner), "").into_iter().map(describe).collect()
}

/// The names that a string may hold in this call. `typed` is what has been written of it.
pub(super) fn strings(survey: &Survey, script: &Script, call: &CallSite, typed: &str) -> Vec<String> {
    let offers = match role_of(call) {
        Some(Role::FindsNode(Search::Path, from)) => paths(survey, script, from, typed),
        Some(Role::FindsNode(Search::Scene, from)) if typed.contains('/') => {
            let folder = typed.rsplit_once('/').unwrap_or_default().0;
            let offers = survey.offers(script, &Role::FindsNode(Search::Scene, from), typed);
            return offers.into_iter().map(|offer| format!("{folder}/{}", offer.name)).collect();
        }
        Some(role) => survey.offers(script, &role, ""),
        None => Vec::new(),
    };
    let is_wanted = |offer: &Offer| match call.name.as_str() {
        "Call" => offer.parameters.is_some(),
        INDEX | "Set" => offer.parameters.is_none(),
        _ => true,
    };
    offers.into_iter().filter(is_wanted).map(|offer| offer.name).collect()
}

/// A call that is still being typed is no block yet, and has reported nothing. So its role is told by names.
fn role_of(call: &CallSite) -> Option<Role> {
    let owner = call.receiver.clone();
    let Some(entry) = vocabulary::overload(call.entries, call.arguments) else {
        return Some(match (call.name.as_str(), call.position) {
            ("play" | "play_backwards" | "queue", 0) => Role::PlaysClip(owner),
            ("get_node" | "get_node_or_null" | "has_node", 0) => Role::FindsNode(Search::Path, owner),
            ("connect" | "disconnect" | "emit_signal", 0) => Role::Member(Access::Signal, owner),
            (name, 0) if name.ends_with("_group") => Role::ReadsGroup,
            _ => return None,
        });
    };
    let kind = entry.receiver.map_or("", |kind| kind.name);
    Some(match (kind, entry.names[0], vocabulary::parameter(entry, call.position)?.name) {
        (_, _, "event") => Role::SendsEvent,
        (_, _, "group") | ("", "ForEach", _) => Role::ReadsGroup,
        ("GVar", _, "name") => Role::ReadsGlobal,
        ("Get", "Child", _) => Role::FindsNode(Search::Descendant, Origin::Host),
        ("Get", "Node", _) => Role::FindsNode(Search::Path, Origin::Host),
        ("UI", _, "node") | ("Input", "Click", _) => Role::FindsNode(Search::Scene, Origin::Host),
        (_, "Emit", "signal") => Role::Member(Access::Signal, owner),
        (_, _, "signal") if call.position == 0 => Role::Member(Access::Signal, Origin::Host),
        (_, _, "signal") => Role::Member(Access::Signal, call.first_argument.clone()),
        (_, _, "clip") => Role::PlaysClip(Origin::Player),
        ("Spawn", "With", "variable") | ("ObjectVariables", ..) => Role::Member(Access::ReadVariable, owner),
        (_, _, "property" | "key" | "method") => Role::Member(Access::Read, owner),
        _ => return None,
    })
}
