//! Collects what is logged through `tracing`, for each game by itself.

use std::cell::RefCell;
use std::fmt;
use std::rc::{Rc, Weak};
use std::sync::LazyLock;

use tracing::dispatcher::{self, DefaultGuard, Dispatch};
use tracing::field::Field;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::filter::LevelFilter;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

/// `tracing` decides once whether anyone hears a line. With a single subscriber it asks only the
/// thread that logs first, which may have no game. A second subscriber makes it ask them all.
static SUBSCRIBERS: LazyLock<[Dispatch; 2]> = LazyLock::new(|| {
    [(); 2].map(|()| Dispatch::new(tracing_subscriber::registry().with(LevelFilter::INFO).with(Recorder)))
});

thread_local! {
    static CURRENT: RefCell<Weak<Log>> = const { RefCell::new(Weak::new()) };
    static SUBSCRIPTION: DefaultGuard = dispatcher::set_default(&SUBSCRIBERS[0]);
}

#[derive(Default)]
pub(crate) struct Log(RefCell<Vec<(Level, String)>>);

impl Log {
    /// Sends this thread's lines here, until another log asks for them.
    pub fn listen(self: &Rc<Self>) {
        SUBSCRIPTION.with(|_| ());
        CURRENT.set(Rc::downgrade(self));
    }

    pub fn has_errors(&self) -> bool {
        self.0.borrow().iter().any(|(level, _)| *level == Level::ERROR)
    }

    pub fn take(&self) -> Vec<String> {
        let labelled = |(level, line)| match level {
            Level::ERROR => format!("error: {line}"),
            Level::WARN => format!("warning: {line}"),
            _ => line,
        };
        self.0.take().into_iter().map(labelled).collect()
    }
}

struct Recorder;

impl<S: Subscriber> Layer<S> for Recorder {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        let Some(log) = CURRENT.with_borrow(Weak::upgrade) else { return };
        event.record(&mut |field: &Field, value: &dyn fmt::Debug| {
            if field.name() == "message" {
                let line = format!("{value:?}");
                log.0.borrow_mut().push((*event.metadata().level(), line));
            }
        });
    }
}
