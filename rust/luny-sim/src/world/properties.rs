//! Reading and writing properties by name.

use std::mem::discriminant;

use luny_core::engine::{EngineResult, Physics, Rotation, Space, Target, Transforms};
use luny_core::{ObjectId, Value, suggest};

use super::node_data::{ProcessMode, put};
use super::{World, refuse};
use crate::kind::Collider;

/// The properties that are not stored as values.
const COMPUTED: [&str; 8] = [
    "name",
    "process_mode",
    "position",
    "global_position",
    "scale",
    "rotation",
    "velocity",
    "linear_velocity",
];

/// The numbers that a value is made of, with the names of its parts.
fn parts(value: &mut Value) -> (&mut [f32], &'static [&'static str]) {
    match value {
        Value::Vector2(vector) => (AsMut::<[f32; 2]>::as_mut(vector), &["x", "y"]),
        Value::Vector3(vector) => (AsMut::<[f32; 3]>::as_mut(vector), &["x", "y", "z"]),
        Value::Color(color) => (&mut color.0, &["r", "g", "b", "a"]),
        _ => (&mut [], &[]),
    }
}

fn part<'a>(value: &'a mut Value, name: &str) -> Option<&'a mut f32> {
    let (numbers, names) = parts(value);
    numbers.get_mut(names.iter().position(|other| *other == name)?)
}

fn is_finite(value: &Value) -> bool {
    value.as_number().is_none_or(f64::is_finite)
        && parts(&mut value.clone()).0.iter().all(|part| part.is_finite())
}

impl World {
    fn velocity_property(&self, node: ObjectId) -> Option<&'static str> {
        match self.read(node, |data| data.kind.collider())?? {
            Collider::Character => Some("velocity"),
            Collider::Rigid => Some("linear_velocity"),
            Collider::Area | Collider::Static => None,
        }
    }

    pub(super) fn whole_property(&self, node: ObjectId, name: &str) -> Option<Value> {
        let target = Target::Object(node);
        match name {
            "name" => self.read(node, |data| data.name.clone().into()),
            "process_mode" => self.read(node, |data| (data.mode as i32).into()),
            "position" => self.position(target, Space::Local).map(Value::from),
            "global_position" => self.position(target, Space::World).map(Value::from),
            "scale" => self.scale(target).map(Value::from),
            "rotation" => self.rotation(target).map(|rotation| match rotation {
                Rotation::Flat(angle) => angle.into(),
                Rotation::Solid(angles) => angles.into(),
            }),
            _ if self.velocity_property(node) == Some(name) => self.velocity(node).ok()?.map(Value::from),
            _ => self.read(node, |data| data.stored(name).cloned())?,
        }
    }

    pub(super) fn read_property(&self, node: ObjectId, path: &str) -> EngineResult<Value> {
        let found = match path.split_once(':') {
            None => self.whole_property(node, path),
            Some((name, component)) => self
                .whole_property(node, name)
                .and_then(|mut whole| Some((*part(&mut whole, component)?).into())),
        };
        found.map_or_else(|| self.no_such_property(node, path), Ok)
    }

    fn no_such_property(&self, node: ObjectId, path: &str) -> EngineResult<Value> {
        let mut names = self
            .read(node, |data| data.properties.iter().map(|(name, _)| name.to_string()).collect::<Vec<_>>())
            .unwrap_or_default();
        let computed = COMPUTED.into_iter().filter(|name| self.whole_property(node, name).is_some());
        names.extend(computed.map(str::to_owned));
        let hint = suggest::nearest(path, names).map(|name| format!("; did you mean \"{name}\"?"));
        refuse(format!("{} has no property \"{path}\"{}", self.describe(node), hint.unwrap_or_default()))
    }

    pub(super) fn write_property(&self, node: ObjectId, path: &str, value: &Value) -> EngineResult {
        let old = self.read_property(node, path)?;
        let takes_anything = matches!(old, Value::Null | Value::Object(_));
        if !takes_anything && discriminant(&old) != discriminant(value) {
            let (wanted, given) = (old.type_name(), value.type_name());
            return refuse(format!("the property \"{path}\" takes {wanted}, not {given}"));
        }
        let (name, mut whole) = (path.split(':').next().unwrap_or(path), value.clone());
        if let (Some((_, component)), Some(number)) = (path.split_once(':'), value.as_number()) {
            whole = self.read_property(node, name)?;
            part(&mut whole, component).into_iter().for_each(|part| *part = number as f32);
        }
        if !is_finite(&whole)
            || (name == "rotation" && whole.as_number().is_some_and(|angle| angle.abs() > 1e38))
        {
            return refuse(format!("the property \"{path}\" takes a finite value, not {value}"));
        }
        self.store(node, name, whole)
    }

    /// Writes a value that is of the property's type.
    fn store(&self, node: ObjectId, name: &str, value: Value) -> EngineResult {
        let target = Target::Object(node);
        match (name, value.as_point(), value.as_number()) {
            ("name", ..) => self.rename(node, value.to_string().into()),
            ("position", Some(point), _) => self.set_position(target, Space::Local, point),
            ("global_position", Some(point), _) => self.set_position(target, Space::World, point),
            ("scale", Some(point), _) => self.set_scale(target, point),
            ("rotation", Some(angles), _) => self.set_rotation(target, Rotation::Solid(angles.solid())),
            ("rotation", _, Some(angle)) => self.set_rotation(target, Rotation::Flat(angle as f32)),
            ("process_mode", _, Some(number)) => {
                let Some(&mode) = ProcessMode::ALL.get(number as usize) else {
                    return refuse(format!("there is no process mode {number}"));
                };
                self.write(node, |data| data.mode = mode);
                self.refresh_activity_in(node);
            }
            (_, Some(point), _) if self.velocity_property(node) == Some(name) => {
                self.set_velocity(node, point)?
            }
            _ => {
                self.write(node, |data| put(&mut data.properties, name, value));
                self.behaviour_property_changed(node, name);
            }
        }
        Ok(())
    }

    /// Writes a property, or adds one that the node lacks.
    pub(super) fn define_property(&self, node: ObjectId, name: &str, value: &Value) -> EngineResult {
        if name.contains(':') || self.whole_property(node, name).is_some() {
            return self.write_property(node, name, value);
        }
        self.write(node, |data| put(&mut data.properties, name, value.clone()));
        Ok(())
    }
}
