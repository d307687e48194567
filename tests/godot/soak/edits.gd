extends SceneTree
## Edits a running script or its import, by `source` and by file in turns, and prints what is alive.
## After `--`: the file to edit, and the number of edits.

const Meter := preload("meter.gd")
const SAMPLES := 10
## Every version of this number has a mistake.
const BROKEN := 7

var worker: LunyScript = load("res://worker.luny")
var hosts: Array[Node] = []


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	var edited: LunyScript = load(arguments[0])
	var template := edited.source
	var edits := int(arguments[1])
	await process_frame
	# Two of each kind stay from first to last, of which one is outside the tree.
	for index: int in 6:
		spawn(index)
	root.remove_child(hosts[0])
	root.remove_child(hosts[1])
	for version: int in range(1, edits + 1):
		var text := template.replace("0000", str(version)) + ("nothing()" if version % BROKEN == 0 else "")
		await edit(edited, text, version % 4 < 2)
		hosts.pop_at(4).free()
		spawn(version)
		check(version - int(version % BROKEN == 0), int(edited != worker))
		if version * SAMPLES % edits < SAMPLES:
			Meter.sample(version)
	for host: Node in hosts:
		host.free()
	quit()


## An even one has the script itself, and an odd one a behaviour.
func spawn(index: int) -> void:
	var host := Area2D.new()
	var shape := CollisionShape2D.new()
	shape.shape = CircleShape2D.new()
	host.add_child(shape)
	host.add_to_group("workers")
	if index % 2 == 0:
		host.set_script(worker)
	else:
		var behaviour := LunyBehaviour.new()
		behaviour.luny_script = worker
		host.add_child(behaviour)
	root.add_child(host)
	hosts.append(host)


func edit(script: LunyScript, text: String, is_by_file: bool) -> void:
	if is_by_file:
		FileAccess.open(script.resource_path, FileAccess.WRITE).store_string(text)
	else:
		script.source = text
	await process_frame
	# Two writes within one tick of the file system's clock would look like one.
	while script.source != text:
		FileAccess.open(script.resource_path, FileAccess.WRITE).store_string(text)
		await process_frame
	await process_frame


func check(version: int, file: int) -> void:
	for host: Node in hosts.slice(2):
		var running: Vector2 = (host if host.get_script() else host.get_child(1)).call("versions")
		if running[file] != version:
			push_error("version %d runs in place of %d" % [running[file], version])
