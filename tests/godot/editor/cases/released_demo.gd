@tool
extends "case.gd"
## The demo's scenes as release 0.1.0 had them.


## What the file of a scene stores for each behaviour, and each override in an instance.
func settings(path: String) -> Dictionary:
	var scene: PackedScene = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
	var state := scene.get_state()
	var found := {}
	for node: int in state.get_node_count():
		for index: int in state.get_node_property_count(node):
			var key := state.get_node_property_name(node, index)
			var value: Variant = state.get_node_property_value(node, index)
			if state.get_node_type(node) == &"LunyBehaviour" or key.begins_with("vars/"):
				value = float(value) if value is int else value
				found[[state.get_node_path(node), key]] = value.resource_path if value is Resource else value
	return found


func test_scenes_open_and_keep_their_behaviours_settings() -> void:
	await scan()
	for scene: String in ["autoplay", "bat", "eclipse", "hud", "keeper", "survivor"]:
		var path := "res://survivor/%s.tscn" % scene
		var before := settings(path)
		var text := read(path)
		await open_scene(path)
		same([save_scene() == text, before.is_empty()], [false, false])
		same(settings(path), before)
