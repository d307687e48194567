//! One action of the input map, and the keys, buttons and sticks that hold it.

use super::button::{Button, Push};
use super::{Beat, Device, Listen, Source};
use crate::Text;

pub(super) struct Action {
    pub name: Text,
    pub dead_zone: f32,
    sources: Vec<(Source, Push)>,
    /// One button for all devices together, and one for each that has touched the action.
    buttons: Vec<(Listen, Button)>,
}

impl Action {
    pub fn new(name: Text) -> Self {
        let buttons = vec![(Listen::Any, Button::default()), (Listen::Only(Device::Test), Button::default())];
        Self { name, dead_zone: 0.0, sources: Vec::new(), buttons }
    }

    pub fn feed(&mut self, source: Source, push: Push, is_paused: bool) {
        let own = Listen::Only(source.device);
        if self.buttons.iter().all(|(listen, _)| *listen != own) {
            self.buttons.push((own, self.button(own)));
        }
        self.sources.retain(|(other, _)| *other != source);
        if push != Push::default() {
            self.sources.push((source, push));
        }
        self.settle(is_paused);
    }

    pub fn release(&mut self, is_meant: impl Fn(Source) -> bool) {
        self.sources.retain(|(source, _)| !is_meant(*source));
        self.settle(false);
    }

    fn settle(&mut self, is_paused: bool) {
        for (listen, button) in &mut self.buttons {
            let heard = self.sources.iter().filter(|(source, _)| listen.hears(source.device));
            button.set(heard.map(|(_, push)| *push).fold(Push::default(), Push::max), is_paused);
        }
    }

    pub fn advance(&mut self, beat: Beat) {
        self.buttons.iter_mut().for_each(|(_, button)| button.advance(beat));
    }

    pub fn forget_edges(&mut self) {
        self.buttons.iter_mut().for_each(|(_, button)| button.forget_edges());
    }

    /// A device that has never touched the action has heard only what every device hears.
    pub fn button(&self, listen: Listen) -> Button {
        self.buttons.iter().find(|(other, _)| *other == listen).unwrap_or(&self.buttons[1]).1
    }

    /// The sources that hold the action down.
    pub fn holders(&self) -> impl Iterator<Item = Source> {
        self.sources.iter().filter(|(_, push)| push.is_down).map(|(source, _)| *source)
    }
}
