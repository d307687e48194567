//! How many arguments the function behind `owner.name(…)` takes.

use std::ops::RangeInclusive;

use luny_script::{Aspect, Prototype, Script};
use rustc_hash::{FxHashMap, FxHashSet};

use super::forest::NodeId;
use super::index::Index;
use super::resolver::{Resolver, Values};

/// What a call may mean if its owner may be any object.
pub(super) struct Callees<'a> {
    /// By name, the numbers of arguments that some function of a Luny script takes.
    counts: FxHashMap<&'a str, RangeInclusive<usize>>,
    /// The names that scripts in other languages declare.
    foreign: FxHashSet<&'a str>,
    /// Whether some script is not known in full.
    is_open: bool,
}

fn counts_of(function: &Prototype) -> RangeInclusive<usize> {
    function.required..=function.parameters.len()
}

fn widest(one: RangeInclusive<usize>, other: RangeInclusive<usize>) -> RangeInclusive<usize> {
    *one.start().min(other.start())..=*one.end().max(other.end())
}

impl<'a> Callees<'a> {
    pub fn of(index: &'a Index) -> Self {
        let mut counts = FxHashMap::default();
        for function in index.scripts().flat_map(|script| &script.outline().functions) {
            let known = counts.entry(function.name.as_str()).or_insert(counts_of(function));
            *known = widest(known.clone(), counts_of(function));
        }
        let names = index.others.values().flat_map(|other| other.members.iter().chain(&other.inner_members));
        let is_open = index.settings.has_native_code || index.scripts().any(Script::has_errors);
        Self { counts, foreign: names.map(String::as_str).collect(), is_open }
    }
}

impl Resolver<'_, '_> {
    /// `None` unless the call can mean nothing but functions of Luny scripts.
    pub fn counts_taken(&self, owner: &Values, name: &str) -> Option<RangeInclusive<usize>> {
        let (survey, changes) = (self.survey, &self.survey.supplies.changes);
        let callees = survey.callees.get_or_init(|| Callees::of(survey.index));
        let anyones = callees.counts.get(name)?;
        if !owner.is_exact() || changes.contains(&Aspect::Scripts) {
            let may_be_another = callees.is_open
                || callees.foreign.contains(name)
                || survey.classes.is_member_name(name)
                || changes.contains(&Aspect::Members) && self.may_be_no_node(owner);
            return (!may_be_another).then(|| anyones.clone());
        }
        let has_another = |node: &NodeId| {
            survey.class_member(&survey.forest[*node].class, name).is_some()
                || self.others_of(*node).any(|other| other.members.iter().any(|member| member == name))
                || self.has_unknown_script(*node)
        };
        if owner.nodes.iter().any(has_another) {
            return None;
        }
        let loose = survey.supplies.loose_scripts.iter().filter_map(|path| survey.index.scripts.get(path));
        let scripts = owner.nodes.iter().flat_map(|node| self.scripts_of(*node)).chain(loose);
        let functions = scripts.flat_map(|script| &script.outline().functions);
        functions.filter(|function| function.name == name).map(counts_of).reduce(widest)
    }
}
