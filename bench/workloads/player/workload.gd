extends "res://ordinary.gd"
## A player's script in Godot's names: it asks `Input`, speeds up, and plays an animation.


func prepare() -> void:
	is_own = true


func new_host(index: int) -> Node:
	var host := sprite_at(spread(index, 300.0))
	var look := AnimatedSprite2D.new()
	look.sprite_frames = SpriteFrames.new()
	look.sprite_frames.add_animation(&"run")
	look.sprite_frames.add_animation(&"idle")
	add_part(host, look, "Look")
	return host


func state_of(host: Node) -> PackedFloat64Array:
	var look: AnimatedSprite2D = host.get_node("Look")
	return pose(host) + numbers([look.animation, look.flip_h])
