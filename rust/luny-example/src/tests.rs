use luny_sim::{Blueprint, Kind, Sim};

use crate::chest::chest;

#[test]
fn a_chest_pays_once_until_it_has_filled_up() {
    let sim = Sim::new();
    let chest = sim.add(Blueprint::new("Chest", Kind::Node2D).script(chest()).var("coins", 40));
    sim.add_script("On.Change(Gold.Total).Do(Debug.Log(Gold.Total))");
    sim.frames(1);

    for _ in 0..3 {
        chest.send("open", true);
        sim.seconds(1.5);
    }

    assert_eq!(sim.take_log(), ["140", "180"]);
}

#[test]
fn gold_cannot_be_overdrawn() {
    let sim = Sim::new();
    sim.add_script("Gold.Add(-101)\nOn.Awake(Debug.Log(Gold.Total))");

    let log = sim.take_log();
    assert!(log[0].contains(":1:") && log[0].contains("does not have that much gold"), "{log:?}");
    assert_eq!(log[1..], ["100"]);
}
