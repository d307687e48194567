extends Node

const STEPS: Array[Vector2i] = [Vector2i.UP, Vector2i.DOWN, Vector2i.LEFT, Vector2i.RIGHT]

var area := Rect2i(0, 0, 3, 3)
var total: int = 0


func _process(_delta: float) -> void:
	var queue: Array[Vector2i] = [Vector2i.ZERO]
	var distances: Dictionary[Vector2i, int] = {Vector2i.ZERO: 0}
	while not queue.is_empty():
		var cell: Vector2i = queue.pop_front()
		for step: Vector2i in STEPS:
			var next := cell + step
			if area.has_point(next) and not distances.has(next):
				distances[next] = distances[cell] + 1
				queue.append(next)
	total += distances[Vector2i(2, 2)]
