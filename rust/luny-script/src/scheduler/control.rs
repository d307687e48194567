//! The state table: what each control does in each state.

use luny_ir::{Fault, Outcome};

use crate::state::RoutineState::{Elapsed, Fresh, Paused, Running, Stopped, ToStart, ToStartPaused};
use crate::state::{Control, Flags, Notice, Routine, RoutineState, Run};

impl Routine {
    /// Beyond this, a clock's reading loses the precision that its deadlines need.
    const FASTEST: f64 = 1e6;

    fn set_state(self, run: &Run, state: RoutineState) {
        self.code(run).state.set(run, state as u8 as f64);
        self.refresh(run);
        run.instance.wake();
        if run.game.time.advancing.get() == Some(self) && run.instance.has(Flags::ADVANCING) {
            run.instance.set(Flags::HALTED, true);
        }
    }

    /// Changes its state at once. The handlers for that, such as `Started`, wait for the current one to end.
    pub fn control(self, run: &Run, control: Control) -> Outcome {
        let code = self.code(run);
        let announce = |control: Control| {
            run.note(code.site, || format!("{} \"{}\": {control:?}", code.family, code.name));
            code.announcements[control as usize].map_or(Ok(()), |callback| run.call_back(callback))
        };
        match (control, self.state(run)) {
            (Control::Start, _) if !run.instance.has(Flags::AWAKE) => self.set_state(run, ToStart),
            (Control::Start, _) => {
                self.control(run, Control::Stop)?;
                code.body.begin(run)?;
                self.set_state(run, Running);
                announce(control)?;
            }
            (Control::Stop, Running | Paused) => {
                self.set_state(run, Stopped);
                run.game.deliver(run.instance, Notice::CleanUp(self))?;
                announce(control)?;
            }
            (Control::Stop, Fresh | ToStart | ToStartPaused) => self.set_state(run, Stopped),
            (Control::Pause, Running) | (Control::Resume, Paused) => {
                self.set_state(run, if control == Control::Pause { Paused } else { Running });
                announce(control)?;
            }
            (Control::Pause, Fresh) if code.is_manual => {}
            (Control::Pause, Fresh | ToStart) => self.set_state(run, ToStartPaused),
            (Control::Resume, ToStartPaused) => self.set_state(run, ToStart),
            _ => {}
        }
        Ok(())
    }

    /// `TimeScale(scale)`: zero or less pauses it, and more resumes it.
    pub fn set_scale(self, run: &Run, scale: f64) -> Outcome {
        if scale.is_nan() {
            return Err(Fault::new("a time scale must be a number, not NaN"));
        }
        if scale <= 0.0 {
            return self.control(run, Control::Pause);
        }
        if scale != self.scale(run) {
            self.code(run).rescale(run, scale.min(Self::FASTEST));
            run.instance.wake();
        }
        self.control(run, Control::Resume)
    }

    /// From its body: it has come to its end, which is not the same as being stopped.
    pub fn elapse(self, run: &Run) {
        self.note(run, "Elapsed");
        self.set_state(run, Elapsed);
    }

    /// Tells an open debugger what has happened to it.
    #[inline]
    pub fn note(self, run: &Run, event: &str) {
        let code = self.code(run);
        run.note(code.site, || format!("{} \"{}\": {event}", code.family, code.name));
    }

    /// Starts it if nothing has said otherwise.
    pub(crate) fn start_by_itself(self, run: &Run) {
        let (code, state) = (self.code(run), self.state(run));
        if matches!(state, ToStart | ToStartPaused) || state == Fresh && !code.is_manual {
            let pause = || if state == ToStartPaused { self.control(run, Control::Pause) } else { Ok(()) };
            run.guard(code.site, || self.control(run, Control::Start).and_then(|()| pause())).ok();
        }
    }
}
