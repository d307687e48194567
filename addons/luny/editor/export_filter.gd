@tool
extends EditorExportPlugin
## Leaves this folder out of exported games.

const FOLDER := "res://addons/luny/editor/"


func _get_name() -> String:
	# Plugins run in the order of their names, and the one called GDScript would export these files compiled.
	return "Editor files of Luny"


func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
	if path.begins_with(FOLDER):
		skip()
