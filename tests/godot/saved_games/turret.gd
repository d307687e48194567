extends Node2D

@export var ammo: int = 5
@export var target: Node
@export var log: Dictionary = {}

var barrel: Node2D = Node2D.new()
var sight: Marker2D = Marker2D.new()


func _ready() -> void:
	ammo += 1
	add_child(barrel)
	add_child.call_deferred(sight)


func _process(_delta: float) -> void:
	# A damaged save may lack them, and a release build does not check.
	if is_instance_valid(barrel) and is_instance_valid(sight):
		barrel.rotation += 0.25
		sight.position.x += 1.0


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		for part: Variant in [barrel, sight]:
			if is_instance_valid(part) and part.get_parent() == null:
				part.free()
