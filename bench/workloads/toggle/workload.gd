extends "res://workloads/churn/workload.gd"
## Among many running behaviours, every frame disables 1,000 and enables them again.


func replace(index: int) -> void:
	var behaviour := behaviour_of(hosts[index])
	behaviour.enabled = false
	behaviour.enabled = true


func expected_state() -> PackedFloat64Array:
	return for_each_host(frame)
