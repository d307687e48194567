extends "res://workloads/idle/workload.gd"
## Each host has a script of its own, which only waits for an event.

var source: String = load("res://workloads/idle/each.luny").source
var builds: int = 0


func equip(host: Node) -> void:
	builds += 1
	var luny_script := LunyScript.new()
	# No two texts are the same, so no cache can help.
	luny_script.source = source + 'On.Event("event%d").Do(hp += %d)' % [builds, builds]
	# Asking makes sure that it is built by now.
	luny_script.get_diagnostics()
	add_behaviour(host, luny_script)
