//! The properties, methods, signals and variables that a value may have.

use luny_core::classes::{ANY, Global, Member};
use luny_script::{Access, Aspect, Role, Script};

use super::facts::OtherScript;
use super::forest::NodeId;
use super::resolver::{Resolver, Values};
use super::survey::constant_names;

/// What a node with a script of its own has besides that script's names.
const OWN_SIGNALS: [&str; 3] = ["emitted", "state_changed", "destroyed"];
/// With one of these functions, a script's object answers to any name.
const CATCH_ALLS: [&str; 3] = ["_get", "_set", "_get_property_list"];

pub(super) fn of_script(script: &Script) -> impl Iterator<Item = &str> {
    let outline = script.outline();
    let functions = outline.functions.iter().map(|function| function.name.as_str());
    let variables = outline.variables.iter().map(String::as_str);
    variables.chain(functions).chain(constant_names(script, &Role::DefinesSignal))
}

/// Whether the script's outline may lack some of its members.
pub(super) fn is_open(script: &Script) -> bool {
    script.has_errors() || script.outline().functions.iter().any(|it| CATCH_ALLS.contains(&it.name.as_str()))
}

impl<'a> Resolver<'_, 'a> {
    /// The scripts whose names the node has: its own, the one that it runs, and those that run for it.
    pub fn scripts_of(&self, id: NodeId) -> impl Iterator<Item = &'a Script> + use<'a> {
        let (forest, scripts) = (self.survey.forest, &self.survey.index.scripts);
        let node = &forest[id];
        let below = node.children.iter().map(|child| &forest[*child].behaviour);
        [&node.script, &node.behaviour]
            .into_iter()
            .chain(below)
            .filter_map(|path| scripts.get(path.as_ref()?))
    }

    /// The node's script in another language, the one which that extends, and so on.
    pub fn others_of(&self, id: NodeId) -> impl Iterator<Item = &'a OtherScript> {
        let (survey, node) = (self.survey, &self.survey.forest[id]);
        let named = move |name: &String| {
            survey.index.others.get(name).or_else(|| survey.other_classes.get(name.as_str()).copied())
        };
        let first = node.script.as_ref().and_then(named);
        std::iter::successors(first, move |script| named(script.base.as_ref()?)).take(100)
    }

    /// Whether some script of the node, or a class of a child that may bring one, is not known in full.
    pub fn has_unknown_script(&self, id: NodeId) -> bool {
        let (survey, forest) = (self.survey, self.survey.forest);
        let is_unread = |path: &Option<String>| {
            let index = survey.index;
            path.as_ref()
                .is_some_and(|path| !index.scripts.contains_key(path) && !index.others.contains_key(path))
        };
        let brings_one = |child: &NodeId| {
            is_unread(&forest[*child].behaviour)
                || forest[*child].is_opaque && survey.index.settings.has_native_code
        };
        let base = self.others_of(id).last().and_then(|script| script.base.as_ref());
        forest[id].is_opaque
            || is_unread(&forest[id].script)
            || base.is_some_and(|base| !self.is_class(base))
            || forest[id].children.iter().any(brings_one)
            || self.scripts_of(id).any(is_open)
            || self.others_of(id).any(|script| script.is_open)
    }

    fn scripts_have(&self, id: NodeId, name: &str) -> bool {
        self.scripts_of(id).any(|script| of_script(script).any(|member| member == name))
            || self.others_of(id).any(|script| script.members.iter().any(|member| member == name))
            || self.has_unknown_script(id)
    }

    fn node_has(&self, id: NodeId, access: Access, name: &str) -> bool {
        let node = &self.survey.forest[id];
        let is_of_class = || {
            self.survey.class_member(&node.class, name).is_some()
                || node.script.is_some() && OWN_SIGNALS.contains(&name)
        };
        !is_variable(access) && is_of_class() || self.scripts_have(id, name)
    }

    /// Whether code may give the name to any object, or the script allows for its absence.
    fn is_supplied(&self, name: &str) -> bool {
        let (survey, supplies) = (self.survey, &self.survey.supplies);
        let is_of_tested_class = |class: &&str| {
            survey.class_member(class, name).is_some()
                || supplies.declared.contains(name)
                    && self.is_class(class)
                    && !survey.classes.is_complete(class)
        };
        supplies.foreign.has(name)
            || supplies.added_variables.has_in_full(name)
            || supplies.added_signals.has_in_full(name)
            || self.tested().contains(name)
            || self.tested().iter().any(is_of_tested_class)
            || supplies.changes.contains(&Aspect::Scripts) && supplies.declared.contains(name)
            || supplies.declared.contains(name)
                && survey.loose_scripts().flat_map(of_script).any(|member| member == name)
    }

    pub fn may_be_no_node(&self, owner: &Values) -> bool {
        owner.is_open() || owner.types.iter().any(|it| self.is_class(it) && !self.survey.extends(it, "Node"))
    }

    /// Whether a name that code computes may be this member of `owner`.
    fn is_computed(&self, owner: &Values, access: Access, name: &str) -> bool {
        let supplies = &self.survey.supplies;
        let may_be_any_object = || owner.is_open() || owner.types.iter().any(|it| self.is_class(it));
        let may_have_scripts = || {
            may_be_any_object()
                || supplies.changes.contains(&Aspect::Scripts)
                || !supplies.loose_scripts.is_empty()
                || owner.nodes.iter().any(|node| self.scripts_of(*node).next().is_some())
        };
        let is_property = matches!(access, Access::Read | Access::Write);
        (is_property || is_variable(access)) && supplies.added_variables.has(name) && may_have_scripts()
            || matches!(access, Access::Read | Access::Signal) && supplies.added_signals.has(name)
            || is_property && supplies.changes.contains(&Aspect::Properties) && may_be_any_object()
            || !is_variable(access)
                && supplies.changes.contains(&Aspect::Members)
                && self.may_be_no_node(owner)
    }

    /// Whether any object at all may have it.
    fn is_anyones(&self, access: Access, name: &str) -> bool {
        let survey = self.survey;
        survey.supplies.declared.contains(name)
            || !is_variable(access) && survey.classes.is_member_name(name)
            || survey.index.settings.has_native_code
    }

    /// Whether nothing that `owner` may be has the member.
    pub fn lacks(&self, owner: &Values, access: Access, name: &str) -> bool {
        // A map has any key, and Godot makes up properties with a slash as it goes.
        if owner.is_open() && matches!(access, Access::Read | Access::Write) || name.contains('/') {
            return false;
        }
        let type_has = |type_name: &String| match self.survey.classes.global(type_name) {
            Some(Global::Type(_)) if type_name != "Dictionary" => {
                self.survey.class_member(type_name, name).is_some()
            }
            Some(Global::Class | Global::Singleton { .. }) => self.is_anyones(access, name),
            _ => true,
        };
        let is_known = !owner.nodes.is_empty() || !owner.types.is_empty() || owner.is_open();
        let may_have = owner.nodes.iter().any(|node| self.node_has(*node, access, name))
            || owner.types.iter().any(type_has)
            || owner.is_open() && self.is_anyones(access, name)
            || self.is_supplied(name)
            || self.is_computed(owner, access, name);
        is_known && !may_have
    }

    /// The classes and types of all that `owner` may be, each once.
    pub fn classes_of<'v>(&self, owner: &'v Values) -> Vec<&'v str>
    where
        'a: 'v,
    {
        let forest = self.survey.forest;
        let of_nodes = owner.nodes.iter().map(|node| forest[*node].class.as_str());
        let mut classes: Vec<&str> = of_nodes.chain(owner.types.iter().map(String::as_str)).collect();
        classes.sort_unstable();
        classes.dedup();
        classes
    }

    /// What a property holds, or a method gives.
    pub fn member_value(&self, owner: &Values, name: &str) -> Values {
        let of_class = |class: &str| match self.survey.class_member(class, name) {
            Some(Member::Property(type_name)) if type_name != ANY => Values::of_type(&type_name),
            // Without its brackets a method is a Callable, so its result counts only where any member would do.
            Some(Member::Method(signature)) if self.is_class(&signature.result) => {
                Values::of_type(&signature.result)
            }
            _ => Values::unknown(),
        };
        let mut values = Values::union(self.classes_of(owner).into_iter().map(of_class));
        values.is_unknown |= owner.is_open() || values.types.is_empty();
        values
    }
}

pub(super) fn is_variable(access: Access) -> bool {
    matches!(access, Access::ReadVariable | Access::WriteVariable)
}
