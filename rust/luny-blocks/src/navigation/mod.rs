//! Walking a navigation map.
//!
//! The engine only finds paths. `route` keeps one and follows it, in saved slots, so that a loaded game walks on exactly
//! as it would have. `walk` moves the host along it, and `walls` gets a body past what the path grazes.

mod route;
mod walk;
mod walls;

use luny_core::Point;
use luny_script::{Effects, Expr, Need, Optional, Task, blocks, namespace};

use self::route::{Progress, Route, Trip};
use self::walk::Walk;
use self::walls::Detour;
use crate::spot::{self, Spot};

namespace! {
    "Navigation":
    /// Finds the host's way round walls, on the navigation map.
    Navigation => "Navigation.MoveTo(target, 120)";
}

blocks! {
    "Navigation": impl NavigationBlocks for Navigation {
        /// A task that walks to an object or a world point at `speed` per second, or to within `distance` of it. It
        /// fails if the object is missing, once it has come as near as it can to what it cannot reach, or when it
        /// has been blocked for three seconds.
        "MoveTo" fn move_to(&self, target: Expr, speed: Expr, distance: Optional) -> Task {
            Task::linked("Navigation.MoveTo", move |linker| Walk::link(linker, &target, &speed, distance.0.as_ref()))
        }

        /// The direction in which the way to an object or a world point goes on, at a length of 1. It is zero on
        /// arrival, and while there is no way on.
        "DirectionTo" fn direction_to(&self, target: Expr) -> Expr {
            // Finding a path may bring the map up to date, which emits a signal.
            Expr::native(Effects::Any, [target], |linker| {
                linker.need(Need::Transform);
                let route = Route::link(linker);
                move |run, target: Spot| {
                    let Some(trip) = Trip::now(run)? else { return Ok(None) };
                    let way = match route.follow(run, &trip, target, None)? {
                        Progress::Towards(corner) if trip.walker.is_character => {
                            match route.walls.detour(run, &trip, &route, trip.way_to(corner)) {
                                Detour::Along(direction) => direction,
                                _ => trip.way_to(corner),
                            }
                        }
                        Progress::Towards(corner) => trip.way_to(corner),
                        _ => trip.way_to(trip.from),
                    };
                    Ok(Some::<Point>(spot::normalized(trip.point(way))))
                }
            })
        }
    }
}
