//! `owner.name`.

use std::cell::Cell;

use luny_core::engine::{EngineError, Space, Target};
use luny_core::{ObjectId, Text, Value};
use luny_script::{
    Action, Effects, Expr, Fault, Linker, Name, Origin, Outcome, Place, Run, ShortCut, VariableOf, inline,
};

use crate::lean::Lean;
use crate::lists;
use crate::uses::tell_property;

/// `$native`, with a usual case that is compiled for the [axis](axis_of) if there is one. That is its `AXIS`.
macro_rules! for_axis {
    ($native:ident, $axis:ident, $($usual:tt)+) => {
        for_axis!(@among [0 1 2 4 5 6 7] $native, $axis, { inline!($($usual)+) })
    };
    (@among [$($number:literal)+] $native:ident, $axis:ident, $usual:tt) => {
        match $axis {
            $(Some($number) => {
                const AXIS: usize = $number;
                $native.inlining($usual)
            })+
            _ => $native,
        }
    };
}

/// `owner.name`, where writing needs an owner that is an object or a map.
pub fn dot(owner: impl Into<Expr>, name: impl Into<Name>) -> Place {
    let owner = owner.into();
    let named = Named { owner: owner.origin(), name: name.into() };
    let (read_name, name) = (named.clone(), named.name.clone());
    let write = move |owner, value: Expr| {
        let (name, tell) = (named.name.to_string(), named.written(&value));
        let short_cut = ShortCut::SetEntry(name.clone());
        Action::native(Effects::Any, [owner, value], move |linker| {
            let member = Member::written(&name, linker);
            move |run, (owner, value): (Value, Value)| match member.write(run, &owner, &value)? {
                None => Ok(()),
                Some(_) => Err(Fault::new(format!(
                    "this changes only a copy of {}; keep that in a `let` first",
                    owner.type_name()
                ))),
            }
        })
        .writing_property(named.name.as_str())
        .telling(tell)
        .with_short_cut(short_cut)
    };
    Place::new(owner, move |owner| read(owner, &read_name), write).as_member(name)
}

/// `place.name`. Writing to a part of a plain value, such as a vector, writes the whole back.
pub fn dot_of_place(place: &Place, name: impl Into<Name>) -> Place {
    let named = Named { owner: place.origin(), name: name.into() };
    let (read_name, name) = (named.clone(), named.name.clone());
    let put = move |whole, part: Expr| {
        let (name, tell) = (named.name.to_string(), named.written(&part));
        let (short_cut, axis) = (ShortCut::SetEntry(name.clone()), axis_of(&name));
        let changed = Expr::native(Effects::Any, [whole, part], move |linker| {
            let member = Member::written(&name, linker);
            move |run, (whole, part): (Value, Value)| member.write(run, &whole, &part)
        })
        .writing_property(named.name.as_str());
        for_axis!(changed, axis, |whole, part| with_component(whole, Some(AXIS), part))
            .telling(tell)
            .with_short_cut(short_cut)
    };
    let part = place.inner(move |whole| read(whole, &read_name), put);
    match place.member().filter(|_| axis_of(name.as_str()).is_some()) {
        Some(whole) => with_direct_write(&part, format!("{whole}:{name}")),
        None => part,
    }
}

/// `sprite.modulate.a = 0` is one request to the engine where that will do, and else a read and a write.
fn with_direct_write(component: &Place, path: String) -> Place {
    component.attempting(move |owner, part| {
        let path = path.clone();
        let attempt = Expr::native(Effects::Any, [owner, part], move |_| {
            let path = Text::from(path.as_str());
            move |run, (owner, part): (Lean, Lean)| match (&*owner, &*part) {
                (Value::Object(object), Value::Number(_)) => {
                    Ok(run.engine().try_set_property(*object, &path, &part))
                }
                _ => Ok(false),
            }
        });
        luny_script::registry::Typed::named(attempt, "component")
    })
}

/// A member as the project's check hears of it. A place's owner may be a local by the time that it is read.
#[derive(Clone)]
struct Named {
    owner: Origin,
    name: Name,
}

impl Named {
    fn written(&self, value: &Expr) -> impl Fn(&mut Linker) + use<> {
        let (Self { owner, name }, value) = (self.clone(), value.clone());
        move |linker| tell_property(linker, &owner, &(&name).into(), Some(&value))
    }
}

fn read(owner: Expr, named: &Named) -> Expr {
    let (name, axis, named) = (named.name.to_string(), axis_of(named.name.as_str()), named.clone());
    let origin = Origin::Member(named.owner.clone().into(), name.as_str().into());
    let known = owner.clone();
    if name == "global_position" {
        let tell =
            move |linker: &mut Linker| tell_property(linker, &named.owner, &(&named.name).into(), None);
        return world_position(owner).telling(tell).with_origin(origin);
    }
    let at_run_time = Expr::native(Effects::Any, [owner], {
        let name = name.clone();
        move |_| {
            let member = Member::new(&name);
            move |run, owner: Value| match component(&owner, axis) {
                Some(part) => Ok(part.into()),
                None => member.read(run, &owner),
            }
        }
    })
    .reading_property(&name);
    let at_run_time = for_axis!(at_run_time, axis, |whole| component(whole, Some(AXIS)))
        .with_short_cut(ShortCut::Entry(name.clone()));
    // So that a constant's entry can be a name, or an exported variable's first value.
    Expr::deferred(move |linker| {
        linker.tell(|linker| tell_property(linker, &named.owner, &(&named.name).into(), None));
        let part = known.literal().map(|owner| owner.to_value()).and_then(|owner| match owner {
            Value::Map(_) => lists::get(&owner, &name.as_str().into(), true).ok(),
            _ => component(&owner, axis).map(Value::from),
        });
        part.as_ref().and_then(luny_script::Literal::of).map_or_else(|| at_run_time.clone(), Expr::from)
    })
    .with_origin(origin)
}

/// The engine keeps the position of a node that many ask for, such as a player.
fn world_position(owner: Expr) -> Expr {
    Expr::native(Effects::Any, [owner], |_| {
        let member = Member::new("global_position");
        move |run, owner: Lean| {
            let of_node = owner.as_object().and_then(|node| run.position(Target::Object(node), Space::World));
            of_node.map_or_else(|| member.read_any(run, &owner), |position| Ok(position.into()))
        }
    })
}

/// The number of a vector's component, or four more than that of a colour's.
fn axis_of(name: &str) -> Option<usize> {
    ["x", "y", "z", "", "r", "g", "b", "a"].iter().position(|axis| *axis == name)
}

#[inline(always)]
fn component(whole: &Value, axis: Option<usize>) -> Option<f32> {
    match whole {
        Value::Vector2(vector) => vector.as_ref().get(axis?).copied(),
        Value::Vector3(vector) => vector.as_ref().get(axis?).copied(),
        Value::Color(colour) => colour.0.get(axis?.checked_sub(4)?).copied(),
        _ => None,
    }
}

#[inline(always)]
fn with_component(whole: &Value, axis: Option<usize>, part: &Value) -> Option<Value> {
    let (axis, part) = (axis?, part.as_number()? as f32);
    match *whole {
        // Writing one component in memory would stall the read of the whole.
        Value::Vector2(vector) if axis == 0 => Some(vector.with_x(part).into()),
        Value::Vector2(vector) if axis == 1 => Some(vector.with_y(part).into()),
        Value::Vector3(mut vector) => {
            vector.as_mut().get_mut(axis).map(|old| *old = part).map(|()| vector.into())
        }
        Value::Color(mut colour) => {
            colour.0.get_mut(axis.checked_sub(4)?).map(|old| *old = part).map(|()| colour.into())
        }
        _ => None,
    }
}

/// One place in a script that names a member.
pub(super) struct Member {
    name: Text,
    key: Value,
    axis: Option<usize>,
    variable: VariableOf,
    /// Whether the latest object had it itself. If so, the next is asked before its behaviours are looked at.
    was_objects_own: Cell<bool>,
}

impl Member {
    pub fn new(name: &str) -> Self {
        let (axis, variable, name) = (axis_of(name), VariableOf::new(name), Text::from(name));
        Self { key: name.clone().into(), name, axis, variable, was_objects_own: Cell::new(false) }
    }

    fn written(name: &str, linker: &mut luny_script::Linker) -> Self {
        let member = Self::new(name);
        Self { variable: member.variable.at(linker.site()), ..member }
    }

    /// Whether it is a variable of the object's behaviours, and not the object's own.
    fn is_variable(&self, run: &Run, object: ObjectId) -> bool {
        let is_variable = self.variable.exists(run, object) && !run.engine().has_member(object, &self.name);
        self.was_objects_own.set(!is_variable);
        is_variable
    }

    /// An object's own property comes first and apart, so that its value is not copied on the way.
    #[inline(always)]
    fn read(&self, run: &Run, owner: &Value) -> Outcome<Value> {
        let value = match *owner {
            Value::Object(object) if self.was_objects_own.get() => {
                match run.engine().property(object, &self.name) {
                    Ok(value) => value,
                    Err(error) => self.read_instead(run, object, error)?,
                }
            }
            _ => self.read_any(run, owner)?,
        };
        Ok(value)
    }

    #[inline(never)]
    fn read_instead(&self, run: &Run, object: ObjectId, error: EngineError) -> Outcome<Value> {
        if self.is_variable(run, object) {
            return Ok(self.variable.get(run, object));
        }
        run.function_of(object, &self.name).ok_or_else(|| self.explain(run, object, error))
    }

    #[cold]
    fn explain(&self, run: &Run, object: ObjectId, error: EngineError) -> Fault {
        let is_missing = || !run.engine().has_member(object, &self.name);
        self.variable.as_named_value(run, object).filter(|_| is_missing()).unwrap_or_else(|| error.into())
    }

    #[inline(never)]
    fn read_any(&self, run: &Run, owner: &Value) -> Outcome<Value> {
        match (owner.as_object(), owner) {
            (Some(object), _) if !self.was_objects_own.get() && self.is_variable(run, object) => {
                Ok(self.variable.get(run, object))
            }
            (Some(object), _) => run
                .engine()
                .property(object, &self.name)
                .or_else(|error| self.read_instead(run, object, error)),
            (None, Value::Null) => Ok(Value::Null),
            (None, Value::List(_) | Value::Map(_)) => lists::get(owner, &self.key, true),
            (None, _) => Ok(run.engine().part_of_value(owner, &self.key, true)?),
        }
    }

    /// Gives the changed copy of a plain value.
    #[inline(always)]
    pub fn write(&self, run: &Run, owner: &Value, value: &Value) -> Outcome<Option<Value>> {
        let written = match (owner.as_object(), owner) {
            (Some(object), _) if !self.was_objects_own.get() && self.is_variable(run, object) => {
                self.variable.set(run, object, value.clone())
            }
            (Some(object), _) => run.engine().set_property(object, &self.name, value).or_else(|error| {
                if self.is_variable(run, object) {
                    self.variable.set(run, object, value.clone())
                } else {
                    Err(self.explain(run, object, error))
                }
            }),
            (None, Value::Null) => Ok(()),
            (None, Value::List(_) | Value::Map(_)) => lists::set(owner, &self.key, value.clone()),
            (None, _) => {
                return match with_component(owner, self.axis, value) {
                    changed @ Some(_) => Ok(changed),
                    None => Ok(run.engine().set_part_of_value(owner, &self.key, value)?),
                };
            }
        };
        written.map(|()| None)
    }
}
