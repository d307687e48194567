extends SceneTree
## Does seeded, random things to a crowd of behaviours: `--script chaos.gd -- SEED OPERATIONS`.
##
## What Godot itself forbids in notifications, signals and physics callbacks is done only elsewhere. What Luny
## offers is done everywhere.

const Life := preload("life.gd")
const Watched := preload("watched.gd")
const HOSTS: Array[String] = ["Node2D", "Node3D", "Control", "Area2D"]
const MOST_ACTORS := 40
const DEEPEST := 4

var random := RandomNumberGenerator.new()
var actor: LunyScript = load("res://actor.luny")
var source := actor.source
var operations := 0
var depth := 0
var parked: Array = []
var saved := {}


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	random.seed = int(arguments[0])
	Luny.set_seed(random.seed)
	Luny.set_global("driver", self)
	node_added.connect(watch_area)
	var level := Node2D.new()
	for host_class: String in HOSTS:
		var host := save(make_host(host_class), host_class).instantiate()
		level.add_child(host)
		host.owner = level
	change_scene_to_packed(save(level, "level"))
	while operations < int(arguments[1]):
		await process_frame
		for turn: int in 10:
			operate(true)
	quit()


func _finalize() -> void:
	for node: Variant in parked:
		if is_instance_valid(node):
			node.free()
	print("%d awoke, %d were not destroyed" % [Life.awoken / 2, Life.living])


func make_host(host_class: String) -> Node:
	var host: Node = ClassDB.instantiate(host_class)
	if host is Area2D:
		var shape := CollisionShape2D.new()
		shape.shape = CircleShape2D.new()
		host.add_child(shape)
	for index: int in 2 if host is Control else 1:
		var behaviour := Watched.new()
		behaviour.luny_script = actor
		behaviour.add_to_group("behaviours", true)
		host.add_child(behaviour)
	for child: Node in host.get_children():
		child.owner = host
	host.add_to_group("actors", true)
	return host


func save(node: Node, file: String) -> PackedScene:
	var packed := PackedScene.new()
	packed.pack(node)
	node.free()
	ResourceSaver.save(packed, "res://%s.tscn" % file)
	return load("res://%s.tscn" % file)


func watch_area(node: Node) -> void:
	if node is Area2D and not node.area_entered.is_connected(on_touch):
		node.area_entered.connect(on_touch)


func on_touch(_other: Area2D) -> void:
	take_turn(false)


## Called from the behaviours' handlers.
func take_turn(is_calm: bool) -> void:
	if depth < DEEPEST and random.randf() < 0.25:
		operate(is_calm and depth == 0)


func pick(items: Array) -> Variant:
	return items[random.randi() % items.size()] if items else null


func operate(is_calm: bool) -> void:
	var behaviours := get_nodes_in_group("behaviours")
	var has_room := behaviours.size() < MOST_ACTORS
	operations += 1
	depth += 1
	if is_calm and random.randf() < 0.5:
		if current_scene:
			operate_on_tree(pick(behaviours), pick(get_nodes_in_group("actors")), has_room)
	elif behaviours and random.randf() < 0.5:
		operate_on_behaviour(pick(behaviours))
	elif behaviours:
		operate_through_script(pick(behaviours), pick(behaviours).get_parent(), has_room)
	depth -= 1


func operate_on_behaviour(behaviour: Watched) -> void:
	match random.randi() % 24:
		0:
			behaviour.get_parent().queue_free()
		1, 2, 3, 4, 5, 6, 7, 8:
			behaviour.enabled = random.randf() < 0.8
		9, 10, 11:
			behaviour.order = random.randi_range(-1, 1)
		12, 13, 14:
			behaviour.get_parent().renamed.emit()
		15, 16 when behaviour.handlers.state != "new":
			saved = behaviour.save_state()
		17, 18 when saved and behaviour.handlers.state in ["active", "inactive"]:
			behaviour.load_state(saved)
		19, 20 when behaviour.handlers.state != "new":
			behaviour.call(
				pick(["start", "stop", "pause", "resume"]) + "_coroutine", pick(["tick", "errand"])
			)
		21 when random.randf() < 0.05:
			actor.source = (
				source + pick(["", "On.Update(edits.Inc())", 'Timer("new").In(1).Frames().Do(calm)'])
			)
		22 when random.randf() < 0.2:
			Luny.broadcast("ping")


func operate_through_script(behaviour: Watched, other: Node, has_room: bool) -> void:
	if not behaviour.handlers.is_active() or other == current_scene:
		return
	match random.randi() % 12:
		0, 1, 2, 3 when has_room:
			behaviour.send(pick(["spawn", "spawn", "adopt"]), "res://%s.tscn" % pick(HOSTS))
		4:
			behaviour.send("destroy", other)
		5, 6, 7, 8, 9, 10:
			behaviour.send(pick(["disable", "enable", "enable", "enable"]), other)
		11 when random.randf() < 0.02:
			behaviour.send("reload")


func operate_on_tree(behaviour: Watched, other: Node, has_room: bool) -> void:
	var host := behaviour.get_parent() if behaviour and other else null
	match random.randi() % 20 if host else 0:
		0, 1, 2 when has_room:
			current_scene.add_child(load("res://%s.tscn" % pick(HOSTS)).instantiate())
		3:
			pick([host, host, behaviour]).free()
		4 when behaviour.handlers.is_active():
			behaviour.send("free")
		5, 6 when host != other and not host.is_ancestor_of(other):
			host.reparent(pick([other, current_scene]), false)
		7:
			behaviour.reparent(other)
		8 when has_room:
			current_scene.add_child(host.duplicate(Node.DUPLICATE_GROUPS | Node.DUPLICATE_SCRIPTS))
		9 when parked.size() < MOST_ACTORS:
			parked.append(host)
			host.get_parent().remove_child(host)
		10, 11 when parked:
			unpark(parked.pop_at(random.randi() % parked.size()))
		12, 13:
			host.process_mode = pick([0, 0, 1, 2, 3, 4])
		14, 15:
			paused = random.randf() < 0.15
		16 when random.randf() < 0.05:
			change_scene_to_file("res://level.tscn")
		17 when random.randf() < 0.1:
			Luny.set_module_enabled("luny.script", false)
			Luny.set_module_enabled("luny.script", true)


func unpark(node: Variant) -> void:
	if is_instance_valid(node):
		if random.randf() < 0.3:
			node.free()
		else:
			current_scene.add_child(node)
