extends Node

var work: float = 0.0


func _process(_delta: float) -> void:
	work += Game.power / 4000.0
	if work >= 1.0:
		work -= 1.0
		Game.stock["wood"] += 1
		Game.gems += 5
