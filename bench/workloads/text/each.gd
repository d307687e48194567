extends Node

var who := "the keeper"
var tick: int = 0
var letters: int = 0


func _process(_delta: float) -> void:
	tick += 1
	@warning_ignore("integer_division")
	var line := "%s %02d:%02d" % [who.capitalize(), tick / 60, tick % 60]
	if line.ends_with("0"):
		line = line.to_upper()
	letters += line.length()
