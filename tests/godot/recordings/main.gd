extends SceneTree
## Plays `NAME.luny`, and prints a line of JSON for each event that it emits and each state that is saved.
##
## Arguments: NAME, and optionally a file with one of those states to go on from.

const SAVED_FRAMES: Array[int] = [2, 6, 13, 22]
const LAST_FRAME: int = 36
const HOST_PROPERTIES: Array[String] = ["position", "rotation", "modulate"]

var host := Area2D.new()
var behaviour := LunyBehaviour.new()
var frame: int = 0


func _initialize() -> void:
	await process_frame
	var arguments := OS.get_cmdline_user_args()
	build_scene(load("res://%s.luny" % arguments[0]))
	await settle()
	host.add_child(behaviour)
	if arguments.size() > 1:
		restore(JSON.parse_string(FileAccess.get_file_as_string(arguments[1])))
	while frame < LAST_FRAME:
		if frame in SAVED_FRAMES:
			save()
		frame += 1
		disturb()
		await next_frame()
	quit()


func next_frame() -> void:
	await Luny.late_update
	await create_timer(0).timeout


## Lets the physics server take in the new shapes.
func settle() -> void:
	await next_frame()
	await next_frame()


func build_scene(luny_script: LunyScript) -> void:
	Luny.set_seed(7)
	var scene := add(root, Node2D.new(), "Main")
	current_scene = scene
	add_shape(add(scene, StaticBody2D.new(), "Rock"))
	add(scene, Button.new(), "Button")
	add_shape(add(scene, host, "Host"))
	add(add(host, Node2D.new(), "Arm"), Sprite2D.new(), "Hand")
	behaviour.name = "Luny"
	behaviour.luny_script = luny_script
	behaviour.emitted.connect(note)


func add(parent: Node, node: Node, name: String) -> Node:
	node.name = name
	parent.add_child(node)
	return node


func add_shape(body: Node) -> void:
	var shape := CollisionShape2D.new()
	shape.shape = CircleShape2D.new()
	add(body, shape, "Shape")


func disturb() -> void:
	if frame == 4:
		for value: Variant in engine_values():
			behaviour.send("keep", value)
	if frame == 15:
		current_scene.get_node("Button").emit_signal("pressed")
	if frame == 30:
		behaviour.send("show")


func engine_values() -> Array:
	return [
		Rect2(1, 2, 3, 4.5),
		Rect2i(1, 2, 3, 4),
		Vector2i(3, 4),
		Vector4(1, 2, 3, 0.1),
		Transform2D(Vector2(0, 1), Vector2(-1, 0), Vector2(5, 6)),
		Transform3D(Basis.FLIP_X, Vector3(1, 2, 3)),
		Quaternion(0, 1, 0, 0),
		Plane(0, 1, 0, 2),
		AABB(Vector3.ZERO, Vector3.ONE),
		^"Arm/Hand:position",
		&"a name",
		9007199254740993,
		[1, 2.5, "three", [Vector2.ONE]],
		{"a": [1], 2: Color.RED},
		PackedByteArray([0, 255]),
		PackedStringArray(["é", "\"\n"]),
		PackedVector2Array([Vector2(0.1, 2)]),
	]


func note(event: String, value: Variant) -> void:
	var shown: String = str(get_root().get_path_to(value)) if value is Node else var_to_str(value)
	print(JSON.stringify("%d: %s %s" % [frame, event, shown]))


func save() -> void:
	var saved := {"frame": frame, "state": behaviour.save_state(), "globals": Luny.save_globals()}
	# The recordings lack these keys.
	saved.state.erase("camera")
	saved.state.erase("unsaved")
	saved.globals.erase("unsaved")
	for property: String in HOST_PROPERTIES:
		saved[property] = var_to_str(host.get(property))
	print(JSON.stringify(saved))


func restore(saved: Dictionary) -> void:
	frame = saved.frame
	for property: String in HOST_PROPERTIES:
		host.set(property, str_to_var(saved[property]))
	if Luny.load_globals(saved.globals) != OK or behaviour.load_state(saved.state) != OK:
		push_error("the state was refused")
