extends Sprite2D

var alert: bool = false
var reload: float = 0.0
var shots: int = 0

@onready var player: Node2D = get_tree().get_first_node_in_group(&"player")
@onready var barrel: Sprite2D = $Barrel
@onready var lamp: Sprite2D = $Lamp


func _process(delta: float) -> void:
	var target := player.global_position
	alert = global_position.distance_to(target) < 300.0
	if alert:
		barrel.look_at(target)
	else:
		barrel.rotate(1.5 * delta)
	lamp.visible = alert
	reload -= delta
	if alert and reload <= 0.0:
		shots += 1
		reload = 0.21
