extends Node
## Measures a workload, and prints a line of JSON for each side in each round.
##
## Arguments: the workload, instances, frames, rounds, and the sides in the order they take turns.
## After a `+` come those of a further workload.

const Workload := preload("res://workload.gd")
## Positions are 32-bit, and the sides round in different places.
const TOLERANCE: float = 0.0001

var workload: Workload
var first_state: PackedFloat64Array = []


func _ready() -> void:
	for job: String in " ".join(OS.get_cmdline_user_args()).split(" + "):
		var arguments := job.split(" ")
		var script: GDScript = load("res://workloads/%s/workload.gd" % arguments[0])
		if script == null or not script.can_instantiate():
			get_tree().quit(1)
			return
		workload = script.new()
		workload.count = int(arguments[1])
		workload.prepare()
		first_state = []
		for turn: int in int(arguments[3]):
			for side: String in arguments.slice(4):
				await measure(side, int(arguments[2]))
	get_tree().quit()


func measure(side: String, frames: int) -> void:
	await get_tree().process_frame
	var heap: int = BenchMeters.heap_size()
	var world := Node.new()
	workload.side = side
	workload.frame = 0
	workload.populate(world)
	add_child(world)
	await play(Workload.WARM_UP_FRAMES)

	var started: int = BenchMeters.thread_time()
	await play(frames)
	var time: float = float(BenchMeters.thread_time() - started) / frames
	print(JSON.stringify({"side": side, "nanoseconds": time, "bytes": BenchMeters.heap_size() - heap}))

	if side == "floor":
		(world.get_node("Floor") as BenchFloor).report()
	if side not in ["empty", "nodes"]:
		check_state("%s: %s" % [workload.folder().get_file(), side])
	workload.hosts.clear()
	workload.others.clear()
	world.free()


func play(frames: int) -> void:
	for frame: int in frames:
		workload.step()
		workload.frame += 1
		await get_tree().process_frame


func check_state(label: String) -> void:
	var state := workload.state()
	if first_state.is_empty():
		first_state = state
	var expected := workload.expected_state()
	if expected.is_empty():
		expected = first_state
	if state.is_empty() or state.size() != expected.size():
		push_error("%s ended with %d values, not %d" % [label, state.size(), expected.size()])
		return
	for index: int in state.size():
		if not absf(state[index] - expected[index]) <= TOLERANCE * maxf(100.0, absf(expected[index])):
			push_error("%s ended with value %d at %f, not %f" % [label, index, state[index], expected[index]])
			return
