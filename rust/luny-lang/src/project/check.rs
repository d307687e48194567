//! Warns of the names in a script that nothing in the project answers to.

use luny_script::{Access, Aspect, Code, Diagnostic, Origin, Role, Script, Search, Span};
use rustc_hash::FxHashSet;

use super::members::is_variable;
use super::offers::Offer;
use super::patterns::Patterns;
use super::resolver::{Resolver, Values};
use super::survey::Survey;
use crate::problems::shortened;
use crate::silence::Silence;

/// A warning in a file that is no script.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// The file.
    pub path: String,
    /// The line, from 1.
    pub line: u32,
    /// Its kind.
    pub code: Code,
    /// What is wrong, starting in lower case.
    pub message: String,
}

/// A name that nothing has, with what to say of it.
struct Slip {
    code: Code,
    message: String,
    /// The name that was probably meant.
    meant: Option<String>,
}

fn names(offers: Vec<Offer>) -> Vec<String> {
    offers.into_iter().map(|offer| offer.name).collect()
}

fn owned(sets: &[&Patterns]) -> Vec<String> {
    sets.iter().flat_map(|set| set.names()).map(str::to_owned).collect()
}

fn is_apart_from_host(origin: &Origin) -> bool {
    matches!(origin, Origin::Member(..) | Origin::Group(_) | Origin::Singleton(_) | Origin::Instance(_))
}

impl<'a> Survey<'a> {
    /// The warnings about a script and its imports, in source order. One with errors gets none, since its outline is
    /// not whole.
    pub fn check(&self, script: &Script) -> Vec<Diagnostic> {
        self.check_once(script, &mut FxHashSet::default())
    }

    /// Every script with its warnings. A line that several of them import is judged once.
    pub fn check_all(&self) -> impl Iterator<Item = (&'a Script, Vec<Diagnostic>)> {
        let mut judged = FxHashSet::default();
        self.index.scripts().map(move |script| (script, self.check_once(script, &mut judged)))
    }

    fn check_once<'s>(&self, script: &'s Script, judged: &mut FxHashSet<Judged<'s>>) -> Vec<Diagnostic> {
        if script.has_errors() {
            return Vec::new();
        }
        let files: Vec<&str> = script.files().map(|(path, _)| path).collect();
        let file = |span: Span| files.get(span.file.0 as usize).copied().unwrap_or_default();
        let (resolver, mut found) = (Resolver::new(self, script), self.check_hosts(script));
        found.extend(self.check_class_name(script));
        for used in &script.outline().uses {
            resolver.enter(used.span.file);
            for (name, span) in resolver.written(&used.name) {
                let span = if span == Span::default() || span.caller.is_some() { used.span } else { span };
                let places = [span, used.span].map(|span| (file(span), span.start));
                if judged.insert((places, std::mem::discriminant(&used.role), name.clone()))
                    && let Some(Slip { code, message, meant }) = resolver.judge(&used.role, &name)
                {
                    let hint = meant.map(|meant| format!("; did you mean \"{meant}\"?")).unwrap_or_default();
                    found.push(Diagnostic::warning(span, message + &hint).coded(code));
                }
            }
        }
        // The build has its own word on a member of a type that the text shows.
        let said: FxHashSet<Span> = script.diagnostics().iter().map(|it| it.span).collect();
        found.retain(|it| it.code != Code::UnknownMember || !said.contains(&it.span));
        finish(script, found)
    }
}

/// Where a name is written and used, in what role, and the name.
type Judged<'s> = ([(&'s str, u32); 2], std::mem::Discriminant<Role>, std::sync::Arc<str>);

/// Drops what is silenced or said twice, and gives the rest their order, lines and columns.
fn finish(script: &Script, mut found: Vec<Diagnostic>) -> Vec<Diagnostic> {
    if !found.is_empty() {
        let silence = Silence::of(script);
        found.retain(|it| !silence.covers(it.code, it.span));
    }
    found.sort_by(|a, b| {
        (a.span.file, a.span.start, &a.message).cmp(&(b.span.file, b.span.start, &b.message))
    });
    found.dedup();
    for diagnostic in &mut found {
        (_, diagnostic.line, diagnostic.column) = script.locate(diagnostic.span);
    }
    found
}

impl Resolver<'_, '_> {
    fn judge(&self, role: &Role, name: &str) -> Option<Slip> {
        let (survey, supplies, shown) = (self.survey, &self.survey.supplies, shortened(name));
        let unless_foreign = |code, message, candidates: &dyn Fn() -> Vec<String>| {
            (!survey.is_foreign_string(name)).then(|| Slip {
                code,
                message,
                meant: survey.nearest(name, candidates),
            })
        };
        let is_set = || supplies.defined_globals.has(name) || supplies.set_globals.has(name);
        match role {
            Role::SendsEvent if !supplies.handled.has(name) => unless_foreign(
                Code::UnhandledEvent,
                format!("the event \"{shown}\" is sent, but no script handles it"),
                &|| owned(&[&supplies.handled]),
            ),
            Role::HandlesEvent if !supplies.sent.has(name) => unless_foreign(
                Code::UnsentEvent,
                format!("the event \"{shown}\" is handled, but nothing sends it"),
                &|| owned(&[&supplies.sent]),
            ),
            Role::ReadsGlobal if !is_set() => unless_foreign(
                Code::UnsetGlobal,
                format!("the global \"{shown}\" is read, but nothing sets it"),
                &|| owned(&[&supplies.defined_globals, &supplies.set_globals]),
            ),
            Role::SetsGlobal => self.judge_assignment(name),
            Role::ReadsGroup if !survey.forest.by_group.contains_key(name) && !supplies.joined.has(name) => {
                let message = format!("nothing joins the group \"{shown}\"");
                unless_foreign(Code::EmptyGroup, message, &|| names(self.offers(role, "", true)))
            }
            // Until a scene has the script, its host's nodes may be any.
            Role::FindsNode(search, from) if !self.hosts().is_empty() || is_apart_from_host(from) => {
                self.judge_node(*search, from, name)
            }
            Role::Member(access, owner) => self.judge_member(*access, owner, name),
            Role::PlaysClip(player) => self.judge_clip(&self.resolve(player), name),
            _ => None,
        }
    }

    /// A global may well be set for later, so this needs another whose name differs by what looks like a slip.
    fn judge_assignment(&self, name: &str) -> Option<Slip> {
        let (survey, supplies) = (self.survey, &self.survey.supplies);
        let is_used = supplies.defined_globals.has(name) || supplies.read_globals.has(name);
        if is_used || name.len() < 4 || survey.is_foreign_string(name) {
            return None;
        }
        let letters = |name: &str| name.replace(|letter: char| letter.is_ascii_digit(), "");
        let meant = survey.nearest(name, || owned(&[&supplies.read_globals, &supplies.defined_globals]))?;
        let is_slip = letters(&meant) != letters(name) && luny_core::suggest::is_one_slip(name, &meant);
        let message = format!("the global \"{}\" is set, but nothing reads it", shortened(name));
        is_slip.then_some(Slip { code: Code::UnreadGlobal, message, meant: Some(meant) })
    }

    fn judge_node(&self, search: Search, from: &Origin, name: &str) -> Option<Slip> {
        let miss = self.find(search, &self.resolve(from), name).err()?;
        let (survey, shown, part) = (self.survey, shortened(name), shortened(miss.name));
        let meant = |wants_all| survey.nearest(miss.name, || names(self.node_offers(&miss.scope, wants_all)));
        let wanted = match search {
            Search::Descendant => format!("a child \"{shown}\" under the host"),
            Search::Scene => format!("a node \"{shown}\""),
            Search::Path if miss.name == name.trim_start_matches('%') => format!("a node at \"{shown}\""),
            Search::Path => format!("the node \"{part}\" of \"{shown}\""),
        };
        let scenes = if is_apart_from_host(from) { "scene" } else { "scene that uses this script" };
        let message = format!("no {scenes} has {wanted}");
        Some(Slip { code: Code::UnknownNode, message, meant: meant(false).or_else(|| meant(true)) })
    }

    /// The name may be a path through several members, such as `position:x`.
    fn judge_member(&self, access: Access, origin: &Origin, path: &str) -> Option<Slip> {
        let (mut origin, is_path) = (origin.clone(), matches!(access, Access::Read | Access::Write));
        for name in path.splitn(if is_path { 8 } else { 1 }, ':') {
            let owner = self.resolve(&origin);
            if self.lacks(&owner, access, name) {
                let role = Role::Member(access, origin);
                let meant = self.survey.nearest(name, || names(self.offers(&role, "", true)));
                let (code, noun) = match access {
                    Access::Read | Access::Write => (Code::UnknownMember, "property or variable"),
                    Access::Call(_) => (Code::UnknownMember, "method or function"),
                    Access::Signal => (Code::UnknownSignal, "signal"),
                    Access::ReadVariable | Access::WriteVariable => (Code::UnknownVariable, "variable"),
                };
                let message = format!("{} {noun} \"{}\"", self.who_lacks(&owner, access), shortened(name));
                return Some(Slip { code, message, meant });
            }
            if let Access::Call(given) = access {
                let message = self.miscount(&owner, name, given)?;
                return Some(Slip { code: Code::ArgumentCount, message, meant: None });
            }
            origin = Origin::Member(origin.into(), name.into());
        }
        None
    }

    /// The start of a sentence about something that `owner` does not have.
    fn who_lacks(&self, owner: &Values, access: Access) -> String {
        let forest = self.survey.forest;
        let Some(first) = owner.nodes.first().map(|node| &forest[*node]).filter(|_| owner.is_exact()) else {
            return match &owner.types[..] {
                [only] if !self.is_class(only) && !owner.is_open() => format!("the type {only} has no"),
                _ if is_variable(access) => "no script has a".to_owned(),
                _ => "no class and no script has a".to_owned(),
            };
        };
        let is_alone = owner.nodes.iter().all(|node| forest[*node].name == first.name);
        let (name, class) = (&first.name, &first.class);
        match (is_variable(access), is_alone) {
            (true, true) => format!("no script of \"{name}\" has a"),
            (true, false) => format!("no script of \"{name}\", or of another node that this may be, has a"),
            (false, true) => format!("the {class} \"{name}\" has no"),
            (false, false) => {
                format!("neither the {class} \"{name}\" nor another node that this may be has a")
            }
        }
    }

    fn judge_clip(&self, players: &Values, name: &str) -> Option<Slip> {
        let survey = self.survey;
        let may_be_added = survey.supplies.changes.contains(&Aspect::Clips) || self.tested().contains(name);
        if !players.is_exact() || may_be_added {
            return None;
        }
        let mut clips = Vec::new();
        for player in &players.nodes {
            let own = self.clips_of(*player).filter(|own| own.iter().all(|clip| clip != name))?;
            clips.extend(own);
        }
        let player = &survey.forest[players.nodes[0]];
        let message = format!("the {} \"{}\" has no clip \"{}\"", player.class, player.name, shortened(name));
        (!survey.is_foreign_string(name)).then(|| Slip {
            code: Code::UnknownClip,
            message,
            meant: survey.nearest(name, || clips),
        })
    }
}
