extends "res://workload.gd"
## Each host waits on a timer. The GDScript side has a `Timer` node for it.


func equip(host: Node) -> void:
	if side == "luny":
		super(host)
		return
	var timer := Timer.new()
	timer.wait_time = 90.0
	timer.autostart = true
	timer.timeout.connect(host.queue_free)
	host.add_child(timer)


func state_of(host: Node) -> PackedFloat64Array:
	if side != "luny":
		return [(host.get_child(0) as Timer).time_left]
	behaviour_of(host).send("report")
	return variables(host, ["left"])
