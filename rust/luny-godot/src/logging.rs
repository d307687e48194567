//! Sends `tracing` events to Godot's output, warnings and errors.

use std::fmt::{self, Write};
use std::panic;

use godot::global::{PrintLevel, PrintRecord, PrintSource, print, print_custom};
use godot::prelude::*;
use luny_core::panics;
use tracing::field::{Field, Visit};
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::filter::LevelFilter;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

use crate::engine::handles;

pub(crate) fn install() {
    let subscriber = tracing_subscriber::registry().with(GodotOutput).with(LevelFilter::INFO);
    // A game that has set a subscriber of its own gets Luny's events there.
    tracing::subscriber::set_global_default(subscriber).ok();

    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !panics::is_catching() {
            report(panic);
        }
    }));
}

struct GodotOutput;

impl<S: Subscriber> Layer<S> for GodotOutput {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        let mut line = Line::default();
        event.record(&mut line);
        let (message, metadata) = (line.message + &line.other_fields, event.metadata());
        let level = match *metadata.level() {
            Level::ERROR => PrintLevel::Error,
            Level::WARN => PrintLevel::Warn,
            _ => return print(vslice![handles::string(&message)]),
        };
        let source = match &line.file {
            Some(file) => PrintSource { function: "Luny", file, line: line.number },
            None => PrintSource {
                function: "Luny",
                file: metadata.file().unwrap_or_default(),
                line: metadata.line().unwrap_or_default(),
            },
        };
        let message = message.replace('\0', "\u{fffd}");
        print_custom(PrintRecord {
            level,
            message: &message,
            rationale: None,
            source: Some(source),
            editor_notify: false,
        });
    }
}

/// An event's fields. `file` and `line` are a place in a script, to which the debugger can lead.
#[derive(Default)]
struct Line {
    message: String,
    file: Option<String>,
    number: u32,
    other_fields: String,
}

impl Visit for Line {
    fn record_str(&mut self, field: &Field, value: &str) {
        self.record_debug(field, &format_args!("{value}"));
    }

    fn record_debug(&mut self, field: &Field, value: &dyn fmt::Debug) {
        match field.name() {
            "message" => self.message = format!("{value:?}"),
            "file" => self.file = Some(format!("{value:?}")),
            "line" => self.number = format!("{value:?}").parse().unwrap_or_default(),
            name => write!(self.other_fields, " {name}={value:?}").unwrap_or_default(),
        }
    }
}
