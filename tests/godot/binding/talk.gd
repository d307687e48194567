extends Node2D

var shouts: Array[String] = []

@onready var brain: LunyBehaviour = $LunyBehaviour


func take_hit(damage: int) -> void:
	brain.emitted.connect(_on_emitted, CONNECT_ONE_SHOT)
	brain.set_var("armour", 2)
	brain.send("hit", damage)
	Luny.set_global("last_hp", brain.get_var("hp"))


func _on_emitted(event: StringName, value: Variant) -> void:
	shouts.append("%s with %d left" % [event, value])
