extends SceneTree
## Does each step that the command line names, such as `wait=5`, in order.

const Turret := preload("res://turret.gd")
const ODD_VALUES: Array = [
	null, true, -1, 0, 1, 2, 7, 1e30, "", "..", "Node", "Window", "res://world.tscn", [], {}, {"node": 1}
]

var _state: Dictionary


func _initialize() -> void:
	await process_frame
	for step: String in OS.get_cmdline_user_args():
		var parts: PackedStringArray = step.split("=")
		if has_method("_" + parts[0]):
			await callv("_" + parts[0], Array(parts.slice(1)))
		else:
			var slot: String = parts[1] if parts.size() > 1 else ""
			Luny.send(root.get_node("Keeper"), parts[0].replace("_", " "), slot)
			await _wait("1")
	quit()


func _wait(frames: String) -> void:
	for frame: int in int(frames):
		await process_frame


func _enter(scene: String) -> void:
	Luny.set_seed(3)
	change_scene_to_file("res://%s.tscn" % scene)
	await scene_changed
	await _wait("1")


func _folder() -> void:
	print(ProjectSettings.globalize_path("user://saves"))


func _scene() -> void:
	print(current_scene.name)


func _global(name: String) -> void:
	print("%s is %s" % [name, Luny.get_global(name)])


func _voice() -> void:
	print("the purse has its own voice: ", root.get_node("Purse").voice == root.get_node("Purse").get_child(0))


func _volume(value: String) -> void:
	Luny.set_global("volume", float(value))


func _pause() -> void:
	paused = true
	Engine.time_scale = 0.5


func _keep() -> void:
	_state = JSON.parse_string(JSON.stringify(Luny.save_game()))


func _bring_back() -> void:
	print(error_string(Luny.load_game(_state)))
	await _wait("1")


## Moves a part of a spawned scene to a place that comes before that scene.
func _lend() -> void:
	var critter: Node = load("res://critter.tscn").instantiate()
	current_scene.add_child(critter)
	critter.get_node("Hat").reparent(current_scene.get_node("Door"))


func _watch_entries() -> void:
	node_added.connect(_say_entry)


func _say_entry(node: Node) -> void:
	if node.name == "Chest":
		print("the chest has gold: ", node.has_meta("gold"))
	elif node.name == "Score":
		print("the score is red: ", node.has_theme_color_override("font_color"))
	elif node.name == "Hat" and node.get_parent().name == "Door":
		print("the lent hat has an owner: ", node.owner != null)


## Changes the world in every way that a save covers.
func _meddle() -> void:
	var world: Node = current_scene
	world.get_node("Door").free()
	var chest: Node2D = world.get_node("Chest")
	chest.remove_from_group("closed")
	chest.add_to_group("open")
	chest.remove_meta("gold")
	chest.set_meta("owners", [world, Vector2i(1, 2)])
	var sword: Node = chest.get_node("Sword")
	chest.remove_child(sword)
	world.get_node("Pet").add_child(sword)
	sword.name = "Blade"
	var critter: Node = world.get_node("Critter")
	critter.get_node("Hat").reparent(chest)
	critter.free()
	world.move_child(world.get_node("Turret"), 0)
	var turret: Turret = world.get_node("Turret")
	turret.ammo = 40
	turret.target = world.get_node("Pet")
	turret.log[&"shots"] = [1, 2.5]
	turret.set_process(false)
	var plain: Line2D = Line2D.new()
	plain.points = [Vector2.ZERO, Vector2(0.1, 1.0 / 3.0)]
	plain.add_child(Marker3D.new())
	world.add_child(plain)
	var extra: Node = load("res://pet.tscn").instantiate()
	Luny.set_var(extra, "bag", [])
	extra.get_node("Mind").order = -2
	root.add_child(extra)
	world.get_node("Spinner").rotation = Vector3(2.0, 4.0, 0.0)
	world.get_node("Score").add_theme_color_override("font_color", Color.RED)
	var menu: OptionButton = world.get_node("Menu")
	menu.add_item("one")
	menu.add_item("two")
	menu.select(1)
	menu.grab_focus()
	root.get_node("Purse").coins += 7
	root.get_node("Purse").items.append("key")
	root.get_node("Keeper/Badge").position.x += 5


## Changes what a load restores in place.
func _spoil() -> void:
	root.get_node("Purse").coins = 99
	root.get_node("Purse").items.clear()
	root.get_node("Purse").add_child(Node.new())
	root.get_node("Keeper/Badge").free()
	root.get_node("Keeper").set_meta("later", true)
	root.add_child(Node2D.new())
	Luny.set_global("later", 1)
	paused = true


func _unsavable() -> void:
	current_scene.get_node("Chest").texture = ImageTexture.new()
	var scripted: Node = Node.new()
	var fileless: LunyScript = LunyScript.new()
	fileless.source = "let hp = 1"
	scripted.set_script(fileless)
	current_scene.add_child(scripted)
	Luny.set_var(current_scene, "first", RefCounted.new())
	create_tween().tween_interval(60.0)


## One node of each of Godot's classes.
func _zoo() -> void:
	for type: String in ClassDB.get_inheriters_from_class("Node"):
		var is_core: bool = ClassDB.class_get_api_type(type) == ClassDB.API_CORE
		var needs_more: bool = type.contains("XR") or type in ["MissingNode", "StatusIndicator", "Bone2D"]
		# With a renderer, Godot prints an error whenever this one's properties are listed.
		needs_more = needs_more or type == "ShaderGlobalsOverride" and OS.has_feature("web")
		if is_core and ClassDB.can_instantiate(type) and not needs_more:
			var node: Node = ClassDB.instantiate(type)
			node.name = type
			if node is Window:
				node.hide()
			current_scene.add_child(node)


## Loads the kept game with one value changed, again and again. Each is refused or loaded.
func _fuzz(first_seed: String, rounds: String) -> void:
	var random: RandomNumberGenerator = RandomNumberGenerator.new()
	random.seed = int(first_seed)
	var refusals: int = 0
	for round_number: int in int(rounds):
		var state: Dictionary = _state.duplicate(true)
		var places: Array[Array] = []
		_gather(state if round_number % 3 == 0 else [state["nodes"], state["world"]], places)
		for change: int in 1 + round_number % 2:
			var place: Array = places[random.randi() % places.size()]
			var kin: Array[Array] = places.filter(func(it: Array) -> bool: return is_same(it[1], place[1]))
			var other: Array = kin[random.randi() % kin.size()]
			var value: Variant = ODD_VALUES[random.randi() % ODD_VALUES.size()]
			place[0][place[1]] = value if random.randf() < 0.4 else _state_copy(other[0][other[1]])
		var before: Dictionary = Luny.save_game()
		if Luny.load_game(state) == OK:
			await Luny.game_loaded
			await _wait("2")
		else:
			refusals += 1
			assert(Luny.save_game() == before)
	print("refused %d" % refusals)


func _state_copy(value: Variant) -> Variant:
	return JSON.parse_string(JSON.stringify(value))


func _gather(holder: Variant, places: Array[Array]) -> void:
	for key: Variant in holder.keys() if holder is Dictionary else range(holder.size()):
		places.append([holder, key])
		if holder[key] is Dictionary or holder[key] is Array:
			_gather(holder[key], places)


func _record(frames: String) -> void:
	Luny.call("_set_rewind_recording", true)
	await _wait(frames)
	print("kept %d moments" % Luny.call("_set_rewind_recording", false))


func _ball() -> void:
	var ball: RigidBody2D = current_scene.get_node("Ball")
	print("ball %s %s" % [ball.position.y, ball.linear_velocity.y])


func _show() -> void:
	var globals: Dictionary = Luny.save_globals()
	print("show ", JSON.stringify(globals["globals"]), globals["clock"], globals["random"])
	print("show ", paused, " ", Engine.time_scale, " ", root.gui_get_focus_owner() != null)
	for child: Node in root.get_children():
		_describe(child, "show ")


func _describe(node: Node, indent: String) -> void:
	var values: Dictionary = {}
	for property: Dictionary in node.get_property_list():
		var name: String = property["name"]
		var is_kept: int = PROPERTY_USAGE_STORAGE
		if node.get_script() is LunyScript:
			is_kept |= PROPERTY_USAGE_SCRIPT_VARIABLE
		var is_covered: bool = name not in ["autoplay", "seed", "debug_color"] and not name.begins_with("vars/")
		if property["usage"] & is_kept and is_covered and not node is RigidBody2D:
			values[name] = _plain(node.get(name))
	for name: String in ["time_left", "rotation", "frame_progress"]:
		values[name] = node.get(name)
	var groups: Array = node.get_groups().map(str).filter(func(it: String) -> bool: return it[0] != "_")
	groups.sort()
	var text: String = var_to_str(values).replace("\n", "")
	print(indent, _plain(node), " ", groups, " ", node.is_processing(), " ", text)
	for child: Node in node.get_children():
		_describe(child, indent + "  ")


func _plain(value: Variant) -> Variant:
	if value is Array:
		return Array(value).map(_plain)
	if value is Dictionary:
		return [_plain(value.keys()), _plain(value.values())]
	if value is Callable:
		return "a function"
	if not is_instance_valid(value):
		return null if typeof(value) == TYPE_OBJECT else value
	if value is Node:
		var own: String = value.get_class() if value.name.begins_with("@") else String(value.name)
		return "%s#%d" % [own, value.get_index()]
	return value.resource_path if value is Resource else value.get_class()
