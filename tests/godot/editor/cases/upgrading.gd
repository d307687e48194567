@tool
extends "case.gd"
## The scenes in `released/` were written while LunyScript was a plain resource. They are never written again.


## All that the file of a scene stores.
func contents(path: String) -> Array:
	var scene: PackedScene = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
	var state := scene.get_state()
	var found := [state.get_connection_count(), state.get_connection_method(0)]
	for node: int in state.get_node_count():
		var properties := {}
		for index: int in state.get_node_property_count(node):
			var value: Variant = state.get_node_property_value(node, index)
			if value is Resource:
				value = [value.resource_name, value.source] if value.is_built_in() else value.resource_path
			properties[state.get_node_property_name(node, index)] = value
		found.append([state.get_node_name(node), properties])
	return found


func test_released_scenes_open_and_are_saved_whole() -> void:
	for path: String in ["res://released/keep.tscn", "res://released/keep.scn"]:
		var before := contents(path)
		var bytes := FileAccess.get_file_as_bytes(path)
		var root := await open_scene(path)
		var greeter: LunyScript = root.get_node("BuiltIn").luny_script
		holds(greeter.source, '// é "quoted"\r\nvar word')
		same(root.get_node("OfFile").get("vars/door"), root.get_node("Door"))
		same([root.get_node("Broken").get("vars/hp"), root.get_node("Extended").get("rank")], [7.0, 5])
		for node: Node in root.get_children():
			await select(node)
		save_scene()
		same(FileAccess.get_file_as_bytes(path) == bytes, false)
		same(contents(path), before)
