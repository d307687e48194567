extends Node

@export var coins: int = 0
@export var items: Array[String] = []

var voice: Timer = Timer.new()


func _ready() -> void:
	add_child(voice)
