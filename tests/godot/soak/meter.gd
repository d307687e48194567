extends RefCounted
## Prints what is alive.


static func sample(count: int) -> void:
	var objects := Performance.get_monitor(Performance.OBJECT_COUNT)
	var figures := [count, objects, OS.get_static_memory_usage(), _resident_kib()]
	print("soak: at %d objects %d engine_bytes %d resident_kib %d" % figures)


## Godot's own figure leaves out what Rust allocates. This one leaves out mapped files.
## It is 0 except on Linux.
static func _resident_kib() -> int:
	var status := FileAccess.open("/proc/self/status", FileAccess.READ)
	while status and not status.eof_reached():
		var line := status.get_line()
		if line.begins_with("RssAnon:"):
			return line.to_int()
	return 0
