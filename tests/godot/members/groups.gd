extends "res://case.gd"
## Group queries give what a plain scan would, whoever changes the group.
##
## A script makes a run of changes and queries with no GDScript in between, since that would have Luny
## list the group again. GDScript plays the same run on a twin group, with a scan in place of each query.

enum Step {
	MOVE,
	PROPERTY,
	METHOD,
	CARRY,
	DESTROY,
	QUEUE,
	LEAVE,
	JOIN,
	REORDER,
	SCRIPT,
	SETTER,
	GETTER,
	FRAME,
	HIDE,
	NOTIFY,
	STAND,
	EMIT,
	EMIT_VALUE,
}

const SOURCE := """var step = Loop.Item[0]
var node = Loop.Item[1]
var point = Loop.Item[2]
var play = ForEach(Var["steps"]).Do(
	If(step == 0).Then(node.Transform.Position = point),
	If(step == 1).Then(node["global_position"] = point),
	If(step == 2).Then(node.Call("translate", point)),
	If(step == 3).Then(node.Call("get_parent").Transform.GlobalPosition = point),
	If(step == 4).Then(node.Destroy()),
	If(step == 5).Then(node.Call("queue_free")),
	If(step == 6).Then(node.Call("remove_from_group", "ours")),
	If(step == 7).Then(node.Call("add_to_group", "ours")),
	If(step == 8).Then(node.Call("get_parent").Call("move_child", node, 0)),
	If(step == 9).Then(Self.Call("jolt", node)),
	If(step == 10).Then(Self["victim"] = node),
	If(step == 11).Then(Var["read"] = Self["trap"]),
	If(step == 12).Then(Get.Child("Look")["frame"] = 1 - Get.Child("Look")["frame"]),
	If(step == 13).Then(Get.Child("Look").Hide(), Get.Child("Look").Show()),
	If(step == 14).Then(Get.Child("Pusher").Transform.Position = Vector2.One),
	If(step == 15).Then(Transform.Position = point),
	If(step == 16).Then(Self.Emit("rang")),
	If(step == 17).Then(Self["rang"].Call("emit")),
	Var["sum"] = 0,
	ForEach("ours").Do(Var["sum"] += Loop.Counter * Loop.Item.Call("get_meta", "number")),
	Var["seen"] += $"{Get.Count("ours")} {Get.First("ours").Name} {Get.Nearest("ours").Name} {Var["sum"]};",
)
On.Update(play, Var["steps"] = [])
On.Event("play").Do(play, Var["steps"] = [])"""


class Pusher:
	extends Node2D

	func _notification(what: int) -> void:
		if what == NOTIFICATION_LOCAL_TRANSFORM_CHANGED:
			get_parent().strike()


class World:
	extends Node2D
	signal rang
	var group: String
	var nodes: Array[Node2D] = []
	var victim: Node2D:
		set(node):
			jolt(node)
	var trap: int:
		get:
			strike()
			return 0

	func jolt(node: Node2D) -> void:
		node.position = -node.position
		if node.get_meta("number") % 5 == 0:
			node.queue_free()

	## Changes the answer of `Get.Nearest`.
	func strike() -> void:
		var node := nearest(members())
		if node:
			node.position += Vector2(700, 0)

	func members() -> Array:
		var is_alive := func(node: Node) -> bool: return not node.is_queued_for_deletion()
		return get_tree().get_nodes_in_group(group).filter(is_alive)

	func nearest(among: Array) -> Node2D:
		var best: Node2D = null
		for node: Node2D in among:
			if not best or gap(node) < gap(best):
				best = node
		return best

	func gap(node: Node2D) -> float:
		return node.global_position.distance_squared_to(global_position)

	func scan() -> String:
		var all := members()
		var sum := 0
		for index: int in all.size():
			sum += (index + 1) * all[index].get_meta("number")
		var names := [all[0].name, nearest(all).name] if all else ["null", "null"]
		return "%d %s %s %d;" % [all.size(), names[0], names[1], sum]


func point(random: RandomNumberGenerator) -> Vector2:
	return Vector2(random.randi_range(-200, 200), random.randi_range(-200, 200))


func world_of(group: String, size: int, seed_number: int) -> World:
	var random := RandomNumberGenerator.new()
	random.seed = seed_number
	var world := World.new()
	world.group = group
	var carrier: Node = null
	for number: int in size:
		if number % 7 == 0:
			carrier = Node2D.new()
			scene.add_child(carrier)
		var node := Node2D.new()
		node.name = "N%d" % number
		node.position = point(random)
		node.set_meta("number", number)
		node.add_to_group(group)
		carrier.add_child(node)
		world.nodes.append(node)
	var look := Sprite2D.new()
	look.name = "Look"
	look.hframes = 2
	world.add_child(look)
	var pusher := Pusher.new()
	pusher.name = "Pusher"
	pusher.set_notify_local_transform(true)
	world.add_child(pusher)
	if seed_number % 2 == 0:
		look.ready.connect(func() -> void: look.frame_changed.connect(world.strike))
		look.ready.connect(func() -> void: look.hidden.connect(world.strike))
		world.rang.connect(world.strike)
	return world


func play_by_hand(world: World, step: Step, node: Node2D, to: Vector2) -> void:
	var look: Sprite2D = world.get_node("Look")
	match step:
		Step.MOVE:
			node.position = to
		Step.PROPERTY:
			node.global_position = to
		Step.METHOD:
			node.translate(to)
		Step.CARRY:
			node.get_parent().global_position = to
		Step.DESTROY, Step.QUEUE:
			node.queue_free()
		Step.LEAVE:
			node.remove_from_group(world.group)
		Step.JOIN:
			node.add_to_group(world.group)
		Step.REORDER:
			node.get_parent().move_child(node, 0)
		Step.SCRIPT, Step.SETTER:
			world.jolt(node)
		Step.GETTER, Step.NOTIFY:
			world.strike()
		Step.FRAME:
			look.frame = 1 - look.frame
		Step.HIDE:
			look.hide()
			look.show()
		Step.STAND:
			world.position = to
		Step.EMIT, Step.EMIT_VALUE:
			world.rang.emit()


func compare(size: int, seed_number: int) -> void:
	var random := RandomNumberGenerator.new()
	random.seed = seed_number
	var ours := world_of("ours", size, seed_number)
	var twin := world_of("twin", size, seed_number)
	scene.add_child(twin)
	var behaviour := run(SOURCE, ours)
	for turn: int in 4:
		var living := range(size).filter(func(number: int) -> bool: return is_instance_valid(twin.nodes[number]))
		var steps := []
		var expected := ""
		for index: int in 60 if living else 0:
			# Mostly moves, so that one listing serves many queries.
			var step: int = random.randi() % Step.size() if random.randf() < 0.4 else random.randi() % 4
			var number: int = living[random.randi() % living.size()]
			var to := point(random)
			steps.append([step, ours.nodes[number], to])
			play_by_hand(twin, step, twin.nodes[number], to)
			expected += twin.scan()
		behaviour.set_var("seen", "")
		behaviour.set_var("steps", steps)
		if turn % 2 == 1:
			behaviour.send("play")
		await frames(2)
		expect(behaviour.get_var("seen"), expected)
	for node: Node in scene.get_children():
		node.free()


func test_random_changes_and_queries() -> void:
	for seed_number: int in 12:
		await compare([3, 20, 150][seed_number % 3], seed_number)


func test_a_count_between_the_games_own_changes() -> void:
	var enemies := []
	for number: int in 100:
		enemies.append(Node2D.new())
		enemies[-1].add_to_group("enemy")
		scene.add_child(enemies[-1])
	var judge := run('On.Event("count").Do(Event.Emit("left", Get.Count("enemy")))')
	for left: int in range(99, -1, -1):
		enemies[left].queue_free()
		judge.send("count")
		expect_trace(["left %s" % float(left)])
