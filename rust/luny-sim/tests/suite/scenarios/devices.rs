//! Stands in for the bindings of Godot's input map: turns a key, button or stick into actions.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use luny_core::input::{Device, Source};
use luny_scenarios::Input;
use luny_sim::Sim;

#[derive(Default)]
pub struct Bindings(BTreeMap<String, Vec<(Input, f32)>>);

impl Bindings {
    pub fn bind(&mut self, sim: &Sim, action: &str, inputs: &[(Input, f32)]) {
        sim.add_actions([action]);
        self.0.insert(action.to_owned(), inputs.to_vec());
    }

    pub fn unbind(&mut self, sim: &Sim, action: &str) {
        sim.remove_action(action);
        self.0.remove(action);
    }

    pub fn send(&self, sim: &Sim, input: &Input, pad: u32, value: f32) {
        let device = match input {
            Input::Key(_) | Input::Mouse(_) => Device::KeyboardAndMouse,
            Input::Button(_) | Input::Axis(_) => Device::Gamepad(pad),
        };
        let code = BuildHasherDefault::<DefaultHasher>::new().hash_one(format!("{input:?}"));
        for (action, bindings) in &self.0 {
            let strengths = bindings.iter().filter(|(bound, _)| bound == input).map(|(_, sign)| value * sign);
            sim.feed(action, Source { device, code }, strengths.fold(0.0, f32::max));
        }
    }
}
