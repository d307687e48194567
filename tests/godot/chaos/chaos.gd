extends SceneTree
## Does seeded, random things to a crowd of behaviours: `--script chaos.gd -- SEED OPERATIONS`.
##
## What Godot itself forbids in notifications, signals and physics callbacks is done only elsewhere. What Luny
## offers is done everywhere.

const Cast := preload("cast.gd")
const Life := preload("life.gd")
const MOST_ACTORS := 40
const DEEPEST := 4
const ADDITIONS: Array[String] = ["", "On.Update(edits.Inc())", 'Timer("new").In(1).Frames().Do(calm)']

var random := RandomNumberGenerator.new()
var cast := Cast.new()
var habits: LunyScript = load("res://habits.luny")
var actor_text := cast.actor.source
var habits_text := habits.source
var operations := 0
var depth := 0
var is_own_turn := false
var parked: Array = []
var saved := {}
var saved_game := {}
var loads := 0
var version := 0


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	random.seed = int(arguments[0])
	Luny.set_seed(random.seed)
	Luny.game_loaded.connect(count_load)
	node_added.connect(watch_area)
	node_added.connect(cast.watch)
	change_scene_to_packed(cast.make_level())
	while operations < int(arguments[1]):
		var expected := version
		await process_frame
		cast.forget_the_freed()
		check_version(expected)
		is_own_turn = true
		for turn: int in 10:
			operate(true)
		is_own_turn = false
	quit()


func _finalize() -> void:
	for node: Variant in parked:
		if is_instance_valid(node):
			node.free()
	print("%d awoke, %d were not destroyed, %d loads, %d edits" % [Life.awoken, Life.living, loads, version])


func count_load(_dropped: PackedStringArray) -> void:
	loads += 1


## An edit of the import has reached every behaviour by the next frame.
func check_version(least: int) -> void:
	var behaviour: Node = pick(living_behaviours())
	if not behaviour or not cast.is_listening(behaviour):
		return
	Luny.send(behaviour, "tell")
	if Luny.get_var(behaviour, "told") < least:
		push_error("%s has not taken version %d" % [behaviour, least])


func watch_area(node: Node) -> void:
	if node is Area2D and not node.area_entered.is_connected(on_touch):
		node.area_entered.connect(on_touch)


func on_touch(_other: Area2D) -> void:
	take_turn(false)


## Called from the behaviours' handlers.
func take_turn(is_calm: bool) -> void:
	if depth < DEEPEST and random.randf() < 0.25:
		operate(is_calm and depth == 0)


## A load leaves out a script that no scene gives its node.
func living_behaviours() -> Array[Node]:
	return get_nodes_in_group("behaviours").filter(func(node: Node) -> bool: return node.get_script() != null)


func pick(items: Array) -> Variant:
	return items[random.randi() % items.size()] if items else null


func operate(is_calm: bool) -> void:
	var behaviours := living_behaviours()
	var has_room := behaviours.size() < MOST_ACTORS
	operations += 1
	depth += 1
	if is_calm and random.randf() < 0.5:
		if current_scene:
			operate_on_tree(pick(behaviours), pick(get_nodes_in_group("actors")), has_room)
	elif behaviours and random.randf() < 0.5:
		operate_on_behaviour(pick(behaviours))
	elif behaviours:
		operate_through_script(pick(behaviours), cast.host_of(pick(behaviours)), has_room)
	depth -= 1


func operate_on_behaviour(behaviour: Node) -> void:
	match random.randi() % 24:
		0:
			cast.host_of(behaviour).queue_free()
		1, 2, 3, 4, 5, 6, 7, 8:
			cast.configure(behaviour, "enabled", random.randf() < 0.8)
		9, 10, 11:
			cast.configure(behaviour, "order", random.randi_range(-1, 1))
		12, 13, 14:
			cast.host_of(behaviour).renamed.emit()
		15, 16 when cast.life_of(behaviour).state != "new":
			saved = Luny.save_state(behaviour)
		17, 18 when saved and cast.life_of(behaviour).state in ["active", "inactive"]:
			Luny.load_state(behaviour, saved)
		19, 20 when cast.life_of(behaviour).state != "new":
			var method: String = pick(["start", "stop", "pause", "resume"]) + "_coroutine"
			Luny.call(method, behaviour, pick(["tick", "errand"]))
		21 when random.randf() < 0.05:
			cast.actor.source = actor_text + pick(ADDITIONS)
		22 when random.randf() < 0.2:
			Luny.broadcast("ping")
		23 when random.randf() < 0.15:
			version += 1
			var text := habits_text.replace("0000", str(version))
			habits.source = text.replace("Wait(2)", pick(["Wait(2)", "Wait(1).Frames(); Wait(1)"]))


func operate_through_script(behaviour: Node, other: Node, has_room: bool) -> void:
	if not cast.is_listening(behaviour) or other == current_scene:
		return
	match random.randi() % 12:
		0, 1, 2, 3 when has_room:
			Luny.send(behaviour, pick(["spawn", "spawn", "adopt"]), pick(cast.scenes))
		4:
			Luny.send(behaviour, "destroy", other)
		5, 6, 7, 8, 9, 10:
			Luny.send(behaviour, pick(["disable", "enable", "enable", "enable"]), other)
		11 when random.randf() < 0.08:
			Luny.send(behaviour, pick(["reload", "write", "write", "read"]))


func operate_on_tree(behaviour: Node, other: Node, has_room: bool) -> void:
	var host := cast.host_of(behaviour) if behaviour and other else null
	match random.randi() % 20 if host else 0:
		0, 1, 2 when has_room:
			current_scene.add_child(load(pick(cast.scenes)).instantiate())
		3 when random.randf() < 0.33:
			cast.detach(behaviour)
		3:
			host.free()
		4 when cast.is_listening(behaviour):
			Luny.send(behaviour, "free")
		5, 6 when host != other and not host.is_ancestor_of(other):
			host.reparent(pick([other, current_scene]), false)
		7:
			cast.move(behaviour, other)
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
		18 when is_own_turn and depth == 1 and random.randf() < 0.5:
			saved_game = Luny.save_game()
		19 when saved_game and random.randf() < 0.05:
			Luny.load_game(JSON.parse_string(JSON.stringify(saved_game)))


func unpark(node: Variant) -> void:
	if is_instance_valid(node):
		if random.randf() < 0.3:
			node.free()
		else:
			current_scene.add_child(node)
