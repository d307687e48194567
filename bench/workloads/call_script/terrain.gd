extends Node

var wear: float = 0.0


func height_at(x: float) -> float:
	return sin(x * 0.02) * 30.0


func tread(amount: float) -> void:
	wear += amount
