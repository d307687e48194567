class_name Achievements
extends LunyModule

var unlocked: Array[String] = []


func _get_info() -> Dictionary:
	return {
		"id": "game.achievements",
		"version": "1.2.0",
		"dependencies": [{"id": "luny.script", "kind": "hard", "min_version": "0.1.0"}],
	}


func _on_late_update(_delta: float) -> void:
	if Luny.get_global("boss_beaten") and not "hero" in unlocked:
		unlocked.append("hero")
