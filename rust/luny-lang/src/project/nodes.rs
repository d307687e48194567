//! Searches for nodes, in all the scenes at once.

use luny_script::{Aspect, Search};

use super::facts::Clips;
use super::forest::NodeId;
use super::resolver::{Resolver, Values};

/// Where one step of a search looks.
#[derive(Default)]
pub(super) struct Scope {
    /// The nodes that scenes put there.
    nodes: Vec<NodeId>,
    /// The nodes under which a spawn would be there too.
    parents: Vec<NodeId>,
    /// Whether the nodes below such a spawn count.
    is_deep: bool,
    /// Whether it may be anywhere in any scene.
    is_anywhere: bool,
    /// Whether it may hold what no scene shows.
    is_open: bool,
}

/// The part of a name or path that nothing has, and where it was looked for.
pub(super) struct Miss<'n> {
    pub name: &'n str,
    pub scope: Scope,
}

impl Resolver<'_, '_> {
    pub fn find<'n>(&self, search: Search, from: &Values, name: &'n str) -> Result<Values, Miss<'n>> {
        let (folder, last) = split(search, name);
        if folder == Some("") || matches!(last, "" | "." | "..") {
            return self.walk(search, from, name);
        }
        self.pick(self.scope(search, from, folder, last.starts_with('%'))?, last)
    }

    /// Where the last part of a path is looked for, after the `folder` before it.
    pub fn scope<'n>(
        &self,
        search: Search,
        from: &Values,
        folder: Option<&'n str>,
        is_unique: bool,
    ) -> Result<Scope, Miss<'n>> {
        Ok(match (search, folder) {
            (Search::Descendant, _) => self.below(from, false),
            (Search::Scene, None) => self.below(&self.current_scenes(from), true),
            (Search::Path, None) => self.next_to(from, is_unique),
            (_, Some("")) => self.next_to(&Values::any_node(), is_unique),
            (_, Some(folder)) => self.next_to(&self.walk(search, from, folder)?, is_unique),
        })
    }

    fn walk<'n>(&self, search: Search, from: &Values, path: &'n str) -> Result<Values, Miss<'n>> {
        let (mut at, path) = match path.strip_prefix('/') {
            Some(rest) => (Values::any_node(), rest.split_once('/').map_or("", |(_, below_root)| below_root)),
            None if search == Search::Scene => (self.current_scenes(from), path),
            None => (from.clone(), path),
        };
        for name in path.split('/').filter(|name| !matches!(*name, "" | ".")) {
            at = match name {
                ".." => self.parents(&at),
                _ => self.pick(self.next_to(&at, name.starts_with('%')), name)?,
            };
        }
        Ok(at)
    }

    fn parents(&self, of: &Values) -> Values {
        let (survey, forest) = (self.survey, self.survey.forest);
        let is_top = |node: &NodeId| forest.tree_at(*node).is_some_and(|tree| survey.is_top(tree));
        let mut parents =
            Values::union(of.nodes.iter().map(|node| Values::of_nodes(forest[*node].parents.clone())));
        let moves = survey.supplies.changes.contains(&Aspect::Parents);
        if moves || parents.nodes.is_empty() || !of.types.is_empty() || of.nodes.iter().any(is_top) {
            parents.types.push("Node".to_owned());
        }
        parents.is_unknown = self.is_beyond_scenes(of);
        parents
    }

    /// Whether it may be something else than a node, which has its own idea of a child.
    fn is_beyond_scenes(&self, values: &Values) -> bool {
        values.is_open() || values.types.iter().any(|class| !self.survey.extends(class, "Node"))
    }

    /// The roots that may be the current scene while one of `hosts` runs.
    fn current_scenes(&self, hosts: &Values) -> Values {
        let (survey, forest) = (self.survey, self.survey.forest);
        let mut roots = Values { nodes: forest.roots_above(&hosts.nodes), ..hosts.clone() };
        let may_be_guest = |root: &NodeId| {
            let tree = forest[*root].scene;
            survey.is_guest(tree) || !forest.trees[tree].is_instanced && !survey.is_opened(tree)
        };
        if survey.supplies.changes.contains(&Aspect::Parents) || roots.nodes.iter().any(may_be_guest) {
            roots.types.push("Node".to_owned());
        }
        roots
    }

    fn scope_of(&self, from: &Values, nodes: Vec<NodeId>, parents: Vec<NodeId>) -> Scope {
        Scope {
            is_open: self.is_beyond_scenes(from)
                || parents.iter().any(|node| self.survey.forest[*node].is_opaque),
            is_anywhere: !from.types.is_empty(),
            is_deep: false,
            nodes,
            parents,
        }
    }

    fn next_to(&self, from: &Values, is_unique: bool) -> Scope {
        let forest = self.survey.forest;
        if !is_unique {
            let children = from.nodes.iter().flat_map(|node| &forest[*node].children).copied().collect();
            return self.scope_of(from, children, from.nodes.clone());
        }
        let mut nodes = forest.at_or_below(&forest.roots_above(&from.nodes));
        nodes.retain(|node| forest[*node].is_unique);
        self.scope_of(from, nodes, Vec::new())
    }

    fn below(&self, from: &Values, is_whole_scene: bool) -> Scope {
        let forest = self.survey.forest;
        let parents = forest.at_or_below(&from.nodes);
        if is_whole_scene {
            // A model in a level has no menus.
            return Scope {
                is_deep: true,
                parents: parents.clone(),
                ..self.scope_of(from, parents, Vec::new())
            };
        }
        let children: Vec<NodeId> =
            from.nodes.iter().flat_map(|node| &forest[*node].children).copied().collect();
        Scope { is_deep: true, ..self.scope_of(from, forest.at_or_below(&children), parents) }
    }

    /// The nodes that the game may spawn into the scope.
    fn spawned_into(&self, scope: &Scope) -> Vec<NodeId> {
        let (survey, forest, supplies) = (self.survey, self.survey.forest, &self.survey.supplies);
        let takes_spawns = |node: &NodeId| {
            let is_scene =
                forest.tree_at(*node).is_some_and(|tree| !survey.is_guest(tree) || survey.is_opened(tree));
            is_scene || forest[*node].class.ends_with("Viewport")
        };
        let mut roots = if scope.parents.is_empty() { Vec::new() } else { supplies.spawned_anywhere.clone() };
        roots.extend(scope.parents.iter().filter_map(|node| supplies.spawned_under.get(node)).flatten());
        if scope.parents.iter().any(takes_spawns) {
            roots.extend(&supplies.spawned_in_scene);
        }
        if scope.is_deep && !roots.is_empty() {
            // A spawn may spawn in turn.
            roots.extend(supplies.spawned_under.values().flatten());
            return forest.at_or_below(&roots);
        }
        roots
    }

    fn pick<'n>(&self, scope: Scope, written: &'n str) -> Result<Values, Miss<'n>> {
        let (survey, forest, supplies) = (self.survey, self.survey.forest, &self.survey.supplies);
        let name = written.trim_start_matches('%');
        let everywhere = || forest.by_name.get(name).cloned().unwrap_or_default();
        let is_named = |node: &NodeId| forest[*node].name == name;
        let mut found = Values::of_nodes(match scope.is_anywhere {
            true => everywhere(),
            false => scope.nodes.iter().copied().filter(is_named).collect(),
        });
        if scope.is_anywhere {
            // An autoload is named by the settings, and not by its scene.
            let autoloads = survey.index.settings.autoloads.iter().filter(|(other, _)| other == name);
            let trees = autoloads.filter_map(|(_, path)| forest.by_path.get(path));
            found.nodes.extend(trees.map(|tree| forest.trees[*tree].root));
        }
        if !found.nodes.is_empty() {
            return Ok(found);
        }
        let is_renamed = |node: &NodeId| supplies.new_names.get(node).is_some_and(|names| names.has(name));
        let spawned = self.spawned_into(&scope);
        found.nodes =
            scope.nodes.iter().chain(&spawned).copied().filter(|it| is_named(it) || is_renamed(it)).collect();
        if supplies.changes.contains(&Aspect::Parents) {
            found.nodes.extend(everywhere());
        }
        // Godot names a second node of one name by a number after it, or by its class between `@`s.
        let unnumbered = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let is_made_by_code = survey.is_foreign_string(name)
            || supplies.node_names.has(name)
            || supplies.made_classes.contains(unnumbered)
            || name.contains(['@', '*', ':'])
            || spawned.iter().any(|node| forest[*node].name == unnumbered && unnumbered != name)
            || scope.is_anywhere && supplies.new_names.values().any(|names| names.has(name));
        if scope.is_open || is_made_by_code || self.tested().contains(name) || self.tested().contains(written)
        {
            found.is_unknown = true;
        }
        if found.nodes.is_empty() && !found.is_unknown { Err(Miss { name, scope }) } else { Ok(found) }
    }

    /// The nodes of a scope. Where it may be anywhere, those of every scene count only with `wants_all`.
    pub fn nodes_in(&self, scope: &Scope, wants_all: bool) -> Vec<NodeId> {
        match scope.is_anywhere && wants_all {
            true => self.survey.forest.ids().collect(),
            false => scope.nodes.clone(),
        }
    }

    /// For each host, the player that is fewest levels down.
    pub fn first_players(&self) -> Values {
        let (forest, hosts) = (self.survey.forest, self.resolve(&luny_script::Origin::Host));
        let is_it = |node: &NodeId| forest[*node].clips.is_some() || forest[*node].is_opaque;
        let first = |host: &NodeId| forest.at_or_below(&[*host]).into_iter().find(is_it);
        let players = hosts.nodes.iter().map(|host| first(host).map(|player| Values::of_nodes(vec![player])));
        // A host without one may be given one as the game runs.
        let players = Values::union(players.flatten());
        if hosts.is_exact() && players.is_exact() { players } else { Values { is_unknown: true, ..players } }
    }

    /// The clips of a player. `None` if it is none, or if some are not known.
    pub fn clips_of(&self, player: NodeId) -> Option<Vec<String>> {
        let (node, mut names) = (&self.survey.forest[player], Vec::new());
        for clips in node.clips.as_ref().filter(|_| !node.is_opaque)? {
            match clips {
                Clips::Named(own) => names.extend(own.iter().cloned()),
                Clips::InFile { path, prefix } => {
                    let clips = self.survey.index.scenes.get(path)?.clips.as_ref()?;
                    names.extend(clips.iter().map(|name| format!("{prefix}{name}")));
                }
            }
        }
        Some(names)
    }
}

/// A path's folder, if it has one, and its last part.
pub(super) fn split(search: Search, name: &str) -> (Option<&str>, &str) {
    match name.rsplit_once('/').filter(|_| search != Search::Descendant) {
        Some((folder, last)) => (Some(folder), last),
        None => (None, name),
    }
}
