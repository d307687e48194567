extends Area2D

var hits: int = 0
var passed: int = 0


func _ready() -> void:
	body_entered.connect(_on_body_entered)
	body_exited.connect(_on_body_exited)


func _physics_process(delta: float) -> void:
	position += Vector2.RIGHT * (120.0 * delta)


func _on_body_entered(body: Node2D) -> void:
	if body.is_in_group(&"posts"):
		hits += 1


func _on_body_exited(body: Node2D) -> void:
	if body.is_in_group(&"posts"):
		passed += 1
