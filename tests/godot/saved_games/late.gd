extends "res://main.gd"
## Saves behaviours whose scripts are past Ready, and whose `_on_ready` is still to come.


func _add(name: String) -> LunyBehaviour:
	var behaviour: LunyBehaviour = load("res://greeter.gd").new()
	behaviour.name = name
	behaviour.luny_script = load("res://greeter.luny")
	current_scene.add_child(behaviour)
	return behaviour


func _add_both() -> void:
	var shy := _add("Shy")
	shy.emitted.connect(func(_event: String, _value: Variant) -> void: shy.enabled = false)
	await _wait("2")
	_add("Restored").load_state(shy.save_state())


func _enable() -> void:
	print("enabling")
	current_scene.get_node("Shy").enabled = true
