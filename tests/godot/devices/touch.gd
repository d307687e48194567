extends SceneTree
## Touches an area, drags and lets go, with an action that is bound to the left mouse button.


func _initialize() -> void:
	var click := InputEventMouseButton.new()
	click.button_index = MOUSE_BUTTON_LEFT
	click.device = -1
	InputMap.add_action("Click")
	InputMap.action_add_event("Click", click)
	var target := Area2D.new()
	var shape := CollisionShape2D.new()
	shape.shape = CircleShape2D.new()
	target.add_child(shape)
	target.name = "Target"
	target.position = Vector2(20, 30)
	target.set_script(load("res://touch.luny"))
	root.add_child(target)

	var drag := InputEventScreenDrag.new()
	drag.position = Vector2(35, 35)
	drag.relative = Vector2(15, 5)
	for event in [touch(Vector2(20, 30), true), drag, touch(drag.position, false), null]:
		for frame in 3:
			await process_frame
		if event:
			Input.parse_input_event(event)
	quit()


func touch(at: Vector2, is_pressed: bool) -> InputEventScreenTouch:
	var event := InputEventScreenTouch.new()
	event.position = at
	event.pressed = is_pressed
	return event
