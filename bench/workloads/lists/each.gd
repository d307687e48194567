extends Node

var level: float = 1.0
var readings: Array[int] = []
var bins: Array[int] = [0, 0, 0, 0]
var mean: float = 0.0
var tick: int = 0


func _process(_delta: float) -> void:
	tick += 1
	var reading := tick * int(level) % 13
	readings.append(reading)
	if readings.size() > 8:
		readings.pop_front()
	var sum := 0.0
	for value: int in readings:
		sum += value
	mean = sum / readings.size()
	bins[reading % 4] += 1
	if readings.has(5):
		mean += bins[0]
