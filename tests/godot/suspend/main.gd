extends SceneTree
## Stops the process for a second in real time, unannounced and then as a console would, and prints what
## the next frame did to the count of steps, the game's clock and a timer.

const SLACK: float = 0.001

var behaviour := LunyBehaviour.new()


func _initialize() -> void:
	behaviour.luny_script = load("res://clocks.luny")
	root.add_child.call_deferred(behaviour)
	await short_frame()
	OS.delay_msec(1000)
	print("stall: %d steps" % (await next_frame()).z)

	var before := await short_frame()
	notification(MainLoop.NOTIFICATION_APPLICATION_PAUSED)
	OS.delay_msec(1000)
	notification(MainLoop.NOTIFICATION_APPLICATION_RESUMED)
	var after := await next_frame()
	print("suspension: %d steps" % after.z)
	print("clock jumped: %s, timer jumped: %s" % [after.x > before.x + SLACK, after.y > before.y + SLACK])
	quit.call_deferred()


## Waits for a frame that a busy machine has not drawn out, and returns what the clocks gained in it.
func short_frame() -> Vector3:
	await Luny.late_update
	var gain := Vector3.ONE
	while gain.x > 0.05:
		gain = await next_frame()
	return gain


func next_frame() -> Vector3:
	var clocks: Vector3 = behaviour.get_var("clocks")
	await Luny.late_update
	return behaviour.get_var("clocks") - clocks
