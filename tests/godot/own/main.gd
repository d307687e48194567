extends Node2D
## Uses nodes that have a Luny script of their own, as typed GDScript does. Prints what each part found.

const WIRED: PackedScene = preload("res://wired.tscn")
const KNIGHT: LunyScript = preload("res://knight.luny")

var early := take_before_the_game()


func take_before_the_game() -> Array:
	var knight := Knight.new()
	var facts := [knight.take("key"), knight.take("key"), knight.bag]
	knight.free()
	return facts


func _ready() -> void:
	print("early ", early)
	await frames(1)
	var parts := [as_a_class, from_luny, scenes, for_any_node, virtuals, swaps, in_handlers, threads]
	for part: Callable in parts + [hazards, mistakes]:
		print(part.get_method(), " ", await part.call())
	get_tree().quit()


func frames(count: int) -> void:
	for _frame in count:
		await get_tree().process_frame


func script_of(source: String) -> LunyScript:
	var script := LunyScript.new()
	script.source = source
	return script


func as_a_class() -> Array:
	var knight: Knight = Knight.new()
	var facts := [knight is CharacterBody2D, (knight as Node) is Knight, knight.speed, knight.home, knight.bag]
	knight.position = Vector2(1, 2)
	knight.speed = 7
	add_child(knight)
	knight.hurt.connect(facts.append)
	Luny.send(knight, "hit", 3)
	var take: Callable = knight.take
	var copy: Knight = knight.duplicate(DUPLICATE_SCRIPTS)
	facts += [knight.home, take.call("key", 2), knight.bag.is_read_only(), copy.speed, copy.loot]
	copy.home = Vector2.ONE
	add_child(copy)
	return facts + [copy.home, knight.get_method_argument_count("take"), str(knight).contains("Body2D#")]


func from_luny() -> Array:
	var squire := Node.new()
	squire.set_script(load("res://squire.luny"))
	add_child(squire)
	return squire.call("share")


func scenes() -> Array:
	var scene: Node = WIRED.instantiate()
	add_child(scene)
	var own: Knight = scene.get_node("Own")
	var behaviour: LunyBehaviour = scene.get_node("Host/Behaviour")
	scene.name = "Renamed"
	scene.get_node("Player").play("cue")
	await frames(10)
	Luny.send(own, "hit", 9)
	var facts := [own.speed, own.target.name, own.get("luny/order"), own.heard, behaviour.get_var("heard")]
	var packed := PackedScene.new()
	packed.pack(scene)
	for node: int in [1, 3]:
		var state := packed.get_state()
		var names := range(state.get_node_property_count(node)).map(
			func(index: int) -> String: return state.get_node_property_name(node, index)
		)
		facts.append(names)
	return facts + [(behaviour as Node) is Knight]


func for_any_node() -> Array:
	var knight := Knight.new()
	var helper := LunyBehaviour.new()
	helper.luny_script = script_of('let mana = 4\nOn.Event("hit") { mana -= 1 }\nfunc cast() { return mana }')
	knight.add_child(helper)
	Luny.set_var(knight, "mana", 6)
	add_child(knight)
	await frames(2)
	var state := Luny.save_state(knight)
	Luny.send(knight, "hit", 1)
	Luny.start_coroutine(knight, "regen")
	await frames(62)
	var facts := [Luny.get_state(knight, "ai"), knight.speed, Luny.call_function(knight, "cast")]
	Luny.load_state(knight, state)
	return facts + [Luny.get_state(knight, "ai"), Luny.get_var(knight, "speed"), Luny.get_var(knight, "mana")]


func virtuals() -> Array:
	var canvas := Control.new()
	canvas.set_script(load("res://canvas.luny"))
	canvas.name = "Canvas"
	var ball: RigidBody2D = load("res://ball.luny").new()
	ball.gravity_scale = 0
	add_child(canvas)
	add_child(ball)
	await frames(10)
	var key := InputEventKey.new()
	key.keycode = KEY_Q
	key.pressed = true
	get_viewport().push_input(key)
	get_tree().paused = true
	get_tree().paused = false
	canvas.set("answer", 8)
	var is_listed := canvas.get_property_list().any(func(it: Dictionary) -> bool: return it.name == "answer")
	var facts := [canvas.get("seen"), canvas.get_tooltip(Vector2.RIGHT), canvas.size, canvas.get("vars/size")]
	return facts + [str(canvas), canvas.name, canvas.get("answer"), is_listed, ball.linear_velocity]


func swaps() -> Array:
	var log := 'On.Awake { GVar["log"] += "+%s" }\nOn.Destroyed { GVar["log"] += "-%s" }'
	var node := Node.new()
	add_child(node)
	Luny.set_global("log", "")
	node.set_script(script_of(log % ["a", "a"]))
	var second := script_of(log % ["b", "b"])
	node.set_script(second)
	second.source += "\nfunc added() { return 1 }"
	await frames(2)
	var facts := [node.call("added")]
	node.set_script(null)
	var behaviour := LunyBehaviour.new()
	node.add_child(behaviour)
	behaviour.set_script(second)
	facts += [behaviour.luny_script == second, behaviour.get("script")]
	node.free()
	return facts + [Luny.get_global("log")]


func take_script(node: Node) -> void:
	node.set_script(null)


func in_handlers() -> Array:
	var sources := [
		'On.Update { log("first"); Self["luny/order"] += 10 }',
		'On.Update { log("second"); Get.Node("../3")["luny/enabled"] = true }',
		'On.Update { Get.Parent.take_script(Self); log("taken") }\nOn.Destroyed { log("destroyed") }',
		'On.Enabled { log("enabled") }\nOn.LateUpdate { log("late") }',
	]
	var nodes: Array[Node] = []
	Luny.set_global("log", "")
	for index: int in sources.size():
		var node: Node = script_of(sources[index] + '\nfunc log(word) { GVar["log"] += word + " " }').new()
		node.name = str(index)
		node.set("luny/order", index)
		node.set("luny/enabled", index < 3)
		add_child(node)
		nodes.append(node)
	await frames(2)
	nodes.map(func(node: Node) -> void: node.free())
	return [Luny.get_global("log")]


func threads() -> Array:
	var scene: PackedScene = WIRED
	var made: Array[Node] = []
	var work := func() -> void:
		scene.instantiate().free()
		made.append(scene.instantiate())
		made[0].get_node("Own").speed = 8
		made[0].get_node("Own").take("key")
	WorkerThreadPool.wait_for_task_completion(WorkerThreadPool.add_task(work))
	add_child(made[0])
	var facts := [made[0].get_node("Own").speed, made[0].get_node("Own").bag]
	remove_child(made[0])
	WorkerThreadPool.wait_for_task_completion(WorkerThreadPool.add_task(func() -> void: made[0].free()))
	await frames(2)
	return facts


## Each script does to its own node, from inside Godot's call, what would crash it there.
func hazards() -> Array:
	var sources := [
		"On.Awake { Self.free() }",
		"On.Awake { Self.set_script(null) }",
		"func _enter_tree() { Self.free() }",
		"func _draw() { Self.free() }",
		"func _draw() { Self.set_script(null) }",
		"On.Update { Self.free(); Self.free() }",
		"On.Update { Self.set_script(null); Self.free() }",
		"On.Update { Self.Destroy() }\nOn.Destroyed { Self.free(); Self.set_script(null) }",
		"On.Update { Self.Destroy() }\nfunc _notification(what) { if what < 2 { Self.free() } }",
		"On.Update { Self.Destroy() }\nfunc _exit_tree() { Self.free() }",
		'On.Update { let a = Self["a"] }\nfunc _get(name) { if name == "a" { return Self["a"] } }',
	]
	var holder := Node.new()
	add_child(holder)
	for source: String in sources:
		var node := Node2D.new()
		node.set_script(script_of(source))
		holder.add_child(node)
	await frames(3)
	return holder.get_children().map(func(node: Node) -> bool: return node.get_script() != null)


func mistakes() -> Array:
	var wrong := Node3D.new()
	wrong.set_script(KNIGHT)
	add_child(wrong)
	var heir := CharacterBody2D.new()
	heir.set_script(script_of("extends Knight"))
	add_child(heir)
	var resource := Resource.new()
	resource.set_script(KNIGHT)
	var behaviour := LunyBehaviour.new()
	behaviour.luny_script = script_of("func _draw() { }")
	add_child(behaviour)
	var knight := Knight.new()
	var facts := [wrong.call("take", "key"), resource.get_script(), knight.call("take")]
	knight.free()
	Luny.send(get_tree().root, "hit")
	return facts
