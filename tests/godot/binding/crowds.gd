extends "res://case.gd"
## What is remembered for a crowd, or done for many at once, must agree with what Godot says of each node.

const COUNT := 40
const DELTA := 1.0 / 60


class Watcher:
	extends Node2D
	var victim: Node

	func _notification(what: int) -> void:
		if what == NOTIFICATION_LOCAL_TRANSFORM_CHANGED and is_instance_valid(victim):
			victim.free()


func equip(host: Node, luny_script: LunyScript, parent: Node, order := 0) -> LunyBehaviour:
	var behaviour := LunyBehaviour.new()
	behaviour.luny_script = luny_script
	behaviour.order = order
	host.add_child(behaviour)
	parent.add_child(host)
	return behaviour


func expect_near(actual: Vector2, expected: Vector2) -> void:
	if not actual.distance_to(expected) < 0.01:
		push_error("expected %s, got %s" % [expected, actual])


func test_chasers_under_any_parent_step_towards_the_target_in_the_world() -> void:
	var player := Node2D.new()
	player.position = Vector2(300, -200)
	player.add_to_group("player")
	scene.add_child(player)
	var parents: Array[Node] = [Node2D.new(), Node.new(), Control.new()]
	parents[0].transform = Transform2D(0.7, Vector2(2, -0.5), 0.2, Vector2(10, 20))
	parents[2].position = Vector2(-40, 5)
	scene.position = Vector2(7, 9)
	for parent in parents:
		scene.add_child(parent)
	var chase := script_of(
		'var p = Get.First("player"); On.Update(Transform.MoveTowards(p, 600), Var["d"] = Self.DistanceTo(p))'
	)
	var expected := {}
	for index in COUNT:
		var host := Node2D.new()
		host.position = Vector2(index, -index)
		host.top_level = index % 7 == 3
		equip(host, chase, parents[(index >> 2) % 3])
		expected[host] = host.global_position.move_toward(player.global_position, 600 * DELTA)
	await frames(1)
	for host: Node2D in expected:
		expect_near(host.global_position, expected[host])
		var distance := host.global_position.distance_to(player.global_position)
		expect_near(Vector2(host.get_child(0).get_var("d"), 0), Vector2(distance, 0))


func test_a_much_watched_node_is_seen_to_move_with_its_ancestor_within_a_phase() -> void:
	var ship := Node2D.new()
	var deck := Node2D.new()
	var player := Node2D.new()
	player.add_to_group("player")
	deck.add_child(player)
	ship.add_child(deck)
	equip(ship, script_of("On.Update(Transform.Position.X += 100)"), scene, 1)
	var look := script_of(
		"""On.Update(Var["x"] = Get.First("player").Transform.GlobalPosition.X,
			Var["own"] = Transform.GlobalPosition.X)"""
	)
	var lookers := []
	for index in COUNT:
		lookers.append(equip(Node2D.new(), look, deck, 0 if index < 20 else 2))
	await frames(1)
	for index in COUNT:
		var seen := [lookers[index].get_var("x"), lookers[index].get_var("own")]
		expect_near(Vector2(seen[0], seen[1]), Vector2.ZERO if index < 20 else Vector2(100, 100))


func test_a_parent_of_zero_scale_makes_no_nan() -> void:
	var host := Node2D.new()
	var flat := Node2D.new()
	flat.transform = Transform2D(Vector2.ZERO, Vector2.ZERO, Vector2.ONE)
	scene.add_child(flat)
	equip(host, script_of("On.Update(Transform.MoveTowards(Vector2(50, 50), 60))"), flat)
	await frames(2)
	expect(host.position, Vector2.ZERO)


func test_a_moving_crowd_may_hold_controls_and_a_host_that_frees_a_later_one() -> void:
	var move := script_of("On.Update(Transform.Move(Vector2(1, 2), 60))")
	var hosts := []
	for index in COUNT:
		hosts.append(Watcher.new() if index == 5 else Control.new() if index == 25 else Node2D.new())
		equip(hosts[index], move, scene)
	hosts[5].victim = hosts.pop_at(6)
	hosts[5].set_notify_local_transform(true)
	await frames(2)
	expect(is_instance_valid(hosts[5].victim), false)
	for host: Node in hosts:
		expect_near(host.position, Vector2(2, 4))


func test_a_much_watched_character_is_seen_to_slide_within_a_step() -> void:
	var player := CharacterBody2D.new()
	player.add_to_group("player")
	equip(player, script_of("On.Heartbeat(Physics.Move(Vector2(1, 0), 600))"), scene, 1)
	var look := script_of(
		"""On.Heartbeat(Var["x"] = Get.First("player").Transform.GlobalPosition.X,
			Var["own"] = Transform.GlobalPosition.X)"""
	)
	for index in COUNT:
		equip(Node2D.new(), look, player)
	var last := equip(Node2D.new(), look, player, 2)
	await frames(3)
	expect(player.position.x > 0, true)
	expect([last.get_var("x"), last.get_var("own")], [player.position.x, player.position.x])


func test_a_much_watched_node_is_seen_to_follow_a_remote_transform() -> void:
	var puppet := Node2D.new()
	puppet.add_to_group("puppet")
	scene.add_child(puppet)
	var remote := RemoteTransform2D.new()
	remote.use_global_coordinates = false
	remote.remote_path = puppet.get_path()
	var source := """var x = Get.First("puppet").Transform.GlobalPosition.X
		On.Ready(For(20).Do(Var["x"] = x), Transform.Position.X = 9, Var["x"] = x)"""
	var behaviour := equip(remote, script_of(source), scene)
	await frames(1)
	expect(behaviour.get_var("x"), 9.0)
