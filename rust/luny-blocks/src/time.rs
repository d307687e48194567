//! The game's clock.

use luny_script::{Action, Expr, Fault, Literal, Place, blocks, namespace};

namespace! {
    "Time":
    /// The game's clock, and pausing it.
    Time => "Time.Delta";
}

blocks! {
    "Time": impl TimeBlocks for Time {
        /// The seconds that this frame, physics step, time slice or coroutine covers.
        "Delta" fn delta(&self) -> Expr { Expr::delta() }
        /// The seconds since the game began, without pauses.
        "Elapsed" fn elapsed(&self) -> Expr { Expr::query([], |run, ()| Ok(run.elapsed())) }
        /// The number of this frame, from 1.
        "Frame" fn frame(&self) -> Expr { Expr::query([], |run, ()| Ok(run.frame())) }
        /// How fast time passes: the game's scale, times that of the running coroutine. Writing it sets the game's.
        "Scale" fn scale(&self) -> Place {
            let read = |_| Expr::query([], |run, ()| Ok(run.engine().time_scale() * run.scope().scale));
            Place::new(Literal::Null, read, |_, scale| {
                Action::of([scale], |run, scale: f64| {
                    if !(0.0..f64::INFINITY).contains(&scale) {
                        return Err(Fault::new(format!("the time scale must be zero or more, not {scale}")));
                    }
                    run.engine().set_time_scale(scale);
                    Ok(())
                })
            })
        }
        /// Whether the game is paused.
        "IsPaused" fn is_paused(&self) -> Expr { Expr::query([], |run, ()| Ok(run.engine().is_paused())) }
        /// Pauses the game.
        "Pause" fn pause(&self) -> Action { set_paused(|_| true) }
        /// Ends a pause.
        "Resume" fn resume(&self) -> Action { set_paused(|_| false) }
        /// Pauses the game, or ends the pause.
        "TogglePause" fn toggle_pause(&self) -> Action { set_paused(|is_paused| !is_paused) }
    }
}

fn set_paused(change: fn(bool) -> bool) -> Action {
    Action::of([], move |run, ()| {
        run.engine().set_paused(change(run.engine().is_paused()));
        Ok(())
    })
}
