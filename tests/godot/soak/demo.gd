extends SceneTree
## Lets the demo play itself with retries, and prints what is alive as each run begins.
## After `--`: the minutes of game time, and optionally the seconds after which a run is lost.

const Meter := preload("meter.gd")
const CROWD := 2000

var crowded_frames := PackedInt32Array()


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	var last_frame := arguments[0].to_float() * 3600
	var run_frames := arguments[1].to_float() * 60 if arguments.size() > 1 else INF
	Luny.set_global("retries", true)
	change_scene_to_file("res://survivor/autoplay.tscn")
	await scene_changed
	while Engine.get_process_frames() < last_frame:
		await _play(run_frames)
		Meter.sample(Engine.get_process_frames())
	if crowded_frames:
		crowded_frames.sort()
		var count := crowded_frames.size()
		var times := [count, CROWD, crowded_frames[count >> 1], crowded_frames[int(count * 0.99)]]
		print("%d frames with at least %d enemies: median %d us, 99th percentile %d us" % times)
	quit()


func _play(run_frames: float) -> void:
	var scene := current_scene.get_instance_id()
	var frames := 0
	while not current_scene or current_scene.get_instance_id() == scene:
		var began := Time.get_ticks_usec()
		await process_frame
		if not paused and get_node_count_in_group("enemies") >= CROWD:
			crowded_frames.append(Time.get_ticks_usec() - began)
		frames += 1
		if frames == run_frames:
			Luny.set_global("health", 0)
