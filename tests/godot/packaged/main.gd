extends Node2D
## Reports where the script has moved this node after one second.

var frames: int = 0


func _process(_delta: float) -> void:
	frames += 1
	if frames == 60:
		print("x: %d, debug: %s" % [roundi(position.x), OS.is_debug_build()])
		get_tree().quit()
