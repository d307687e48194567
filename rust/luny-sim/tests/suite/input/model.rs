//! Random events, frames and steps, against a model that keeps a queue of edges for each listener.

use std::collections::VecDeque;

use luny_core::input::{Beat, Device, Listen, Reading, Request, Source};
use luny_core::module::AppEvent;
use luny_sim::{Sim, Vec2};
use proptest::prelude::*;
use proptest::sample::select;

const DEAD_ZONE: f32 = 0.2;
const STICK: [&str; 4] = ["move_left", "move_right", "move_up", "move_down"];
const DEVICES: [Device; 5] =
    [Device::KeyboardAndMouse, Device::Gamepad(0), Device::Gamepad(1), Device::Code, Device::Test];
const LISTENERS: [i64; 5] = [-1, -2, 0, 1, 2];

#[derive(Clone, Copy, Debug)]
enum Event {
    Feed { action: usize, source: Source, raw: f32 },
    Unplug(u32),
    LoseFocus,
    Pause(bool),
    Advance(Beat),
}

fn events(actions: usize) -> impl Strategy<Value = Vec<Event>> {
    let feed = (0..actions, select(&DEVICES[..]), 0..2_u64, select(&[0.0, 0.0, 0.0, 0.1, 0.6, 1.0_f32][..]));
    let event = prop_oneof![
        10 => feed.prop_map(|(action, device, code, raw)| Event::Feed { action, source: Source { device, code }, raw }),
        1 => (0..2_u32).prop_map(Event::Unplug),
        3 => Just(Event::LoseFocus),
        2 => any::<bool>().prop_map(Event::Pause),
        5 => select(&[Beat::Frame, Beat::Step][..]).prop_map(Event::Advance),
    ];
    prop::collection::vec(event, 0..80)
}

/// What is physically held, next to a game that is told the same.
struct Hands {
    sim: Sim,
    actions: &'static [&'static str],
    held: Vec<(usize, Source, f32)>,
    is_paused: bool,
}

impl Hands {
    fn new(actions: &'static [&'static str]) -> Self {
        let sim = Sim::new();
        actions.iter().for_each(|action| sim.set_dead_zone(action, DEAD_ZONE));
        Self { sim, actions, held: Vec::new(), is_paused: false }
    }

    fn apply(&mut self, event: Event) {
        match event {
            Event::Feed { action, source, raw } => {
                self.held.retain(|other| (other.0, other.1) != (action, source));
                self.held.push((action, source, raw));
                self.sim.feed(self.actions[action], source, raw);
            }
            Event::Unplug(pad) => {
                self.held.retain(|(_, source, _)| source.device != Device::Gamepad(pad));
                self.sim.unplug_gamepad(pad);
            }
            Event::LoseFocus => {
                self.held.clear();
                self.sim.notify(AppEvent::FocusLost);
            }
            Event::Pause(is_paused) => {
                self.is_paused = is_paused;
                self.sim.set_paused(is_paused);
            }
            Event::Advance(Beat::Frame) => self.sim.frame(0.01),
            Event::Advance(Beat::Step) => self.sim.step(0.01),
        }
    }

    fn strength(&self, action: usize, listener: i64) -> f32 {
        let is_heard = |device| match device {
            Device::KeyboardAndMouse => listener < 0,
            Device::Gamepad(pad) => listener == -1 || listener == i64::from(pad),
            Device::Code => listener == -1,
            Device::Test => true,
        };
        let heard = self.held.iter().filter(|(other, source, _)| *other == action && is_heard(source.device));
        heard.map(|(.., raw)| *raw).fold(0.0, f32::max)
    }

    fn read(&self, name: &str, listener: i64, beat: Beat) -> Reading {
        let request = Request { listen: Listen::from_number(listener), ..Request::new(name) };
        self.sim.input().channel(request).read(beat)
    }
}

/// A button as one listener hears it in one of the two rhythms.
#[derive(Default)]
struct Ear {
    is_down: bool,
    /// Whether each is a press, and whether the game was paused.
    edges: VecDeque<(bool, bool)>,
    /// For the press that is being shown: whether it was made in a pause.
    shown: Option<bool>,
}

impl Ear {
    /// Pressed, held, released, and pressed in a pause.
    fn advance(&mut self) -> [bool; 4] {
        let press = self.edges.pop_front_if(|(is_press, _)| *is_press);
        self.shown = self.shown.or(press.map(|(_, in_pause)| in_pause));
        let released = self.edges.pop_front_if(|(is_press, _)| !*is_press).is_some();
        let held = press.is_some() || (self.shown.is_some() && !released);
        let in_pause = held && self.shown == Some(true);
        self.shown.take_if(|_| released);
        [press.is_some(), held, released, in_pause]
    }
}

fn beyond_dead_zone(raw: f32) -> f32 {
    ((raw - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0)
}

fn settling() -> impl Iterator<Item = Event> {
    [Event::Advance(Beat::Step), Event::Advance(Beat::Frame)].into_iter().cycle().take(40)
}

proptest! {
    #![proptest_config(crate::seeded(256))]

    #[test]
    fn frames_and_steps_each_see_every_press_once(events in events(1)) {
        let mut hands = Hands::new(&["fire"]);
        let mut ears: Vec<_> =
            LISTENERS.iter().flat_map(|&who| [Beat::Frame, Beat::Step].map(|beat| (who, beat, Ear::default()))).collect();
        for event in events.into_iter().chain(settling()) {
            hands.apply(event);
            for (listener, beat, ear) in &mut ears {
                let is_down = hands.strength(0, *listener) >= DEAD_ZONE;
                if std::mem::replace(&mut ear.is_down, is_down) != is_down {
                    ear.edges.push_back((is_down, hands.is_paused));
                }
                if matches!(event, Event::Advance(now) if now == *beat) {
                    let seen = hands.read("Fire", *listener, *beat);
                    prop_assert_eq!([seen.pressed, seen.held, seen.released, seen.pressed_in_pause], ear.advance());
                    prop_assert_eq!(seen.axis.x > 0.0, seen.held);
                }
            }
        }
        for (listener, beat, _) in ears {
            prop_assert_eq!(hands.read("Fire", listener, beat).axis.x, beyond_dead_zone(hands.strength(0, listener)));
        }
    }

    #[test]
    fn a_stick_alternates_and_settles_where_the_hands_are(events in events(4), listener in select(&LISTENERS[..])) {
        let mut hands = Hands::new(&STICK);
        let mut was_held = [false; 2];
        for event in events.into_iter().chain(settling()) {
            hands.apply(event);
            let Event::Advance(beat) = event else { continue };
            let seen = hands.read("Move", listener, beat);
            let was_held = std::mem::replace(&mut was_held[beat as usize], seen.held);
            prop_assert_eq!((seen.pressed, seen.released), (seen.held && !was_held, was_held && !seen.held));
            prop_assert!(seen.axis.length() <= 1.0 + 1e-6 && seen.held == (seen.axis != Vec2::ZERO));
        }
        let [left, right, up, down] = [0, 1, 2, 3].map(|action| hands.strength(action, listener));
        let raw = Vec2::new(right - left, down - up);
        let expected = raw.normalize_or_zero() * beyond_dead_zone(raw.length());
        prop_assert!(hands.read("Move", listener, Beat::Frame).axis.abs_diff_eq(expected, 1e-6));
    }

    #[test]
    fn who_first_asks_late_sees_what_the_others_see(events in events(4), listener in select(&LISTENERS[..])) {
        let (mut early, mut late) = (Hands::new(&STICK), Hands::new(&STICK));
        early.read("Move", listener, Beat::Frame);
        for event in events {
            early.apply(event);
            late.apply(event);
        }
        for beat in [Beat::Frame, Beat::Step] {
            prop_assert_eq!(late.read("Move", listener, beat), early.read("Move", listener, beat));
        }
    }
}

const PLAYER: &str = r#"
    On.Input("move_left").Pressed(Debug.Log("down")).Held(Var["holds"] = true).Released(Debug.Log("up"), Var["holds"] = false)
    On.Input("Move").Do(Var["steers"] = Input.Magnitude() > 0)
"#;

proptest! {
    #![proptest_config(crate::seeded(256))]

    #[test]
    fn a_script_is_never_left_holding_what_was_let_go(
        events in events(4),
        switches in prop::collection::vec(prop::option::weighted(0.1, (any::<bool>(), select(&LISTENERS[..]))), 80),
    ) {
        let mut hands = Hands::new(&STICK);
        let player = hands.sim.add_script(PLAYER).node("Luny").unwrap();
        for (event, switch) in events.into_iter().zip(switches) {
            hands.apply(event);
            if let Some((is_enabled, device)) = switch {
                player.set("enabled", is_enabled);
                player.set("input_device", device as f64);
            }
        }
        player.set("enabled", true);
        [Event::LoseFocus, Event::Pause(false)].into_iter().chain(settling()).for_each(|event| hands.apply(event));
        let log = hands.sim.take_log();
        prop_assert!(log.last().is_none_or(|last| last == "up"), "{:?}", log);
        prop_assert_ne!(player.var("holds"), true.into());
        prop_assert_ne!(player.var("steers"), true.into());
    }
}
