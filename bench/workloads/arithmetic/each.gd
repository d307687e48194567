extends Node

var heat: float = 20.0
var fuel: float = 100.0
var thrust: float = 0.0
var speed: float = 0.0
var height: float = 0.0
var charge: float = 0.0
var wear: float = 0.0
var score: int = 0
var stalls: int = 0
var refills: int = 0


func _process(delta: float) -> void:
	if fuel > 0.0 and heat < 90.0:
		thrust = 30.0 - heat / 10.0
		fuel -= thrust * 0.07
		heat += 1.3
	else:
		thrust = 0.0
		heat *= 0.93
		stalls += 1
	speed += (thrust - 9.8) * delta
	height = maxf(height + speed * delta, 0.0)
	charge += absf(speed) * 0.25
	if charge > 50.0:
		charge -= 50.0
		fuel += 35.0
		refills += 1
	wear = wear * 0.99 + heat * 0.001
	score += 2 if height > 5.0 else 1
