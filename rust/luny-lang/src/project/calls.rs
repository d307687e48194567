//! Whether the function behind `owner.name(…)` takes so many arguments.

use std::ops::RangeInclusive;

use luny_core::suggest::argument_count;
use luny_script::{Aspect, Prototype, Script};
use rustc_hash::{FxHashMap, FxHashSet};

use super::forest::NodeId;
use super::index::Index;
use super::resolver::{Resolver, Values};

/// The numbers of arguments that each of some functions takes.
type Counts = FxHashSet<RangeInclusive<usize>>;

/// What a call may mean if no scene shows its owner.
pub(super) struct Callees<'a> {
    /// Of the functions of all Luny scripts, by name.
    counts: FxHashMap<&'a str, Counts>,
    /// The Luny scripts that have a `class_name`.
    classes: FxHashMap<&'a str, &'a Script>,
    /// The names that scripts in other languages declare.
    foreign: FxHashSet<&'a str>,
    /// Whether some script is not known in full.
    is_open: bool,
}

fn counts_of(function: &Prototype) -> RangeInclusive<usize> {
    function.required..=function.parameters.len()
}

fn counts_in(script: &Script, name: &str) -> Option<RangeInclusive<usize>> {
    script.outline().functions.iter().find(|function| function.name == name).map(counts_of)
}

impl<'a> Callees<'a> {
    pub fn of(index: &'a Index) -> Self {
        let mut counts = FxHashMap::<_, Counts>::default();
        for function in index.scripts().flat_map(|script| &script.outline().functions) {
            counts.entry(function.name.as_str()).or_default().insert(counts_of(function));
        }
        let classes =
            index.scripts().filter_map(|script| Some((script.outline().class_name.as_deref()?, script)));
        let names = index.others.values().flat_map(|other| other.members.iter().chain(&other.inner_members));
        let is_open = index.settings.has_native_code || index.scripts().any(Script::has_errors);
        Self { counts, classes: classes.collect(), foreign: names.map(String::as_str).collect(), is_open }
    }
}

impl Resolver<'_, '_> {
    /// What is wrong with the call, if it can mean nothing but functions of Luny scripts and none of those fits.
    pub fn miscount(&self, owner: &Values, name: &str, given: usize) -> Option<String> {
        let counts =
            self.counts_taken(owner, name).filter(|all| !all.iter().any(|it| it.contains(&given)))?;
        match Vec::from_iter(counts)[..] {
            [] => None,
            [ref only] => argument_count(name, only.clone(), given).err(),
            _ => Some(format!(
                "none of the functions `{name}` that this may be takes {given} argument{}",
                if given == 1 { "" } else { "s" }
            )),
        }
    }

    fn counts_taken(&self, owner: &Values, name: &str) -> Option<Counts> {
        let (survey, changes) = (self.survey, &self.survey.supplies.changes);
        let callees = survey.callees.get_or_init(|| Callees::of(survey.index));
        let anyones = callees.counts.get(name)?;
        let of_class = |class: &String| counts_in(callees.classes.get(class.as_str())?, name);
        let shown = (!owner.is_open() && !changes.contains(&Aspect::Scripts)).then(|| {
            let of_nodes = owner.nodes.iter().map(|node| self.counts_of_node(*node, name));
            let of_classes = owner.types.iter().map(|class| Some(Counts::from_iter([of_class(class)?])));
            of_nodes.chain(of_classes).collect::<Option<Vec<_>>>()
        });
        let may_be_another = callees.is_open
            || callees.foreign.contains(name)
            || changes.contains(&Aspect::Members) && self.may_be_no_node(owner);
        match shown.flatten() {
            _ if survey.classes.is_member_name(name) && !owner.is_exact() => None,
            Some(all) => Some(all.into_iter().flatten().collect()),
            None if may_be_another || survey.classes.is_member_name(name) => None,
            None => Some(anyones.clone()),
        }
    }

    /// `None` if the name may mean something else there.
    fn counts_of_node(&self, node: NodeId, name: &str) -> Option<Counts> {
        let survey = self.survey;
        let has_another = survey.class_member(&survey.forest[node].class, name).is_some()
            || self.others_of(node).any(|other| other.members.iter().any(|member| member == name))
            || self.has_unknown_script(node);
        let mut counts: Counts = self.scripts_of(node).filter_map(|script| counts_in(script, name)).collect();
        // A script that code attaches comes after those of the scene.
        if counts.is_empty() {
            counts.extend(survey.loose_scripts().filter_map(|script| counts_in(script, name)));
        }
        (!has_another).then_some(counts)
    }
}
