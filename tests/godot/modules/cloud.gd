class_name Cloud
extends Talker


func _get_info() -> Dictionary:
	var too_new := {"id": "game.achievements", "kind": "soft", "min_version": "2.0.0"}
	return {"priority": -5, "dependencies": [{"id": "Saves"}, too_new, {"id": "none", "kind": "event"}]}


func _start() -> Error:
	return say("sees %s" % [[Luny.get_module("Saves") is Saves, Luny.get_module("game.achievements")]])
