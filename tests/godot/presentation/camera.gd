extends "res://stage.gd"

const RUNNER := "Camera.Follow(Self); On.LateUpdate(Transform.Position.X += 1)"


func run() -> void:
	var runner := add("Node2D", "Runner")
	act("Camera.Follow(Self)", runner)
	var flat := add("Camera2D", "Flat")
	flat.offset = Vector2(3, 4)
	act(RUNNER, runner)
	await frames(5)
	print(runner.position.x > 0, " ", flat.position - runner.position)
	await shake(func() -> Vector2: return flat.offset)
	act("Camera.Follow(null)")
	await frames(3)
	print(runner.position - flat.position)
	flat.free()

	var solid := add("Camera3D", "Solid")
	solid.position = Vector3(0, 5, 8)
	for life in 2:
		var hero := add("Node3D", "Hero")
		act(RUNNER, hero)
		await frames(5)
		print(hero.position.x > 0, " ", solid.position - hero.position)
		hero.free()
		await frames(1)
	await shake(func() -> Vector2: return Vector2(solid.h_offset, solid.v_offset))
	await split_screen()
	act("Camera.Shake(-1, 1)")
	act("Camera.Follow(Self)", add("Label", "Sign"))


func split_screen() -> void:
	var cameras := []
	for x: int in [10, 20]:
		var half := add("SubViewport", "Half")
		var player := add("Node2D", "Player", half)
		cameras.append(add("Camera2D", "Camera", half))
		act("Camera.Follow(Self)", player)
		player.position.x = x
	await frames(2)
	print(cameras[0].position, cameras[1].position)


func shake(offset: Callable) -> void:
	var rest: Vector2 = offset.call()
	var widest := 0.0
	act("Camera.Shake(10, 0.5); Camera.Shake(1, 9)")
	for frame in 35:
		await frames(1)
		var away: Vector2 = (offset.call() - rest).abs()
		widest = maxf(widest, maxf(away.x, away.y))
	print("shook ", widest > 5 and widest <= 10, ", rests ", rest.distance_to(offset.call()) < 0.001)
