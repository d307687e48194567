//! The host's position and rotation by Godot's names, through the engine's handle for it, as `Transform` goes.

use luny_core::engine::{Rotation, Space, Target};
use luny_core::{Point, Value};
use luny_script::{Action, Effects, Expr, Outcome, Place, Run};

use super::members::Member;
use crate::lean::Lean;

/// The host's property of that name, if it is one of those. The host is known to be a 2D node, or else a 3D one.
pub fn of_host(name: &str, is_flat: bool) -> Option<Place> {
    // Each kind of host has its own form, which is cheaper than one that tells the kinds of vector apart.
    macro_rules! position {
        ($name:ident, $space:ident, $point:path, $value:path) => {{
            let read = move |run: &Run, host| match run.position(host, $space) {
                Some($point(point)) => Some(point),
                _ => None,
            };
            property($name, read, move |run, host, value| match *value {
                $value(point) => run.engine().relocate(host, $space, $point(point)).is_ok(),
                _ => false,
            })
        }};
    }
    let position = |name, space| match is_flat {
        true => position!(name, space, Point::Flat, Value::Vector2),
        false => position!(name, space, Point::Solid, Value::Vector3),
    };
    Some(match name {
        "position" => position("position", Space::Local),
        "global_position" => position("global_position", Space::World),
        "rotation" if is_flat => {
            let read = |run: &Run, host| match run.engine().rotation(host)? {
                Rotation::Flat(angle) => Some(angle),
                Rotation::Solid(_) => None,
            };
            property("rotation", read, |run, host, value| {
                let angle = value.as_number().map(|angle| angle as f32).filter(|angle| angle.is_finite());
                angle.is_some_and(|angle| run.engine().set_flat_rotation(host, angle))
            })
        }
        _ => return None,
    })
}

/// What `write` does not take goes the way of any member, which converts it or words the mistake.
fn property<T: luny_script::IntoValue>(
    name: &'static str,
    read: impl Fn(&Run, Target) -> Option<T> + Copy + Send + Sync + 'static,
    write: impl Fn(&Run, Target, &Value) -> bool + Copy + Send + Sync + 'static,
) -> Place {
    let reading = move |_| {
        Expr::native(Effects::Reads, [], move |_| {
            move |run, ()| Ok(run.host_id().and_then(|host| read(run, Target::Host(host))))
        })
    };
    let writing = move |_, value| {
        Action::native(Effects::Any, [value], move |_| {
            let member = Member::new(name);
            move |run, value: Lean| match run.host_id() {
                Some(host) if !write(run, Target::Host(host), &value) => write_slowly(run, &member, &value),
                _ => Ok(()),
            }
        })
    };
    Place::new(Expr::host(), reading, writing)
}

#[cold]
fn write_slowly(run: &Run, member: &Member, value: &Value) -> Outcome {
    member.write(run, &run.host().into(), value).map(drop)
}
