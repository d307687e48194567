extends Node

var arena := Rect2(-100, -100, 200, 200)
var wall := Rect2(20, 20, 30, 30)
var place := Vector2.ZERO
var step := Vector2(3, 2)
var aim := Basis()
var hits: int = 0


func _process(_delta: float) -> void:
	place += step
	if not arena.has_point(place):
		step = -step
	if Rect2(place, Vector2(16, 16)).intersects(wall.grow(2.0)):
		hits += 1
	aim = aim.rotated(Vector3.UP, 0.1)
	if (aim * Vector3.FORWARD).x > 0.0:
		hits += 1
