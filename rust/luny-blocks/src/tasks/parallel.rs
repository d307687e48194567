//! Tasks that run other tasks side by side.

use luny_script::{Field, Job, Outcome, Routine, Run, Status, Task, TaskCode, Tasks, blocks};

struct SideBySide {
    /// Each with whether it has succeeded.
    children: Vec<(TaskCode, Field)>,
    is_race: bool,
}

impl SideBySide {
    fn task(label: &'static str, tasks: Tasks, is_race: bool) -> Task {
        Task::linked(label, move |linker| {
            let children: Vec<_> = tasks.iter().map(|task| linker.task(task)).collect();
            let children = children.into_iter().map(|child| (child, linker.choice("succeeded", 2))).collect();
            Self { children, is_race }
        })
    }
}

impl Job for SideBySide {
    fn tick(&self, run: &Run) -> Outcome<Status> {
        let mut outcome = Status::Success;
        for (child, has_succeeded) in
            self.children.iter().filter(|(_, has_succeeded)| !has_succeeded.is_set(run))
        {
            if Routine::is_halted(run) {
                return Ok(Status::Running);
            }
            match child.tick(run) {
                Status::Running => outcome = Status::Running,
                Status::Success if !self.is_race => has_succeeded.set(run, 1.0),
                ending => {
                    outcome = ending;
                    break;
                }
            }
        }
        if outcome != Status::Running {
            self.abort(run);
        }
        Ok(outcome)
    }

    fn abort(&self, run: &Run) {
        for (child, has_succeeded) in &self.children {
            has_succeeded.set(run, 0.0);
            child.abort(run);
        }
    }
}

blocks! {
    "Tasks":
    /// Runs the tasks side by side. It succeeds when all have, and fails as soon as one does, interrupting the rest.
    "Parallel" fn parallel(tasks: Tasks) -> Task {
        SideBySide::task("Parallel", tasks, false)
    }

    /// Runs the tasks side by side. The first to end decides the outcome, and the rest are interrupted.
    "Race" fn race(tasks: Tasks) -> Task {
        SideBySide::task("Race", tasks, true)
    }
}
