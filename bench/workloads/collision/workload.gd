extends "res://ordinary.gd"
## `On.Collision`: each host is an area that flies through a post every 30 steps, and counts.
##
## Godot's signals come a step later than Luny's handlers, so a run must end between two posts.

const POSTS: int = 3
const TO_A_LANE: int = 5


func add_scenery(world: Node) -> void:
	for index: int in range(0, count, TO_A_LANE):
		for number: int in POSTS:
			var post := StaticBody2D.new()
			post.position = lane_of(index) + Vector2(30 + number * 60, 0)
			post.add_to_group(&"posts")
			add_box(post, Vector2(8, 20))
			world.add_child(post)


func lane_of(index: int) -> Vector2:
	var lane := floori(float(index) / TO_A_LANE)
	return Vector2(lane % 16 * 300, (lane >> 4) * 50)


func new_host(index: int) -> Node:
	var host := Area2D.new()
	host.collision_layer = 2
	host.position = lane_of(index) + Vector2(index % TO_A_LANE * 6 - 12.5, 0)
	add_box(host, Vector2(8, 8))
	return host


func state_of(host: Node) -> PackedFloat64Array:
	return pose(host) + variables(host, ["hits", "passed"])
