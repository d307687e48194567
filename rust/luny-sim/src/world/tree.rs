//! The tree as scripts see it.

use std::collections::VecDeque;

use luny_core::engine::{Behaviours, EngineResult, Objects, Space, Spawn, Target, Transforms, Tree};
use luny_core::input::Beat;
use luny_core::{ObjectId, Point, Text, Value, Vec2};

use luny_script::limits::NESTED_EVENTS;

use super::changes::Change;
use super::node_data::Fate;
use super::{World, refuse};

const SCREEN_SIZE: Vec2 = Vec2::new(1152.0, 648.0);

impl World {
    /// Prepares an instance that is still outside the tree for its place under `parent`.
    fn prepare(&self, instance: ObjectId, parent: ObjectId, request: &Spawn<'_>) -> EngineResult {
        let target = Target::Object(instance);
        if let Some(own) = self.position(target, Space::Local) {
            let to_local = self.frame_given_by(parent, instance).inverse();
            if let Some(position) = request.position {
                let local = to_local.transform_point3(super::space::stored(position.like(own)));
                self.write(instance, |data| data.pose.position = local);
            }
            if let Some(facing) = request.facing {
                let local = to_local.transform_vector3(super::space::stored(facing.like(own)));
                self.face_locally(instance, local, matches!(own, Point::Flat(_)));
            }
        }
        for (name, value) in request.variables {
            if !self.set_dormant_variable(instance, name, value) {
                return refuse(format!(
                    "the root of \"{}\" has no behaviour to take \"{name}\"",
                    request.scene
                ));
            }
        }
        request.properties.iter().try_for_each(|(name, value)| self.set_property(instance, name, value))
    }
}

impl Tree for World {
    fn name(&self, object: ObjectId) -> Option<String> {
        self.read(object, |data| data.name.to_string())
    }

    fn path(&self, node: ObjectId) -> Option<String> {
        let nodes = self.nodes.borrow();
        let prepend = |path, name: &Text| format!("/{name}{path}");
        let is_inside = nodes.get(node)?.is_in_tree;
        is_inside.then(|| nodes.lineage(node).map(|(_, data)| &data.name).fold(String::new(), prepend))
    }

    fn path_between(&self, from: ObjectId, to: ObjectId) -> Option<String> {
        let nodes = self.nodes.borrow();
        let down: Vec<_> = nodes.lineage(to).collect();
        let (ups, downs) = nodes.lineage(from).enumerate().find_map(|(ups, (ancestor, _))| {
            Some((ups, down.iter().position(|(other, _)| *other == ancestor)?))
        })?;
        let names = down[..downs].iter().rev().map(|(_, data)| data.name.as_str());
        let parts: Vec<&str> = std::iter::repeat_n("..", ups).chain(names).collect();
        Some(if parts.is_empty() { ".".to_owned() } else { parts.join("/") })
    }

    fn node_at(&self, from: Option<ObjectId>, path: &Text) -> Option<ObjectId> {
        let nodes = self.nodes.borrow();
        let mut parts = path.split('/').filter(|part| !part.is_empty());
        let start = if path.starts_with('/') { (parts.next()? == "root").then_some(self.root) } else { from };
        parts.try_fold(start?, |node, part| {
            let data = nodes.get(node)?;
            let is_meant =
                |child: &ObjectId| nodes.get(*child).is_some_and(|data| data.name.as_str() == part);
            match part {
                "." => Some(node),
                ".." => data.parent,
                _ => data.children.iter().copied().find(is_meant),
            }
        })
    }

    fn parent(&self, node: ObjectId) -> Option<ObjectId> {
        self.read(node, |data| data.parent.or(data.left_behind.map(|(parent, _)| parent)))?
            .or_else(|| self.parent_to_be(node))
    }

    fn children(&self, node: ObjectId) -> Vec<ObjectId> {
        let mut children = self.read(node, |data| data.children.clone()).unwrap_or_default();
        children.retain(|&child| self.is(child, |data| data.behaviour.is_none()));
        children
    }

    fn find_child(&self, node: ObjectId, name: &Text) -> Option<ObjectId> {
        let nodes = self.nodes.borrow();
        let mut later = VecDeque::new();
        let mut parent = node;
        loop {
            if let Some(&child) = nodes.by_name.get(&(parent, name.clone())) {
                return Some(child);
            }
            later.extend(&nodes.get(parent)?.children);
            parent = later.pop_front()?;
        }
    }

    fn current_scene(&self) -> Option<ObjectId> {
        let current = self.scenes.borrow().current.as_ref().map(|(root, _)| *root);
        current.filter(|&root| self.is(root, |data| data.parent.is_some())).or(Some(self.root))
    }

    fn is_in_group(&self, node: ObjectId, group: &Text) -> bool {
        self.is(node, |data| data.groups.contains(group))
    }

    fn group_members(&self, group: &Text, members: &mut Vec<ObjectId>) {
        self.nodes.borrow().walk(self.root, &mut |node, data| {
            members.extend((data.is_in_tree && data.groups.contains(group)).then_some(node));
        });
        for (root, _) in self.waiting_spawns() {
            members.extend(self.nodes.borrow().select(root, |data| data.groups.contains(group)));
        }
    }

    fn spawn(&self, request: &Spawn<'_>) -> EngineResult<Option<ObjectId>> {
        let scene = self.scene_named(request.scene)?;
        let parent = request.parent.or_else(|| self.current_scene());
        let parent = parent.filter(|&parent| self.is(parent, |data| data.fate != Fate::BeingFreed));
        let Some(parent) = parent.filter(|_| !self.is_dropping_spawns()) else { return Ok(None) };
        if self.changes.spawn_depth.get() >= NESTED_EVENTS {
            return refuse(format!("spawns are nested more than {NESTED_EVENTS} deep"));
        }
        let child = self.instantiate(&scene.blueprint)?;
        self.prepare(child, parent, request).inspect_err(|_| self.free(child))?;
        self.request(
            Change::Add { parent, child },
            self.is(parent, |data| data.is_in_tree && !data.has_been_ready),
        );
        Ok(Some(child))
    }

    fn destroy(&self, node: ObjectId) -> EngineResult {
        if node == self.root {
            return refuse("the root cannot be destroyed; App.Quit() ends the game");
        }
        self.queue_free(node);
        self.write(node, |data| data.fate = data.fate.max(Fate::Destroyed));
        self.behaviours_in(node)
            .into_iter()
            .filter_map(|node| self.handle(node))
            .for_each(|handle| handle.doom());
        Ok(())
    }

    fn set_enabled(&self, node: ObjectId, enabled: bool) -> EngineResult {
        self.request(Change::Switch { node, enabled }, false);
        Ok(())
    }

    fn is_paused(&self) -> bool {
        self.is_paused.get()
    }

    fn set_paused(&self, paused: bool) {
        if self.is_paused.replace(paused) != paused {
            self.bump_revision();
            self.refresh_activity_in(self.root);
        }
    }

    fn time_scale(&self) -> f64 {
        self.time_scale.get()
    }

    fn real_delta(&self, _beat: Beat) -> f64 {
        self.real_delta.get()
    }

    fn set_time_scale(&self, scale: f64) {
        self.time_scale.set(scale);
    }

    fn load_scene(&self, scene: Option<&Value>) -> EngineResult {
        let current = self.scenes.borrow().current.as_ref().map(|(_, scene)| scene.clone());
        let scene = match (scene, current) {
            (Some(name), _) => self.scene_named(name)?,
            (None, Some(current)) => current,
            (None, None) if self.is_dropping_spawns() => return Ok(()),
            (None, None) => return refuse("there is no current scene to reload"),
        };
        self.request(Change::Load(scene), self.changes.spawn_depth.get() > 0);
        Ok(())
    }

    fn quit(&self) {
        self.wants_to_quit.set(true);
    }

    fn screen_size(&self) -> Vec2 {
        SCREEN_SIZE
    }
}
