extends Node2D

@export var radius: float = 22.0

var damage: float = 0.0


func hit(amount: float) -> void:
	damage += amount
