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
	print("%d awoke, %d were not destroyed" % [Life.awoken, Life.living])


func make_host(host_class: String) -> Node:
	var host: Node = ClassDB.instantiate(host_class)
	if host is Area2D:
		var shape := CollisionShape2D.new()
		shape.shape = CircleShape2D.new()
		host.add_child(shape)
	equip(host)
	for child: Node in host.get_children():
		child.owner = host
	host.add_to_group("actors", true)
	return host


func equip(host: Node) -> void:
	for index: int in 2 if host is Control else 1:
		var behaviour := Watched.new()
		behaviour.luny_script = actor
		behaviour.add_to_group("behaviours", true)
		host.add_child(behaviour)


func host_of(behaviour: Node) -> Node:
	return behaviour.get_parent()


func life_of(behaviour: Node) -> Life:
	return behaviour.handlers


func configure(behaviour: Node, setting: String, value: Variant) -> void:
	behaviour.set(setting, value)


func detach(behaviour: Node) -> void:
	behaviour.free()


func move(behaviour: Node, host: Node) -> void:
	behaviour.reparent(host)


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
		operate_through_script(pick(behaviours), host_of(pick(behaviours)), has_room)
	depth -= 1


func operate_on_behaviour(behaviour: Node) -> void:
	match random.randi() % 24:
		0:
			host_of(behaviour).queue_free()
		1, 2, 3, 4, 5, 6, 7, 8:
			configure(behaviour, "enabled", random.randf() < 0.8)
		9, 10, 11:
			configure(behaviour, "order", random.randi_range(-1, 1))
		12, 13, 14:
			host_of(behaviour).renamed.emit()
		15, 16 when life_of(behaviour).state != "new":
			saved = Luny.save_state(behaviour)
		17, 18 when saved and life_of(behaviour).state in ["active", "inactive"]:
			Luny.load_state(behaviour, saved)
		19, 20 when life_of(behaviour).state != "new":
			var method: String = pick(["start", "stop", "pause", "resume"]) + "_coroutine"
			Luny.call(method, behaviour, pick(["tick", "errand"]))
		21 when random.randf() < 0.05:
			actor.source = (
				source + pick(["", "On.Update(edits.Inc())", 'Timer("new").In(1).Frames().Do(calm)'])
			)
		22 when random.randf() < 0.2:
			Luny.broadcast("ping")


func operate_through_script(behaviour: Node, other: Node, has_room: bool) -> void:
	if not life_of(behaviour).is_active() or other == current_scene:
		return
	match random.randi() % 12:
		0, 1, 2, 3 when has_room:
			Luny.send(behaviour, pick(["spawn", "spawn", "adopt"]), "res://%s.tscn" % pick(HOSTS))
		4:
			Luny.send(behaviour, "destroy", other)
		5, 6, 7, 8, 9, 10:
			Luny.send(behaviour, pick(["disable", "enable", "enable", "enable"]), other)
		11 when random.randf() < 0.02:
			Luny.send(behaviour, "reload")


func operate_on_tree(behaviour: Node, other: Node, has_room: bool) -> void:
	var host := host_of(behaviour) if behaviour and other else null
	match random.randi() % 20 if host else 0:
		0, 1, 2 when has_room:
			current_scene.add_child(load("res://%s.tscn" % pick(HOSTS)).instantiate())
		3 when random.randf() < 0.33:
			detach(behaviour)
		3:
			host.free()
		4 when life_of(behaviour).is_active():
			Luny.send(behaviour, "free")
		5, 6 when host != other and not host.is_ancestor_of(other):
			host.reparent(pick([other, current_scene]), false)
		7:
			move(behaviour, other)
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
