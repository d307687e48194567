extends SceneTree
## Plays a game and prints a digest of its whole tree every few frames.
##
## `play SCENE LAST EVERY FRAME…` saves at those frames. `resume FRAME LAST EVERY` loads one of the
## saves from the title screen. An even frame is saved by a script when the frame has ended, and an
## odd one by GDScript in the middle of it.

const SAVER: String = """
On.Event("write game") { Save.WriteGame(Event.Value) }
On.Event("read game") { Save.ReadGame(Event.Value) }
"""
## Particles start anew, and an autoplay has had its effect.
const UNCOVERED: Array[String] = ["emitting", "seed", "autoplay"]

var _saver: Node = Node.new()
var _saves: Array[int] = []
var _last: int
var _every: int
var _names: Dictionary[String, Array] = {}


func _initialize() -> void:
	var arguments: PackedStringArray = OS.get_cmdline_user_args()
	_last = int(arguments[2])
	_every = int(arguments[3])
	var script: LunyScript = LunyScript.new()
	script.source = SAVER
	_saver.set_script(script)
	_saver.add_to_group("no_save")
	root.add_child(_saver)
	change_scene_to_file("res://survivor/title.tscn")
	for _wait: int in 5:
		await process_frame
	if arguments[0] == "play":
		for frame: String in arguments.slice(4):
			_saves.append(int(frame))
		Luny.set_seed(1)
		change_scene_to_file(arguments[1])
		await scene_changed
	else:
		await _load(int(arguments[1]))
	process_frame.connect(_look)


func _load(frame: int) -> void:
	if frame % 2 == 0:
		Luny.send(_saver, "read game", frame)
	else:
		var text: String = FileAccess.get_file_as_string("user://%d.json" % frame)
		Luny.load_game(JSON.parse_string(text))
	await Luny.game_loaded


func _look() -> void:
	var globals: Dictionary = Luny.save_globals()
	var frame: int = int(globals["clock"]["frames"])
	if frame % _every == 0:
		var lines: PackedStringArray = [JSON.stringify(globals), str(paused)]
		_describe(current_scene, lines)
		print("frame %d: %s" % [frame, "\n".join(lines).md5_text()])
		if OS.has_environment("LUNY_RESUME_TREES"):
			print("\n".join(lines))
	if frame in _saves:
		if frame % 2 == 0:
			Luny.send(_saver, "write game", frame)
		else:
			var file: FileAccess = FileAccess.open("user://%d.json" % frame, FileAccess.WRITE)
			file.store_string(JSON.stringify(Luny.save_game()))
	if frame >= _last:
		quit()


func _describe(node: Node, lines: PackedStringArray) -> void:
	# A parallax layer follows the view, whose smoothing starts anew.
	if node == null or node.is_queued_for_deletion() or node is Parallax2D:
		return
	var values: Array = [node.get_class(), "" if node.name.begins_with("@") else node.name]
	for name: String in _stored(node):
		var value: Variant = node.get(name)
		if value is Object:
			value = value.resource_path if value is Resource else value.get_class()
		values.append(value)
	if node is Control:
		values.append(node.has_focus())
	if node is CharacterBody2D:
		values.append_array([node.is_on_floor(), node.is_on_wall(), node.is_on_ceiling()])
	lines.append(var_to_str(values).replace("\n", ""))
	for child: Node in node.get_children():
		_describe(child, lines)


func _stored(node: Node) -> Array:
	if not _names.has(node.get_class()):
		var names: Array[String] = []
		for property: Dictionary in ClassDB.class_get_property_list(node.get_class()):
			if property["usage"] & PROPERTY_USAGE_STORAGE and property["name"] not in UNCOVERED:
				names.append(property["name"])
		_names[node.get_class()] = names
	return _names[node.get_class()]
