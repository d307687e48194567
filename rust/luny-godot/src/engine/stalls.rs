//! Reads a vector that has just been written, a component at a time.
//!
//! A read that spans two recent writes stalls the processor. The compiler joins plain reads, but not volatile ones.
#![allow(unsafe_code)]

use std::ptr::read_volatile;

use glam::{Vec2, Vec3};
use luny_core::Point;

#[inline(always)]
fn read(component: &f32) -> f32 {
    // SAFETY: it is a reference.
    unsafe { read_volatile(component) }
}

#[inline(always)]
pub(super) fn reread_solid(vector: &Vec3) -> Vec3 {
    Vec3::new(read(&vector.x), read(&vector.y), read(&vector.z))
}

#[inline(always)]
pub(super) fn reread(point: &Point) -> Point {
    match point {
        Point::Flat(point) => Point::Flat(Vec2::new(read(&point.x), read(&point.y))),
        Point::Solid(point) => Point::Solid(reread_solid(point)),
    }
}
