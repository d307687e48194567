//! Tests that the addon's `test` command runs.

use std::cell::Cell;
use std::rc::Rc;

use luny_core::input::{Beat, Control, unknown_action_message};
use luny_core::{Text, Value};
use luny_script::{
    Action, BinaryOp, Declaration, Expr, Family, Fault, Job, Name, Optional, Outcome, Routine, RoutineBody,
    Run, Site, Status, Task, TaskCode, Tasks, blocks, kinds,
};

use crate::Input;
use crate::routines::RootTask;

/// A test that waits for its `Run`.
#[derive(Clone)]
pub struct TestName(Name);

kinds!(TestName: "a test with nothing to run" => "Test(\"jumps\").Run(…)");

struct Body(Routine, RootTask);

impl RoutineBody for Body {
    fn advance(&self, run: &Run, beat: Beat) {
        if let Some(status) = (beat == Beat::Frame).then(|| self.1.tick(run)).flatten() {
            if status == Status::Success {
                run.finish_test(Ok(()));
            }
            self.0.elapse(run);
            self.1.reset(run);
        }
    }

    fn clean_up(&self, run: &Run) {
        self.1.reset(run);
    }
}

/// One task of a test. Its failure is reported at its place in the script, unless it has given a reason itself.
struct Step(TaskCode, Rc<Cell<Option<Site>>>);

impl Job for Step {
    fn tick(&self, run: &Run) -> Outcome<Status> {
        const REASON: &str = "this task failed or timed out";
        let status = self.0.tick(run);
        let inner = self.1.take();
        if status == Status::Failure && run.finish_test(Err(REASON.to_owned())) {
            match inner {
                Some(site) => _ = run.report(site, Fault::new(REASON)),
                None => self.0.report(run, Fault::new(REASON)),
            }
        }
        Ok(status)
    }

    fn abort(&self, run: &Run) {
        self.0.abort(run);
    }
}

fn step(task: Task) -> Task {
    Task::linked("step", move |linker| Step(linker.task(&task), linker.failed_wait()))
}

fn fail(run: &Run, message: String) -> Outcome {
    run.finish_test(Err(message.clone()));
    Err(Fault::new(message))
}

fn quote(run: &Run, value: &Value) -> Outcome<String> {
    let text = run.print(value)?;
    Ok(if let Value::Text(_) = value { format!("{text:?}") } else { text.to_string() })
}

fn simulate(action: Expr, strength: Expr) -> Action {
    Action::of([action, strength], |run, (name, strength): (Text, f64)| {
        let engine = run.engine();
        match Control::resolve(&name, "", |action| engine.has_action(action)) {
            Some(Control::Button(action)) => run.simulate_input(&action, strength as f32),
            Some(axis) => {
                return Err(Fault::new(format!(
                    "\"{name}\" is an axis; name one of its actions, such as \"{}\"",
                    axis.actions()[1]
                )));
            }
            None => return Err(Fault::new(unknown_action_message(&name, "", &engine.action_names()))),
        }
        Ok(())
    })
}

blocks! {
    "Tests":
    /// Starts a test, which the addon's `test` command runs and nothing else does.
    "Test" fn test(name: Name) -> TestName {
        TestName(name)
    }

    /// Fails the test unless the condition holds. For a comparison, the message shows both sides.
    "Expect" fn expect(condition: Expr) -> Action {
        use luny_script::Comparison::{Equal, NotEqual};
        match condition.as_binary() {
            Some((BinaryOp::Comparison(op), left, right)) => {
                let asks_for_null = [left, right].iter().any(|side| side.is_null());
                Action::of([left.clone(), right.clone()], move |run, (left, right): (Value, Value)| {
                    let is_zero_against_null = asks_for_null && left.as_number().or(right.as_number()).is_some();
                    let holds = match op {
                        Equal | NotEqual if is_zero_against_null => op == NotEqual,
                        _ => op.apply(&left, &right, Some(run.engine()))?,
                    };
                    if holds { Ok(()) } else { fail(run, format!("expected {} {} {}", quote(run, &left)?, op.symbol(), quote(run, &right)?)) }
                })
            }
            _ => Action::of([condition.clone()], |run, holds: bool| if holds { Ok(()) } else { fail(run, "expected this to be true".to_owned()) }),
        }
    }
}

blocks! {
    "Tests":
    impl TestBlocks for TestName {
        /// The tasks of the test, in sequence. It passes if they all succeed, and goes on while the game is paused.
        "Run" fn run(&self, tasks: Tasks) -> Declaration {
            let name = self.0.clone();
            let tasks = Tasks(tasks.0.into_iter().map(step).collect());
            Declaration::new(move |linker| {
                let routine = linker.declare_routine(Family::Test, &name);
                let root = RootTask::link(linker, routine, &format!("tasks of test {name}"), &tasks);
                linker.set_manual(routine);
                linker.set_while_paused(routine);
                linker.set_body(routine, Body(routine, root));
            })
        }
    }

    impl SimulatedInputBlocks for Input {
        /// Holds an input action down from the next frame or step, for every behaviour whatever its device, and for
        /// GDScript and the UI.
        "Press" fn press(&self, action: Expr, strength: Optional) -> Action {
            simulate(action, strength.or(1))
        }

        /// Lets go of an action that `Input.Press` holds.
        "Release" fn release(&self, action: Expr) -> Action {
            simulate(action, 0.into())
        }
    }
}
