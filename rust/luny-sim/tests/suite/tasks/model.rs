//! Trees and machines written the plain way: everything is ticked in every frame, and what is under way is a
//! value that is made when it starts and dropped when it ends.

use std::collections::BTreeMap;

use luny_script::Control;

use super::game::Stimulus;
use super::scripts::{CONDITIONS, Cause, EVENTS, Edges, Kind, Level, Plan, State, Tree, state_name};

/// How often each event has been heard.
type Heard = [u32; EVENTS];

#[derive(Default)]
struct World {
    log: Vec<String>,
    conditions: [bool; CONDITIONS],
    heard: Heard,
    /// The frames that the routine being ticked has run for.
    now: u32,
    cooling_until: BTreeMap<String, u32>,
}

#[derive(Default)]
struct Live {
    since: u32,
    heard: Heard,
    /// The child or the round that it has come to.
    index: usize,
    succeeded: Vec<usize>,
    children: BTreeMap<usize, Option<Live>>,
}

impl World {
    fn end(&mut self, tree: &Tree, name: &str, live: &mut Option<Live>) {
        let Some(live) = live.take() else { return };
        for (index, mut child) in live.children {
            self.end(&tree.1[index], &format!("{name}.{index}"), &mut child);
        }
        if matches!(tree.0, Kind::Probe(_)) {
            self.log.push(format!("-{name}"));
        }
    }

    /// `None` while it runs.
    fn tick(&mut self, tree: &Tree, name: &str, slot: &mut Option<Live>) -> Option<bool> {
        if slot.is_none() && matches!(tree.0, Kind::Probe(_)) {
            self.log.push(format!("+{name}"));
        }
        let live = slot.get_or_insert_with(|| Live { since: self.now, heard: self.heard, ..Live::default() });
        let outcome = self.advance(tree, name, live)?;
        self.end(tree, name, slot);
        Some(outcome)
    }

    fn advance(&mut self, Tree(kind, children): &Tree, name: &str, live: &mut Live) -> Option<bool> {
        let age = self.now - live.since;
        let child = |world: &mut Self, live: &mut Live, index: usize| {
            world.tick(&children[index], &format!("{name}.{index}"), live.children.entry(index).or_default())
        };
        if matches!(kind, Kind::Log | Kind::RepeatUntil(_)) {
            self.log.push(name.to_owned());
        }
        match *kind {
            Kind::Log | Kind::Act(_) => Some(true),
            Kind::Condition(index) => Some(self.conditions[index]),
            Kind::Until(index) | Kind::RepeatUntil(index) => self.conditions[index].then_some(true),
            Kind::Wait(time) | Kind::Tween(time) => (age >= time.0).then_some(true),
            Kind::Hear(event) => (self.heard[event] > live.heard[event]).then_some(true),
            Kind::Series { is_selector, is_reactive, .. } => {
                for index in if is_reactive { 0 } else { live.index }..children.len() {
                    let outcome = child(self, live, index);
                    if outcome != Some(!is_selector) {
                        for (later, mut live) in live.children.split_off(&(index + 1)) {
                            self.end(&children[later], &format!("{name}.{later}"), &mut live);
                        }
                        live.index = index;
                        return outcome;
                    }
                }
                Some(!is_selector)
            }
            Kind::Side { is_race } => {
                for index in 0..children.len() {
                    match (!live.succeeded.contains(&index)).then(|| child(self, live, index)).flatten() {
                        Some(true) if !is_race => live.succeeded.push(index),
                        Some(outcome) => return Some(outcome),
                        None => {}
                    }
                }
                (live.succeeded.len() == children.len()).then_some(true)
            }
            Kind::Invert => child(self, live, 0).map(|succeeded| !succeeded),
            Kind::Again { is_retry, count } => loop {
                if count == Some(live.index as u32) {
                    return Some(!is_retry);
                }
                let was_under_way = live.children.get(&0).is_some_and(Option::is_some);
                if child(self, live, 0)? == is_retry {
                    return Some(is_retry);
                }
                live.index += 1;
                if count.is_none() && !was_under_way {
                    return None;
                }
            },
            Kind::Cooldown(time) => {
                let is_cooling = self.cooling_until.get(name).is_some_and(|until| self.now < *until);
                let succeeded = !is_cooling && child(self, live, 0)?;
                succeeded.then(|| self.cooling_until.insert(name.to_owned(), self.now + time.0));
                Some(succeeded)
            }
            Kind::Timeout(time) => child(self, live, 0).or((age >= time.0).then_some(false)),
            Kind::Guard(index) => Some(self.conditions[index] && child(self, live, 0)?),
            Kind::Probe(_) => child(self, live, 0),
        }
    }
}

struct Active<'a> {
    state: &'a State,
    since: u32,
    /// The events that its own transitions have used up, and those of the `AnyState` inside it.
    used: Heard,
    used_inside: Heard,
    tasks: Option<Live>,
    is_done: bool,
}

pub struct Model<'a> {
    plan: &'a Plan,
    world: World,
    is_running: bool,
    is_paused: bool,
    is_enabled: bool,
    is_game_paused: bool,
    tree_frames: u32,
    tree: Option<Live>,
    frames: u32,
    path: Vec<usize>,
    active: Vec<Active<'a>>,
    used_at_the_top: Heard,
    history: BTreeMap<Vec<usize>, usize>,
}

impl<'a> Model<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        Self {
            plan,
            world: World { conditions: [false, true], ..World::default() },
            is_running: true,
            is_paused: false,
            is_enabled: true,
            is_game_paused: false,
            tree_frames: 0,
            tree: None,
            frames: 0,
            path: Vec::new(),
            active: Vec::new(),
            used_at_the_top: Heard::default(),
            history: BTreeMap::new(),
        }
    }

    pub fn state(&self) -> String {
        state_name(&self.path)
    }

    fn level(&self, depth: usize) -> &'a Level {
        depth.checked_sub(1).map_or(&self.plan.machine, |outer| &self.active[outer].state.inner)
    }

    fn leave(&mut self, depth: usize) {
        while self.active.len() > depth {
            let (name, mut left, index) =
                (self.state(), self.active.pop().unwrap(), self.path.pop().unwrap());
            left.state
                .run
                .iter()
                .for_each(|run| self.world.end(run, &format!("{name}.run"), &mut left.tasks));
            self.world.log.push(format!("-{name}"));
            if self.active.last().is_some_and(|parent| parent.state.has_history) {
                self.history.insert(self.path.clone(), index);
            }
        }
    }

    fn go_to(&mut self, target: &[usize]) {
        let parents = &target[..target.len() - 1];
        self.leave(parents.iter().zip(&self.path).take_while(|(a, b)| a == b).count());
        while let states @ [_, ..] = &self.level(self.path.len()).states[..] {
            let index = *target.get(self.path.len()).or(self.history.get(&self.path)).unwrap_or(&0);
            let (state, since, used) = (&states[index], self.frames, self.world.heard);
            self.path.push(index);
            self.active.push(Active { state, since, used, used_inside: used, tasks: None, is_done: false });
            self.world.log.push(format!("+{}", self.state()));
        }
    }

    fn first_open(&mut self, edges: &Edges, depth: usize, is_any: bool) -> Option<Vec<usize>> {
        let all = self.plan.machine.paths(&[]);
        edges.iter().find_map(|(cause, target)| {
            let (target, active) = (&all[target % all.len()], &self.active[depth]);
            let is_open = match *cause {
                Cause::When(index) => {
                    self.world.conditions[index] && !(is_any && self.path.starts_with(target))
                }
                Cause::After(time) => self.frames - active.since >= time.0,
                Cause::Done => active.is_done || !is_any && active.state.run.is_none(),
                Cause::Event(event) => {
                    let used = match (is_any, depth) {
                        (true, 0) => &mut self.used_at_the_top,
                        (true, _) => &mut self.active[depth - 1].used_inside,
                        (false, _) => &mut self.active[depth].used,
                    };
                    let is_new = used[event] < self.world.heard[event];
                    if is_new {
                        let inner = self.active.iter_mut().flat_map(|it| [&mut it.used, &mut it.used_inside]);
                        inner
                            .chain([&mut self.used_at_the_top])
                            .for_each(|used| used[event] = self.world.heard[event]);
                    }
                    is_new
                }
            };
            is_open.then(|| target.clone())
        })
    }

    /// How many of the active states the first event that is waiting leaves alone.
    fn depth_at_work(&self) -> usize {
        let all = self.plan.machine.paths(&[]);
        let lists = self
            .active
            .iter()
            .flat_map(|it| [(&it.state.edges, it.used), (&it.state.inner.any, it.used_inside)]);
        let heard = [(&self.plan.machine.any, self.used_at_the_top)].into_iter().chain(lists).find_map(|(edges, used)| {
            edges.iter().find(|(cause, _)| matches!(*cause, Cause::Event(event) if used[event] < self.world.heard[event]))
        });
        heard.map_or(self.active.len(), |(_, target)| {
            let (_, parents) = all[target % all.len()].split_last().unwrap();
            parents.iter().zip(&self.path).take_while(|(a, b)| a == b).count()
        })
    }

    fn frame(&mut self) {
        if self.active.is_empty() {
            self.go_to(&[0]);
        }
        self.frames += 1;
        self.world.now = self.frames;
        for phase in ["step", "frame"] {
            for depth in 0..self.active.len() {
                if depth >= self.depth_at_work() {
                    break;
                }
                let active = &mut self.active[depth];
                let name = state_name(&self.path[..=depth]);
                self.world.log.extend(active.state.is_busy.then(|| format!("{phase} {name}")));
                if let Some(run) = active.state.run.as_ref().filter(|_| phase == "frame" && !active.is_done) {
                    active.is_done =
                        self.world.tick(run, &format!("{name}.run"), &mut active.tasks).is_some();
                }
            }
        }
        let target = (0..self.active.len()).find_map(|depth| {
            let (any, own) = (&self.level(depth).any, &self.active[depth].state.edges);
            self.first_open(any, depth, true).or_else(|| self.first_open(own, depth, false))
        });
        target.inspect(|target| self.go_to(target));
        if self.is_running && !self.is_paused {
            self.tree_frames += 1;
            self.world.now = self.tree_frames;
            self.world.tick(&self.plan.tree, "tree", &mut self.tree);
        }
    }

    pub fn apply(&mut self, stimulus: &Stimulus) -> Vec<String> {
        match *stimulus {
            Stimulus::Frames(count) if self.is_enabled && !self.is_game_paused => {
                (0..count).for_each(|_| self.frame())
            }
            Stimulus::Frames(_) | Stimulus::Reparent => {}
            Stimulus::Set(index, holds) => self.world.conditions[index] = holds,
            Stimulus::Raise(event) => self.world.heard[event] += u32::from(self.is_enabled),
            Stimulus::Control(control @ (Control::Start | Control::Stop)) => {
                self.world.end(&self.plan.tree, "tree", &mut self.tree);
                (self.is_running, self.is_paused) = (control == Control::Start, false);
            }
            Stimulus::Control(control) => self.is_paused = control == Control::Pause,
            Stimulus::Enable(is_enabled) => self.is_enabled = is_enabled,
            Stimulus::Pause(is_paused) => self.is_game_paused = is_paused,
        }
        std::mem::take(&mut self.world.log)
    }

    pub fn end(mut self) -> Vec<String> {
        self.leave(0);
        self.apply(&Stimulus::Control(Control::Stop))
    }
}
