//! Vectors: making them and taking them apart.

use glam::{Vec2, Vec3};
use luny_core::{Point, Value};
use luny_script::{Expr, Fault, Outcome, Place, blocks, namespace};

use crate::math::small;
use crate::spot;

namespace! {
    "Vectors":
    /// The constant 2D vectors. Y points down.
    Vector2 => "Vector2(1, 0) or Vector2.Up";
    /// The constant 3D vectors. Y points up and forward is -Z.
    Vector3 => "Vector3(1, 0, 0) or Vector3.Up";
}

blocks! {
    "Vectors":
    /// A 2D vector.
    "Vector2" fn vector2(x: Expr, y: Expr) -> Expr {
        small!(|x: f64, y: f64| Vec2::new(x as f32, y as f32))
    }
    /// A 3D vector.
    "Vector3" fn vector3(x: Expr, y: Expr, z: Expr) -> Expr {
        small!(|x: f64, y: f64, z: f64| Vec3::new(x as f32, y as f32, z as f32))
    }
}

blocks! {
    "Vectors":
    impl Vector2Blocks for Vector2 {
        /// (0, 0).
        "Zero" fn zero(&self) -> Expr { Expr::from(Vec2::ZERO) }
        /// (1, 1).
        "One" fn one(&self) -> Expr { Expr::from(Vec2::ONE) }
        /// (0, -1).
        "Up" fn up(&self) -> Expr { Expr::from(Vec2::NEG_Y) }
        /// (0, 1).
        "Down" fn down(&self) -> Expr { Expr::from(Vec2::Y) }
        /// (-1, 0).
        "Left" fn left(&self) -> Expr { Expr::from(Vec2::NEG_X) }
        /// (1, 0).
        "Right" fn right(&self) -> Expr { Expr::from(Vec2::X) }
    }

    impl Vector3Blocks for Vector3 {
        /// (0, 0, 0).
        "Zero" fn zero(&self) -> Expr { Expr::from(Vec3::ZERO) }
        /// (1, 1, 1).
        "One" fn one(&self) -> Expr { Expr::from(Vec3::ONE) }
        /// (0, 1, 0).
        "Up" fn up(&self) -> Expr { Expr::from(Vec3::Y) }
        /// (0, -1, 0).
        "Down" fn down(&self) -> Expr { Expr::from(Vec3::NEG_Y) }
        /// (-1, 0, 0).
        "Left" fn left(&self) -> Expr { Expr::from(Vec3::NEG_X) }
        /// (1, 0, 0).
        "Right" fn right(&self) -> Expr { Expr::from(Vec3::X) }
        /// (0, 0, -1).
        "Forward" fn forward(&self) -> Expr { Expr::from(Vec3::NEG_Z) }
        /// (0, 0, 1).
        "Back" fn back(&self) -> Expr { Expr::from(Vec3::Z) }
    }

    impl VectorBlocks for Expr {
        /// A vector's first component.
        "X" fn x(&self) -> Expr { first(self.clone()) }
        /// A vector's second component.
        "Y" fn y(&self) -> Expr { second(self.clone()) }
        /// A 3D vector's third component.
        "Z" fn z(&self) -> Expr { depth(self.clone()) }
        /// A vector's length.
        "Length" fn length(&self) -> Expr {
            let vector = self;
            small!(|vector: Point| spot::length(vector))
        }
        /// The vector of length 1 in the same direction. Zero stays zero.
        "Normalized" fn normalized(&self) -> Expr {
            let vector = self;
            small!(|vector: Point| spot::normalized(vector))
        }
        /// The rotation in radians that faces along the vector: from +X in 2D, and about Y from -Z in 3D.
        "Angle" fn angle(&self) -> Expr {
            let vector = self;
            small!(|vector: Point| match vector {
                Point::Flat(vector) => f64::from(vector.y).atan2(vector.x.into()),
                Point::Solid(vector) => f64::from(0.0 - vector.x).atan2((0.0 - vector.z).into()),
            })
        }
        /// The vector turned by an angle in radians: clockwise on the screen in 2D, about Y in 3D.
        "Rotated" fn rotated(&self, radians: Expr) -> Expr {
            let vector = self;
            small!(|vector: Point, radians: f64| rotate(vector, radians))
        }
        /// The dot product of two vectors.
        "Dot" fn dot(&self, other: Expr) -> Expr {
            let vector = self;
            small!(|vector: Point, other: Point| match (vector, other) {
                (Point::Flat(vector), Point::Flat(other)) => vector.dot(other),
                _ => vector.solid().dot(other.solid()),
            })
        }
    }

    impl ComponentBlocks for Place {
        /// The first component of the vector in a variable or property, read or written.
        "X" fn x(&self) -> Place { self.part(first, with_first) }
        /// The second component, read or written.
        "Y" fn y(&self) -> Place { self.part(second, with_second) }
        /// The third component of a 3D vector, read or written.
        "Z" fn z(&self) -> Place { self.part(depth, with_depth) }
    }
}

fn first(vector: Expr) -> Expr {
    small!(|vector: Point| component(vector, 0))
}

fn second(vector: Expr) -> Expr {
    small!(|vector: Point| component(vector, 1))
}

fn with_first(vector: Expr, part: Expr) -> Expr {
    small!(|vector: Point, part: f64| with_component(vector, 0, part))
}

fn with_second(vector: Expr, part: Expr) -> Expr {
    small!(|vector: Point, part: f64| with_component(vector, 1, part))
}

#[inline(always)]
fn component(vector: Point, axis: usize) -> f32 {
    match vector {
        Point::Flat(vector) => vector[axis],
        Point::Solid(vector) => vector[axis],
    }
}

#[inline(always)]
fn with_component(mut vector: Point, axis: usize, part: f64) -> Point {
    match &mut vector {
        Point::Flat(vector) => vector[axis] = part as f32,
        Point::Solid(vector) => vector[axis] = part as f32,
    }
    vector
}

fn solid(value: &Value) -> Outcome<Vec3> {
    match value {
        Value::Vector3(vector) => Ok(*vector),
        Value::Null => Ok(Vec3::ZERO),
        other => Err(Fault::expected("a Vector3", other)),
    }
}

fn depth(vector: Expr) -> Expr {
    Expr::pure([vector], |vector: Value| Ok(solid(&vector)?.z))
}

fn with_depth(vector: Expr, depth: Expr) -> Expr {
    Expr::pure([vector, depth], |(vector, depth): (Value, f64)| Ok(solid(&vector)?.with_z(depth as f32)))
}

#[inline(always)]
fn rotate(vector: Point, radians: f64) -> Point {
    // A quarter turn gives an exact zero, and not 6e-17.
    let tidy = |part: f64| if part.abs() < 1e-15 { 0.0 } else { part as f32 };
    let (sin, cos) = (tidy(radians.sin()), tidy(radians.cos()));
    match vector {
        Point::Flat(vector) => Point::Flat(Vec2::new(cos, sin).rotate(vector)),
        Point::Solid(Vec3 { x, y, z }) => Point::Solid(Vec3::new(x * cos + z * sin, y, z * cos - x * sin)),
    }
}
