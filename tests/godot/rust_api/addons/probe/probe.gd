@tool
extends EditorPlugin
## Prints what the Create Node dialog, the inspector and a saved scene have of the class.


func _enter_tree() -> void:
	print("> creatable: ", ClassDB.can_instantiate("Chest"))
	print("> extends: ", ClassDB.get_parent_class("Chest"))
	var chest := Chest.new()
	chest.name = "Chest"
	for property in chest.get_property_list():
		var is_ours: bool = property.name == "luny_script" or property.name.begins_with("vars/")
		if is_ours and property.usage & PROPERTY_USAGE_EDITOR:
			print("> shows: ", property.name, " ", property.hint_string)
	chest.set("vars/coins", 7)
	print("> reverts to: ", chest.property_get_revert("vars/coins"))
	var scene := PackedScene.new()
	scene.pack(chest)
	ResourceSaver.save(scene, "res://saved.tscn")
	chest.free()
