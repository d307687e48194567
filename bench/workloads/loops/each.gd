extends Node

var level: float = 1.0
var light: float = 0.0
var reach: float = 0.0


func _process(_delta: float) -> void:
	light = 0.0
	for x: int in range(-2, 3):
		for y: int in range(-2, 3):
			var squared := x * x + y * y
			if squared > 5:
				continue
			light += level / (1 + squared)
	var height := 0.0
	var rise := 6.0 + level
	reach = 0.0
	while height >= 0.0:
		height += rise
		rise -= 1.5
		reach += 2.0
