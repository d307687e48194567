extends Node

var energy: float = 60.0
var alarm: float = 0.0


func _process(_delta: float) -> void:
	if energy < 10.0:
		energy += 45.0
	elif alarm > 20.0:
		alarm -= 17.0
	else:
		energy -= 1.5
		alarm += 2.0
