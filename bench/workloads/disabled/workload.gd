extends "res://workload.gd"
## Each behaviour runs for one frame of the warm-up and is then disabled.


func step() -> void:
	if frame == 1:
		for host: Node in hosts:
			behaviour_of(host).enabled = false


func state_of(host: Node) -> PackedFloat64Array:
	return variables(host, ["frames"])


func expected_state() -> PackedFloat64Array:
	return for_each_host(1.0)
