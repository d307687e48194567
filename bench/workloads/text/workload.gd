extends "res://ordinary.gd"
## A line for the screen: a format, and methods of strings.


func state_of(host: Node) -> PackedFloat64Array:
	return variables(host, ["letters"])
