extends SceneTree
## Plays each template on each kind of host that it is offered for, with the usual keys, and says what it did.

const Bindings := preload("res://addons/luny/editor/inspector/bindings.gd")
const Templates := preload("res://addons/luny/editor/templates.gd")

const HOSTS: PackedStringArray = [
	"Node", "Sprite2D", "Control", "RigidBody2D", "CharacterBody2D", "Node3D", "CharacterBody3D"
]


func _initialize() -> void:
	for stem: String in ["move", "jump"]:
		var actions := Bindings.missing_for({"stem": stem, "pattern": "", "actions": PackedStringArray()})
		for action: String in actions:
			InputMap.add_action(action)
			for event: InputEvent in actions[action]:
				InputMap.action_add_event(action, event)
	await process_frame
	for kind: String in HOSTS:
		var templates := Templates.suited_to(kind)
		var deeds := PackedStringArray()
		for title: String in templates:
			deeds.append("%s %s" % [title, await play(kind, templates[title])])
		print("%s: %s" % [kind, ", ".join(deeds)])
	quit()


func play(kind: String, source: String) -> String:
	var host: Node = ClassDB.instantiate(kind)
	var behaviour := LunyBehaviour.new()
	behaviour.luny_script = LunyScript.new()
	behaviour.luny_script.source = source
	if behaviour.luny_script.get_diagnostics():
		push_error(behaviour.luny_script.get_diagnostics())
	if "Prefab" in source:
		behaviour.set("vars/scene", spawn())
	host.add_child(behaviour)
	current_scene = level(host)
	await wait(30)
	var start: Variant = host.get("position")
	await hold([KEY_D, KEY_SPACE], true, 10)
	var end: Variant = host.get("position")
	await hold([KEY_D, KEY_SPACE], false, 30)
	var deeds := PackedStringArray()
	if start != null and end.x > start.x:
		deeds.append("moves")
	if start != null and (end.y - start.y if host is Node3D else (start.y - end.y) / 100) > 0.3:
		deeds.append("jumps")
	if get_node_count_in_group("spawned") == 1:
		deeds.append("spawns")
	current_scene.free()
	return " and ".join(deeds) if deeds else "rests"


func level(host: Node) -> Node:
	var scene := Node.new()
	var suffix := "3D" if host is Node3D else "2D"
	var ground: Node = ClassDB.instantiate("StaticBody" + suffix)
	scene.add_child(ground)
	scene.add_child(host)
	for body: Node in [ground, host]:
		if body.is_class("CollisionObject" + suffix):
			var shape: Node = ClassDB.instantiate("CollisionShape" + suffix)
			var ball := "SphereShape3D" if host is Node3D else "CircleShape2D"
			shape.shape = ClassDB.instantiate("WorldBoundaryShape" + suffix if body == ground else ball)
			body.add_child(shape)
	ground.position.y = -1 if host is Node3D else 20
	root.add_child(scene)
	return scene


func spawn() -> PackedScene:
	var node := Node.new()
	var scene := PackedScene.new()
	node.add_to_group("spawned", true)
	scene.pack(node)
	node.free()
	return scene


func hold(keys: Array[Key], is_down: bool, count: int) -> void:
	for key: Key in keys:
		var event := InputEventKey.new()
		event.physical_keycode = key
		event.pressed = is_down
		Input.parse_input_event(event)
	await wait(count)


func wait(count: int) -> void:
	for frame: int in count:
		await process_frame
