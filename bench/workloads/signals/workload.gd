extends "res://ordinary.gd"
## Each host, whose own script this is, emits a signal that it hears itself and one that nobody hears.


func _init() -> void:
	is_own = true


func state_of(host: Node) -> PackedFloat64Array:
	return variables(host, ["hp", "lost"])
