extends Node

var level: float = 1.0
var dealt: float = 0.0


func _process(_delta: float) -> void:
	dealt += damage(12.0, 3.0) + damage(7.0, 9.0) + combo(4)


func damage(power: float, armour: float) -> float:
	return soften(scaled(power) - armour)


func scaled(power: float) -> float:
	return power * (1.0 + level / 10.0)


func soften(amount: float) -> float:
	if amount < 1.0:
		return 1.0
	return amount


func combo(hits: int) -> float:
	if hits == 0:
		return 0.0
	return scaled(hits) + combo(hits - 1)
