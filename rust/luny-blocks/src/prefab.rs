//! Spawning scenes.

use luny_core::engine::{self, Presence};
use luny_core::{ObjectId, Point, Text, Value};
use luny_script::registry::Typed;
use luny_script::{
    Access, Action, AssetKind, Expr, Fault, Linker, Name, Operand, Origin, Outcome, Place, Role, Run, Site,
    Span, Statement, Task, VariableOf, blocks, converts, kinds, namespace,
};
use smallvec::SmallVec;

use crate::spot::{self, Spot};
use crate::uses::tell_property;

namespace! {
    "Prefabs":
    /// Spawns scenes.
    Prefab => "Prefab.Instantiate(\"Projectile\")";
}

/// The action that spawns a scene. Its clauses come in any order.
#[derive(Clone)]
pub struct Spawn {
    scene: Expr,
    place: Option<Expr>,
    facing: Option<Expr>,
    parent: Option<Expr>,
    variables: Vec<(Name, Expr)>,
    properties: Vec<(Expr, Expr)>,
    keeper: Option<Place>,
    span: Span,
}

kinds!(Spawn: "an action");

converts!(Spawn => Action [Task, Statement], |spawn| {
    let span = spawn.span;
    Action::linked(move |linker| {
        let spawn = spawn.link(linker);
        move |run| spawn(run).map(drop)
    })
    .at(span)
});

blocks! {
    "Prefabs":
    impl PrefabBlocks for Prefab {
        /// Spawns a scene, given by path, by file name or in a variable: at the host, in the current scene.
        "Instantiate" fn instantiate(&self, scene: Expr) -> Spawn {
            let (place, facing, parent, variables, properties, keeper) = Default::default();
            Spawn { scene, place, facing, parent, variables, properties, keeper, span: Span::caller() }
        }
    }

    impl SpawnBlocks for Spawn {
        /// Puts it at an object or a point in the world. With a missing object it is put at the host.
        "At" fn at(&self, place: Expr) -> Spawn { Spawn { place: Some(place), ..self.clone() } }
        /// Turns it to a direction, or towards an object.
        "Facing" fn facing(&self, direction: Expr) -> Spawn { Spawn { facing: Some(direction), ..self.clone() } }
        /// Makes it a child of this node. Under a missing one nothing is spawned.
        "Under" fn under(&self, parent: Expr) -> Spawn { Spawn { parent: Some(parent), ..self.clone() } }
        /// Sets a variable of its behaviours before they awake.
        "With" fn with(&self, variable: Name, value: Expr) -> Spawn {
            let mut spawn = self.clone();
            spawn.variables.push((variable, value));
            spawn
        }
        /// Sets a property of its root before its `_ready`.
        "Set" fn set(&self, property: Expr, value: Expr) -> Spawn {
            let mut spawn = self.clone();
            spawn.properties.push((property, value));
            spawn
        }
        /// Keeps the new node in a variable.
        "Into" fn keep_in(&self, variable: Place) -> Spawn { Spawn { keeper: Some(variable), ..self.clone() } }
    }
}

struct Pairs(Vec<(Operand<Text>, Operand<Value>)>);

impl Pairs {
    fn link(pairs: &[(Expr, Expr)], linker: &mut Linker) -> Self {
        Self(pairs.iter().map(|(name, value)| (linker.operand(name), linker.operand(value))).collect())
    }

    fn get(&self, run: &Run) -> Outcome<SmallVec<[(Text, Value); 4]>> {
        self.0.iter().map(|(name, value)| Ok((name.get(run)?, value.get(run)?))).collect()
    }
}

/// A scene that a block is given, with the name of the variable that holds it, if one does.
pub(crate) struct GivenScene(Operand<Value>, Option<String>);

impl GivenScene {
    pub(crate) fn link(scene: &Expr, linker: &mut Linker) -> Self {
        linker.asset(AssetKind::Scene, scene);
        Self(linker.operand(scene), scene.variable_name().map(str::to_owned))
    }

    pub(crate) fn get(&self, run: &Run) -> Outcome<Value> {
        match (self.0.get(run)?, &self.1) {
            (Value::Null, Some(name)) => Err(Fault::new(format!(
                "the variable \"{name}\" holds no scene; set it first, or if it is exported fill its slot in the inspector"
            ))),
            (scene, _) => Ok(scene),
        }
    }
}

struct Request {
    scene: GivenScene,
    place: Option<Operand<Spot>>,
    facing: Option<Operand<Spot>>,
    parent: Option<Operand<Option<ObjectId>>>,
    variables: Pairs,
    /// The same variables, each with the place that warns if the scene lacks it.
    expected: Vec<(VariableOf, Site)>,
    properties: Pairs,
}

impl Spawn {
    /// The same as a value, which is the new node.
    pub fn node(&self) -> Expr {
        let spawn = self.clone();
        Expr::linked(move |linker| spawn.link(linker)).at(self.span).with_origin(self.origin())
    }

    /// What tools know of the new node.
    pub fn origin(&self) -> Origin {
        Origin::Instance(self.scene.origin().into())
    }

    fn tell(&self, linker: &mut Linker) {
        linker.uses(Role::Spawns(self.parent.as_ref().map(Expr::origin)), &self.scene);
        for (name, _) in &self.variables {
            linker.uses(Role::Member(Access::WriteVariable, self.origin()), name);
        }
        for (name, value) in &self.properties {
            tell_property(linker, &self.origin(), &name.into(), Some(value));
        }
    }

    fn link(&self, linker: &mut Linker) -> impl Fn(&Run) -> Outcome<Option<ObjectId>> + use<> {
        linker.tell(|linker| self.tell(linker));
        let variables: Vec<_> =
            self.variables.iter().map(|(name, value)| (name.as_str().into(), value.clone())).collect();
        let request = Request {
            scene: GivenScene::link(&self.scene, linker),
            place: self.place.as_ref().map(|place| linker.operand(place)),
            facing: self.facing.as_ref().map(|facing| linker.operand(facing)),
            parent: self.parent.as_ref().map(|parent| linker.operand(parent)),
            variables: Pairs::link(&variables, linker),
            expected: (self.variables.iter())
                .map(|(name, _)| (VariableOf::new(name.as_str()), linker.at(name.span(), Linker::site)))
                .collect(),
            properties: Pairs::link(&self.properties, linker),
        };
        let keeper = self
            .keeper
            .as_ref()
            .map(|keeper| linker.setter(|node| keeper.assign(node.with_origin(self.origin()))));
        move |run| {
            let node = request.spawn(run)?;
            keeper.as_ref().map_or(Ok(()), |keeper| keeper.set(run, node.into())).map(|()| node)
        }
    }
}

impl Request {
    fn spawn(&self, run: &Run) -> Outcome<Option<ObjectId>> {
        let spot = |operand: &Option<Operand<Spot>>| {
            operand.as_ref().map_or(Ok(Spot::Missing), |spot| spot.get(run))
        };
        let scene = self.scene.get(run)?;
        let position = spot(&self.place)?.position(run).or_else(|| spot::host_position(run));
        let facing = match spot(&self.facing)? {
            Spot::Point(direction) => Some(spot::finite(direction, "the direction")?),
            target => position.zip(target.position(run)).map(|(from, to)| spot::offset(from, to)),
        };
        let parent = self.parent.as_ref().map(|parent| parent.get(run)).transpose()?;
        let (mut variables, properties) = (self.variables.get(run)?, self.properties.get(run)?);
        for (_, value) in &mut variables {
            *value = run.own(std::mem::take(value))?;
        }
        if parent
            .is_some_and(|parent| parent.is_none_or(|parent| run.engine().presence(parent) == Presence::Gone))
        {
            return Ok(None);
        }
        run.check_spawn()?;
        let node = run.engine().spawn(&engine::Spawn {
            scene: &scene,
            spawner: run.host_id(),
            parent: parent.flatten(),
            position: position.map(|position| spot::finite(position, "the place")).transpose()?,
            facing: facing.map(spot::normalized).filter(|direction: &Point| spot::length(*direction) > 0.0),
            variables: &variables,
            properties: &properties,
        })?;
        for (variable, site) in &self.expected {
            _ = run.guard(*site, || node.map_or(Ok(()), |node| variable.expect_in(run, node)));
        }
        Ok(node)
    }
}
