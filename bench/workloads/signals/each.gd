extends Node

signal hurt(amount: int)
signal hp_changed(hp: int)

var hp: int = 100
var lost: int = 0


func _ready() -> void:
	hurt.connect(_on_hurt)


func _process(_delta: float) -> void:
	hp -= 1
	hurt.emit(1)
	hp_changed.emit(hp)


func _on_hurt(amount: int) -> void:
	lost += amount
