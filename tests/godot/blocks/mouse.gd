extends "res://stage.gd"
## The pointer in a window that is stretched to twice its size.

const PROBE: String = """
let moved = Vector2(0, 0)
On.Update { moved += Input.MouseDelta }
func world() { return Input.MousePosition }
func screen() { return Input.MouseScreenPosition }
func under() { return Physics.UnderMouse }
func point() { return Physics.MousePoint }
func go(to) { Input.MoveMouse(to) }
func click(what) { Input.Click(what) }
"""


func play() -> void:
	root.size = Vector2i(1280, 720)
	await frames(5)
	await flat()
	await inner()
	await solid()


## As the system would send it.
func move(to: Vector2, by: Vector2 = Vector2.ZERO) -> void:
	var event := InputEventMouseMotion.new()
	event.position = to
	event.global_position = to
	event.relative = by
	Input.parse_input_event(event)
	await frames(2)


func flat() -> void:
	var probe: Node2D = scripted(Node2D.new(), PROBE)
	var camera := Camera2D.new()
	camera.position = Vector2(1000, 500)
	camera.zoom = Vector2(4, 4)
	probe.add_child(camera)
	var chest: Area2D = shaped(Area2D.new(), 5.0)
	chest.position = Vector2(1010, 500)
	chest.z_index = 1
	probe.add_child(chest)
	probe.add_child(shaped(StaticBody2D.new(), 2000.0))
	await move(Vector2(720, 360), Vector2(8, 0))
	check("screen", probe.screen(), Vector2(360, 180))
	check("world", probe.world(), Vector2(1010, 500))
	check("delta", probe.moved, Vector2(4, 0))
	check("under", probe.under(), chest)
	camera.position.x += 7
	await frames(1)
	check("under a moved camera", probe.world(), Vector2(1017, 500))
	probe.go(chest)
	check("at a node", probe.point(), chest.position)
	chest.input_pickable = false
	check("not pickable", probe.under() is StaticBody2D, true)
	chest.input_pickable = true
	chest.hide()
	check("hidden", probe.under() is StaticBody2D, true)

	var layer := CanvasLayer.new()
	var button := Button.new()
	button.name = "Buy"
	button.position = Vector2(500, 300)
	button.size = Vector2(60, 30)
	button.toggle_mode = true
	layer.add_child(button)
	probe.add_child(layer)
	probe.click("Buy")
	await frames(2)
	check("clicked", button.button_pressed, true)
	check("at the button", probe.screen(), Vector2(530, 315), 1.0)
	button.hide()
	probe.click(button)
	probe.free()


func inner() -> void:
	var container := SubViewportContainer.new()
	container.position = Vector2(100, 50)
	container.size = Vector2(400, 200)
	container.stretch = true
	container.stretch_shrink = 2
	var viewport := SubViewport.new()
	container.add_child(viewport)
	root.add_child(container)
	var probe: Node2D = scripted(Node2D.new(), PROBE, viewport)
	probe.add_child(Camera2D.new())
	var button := Button.new()
	button.position = Vector2(20, 10)
	button.size = Vector2(40, 30)
	button.toggle_mode = true
	probe.add_child(button)
	await frames(2)
	probe.moved = Vector2.ZERO
	await move(Vector2(240, 180), Vector2(8, 0))
	check("inner screen", probe.screen(), Vector2(10, 20))
	check("inner world", probe.world(), Vector2(-90, -30))
	check("inner delta", probe.moved, Vector2(2, 0))
	probe.click(button)
	await frames(2)
	check("inner click", button.button_pressed, true)
	container.free()


func solid() -> void:
	var probe: Node3D = scripted(Node3D.new(), PROBE)
	var camera := Camera3D.new()
	probe.add_child(camera)
	camera.look_at_from_position(Vector3(3, 10, 10), Vector3.ZERO)
	var ground: StaticBody3D = shaped(StaticBody3D.new(), Vector3(10, 2, 10))
	probe.add_child(ground)
	var trigger: Area3D = shaped(Area3D.new(), Vector3(10, 4, 10))
	trigger.input_ray_pickable = false
	var roof: StaticBody3D = shaped(StaticBody3D.new(), Vector3(10, 6, 10))
	roof.hide()
	probe.add_child(trigger)
	probe.add_child(roof)
	await frames(2)
	probe.go(Vector3(2, 1, -3))
	check("3D under", probe.under(), ground)
	check("3D point", probe.point(), Vector3(2, 1, -3))
	probe.go(Vector2(1, 1))
	check("the sky", [probe.under(), probe.point()], [null, null])
	Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	await frames(5)
	probe.moved = Vector2.ZERO
	await move(Vector2(640, 360), Vector2(0, 6))
	await move(Vector2(640, 360), Vector2(0, 6))
	check("captured", probe.moved, Vector2(0, 6))
	probe.free()
