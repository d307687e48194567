//! One action of the input map, and the keys, buttons and sticks that hold it.

use super::button::{Button, Push};
use super::{Beat, Device, Listen, Source};
use crate::Text;

/// One key, button or stick that pushes the action.
#[derive(Clone, Copy)]
pub(super) struct Holder {
    pub source: Source,
    pub push: Push,
    /// Whether the engine's UI or other code has taken its press, or may yet do so.
    pub is_handled: bool,
    pub is_from_pause: bool,
}

/// Which holders someone hears.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Filter {
    pub listen: Listen,
    pub skips_handled: bool,
}

impl Filter {
    fn admits(self, holder: &Holder) -> bool {
        self.listen.hears(holder.source.device) && !(self.skips_handled && holder.is_handled)
    }
}

pub(super) struct Action {
    pub name: Text,
    pub dead_zone: f32,
    holders: Vec<Holder>,
    /// For all devices together and for each that has touched the action: with and without handled presses.
    buttons: Vec<(Filter, Button)>,
}

fn filters(listen: Listen) -> [Filter; 2] {
    [false, true].map(|skips_handled| Filter { listen, skips_handled })
}

impl Action {
    pub fn new(name: Text) -> Self {
        let filters = [Listen::Any, Listen::Only(Device::Test)].into_iter().flat_map(filters);
        let buttons = filters.map(|filter| (filter, Button::default())).collect();
        Self { name, dead_zone: 0.0, holders: Vec::new(), buttons }
    }

    pub fn feed(&mut self, mut holder: Holder) {
        for own in filters(Listen::Only(holder.source.device)) {
            if self.buttons.iter().all(|(filter, _)| *filter != own) {
                self.buttons.push((own, self.button(own)));
            }
        }
        if let Some(index) = self.holders.iter().position(|other| other.source == holder.source) {
            let earlier = self.holders.swap_remove(index);
            // A stick that is heard stays so, whoever takes its further motion.
            holder.is_handled &= earlier.is_handled || !earlier.push.is_down;
        }
        if holder.push != Push::default() {
            self.holders.push(holder);
        }
        self.settle(holder.is_from_pause);
    }

    pub fn pass_on(&mut self, source: Source) {
        if let Some(holder) = self.holders.iter_mut().find(|holder| holder.source == source) {
            holder.is_handled = false;
            // A handler may have ended the pause since the press.
            let is_paused = holder.is_from_pause;
            self.settle(is_paused);
        }
    }

    pub fn release(&mut self, is_meant: impl Fn(Source) -> bool, is_paused: bool) {
        self.holders.retain(|holder| !is_meant(holder.source));
        self.settle(is_paused);
    }

    fn settle(&mut self, is_paused: bool) {
        for (filter, button) in &mut self.buttons {
            let heard = self.holders.iter().filter(|holder| filter.admits(holder));
            button.set(heard.map(|holder| holder.push).fold(Push::default(), Push::max), is_paused);
        }
    }

    pub fn advance(&mut self, beat: Beat, is_paused: bool) {
        self.buttons.iter_mut().for_each(|(_, button)| button.advance(beat, is_paused));
    }

    pub fn forget_edges(&mut self) {
        self.buttons.iter_mut().for_each(|(_, button)| button.forget_edges());
    }

    /// What [`Button::progress`] says of the presses that scripts simulate.
    pub fn simulated(&self) -> (f32, [u8; 2]) {
        self.button(Filter { listen: Listen::Only(Device::Test), skips_handled: false }).progress()
    }

    /// Leaves alone those who hear a real device that is at work.
    pub fn set_simulated_waiting(&mut self, waiting: [u8; 2]) {
        let simulated = self.simulated();
        let alike = self.buttons.iter_mut().filter(|(_, button)| button.progress() == simulated);
        alike.for_each(|(_, button)| button.set_waiting(waiting));
    }

    /// A device that has never touched the action has heard only what every device hears.
    pub fn button(&self, filter: Filter) -> Button {
        let find = |wanted: Filter| self.buttons.iter().find(|(other, _)| *other == wanted);
        let found = find(filter).or_else(|| find(Filter { listen: Listen::Only(Device::Test), ..filter }));
        found.map(|(_, button)| *button).unwrap_or_default()
    }

    /// The sources that hold the action down.
    pub fn holders(&self) -> impl Iterator<Item = Source> {
        self.holders.iter().filter(|holder| holder.push.is_down).map(|holder| holder.source)
    }
}
