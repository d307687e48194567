//! Warns where a scene and a script do not fit: a host of the wrong class, or a value for a variable that is gone.

use luny_script::{Code, Diagnostic, Script, Span};

use super::check::Finding;
use super::forest::NodeId;
use super::members;
use super::resolver::Resolver;
use super::survey::Survey;
use crate::silence::Silence;

impl Survey<'_> {
    fn describe(&self, id: NodeId) -> String {
        let node = &self.forest[id];
        format!("the {} \"{}\" in {}", node.class, node.name, self.forest.trees[node.scene].path)
    }

    pub(super) fn check_hosts(&self, script: &Script) -> Vec<Diagnostic> {
        let (resolver, outline, mut found) = (Resolver::new(self, script), script.outline(), Vec::new());
        let is_of = |id: &NodeId, class: &str| {
            let is_named = |name: &Option<String>| name.as_deref() == Some(class);
            let node = &self.forest[*id];
            let own = node.script.as_ref().and_then(|path| self.index.scripts.get(path));
            node.is_opaque
                || node.class == class
                || resolver.others_of(*id).any(|other| is_named(&other.class_name))
                || own.is_some_and(|own| is_named(&own.outline().class_name))
                || self.extends(&node.class, class)
                || !self.classes.is_complete(class) && resolver.has_unknown_script(*id)
        };
        if let Some((class, span)) = &outline.host_class
            && let Some(host) = resolver.hosts().iter().find(|host| !is_of(host, class))
        {
            let message =
                format!("this script extends {class}, so it cannot run on {}", self.describe(*host));
            found.push(Diagnostic::warning(*span, message).coded(Code::WrongHost));
        }
        // A script may ask what its host is, so one host that meets the need is enough.
        for (need, span) in &outline.needs {
            resolver.enter(span.file);
            let hosts = resolver.resolve(&luny_script::Origin::Host);
            let requirement = self.index.settings.requirements.iter().find(|it| it.need == *need);
            if let Some(requirement) = requirement.filter(|_| hosts.is_exact())
                && !hosts.nodes.iter().any(|host| requirement.classes.iter().any(|class| is_of(host, class)))
                && !resolver.tested().iter().any(|class| resolver.is_class(class))
            {
                let (wanted, host) = (requirement.description, self.describe(hosts.nodes[0]));
                let message = format!("this needs {wanted} as its host, not {host}");
                found.push(Diagnostic::warning(*span, message).coded(Code::WrongHost));
            }
        }
        found
    }

    /// The warnings about the scenes' own lines, and an error for each scene that comes to contain itself.
    pub fn check_scenes(&self) -> Vec<Finding> {
        let circular = |path: &String| Finding {
            path: path.clone(),
            line: 1,
            code: Code::DamagedFile,
            message: "this scene instances or inherits itself".to_owned(),
        };
        let mut found: Vec<Finding> = self.forest.circular.iter().map(circular).collect();
        found.extend(self.stale_overrides().map(|(_, finding)| finding));
        found.sort_by(|a, b| (&a.path, a.line).cmp(&(&b.path, b.line)));
        found
    }

    /// Each value that a scene stores for a variable that is not exported, with the script that lacks it.
    pub fn stale_overrides(&self) -> impl Iterator<Item = (&Script, Finding)> {
        let overrides =
            move |id| self.forest[id].overrides.iter().map(move |stored| (&self.forest[id], stored));
        self.forest.ids().flat_map(overrides).filter_map(|(node, stored)| {
            let path = if stored.is_of_behaviour { &node.behaviour } else { &node.script };
            let (script, name) = (self.index.scripts.get(path.as_ref()?)?, &stored.name);
            let exports = || script.outline().exports.iter().map(|export| &export.name);
            let is_of_class = || node.is_opaque || self.class_member(&node.class, name).is_some();
            if exports().any(|export| export == name)
                || members::is_open(script)
                || !stored.is_of_behaviour && is_of_class()
            {
                return None;
            }
            // A comment in a scene is lost when it is saved, so the script's first line stands for it.
            if Silence::of(script).covers(Code::StaleOverride, Span::default()) {
                return None;
            }
            let meant = self.nearest(name, || exports().cloned().collect());
            let hint = meant.map(|meant| format!("; did you mean \"{meant}\"?")).unwrap_or_default();
            let message =
                format!("\"{}\" sets \"{name}\", which {} does not export{hint}", node.name, script.name());
            let path = self.forest.trees[node.scene].path.clone();
            Some((script, Finding { path, line: stored.line, code: Code::StaleOverride, message }))
        })
    }
}
