//! The names that a role can take: for completion, and as the names that a slip may have meant.

use luny_core::classes::Member;
use luny_script::{Access, Origin, Role, Script};

use super::members::is_variable;
use super::nodes::{Scope, split};
use super::patterns::Patterns;
use super::resolver::{Resolver, Values};
use super::survey::{Survey, constant_names};

/// A name that the project has.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Offer {
    /// The name.
    pub name: String,
    /// For a function or method, its parameters.
    pub parameters: Option<Vec<String>>,
}

fn plain(name: &str) -> Offer {
    Offer { name: name.to_owned(), parameters: None }
}

impl Survey<'_> {
    /// The names that `script` could give in this role, in order. For a path, `typed` is what has been written of it,
    /// and the offers are what may follow its last slash.
    pub fn offers(&self, script: &Script, role: &Role, typed: &str) -> Vec<Offer> {
        let resolver = Resolver::new(self, script);
        let mut offers = resolver.offers(role, typed, false);
        offers.sort();
        offers.dedup_by(|later, first| later.name == first.name);
        offers
    }

    /// The scripts of what `owner`, a value in `script`, is known to be.
    pub(crate) fn scripts_behind(&self, script: &Script, owner: &Origin) -> Vec<Script> {
        let resolver = Resolver::new(self, script);
        resolver.scripts_behind(&resolver.resolve(owner), false).into_iter().cloned().collect()
    }
}

impl<'a> Resolver<'_, 'a> {
    /// With `wants_all`, a value of which little is known offers the names of the whole project.
    pub fn offers(&self, role: &Role, typed: &str, wants_all: bool) -> Vec<Offer> {
        let (survey, supplies) = (self.survey, &self.survey.supplies);
        let all = |sets: &[&Patterns]| sets.iter().flat_map(|set| set.names()).map(plain).collect::<Vec<_>>();
        match role {
            Role::SendsEvent | Role::HandlesEvent => all(&[&supplies.handled, &supplies.sent]),
            Role::ReadsGlobal | Role::SetsGlobal | Role::DefinesGlobal => {
                all(&[&supplies.defined_globals, &supplies.set_globals, &supplies.read_globals])
            }
            Role::ReadsGroup | Role::JoinsGroup => {
                let of_scenes = survey.forest.by_group.keys().chain(&survey.index.settings.groups);
                of_scenes.map(|name| plain(name)).chain(all(&[&supplies.joined])).collect()
            }
            Role::FindsNode(search, from) => {
                let (folder, last) = split(*search, typed);
                let scope = self.scope(*search, &self.resolve(from), folder, last.starts_with('%'));
                let wants_all = wants_all || *search == luny_script::Search::Scene;
                scope.map(|scope| self.node_offers(&scope, wants_all)).unwrap_or_default()
            }
            Role::Member(access, owner) => self.member_offers(&self.resolve(owner), *access, wants_all),
            Role::PlaysClip(player) => {
                let clips = self.resolve(player).nodes.into_iter().filter_map(|node| self.clips_of(node));
                clips.flatten().map(|name| plain(&name)).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn node_offers(&self, scope: &Scope, wants_all: bool) -> Vec<Offer> {
        self.nodes_in(scope, wants_all).into_iter().map(|id| plain(&self.survey.forest[id].name)).collect()
    }

    /// The scripts that `owner` is known to have, or with `is_any` all.
    fn scripts_behind(&self, owner: &Values, is_any: bool) -> Vec<&'a Script> {
        let has_class = |script: &&Script| {
            script.outline().class_name.as_ref().is_some_and(|it| owner.types.contains(it))
        };
        let mut scripts: Vec<&Script> = owner.nodes.iter().flat_map(|node| self.scripts_of(*node)).collect();
        scripts.extend(self.survey.index.scripts().filter(|script| is_any || has_class(script)));
        scripts.sort_by_key(|script| script.name());
        scripts.dedup();
        scripts
    }

    fn member_offers(&self, owner: &Values, access: Access, wants_all: bool) -> Vec<Offer> {
        let (survey, mut offers) = (self.survey, Vec::new());
        let is_signal = access == Access::Signal;
        let scripts = self.scripts_behind(owner, !owner.is_exact() && (wants_all || is_variable(access)));
        for script in scripts {
            let outline = script.outline();
            if is_signal {
                offers.extend(constant_names(script, &Role::DefinesSignal).map(plain));
                continue;
            }
            // A `#` marks the second variable of one name.
            offers
                .extend(outline.variables.iter().filter(|name| !name.contains('#')).map(|name| plain(name)));
            let functions = outline.functions.iter().filter(|_| !is_variable(access));
            offers.extend(
                functions.map(|it| Offer { parameters: Some(it.parameters.clone()), ..plain(&it.name) }),
            );
        }
        if is_variable(access) {
            return offers;
        }
        let of_types =
            owner.types.iter().filter_map(|class| survey.other_classes.get(class.as_str()).copied());
        for other in owner.nodes.iter().flat_map(|node| self.others_of(*node)).chain(of_types) {
            offers.extend(
                if is_signal { &other.signals } else { &other.members }.iter().map(|name| plain(name)),
            );
        }
        for class in self.classes_of(owner) {
            for name in survey.class_names(class).iter().filter(|name| *name != "new") {
                match (survey.class_member(class, name), is_signal) {
                    (Some(Member::Signal), _) | (Some(Member::Property(_)), false) => {
                        offers.push(plain(name))
                    }
                    (Some(Member::Method(signature)), false) => {
                        let parameters =
                            signature.parameters.iter().map(|it| format!("{}: {}", it.name, it.type_name));
                        offers.push(Offer { parameters: Some(parameters.collect()), ..plain(name) });
                    }
                    _ => {}
                }
            }
        }
        offers
    }
}
