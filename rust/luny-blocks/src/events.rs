//! Named events, the engine's signals, and changes of a value.

use std::rc::Rc;
use std::sync::Arc;

use luny_core::engine::Lifecycle;
use luny_core::{ObjectId, Text, Value};
use luny_script::{
    Access, Action, Actions, Declaration, Effects, Expr, Linker, Optional, Role, Steps, Trigger, blocks,
    kinds, namespace,
};

use crate::On;
use crate::heard::Heard;

namespace! {
    "Events":
    /// Raises events, and reads the one being handled.
    Event => "Event.Broadcast(\"hit\") or Event.Value";
}

type Attach = dyn Fn(&mut Linker, Steps) + Send + Sync;

/// An event that waits for its `Do`.
#[derive(Clone)]
pub struct Awaited(Arc<Attach>);

kinds!(Awaited: "an event without its Do" => "On.Event(\"hit\").Do(…)");

fn on_signal(linker: &mut Linker, source: &Expr, signal: &Expr, steps: Steps) {
    linker.uses(Role::Member(Access::Signal, source.origin()), signal);
    let callback = linker.callback();
    let (site, label) = (linker.site(), signal.constant().map(|name| format!(" \"{}\"", name.to_value())));
    let steps = linker.steps_of(move |run| {
        run.note(site, || format!("signal{}", label.as_deref().unwrap_or_default()));
        steps.run(run)
    });
    linker.on_callback(callback, steps);
    let operands = Rc::new((linker.operand::<Option<ObjectId>>(source), linker.operand::<Text>(signal)));
    // A variable can come to hold another object at any time.
    let follows = source.variable_name().or(signal.variable_name()).map(|_| Trigger::AfterLateUpdate);
    for trigger in [Trigger::Connect].into_iter().chain(follows) {
        let operands = operands.clone();
        let connect =
            linker.steps_of(move |run| run.listen(callback, operands.0.get(run)?, &operands.1.get(run)?));
        linker.on(trigger, connect);
    }
}

fn on_change(linker: &mut Linker, watched: &Expr, steps: Steps) {
    let name = watched.variable_name().unwrap_or("a value");
    let (previous, is_known) =
        (linker.slot(&format!("change of {name}")), linker.choice(&format!("watching {name}"), 2));
    let watched = Rc::new(linker.operand::<Value>(watched));
    let first = watched.clone();
    let begin = linker.steps_of(move |run| {
        if !is_known.replace(run, true) {
            previous.set(run, first.get(run)?.deep_copy());
        }
        Ok(())
    });
    linker.on(Trigger::Connect, begin);
    let compare = linker.steps_of(move |run| {
        let values = [watched.get(run)?, previous.get(run)];
        if values[0] == values[1] || values.iter().all(|value| value.as_number().is_some_and(f64::is_nan)) {
            return Ok(());
        }
        // A copy, since a list or map changes in place.
        previous.set(run, values[0].deep_copy());
        let mut scope = *run.scope();
        scope.arguments = &values;
        steps.run(&run.with(&scope))
    });
    // After the script's own LateUpdate, which may still change the value.
    linker.postpone(|linker| linker.on(Trigger::Lifecycle(Lifecycle::LateUpdate), compare));
}

blocks! {
    "Events":
    impl OnEventBlocks for On {
        /// An event from `Send` or `Event.Broadcast`. `Event.Value` is its value and `Other` its sender.
        "Event" fn event(&self, event: Expr) -> Awaited {
            Awaited(Arc::new(move |linker, steps| linker.on_event(&event, steps)))
        }

        /// A signal of the host. `Event.Value` is its first argument, and `Event.Arg(i)` any.
        "Signal" fn signal(&self, signal: Expr) -> Awaited {
            self.signal_of(Expr::host(), signal)
        }

        /// A signal of another object. The object is looked up at Awake, Enabled and Ready, and a variable is
        /// followed from frame to frame.
        "Signal" fn signal_of(&self, source: Expr, signal: Expr) -> Awaited {
            Awaited(Arc::new(move |linker, steps| on_signal(linker, &source, &signal, steps)))
        }

        /// In LateUpdate, when the value differs from the frame before. `Event.Value` is the new value and
        /// `Event.Arg(1)` the old.
        "Change" fn change(&self, variable: Expr) -> Awaited {
            Awaited(Arc::new(move |linker, steps| on_change(linker, &variable, steps)))
        }
    }

    impl AwaitedBlocks for Awaited {
        /// What happens then.
        "Do" fn do_(&self, actions: Actions) -> Declaration {
            let attach = self.0.clone();
            Declaration::new(move |linker| {
                let steps = linker.steps(&actions);
                attach(linker, steps);
            })
        }
    }

    impl EventBlocks for Event {
        /// The value of the event, or the first argument of the signal, that is being handled.
        "Value" fn value(&self) -> Expr {
            Expr::native(Effects::Reads, [], |linker| {
                let heard = Heard::link(linker);
                move |run, ()| Ok(heard.argument(run, 0))
            })
        }

        /// An argument of the signal that is being handled, counted from 0.
        "Arg" fn arg(&self, index: Expr) -> Expr {
            Expr::native(Effects::Reads, [index], |linker| {
                let heard = Heard::link(linker);
                move |run, index: f64| Ok(heard.argument(run, index as usize).filter(|_| index >= 0.0))
            })
        }

        /// Raises `On.Event` in every active behaviour, this one included.
        "Broadcast" fn broadcast(&self, event: Expr, value: Optional) -> Action {
            Action::of([event.clone(), value.or_null()], |run, (event, value): (Text, Value)| run.broadcast(event, value))
                .using(Role::SendsEvent, &event)
        }

        /// Emits the behaviour's `emitted` signal, for GDScript.
        "Emit" fn emit(&self, event: Expr, value: Optional) -> Action {
            Action::of([event, value.or_null()], |run, (event, value): (Text, Value)| {
                run.host_id().inspect(|behaviour| run.engine().emitted(*behaviour, &event, &value));
                Ok(())
            })
        }
    }

    impl SendBlocks for Expr {
        /// Raises `On.Event` in the object's behaviours: at once, or when the handler that one is in has ended.
        "Send" fn send(&self, event: Expr, value: Optional) -> Action {
            Action::of([self.clone(), event.clone(), value.or_null()], |run, (host, event, value): (Option<ObjectId>, Text, Value)| {
                host.map_or(Ok(()), |host| run.send(host, event, value))
            })
            .using(Role::SendsEvent, &event)
        }
    }
}
