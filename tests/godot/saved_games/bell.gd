extends Node2D

signal rung
signal struck(force: int)

@export var stats: Resource


func note(what: Variant) -> void:
	print("%s notes %s" % [name, what])
