extends Node
## Plays the scenarios in the JSON file that follows `--`, one after another, and then quits.
## If `own` comes next, scripts are put on their hosts themselves.
##
## It judges nothing. It writes a mark to both output streams before each step, by which the test
## that started Godot tells which step printed and reported what.

signal frame_ended

const Devices := preload("devices.gd")
const Nodes := preload("nodes.gd")
const Values := preload("values.gd")
const APP_EVENTS := {
	focus_out = NOTIFICATION_APPLICATION_FOCUS_OUT,
	focus_in = NOTIFICATION_APPLICATION_FOCUS_IN,
	suspend = NOTIFICATION_APPLICATION_PAUSED,
	resume = NOTIFICATION_APPLICATION_RESUMED,
}

var _devices := Devices.new()
@onready var _tree := get_tree()
@onready var _nodes := Nodes.new(_tree, OS.get_cmdline_user_args()[1] == "own")


func _ready() -> void:
	var scenarios: Array = JSON.parse_string(FileAccess.get_file_as_string(OS.get_cmdline_user_args()[0]))
	var first_globals := Luny.save_globals()
	await _frames(2)
	for steps: Array in scenarios:
		_mark("scenario")
		Luny.load_globals(first_globals)
		Luny.set_seed(0)
		for commands: Array in steps:
			_mark("step")
			for command: Dictionary in commands:
				if command.do == "quit":
					_tree.quit()
					_tree.root.tree_exited.connect(_nodes.reset)
					return
				if command.do == "frames":
					await _frames(int(command.count))
				elif _nodes.is_own_script(command.get("node", "")):
					_change_own_script(command, _nodes.find(command.node.get_base_dir()))
				else:
					_change_nodes(command)
					_change_game(command)
					_change_input(command)
		_mark("aftermath")
		await _reset()
	_tree.quit()


## For scripts: a call that comes from GDScript.
func invoke(object: Object, method: String, ...arguments: Array) -> Variant:
	if method == "free":
		object.free()
		return null
	return object.callv(method, arguments)


## For scripts: a value that has been through GDScript.
func echo(value: Variant) -> Variant:
	return value


func _mark(what: String) -> void:
	print("@@ ", what)
	printerr("@@ ", what)


## Resumes when nothing of the frame is left: a timer follows LateUpdate, and a call deferred from it
## follows the freeing of queued nodes.
func _frames(count: int) -> void:
	for _frame in count:
		await _tree.create_timer(0.0, true, false, true).timeout
		frame_ended.emit.call_deferred()
		await frame_ended


func _reset() -> void:
	_tree.change_scene_to_file("res://main.tscn")
	_nodes.reset()
	_devices.reset()
	_tree.paused = false
	Engine.time_scale = 1.0
	Engine.physics_ticks_per_second = 60
	await _frames(2)
	_devices.unbind_all()
	# A script may have asked for a scene or a pause in the scenario's last moment.
	_tree.change_scene_to_file("res://main.tscn")
	_tree.paused = false
	await _frames(2)


func _change_nodes(command: Dictionary) -> void:
	match command.do:
		"script":
			_nodes.define_script(command.name, command.source)
		"scene":
			_nodes.define_scene(command.name, command.root)
		"add":
			for _copy in int(command.copies):
				_nodes.find(command.under).add_child(_nodes.make(command.root))
		"make":
			_nodes.make(command.root)
		"set":
			_nodes.find(command.node).set_indexed(command.property, _nodes.value(command.value))
		"get":
			print(Values.show(_nodes.find(command.node).get_indexed(command.property)))
		"call":
			var arguments: Array = command.arguments.map(_nodes.value)
			var result: Variant = invoke.callv([_nodes.find(command.node), command.method] + arguments)
			if command.prints:
				print(Values.show(result))
		"remove":
			var node := _nodes.find(command.node)
			node.get_parent().remove_child(node)
		"watch":
			_nodes.find(command.node).connect(command["signal"], _print_signal.bind(command["signal"]))


func _change_own_script(command: Dictionary, host: Node) -> void:
	match [command.do, command.get("method")]:
		["set", _]:
			host.set("luny/" + command.property, _nodes.value(command.value))
		["watch", _]:
			host.connect(command["signal"], _print_signal.bind(command["signal"]))
		["call", "free"]:
			host.set_script(null)
		["call", var method]:
			var result: Variant = Luny.callv(method, [host] + command.arguments.map(_nodes.value))
			if command.prints:
				print(Values.show(result))


func _print_signal(...arguments: Array) -> void:
	var signal_name: String = arguments.pop_back()
	print(" ".join([signal_name] + arguments.map(Values.show)))


func _change_game(command: Dictionary) -> void:
	match command.do:
		"ticks":
			Engine.physics_ticks_per_second = int(command.rate)
		"time_scale":
			Engine.time_scale = command.scale
		"pause":
			_tree.paused = command.paused
		"load":
			_tree.change_scene_to_file("res://%s.tscn" % command.scene)
		"global" when command.value == null:
			print(Values.show(Luny.get_global(command.name)))
		"global":
			Luny.set_global(command.name, _nodes.value(command.value))
		"broadcast":
			Luny.broadcast(command.event, _nodes.value(command.value))
		"seed":
			Luny.set_seed(int(command.seed))


func _change_input(command: Dictionary) -> void:
	match command.do:
		"bind":
			_devices.bind(command.action, command.inputs)
		"unbind":
			_devices.unbind(command.action)
		"input":
			_devices.send(command)
		"action" when command.pressed:
			Input.action_press(command.action)
		"action":
			Input.action_release(command.action)
		"plug":
			Input.joy_connection_changed.emit(int(command.pad), command.connected)
		"app":
			if command.event in ["focus_out", "suspend"]:
				_devices.release_actions()
			_tree.notification(APP_EVENTS[command.event])
