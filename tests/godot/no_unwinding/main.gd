extends SceneTree
## Runs a script that does not build and one that fails as it runs, and checks that the game goes on.

const RUN_TIME_ERRORS: int = 6
const FRAMES: int = 10

var errors: PackedStringArray = []


func _initialize() -> void:
	assert(not ClassDB.class_exists(&"LunyCommand"), "the editor code is in the library")
	await process_frame
	var broken := LunyScript.new()
	broken.source = "On.Update(Transfrom.Move("
	add_behaviour(broken)
	await process_frame

	Luny.script_error.connect(record_error)
	var faulty := add_behaviour(load("res://faulty.luny"))
	for frame: int in FRAMES:
		await process_frame

	print("\n".join(errors))
	var went_on: bool = errors.size() == RUN_TIME_ERRORS and faulty.get_var("frames") == FRAMES
	if went_on:
		print("The game went on after %d run-time errors." % errors.size())
	else:
		printerr("%d errors and %s frames" % [errors.size(), faulty.get_var("frames")])
	quit(0 if went_on else 1)


func record_error(message: String) -> void:
	errors.append(message)


func add_behaviour(luny_script: LunyScript) -> LunyBehaviour:
	var behaviour := LunyBehaviour.new()
	behaviour.luny_script = luny_script
	var host := Node2D.new()
	host.add_child(behaviour)
	root.add_child(host)
	return behaviour
