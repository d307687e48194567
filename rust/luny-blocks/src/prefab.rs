//! Spawning scenes.

use luny_core::engine::{self, Presence};
use luny_core::{ObjectId, Point, Text, Value};
use luny_script::registry::Typed;
use luny_script::{
    Action, AssetKind, Expr, Fault, Linker, Name, Operand, Outcome, Place, Run, Span, Statement, Task,
    blocks, converts, kinds, namespace,
};
use smallvec::SmallVec;

use crate::spot::{self, Spot};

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
    variables: Vec<(Expr, Expr)>,
    properties: Vec<(Expr, Expr)>,
    keeper: Option<Place>,
    span: Span,
}

kinds!(Spawn: "an action");

converts!(Spawn => Action [Task, Statement], |spawn| {
    let span = spawn.span;
    Action::linked(move |linker| spawn.link(linker)).at(span)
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
            spawn.variables.push((variable.as_str().into(), value));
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
    properties: Pairs,
}

impl Spawn {
    fn link(&self, linker: &mut Linker) -> impl Fn(&Run) -> Outcome + use<> {
        let request = Request {
            scene: GivenScene::link(&self.scene, linker),
            place: self.place.as_ref().map(|place| linker.operand(place)),
            facing: self.facing.as_ref().map(|facing| linker.operand(facing)),
            parent: self.parent.as_ref().map(|parent| linker.operand(parent)),
            variables: Pairs::link(&self.variables, linker),
            properties: Pairs::link(&self.properties, linker),
        };
        let keeper = self.keeper.as_ref().map(|keeper| {
            let slot = linker.scratch_slot();
            (slot, linker.steps(&keeper.assign(Expr::of([], move |run, ()| Ok(slot.get(run)))).into()))
        });
        move |run| {
            let node = request.spawn(run)?;
            let Some((slot, keep)) = &keeper else { return Ok(()) };
            slot.set(run, node.into());
            keep.run(run)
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
        let (variables, properties) = (self.variables.get(run)?, self.properties.get(run)?);
        if parent
            .is_some_and(|parent| parent.is_none_or(|parent| run.engine().presence(parent) == Presence::Gone))
        {
            return Ok(None);
        }
        run.check_spawn()?;
        Ok(run.engine().spawn(&engine::Spawn {
            scene: &scene,
            spawner: run.host_id(),
            parent: parent.flatten(),
            position: position.map(|position| spot::finite(position, "the place")).transpose()?,
            facing: facing.map(spot::normalized).filter(|direction: &Point| spot::length(*direction) > 0.0),
            variables: &variables,
            properties: &properties,
        })?)
    }
}
