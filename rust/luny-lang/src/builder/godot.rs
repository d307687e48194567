//! Luny's words for Godot's.

/// The receiver (empty at the start of a chain), Godot's words in lower case without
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
    ("", &["this"], "Self"),
    ("", &["getnode", "getnodeornull"], "Get.Node(\"Arm/Hand\")"),
    ("", &["delta"], "Time.Delta"),
    ("", &["preload"], "load(\"res://icon.svg\")"),
    ("", &["mathf"], "abs(-1)"),
    ("", &["gd", "console"], "print(\"text\")"),
    ("", &["nil", "none"], "null"),
];

/// The end of a message about one of Godot's words.
pub(super) fn advice(receiver: &str, name: &str) -> Option<String> {
    let plain = name.to_lowercase().replace('_', "");
    let (.., form) =
        WORDS.iter().find(|(owner, words, _)| *owner == receiver && words.contains(&plain.as_str()))?;
    Some(format!("; in Luny write it like `{form}`"))
}

/// Godot's name for a member that other languages give a built-in type.
pub(super) fn member(owner: &str, name: &str) -> Option<&'static str> {
    Some(match (owner, name) {
        ("Array", "add" | "push") => "append(item)",
        ("Array", "remove") => "erase(item)",
        ("Array", "pop") => "pop_back()",
        ("Array", "index_of") => "find(item)",
        ("Array" | "Dictionary", "contains" | "contains_key" | "includes") => "has(item)",
        ("Array" | "Dictionary", "length" | "len") => "size()",
        ("Dictionary", "add") => "set(key, value)",
        ("Dictionary", "remove") => "erase(key)",
        ("String", "size" | "len") => "length()",
        ("Vector2" | "Vector3", "magnitude") => "length()",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    struct InGodot;

    impl crate::Project for InGodot {
        fn read(&self, _path: &str) -> Result<String, String> {
            Err(String::new())
        }

        fn classes(&self) -> Option<&dyn luny_core::classes::ClassDatabase> {
            Some(&luny_classes::GodotClasses)
        }
    }

    #[test]
    fn all_advice_builds() {
        for (.., form) in super::WORDS {
            assert_eq!(
                crate::report(&crate::build_in("advice.luny", &format!("var advised = {form}"), &InGodot)),
                ""
            );
        }
    }
}
