//! Luny's words for Godot's.

/// The receiver (empty at the start of a chain, `Expr` for any value), Godot's words in lower case without
/// underscores, and what to write.
const WORDS: &[(&str, &[&str], &str)] = &[
    ("On", &["physicsprocess", "physicsupdate", "fixedupdate", "physics", "step"], "On.Heartbeat"),
    ("On", &["process", "frame", "tick"], "On.Update"),
    ("On", &["init", "entertree"], "On.Awake"),
    ("On", &["start"], "On.Ready"),
    ("On", &["exittree", "treeexited", "treeexiting", "free"], "On.Destroyed"),
    ("On", &["unhandledinput", "key", "keypressed"], "On.Input(\"Jump\").Do()"),
    ("On", &["bodyentered", "areaentered"], "On.Collision().Begins()"),
    ("On", &["bodyexited", "areaexited"], "On.Collision().Ends()"),
    ("On", &["timeout", "timer"], "Timer(\"name\").In(1).Seconds().Do()"),
    ("Input", &["isactionpressed"], "Input.IsHeld(\"Jump\")"),
    ("Input", &["isactionjustpressed", "isjustpressed"], "Input.IsPressed(\"Jump\")"),
    ("Input", &["isactionjustreleased", "isjustreleased"], "Input.IsReleased(\"Jump\")"),
    ("Input", &["getvector", "getaxis", "getactionstrength"], "Input.Value(\"Move\")"),
    ("Debug", &["print"], "Debug.Log(\"text\")"),
    ("Time", &["deltatime"], "Time.Delta"),
    ("Prefab", &["spawn", "create"], "Prefab.Instantiate(\"Bullet\")"),
    ("Expr", &["queuefree", "free"], "Self.Destroy()"),
    ("Expr", &["position"], "Self.Transform.Position"),
    ("Expr", &["globalposition"], "Self.Transform.GlobalPosition"),
    ("Expr", &["rotation"], "Self.Transform.Rotation"),
    ("Expr", &["emitsignal"], "Self.Emit(\"signal\")"),
    ("Expr", &["isingroup"], "Self.IsIn(\"group\")"),
    ("Expr", &["size", "len"], "[1, 2].Count"),
    ("", &["print", "prints", "printdebug"], "Debug.Log(\"text\")"),
    ("", &["pushwarning"], "Debug.Warn(\"text\")"),
    ("", &["pusherror", "printerr"], "Debug.Error(\"text\")"),
    ("", &["queuefree", "free"], "Self.Destroy()"),
    ("", &["this"], "Self"),
    ("", &["delta"], "Time.Delta"),
    ("", &["position"], "Transform.Position"),
    ("", &["globalposition"], "Transform.GlobalPosition"),
    ("", &["rotation"], "Transform.Rotation"),
    ("", &["velocity"], "Physics.Velocity"),
    ("", &["moveandslide"], "Physics.Move(Input.Direction(\"Move\"), 200)"),
    ("", &["isonfloor"], "Physics.IsOnFloor"),
    ("", &["lookat"], "Transform.LookAt(Other)"),
    ("", &["getnode"], "Get.Node(\"Path\")"),
    ("", &["getparent"], "Get.Parent()"),
    ("", &["load", "preload"], "Prefab.Instantiate(\"Bullet\")"),
    ("", &["emitsignal"], "Self.Emit(\"signal\")"),
    ("", &["randf", "randfrange"], "Random.Range(0, 1)"),
    ("", &["randi", "randirange"], "Random.Int(1, 6)"),
    ("", &["degtorad"], "Math.Deg(90)"),
    ("", &["pi"], "Math.Pi"),
    ("", &["str"], "$\"{1}\""),
    ("", &["nil", "none"], "null"),
];

/// The end of a message about one of Godot's words.
pub(super) fn advice(receiver: &str, name: &str) -> Option<String> {
    let plain = name.to_lowercase().replace('_', "");
    let (.., form) =
        WORDS.iter().find(|(owner, words, _)| *owner == receiver && words.contains(&plain.as_str()))?;
    Some(format!("; in Luny write it like `{form}`"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn all_advice_builds() {
        for (.., form) in super::WORDS {
            assert_eq!(crate::report(&crate::build("advice.luny", &format!("var advised = {form}"))), "");
        }
    }
}
