//! Makes a block for the transform of the host or of another object. The host is no argument: the engine has a
//! faster handle for it.

use luny_core::engine::{MoveError, Presence, Target};
use luny_core::{ObjectId, Point, Value};
use luny_script::{Action, Effects, Expr, Fault, FromValue, IntoValue, Need, Outcome, Run, Type};

/// Moving a `Control`, or a node that asks to hear of its moves, runs the game's code.
const MOVES: Effects = Effects::Any;

#[inline(always)]
pub(super) fn host(run: &Run) -> Option<Target> {
    run.host_id().map(Target::Host)
}

/// A value that every node with a transform has. It is null for a missing object.
pub(super) fn reading<R: IntoValue>(
    owner: Expr,
    read: impl Fn(&Run, Target) -> Option<R> + Copy + Send + Sync + 'static,
) -> Expr {
    #[inline(always)]
    fn part<R>(
        run: &Run,
        target: Option<Target>,
        read: impl Fn(&Run, Target) -> Option<R>,
    ) -> Outcome<Option<R>> {
        let Some(target) = target else { return Ok(None) };
        let part = read(run, target);
        if part.is_none() {
            lacks_transform(run, target)?;
        }
        Ok(part)
    }
    if !owner.is_host() {
        return Expr::native(Effects::Reads, [owner], move |_| {
            move |run, object: Option<ObjectId>| part(run, object.map(Target::Object), read)
        });
    }
    Expr::native(Effects::Reads, [], move |linker| {
        linker.need(Need::Transform);
        move |run, ()| part(run, host(run), read)
    })
}

/// An action with one argument, which is computed before the owner. It does nothing to a missing object.
pub(super) fn acting<A: FromValue>(
    owner: Expr,
    argument: Expr,
    act: impl Fn(&Run, Target, A) -> Outcome + Copy + Send + Sync + 'static,
) -> Action {
    if !owner.is_host() {
        return Action::native(MOVES, [argument, owner], move |_| {
            move |run, (argument, object): (A, Option<ObjectId>)| {
                object.map_or(Ok(()), |object| act(run, Target::Object(object), argument))
            }
        });
    }
    Action::native(MOVES, [argument], move |linker| {
        linker.need(Need::Transform);
        move |run, argument: A| host(run).map_or(Ok(()), |host| act(run, host, argument))
    })
}

/// Like [`acting`], with a speed after the argument.
pub(super) fn acting_at<A: FromValue>(
    owner: Expr,
    [argument, speed]: [Expr; 2],
    act: impl Fn(&Run, Target, A, f64) -> Outcome + Copy + Send + Sync + 'static,
) -> Action {
    if !owner.is_host() {
        return Action::native(MOVES, [argument, speed, owner], move |_| {
            move |run, (argument, speed, object): (A, f64, Option<ObjectId>)| {
                object.map_or(Ok(()), |object| act(run, Target::Object(object), argument, speed))
            }
        });
    }
    Action::native(MOVES, [argument, speed], move |linker| {
        linker.need(Need::Transform);
        move |run, (argument, speed): (A, f64)| {
            host(run).map_or(Ok(()), |host| act(run, host, argument, speed))
        }
    })
}

/// What is written to a position or a direction. A missing object's reads as null, so `*= 2` makes a number of it.
/// That is a mistake only if the object is there.
#[derive(Clone, Copy)]
pub(super) enum NewVector {
    Vector(Point),
    Number,
}

impl FromValue for NewVector {
    const TYPE: Type = Type::Vector;

    fn from_value(value: &Value) -> Outcome<Self> {
        Point::from_value(value).map(Self::Vector)
    }

    fn from_live(value: &Value, _run: &Run) -> Outcome<Self> {
        if let Value::Number(_) = value { Ok(Self::Number) } else { Self::from_value(value) }
    }

    #[inline(always)]
    fn from_usual(value: &Value) -> Option<Self> {
        value.as_point().map(Self::Vector)
    }
}

/// For a [`NewVector::Number`].
#[cold]
pub(super) fn refuse_number(run: &Run, target: Target) -> Outcome {
    match run.engine().is_flat(target) {
        Some(_) => Err(Fault::expected("a vector", &Value::Number(0.0))),
        None => lacks_transform(run, target),
    }
}

/// What a script is told when the engine has not changed `part`.
#[cold]
pub(super) fn refused(run: &Run, target: Target, error: MoveError, part: &str) -> Outcome {
    match error {
        MoveError::NoTransform => lacks_transform(run, target),
        MoveError::NotFinite => Err(Fault::new(format!("the {part} would be NaN or infinite"))),
    }
}

/// A mistake, unless the object is missing.
#[cold]
pub(super) fn lacks_transform(run: &Run, target: Target) -> Outcome {
    let object = if let Target::Object(object) = target { Some(object) } else { run.host() };
    let engine = run.engine();
    match object
        .filter(|object| engine.presence(*object) == Presence::Alive)
        .and_then(|object| engine.name(object))
    {
        Some(name) => Err(Fault::new(format!(
            "\"{name}\" has no transform; that takes a Node2D, a Node3D or a Control"
        ))),
        None => Ok(()),
    }
}
