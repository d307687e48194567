@abstract class_name Talker
extends LunyModule
## Prints every step of its life but the frames, which it counts.

var frames: Array[int] = [0, 0, 0]


func say(step: String) -> Error:
	print(get_script().get_global_name(), " ", step)
	return OK


func _initialize() -> Error:
	return say("initialize")


func _start() -> Error:
	return say("start")


func _enable() -> void:
	say("enable")


func _disable() -> void:
	say("disable")


func _shutdown() -> void:
	say("shutdown")


func _on_heartbeat(_delta: float) -> void:
	frames[0] += 1


func _on_update(_delta: float) -> void:
	frames[1] += 1


func _on_late_update(_delta: float) -> void:
	frames[2] += 1
