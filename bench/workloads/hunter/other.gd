extends Node2D

var damage: float = 0.0


func hurt(amount: float) -> void:
	damage += amount
