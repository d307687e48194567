extends "res://workload.gd"
## Each behaviour only waits for an event, which comes after the measurement.


func state_of(host: Node) -> PackedFloat64Array:
	behaviour_of(host).send("hit")
	return variables(host, ["hp"])


func expected_state() -> PackedFloat64Array:
	return for_each_host(9.0)
