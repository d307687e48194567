extends "res://ordinary.gd"
## A breadth-first search of a small grid, with a queue and a map of cells.


func state_of(host: Node) -> PackedFloat64Array:
	return variables(host, ["total"])
