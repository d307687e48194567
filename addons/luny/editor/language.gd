@tool
extends RefCounted
## The native service with types. Its class is hidden from users, so GDScript cannot name it.

const GLOBAL_GROUPS := "global_group/"

var _service: RefCounted
var _is_project_read := false


func _init(service: RefCounted) -> void:
	_service = service


## For each line: start, end and style of every run.
func highlight(source: String) -> Array[PackedInt32Array]:
	return _service.call(&"highlight", source)


## Each has is_error, line, column, length and message.
func diagnose(source: String) -> Array[Dictionary]:
	return _service.call(&"diagnose", source)


## Has typed, and items with label, insert, kind, signature and doc.
func complete(source: String, line: int, column: int) -> Dictionary:
	if not _is_project_read:
		_is_project_read = true
		_service.call(&"read_project", _groups())
	return _service.call(&"complete", source, line, column)


## Has signature, from, to and doc, or nothing.
func help(source: String, line: int, column: int) -> Dictionary:
	return _service.call(&"help", source, line, column)


func warnings(behaviour: LunyBehaviour) -> PackedStringArray:
	return _service.call(&"warnings", behaviour)


## Each has name, stem, actions and pattern.
func unknown_inputs(behaviour: LunyBehaviour) -> Array[Dictionary]:
	return _service.call(&"unknown_inputs", behaviour)


## Has the next completion read the project's actions, groups and files again.
func forget_project() -> void:
	_is_project_read = false


## The project's global groups and those of the open scenes.
func _groups() -> PackedStringArray:
	var groups: Dictionary[String, bool] = {}
	for setting: Dictionary in ProjectSettings.get_property_list():
		var key: String = setting.name
		if key.begins_with(GLOBAL_GROUPS):
			groups[key.trim_prefix(GLOBAL_GROUPS)] = true
	for root: Node in EditorInterface.get_open_scene_roots():
		for node: Node in [root] + root.find_children("*"):
			for group: String in node.get_groups():
				if not group.begins_with("_"):
					groups[group] = true
	return PackedStringArray(groups.keys())
